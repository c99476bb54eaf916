"""The dashboard inside a web worker: the same requests, with changes to the plots as Bokeh patches."""

import json
from contextlib import suppress
from typing import Any

from bokeh.core.json_encoder import serialize_json
from bokeh.core.property.validation import validate
from bokeh.core.serialization import Serializer
from bokeh.document import Document

from app import fragments
from app.dashboard.dashboard import Dashboard
from app.data.dataset import DataError, Dataset
from app.links import preset_link
from presets import Library, Preset

PRIVACY = "Files never leave your browser."


def picture_path(preset: Preset, slot: int) -> str:
    return f"pictures/{preset.demo}-{preset.name}-{slot}.webp"


class Worker:
    def __init__(self, library: Library, release: str) -> None:
        """`release` is the address of the site's files, relative to the page."""
        self.dashboard = Dashboard(library, lambda preset: f"{release}{picture_path(preset, 0)}", PRIVACY)
        self._kept_data: Dataset | None = None
        self._document = Document()
        with self._document.models.freeze():
            for canvas in self.dashboard.canvases:
                self._document.add_root(canvas.plot)
        self._document.models.flush_synced()
        self._events: list[Any] = []
        self._document.on_change(lambda event: self._events.append(event))

    def document(self) -> str:
        """The empty plots, for BokehJS. Bokeh numbers its models in order, so every worker's have the same ids."""
        return serialize_json(self._document.to_json(deferred=False))

    def respond(self, request: str) -> tuple[str, list[str], list[bytes]]:
        """The reply as JSON with the patch in it, and the ids and contents of the patch's arrays."""
        reply, drawings = self.dashboard.respond(json.loads(request))
        with validate(False):  # Bokeh would check every column of every frame
            self.dashboard.show(drawings)
        serializer = Serializer(references=self._document.models.synced_references)
        reply["patch"] = {"events": serializer.encode(self._events)}
        self._events = []
        reply["recovery"] = self._recovery()
        text = json.dumps(reply, default=lambda buffer: buffer.ref)
        return (
            text,
            [buffer.id for buffer in serializer.buffers],
            [buffer.to_bytes() for buffer in serializer.buffers],
        )

    def _recovery(self) -> dict[str, object]:
        """What the page keeps, to give another worker this preset's edits and data. Data go only when they change."""
        if not (state := self.dashboard.session.state):
            return {}
        edits = fragments.write(fragments.Contents(state.edits))
        recovery: dict[str, object] = {"link": preset_link(state.preset), "edits": edits, "own": state.private_data}
        if state.private_data and state.data is not self._kept_data:
            self._kept_data, recovery["data"] = state.data, ""
            with suppress(DataError):  # too large to keep twice
                recovery["data"] = fragments.write(fragments.Contents(data=state.data))
        return recovery
