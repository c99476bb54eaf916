"""Choosing α and β by maximising the evidence (section 5.7.2)."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from core import Array
from core.laplace import Posterior, laplace
from core.objective import Objective
from core.optimisers import levenberg_marquardt
from core.outputs import SumOfSquares

Groups = NDArray[np.int_]
"""Each weight's group in the prior (5.123), counted from 0, (W,)."""

PRECISION_LIMITS = (1e-6, 1e6)
"""Re-estimated α and β stay within these: zero weights or zero residuals would send them to infinity."""


def reestimate(posterior: Posterior, groups: Groups | None = None) -> Objective:
    """The posterior's objective with new α (5.178), one for each group, and for regression new β (5.180)."""
    objective, w = posterior.objective, posterior.w
    alpha: float | Array
    if groups is None:
        alpha = float(_precision(posterior.gamma, w @ w))
    else:
        alpha = _precision(np.bincount(groups, posterior.well_determined()), np.bincount(groups, w * w))[groups]
    if not isinstance(objective.output, SumOfSquares):
        return replace(objective, alpha=alpha)
    beta = _precision(objective.T.size - posterior.gamma, 2 * posterior.data_error)
    return replace(objective, alpha=alpha, beta=float(beta))


def _precision(count: float | NDArray[np.number], squares: float | NDArray[np.number]) -> Array:
    return np.clip(count / np.maximum(squares, 1e-100), *PRECISION_LIMITS)


def evidence_procedure(
    objective: Objective,
    w: Array,
    exact: bool = False,
    groups: Groups | None = None,
    tolerance: float = 1e-3,
    refit_steps: int = 60,
) -> Iterator[Posterior | None]:
    """Alternates finding the mode with re-estimation, until α and β move by less than `tolerance`.

    Yields the posterior of each cycle, and None after each optimiser step in between so that a
    caller can interrupt a long fit. `filter(None, ...)` leaves the posteriors.
    """
    caution = 1e-2
    while True:
        for count, step in enumerate(levenberg_marquardt(objective, w, 1e-5, caution)):
            w = step.w
            if count == refit_steps:
                break
            yield None
        posterior = laplace(objective, w, exact)
        yield posterior
        updated = reestimate(posterior, groups)
        ratios = np.append(updated.alpha / objective.alpha, updated.beta / objective.beta)
        if np.abs(np.log(ratios)).max() < tolerance:
            return
        objective, caution = updated, 1e-5  # later fits start next to their mode


def evidence_surface(posterior: Posterior, alphas: Array, betas: Array) -> Array:
    """ln p(D | α, β) of (5.175) on a grid, (len(betas), len(alphas)).

    The data error is taken as quadratic about the posterior's mode, so the mode at every other
    (α, β) has a closed form and needs no refit.
    """
    objective, U = posterior.objective, posterior.directions
    here = objective.at(posterior.w)
    gradient, w = objective.network.backward(here.sweep, here.delta) @ U, posterior.w @ U
    alpha, beta = alphas[None, :], betas[:, None]
    A = alpha[..., None] + beta[..., None] * posterior.curvatures
    slope = beta[..., None] * gradient + alpha[..., None] * w
    error = beta * here.data_error + 0.5 * alpha * (w @ w) - 0.5 * (slope**2 / A).sum(axis=-1)
    normalisers = len(w) * np.log(alpha) + objective.T.size * np.log(beta / (2 * np.pi))
    return -error - 0.5 * np.log(A).sum(axis=-1) + 0.5 * normalisers
