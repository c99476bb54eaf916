"""From the equation to the plots and back, and to the code. It is imported when first needed.

The equation's own markup never changes. A term is lit by a style that comes with its card.
"""

import numbers
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from typing import Any

import numpy as np
import panel as pn
from markupsafe import Markup

from prml5.dashboard.components import styled
from prml5.dashboard.markup import html, joined, rich
from prml5.dashboard.session import Session
from prml5.demos.shared.fitting import Fitted
from prml5.demos.shared.term_values import TermValues, usual_input
from prml5.render.pointing import Pointer, Reading, mark_name
from prml5.scene import DIVERGED, INK, Arrows, Field, Line, Mark, Plot, Points, Scene
from prml5.scene.text import number
from prml5.scene.times import MINUTE, time_text
from prml5.state.explained import explanation, stylesheet
from prml5.state.explanations import Listing, Term
from prml5.state.outcomes import PLACEHOLDER
from prml5.state.visibility import WITHHELD

DIMMED = 0.2
STRENGTHENED = 1.7
MOST_LISTED = 8
GIVEN = ("x", "units", "weight_count")
"""Values that are no result of the fit, and so are never withheld."""
INTRODUCTION = (
    "The source of the functions in <code>core</code> that compute this picture, with the preset’s own settings. "
    "A shaded line computes the equation whose number it cites."
)


def stands_for(patterns: Sequence[str], plot: Plot, name: str) -> bool:
    for pattern in patterns:
        of_plot, _, of_mark = pattern.rpartition(" > ")
        if fnmatchcase(plot.title, of_plot or "*") and fnmatchcase(name, of_mark):
            return True
    return False


def marks_of(patterns: Sequence[str], plot: Plot) -> list[Mark]:
    return [mark for mark in plot.marks if stands_for(patterns, plot, mark_name(plot, mark))]


@dataclass(frozen=True)
class Highlight:
    """Brings a term's marks forward in each plot that has some, and shows at which input its value is taken."""

    patterns: tuple[str, ...]
    inputs: Mapping[Any, float]
    """By axis."""

    def __call__(self, plot: Plot) -> Plot:
        lit = marks_of(self.patterns, plot)
        if not lit:
            return plot
        marks = [
            _strengthened(mark) if mark in lit else replace(mark, alpha=DIMMED * mark.alpha) for mark in plot.marks
        ]
        x = self.inputs.get(plot.x)
        if x is not None and len(self.inputs) == 1:
            marks.append(Line([x, x], [plot.y.low, plot.y.high], "dashed", 1.3))
        elif x is not None and plot.y in self.inputs:
            marks.append(Points([x], [self.inputs[plot.y]], 13, hollow=True, front=True))
        return replace(plot, marks=marks)


def _strengthened(mark: Mark) -> Mark:
    mark = replace(mark, alpha=min(1.0, STRENGTHENED * mark.alpha))
    if isinstance(mark, Line | Arrows | Field):
        return replace(mark, width=mark.width + 1.5)
    return replace(mark, size=mark.size + 2) if isinstance(mark, Points) else mark


