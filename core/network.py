"""Layered feed-forward networks: forward propagation and backpropagation (sections 5.1 and 5.3)."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from core import Array, Indices
from core.activations import TANH, Activation, Function, InTermsOfZ


class Sweep(NamedTuple):
    """What one forward propagation leaves behind for the backward one."""

    layers: list[Array]
    """Each layer's weights, (units, inputs + 1)."""
    z: list[Array]
    """What feeds each layer, (inputs + 1, N). Row 0 is the constant unit of (5.8)."""
    a: Array
    """Output activations, (N, K)."""
    hidden_a: list[Array]
    """Each hidden layer's activations, (units, N)."""

    def patterns(self, rows: slice) -> "Sweep":
        """The sweep of only these patterns."""
        z = [z[..., rows] for z in self.z]
        hidden_a = [a[..., rows] for a in self.hidden_a]
        return Sweep(self.layers, z, self.a[..., rows, :], hidden_a)

    def members(self, rows: Indices) -> "Sweep":
        """Of the sweep of a stack of weight vectors, that of only these."""
        layers = [layer[rows] for layer in self.layers]
        inputs, *hidden_z = self.z
        z = [inputs, *(z[rows] for z in hidden_z)]
        return Sweep(layers, z, self.a[rows], [a[rows] for a in self.hidden_a])


def as_rows(values: ArrayLike) -> Array:
    """Inputs or targets with a row for each pattern. A plain sequence (N,) is one variable, and becomes (N, 1)."""
    table = np.asarray(values, dtype=np.float64)
    if table.ndim not in (1, 2):
        raise ValueError(f"inputs and targets need a row for each pattern, (N,) or (N, columns), not {table.shape}")
    return table[:, None] if table.ndim == 1 else table


def with_bias(X: Array) -> Array:
    """Inputs (N, D) as columns below x_0 = 1, (D + 1, N).

    Patterns run along the last axis because NumPy is quickest along long contiguous rows.
    """
    X = as_rows(X)
    columns = np.ones((X.shape[1] + 1, len(X)))
    columns[1:] = X.T
    return columns


def _below_constant_unit(z: Array) -> Array:
    """(..., units, N) below a row z_0 = 1, which makes the biases weights like any other: (5.8)."""
    shape = z.shape
    units = np.empty((*shape[:-2], shape[-2] + 1, shape[-1]))
    units[..., 0, :] = 1
    units[..., 1:, :] = z
    return units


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
        """Where each layer lies in the weight vector, and its shape."""
        blocks = []
        start = 0
        for inputs, units in pairwise(self.sizes):
            end = start + units * (inputs + 1)
            blocks.append((slice(start, end), (units, inputs + 1)))
            start = end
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
        """Forward propagation of the inputs `x = with_bias(X)`."""
        if len(x) != self.sizes[0] + 1:
            raise ValueError(f"this network needs X of shape (N, {self.sizes[0]}), not {x[1:].T.shape}")
        h = self.activation.h
        layers = self.layers(w)
        z = x
        every_z = [z]
        hidden_a = []
        for w_ji in layers[:-1]:
            a = w_ji @ z  # (5.48)
            z = _below_constant_unit(h(a))  # (5.49)
            hidden_a.append(a)
            every_z.append(z)
        w_kj = layers[-1]
        a = w_kj @ z  # (5.4)
        if self.skip:
            a += self.skip_weights(w) @ x[1:]  # (5.10)
        return Sweep(layers, every_z, a.mT, hidden_a)

    def deltas(self, sweep: Sweep, output_delta: Array) -> list[Array]:
        """The errors δ of each layer's units, (units, N), from the output model's, (N, K).

        The sweep of a stack of weights gives a stack of errors here, and of gradients in `backward`.
        """
        delta = output_delta.mT  # (5.54)
        deltas = [delta]
        for layer in reversed(range(len(sweep.hidden_a))):
            w_kj = sweep.layers[layer + 1][..., 1:]  # no error passes back through a bias
            h_prime = self.h_prime(sweep, layer)
            delta = h_prime * (w_kj.mT @ delta)  # (5.55), (5.56)
            deltas.insert(0, delta)
        return deltas

    def delta_sizes(self, sweep: Sweep, output_delta: Array) -> Array:
        """The root mean square of δ over the units and patterns of each layer, with the outputs last."""
        return np.sqrt([np.mean(delta**2) for delta in self.deltas(sweep, output_delta)])

    def backward(self, sweep: Sweep, output_delta: Array) -> Array:
        """The gradient (W,): δ at one end of each link times z at the other."""
        stack = output_delta.shape[:-2]
        gradient = []
        for delta, z in self._link_ends(sweep, output_delta):
            by_w_ji = delta @ z.mT  # (5.53), summed over the patterns as in (5.57)
            gradient.append(by_w_ji.reshape(*stack, -1))
        return np.concatenate(gradient, axis=-1)

    def activation_gradients(self, sweep: Sweep) -> Array:
        """Derivatives of the output activations by the weights, (..., N, K, W): (5.170), (5.186)."""
        *stack, N, K = sweep.a.shape
        b = np.empty((*stack, K, self.size, N))
        for k in range(K):
            one_output = np.zeros((K, N))
            one_output[k] = 1
            start = 0
            for delta, z in self._link_ends(sweep, one_output.T):
                units = delta.shape[-2]
                end = start + units * z.shape[-2]
                by_w_ji = b[..., k, start:end, :].reshape(*stack, units, z.shape[-2], N)
                np.multiply(delta[..., :, None, :], z[..., None, :, :], out=by_w_ji)  # (5.53)
                start = end
        return b.mT.swapaxes(-3, -2)

    def h_prime(self, sweep: Sweep, layer: int) -> Array:
        """h'(a_j), (units, N), in a hidden layer counted from 0."""
        return self._derivative(self.activation.slope, sweep, layer)

    def h_double_prime(self, sweep: Sweep, layer: int) -> Array:
        """h''(a_j), (units, N), in a hidden layer counted from 0."""
        return self._derivative(self.activation.second_derivative, sweep, layer)

    def _derivative(self, derivative: Function, sweep: Sweep, layer: int) -> Array:
        if isinstance(derivative, InTermsOfZ) and derivative.h is self.activation.h:
            return derivative.formula(sweep.z[layer + 1][..., 1:, :])
        return derivative(sweep.hidden_a[layer])

    def _link_ends(self, sweep: Sweep, output_delta: Array) -> list[tuple[Array, Array]]:
        """The (δ, z) at the two ends of each block of links, in the order of the weight vector."""
        deltas = self.deltas(sweep, output_delta)
        ends = list(zip(deltas, sweep.z, strict=True))
        if self.skip:
            ends.append((deltas[-1], sweep.z[0][1:]))
        return ends

    def contributions(self, w: Array, X: Array) -> Array:
        """The terms w_kj z_j of (5.4) for the last hidden layer and the first output, (M, N)."""
        sweep = self.sweep(w, with_bias(X))
        return sweep.layers[-1][0, 1:, None] * sweep.z[-1][1:]
