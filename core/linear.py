"""Models that are linear in their weights, whose posterior is exactly Gaussian (section 3.3)."""

from dataclasses import replace

from core import Array
from core.network import Network, with_bias
from core.objective import Objective
from core.optimisers import levenberg_marquardt, minimise


def basis_functions(network: Network, w: Array, X: Array) -> Array:
    """The last hidden layer's outputs (N, M), which play the part of the φ_j in (5.1)."""
    return network.sweep(w, with_bias(X)).z[-1][1:].T


def output_layer_model(objective: Objective, w: Array) -> tuple[Objective, Array]:
    """The objective with the hidden units fixed at `w`, and the weights left free. For one α and no skip links."""
    network = objective.network
    linear = replace(objective, network=Network(network.sizes[-2:]), X=basis_functions(network, w, objective.X))
    return linear, network.layers(w)[-1].ravel()


def ridge(objective: Objective, w: Array, steps: int = 1) -> Array:
    """The minimum (3.28) of a linear model's regularised sum of squares, from any start `w`.

    The error is quadratic, so a barely damped Newton step reaches it. More `steps` help if H is nearly singular.
    """
    return minimise(levenberg_marquardt(objective, w, caution=1e-9), steps).w
