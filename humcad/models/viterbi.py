"""Viterbi decoding, where every change of state into a frame has the same penalty.

The gains are lists or a NumPy array. Lists suit a few states, and spare a command the import of NumPy.
"""

from collections.abc import Sequence
from typing import Any

Row = Any


def viterbi(gains: Any, penalties: Sequence[float]) -> list[int]:
    """The state of each frame on the path with the greatest sum of `gains` [frame, state], less penalties.

    `gains` is overwritten with the running totals, since it can be large.

    >>> viterbi([[2, 0], [0, 1], [2, 0], [0, 3]], [1, 1, 1, 1])
    [0, 0, 0, 1]
    """
    if not len(gains):
        return []
    argmax, advance = (_argmax, _advance) if isinstance(gains, list) else (type(gains).argmax, _advance_array)
    switches = []
    before = gains[0]
    for row, penalty in zip(gains[1:], penalties[1:], strict=True):
        leader = argmax(before)
        switched = before[leader] - penalty
        switches.append((before, leader, switched))
        advance(row, before, switched)
        before = row
    path = [int(argmax(before))]
    for totals, leader, switched in reversed(switches):
        path.append(path[-1] if totals[path[-1]] > switched else int(leader))
    return path[::-1]


def _argmax(row: Row) -> Any:
    return row.index(max(row))


def _advance(row: Row, before: Row, switched: float) -> None:
    for state, total in enumerate(before):
        row[state] += total if total > switched else switched


def _advance_array(row: Row, before: Row, switched: float) -> None:
    import numpy as np

    row += np.maximum(before, switched)
