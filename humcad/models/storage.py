"""Model files: a NumPy `.npz` of plain arrays, never a pickle.

Every file holds `humcad_format` (the version of this layout), `task` and `method`. A method that changes
its features or its arrays takes a new name or raises FORMAT, and the reader migrates older files.
"""

import io
import os
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from humcad.humdrum.errors import InputError
from humcad.models.arrays import Array

FORMAT = 1
MOST_BYTES = 2 << 30

Arrays = dict[str, Array]


class Stored(NamedTuple):
    task: str
    method: str
    arrays: Arrays


def load(path: str, *tasks: str) -> Stored:
    """Read a model, which must be for one of the `tasks` where any are named."""
    with open(path, "rb") as file:
        try:
            archive = np.lib.npyio.NpzFile(file, allow_pickle=False)
            assert archive.zip
            if sum(member.file_size for member in archive.zip.infolist()) > MOST_BYTES:
                raise ValueError("too large")
            arrays = dict(archive)
            version, task, method = int(arrays.pop("humcad_format")), arrays.pop("task"), arrays.pop("method")
        except Exception:
            raise damaged(path) from None
    if version > FORMAT:
        raise InputError(f"{path}: the model has format {version}; upgrade humcad to read it")
    if tasks and str(task) not in tasks:
        raise InputError(f"{path}: the model is for {task}, not for {' or '.join(tasks)}")
    return Stored(str(task), str(method), arrays)


def check_shapes(path: str, arrays: Arrays, shapes: Mapping[str, tuple[int, ...]]) -> None:
    """Refuse a model that lacks one of these arrays of finite numbers."""
    for name, shape in shapes.items():
        array = arrays.get(name)
        if array is None or array.shape != shape or array.dtype.kind not in "fiu":
            raise damaged(path)
        if not np.isfinite(array).all():
            raise damaged(path)


def damaged(path: str) -> InputError:
    return InputError(f"{path}: not a humcad model, or a damaged one")


def save(path: str, model: Stored, compress: bool = True) -> None:
    """Write a model whole or not at all, so that a failure leaves the old file as it was."""
    from humcad.humdrum.saving import replace_file

    header = {
        "humcad_format": np.array(FORMAT),
        "task": np.array(model.task),
        "method": np.array(model.method),
    }
    content = io.BytesIO()
    (np.savez_compressed if compress else np.savez)(content, allow_pickle=False, **header, **model.arrays)
    replace_file(os.path.realpath(path), content.getvalue())
