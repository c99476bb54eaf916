"""A scene is what a demo shows, as plain frozen data in the data's own units.

Text in a scene may hold mathematics between dollar signs; see `prml5.scene.text`.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Literal, Self

from core import Array
from prml5.scene.text import number
from prml5.scene.times import Kind

DIVERGED = "diverged"
MOST_PLOTS = 5
"""The main plot and up to four companions."""

# One meaning for each colour. They differ for colour-blind readers, and read on light and dark pages.
DATA = "#2a7fd4"
TRUTH = "#00a077"
NETWORK = "#dd3d2a"
HELD_OUT = "#e09400"
RIVAL = "#9463d6"
"""A second fit or method, set against the network in red."""
INK = "#737d8c"
"""Guides, markers and anything without a meaning of its own."""
PARTS = ("#9463d6", "#c28416", "#14a5bd", "#d666ac", "#8b9a23", "#8a6a55", "#5f73c9", "#737d8c")
"""Hidden units and mixture components, in order."""
CLASSES = (DATA, "#e0780f", "#b455c4", "#14a5bd", "#8b9a23", "#8a6a55")

Values = Array | Sequence[float]
Dash = Literal["solid", "dashed", "dotted"]
Shape = Literal["circle", "triangle", "square", "diamond"]
CLASS_SHAPES: tuple[Shape, ...] = ("circle", "triangle", "square", "diamond", "triangle", "square")


def part_colour(index: int) -> str:
    return PARTS[index % len(PARTS)]


@dataclass(frozen=True)
class Axis:
    label: str
    low: float
    high: float
    _: KW_ONLY
    log: bool = False
    whole: bool = False
    """Ticks at whole numbers only."""
    ticks: tuple[tuple[float, str], ...] | None = None
    """Chosen automatically when None."""
    kind: Kind = "number"

    def rounded(self, value: float) -> float:
        """`value` to the precision that a pointer can resolve along this axis, so that links stay short."""
        if self.log:
            return float(f"{value:.2g}")
        return round(float(value), 3 - math.floor(math.log10(self.high - self.low)))

    def nearest(self, value: float) -> float:
        """`value`, brought within the axis and rounded."""
        return self.rounded(min(max(value, self.low), self.high))


@dataclass(frozen=True, eq=False, kw_only=True)
class Mark:
    colour: str = INK
    label: str = ""
    """The legend entry, if any."""
    name: str = ""
    """What the pointer calls a mark without a label. It hides along with the mark that has this for its label."""
    role: str = ""
    """What a part of a diagram is, such as a weight of one layer. Unlike a named mark, it holds no data to export."""
    details: Mapping[str, Values] = field(default_factory=dict)
    """Further values for the pointer to show, by name, one for each `x`."""
    alpha: float = 1.0
    key: str = ""
    """Marks stand out while the pointer rests on a handle with the same key."""
    cursor: bool = False
    """It shows where a control stands, and is left out of the chapter's printed figures."""
    hidden: bool = False
    """It is not drawn, but the page's legend keeps its entry, which brings it back."""

    @property
    def title(self) -> str:
        return self.label or self.name


@dataclass(frozen=True, eq=False)
class Line(Mark):
    """A curve, broken at NaN. Two-dimensional `x` or `y` gives one curve for each row."""

    x: Values
    y: Values
    dash: Dash = "solid"
    width: float = 2.0


@dataclass(frozen=True, eq=False)
class Points(Mark):
    x: Values
    y: Values
    size: float = 7.0
    shape: Shape = "circle"
    hollow: bool = False
    front: bool = False
    """Drawn over the lines, not under them."""
    ids: Sequence[int] | None = None
    """Set on training points, which the user may move or remove."""


@dataclass(frozen=True, eq=False)
class Band(Mark):
    x: Values
    low: Values
    high: Values


@dataclass(frozen=True, eq=False)
class Bars(Mark):
    x: Values
    heights: Values
    width: float = 0.7


@dataclass(frozen=True, eq=False)
class Arrows(Mark):
    x: Values
    y: Values
    dx: Values
    dy: Values
    width: float = 1.5


@dataclass(frozen=True, eq=False)
class Field(Mark):
    """A smooth function on a grid, `values` (len(y), len(x)).

    Filled, it gains one layer of colour above each level; otherwise it is drawn as contour lines.
    """

    x: Array
    y: Array
    values: Array
    levels: Values
    filled: bool = True
    dash: Dash = "solid"
    width: float = 1.5


@dataclass(frozen=True, eq=False)
class Cells(Mark):
    """A matrix or image, first row on top. Opacity shows each value's size, from -1 to 1."""

    values: Array
    x: tuple[float, float]
    y: tuple[float, float]
    negative_colour: str = HELD_OUT


