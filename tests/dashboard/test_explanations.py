"""The terms of each preset's equation, and the code behind its picture."""

import base64
import html
import inspect
import math
import re
import sys
import textwrap
from xml.etree.ElementTree import fromstring

import numpy as np
import pytest

from prml5 import Demo
from prml5.dashboard.explainer import marks_of
from prml5.paths import PRESETS
from prml5.render.coordinates import fraction
from prml5.site.explained import explained_module
from prml5.state.explained import explanation
from prml5.state.lectures import with_lecture
from prml5.state.library import read_toml
from prml5.state.listings import function_named
from prml5.state.terms import find_terms, places, tokens_of
from prml5.state.typeset import mathml, typeset
from prml5.state.visibility import Visibility
from tests.support import LIBRARY, every_preset

IN_THE_NOTES = [p for p in LIBRARY.presets if p.number <= {"regression": 6, "mdn": 5, "bayes": 5}.get(p.demo, 0)]
FUNCTIONS = {"ln", "exp", "tanh"}
OPERATORS = set("∑∂∇Δ")


def own_entries(preset):
    return read_toml(PRESETS / preset.demo / f"{preset.number}-{preset.name}.toml")["explain"]["terms"]


def unexplained(equation, entries):
    """A symbol is explained by a term that starts with it. It is not enough to lie somewhere inside one."""
    tokens = tokens_of(fromstring(mathml(equation)))
    labels = {n for n, token in enumerate(tokens) if token.get("mathvariant") == "normal"}  # such as MAP
    operators = {n for n, token in enumerate(tokens) if token.text in OPERATORS}
    letters = {n for n, token in enumerate(tokens) if (token.text or "").isalpha() and token.text not in FUNCTIONS}
    letters -= labels | operators
    missing = letters | labels | operators
    for place in (place for latex in entries for place in places(equation, latex)):
        missing -= place.tokens & (labels | operators) | {min(place.tokens & letters, default=-1)}
    return [tokens[n].text for n in sorted(missing)]


def shown(key, **settings):
    demo = Demo(key, **settings)
    demo.session.compute(demo.session.run, math.inf)
    view = demo.view()
    view.show()
    return view


def point_at(view, latex):
    """Returns the numbers in the first line of the card."""
    (place, *_) = places(view.session.state.preset.equation, latex)
    view.handle("term", token=min(place.tokens))
    view.show()
    return card_numbers(view)


def card_numbers(view):
    line = re.search(r"</math> <span>(.*?)</span></p>", view.layout.term)[1].replace("−", "-")
    line = re.sub(r"<[^>]*>", "", re.sub(r'×10</span><sup class="math">', "e", line))
    return [float(number) for number in re.findall(r"-?\d[\d.]*(?:e-?\d+)?", line)]


def titled(view, title, slot=0):
    return next(mark for mark in view.session.scene.plots[slot].marks if mark.title == title)


@every_preset
def test_every_symbol_is_explained(preset):
    own = own_entries(preset)
    assert [latex for latex in own if not places(preset.equation, latex)] == []
    assert unexplained(preset.equation, read_toml(PRESETS / "symbols.toml") | own) == []
    assert all(term.means.endswith(".") for term in explanation(preset.key).terms)


def test_a_missing_symbol_is_noticed():
    assert unexplained(r"y = \sum_j w_j x", {"y": "", r"\sum_j w_j x": "", "w": ""}) == ["w", "j", "x"]


def test_a_term_is_found_whole_and_holds_its_symbols():
    entries = {"a": "A.", "a_j": "Another.", "a^2 b": "A product.", "b": "B.", "c": "Absent."}
    product, a, b, a_j = find_terms("a^2 b + a_j + b", entries)
    assert (product.tokens, a.tokens, b.tokens, a_j.tokens) == ((0, 1, 2), (), (7,), (4, 5))
    assert product.parts == (1, 2) and len(a.selectors) == 1 and len(b.selectors) == 2


