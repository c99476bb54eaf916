"""Many random starts of one network, trained side by side as a stack (Fig. 5.10).

The networks here have one linear output. S is the number of starts.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from core import Array, Indices
from core.network import Network, Sweep, as_rows, with_bias

TOLERANCE = 1e-5
"""A start has converged when a lightly damped trial changes its error by less than this fraction."""
FIRST_DAMPING = 0.1
"""For each pattern."""
LEAST_DAMPING = 1e-7


class Round(NamedTuple):
    """Where the starts stand after one trial step each."""

    w: Array
    """(S, W)."""
    errors: Array
    """(5.112) for each start, (S,)."""
    moving: Indices
    """The starts that have not converged."""


def marquardt_rounds(
    network: Network, w: Array, X: Array, T: Array, decay: float = 0.0, tolerance: float = TOLERANCE
) -> Iterator[Round]:
    """Levenberg-Marquardt on (5.112) from each row of `w` (S, W). Yields the start, then each round of trials.

    Each row has its own damping, stays put in a round whose trial fails, and drops out once it has
    converged. So a row's result does not depend on the others.
    """
    T = as_rows(T)
    if network.sizes[-1] != 1 or T.shape != (len(X), 1):
        raise ValueError(
            f"a stack needs one output and T of shape ({len(X)}, 1), not {network.sizes[-1]} and {T.shape}"
        )
    x = with_bias(X)
    t = T[:, 0]
    diagonal = np.arange(network.size)

    def evaluate(w: Array) -> tuple[Sweep, Array]:
        sweep = network.sweep(w, x)
        residuals = sweep.a[..., 0] - t
        return sweep, 0.5 * ((residuals * residuals).sum(axis=1) + decay * (w * w).sum(axis=1))

    def derivatives(w: Array, sweep: Sweep) -> tuple[Array, Array]:
        b = network.activation_gradients(sweep)[:, :, 0].mT  # (S, W, N)
        gradient = b @ (sweep.a - T) + decay * w[..., None]
        H = b @ b.mT  # (5.84)
        return gradient, H

    sweep, errors = evaluate(w)
    damping = np.full(len(w), FIRST_DAMPING * len(t))
    moving = np.arange(len(w))
    yield Round(w, errors, moving)
    gradient, H = derivatives(w, sweep)
    while len(moving):
        mu = damping[moving]
        damped_H = H[moving]
        damped_H[:, diagonal, diagonal] += (decay + mu)[:, None]
        trial = w[moving] - np.linalg.solve(damped_H, gradient[moving])[..., 0]
        sweep, trial_errors = evaluate(trial)

        gain = errors[moving] - trial_errors
        better = np.flatnonzero(gain > 0)
        improved = moving[better]
        w = w.copy()  # the caller may have kept the last round
        errors = errors.copy()
        w[improved] = trial[better]
        errors[improved] = trial_errors[better]
        gradient[improved], H[improved] = derivatives(trial[better], sweep.members(better))

        damping[moving] = np.clip(np.where(gain > 0, mu / 3, mu * 4), LEAST_DAMPING, 1e12)
        # Heavy damping also makes the gain small, and is no sign of a minimum.
        least_gain = tolerance * trial_errors * np.minimum(1, 0.01 / mu)
        moving = moving[(np.abs(gain) > least_gain) & (mu < 1e10)]
        yield Round(w, errors, moving)
