"""The dashboard as a Panel app. Each visitor gets their own."""

import asyncio
import base64
import json
import socket
from functools import cache, partial
from typing import Any, ClassVar

import panel as pn
import param
from panel.reactive import ReactiveHTML

from app.dashboard import shell
from app.dashboard.dashboard import Dashboard, Message
from app.dashboard.typeset import typeset
from app.state import State
from presets import Library, Preset, load_library

PRIVACY = "Files go to this server, which forgets them when you leave."
TEMPLATE = """{% extends base %}
{% block postamble %}{{ head }}{% endblock %}
{% block contents %}BODY<div hidden>{{ embed(roots.wire) }}</div>{{ script }}{% endblock %}
"""


class Wire(ReactiveHTML):
    """Carries requests and replies over the session's websocket."""

    request = param.Dict()
    reply = param.Dict()

    _debounce: ClassVar[int] = 0  # the page already sends one request at a time
    _template = "<div></div>"
    _scripts: ClassVar[dict[str, str | list[str]]] = {
        "render": "window.wire.connect(request => { data.request = request }, model.document)",
        "reply": "window.wire.receive(data.reply)",
    }


@cache
def thumbnail_url(preset: Preset) -> str:
    from app.export.figure import first_picture  # only the gallery needs Matplotlib

    picture = first_picture(State.of(preset).run().result().plots[0], 520, 380, sharpness=0.8)
    return f"data:image/webp;base64,{base64.b64encode(picture).decode()}"


@cache
def built_in_library() -> Library:
    return typeset(load_library())


def create_app(library: Library) -> pn.Template:
    dashboard, wire = Dashboard(library, thumbnail_url, PRIVACY), Wire()

    async def answer(request: Message) -> None:
        # In a thread, one visitor's fit does not hold up the server's event loop.
        try:
            reply, drawings = await asyncio.to_thread(dashboard.respond, json.loads(request["actions"]))
        except Exception as error:
            wire.reply = {"number": request["number"], "failure": f"{type(error).__name__}: {error}"}
            raise
        dashboard.show(drawings)
        wire.reply = {"number": request["number"], "json": json.dumps(reply)}

    def schedule(event: Any) -> None:
        pn.state.curdoc.add_next_tick_callback(partial(answer, event.new))

    wire.param.watch(schedule, "request")
    plots = {f"plot{slot}": pn.pane.Bokeh(canvas.plot, margin=0) for slot, canvas in enumerate(dashboard.canvases)}
    body = shell.body(lambda slot: f"{{{{ embed(roots.plot{slot}) }}}}")
    template = pn.Template(TEMPLATE.replace("BODY", body), items={"wire": wire, **plots})
    template.add_variable("head", f"{shell.static_file('head.html')}<style>{shell.styles()}</style>")
    template.add_variable("script", f"<script>(() => {{{shell.scripts('server')}}})()</script>")
    return template


def serve_library(library: Library, address: str, port: int, origins: list[str]) -> None:
    """Serves until interrupted."""
    library = typeset(library)
    if not port:
        with socket.create_server((address, 0)) as probe:
            port = probe.getsockname()[1]
    hosts = [f"{host}:{port}" for host in {address, "localhost", "127.0.0.1"}]
    server = pn.serve(
        {"/": lambda: create_app(library)},
        address=address,
        port=port,
        websocket_origin=[*hosts, *origins],
        title="prml5",
        location=False,
        show=False,
        start=False,
        verbose=False,
    )
    server.start()
    print(f"Open http://{address}:{port}/ (Ctrl+C stops the server)", flush=True)
    server.io_loop.start()
