"""What the rehearsal does with the dashboard, to learn which modules a visitor's browser will need."""

import json

from app.dashboard.worker import Worker
from app.links import preset_link


def _act(worker: Worker, do: str, **details: object) -> None:
    worker.respond(json.dumps([{"do": do, **details}]))


def visit_presets(worker: Worker) -> None:
    session = worker.dashboard.session
    worker.document()
    _act(worker, "open", value="?demo=mispelt&sed=1#add=0.5,0")
    for preset in session.library.presets:
        _act(worker, "open", value=preset_link(preset))
        while session.scene is None:
            worker.respond("[]")
        _act(worker, "click", name="0", x=0.5, y=0.5)


def use_extras(worker: Worker) -> None:
    pass
