import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given

from core import hessian
from core.counting import MeteredNetwork, Tally, watched
from core.datasets import gradient_check_case
from core.differences import central_differences
from core.jacobian import backward_jacobian, forward_jacobian, numerical_jacobian
from core.network import Network
from core.objective import Objective
from core.optimisers import bfgs, minimise
from core.outputs import Logistic, Softmax, SumOfSquares
from core.tying import Tying
from tests.core.test_derivatives import problems


def parts(objective, w):
    here = objective.at(w)
    return objective.network, here.sweep, here.delta, here.curvature()


def notes_case():
    X, T, w = gradient_check_case(1, 6, 17)
    return Objective(Network((2, 3, 2)), SumOfSquares(), X, T), w


def test_the_checks_of_the_notes_hold_to_eight_decimals():
    objective, w = notes_case()
    network, sweep, _, M = arguments = parts(objective, w)
    numerical = hessian.hessian_from_gradients(lambda v: objective(v)[1], w)
    v = np.random.default_rng(0).standard_normal(17)
    outer = hessian.outer_product_hessian(network, sweep, M)
    *_, inverse = hessian.sequential_inverses(network, sweep, M, 1e-3)
    assert np.abs(hessian.exact_hessian(*arguments) - numerical).max() < 1e-8
    assert np.abs(hessian.hessian_times(*arguments, v) - numerical @ v).max() < 1e-8
    assert np.abs(inverse - np.linalg.inv(outer + 1e-3 * np.eye(17))).max() < 1e-8
    assert np.linalg.matrix_rank(outer) == hessian.numerical_rank(np.linalg.eigvalsh(outer)) == 12


def test_both_kinds_of_difference_err_by_epsilon_squared():
    objective, w = notes_case()
    exact = hessian.exact_hessian(*parts(objective, w))
    for method, f in [
        (hessian.hessian_from_errors, lambda stack: np.array([objective.value(v) for v in stack])),
        (hessian.hessian_from_gradients, lambda v: objective(v)[1]),
    ]:
        coarse, fine = (np.abs(method(f, w, epsilon) - exact).max() for epsilon in (1e-2, 1e-3))
        assert coarse / fine == pytest.approx(100, rel=0.02)


@given(problems())
def test_the_diagonal_is_exact_wherever_no_cross_terms_are_dropped(problem):
    objective, w = problem
    network = objective.network
    ours = hessian.diagonal_hessian(*parts(objective, w))
    true = central_differences(lambda v: objective(v)[1], w).diagonal()
    exact_layers = 1 if isinstance(objective.output, Softmax) else 2
    if max(network.sizes[2:], default=1) == 1:
        exact_layers = len(network.sizes)
    start = sum(layer.size for layer in network.layers(w)[:-exact_layers])
    np.testing.assert_allclose(ours[start:], true[start:], atol=1e-6)


def test_the_diagonal_drops_the_cross_terms_of_a_softmax():
    objective, w = notes_case()
    network, sweep, delta, M = parts(replace(objective, output=Softmax(), T=np.eye(2)[[0, 1] * 3]), w)
    ours = hessian.diagonal_hessian(network, sweep, delta, M)
    np.testing.assert_allclose(ours, hessian.exact_hessian(network, sweep, delta, M * np.eye(2)).diagonal())
    assert np.abs(ours - hessian.exact_hessian(network, sweep, delta, M).diagonal()).max() > 0.01


@given(problems())
def test_each_sequential_inverse_is_that_of_the_patterns_so_far(problem):
    objective, w = problem
    network, sweep, _, M = parts(objective, w)
    inverses = list(hessian.sequential_inverses(network, sweep, M, 0.1))
    assert len(inverses) == 6
    for L in (1, 3, 5):
        so_far = replace(objective, X=objective.X[:L], T=objective.T[:L], alpha=0.1)
        np.testing.assert_allclose(inverses[L] @ so_far.at(w).gauss_newton(), np.eye(len(w)), atol=1e-9)


