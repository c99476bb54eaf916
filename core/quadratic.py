"""A quadratic error in two weights (section 5.2.2), and how descent behaves on it."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core import Array


def ellipse(axes: Array, count: int) -> Array:
    """`count` points (2, count) round the origin, from two conjugate semi-axes as the rows of `axes`.

    A stack of axes (P, 2, 2) gives (2, P, count).
    """
    turn = np.linspace(0, 2 * np.pi, count)
    return (axes.mT @ np.array([np.cos(turn), np.sin(turn)])).swapaxes(0, -2)


@dataclass(frozen=True)
class Bowl:
    """E = ½ wᵀHw, which is (5.32) with its minimum at the origin. u_1 lies at `angle` radians."""

    eigenvalues: tuple[float, float]
    angle: float

    @cached_property
    def eigenvectors(self) -> Array:
        """The u_i of (5.33), as rows."""
        cos, sin = math.cos(self.angle), math.sin(self.angle)
        return np.array([[cos, sin], [-sin, cos]])

    @cached_property
    def hessian(self) -> Array:
        return self.eigenvectors.T @ np.diag(self.eigenvalues) @ self.eigenvectors

    def __call__(self, w: Array) -> tuple[float, Array]:
        gradient = self.hessian @ w
        return 0.5 * float(w @ gradient), gradient

    def semi_axes(self, error: float) -> Array:
        """The axes of the contour at `error`, as rows: u_i times √(2E/λ_i), from (5.36)."""
        return np.sqrt(2 * error / np.array(self.eigenvalues))[:, None] * self.eigenvectors

    def rate_limit(self, momentum: float = 0.0) -> float:
        """The learning rate above which descent diverges."""
        return 2 * (1 + momentum) / max(self.eigenvalues)

    def contraction(self, rates: Array, momentum: float = 0.0) -> Array:
        """The factor by which each step shrinks the distance to the minimum in the long run, at each rate.

        Along u_i, α ← (1 + μ - ηλ_i) α - μ α_before, so the factor is a root of r² - (1 + μ - ηλ_i) r + μ.
        """
        half = np.abs(1 + momentum - rates[..., None] * np.array(self.eigenvalues)).max(axis=-1) / 2
        return np.abs(half + np.sqrt(half**2 - momentum + 0j))
