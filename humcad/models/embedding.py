"""Categories as a network's input. The weights have a row for each value, category after category."""

from collections.abc import Collection

import numpy as np

from humcad.models.arrays import Array

# Each entry's value, as int8, and how many values there can be.
Category = tuple[Array, int]

_MOST_ROWS = 400  # a larger table takes longer to fill than it saves


def one_hot(categories: Collection[Category]) -> Array:
    """A row for each entry, and a column for each value."""
    sizes = [size for _, size in categories]
    values = np.array([values for values, _ in categories]).repeat(sizes, axis=0)
    possible = np.concatenate([np.arange(size, dtype=np.int8) for size in sizes])
    hot: Array = (values == possible[:, None]).astype(np.float32).T
    return hot


def add_embedding(total: Array, categories: Collection[Category], weights: Array) -> None:
    """Add `one_hot(categories) @ weights`, from tables that hold the sums for several categories at once."""
    most = min(_MOST_ROWS, len(total) // 4)
    table, index, first = np.zeros_like(weights[:1]), np.zeros(len(total), np.int16), 0
    for values, size in categories:
        rows, first = weights[first : first + size], first + size
        if not np.count_nonzero(values):
            table = table + rows[0]
        elif len(table) * size <= most:
            table, index = (table[:, None] + rows).reshape(-1, rows.shape[1]), index * size + values
        else:
            total += table.take(index, axis=0)
            table, index = rows, values.astype(np.int16)
    total += table.take(index, axis=0)
