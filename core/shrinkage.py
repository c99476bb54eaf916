"""Early stopping and weight decay on the quadratic error (5.195), as filters (section 5.5.2).

Along an eigenvector of the Hessian with eigenvalue η, each method reaches a fraction of the
unregularised minimum w*. Arguments broadcast against each other.
"""

import numpy as np

from core import Array, Indices
from core.quadratic import ellipse


def stopping_factor(eta: Array, rate: float, steps: int | Indices) -> Array:
    """The fraction after τ `steps` of gradient descent from the origin at the rate ρ: (5.197)."""
    return 1 - (1 - rate * eta) ** steps


def decay_factor(eta: Array, decay: float | Array) -> Array:
    """The fraction at the minimum of (5.112)."""
    return eta / (eta + decay)


def matching_decay(rate: float, steps: int | Indices) -> Array:
    """λ = 1/(ρτ), with which the two fractions agree for both large and small η: (5.199), (5.200)."""
    return 1 / (rate * np.asarray(steps))


def effective_parameters(factors: Array) -> Array:
    """γ, the sum of the fractions along the last axis, as in (3.91)."""
    return factors.sum(axis=-1)


def contours(eta: Array, minimum: Array, through: Array, count: int = 91) -> Array:
    """The ellipses of (5.195) in two weights that pass `through` points (P, 2): (2, P, count)."""
    height = (eta * (through - minimum) ** 2).sum(axis=1)
    radii = np.sqrt(height[:, None] / eta)
    return minimum[:, None, None] + ellipse(radii[..., None] * np.eye(2), count)
