"""Output models: what the output activations `a` (N, K) mean, and the error that goes with it."""

from dataclasses import dataclass
from typing import Protocol, runtime_checkable

import numpy as np

from core import Array
from core.activations import log_softmax, sigmoid


class OutputModel(Protocol):
    def error_and_delta(self, a: Array, T: Array) -> tuple[float, Array]:
        """The error summed over patterns, and its derivatives by `a`, (N, K): (5.51)."""


@runtime_checkable
class CurvedOutputModel(OutputModel, Protocol):
    def curvature(self, a: Array, T: Array) -> Array:
        """The second derivatives M of each pattern's error by `a`, (N, K, K): (5.92)."""


@dataclass(frozen=True)
class SumOfSquares:
    """Linear outputs with the error (5.11)."""

    def predict(self, a: Array) -> Array:
        return a

    def error_and_delta(self, a: Array, T: Array) -> tuple[float, Array]:
        delta = a - T
        return 0.5 * float(np.vdot(delta, delta)), delta

    def curvature(self, a: Array, T: Array) -> Array:
        return np.broadcast_to(np.eye(a.shape[1]), (*a.shape, a.shape[1]))


@dataclass(frozen=True)
class Logistic:
    """Independent sigmoid outputs with the cross-entropy (5.21), (5.23)."""

    def predict(self, a: Array) -> Array:
        return sigmoid(a)

    def error_and_delta(self, a: Array, T: Array) -> tuple[float, Array]:
        return float((np.logaddexp(0, a) - T * a).sum()), sigmoid(a) - T

    def curvature(self, a: Array, T: Array) -> Array:
        y = sigmoid(a)
        return (y * (1 - y))[:, :, None] * np.eye(a.shape[1])


@dataclass(frozen=True)
class Softmax:
    """Softmax outputs (5.25) with the cross-entropy (5.24). Targets are 1-of-K."""

    def predict(self, a: Array) -> Array:
        return np.exp(log_softmax(a))

    def error_and_delta(self, a: Array, T: Array) -> tuple[float, Array]:
        log_y = log_softmax(a)
        return -float((T * log_y).sum()), np.exp(log_y) - T

    def curvature(self, a: Array, T: Array) -> Array:
        y = self.predict(a)
        return y[:, :, None] * (np.eye(a.shape[1]) - y[:, None, :])


def rms(Y: Array, T: Array) -> Array:
    """Root-mean-square error over the last two axes, so `Y` may be a stack of predictions."""
    return np.sqrt(np.mean((Y - T) ** 2, axis=(-2, -1)))


def gaussian_log_density(t: Array, mean: Array, variance: float | Array) -> Array:
    """ln N(t | mean, variance), element by element: (5.12)."""
    return -0.5 * (np.log(2 * np.pi * variance) + (t - mean) ** 2 / variance)
