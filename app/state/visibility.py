"""What a link hides: `hide=true-function,test_rms` and `plots=1,3`."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Self

from prml5.data.dataset import Dataset
from prml5.errors import UserError
from prml5.scene import MOST_PLOTS, Band, Mark, Plot, Readout, Scene, Text
from prml5.scene.text import literal, pieces, quoted

MOST_NAMES = 60
NAME = re.compile(r"[a-z0-9_-]{1,80}")
WORDS = {"caption": "Caption", "equation": "Equation", "remarks": "Remarks"}
UNTITLED = {"labels": "Labels", "other-marks": "Other marks"}
WITHHELD = "?"
SIGNS = {"±": "pm", "∂": "d", "½": "half"}


@dataclass(frozen=True)
class Visibility:
    hidden: frozenset[str] = frozenset()
    """Names from `hideable`. What is hidden keeps its place, so that nothing moves when it is revealed."""
    plots: tuple[int, ...] = ()
    """The plots that are laid out, from 1 and in this order; all of them if empty."""

    def toggled(self, name: str) -> Self:
        return replace(self, hidden=self.hidden ^ {name})

    def revealing(self, names: Iterable[str]) -> Self:
        return replace(self, hidden=self.hidden.difference(names))

    def hiding(self, names: Iterable[str]) -> Self:
        return replace(self, hidden=self.hidden.union(names))

    def numbers(self, scene: Scene) -> list[int]:
        """Those of the plots that are laid out."""
        every = range(1, len(scene.plots) + 1)
        return [number for number in self.plots if number in every] or [*every]

    def applied(self, scene: Scene, data: Dataset | None) -> Scene:
        if not (self.hidden or self.plots):
            return scene
        plots = [self._plot(scene.plots[number - 1], number, data) for number in self.numbers(scene)]
        if self.withholds_numbers(plots, scene.readouts):
            plots = [*map(_without_details, plots)]
        return replace(
            scene,
            plots=plots,
            readouts=[as_shown(readout, self.hidden) for readout in scene.readouts],
            caption=scene.caption_hiding(self.hidden) if scene.caption_hiding else scene.caption,
            notes=() if "remarks" in self.hidden else scene.notes,
            formula="" if "equation" in self.hidden else scene.formula,
        )

    def withholds_numbers(self, plots: Sequence[Plot], readouts: Sequence[Readout]) -> bool:
        """Whether a band or a readout is hidden, which other numbers would give away. The plots are those shown."""
        hides_band = any(mark.hidden and isinstance(mark, Band) for plot in plots for mark in plot.marks)
        return hides_band or any(readout.name in self.hidden for readout in readouts)

    def _plot(self, plot: Plot, number: int, data: Dataset | None) -> Plot:
        if f"plot-{number}" in self.hidden:
            return replace(plot, marks=[], handles=(), tables=(), close_up=None)
        marks = [replace(mark, hidden=True) if mark_name(mark, data) in self.hidden else mark for mark in plot.marks]

        def close_up(key: str) -> Plot | None:
            whole = plot.close_up(key) if plot.close_up else None
            return whole and self._plot(whole, number, data)

        return replace(plot, marks=marks, close_up=close_up)


def _without_details(plot: Plot) -> Plot:
    """The pointer would give them away, such as σ on the curve of a hidden band."""
    return replace(plot, marks=[replace(mark, details={}) if mark.details else mark for mark in plot.marks])


def as_shown(readout: Readout, hidden: frozenset[str]) -> Readout:
    return replace(readout, value=float("nan"), word=WITHHELD) if readout.name in hidden else readout


def mark_name(mark: Mark, data: Dataset | None) -> str:
    if not mark.title:
        return "labels" if isinstance(mark, Text) else "other-marks"
    return title_name(mark.title, data)


def title_name(title: str, data: Dataset | None) -> str:
    """The name of the marks with this title. A user's own words stay out of it, since it goes into the address."""
    if data is None:
        return _spelt(title)
    own = {"class": data.classes, "input": data.input_names, "target": [data.target_name]}
    generic = {
        literal(word): f"{kind} {number}" for kind, words in own.items() for number, word in enumerate(words, start=1)
    }
    longest_first = "|".join(map(re.escape, sorted(generic, key=len, reverse=True)))
    return _spelt(re.sub(rf"(?<![\w$])({longest_first})(?![\w$])", lambda found: generic[found[1]], title))


@lru_cache(maxsize=256)
def _spelt(title: str) -> str:
    """“Each unit’s $π_k$” as each-units-pi-k."""
    bare = " ".join(run for _, run in pieces(title)).replace("’", "")
    letters = (f" {_letter_name(letter)} " if not letter.isascii() else letter for letter in bare)
    return "-".join(re.findall(r"[a-z0-9]+", "".join(letters).lower()))[:80].strip("-") or "other-marks"


def _letter_name(letter: str) -> str:
    name = unicodedata.name(letter, "").replace("LAMDA", "LAMBDA").removesuffix(" SYMBOL")
    return name.rpartition(" ")[2] if name.startswith("GREEK") else SIGNS.get(letter, "")


def hideable(scene: Scene, data: Dataset | None) -> dict[str, dict[str, str]]:
    """What can be hidden in a whole scene: by kind, each name with its label."""
    marks = {mark_name(mark, data): mark.title for plot in scene.plots for mark in plot.marks}
    return {
        "Marks": {name: title or UNTITLED[name] for name, title in marks.items()},
        "Plots": {f"plot-{number}": plot.title for number, plot in enumerate(scene.plots, start=1)},
        "Readouts": {readout.name: readout.label for readout in scene.readouts},
        "Words": WORDS,
    }


def _known(scenes: Sequence[Scene], data: Dataset | None) -> list[str]:
    return [*{name: None for scene in scenes for names in hideable(scene, data).values() for name in names}]


def within(visibility: Visibility, scenes: Sequence[Scene], data: Dataset | None) -> Visibility:
    """Without what none of these whole scenes has."""
    count = max(len(scene.plots) for scene in scenes)
    plots = tuple(number for number in visibility.plots if number <= count)
    return Visibility(visibility.hidden.intersection(_known(scenes, data)), plots)


def mistake(visibility: Visibility, scenes: Sequence[Scene], data: Dataset | None) -> str:
    """What it names that none of these whole scenes has, if anything."""
    known = _known(scenes, data)
    if unknown := sorted(visibility.hidden.difference(known)):
        return f"There is nothing called {quoted(unknown[0])} to hide here (allowed: {', '.join(known)})"
    count = max(len(scene.plots) for scene in scenes)
    if max(visibility.plots, default=0) > count:
        return f"There is no plot {max(visibility.plots)} here (allowed: 1 to {count})"
    return ""


def read_names(text: str) -> frozenset[str]:
    names = frozenset(text.lower().replace(",", " ").split())
    if len(names) > MOST_NAMES or not all(map(NAME.fullmatch, names)):
        raise UserError(f"hide must be at most {MOST_NAMES} names such as true-function,test_rms, not {quoted(text)}")
    return names


def read_plots(text: str) -> tuple[int, ...]:
    numbers = dict.fromkeys(text.replace(",", " ").split())
    if not numbers.keys() <= {str(number) for number in range(1, MOST_PLOTS + 1)}:
        raise UserError(f"plots must be numbers from 1 to {MOST_PLOTS}, such as 1,3, not {quoted(text)}")
    return tuple(map(int, numbers))
