"""Optimisers as generators, so that a caller can step, pause or drop them.

Each yields its starting point and then one `Step` for every update, and returns when it has converged.
Limit the number of steps with `itertools.islice`, or use `minimise`.
"""

from core.optimisers.bfgs import bfgs
from core.optimisers.conjugate import scaled_conjugate_gradients
from core.optimisers.descent import gradient_descent, online_descent
from core.optimisers.marquardt import levenberg_marquardt
from core.optimisers.steps import Differentiable, DivergenceError, Step, minimise

__all__ = [
    "Differentiable",
    "DivergenceError",
    "Step",
    "bfgs",
    "gradient_descent",
    "levenberg_marquardt",
    "minimise",
    "online_descent",
    "scaled_conjugate_gradients",
]
