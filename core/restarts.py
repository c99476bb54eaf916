"""Many random starts of one network, trained side by side as a stack (Fig. 5.10).

The networks here have two layers and one linear output. S is the number of starts.
"""

from collections.abc import Iterator

import numpy as np

from core import Array
from core.network import Network, with_bias


def stacked_gradients(network: Network, w: Array, x: Array) -> Array:
    """The derivatives of the output by the weights, (S, W, N), for `w` (S, W) and `x = with_bias(X)`."""
    if len(network.sizes) != 3 or network.sizes[-1] != 1 or network.skip:
        raise ValueError("a stack needs two layers, one output and no skip-layer links")
    (_, second), (_, z), _ = network.sweep(w, x)
    delta = network.activation.slope(z[:, 1:]) * second[:, 0, 1:, None]  # (5.56)
    return np.concatenate([(delta[:, :, None] * x).reshape(len(w), -1, x.shape[1]), z], axis=1)


def stacked_marquardt(
    network: Network, w: Array, X: Array, T: Array, decay: float = 0.0, tolerance: float = 1e-5
) -> Iterator[tuple[Array, Array]]:
    """Levenberg-Marquardt on (5.112) from each row of `w` (S, W). Yields the weights and the errors (S,).

    Each row has its own damping, stays put in a round whose trial fails, and drops out once it has
    converged. So a row's result does not depend on the others.
    """
    x, t, diagonal = with_bias(X), T[:, 0], np.arange(network.size)

    def evaluate(w: Array) -> tuple[Array, Array]:
        miss = network.sweep(w, x).a[..., 0] - t
        return miss, 0.5 * ((miss * miss).sum(axis=1) + decay * (w * w).sum(axis=1))

    miss, error = evaluate(w)
    damping, active = np.full(len(w), 0.1 * len(t)), np.arange(len(w))
    yield w, error
    while len(active):
        here, mu = w[active], damping[active]
        b = stacked_gradients(network, here, x)
        H = b @ b.mT  # (5.84)
        H[:, diagonal, diagonal] += (decay + mu)[:, None]
        trial = here - np.linalg.solve(H, b @ miss[active, :, None] + decay * here[..., None])[..., 0]
        trial_miss, trial_error = evaluate(trial)

        gain = error[active] - trial_error
        better, w, error = gain > 0, w.copy(), error.copy()
        moved = active[better]
        w[moved], miss[moved], error[moved] = trial[better], trial_miss[better], trial_error[better]
        damping[active] = np.clip(np.where(better, mu / 3, mu * 4), 1e-7, 1e12)
        # Heavy damping also makes the gain small, and is no sign of a minimum.
        active = active[(np.abs(gain) > tolerance * trial_error * np.minimum(1, 0.01 / mu)) & (mu < 1e10)]
        yield w, error
