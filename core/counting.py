"""Cost measured by counting work as it is done, so that it is the same on every machine."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from core import Array
from core.network import Network, Sweep


@dataclass
class Tally:
    count: int = 0


class _Watched(np.ndarray):
    """An array that reports its matrix products, and hands the duty on to whatever is computed from it."""

    tally: Tally

    def __array_finalize__(self, source: Any) -> None:
        if isinstance(source, _Watched):
            self.tally = source.tally

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        if "out" in options:
            options["out"] = tuple(map(np.asarray, options["out"]))
        result = getattr(ufunc, method)(*map(np.asarray, inputs), **options)
        if ufunc is np.matmul:
            self.tally.count += result.size * inputs[0].shape[-1]
        return watched(result, self.tally) if isinstance(result, np.ndarray) else result

    def __array_function__(self, function: Any, types: Any, arguments: Any, options: Any) -> Any:
        result = super().__array_function__(function, types, arguments, options)
        return watched(result, self.tally) if isinstance(result, np.ndarray) else result


def watched(array: Array, tally: Tally) -> Array:
    """A view of `array`. Each `@` that involves it, or a result of it, adds its multiply-adds to `tally`."""
    view = array.view(_Watched)
    view.tally = tally
    return view


@dataclass(frozen=True)
class MeteredNetwork(Network):
    """Counts one for each pattern that it propagates, forwards or backwards. It is cheaper than `watched`."""

    tally: Tally = field(default_factory=Tally, compare=False)

    def sweep(self, w: Array, x: Array) -> Sweep:
        self.tally.count += x.shape[-1] * (w.size // self.size)
        return super().sweep(w, x)

    def deltas(self, sweep: Sweep, output_delta: Array) -> list[Array]:
        self.tally.count += output_delta.size // self.sizes[-1]
        return super().deltas(sweep, output_delta)

    def activation_gradients(self, sweep: Sweep) -> Array:
        """Also pays for the outer product of each: W² multiply-adds, as many as W forward propagations."""
        self.tally.count += sweep.a.size * self.size
        return super().activation_gradients(sweep)
