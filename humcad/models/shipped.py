"""A quick way into the package's own model files, which need none of the checks that a user's file does."""

from collections.abc import Iterable, Mapping
from zipimport import zipimporter

import numpy as np

from humcad.models.arrays import Array
from humcad.models.storage import Arrays


def shipped_arrays(path: str, names: Iterable[str]) -> Arrays:
    """Only these arrays. Importing `zipfile`, as numpy would, takes longer than analysing a song."""
    archive = zipimporter(path)
    return {name: _array(archive.get_data(f"{name}.npy")) for name in names}


def shipped_halves(path: str, shapes: Mapping[str, tuple[int, ...]]) -> Arrays:
    """Arrays stored in half precision, as single."""
    return {name: array.astype(np.float32) for name, array in shipped_arrays(path, shapes).items()}


def _array(npy: bytes) -> Array:
    """A read-only view of an `.npy` file. `np.load` compiles the header, which is most of its time."""
    start = npy.index(b"\n", 10) + 1
    header = npy[10:start].decode()
    shape = [int(size) for size in header.partition("(")[2].partition(")")[0].split(",") if size]
    values = np.frombuffer(npy, header.split("'")[3], offset=start)
    return values.reshape(shape, order="F" if "True" in header else "C")
