from dataclasses import replace
from itertools import islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit

from core.activations import LINEAR, LOGISTIC, TANH
from core.datasets import sine
from core.network import Network, with_bias
from core.optimisers import gradient_descent
from core.quadratic import Bowl, ellipse
from core.staircase import staircase, staircase_network
from core.symmetries import collapse, convert, equivalents, symmetry_count
from tests.core.test_derivatives import problems


@pytest.mark.parametrize("activation", [TANH, LOGISTIC], ids=lambda activation: activation.name)
@pytest.mark.parametrize(("sizes", "count"), [((2, 1, 1), 2), ((2, 3, 2), 48), ((1, 2, 3, 2), 8 * 48)])
def test_equivalent_weights_all_differ_and_give_one_function(activation, sizes, count):
    network, rng = Network(sizes, activation, skip=True), np.random.default_rng(0)
    w, X = rng.standard_normal(network.size), rng.standard_normal((5, sizes[0]))
    family = equivalents(network, w)
    assert len(np.unique(family.round(9), axis=0)) == len(family) == symmetry_count(network) == count
    assert np.abs(network.forward(family, X) - network.forward(w, X)).max() < 1e-12


@given(problems())
def test_tanh_and_logistic_units_convert_both_ways(problem):
    objective, w = problem
    network = replace(objective.network, activation=TANH)
    logistic, v = convert(network, w, LOGISTIC)
    assert logistic.activation == LOGISTIC
    np.testing.assert_allclose(logistic.forward(v, objective.X), network.forward(w, objective.X), atol=1e-12)
    np.testing.assert_allclose(convert(logistic, v, TANH)[1], w, atol=1e-12)
    with pytest.raises(ValueError, match="only tanh and logistic"):
        convert(network, w, LINEAR)


@given(problems())
def test_linear_layers_collapse_to_one_matrix(problem):
    objective, w = problem
    network = replace(objective.network, activation=LINEAR)
    outputs = network.forward(w, objective.X)
    np.testing.assert_allclose(collapse(network, w) @ with_bias(objective.X), outputs.T, atol=1e-12)


@given(st.integers(1, 60), st.floats(2, 2000))
def test_the_staircase_network_keeps_the_bound_of_the_proof(steps, steepness):
    x = np.linspace(0, 1, 500)
    network, w = staircase_network(sine, steps, steepness)
    error = np.abs(network.forward(w, x[:, None])[:, 0] - sine(x)).max()
    assert error <= 2 * np.pi * 1.5 / steps + 2 * steps * expit(-steepness / (2 * steps))


def test_very_steep_units_give_the_staircase():
    x = np.array([0.1, 0.3, 0.6, 0.9])
    network, w = staircase_network(np.square, 4, 1e4)
    for y in (network.forward(w, x[:, None])[:, 0], staircase(np.square, 4, x)):
        np.testing.assert_allclose(y, np.array([1, 4, 9, 16]) / 16)


def test_the_axes_of_a_bowl_are_eigenvectors_that_end_on_the_contour():
    bowl = Bowl((0.2, 3.0), 0.5)
    for axis, eigenvalue in zip(bowl.semi_axes(0.7), bowl.eigenvalues, strict=True):
        assert bowl(axis)[0] == pytest.approx(0.7)
        np.testing.assert_allclose(bowl(axis)[1], eigenvalue * axis)


@given(st.floats(0.05, 0.95), st.floats(0, 0.9))
def test_descent_contracts_at_the_predicted_rate(share, momentum):
    bowl = Bowl((0.2, 3.0), 0.5)
    limit = bowl.rate_limit(momentum)
    assert bowl.contraction(np.array(limit), momentum) == pytest.approx(1)
    path = [step.w for step in islice(gradient_descent(bowl, np.array([1.0, 2.0]), share * limit, momentum), 301)]
    measured = np.abs(path[-2:]).max() ** (1 / 300)
    assert measured == pytest.approx(bowl.contraction(np.array(share * limit), momentum), rel=0.03)


def test_an_ellipse_on_the_axes_of_a_bowl_is_its_contour():
    bowl = Bowl((0.2, 3.0), 0.5)
    assert [bowl(w)[0] for w in ellipse(bowl.semi_axes(0.7), 9).T] == pytest.approx([0.7] * 9)
