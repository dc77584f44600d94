"""The weights of a network built of `Layers`: shipped, or trained by `cadtrain`."""

import os
from functools import cached_property

import numpy as np

from humcad.models import storage
from humcad.models.layers import Layers, Shapes

METHOD = "fifths-convolution"
_LARGEST_WEIGHT = 1000  # far above any that training gives


class NetworkFiles:
    """The model files of one task. The shipped one is `models/TASK.npz`, `beside` a source file."""

    def __init__(self, task: str, shapes: Shapes, beside: str) -> None:
        self.task, self.shapes = task, shapes
        self.shipped_path = os.path.join(os.path.dirname(beside), "models", f"{task}.npz")

    @cached_property
    def _shipped(self) -> Layers:
        return self.load(self.shipped_path)

    def load(self, path: str | None = None, stored: storage.Stored | None = None) -> Layers:
        """The shipped network, or that in a file. `stored` is the content of the file, if already read."""
        if not path:
            return self._shipped
        _, method, arrays = stored or storage.load(path, self.task)
        floats = {name: array.astype(np.float32) for name, array in arrays.items() if array.dtype.kind == "f"}
        storage.check_shapes(path, floats, self.shapes)
        if method != METHOD or any(abs(floats[name]).max() > _LARGEST_WEIGHT for name in self.shapes):
            raise storage.damaged(path)
        return Layers({name: floats[name] for name in self.shapes})

    def save(self, path: str, weights: storage.Arrays) -> None:
        """Half precision loses nothing measurable, and an uncompressed file loads faster."""
        halves = {name: array.astype(np.float16) for name, array in weights.items()}
        storage.save(path, storage.Stored(self.task, METHOD, halves), compress=False)
