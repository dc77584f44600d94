"""Boosted trees as plain arrays.

Each is a full binary tree, [tree, node]. Node n leads to 2n + 1 up to its threshold, and else to 2n + 2.
"""

import numpy as np

from humcad.models.arrays import Array

_ROWS_AT_ONCE = 1024


def sum_of_leaves(feature: Array, threshold: Array, leaves: Array, rows: Array) -> Array:
    """For each row of features, the log odds that the trees give it."""
    count, branches = feature.shape
    trees = np.arange(count)
    roots = trees * branches
    sums = np.empty(len(rows))
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        some = rows[start : start + _ROWS_AT_ONCE]
        firsts = np.arange(len(some))[:, None] * rows.shape[1]
        node = np.zeros((len(some), count), np.intp)
        for _ in range(branches.bit_length()):
            at = node + roots
            node = 2 * node + 1 + (some.take(firsts + feature.take(at)) > threshold.take(at))
        sums[start : start + len(some)] = leaves[trees, node - branches].sum(1)
    return sums
