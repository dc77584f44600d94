"""The few operations of which the networks are built.

The networks are written once, against `Layers`. This class computes them with numpy, and training
overrides it with PyTorch. The first axis is always time.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

Tensor = Any
Shapes = dict[str, tuple[int, ...]]

# For each pitch that is read and each that is written, the fifths from the second up to the first.
INTERVALS = (np.arange(12)[:, None] - np.arange(12)) % 12
_TURNS = (np.arange(12)[:, None] + np.arange(12)) % 12


class Layers:
    def __init__(self, weights: Mapping[str, Tensor]) -> None:
        self.weights = weights
        self._circulants: dict[str, Tensor] = {}

    def linear(self, x: Tensor, name: str) -> Tensor:
        weight = self.weights[name]
        return (x.reshape(-1, x.shape[-1]) @ weight).reshape(*x.shape[:-1], -1)

    def across_pitches(self, x: Tensor, name: str) -> Tensor:
        """[time, 12, in] to [time, 12, out], with weights that depend only on the interval."""
        if name not in self._circulants:
            by_interval = self.weights[name].reshape(12, x.shape[-1], -1)
            self._circulants[name] = by_interval[INTERVALS].swapaxes(1, 2).reshape(12 * x.shape[-1], -1)
        return (x.reshape(len(x), -1) @ self._circulants[name]).reshape(len(x), 12, -1)

    def across_time(self, x: Tensor, name: str, step: int, grouped: bool = False) -> Tensor:
        """A convolution over each moment and those `step` before and after it, with a bias."""
        before, now, after = self.weights[name].reshape(3, x.shape[-1], -1)
        flat = x.reshape(-1, x.shape[-1])
        shift = step * len(flat) // len(x)
        y = flat @ now
        y[shift:] += flat[:-shift] @ before
        y[:-shift] += flat[shift:] @ after
        y += self.weights[name + ".bias"]
        return y.reshape(*x.shape[:-1], -1)

    def add(self, fresh: Tensor, other: Tensor) -> Tensor:
        """The sum, which may overwrite `fresh`."""
        fresh += other
        return fresh

    def activate(self, fresh: Tensor) -> Tensor:
        return fresh.clip(0, np.inf, out=fresh)  # vectorised, unlike the maximum with a number

    def rows(self, x: Tensor, index: Tensor) -> Tensor:
        return x.take(index, 0)

    def pool(self, x: Tensor, group: Tensor) -> Tensor:
        """The mean of each group's frames."""
        sizes = np.bincount(group)
        firsts = np.cumsum(sizes) - sizes
        if sizes.max() > 16:
            total = np.add.reduceat(x, firsts)
        else:
            total = x[firsts]
            for place in range(1, sizes.max()):
                following = x.take(firsts + place, 0, mode="clip")
                following[sizes <= place] = 0
                total += following
        return total / sizes.astype(np.float32).reshape(-1, *[1] * (x.ndim - 1))

    def block(self, x: Tensor, name: str, step: int, grouped: bool = False) -> Tensor:
        """A residual block. Where `x` has a pitch axis, the block also looks along that."""
        hidden = self.across_time(x, name + ".time", step, grouped)
        if x.ndim == 3:
            hidden = self.add(hidden, self.across_pitches(self.linear(x, name + ".narrow"), name + ".pitch"))
        return self.add(self.linear(self.activate(hidden), name + ".out"), x)


def turn(x: Tensor, tonic: Tensor, net: Layers | None = None) -> Tensor:
    """[time, 12, n] with each moment's pitches counted from its tonic."""
    index = ((np.arange(len(x)) * 12)[:, None] + _TURNS.take(tonic, 0, mode="wrap")).ravel()
    flat = x.reshape(-1, x.shape[-1])
    return (net.rows(flat, index) if net else flat.take(index, 0)).reshape(x.shape)


def block_shapes(name: str, width: int, narrow: int = 0) -> Shapes:
    shapes: Shapes = {f"{name}.time": (3 * width, width), f"{name}.time.bias": (width,)}
    if narrow:
        shapes |= {f"{name}.narrow": (width, narrow), f"{name}.pitch": (12 * narrow, width)}
    return shapes | {f"{name}.out": (width, width)}


def softmax(logits: Tensor) -> Tensor:
    odds = logits - logits.max(-1, keepdims=True)
    # Far below this, the exponential would be a denormal number, which is slow.
    np.exp(odds.clip(-40, 0, out=odds), out=odds)
    odds /= odds.sum(-1, keepdims=True)
    return odds