@every_preset
def test_the_listed_functions_run_and_the_terms_have_their_marks_and_values(preset):
    called = set()
    before = sys.gettrace()
    sys.settrace(lambda frame, *_: called.add(frame.f_code))
    try:
        view = shown(preset.key)
    finally:
        sys.settrace(before)
    listings = explanation(preset.key).listings
    assert 2 <= len(listings) <= 5
    for listing in listings:
        function = function_named(listing.name)
        assert listing.name.startswith("core.") and function.__code__ in called, listing.name
        assert html.unescape(re.sub(r"<[^>]*>", "", listing.source)) == textwrap.dedent(inspect.getsource(function))
        assert listing.equations and not any("\\" in mathml for _, mathml in listing.equations)

    plots = view.session.scene.plots
    meanings = {entry["means"] for entry in own_entries(preset).values() if isinstance(entry, dict)}
    for term in view.terms.explainer.terms:
        if term.means in meanings:
            absent = [each for each in term.marks if not any(marks_of([each], plot) for plot in plots)]
            assert absent in ([], ["$α$ = *"]), term.means  # that is the boundary's name before the first cycle
            assert bool(view.terms.explainer.value(term)) == bool(term.value), term.means
    live = [
        t
        for t in view.terms.explainer.terms
        if view.terms.explainer.value(t) and any(marks_of(t.marks, p) for p in plots)
    ]
    assert len(live) >= 2 or preset not in IN_THE_NOTES
    for term in (term for term in view.terms.explainer.terms if term.tokens):
        view.handle("term", token=term.tokens[0])
        view.show()
        assert view.terms.explainer.chosen == term and term.mathml in view.layout.term and "{{" not in view.layout.term


def test_the_notes_link_to_sixteen_presets():
    assert len(IN_THE_NOTES) == 16


def test_the_terms_of_the_band_are_its_widths():
    view = shown("bayes/band", beta=16.0)
    equation = view.layout.equation
    [noise] = point_at(view, r"\beta^{-1}")
    weights, x = point_at(view, r"\mathbf{g}")
    total, _ = point_at(view, r"\sigma^2(x)")
    half_width = np.interp(
        x, titled(view, "Noise").x, titled(view, "Added by the weights").high - titled(view, "Mode").y
    )
    assert noise == 1 / 16 and total == pytest.approx(half_width**2, rel=5e-3) == pytest.approx(
        noise + weights, rel=5e-3
    )
    assert view.layout.equation == equation


def test_a_term_brings_its_marks_forward_until_it_is_left():
    view = shown("bayes/band")
    plot = view.session.scene.plots[0]
    point_at(view, r"\beta^{-1}")
    pairs = zip(plot.marks, view.appearance.highlight(plot).marks, strict=True)
    assert all((lit.alpha > mark.alpha) == (mark.title == "Noise") and lit.alpha != mark.alpha for mark, lit in pairs)
    view.handle("term")
    view.show()
    assert view.appearance.highlight is None and view.layout.term == ""


def test_a_mark_lights_its_term_with_the_value_under_the_pointer():
    view = shown("bayes/band")
    plot, band = view.session.scene.plots[0], titled(view, "Added by the weights")
    n = 70
    x, y = fraction(plot.x, band.x[n]), fraction(plot.y, 0.9 * band.low[n] + 0.1 * band.high[n])
    view.plots[0].handle("point", place={"x": float(x), "y": float(y), "width": 4000, "height": 4000})
    view.show()
    assert "𝐠" in view.layout.term and "σ" not in view.layout.term
    assert card_numbers(view) == pytest.approx([band.details["S.d. from weights"][n] ** 2, band.x[n]], rel=5e-3)


