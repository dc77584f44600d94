"""Small operations along the first axis of an array, which is time."""

from typing import Any

import numpy as np

# As numpy.typing has them, without the time to import that.
Array = np.ndarray[Any, np.dtype[Any]]
Floats = np.ndarray[tuple[Any, ...], np.dtype[np.floating[Any]]]
Integers = np.ndarray[tuple[Any, ...], np.dtype[np.int64]]


def changes(values: Array) -> Array:
    """True at the first of each run of equal values."""
    return np.concatenate(([True], values[1:] != values[:-1]))


def window_sums(values: Array, reach: int) -> Array:
    """Sums over `reach` entries to either side."""
    count = len(values)
    sums = values.cumsum(axis=0)
    total: Array = sums.take(np.arange(reach, count + reach), 0, mode="clip")
    total[reach + 1 :] -= sums[: max(count - reach - 1, 0)]
    return total


def window_means(values: Array, reach: int) -> Array:
    means: Array = window_sums(values, reach) / window_sums(np.ones(len(values)), reach)
    return means


def one_hot(values: Array, size: int) -> Array:
    hot: Array = values[:, None] == np.arange(size)
    return hot