class Explainer:
    def __init__(self, session: Session) -> None:
        self._session = session
        self.chosen: Term | None = None
        """The term that is pointed at in the equation itself."""
        self._fitted_for: tuple[Scene | None, Fitted | None] = (None, None)

    @property
    def terms(self) -> tuple[Term, ...]:
        """None for a lecture's own equation, whose symbols may mean anything."""
        if self._session.state is None or self._session.state.preset.text_only:
            return ()
        preset = self._session.state.preset
        explained = explanation(preset.base or preset.key)
        return explained.terms if explained.equation == preset.equation else ()

    def choose(self, token: int | None = None, move: int | None = None) -> None:
        """The term nearest to a token, or the one that is `move` terms on. With neither, none."""
        whole = sorted((term for term in self.terms if term.tokens), key=lambda term: term.tokens[0])
        if whole and token is not None:
            self.chosen = min(whole, key=lambda term: min(abs(own - token) for own in term.tokens))
        elif whole and move is not None:
            self.chosen = whole[(whole.index(self.chosen) + move) % len(whole) if self.chosen in whole else 0]
        else:
            self.chosen = None

    def highlight(self) -> Highlight | None:
        if not (self.chosen and self.chosen.marks):
            return None
        fitted = self._fitted()
        if not (fitted and "{{x}}" in self.chosen.value):
            return Highlight(self.chosen.marks, {})
        axes = [variable.axis for variable in fitted.problem.inputs]
        return Highlight(self.chosen.marks, dict(zip(axes, self._input(fitted, None), strict=True)))

    # The card

    def card(self, pointer: Pointer | None, readings: Sequence[Reading]) -> str:
        """For the chosen term, or else in brief for the terms of the mark under the pointer."""
        if term := self.chosen:
            parts = joined(self._part(self.terms[index]) for index in term.parts)
            words = html("{}<p>{}</p><dl>{}</dl>", self._line(term, None), rich(term.means), parts)
            return str(self._style([term]) + html('<div class="card">{}</div>', words))
        for reading in readings:
            assert pointer
            if terms := [term for term in self.terms if stands_for(term.marks, pointer.plot, reading.name)]:
                fewest = min(len(term.marks) for term in terms)  # a part of the band, and not the sum of its parts
                terms = [term for term in terms if len(term.marks) == fewest]
                line = next((self._line(term, pointer) for term in terms if term.value), "")
                return str(self._style(terms) + html('<div class="card brief" aria-hidden="true">{}</div>', line))
        return ""

    def _line(self, term: Term, pointer: Pointer | None) -> Markup:
        value = self.value(term, pointer).replace("= ", "=\N{NBSP}").replace(" $x$ ", "\N{NBSP}$x$\N{NBSP}")
        return html('<p class="value">{} <span>{}</span></p>', Markup(term.mathml), rich(value))

    def _part(self, term: Term) -> Markup:
        value = self.value(term, None)
        return html("<dt>{}</dt><dd><b>{}</b>{}</dd>", Markup(term.mathml), rich(value), rich(term.means))

    def _style(self, terms: Sequence[Term]) -> Markup:
        """Lights the terms, each in the colour of its marks, and the readouts that they cite."""
        rules = [stylesheet("terms")]
        for term in terms:
            elements = ",".join(f".equation math{selector}" for selector in term.selectors)
            rules.append(f"{elements}{{color:{self._colour(term)}}}")
            rules += [f'[data-readout="{name}"]{{--lit:var(--notice)}}' for name in PLACEHOLDER.findall(term.value)]
        return html("<style>{}</style>", Markup("".join(rules)))

    def _colour(self, term: Term) -> str:
        plots = self._session.scene.plots if self._session.scene else []
        colours = {mark.colour for plot in plots for mark in marks_of(term.marks, plot)}
        return colours.pop() if len(colours) == 1 and INK not in colours else "var(--ink)"

    # Values

    def _fitted(self) -> Fitted | None:
        """None while a student's own function draws the plots, for our values would not be those of their curves."""
        run, scene = self._session.run, self._session.scene
        if self._session.attempt:
            return None
        if scene is not self._fitted_for[0] and run and run.last_step >= 0:
            fitted = run.fitted(self._session.step) if run.fitted else None
            self._fitted_for = (scene, fitted if isinstance(fitted, Fitted) else None)
        return self._fitted_for[1] if scene is self._fitted_for[0] else None

    def _input(self, fitted: Fitted, pointer: Pointer | None) -> tuple[float, ...]:
        axes = [variable.axis for variable in fitted.problem.inputs]
        if pointer and axes == [pointer.plot.x, pointer.plot.y][: len(axes)]:
            return (pointer.x, pointer.y)[: len(axes)]
        return usual_input(fitted.problem, self._session.state.values)

    def value(self, term: Term, pointer: Pointer | None = None) -> str:
        """Empty where this state has no such number, as a user's data may lack a test set."""
        with np.errstate(all="ignore"):
            texts = {name: self._text(name, pointer) for name in PLACEHOLDER.findall(term.value)}
        if None in texts.values():
            return ""
        if self._gives_away(term):
            texts |= {name: WITHHELD for name in texts if hasattr(TermValues, name) and name not in GIVEN}
        return DIVERGED if DIVERGED in texts.values() else PLACEHOLDER.sub(lambda at: texts[at[1]] or "", term.value)

    def _gives_away(self, term: Term) -> bool:
        """Whether the numbers computed for it could tell what is hidden."""
        if (scene := self._session.scene) is None:
            return False
        own_marks = [mark for plot in scene.plots for mark in marks_of(term.marks, plot)]
        withholding = self._session.state.visibility.withholds_numbers(scene.plots, scene.readouts)
        return withholding or any(mark.hidden for mark in own_marks)

    def _text(self, name: str, pointer: Pointer | None) -> str | None:
        if (scene := self._session.scene) is None:
            return None
        if hasattr(TermValues, name) and (fitted := self._fitted()):
            if name != "hidden" and any(readout.word == DIVERGED for readout in scene.readouts):
                return DIVERGED
            value = getattr(TermValues(fitted, self._input(fitted, pointer)), name)
            if name == "x" and fitted.problem.x.kind != "number" and len(value) == 1:
                return time_text(float(value[0]), fitted.problem.x.kind, MINUTE)
            return f"({_written(value)})" if name == "x" and len(value) > 1 else _written(value)
        for readout in scene.readouts:
            if readout.name == name:
                return readout.text
        settings = {**self._session.state.values, **scene.chosen}
        return _written(settings[name]) if name in settings else None

    # The code

    def code(self) -> pn.pane.HTML:
        preset = self._session.state.preset
        listings = joined(map(_listing, explanation(preset.base or preset.key).listings))
        look = styled()
        look["stylesheets"].append(stylesheet("code"))
        return pn.pane.HTML(f'<p class="hint">{INTRODUCTION}</p>{listings}', disable_math=True, **look)


def _written(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, numbers.Integral):
        return number(int(value))
    values = np.atleast_1d(value).tolist()
    listed = [number(float(each), ".3g" if abs(each) < 1000 else ".4g") for each in values[:MOST_LISTED]]
    return ", ".join(listed if len(values) <= MOST_LISTED else [*listed, "…"])


def _listing(listing: Listing) -> Markup:
    equations = joined(
        html('<div class="equation">{}<span>{}</span></div>', Markup(mathml), f"({label})" if label else "")
        for label, mathml in listing.equations
    )
    return html(
        '<section><div class="about"><h3>{0}</h3><code>{1}</code>{2}</div>'
        '<pre tabindex="0" role="group" aria-label="Source of {1}"><code>{3}</code></pre></section>',
        rich(listing.title),
        listing.name,
        equations,
        Markup(listing.source),
    )
