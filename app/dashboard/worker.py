"""The page inside a web worker. Bokeh's document patches pass to and fro as messages."""

import json
from typing import Any

from bokeh.core.json_encoder import serialize_json
from bokeh.core.serialization import Serializer
from bokeh.document import Document
from bokeh.document.events import DocumentPatchedEvent
from panel.io.state import set_curdoc

from prml5.dashboard.page import Page
from prml5.state.library import Library, Preset

PRIVACY = "Files never leave your browser."
BROWSER = "browser"
"""Marks the changes that came from the browser, which need not be sent back."""
OPENING_SLICE = 1.0
"""Seconds. Meanwhile the page shows the picture that the build made, and half-done frames would only delay the fit."""


def thumbnail_path(preset: Preset) -> str:
    return f"pictures/{preset.demo}-{preset.name}.webp"


class Worker:
    def __init__(self, library: Library, release: str) -> None:
        """`release` is the address of the site's files, relative to the page."""
        self.page = Page(library, lambda preset: f"{release}{thumbnail_path(preset)}", PRIVACY)
        self.page.view.slices.opening = OPENING_SLICE
        self.page.view.show_exercise = self._begin_practice
        self.document = Document()
        self.document.add_root(self.page.view.layout.get_root(self.document))
        self.document.models.flush_synced()
        self._events: list[DocumentPatchedEvent] = []
        self.document.on_change(self._collect)

    def _begin_practice(self) -> None:
        """Here Python is the visitor's own, so it may run their code. None of that loads until an exercise opens."""
        if "exercise" in self.page.session.display:
            from prml5.dashboard.practice import Practice

            self.page.view.show_exercise = Practice(self.page.view).show
            self.page.view.show_exercise()

    def _collect(self, event: Any) -> None:
        if isinstance(event, DocumentPatchedEvent) and event.setter != BROWSER:
            self._events.append(event)

    def blank_document(self) -> str:
        """For BokehJS, which mounts it while Python starts. Models are numbered in order, so every worker's match."""
        return serialize_json(self.document.to_json(deferred=False))

    def respond(self, patch: str) -> tuple[str, list[str], list[bytes]]:
        """Applies the browser's patch. Returns the resulting changes as one patch, with its arrays and their ids."""
        with set_curdoc(self.document):
            self.document.apply_json_patch(json.loads(patch), setter=BROWSER)
        models = self.document.models
        serializer = Serializer(references=models.synced_references)
        events = serializer.encode(self._events)
        self._events.clear()
        models.flush_synced(lambda model: not serializer.has_ref(model))
        reply = json.dumps({"events": events}, default=lambda buffer: buffer.ref)
        return reply, [buffer.id for buffer in serializer.buffers], [buffer.to_bytes() for buffer in serializer.buffers]