@given(problems())
def test_the_three_jacobians_agree(problem):
    objective, w = problem
    network, X, slopes = objective.network, objective.X, objective.at(w).curvature()
    numerical = numerical_jacobian(lambda moved: objective.output.predict(network.forward(w, moved)), X)
    assert numerical.shape == (5, network.sizes[-1], network.sizes[0])
    np.testing.assert_allclose(backward_jacobian(network, w, X, slopes), numerical, atol=1e-7)
    np.testing.assert_allclose(forward_jacobian(network, w, X, slopes), numerical, atol=1e-7)


def test_tied_weights_have_the_right_derivatives_and_stay_tied():
    objective, w = notes_case()
    tying = Tying.of(17, [(4, 7), (2, 12), (1, 4), ()])
    tied, start = tying.restrict(objective), w[: tying.size]
    assert tying.size == 14
    np.testing.assert_allclose(tied(start)[1], central_differences(lambda p: tied(p)[0], start), atol=1e-7)
    H = tying.hessian(hessian.exact_hessian(*parts(objective, tying.weights(start))))
    np.testing.assert_allclose(H, central_differences(lambda p: tied(p)[1], start), atol=1e-7)

    end = tying.weights(minimise(bfgs(tied, start), 20).w)
    assert end[1] == end[4] == end[7] and end[2] == end[12] and len(set(end)) == 14
    assert objective.value(end) < tied(start)[0] / 2
    with pytest.raises(ValueError, match="from 0 to 16"):
        Tying.of(17, [(3, 17)])


def test_multiply_adds_are_counted_through_a_whole_computation():
    objective, w = notes_case()
    tally = Tally()
    here = objective.at(watched(w, tally))
    assert tally.count == 6 * 17 + 17  # each weight once for each pattern, and once for the decay
    tally.count = 0
    np.testing.assert_array_equal(here.gradient(), objective(w)[1])
    assert tally.count == 6 * (17 + 3 * 2)  # (5.53) for each weight, and (5.56) for each link above a hidden unit


def test_the_outer_product_reports_its_multiply_adds():
    network, sweep, _, M = parts(*notes_case())
    hessian.outer_product_hessian(network, sweep, watched(M, tally := Tally()))
    assert tally.count == 6 * 2 * 17**2


def test_a_metered_network_counts_patterns_each_way():
    objective, w = notes_case()
    network = MeteredNetwork((2, 3, 2))
    here = replace(objective, network=network).at(w)
    assert network.tally.count == 6
    here.gradient()
    assert network.tally.count == 12
    here.gauss_newton()
    assert network.tally.count == 12 + 6 * 2 * (1 + 17)


def many_patterns(network, N):
    rng, (D, *_, K) = np.random.default_rng(0), network.sizes
    X, T = rng.standard_normal((N, D)), np.eye(K)[np.arange(N) % K]
    return Objective(network, Softmax() if K > 1 else Logistic(), X, T).at(rng.standard_normal(network.size))


@pytest.mark.parametrize("K", [1, 3])
def test_the_outer_product_in_blocks_counts_every_pattern_once(K):
    network = Network((2, 3, K), skip=True)
    here = many_patterns(network, 2 * hessian.BLOCK + 7)
    b = central_differences(lambda v: network.forward(v, here.objective.X), here.w)
    expected = np.einsum("vnk,nkl,wnl->vw", b, here.curvature(), b, optimize=True)
    np.testing.assert_allclose(
        hessian.outer_product_hessian(network, here.sweep, here.curvature()), expected, atol=1e-5
    )


@pytest.mark.parametrize(("K", "megabytes"), [(1, 5), (6, 40)])
def test_the_outer_product_of_many_patterns_needs_little_memory(K, megabytes):
    network = Network((2, 12, K))
    here = many_patterns(network, 50_000)
    M = here.curvature()
    tracemalloc.start()
    try:
        hessian.outer_product_hessian(network, here.sweep, M)
        assert tracemalloc.get_traced_memory()[1] < megabytes * 1e6
    finally:
        tracemalloc.stop()
