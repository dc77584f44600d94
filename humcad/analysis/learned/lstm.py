"""A bidirectional LSTM layer over many sequences of any lengths at once, without padding.

Rows of the input and output run sequence after sequence. A layer's weights have the shape
(2 directions, inputs + hidden + 1 for the bias, 4 * hidden), with the gates in the order input, forget,
output, candidate. The first three gates are `(1 + tanh(z)) / 2`, a sigmoid of `2z`, so that a single
`tanh` serves all four.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Indices = NDArray[np.intp]


class Packing(NamedTuple):
    """The rows in the order of their time steps, longest sequence first, in each direction."""

    rows: Indices
    steps: list[tuple[int, int]]


class Step(NamedTuple):
    """What training needs to remember of one time step."""

    joined: Floats
    gates: Floats
    cell_before: Floats
    squashed: Floats


def pack(lengths: Indices) -> Packing:
    starts = np.cumsum(lengths) - lengths
    order = np.argsort(-lengths, kind="stable")
    time, rank = np.nonzero(np.arange(lengths.max(initial=0))[:, None] < lengths[order])
    sequence = order[rank]
    rows = np.stack([starts[sequence] + time, starts[sequence] + lengths[sequence] - 1 - time])
    bounds = [0, *np.cumsum(np.bincount(time)).tolist()]
    return Packing(rows, list(zip(bounds, bounds[1:], strict=False)))


def bilstm(weights: Floats, inputs: Floats, packing: Packing, tape: list[Step] | None = None) -> Floats:
    """Each row's forward and backward state, side by side. Training passes a `tape` to fill."""
    width, size = inputs.shape[1], weights.shape[2] // 4
    most = packing.steps[0][1] if packing.steps else 0
    outputs = np.empty((len(inputs), 2, size), np.float32)
    joined = np.zeros((2, most, width + size + 1), np.float32)
    joined[:, :, -1] = 1
    cell = np.zeros((2, most, size), np.float32)
    direction = np.arange(2)[:, None]
    by_gate = np.ascontiguousarray(weights.reshape(2, -1, 4, size).transpose(2, 0, 1, 3))
    for start, stop in packing.steps:
        rows = packing.rows[:, start:stop]
        joined, before = joined[:, : stop - start], cell[:, : stop - start]
        joined[:, :, :width] = inputs[rows]
        gates = joined @ by_gate
        np.tanh(gates, out=gates)
        opened = gates[:3]
        opened *= 0.5
        opened += 0.5
        cell = gates[1] * before
        cell += gates[0] * gates[3]
        squashed = np.tanh(cell)
        if tape is not None:
            tape.append(Step(joined.copy(), gates, before, squashed))
        outputs[rows, direction] = joined[:, :, width:-1] = gates[2] * squashed
    return outputs.reshape(len(inputs), 2 * size)
