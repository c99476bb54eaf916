"""Predictions: asked before a thing to try, and marked from the visitor's own results."""

import math
from dataclasses import replace

import pytest

from prml5.scene import Readout
from prml5.state import predictions
from prml5.state.library import ANSWERS, PresetGroup, Suggestion
from prml5.state.outcomes import PLACEHOLDER
from prml5.state.state import State
from prml5.state.visibility import Visibility
from tests.dashboard.conftest import TYPESET
from tests.support import TABLE, every_preset, result, state_of

UNITS = "?demo=regression&preset=three-units"
DESCENT = "try-2"
ONE_UNIT = "try-0"


def shown(value, style=".3g"):
    return Readout("error", "Error", value, style)


def with_question(settings, **fields):
    """A library whose one preset asks a question with no outcome, as a lecture's may."""
    suggestion = Suggestion("Change it", settings, question="What <b>now</b>?", **fields)
    preset = replace(TYPESET.presets[0], suggestions=(suggestion,))
    return replace(TYPESET, demos={preset.demo: PresetGroup(preset.demo, "Mine", (preset,))})


@every_preset
def test_every_preset_asks_about_a_readout_that_its_outcome_explains(preset):
    asking = [suggestion for suggestion in preset.suggestions if suggestion.question]
    assert asking
    before = result(State(preset)).numbers()
    for suggestion in asking:
        assert suggestion.question.endswith("?") and suggestion.answer in ANSWERS
        assert math.isfinite(before[suggestion.watch])
        assert suggestion.watch in PLACEHOLDER.findall(suggestion.outcome)
        assert suggestion.exercise in ("", *(f"5.{number}" for number in range(1, 42)))


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        (1.0, 1.04, "stays"),
        (1.0, 1.06, "rises"),
        (1.0, 0.94, "falls"),
        (-20.0, -20.5, "stays"),
        (-20.0, -10.0, "rises"),
        (0.0, 0.01, "rises"),
        (4e-16, 2e-15, "stays"),
        (1e-8, 1e-6, "rises"),
        (3, 4, "rises"),
    ],
)
def test_what_counts_as_staying(before, after, expected):
    assert predictions.direction(shown(before), shown(after)) == expected


def test_a_change_that_the_digits_do_not_show_is_none():
    assert predictions.direction(shown(0.001, ".0%"), shown(0.004, ".0%")) == "stays"


@pytest.mark.parametrize(
    ("typed", "after", "verdict"),
    [
        ("0.258", shown(0.25812), "Right."),
        ("0.3", shown(0.258), "Close enough."),
        ("0.32", shown(0.258), "Not this time."),
        ("-1", shown(-1.1), "Close enough."),
        ("1", shown(-1.1), "Not this time."),
        ("32", shown(0.321, ".0%"), "Right."),
        ("0.32", shown(0.321, ".0%"), "Not this time."),
        ("0", shown(3e-16), "Close enough."),
        ("3", shown(3), "Right."),
        ("4", shown(3), "Not this time."),
    ],
)
def test_how_a_number_is_marked(typed, after, verdict):
    assert predictions.verdict(predictions.read_number(typed, after), after, after) == verdict


def test_the_change_waits_for_an_answer_and_is_then_explained(visit):
    visitor = visit(f"{UNITS}&seed=3&points=20&step=2").press(DESCENT)
    state = state_of("regression/three-units", seed=3)
    before, after = (result(each).readouts[2] for each in (state, state.trying(state.preset.suggestions[2])))
    caption = visitor.text("caption")
    assert visitor.link == f"{UNITS}&seed=3"
    assert all(words in visitor.text("question") for words in ("What happens", before.text, "within 5%"))
    assert after.text not in visitor.text("question")

    told = visitor.tell("reply", text="falls").text("question")
    assert told.startswith("Not this time. You said that it falls.") and "Levenberg" in told
    assert f"rose from {before.text} to {after.text}" in told
    assert "optimiser=descent" in visitor.link and visitor.text("caption") == caption
    assert visitor.tell("reply", text="rises").text("question") == told, "an answer cannot be changed"
    assert "Levenberg" in visitor.tell("close-question").text("caption") and not visitor.text("question")
    assert visitor.press(DESCENT).tell("reply", text="rises").text("question").startswith("Right.")


