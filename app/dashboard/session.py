"""One visitor's state, and the computation that follows it. It knows nothing of HTML or Bokeh."""

import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from app.dashboard.hands import Hands
from app.dashboard.player import Player
from app.data.dataset import DataError, Dataset
from app.demos.bench import Bench
from app.demos.run import Run
from app.edits import Edits
from app.links import read_link
from app.scene import Scene
from app.settings import Value
from app.state import State
from presets import Library

if TYPE_CHECKING:
    from app.dashboard.importer import Importer

OMITTED = "This link was made with someone’s own data, which it does not include. The preset’s data are shown."


class Session:
    def __init__(self, library: Library) -> None:
        self.library = library
        self.state: State | None = None
        """None while the gallery shows."""
        self.display: dict[str, Value] = {}
        self.notices: list[str] = []
        self.player: Player | None = None
        self.address = ""
        """Where the page is, without query or fragment."""
        self.dialog = ""
        self.importer: Importer | None = None
        self.effects: list[dict[str, str]] = []
        """What only the browser can do: copying and saving."""
        self.waiting_saves: list[Callable[[], dict[str, str] | None]] = []
        """Files to make once the result is finished."""
        self.datasets: list[Dataset] = []
        """The user's data, newest first. Each preset takes the first that suits it."""
        self.run: Run | None = None
        self.scene: Scene | None = None
        """The latest picture. It stays until the next one can be drawn."""
        self._drawn: tuple[Run, int, int] | None = None
        self._bench = Bench()
        self._hands: defaultdict[tuple[str, Dataset | None], Hands] = defaultdict(Hands)

    @property
    def hands(self) -> Hands:
        """The edits of the preset and data on screen. Those of other presets wait for their return."""
        return self._hands[(self.state.preset.key, self.state.data) if self.state else ("", None)]

    @property
    def busy(self) -> bool:
        return bool(self.run and not self.run.finished)

    def open(self, text: str) -> None:
        link, left = read_link(text, self.library), self.state
        self.display, self.notices = dict(link.display), list(map(str, link.problems))
        if left and self.hands.past and left.edits and not (link.state and link.state.preset is left.preset):
            self.notices.append(f"Your edits stay with “{left.preset.tab}”, and will be there when you go back to it.")
        self.state = self.run = self.scene = self.player = None
        self.address, self.dialog, self.waiting_saves = text.partition("#")[0].partition("?")[0], "", []
        if (state := link.state) is None:
            return
        if state.data and state.private_data:
            self.remember(state.data)
        if not (state.edits or state.data):  # a link's edits belong to the data that it was made with
            state = self._with_suitable_data(state)
        if link.data_omitted and not state.data:
            self.notices.append(OMITTED)
        elif self.datasets and not state.data:
            self.notices.append("The preset’s own data are shown here. Yours are kept for the presets they suit.")
        hands = self._hands[state.preset.key, state.data]
        edits = hands.edits if hands.past and state.edits == State.of(state.preset).edits else state.edits
        try:
            self.go(replace(state, edits=edits))
        except DataError as error:
            self.notices.append(f"The edits in this link were ignored. {error}")
            self.go(replace(state, edits=Edits()))

    def _with_suitable_data(self, state: State) -> State:
        needs = state.view.NEEDS
        suitable = (data for data in self.datasets if needs and needs.met_by(data))
        return replace(state, data=next(suitable, State.of(state.preset).data))

    def remember(self, data: Dataset) -> None:
        """Keeps `data` in place of any earlier data of the same kind."""

        def replaced(old: Dataset | None) -> bool:
            kinds = {(len(each.input_names), bool(each.classes)) for each in (old or data, data)}
            return old not in (None, data) and len(kinds) == 1

        self.datasets = [data, *(old for old in self.datasets if old is not data and not replaced(old))]
        if any([self._hands.pop(key).edits for key in list(self._hands) if replaced(key[1])]):  # noqa: C419 (pop all)
            self.notices.append("The new data replace your earlier data, and the edits that you made to those.")
        self._bench = Bench()  # the old data's fits would only hold memory

    def set_data_aside(self) -> None:
        if self.state and self.state.private_data:
            self.datasets = [data for data in self.datasets if data is not self.state.data]
            self.notices = ["Your data are set aside. “Your data” brings back the last file that you chose."]
            self.refresh_data()

    def refresh_data(self) -> None:
        """Shows the present preset on whichever data now suit it."""
        if self.state:
            state = self._with_suitable_data(self.state)
            self.go(replace(state, step=None, edits=self._hands[state.preset.key, state.data].edits))

    def go(self, state: State) -> None:
        """Moves to `state`, unless that raises DataError. A step is kept only along the same training."""
        run = state.run(self._bench)
        if self.run and run.timeline is not self.run.timeline:
            state, self.player = replace(state, step=None), None
        self.state, self.run = state, run
        self.hands.change(state.edits)

    def apply_edits(self) -> None:
        """Follows a change that was made through `hands`, or takes it back."""
        if self.state and self.hands.edits != self.state.edits:
            try:
                self.go(replace(self.state, edits=self.hands.edits))
            except DataError:
                self.hands.undo()
                raise

    def show_step(self, step: int | None) -> None:
        if self.state and self.run:
            at_end = step is None or (step >= self.run.last_step and self.run.finished)
            self.state = replace(self.state, step=None if at_end else step)

    @property
    def step(self) -> int:
        return self.run.step_at(self.state.step) if self.state and self.run else 0

    def work(self, seconds: float) -> None:
        """Computes for about that long, and then brings `scene` up to date."""
        if not (run := self.run):
            return
        deadline = time.perf_counter() + seconds
        with np.errstate(all="ignore"):  # wild weights overflow harmlessly, and plots leave out what is not finite
            while not run.finished and time.perf_counter() < deadline:
                run.advance()
            if self.player:
                self.show_step(self.player.step(run, time.perf_counter()))
                if self.state and self.state.step is None:
                    self.player = None
            drawn = (run, self.step, sum(len(trace.items) + trace.finished for trace in run.traces))
            if run.last_step >= 0 and drawn != self._drawn:
                self.scene, self._drawn = run.scene(self.step), drawn
            while self.waiting_saves and run.finished:
                self.effects += filter(None, [self.waiting_saves.pop(0)()])
