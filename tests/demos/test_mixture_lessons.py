import numpy as np

from core.datasets import folded
from tests.support import lesson, mark, result


@lesson("mdn/forward")
def test_least_squares_reaches_the_noise(state):
    assert result(state).numbers()["test_rms"] < 1.1 * 0.1 / np.sqrt(3)


@lesson("mdn/least-squares")
def test_least_squares_runs_between_the_branches(state):
    scene = result(state)
    curve = mark(scene.plots[0], "Network")
    middle = (curve.x > 0.25) & (curve.x < 0.75)
    impossible = np.abs(folded(curve.y[middle]) - curve.x[middle]) > 0.1
    assert impossible.mean() > 0.15 and scene.numbers()["test_rms"] > 0.18


@lesson("mdn/mixture")
def test_the_mixture_models_the_inverse(state):
    scene = result(state)
    lines = scene.plots[1].marks[1:]
    pi = np.array([np.interp([0.1, 0.5, 0.9], line.x, line.y) for line in lines])
    assert scene.numbers()["test_nll"] <= -0.95
    assert len(lines) == 3 and pi[:, 0].max() > 0.9 and pi[:, 2].max() > 0.9 and pi[:, 1].min() > 0.1
    density = mark(scene.plots[4], "Network")
    assert abs(np.trapezoid(density.y, density.x) - 1) < 0.01


@lesson("mdn/modes")
def test_three_modes_in_the_middle_and_one_at_each_end(state):
    assert [result(state, slice=x).numbers()["modes"] for x in (0.1, 0.5, 0.9)] == [1, 3, 1]
    assert result(state).numbers()["modes"] == 3


@lesson("mdn/more-components")
def test_spare_components_get_little_weight(state):
    scene = result(state)
    line = mark(scene.plots[3], "Test")
    test = dict(zip(line.x, line.y, strict=True))
    assert scene.numbers()["smallest_share"] < 0.05
    assert test[1] - test[3] > 0.4 and abs(test[8] - test[3]) < 0.2
