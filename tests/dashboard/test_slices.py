"""How much is computed between two pictures."""

import math

from prml5.dashboard import pacing


def test_a_first_picture_that_missed_its_slice_is_shown_as_soon_as_there_is_one(visit, monkeypatch):
    visitor = visit("?demo=bayes&preset=classification")
    monkeypatch.setattr(pacing, "FIRST_SLICE", 0)
    monkeypatch.setattr(pacing, "LATER_SLICE", math.inf)
    visitor.session.change({"seed": 5})
    run = visitor.session.run
    visitor.view.answer(1)
    assert run.last_step == -1
    visitor.view.answer(2)
    assert run.last_step == visitor.numbers["steps"] == 0 and not run.finished
    visitor.view.answer(3)
    assert run.finished
