"""Layered feed-forward networks: forward propagation and backpropagation (sections 5.1 and 5.3)."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from core import Array
from core.activations import TANH, Activation


class Sweep(NamedTuple):
    """What one forward propagation leaves behind for the backward one."""

    layers: list[Array]
    """Each layer's weights, (units, inputs + 1)."""
    z: list[Array]
    """What feeds each layer, (inputs + 1, N). Row 0 is the constant unit of (5.8)."""
    a: Array
    """Output activations, (N, K)."""


def with_bias(X: Array) -> Array:
    """Inputs (N, D) as columns below x_0 = 1, (D + 1, N).

    Patterns run along the last axis because NumPy is quickest along long contiguous rows.
    """
    columns = np.ones((X.shape[1] + 1, len(X)))
    columns[1:] = X.T
    return columns


@dataclass(frozen=True)
class Network:
    """The shape of a network, such as `Network((D, M, K))`. It holds no weights.

    A flat weight vector lists each layer's matrix row by row, with the bias first in each row.
    With `skip`, a (K, D) matrix of direct links from inputs to outputs comes last.
    """

    sizes: tuple[int, ...]
    activation: Activation = TANH
    skip: bool = False

    def __post_init__(self) -> None:
        if len(self.sizes) < 2 or min(self.sizes) < 1:
            raise ValueError(f"a network needs inputs, outputs and no empty layer, not {self.sizes}")

    @cached_property
    def _blocks(self) -> list[tuple[slice, tuple[int, int]]]:
        blocks, start = [], 0
        for inputs, units in pairwise(self.sizes):
            blocks.append((slice(start, start := start + units * (inputs + 1)), (units, inputs + 1)))
        return blocks

    @cached_property
    def size(self) -> int:
        """W, the number of weights and biases."""
        return self._blocks[-1][0].stop + self.skip * self.sizes[0] * self.sizes[-1]

    def layers(self, w: Array) -> list[Array]:
        """Views of `w` (..., W), one (..., units, inputs + 1) for each layer."""
        if w.shape[-1] != self.size:
            raise ValueError(f"this network has {self.size} weights, not {w.shape[-1]}")
        return [w[..., block].reshape(w.shape[:-1] + shape) for block, shape in self._blocks]

    def skip_weights(self, w: Array) -> Array:
        """A view (..., K, D) of the skip-layer weights."""
        return w[..., self._blocks[-1][0].stop :].reshape((*w.shape[:-1], self.sizes[-1], -1))

    def forward(self, w: Array, X: Array) -> Array:
        """Output activations (N, K). A stack of weight vectors (S, W) gives (S, N, K)."""
        return self.sweep(w, with_bias(X)).a

    def sweep(self, w: Array, x: Array) -> Sweep:
        """Forward propagation (5.48), (5.49) of the inputs `x = with_bias(X)`."""
        layers, z = self.layers(w), [x]
        for layer in layers[:-1]:
            units = np.empty((*layer.shape[:-2], layer.shape[-2] + 1, x.shape[-1]))
            units[..., 0, :] = 1
            units[..., 1:, :] = self.activation.h(layer @ z[-1])
            z.append(units)
        a = layers[-1] @ z[-1]
        if self.skip:
            a += self.skip_weights(w) @ x[1:]
        return Sweep(layers, z, a.mT)

    def deltas(self, sweep: Sweep, output_delta: Array) -> list[Array]:
        """The errors of each layer's units, (units, N), from those of the outputs, (N, K): (5.56).

        The sweep of a stack of weights gives a stack of errors here, and of gradients in `backward`.
        """
        deltas = [output_delta.mT]
        for above, z in zip(sweep.layers[:0:-1], sweep.z[:0:-1], strict=True):
            deltas.insert(0, self.activation.slope(z[..., 1:, :]) * (above[..., 1:].mT @ deltas[0]))
        return deltas

    def backward(self, sweep: Sweep, output_delta: Array) -> Array:
        """The gradient (W,): δ at one end of each link times z at the other, (5.53) and (5.57)."""
        ends, flat = self._link_ends(sweep, output_delta), (*output_delta.shape[:-2], -1)
        return np.concatenate([(delta @ z.mT).reshape(flat) for delta, z in ends], axis=-1)

    def activation_gradients(self, sweep: Sweep) -> Array:
        """Derivatives of the output activations by the weights, (N, K, W): (5.170), (5.186)."""
        N, K = sweep.a.shape
        b = np.empty((K, self.size, N))
        for k in range(K):
            one_output = np.zeros((K, N))
            one_output[k] = 1
            start = 0
            for delta, z in self._link_ends(sweep, one_output.T):
                block = b[k, start : (start := start + len(delta) * len(z))]
                np.multiply(delta[:, None], z, out=block.reshape(len(delta), len(z), N))
        return b.transpose(2, 0, 1)

    def _link_ends(self, sweep: Sweep, output_delta: Array) -> list[tuple[Array, Array]]:
        """The (δ, z) at the two ends of each block of links, in the order of the weight vector."""
        ends = list(zip(self.deltas(sweep, output_delta), sweep.z, strict=True))
        return [*ends, (output_delta.mT, sweep.z[0][1:])] if self.skip else ends

    def contributions(self, w: Array, X: Array) -> Array:
        """The terms w_kj z_j of (5.4) for the last hidden layer and the first output, (M, N)."""
        sweep = self.sweep(w, with_bias(X))
        return sweep.layers[-1][0, 1:, None] * sweep.z[-1][1:]
