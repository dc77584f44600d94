"""A quick way into the package's own model files, which need none of the checks that a user's file does."""

from collections.abc import Iterable, Mapping
from io import BytesIO
from math import prod
from zipimport import zipimporter

import numpy as np

from humcad.models.storage import Arrays


def shipped_arrays(path: str, names: Iterable[str]) -> Arrays:
    """Only these arrays. Importing `zipfile`, as numpy would, takes longer than analysing a song."""
    archive = zipimporter(path)
    return {name: np.load(BytesIO(archive.get_data(f"{name}.npy"))) for name in names}


def shipped_halves(path: str, shapes: Mapping[str, tuple[int, ...]]) -> Arrays:
    """Arrays stored in half precision, as single. With hundreds, parsing their headers would cost most."""
    archive = zipimporter(path)
    return {
        name: np.frombuffer(archive.get_data(f"{name}.npy"), "<f2")[-prod(shape) :]
        .astype(np.float32)
        .reshape(shape)
        for name, shape in shapes.items()
    }