@dataclass(frozen=True, eq=False)
class Text(Mark):
    x: float
    y: float
    text: str
    anchor: Literal["left", "centre", "right"] = "centre"
    boxed: bool = False
    """Backed with the page's colour, to stay legible over lines."""
    offset: tuple[float, float] = (0, 0)
    """Rightwards and upwards, in the units of a point's size, to clear a marker or a label in a plot of any size."""


@dataclass(frozen=True)
class Drag:
    """Makes a setting follow one coordinate of a handle: value = (coordinate - origin) / unit."""

    setting: str
    origin: float = 0.0
    unit: float = 1.0


@dataclass(frozen=True)
class Handle:
    """A place on a plot that answers to the pointer and the keyboard."""

    x: float
    y: float
    label: str
    _: KW_ONLY
    changes: Mapping[str, float | str] = field(default_factory=dict)
    """Settings that a click sets."""
    drag_x: Drag | None = None
    drag_y: Drag | None = None
    key: str = ""
    size: tuple[float, float] | None = None
    """Width and height, on linear axes, of a handle that covers a box and not just a spot."""
    follows_clicks: bool = False
    """A click anywhere on the plot drags it there, unless points are being edited."""
    text: str = ""
    """Makes it a button with this on it, which is disabled if it has no `changes`."""


@dataclass(frozen=True)
class Button:
    """A button above a plot."""

    label: str
    changes: Mapping[str, float | str]
    pressed: bool | None = None
    """None for a button that does not stay down."""


@dataclass(frozen=True)
class Table:
    rows: Sequence[Sequence[str]]
    colours: Sequence[str]
    """One for each column."""
    _: KW_ONLY
    heading: bool = True
    """Whether the first row is one. A table without a heading is a matrix."""
    marked: int | None = None
    """The row that a control has chosen."""
    caption: str = ""


@dataclass(frozen=True, eq=False)
class Plot:
    title: str
    x: Axis
    y: Axis
    marks: Sequence[Mark]
    _: KW_ONLY
    handles: Sequence[Handle] = ()
    buttons: Sequence[Button] = ()
    tables: Sequence[Table] = ()
    """Shown in place of marks."""
    bare: bool = False
    """No frame, ticks or axis labels: a diagram."""
    aspect: float | None = None
    """Width over height of the frame, where shapes and angles must be true."""
    tall: bool = False
    """The first of three companions may ask to stand before the main plot, and as tall."""
    close_up: "Callable[[str], Plot | None] | None" = None
    """A plot whose title and shapes stand in for these while the pointer rests on a handle with the given key."""


def table_plot(title: str, *tables: Table) -> Plot:
    return Plot(title, Axis("", 0, 1), Axis("", 0, 1), [], tables=tables, bare=True)


def editable_points(plot: Plot) -> list[Points]:
    return [mark for mark in plot.marks if isinstance(mark, Points) and mark.ids is not None]


@dataclass(frozen=True)
class Readout:
    name: str
    label: str
    value: float
    style: str = ".3g"
    """A format specification. Whole numbers ignore it."""
    word: str = ""
    """Shown in place of a value that is NaN."""
    pinned: str = ""
    """Its text in the pinned result, if there is one."""

    @property
    def text(self) -> str:
        return self.word or number(self.value, self.style.replace(".3g", "#.3g")).rstrip(".")

    def diverged(self) -> Self:
        return replace(self, value=math.nan, word=DIVERGED)

    def if_reached(self, reached: bool) -> Self:
        """For a number that belongs to the last step. Until then a dash keeps its place."""
        return self if reached else replace(self, value=math.nan, word="–")


@dataclass(frozen=True)
class Dial:
    """One weight that the user may set by hand."""

    label: str
    index: int
    value: float
    reach: float


@dataclass(frozen=True, eq=False)
class Scene:
    plots: Sequence[Plot]
    """The main plot, then up to four companions."""
    readouts: Sequence[Readout]
    _: KW_ONLY
    notes: Sequence[str] = ()
    """Remarks on this result, such as that eigenvalues were clipped."""
    caption: str = ""
    """What happened after a thing to try. It takes the place of the preset's caption."""
    caption_hiding: Callable[[frozenset[str]], str] | None = None
    """The caption without the numbers of the named readouts."""
    formula: str = ""
    """An equation with the current numbers filled in."""
    dial: Dial | None = None
    chosen: Mapping[str, float] = field(default_factory=dict)
    """Values in use for the settings that the view chose itself. They can lie beyond a slider's range."""

    def numbers(self) -> dict[str, float]:
        return {readout.name: readout.value for readout in self.readouts}