def test_the_right_answer_follows_the_visitors_edits_and_data(visit):
    visitor = visit(UNITS)

    def verdict(number):
        return visitor.press(ONE_UNIT).tell("reply", text=str(number)).text("question").partition(".")[0]

    usual = result(state_of("regression/three-units", hidden=1)).numbers()["train_rms"]
    assert verdict(usual) == "Right"
    visitor.add(0.25, -2.5).add(0.75, 2.5)
    assert verdict(usual) == "Not this time" and verdict(visitor.numbers["train_rms"]) == "Right"
    visitor.use(TABLE)
    assert verdict(usual) == "Not this time" and verdict(visitor.numbers["train_rms"]) == "Right"


def test_an_answer_given_before_the_first_result_waits_for_it(visit):
    visitor = visit(f"{UNITS}&hidden=5")
    visitor.view.press(DESCENT)
    assert visitor.session.busy
    assert visitor.tell("reply", text="rises").text("question").startswith("Right.")


def test_skipping_makes_the_change_and_closing_does_not(visit):
    link = f"{UNITS}&hidden=5&step=2"
    visitor = visit(link)
    assert visitor.press(ONE_UNIT).press(DESCENT).tell("close-question").link == link
    assert visitor.press(ONE_UNIT).tell("reply", text="skip").link == f"{UNITS}&hidden=1"
    assert not visitor.text("question") and visitor.text("caption").startswith("One unit")


def test_a_preset_left_during_a_question_comes_back_with_the_settings_from_before_it(visit):
    link = f"{UNITS}&hidden=5&step=2"
    visitor = visit(link).press(DESCENT).follow("?demo=bayes&preset=band")
    assert visitor.follow(UNITS).link == link and not visitor.text("question")


def test_another_change_ends_the_question_and_an_early_step_its_result(visit):
    visitor = visit(UNITS).press(DESCENT)
    assert "is now" not in visitor.scrub(1).text("question") and visitor.text("replies")
    assert not visitor.set(hidden=4).set(hidden=3).text("question")
    assert visitor.tell("reply", text="rises").link == UNITS
    visitor.press(DESCENT).tell("reply", text="rises").scrub(0)
    assert not visitor.text("question") and "RMS" not in visitor.text("caption")


@pytest.mark.parametrize("typed", ["", "many", "nan", "1e999"])
def test_what_is_no_number_is_refused_and_asked_again(visit, typed):
    visitor = visit(UNITS).press(ONE_UNIT).tell("reply", text=typed)
    assert visitor.link == UNITS and visitor.text("replies") and "must be a number" in visitor.text("notices")


def test_a_question_needs_no_outcome_and_may_watch_a_hidden_readout(visit):
    visitor = visit(f"{UNITS}&hide=train_rms", with_question({"hidden": 1}, watch="train_rms", exercise="5.2"))
    assert "What <b>now</b>?" in visitor.press("try-0").text("question") and "exercise 5.2" in visitor.text("question")
    assert "is now" not in visitor.text("question")
    assert visitor.tell("reply", text="skip").text("question").startswith("“Training RMS” rose from")
    assert visitor.view.tries.commands["try-0"].pressed


@pytest.mark.parametrize("data", [None, TABLE], ids=["the preset's", "own"])
def test_an_outcome_withholds_a_hidden_readout_until_it_is_revealed(visit, data):
    visitor = visit(UNITS).use(data) if data else visit(UNITS)
    told = visitor.press(ONE_UNIT).tell("reply", text="skip").text("caption")
    number = next(readout.text for readout in visitor.session.scene.readouts if readout.name == "train_rms")
    visitor.session.show_only(Visibility(frozenset({"train_rms"})))
    hiding = visitor.settle().text("caption")
    assert number in told and number not in hiding and "?" in hiding
    visitor.session.show_only(Visibility())
    assert visitor.settle().text("caption") == told


def test_a_result_without_a_number_is_not_marked(visit):
    visitor = visit(UNITS, with_question({"optimiser": "descent", "rate": 10}, watch="train_rms"))
    told = visitor.press("try-0").tell("reply", text="rises").text("question")
    assert told.startswith("This cannot be marked.") and "diverged" in told
    visitor = visit(UNITS, with_question({"hidden": 1}, watch="gamma")).press("try-0")
    assert "hidden=1" in visitor.link and "“gamma” has no value" in visitor.text("notices")
