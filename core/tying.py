"""Tied weights: several links that share one parameter (exercise 5.28)."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from core import Array, Indices
from core.optimisers import Differentiable


@dataclass(frozen=True, eq=False)
class Tying:
    """Link i takes the value of parameter `owners[i]`. There are W links and P parameters."""

    owners: Indices

    @classmethod
    def of(cls, size: int, groups: Iterable[Sequence[int]]) -> Self:
        """Ties the links within each group, and leaves the rest free. Groups that overlap merge."""
        leaders = np.arange(size)
        for group in groups:
            if not all(0 <= link < size for link in group):
                raise ValueError(f"links are numbered from 0 to {size - 1}, unlike those in {list(group)}")
            tied = leaders[list(group)]
            leaders[np.isin(leaders, tied)] = tied.min(initial=size)
        return cls((np.cumsum(leaders == np.arange(size)) - 1)[leaders])

    @property
    def size(self) -> int:
        return int(self.owners.max()) + 1

    def weights(self, parameters: Array) -> Array:
        """The weight of every link, (..., W), from the parameters (..., P)."""
        return parameters[..., self.owners]

    def gradient(self, link_gradient: Array) -> Array:
        """A parameter's derivative is the sum of those of its links: (W,) to (P,)."""
        return np.bincount(self.owners, link_gradient).astype(float)

    def hessian(self, link_hessian: Array) -> Array:
        """The same sums over rows and columns: (W, W) to (P, P)."""
        membership = self.weights(np.eye(self.size))
        return membership @ link_hessian @ membership.T

    def restrict(self, f: Differentiable) -> Differentiable:
        """`f` as a function of the parameters, for the optimisers that need only a gradient."""

        def tied(parameters: Array) -> tuple[float, Array]:
            value, gradient = f(self.weights(parameters))
            return value, self.gradient(gradient)

        return tied
