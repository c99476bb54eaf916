"""The site's page: a demo that follows the browser's address, and the links around it."""

import base64
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from prml5.dashboard.bookmarks import Bookmark, bookmark_of, state_at
from prml5.dashboard.controls import update
from prml5.dashboard.demo import Demo
from prml5.dashboard.modal import LECTURE_EDITOR
from prml5.dashboard.navigation import gallery, navigation
from prml5.dashboard.pacing import LATER_SLICE
from prml5.dashboard.presenter import Presenter
from prml5.data.dataset import DataError, Dataset
from prml5.errors import UserError
from prml5.state import fragments
from prml5.state.library import LECTURE, Library, Preset
from prml5.state.links import write_link
from prml5.state.state import DISPLAY, State

if TYPE_CHECKING:
    from prml5.dashboard.lecture.maker import Maker

LECTURE_FILE = ".toml"
NOTHING = object()


class Page:
    def __init__(self, library: Library, thumbnail_url: Callable[[Preset], str], privacy: str) -> None:
        """`privacy` tells the user where their files go."""
        self.demo = Demo(None, library=library)
        self.session = self.demo.session
        self.view = self.demo.view(privacy=privacy, in_page=True)
        self.view.handlers |= {"open": self.open, "display": self._set_display, "recall": self._recall}
        self.view.handlers |= {
            "draft": self._recall_draft,
            "lecture": self._open_editor,
            "file": self._load_file,
            "close": self._close_dialog,
        }
        self.view.modal.add_to_lecture = lambda: self.view.handle("lecture", add=True)
        self.view.modal.copy_embed_code = lambda: self.view.sharing.copy_embed_code(self.view.address)
        self.view.also_show = self._show
        self.session.in_draft = self._in_draft
        self._presenter = Presenter(self.view)
        self._maker: Maker | None = None
        self._stored_draft = ""
        self._entries = 0
        """How many entries of the browser's history the page has asked for itself."""
        self._slides_visited: list[Bookmark] = []
        """From an earlier Python, until the address has brought their lecture."""
        self._gallery_of: Library | None = None
        self._thumbnail_url = thumbnail_url
        self._thumbnails: dict[Preset, str] = {}
        self._kept_from: object = None
        self._opened_amiss: object = NOTHING

    def open(self, link: str, bookmark: Bookmark | None = None, resume: bool = False) -> None:
        self.view.address = link.partition("#")[0].partition("?")[0]
        self.view.modal.close()
        self.view.close_question()  # so that the preset is remembered with the settings from before it
        self.session.open(link, bookmark, resume)
        self._opened_amiss = self.session.state if self.session.link_had_problems else NOTHING
        self._recall_visits(self._slides_visited)
        self._slides_visited = []

    def _go(self, link: str, in_place: bool = False) -> None:
        self._entries += not in_place
        self.open(self.view.address + link)

    # Lectures

    @property
    def maker(self) -> "Maker":
        from prml5.dashboard.lecture.maker import Maker  # students never need it

        if self._maker is None:
            self._maker = Maker(self.view, self._go)
            self._recall_draft(self._stored_draft)
        return self._maker

    def _recall_draft(self, stored: str, can_store: bool = True) -> None:
        self._stored_draft = stored
        if self._maker:
            self._maker.recall(stored, can_store)

    def _in_draft(self, data: Dataset) -> bool:
        stored = self._maker.draft.stored() if self._maker else self._stored_draft
        packed = _packed(data)
        return bool(packed) and packed in stored

    def _open_editor(self, add: bool) -> None:
        self.maker.open(add)

    def _close_dialog(self) -> None:
        self.view.modal.close()
        if self._maker:
            self._maker.closed()

    def _load_file(self, role: str, name: str, content: str, size: int) -> None:
        """A lecture's file goes into the editor if that is open. Otherwise it is shown, and the draft left alone."""
        if self.view.layout.dialog == LECTURE_EDITOR:
            self.maker.load(name, base64.b64decode(content), size)
        elif name.lower().endswith(LECTURE_FILE):
            self._show_lecture_file(name, base64.b64decode(content), size)
        else:
            self.view.modal.load_file(role, name, content, size)

    def _show_lecture_file(self, name: str, content: bytes, size: int) -> None:
        from prml5.state.lecture_links import with_lecture_file

        try:
            first = with_lecture_file(self.session.library, name, content, size).demos[LECTURE].presets[0]
        except UserError as error:
            self.view.modal.close()  # it would cover the notice
            self.session.notices = [str(error)]
            return
        self._go(write_link(State.of(first), self.session.display))

    # The address, and what the tab keeps

    def _set_display(self, name: str, value: str) -> None:
        chosen = DISPLAY[name].read(value)[0]
        self.session.display.pop(name, None)
        if chosen not in (None, DISPLAY[name].default):
            self.session.display[name] = chosen

    def _recall(self, datasets: list[str], in_use: list[str], visited: list[Bookmark]) -> None:
        """Takes up what the browser's tab kept from an earlier Python."""
        session = self.session
        for packed in datasets:
            with suppress(DataError):
                session.datasets.use(fragments.unpack(packed))
        session.datasets.in_use = [name for name in in_use if name in session.datasets.kept]
        self._slides_visited = [mark for mark in visited if mark["link"].startswith(f"?demo={LECTURE}&")]
        self._recall_visits([mark for mark in visited if mark not in self._slides_visited])

    def _recall_visits(self, visited: list[Bookmark]) -> None:
        session = self.session
        states = (state_at(bookmark, session.library, session.datasets) for bookmark in visited)
        session.visited |= {state.preset.key: state for state in states if state}

    def _show(self) -> bool:
        session, layout = self.session, self.view.layout
        state = session.state
        # A link that was not understood stays in the address bar, for a newer release may understand it.
        untouched = state is self._opened_amiss
        came_with_data = state is not None and state.data is session.linked_data
        link = "" if untouched else write_link(state, session.display, include_data=came_with_data)
        address = {"link": link, "bookmark": state and bookmark_of(state), "entries": self._entries}
        update(layout, address=address, navigation=navigation(session.library, state and state.preset))
        self._presenter.show()
        self._show_kept()
        editing = bool(self._maker and self._maker.show())
        return (state is None and self._show_gallery()) or editing

    def _show_kept(self) -> None:
        datasets, visited = self.session.datasets, self.session.visited
        source = ([*datasets.kept.values()], [*datasets.in_use], [*visited.values()])
        if source == self._kept_from:
            return
        if self._kept_from is None or source[0] != self._kept_from[0]:  # type: ignore[index]
            self.view.layout.kept_data = [_packed(data) for data in source[0]]
        self._kept_from = source
        kept: dict[str, Any] = {"in_use": source[1], "visited": [bookmark_of(state) for state in source[2]]}
        self.view.layout.kept = kept

    def _show_gallery(self) -> bool:
        """A server has to draw the thumbnails, so they arrive a few at a time. Returns whether any are left."""
        library = self.session.library
        # A lecture that came in a link has no pictures of its own.
        pictured = {preset: preset.built_on if preset.lecture else preset for preset in library.presets}
        wanted = dict.fromkeys(preset for preset in pictured.values() if preset and not preset.text_only)
        missing = [preset for preset in wanted if preset not in self._thumbnails]
        if not missing and library is self._gallery_of:
            return False
        self._gallery_of = library
        deadline = time.perf_counter() + 5 * LATER_SLICE
        while missing and time.perf_counter() < deadline:
            preset = missing.pop(0)
            self._thumbnails[preset] = self._thumbnail_url(preset)
        self.view.layout.gallery = gallery(library, lambda preset: self._thumbnails.get(pictured[preset] or preset, ""))
        return bool(missing)


def _packed(data: Dataset) -> str:
    """Empty for data that are too large to keep."""
    try:
        return fragments.pack(data)
    except DataError:
        return ""
