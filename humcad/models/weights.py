"""The weights of an ensemble of networks built of `Layers`: shipped, or trained by `cadtrain`.

In a file, the name of each array starts with its member's number, as in `0.features`.
"""

import os
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import count, takewhile
from typing import NamedTuple

import numpy as np

from humcad.models import storage
from humcad.models.layers import Layers, Shapes
from humcad.models.shipped import shipped_halves
from humcad.models.storage import Arrays

METHOD = "fifths-ensemble"
FIRST_METHOD = "fifths-convolution"  # of release 0.1.0
_LARGEST_WEIGHT = 1000  # far above any that training gives


class Ensemble(NamedTuple):
    members: list[Layers]
    method: str = METHOD

    @property
    def weights(self) -> Arrays:
        return join_members([dict(member.weights) for member in self.members])


def join_members(members: Sequence[Arrays]) -> Arrays:
    return {f"{number}.{name}": array for number, own in enumerate(members) for name, array in own.items()}


def split_members(weights: Arrays) -> list[Arrays]:
    members: dict[str, Arrays] = {}
    for key, array in weights.items():
        number, _, name = key.partition(".")
        members.setdefault(number, {})[name] = array
    return [members[number] for number in takewhile(members.__contains__, map(str, count()))]


def _prefer_large_pages() -> None:
    """NumPy asks Linux for them under a large array, and the smaller ones that reuse its room get them too.

    Faulting in small pages for the weights and the layers would cost a short run 10 ms.
    """
    np.empty(28 << 20, np.uint8)


class NetworkFiles:
    """The model files of one task. The shipped one is `models/TASK.npz`, `beside` a source file.

    A new model has `size` members of `member_shapes`. `migrate` brings the arrays of FIRST_METHOD up to date.
    """

    def __init__(
        self, task: str, member_shapes: Shapes, size: int, migrate: Callable[[Arrays], Arrays], beside: str
    ) -> None:
        self.task, self.member_shapes, self.migrate = task, member_shapes, migrate
        self.shapes = {f"{n}.{name}": shape for n in range(size) for name, shape in member_shapes.items()}
        self.shipped_path = os.path.join(os.path.dirname(beside), "models", f"{task}.npz")

    @cached_property
    def _shipped(self) -> Ensemble:
        _prefer_large_pages()
        return Ensemble(list(map(Layers, split_members(shipped_halves(self.shipped_path, self.shapes)))))

    def load(self, path: str | None = None, stored: storage.Stored | None = None) -> Ensemble:
        """The shipped model, or that in a file. `stored` is the content of the file, if already read."""
        if not path:
            return self._shipped
        _, method, arrays = stored or storage.load(path, self.task)
        floats = {name: array.astype(np.float32) for name, array in arrays.items() if array.dtype.kind == "f"}
        members = split_members(self.migrate(floats) if method == FIRST_METHOD else floats)
        if not members or method not in (METHOD, FIRST_METHOD):
            raise storage.damaged(path)
        for member in members:
            storage.check_shapes(path, member, self.member_shapes)
            if any(abs(member[name]).max() > _LARGEST_WEIGHT for name in self.member_shapes):
                raise storage.damaged(path)
        return Ensemble([Layers({name: own[name] for name in self.member_shapes}) for own in members], method)

    def save(self, path: str, weights: Arrays) -> None:
        """Half precision loses nothing measurable, and an uncompressed file loads faster."""
        halves = {name: array.astype(np.float16) for name, array in weights.items()}
        storage.save(path, storage.Stored(self.task, METHOD, halves), compress=False)
