"""Fitted trees, as the plain arrays that `models/trees.py` reads."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from humcad.models.arrays import Array


class FittedTree(NamedTuple):
    """By node, from the root. A leaf's children are 0 or less."""

    left: Array
    right: Array
    feature: Array
    threshold: Array
    value: Array


def full_trees(trees: Iterable[FittedTree], depth: int) -> tuple[Array, Array, Array]:
    """The features, thresholds and leaves. A leaf that comes early is repeated down to the full depth."""
    feature, threshold, leaves = map(
        np.array, zip(*(_full(tree, 2**depth - 1) for tree in trees), strict=True)
    )
    return feature.astype(np.int16), threshold.astype(np.float32), leaves.astype(np.float32)


def _full(tree: FittedTree, count: int) -> tuple[Array, Array, Array]:
    nodes = [0]
    for place in range(count):
        node = nodes[place]
        nodes += [tree.left[node], tree.right[node]] if tree.left[node] > 0 else [node, node]
    branches = nodes[:count]
    return np.maximum(tree.feature[branches], 0), tree.threshold[branches], tree.value[nodes[count:]]
