"""Loading the harmony and cadence networks, shipped or trained by `cadtrain`."""

import os
from functools import cache

import numpy as np

from humcad.analysis.cadences import network as cadence_network
from humcad.analysis.harmony import network
from humcad.models import storage
from humcad.models.layers import Layers

METHOD = "fifths-convolution"
_LARGEST_WEIGHT = 1000  # far above any that training gives
SHAPES = {"harmony": network.shapes, "cadences": cadence_network.shapes}


def load_network(task: str, path: str | None = None) -> Layers:
    """The network for `harmony` or `cadences` in a model file, by default the shipped one."""
    return _read(task, path) if path else _shipped(task)


@cache
def _shipped(task: str) -> Layers:
    return _read(task, os.path.join(os.path.dirname(__file__), "models", f"{task}.npz"))


def _read(task: str, path: str) -> Layers:
    stored = storage.load(path, task)
    if stored.method != METHOD:
        raise storage.damaged(path)
    shapes = SHAPES[task]()
    floats = {
        name: array.astype(np.float32) for name, array in stored.arrays.items() if array.dtype.kind == "f"
    }
    storage.check_shapes(path, floats, shapes)
    if any(abs(floats[name]).max() > _LARGEST_WEIGHT for name in shapes):
        raise storage.damaged(path)
    return Layers({name: floats[name] for name in shapes})


def save_network(task: str, path: str, weights: storage.Arrays) -> None:
    """Half precision loses nothing measurable, and an uncompressed file loads faster."""
    halves = {name: array.astype(np.float16) for name, array in weights.items()}
    storage.save(path, storage.Stored(task, METHOD, halves), compress=False)
