"""Agreement with Netlab 3.3.1 (Ian Nabney and Christopher Bishop), which computed netlab.json."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from core.evidence import reestimate
from core.hessian import exact_hessian, hessian_times
from core.laplace import laplace
from core.mixture import MixtureOutput
from core.network import Network
from core.objective import Objective
from core.outputs import Logistic, Softmax, SumOfSquares

REFERENCE = json.loads(Path(__file__).with_name("netlab.json").read_text())
OUTPUTS = {"linear": SumOfSquares(), "logistic": Logistic(), "softmax": Softmax()}


def cases(kind):
    return pytest.mark.parametrize("case", REFERENCE[kind], ids=lambda case: case["name"])


def flat(parts):
    """Netlab's four arrays in our order, keeping any leading axes."""
    layers = [
        np.concatenate([np.array(parts[b])[..., None], parts[W]], axis=-1) for W, b in [("W1", "b1"), ("W2", "b2")]
    ]
    return np.concatenate([layer.reshape(*layer.shape[:-2], -1) for layer in layers], axis=-1)


def netlab_positions(case):
    """Where each of our weights stands in Netlab's flat vector."""
    parts, start = {}, 0
    for name in ("W1", "b1", "W2", "b2"):
        values = np.array(case["weights"][name])
        parts[name] = np.arange(start, start := start + values.size).reshape(values.shape)
    return flat(parts)


def problem(case, output):
    M, D = np.shape(case["weights"]["W1"])
    network = Network((D, M, len(case["weights"]["b2"])))
    return Objective(network, output, np.array(case["X"]), np.array(case["T"])), flat(case["weights"])


def agree(ours, theirs):
    np.testing.assert_allclose(ours, np.reshape(theirs, np.shape(ours)), rtol=0, atol=1e-8)


@cases("mlp")
def test_layered_networks(case):
    objective, w = problem(case, OUTPUTS[case["output"]])
    here, expected, order = objective.at(w), case["expected"], netlab_positions(case)
    agree(here.sweep.z[1][1:].T, expected["hidden"])
    agree(here.sweep.a, expected["activations"])
    agree(objective.output.predict(here.sweep.a), expected["outputs"])
    agree(here.value, expected["error"])
    agree(here.gradient(), flat(expected["gradient"]))
    agree(objective.network.activation_gradients(here.sweep), flat(expected["activation_gradients"]))
    second_order = (objective.network, here.sweep, here.delta, here.curvature())
    agree(exact_hessian(*second_order), np.array(expected["hessian"])[np.ix_(order, order)])
    agree(hessian_times(*second_order, np.array(case["v"])[order]), np.array(expected["hessian_v"])[order])


@cases("mdn")
def test_mixture_density_networks(case):
    objective, w = problem(case, MixtureOutput(case["components"]))
    here, expected = objective.at(w), case["expected"]
    mixture = objective.output.predict(here.sweep.a)
    agree(mixture.pi, expected["mixing"])
    agree(mixture.mu, expected["centres"])
    agree(mixture.sigma, expected["sigmas"])
    agree(mixture.responsibilities(objective.T), expected["responsibilities"])
    agree(here.value, expected["error"])
    agree(-mixture.log_density(objective.T).sum(), expected["error"])
    agree(here.gradient(), flat(expected["gradient"]))


@cases("evidence")
def test_evidence_and_prediction(case):
    objective, w = problem(case, OUTPUTS[case["output"]])
    expected, X_test = case["expected"], np.array(case["X_test"])
    groups = np.array(case["groups"])[netlab_positions(case)] if "groups" in case else None

    def per_weight(alpha):
        return alpha if groups is None else np.array(alpha)[groups]

    objective = replace(objective, alpha=per_weight(case["alpha"]), beta=case.get("beta", 1.0))
    posterior = laplace(objective, w, exact=True)
    agree(posterior.data_error, expected["data_error"])
    agree(objective.value(w), expected["regularised_error"])
    agree(posterior.gamma, expected["gamma"])
    if groups is None:
        assert (posterior.clipped > 0) == case["name"].endswith("clipped")

    updated = reestimate(posterior, groups)
    agree(updated.alpha, per_weight(expected["alpha_new"]))
    agree(updated.beta, expected.get("beta_new", 1.0))
    if "log_evidence_new" in expected:
        agree(laplace(updated, w, exact=True).log_evidence(), expected["log_evidence_new"])

    unclipped = laplace(objective, w, exact=True, clip=False)
    agree(objective.output.predict(objective.network.forward(w, X_test)), expected["test_outputs"])
    if "test_variance" in expected:
        agree(unclipped.predictive_variance(X_test), expected["test_variance"])
    if "test_moderated" in expected:
        agree(unclipped.marginalised(X_test), expected["test_moderated"])
