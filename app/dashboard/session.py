"""One visitor's state, and the computation that follows it. It knows nothing of Panel or Bokeh."""

import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import numpy as np
import param

from prml5.dashboard.bookmarks import Bookmark, state_at
from prml5.dashboard.datasets import Datasets
from prml5.dashboard.editor import Editor
from prml5.dashboard.player import Player
from prml5.data.dataset import DataError, Dataset
from prml5.data.edits import Edits
from prml5.demos.shared.context import Context
from prml5.demos.shared.run import Run
from prml5.scene import Scene
from prml5.scene.settings import Value
from prml5.state import reveals
from prml5.state.library import LECTURE, Library
from prml5.state.links import read_link
from prml5.state.state import State
from prml5.state.visibility import Visibility

OMITTED = "This link does not include the data that it was made with."
STILL_IN_DRAFT = (
    "Your data are forgotten, except for the copy in your lecture’s draft. "
    "Clearing this site’s data in the browser removes the whole draft, so save the lecture first if you need it."
)


class Session(param.Parameterized):
    state: Any = param.Parameter(None, doc="A `State`, or None while the gallery shows.")

    def __init__(self, library: Library) -> None:
        super().__init__()
        self.library = library
        self.display: dict[str, Value] = {}
        self.notices: list[str] = []
        self.link_had_problems = False
        self.linked_data: Dataset | None = None
        """Data that came in the link, and so may stay in the address."""
        self.datasets = Datasets()
        self.visited: dict[str, State] = {}
        """The state in which each preset was left, by its key."""
        self.player: Player | None = None
        self.run: Run | None = None
        self.scene: Scene | None = None
        """The latest picture, without what is hidden. It stays until the next one can be drawn."""
        self.whole_scene: Scene | None = None
        self.attempt: Callable[[State], Run | None] | None = None
        """Starts a run with the visitor's own function, unless that fails. Every link ends it."""
        self.in_draft: Callable[[Dataset], bool] = lambda _: False
        """Whether a slide that the visitor is making has a copy of these data."""
        self._editors: dict[tuple[str, str], Editor] = {}
        self._context = Context()
        self._drawn: tuple[Run, int, int] | None = None
        self._shown: tuple[Scene, Visibility] | None = None
        self._linked_run: Run | None = None
        self._checked: Run | None = None
        self._working = threading.Lock()

    @property
    def busy(self) -> bool:
        return bool(self.run and not self.run.finished)

    @property
    def step(self) -> int:
        return self.run.step_at(self.state.step) if self.run else 0

    def editor(self, state: State) -> Editor:
        """Edits belong to a preset and its rows, so they return when the same file does."""
        key = state.preset.key, state.data.fingerprint if state.data else ""
        if key not in self._editors:
            self._editors[key] = Editor(state.given_edits)
        return self._editors[key]

    def start(self, state: State) -> Run:
        """A run beside the one on screen, which shares its fits."""
        return state.run(self._context)

    def _use_library(self, library: Library) -> None:
        """Another lecture's slides may have the same names, so what was done with the last one's is forgotten."""
        if library is not self.library:
            self.library = library
            ours = f"{LECTURE}/"
            self.visited = {key: state for key, state in self.visited.items() if not key.startswith(ours)}
            self._editors = {key: editor for key, editor in self._editors.items() if not key[0].startswith(ours)}

    def open(self, text: str, bookmark: Bookmark | None = None, resume: bool = False) -> None:
        """Shows exactly what the link says, or its bookmark. With `resume`, the preset is as it was left."""
        link = read_link(text, self.library)
        state = link.state
        left = self.state
        self.display = dict(link.display)
        self.notices = [str(problem) for problem in link.problems]
        self.link_had_problems = bool(link.problems)
        self.linked_data = state.data if state and state.private_data else None
        self.run = self.scene = self.whole_scene = self.player = self.attempt = None
        if left:
            self.visited[left.preset.key] = left
        self._use_library(link.library or self.library)
        if state is None:
            self.state = None
            return
        if resume:
            state = self.visited.get(state.preset.key, state)
            if state.private_data or not state.preset.base:  # a slide keeps the data that it was made with
                state = self._with_data_in_use(state)
            if not (left and left.preset.demo == state.preset.demo and left.preset.number >= state.preset.number):
                state = replace(state, visibility=reveals.taken_back(state))  # or a rehearsal would use them up
            self._note_what_stays(left, state)
        elif marked := self._with_bookmarked_data(text, bookmark):
            state = marked
        elif link.data_omitted:
            state = self._in_place_of_omitted_data(text, state)
        if state.data and state.private_data:
            self._use(state.data)
        self._go_with_or_without_edits(state)
        self._linked_run = self.run if state.preset.lecture or not resume else None

    def _with_bookmarked_data(self, text: str, bookmark: Bookmark | None) -> State | None:
        """The address has the settings, and its bookmark the visitor's data and the edits to them."""
        if not (bookmark and bookmark["data"]) or self.linked_data:
            return None
        link = f"{text.partition('#')[0]}#{bookmark['link'].partition('#')[2]}"
        return state_at({**bookmark, "link": link}, self.library, self.datasets)

    def _note_what_stays(self, left: State | None, state: State) -> None:
        if left is None or left.preset is state.preset:
            return
        if left.edits != State.of(left.preset).edits:
            self.notices.append(f"Your edits stay with “{left.preset.tab}”, and will be there when you go back to it.")
        if left.private_data and not state.data:
            self.notices.append("The preset’s own data are shown here. Yours are kept for the presets they suit.")

    def _in_place_of_omitted_data(self, text: str, state: State) -> State:
        with_data = self._with_data_in_use(state)
        if not with_data.private_data:
            self.notices.append(f"{OMITTED} The preset’s are shown until you choose a file under “Your data”.")
            return state
        if len(self.datasets.kept) > 1:
            self.notices.append(f"{OMITTED} Your latest data are shown.")
        linked = read_link(text, self.library, with_data.data).state
        assert linked
        return replace(linked, edits=with_data.edits)

    def _with_data_in_use(self, state: State) -> State:
        """`state` on whichever data now suit it, with the edits that belong to those."""
        data = self.datasets.data_for(state)
        if data is state.data:
            return state
        state = replace(state, data=data, step=None, pin=None)
        editor = self.editor(state)
        untouched = not (state.private_data or editor.past or editor.future)
        return replace(state, edits=State.of(state.preset).edits if untouched else editor.edits)

    def _go_with_or_without_edits(self, state: State) -> None:
        try:
            self.go(state)
        except DataError as error:
            self.notices.append(f"The edits are set aside. {error}")
            self.go(replace(state, edits=Edits(), pin=None))

    def _use(self, data: Dataset) -> None:
        if self.datasets.use(data):
            self.notices.append("These data replace your earlier ones. Edits to those return if you load them again.")

    def use_data(self, data: Dataset) -> None:
        self.notices = []
        if self.state.edits and not self.state.data:
            self.notices.append("Your edits stay with the preset’s data, and come back with them.")
        self._use(data)
        self._go_with_or_without_edits(self._with_data_in_use(self.state))

    def set_data_aside(self) -> None:
        if self.state.private_data:
            self.datasets.set_aside(self.state.data.fingerprint)
            self.notices = ["Your data are set aside. “Bring back my data” returns to them."]
            self._go_with_or_without_edits(self._with_data_in_use(self.state))

    def data_set_aside(self) -> Dataset | None:
        """The newest data that suit this preset, if it is not showing any of the visitor's."""
        needs = self.state.view.NEEDS
        if self.state.private_data or needs is None:
            return None
        return next((data for data in reversed(self.datasets.kept.values()) if needs.met_by(data)), None)

    def forget_data(self) -> None:
        """Forgets all the visitor's data, with their edits and fits."""
        self.set_data_aside()
        copied = any(map(self.in_draft, self.datasets.kept.values()))
        self.datasets = Datasets()
        self.linked_data = None
        self.visited = {key: state for key, state in self.visited.items() if not state.private_data}
        for key in [key for key in self._editors if key[1]]:
            del self._editors[key]
        self._context = Context()
        self.notices = [STILL_IN_DRAFT if copied else "Your data are forgotten."]

    def go(self, state: State) -> None:
        """Moves to `state`, unless that raises DataError. A step is kept only along the same training."""
        run = (self.attempt and self.attempt(state)) or state.run(self._context)
        if self.run and run.timeline is not self.run.timeline:
            state = replace(state, step=state.opening_step)
            self.player = None
        self._context.memory.trim(run.traces)
        self.run = run
        self.editor(state).change(state.edits)
        self.state = state

    def change(self, changes: Mapping[str, Value]) -> None:
        """Sets some settings, and with "step" the step."""
        self.notices = []  # the visitor has moved on
        self.editor(self.state).end_gesture()
        with self.noticing():
            settings = {name: value for name, value in changes.items() if name != "step"}
            self.go(self.state.changed(self._chosen_size(settings) | settings))
            if "step" in changes:
                self.seek(int(changes["step"]))

    def show_only(self, visibility: Visibility) -> None:
        self.state = replace(self.state, visibility=visibility)

    def reveal(self, forwards: bool = True) -> None:
        if self.state and (visibility := (reveals.forwards if forwards else reveals.backwards)(self.state)):
            self.show_only(visibility)

    def toggle_pin(self) -> None:
        self.seek(self.state.step)  # a replay stops at the step that is pinned
        self.go(replace(self.state, pin=None if self.state.pin else self.state.as_pin()))

    def _chosen_size(self, changes: Mapping[str, Value]) -> dict[str, Value]:
        """Setting a precision ends the search that chose the size too, and only the precision should change."""
        chosen = self.scene.chosen if self.scene else {}
        if "hidden" in chosen and chosen.keys() & changes.keys():
            return {"hidden": int(chosen["hidden"])}
        return {}

    def restore(self) -> None:
        """Goes back to the preset as it opens."""
        self.set_data_aside()
        self.run = self.player = None  # so that its own step is kept
        self.go(State.of(self.state.preset))

    def carry_over(self, earlier: State) -> None:
        """Takes up what was done on an earlier version of this slide, which differs only in what it says and shows."""
        data = earlier.data if earlier.private_data else self.state.data
        self.run = self.player = None  # so that the step is kept
        self.go(replace(earlier, preset=self.state.preset, data=data, visibility=self.state.visibility))

    @contextmanager
    def editing(self) -> Iterator[Editor]:
        """Follows what is done with the editor. If the result cannot be fitted, it is put back with a notice."""
        editor = self.editor(self.state)
        before = dict(vars(editor))
        try:
            yield editor
            if editor.edits != self.state.edits:
                self.notices = []
                self.go(replace(self.state, edits=editor.edits))
        except DataError as error:
            vars(editor).update(before)
            self.notices = [str(error)]

    @contextmanager
    def noticing(self) -> Iterator[None]:
        """Shows a refusal as a notice."""
        try:
            yield
        except DataError as error:
            self.notices = [str(error)]

    def play(self) -> None:
        self.player = Player(self.state.step or 0, time.perf_counter())

    def seek(self, step: int | None) -> None:
        self.player = None
        self._show_step(step)

    def _show_step(self, step: int | None) -> None:
        if self.run:
            at_end = step is None or (step >= self.run.last_step and self.run.finished)
            self.state = replace(self.state, step=None if at_end else step)

    def compute(self, run: Run, seconds: float, until_drawable: bool = False) -> None:
        """Advances `run` for about that long. It changes no parameter, so a server may call it in a thread."""
        deadline = time.perf_counter() + seconds
        # Wild weights overflow harmlessly, and plots leave out what is not finite.
        with self._working, np.errstate(all="ignore"):
            while not run.finished and time.perf_counter() < deadline:
                run.advance()
                if until_drawable and run.last_step >= 0:
                    break

    def update_scene(self) -> None:
        if not (run := self.run):
            return
        if self.player:
            self._show_step(self.player.step(run, time.perf_counter()))
            if self.state.step is None:
                self.player = None
        drawn = (run, self.step, sum(len(trace.items) + trace.finished for trace in run.traces))
        if run.last_step >= 0 and drawn != self._drawn:
            with self._working, np.errstate(all="ignore"):
                self.whole_scene = run.scene(self.step)
            self._drawn = drawn
        if self.whole_scene and self._shown != (shown := (self.whole_scene, self.state.visibility)):
            self._shown = shown
            self.scene = self.state.visibility.applied(self.whole_scene, self.state.data)
        if run.finished and run is not self._checked:
            self._checked = run
            self._check_hidden_names(run)

    def _check_hidden_names(self, run: Run) -> None:
        """Only a finished result tells what there is to hide. The page never writes a link that names more."""
        if run is not self._linked_run:
            if (visibility := self.state.visibility_within(run)) != self.state.visibility:
                self.show_only(visibility)
        elif mistake := self.state.visibility_mistake(run):
            self.notices.append(f"{mistake}; it was ignored.")
