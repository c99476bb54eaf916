"""Numerical derivatives (section 5.3.3): too slow to train with, and the standard check of a gradient.

`f` may return a number or an array. The result has one leading entry for each component of `w`.
"""

from collections.abc import Callable

import numpy as np

from core import Array

Function = Callable[[Array], float | Array]


def forward_differences(f: Function, w: Array, epsilon: float) -> Array:
    """(5.68), with an error of order ε."""
    here = f(w)
    return np.array([(f(w + step) - here) / epsilon for step in epsilon * np.eye(len(w))])


def central_differences(f: Function, w: Array, epsilon: float = 1e-5) -> Array:
    """(5.69), with an error of order ε²."""
    return np.array([(f(w + step) - f(w - step)) / (2 * epsilon) for step in epsilon * np.eye(len(w))])
