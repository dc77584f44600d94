"""A quick way into the package's own model files, which need none of the checks that a user's file does."""

from collections.abc import Iterable
from io import BytesIO
from zipimport import zipimporter

import numpy as np

from humcad.models.storage import Arrays


def shipped_arrays(path: str, names: Iterable[str]) -> Arrays:
    """Only these arrays. Importing `zipfile`, as numpy would, takes longer than analysing a song."""
    archive = zipimporter(path)
    return {name: np.load(BytesIO(archive.get_data(f"{name}.npy"))) for name in names}
