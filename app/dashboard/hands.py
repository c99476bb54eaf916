"""Editing the training points by pointer and keyboard, with undo.

Places are fractions of the plot's frame, from its lower left corner.
"""

from dataclasses import dataclass, field

import numpy as np

from app.axes import fraction, value_at
from app.data.dataset import DataError
from app.edits import MOST_EDITS, Edits, Point
from app.scene import Plot, editable_points

Place = tuple[float, float]
REMOVE = -1
KEY_MOVES = {"ArrowLeft": (-1, 0), "ArrowRight": (1, 0), "ArrowUp": (0, 1), "ArrowDown": (0, -1)}
KEY_STRIDE, KEY_REACH, OFF_THE_PLOT = 0.02, 0.03, 0.04
MOST_UNDOS = 200


@dataclass
class Hands:
    """The edits of one preset's data."""

    edits: Edits = field(default_factory=Edits)
    past: list[Edits] = field(default_factory=list)
    future: list[Edits] = field(default_factory=list)
    tool: int = 0
    """The class that a click adds, or REMOVE."""
    cursor: Place | None = None
    """Where the keyboard points."""
    _held: tuple[int, int, Place] | None = None
    """The id and class of the point being moved, and its offset from the pointer."""
    _gesture: object = None

    def change(self, edits: Edits, gesture: object = None) -> None:
        """Changes that are part of one `gesture` are undone together."""
        if max(len(edits.added), len(edits.removed)) > MOST_EDITS:
            raise DataError(f"At most {MOST_EDITS:,} points can be edited; load larger data from a file.")
        if edits == self.edits:
            return
        if gesture is None or gesture != self._gesture:
            self.past = [*self.past[1 - MOST_UNDOS :], self.edits]
        self.edits, self.future, self._gesture = edits, [], gesture

    def undo(self) -> None:
        self._travel(self.past, self.future)

    def redo(self) -> None:
        self._travel(self.future, self.past)

    def _travel(self, source: list[Edits], destination: list[Edits]) -> None:
        if source:
            destination.append(self.edits)
            self.edits, self._held, self._gesture = source.pop(), None, None

    def click(self, plot: Plot, place: Place) -> None:
        if self.tool != REMOVE:
            self.change(self.edits.add(_point(plot, place, self.tool))[0])

    def press(self, plot: Plot, place: Place, remove: bool = False, reach: float = 1.0) -> None:
        self._held, self._gesture = _nearest(plot, place, reach), None
        if self._held and (remove or self.tool == REMOVE):
            self._remove_held()

    def drag(self, plot: Plot, place: Place) -> None:
        if self._held:
            point_id, k, offset = self._held
            edits, point_id = self.edits.move(point_id, _point(plot, (place[0] + offset[0], place[1] + offset[1]), k))
            self.change(edits, gesture="drag")
            self._held = point_id, k, offset

    def release(self, place: Place) -> None:
        if self._held and max(abs(side - 0.5) for side in place) > 0.5 + OFF_THE_PLOT:
            self._remove_held()
        self._held = None

    def _remove_held(self) -> None:
        if self._held:
            self.change(self.edits.remove(self._held[0]), gesture=self._gesture)
        self._held = self._gesture = None

    def key(self, plot: Plot, key: str) -> None:
        x, y = self.cursor = self.cursor or (0.5, 0.5)
        if key in KEY_MOVES:
            right, up = KEY_MOVES[key]
            self.cursor = _inside(x + KEY_STRIDE * right), _inside(y + KEY_STRIDE * up)
            self.drag(plot, self.cursor)
        elif key == "Delete":
            self.press(plot, self.cursor, remove=True, reach=KEY_REACH)
        elif key == "Enter" and self._held:
            self.release(self.cursor)
        elif key == "Enter" and _nearest(plot, self.cursor, KEY_REACH):
            self.press(plot, self.cursor)
        elif key == "Enter":
            self.click(plot, self.cursor)


def _inside(side: float) -> float:
    return min(max(side, 0.0), 1.0)


def _point(plot: Plot, place: Place, k: int) -> Point:
    """A classification plot has one set of points for each class."""
    point = value_at(plot.x, _inside(place[0])), value_at(plot.y, _inside(place[1]))
    return (*point, float(k)) if len(editable_points(plot)) > 1 else point


def _nearest(plot: Plot, place: Place, reach: float) -> tuple[int, int, Place] | None:
    found = []
    for k, points in enumerate(editable_points(plot)):
        if points.ids:
            dx, dy = fraction(plot.x, points.x) - place[0], fraction(plot.y, points.y) - place[1]
            distances = np.hypot(dx, dy)
            n = int(distances.argmin())
            found.append((distances[n], points.ids[n], k, (float(dx[n]), float(dy[n]))))
    return min(found)[1:] if found and min(found)[0] <= reach else None
