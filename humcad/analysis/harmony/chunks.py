"""A long piece in overlapping chunks, so that the networks' working memory stays small.

The networks are convolutions, so a frame's result depends on nothing beyond their reach.
"""

from collections.abc import Callable, Sequence

import numpy as np

from humcad.models.arrays import Array

FRAMES_AT_ONCE = 4000
# The networks reach 32 groups and 15 frames to either side, and a group has at least one frame.
_MARGIN_GROUPS = 48


def in_chunks(compute: Callable[[slice], Sequence[Array]], group: Array) -> Sequence[Array]:
    """What `compute` gives for all the frames, though it is asked only for some whole groups at a time."""
    count = len(group)
    if count <= FRAMES_AT_ONCE:
        return compute(slice(0, count))
    results: list[Array] = []
    for first in range(0, count, FRAMES_AT_ONCE):
        stop = min(first + FRAMES_AT_ONCE, count)
        reach = group[first] - _MARGIN_GROUPS, group[stop - 1] + _MARGIN_GROUPS + 1
        start, end = np.searchsorted(group, reach).tolist()
        parts = compute(slice(start, end))
        results = results or [np.empty((count, *part.shape[1:]), part.dtype) for part in parts]
        for result, part in zip(results, parts, strict=True):
            result[first:stop] = part[first - start : stop - start]
    return results