def test_the_values_of_the_terms_satisfy_their_equations():
    view = shown("regression/three-units")
    y, x = point_at(view, "y(x)")
    w1, b1, w2, b2 = (np.array(point_at(view, f"w^{s}")) for s in ["{(1)}_{j}", "{(1)}_{j0}", "{(2)}_{j}", "{(2)}_{0}"])
    assert point_at(view, "h")[:-1] == pytest.approx(np.tanh(w1 * x + b1), abs=0.01)
    assert y == pytest.approx(w2 @ np.tanh(w1 * x + b1) + b2[0], abs=0.03)

    view = shown("mdn/modes")
    pi, mu = (np.array(point_at(view, latex)[:-1]) for latex in [r"\pi_k(x)", r"\mu_k(x)"])
    assert pi @ mu == pytest.approx(view.session.scene.numbers()["mean"], abs=0.005)

    view = shown("bayes/evidence")
    latex = [r"\alpha", r"\gamma", r"\mathbf{w}^{\mathrm{T}} \mathbf{w}", r"\frac{1}{\beta}", r"\sum_{n=1}^{N}"]
    alpha, gamma, length, variance, squares = (point_at(view, each)[0] for each in latex)
    assert (alpha, variance) == pytest.approx((gamma / length, squares / (30 - gamma)), rel=0.015)

    view = shown("bayes/classification")
    latex = [r"p(t=1 \,|\, \mathbf{x}, \mathcal{D})", r"\kappa(\sigma_a^2)", r"a_{\mathrm{MAP}}"]
    p, kappa, a = (point_at(view, each)[0] for each in latex)
    assert kappa < 1 and p == pytest.approx(1 / (1 + math.exp(-kappa * a)), abs=0.003)


@pytest.mark.parametrize("key", ["bayes/band", "mdn/modes", "regression/three-units"])
def test_values_are_in_the_units_of_a_users_data(key):
    rows = [f"{100 + n},{5000 + 300 * math.sin(n / 5) + 40 * (-1) ** n}" for n in range(40)]
    view = shown(key, **({"hidden": 3, "alpha": 0.1, "beta": 25.0} if key == "bayes/band" else {}))
    content = "\n".join(["day,price", *rows]).encode()
    view.handle("file", role="train", name="mine.csv", content=base64.b64encode(content).decode(), size=len(content))
    view.modal.data.use()
    view.session.compute(view.session.run, math.inf)
    view.show()
    assert all(view.terms.explainer.value(term) for term in view.terms.explainer.terms if term.value)
    latex, title = {
        "bayes/band": (r"\sigma^2(x)", "$σ$"),
        "mdn/modes": (r"\mathbb{E}[t \,|\, x]", "Mean"),
        "regression/three-units": ("y(x)", "Network"),
    }[key]
    value, x = point_at(view, latex)
    curve = titled(view, title, slot=int(title == "$σ$"))
    assert 100 < x < 140
    assert value ** (0.5 if title == "$σ$" else 1) == pytest.approx(np.interp(x, curve.x, curve.y), rel=0.01)


@pytest.mark.parametrize(
    ("key", "hidden", "latex"),
    [("bayes/band", "sigma_in_middle", r"\sigma^2(x)"), ("regression/three-units", "network", "y(x)")],
)
def test_a_term_does_not_give_away_what_is_hidden(key, hidden, latex):
    view = shown(key)
    _, x = point_at(view, latex)
    view.session.show_only(Visibility(frozenset({hidden})))
    assert point_at(view, latex) == [x] and "?" in view.layout.term


def test_a_diverged_fit_has_no_values():
    view = shown("regression/three-units", optimiser="descent", rate=10.0, activation="linear")
    assert point_at(view, "y(x)") == [] and "diverged" in view.layout.term


def test_a_lecture_keeps_the_terms_only_with_the_equation(tmp_path):
    (path := tmp_path / "lecture.toml").write_text(
        "[[preset]]\nbase = 'bayes/band'\nname = 'kept'\n"
        "[[preset]]\nbase = 'bayes/band'\nname = 'replaced'\nequation = '\\beta^{-1} = x'\n"
    )
    library = typeset(with_lecture(LIBRARY, path))
    assert point_at(shown("lecture/kept", library=library), r"\beta^{-1}") == [0.04]
    view = shown("lecture/replaced", library=library)
    view.handle("term", token=0)
    view.press("code")
    view.show()
    assert view.layout.term == "" and "activation_moments" in view.modal.column.objects[0].object


def test_the_browsers_module_holds_the_same_explanations():
    module = {}
    exec(explained_module(LIBRARY), module)
    assert all(module["explanation"](preset.key) == explanation(preset.key) for preset in LIBRARY.presets)
    assert ".card" in module["stylesheet"]("terms")
