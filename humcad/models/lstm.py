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
    """The rows in the order of their time steps, longest sequence first, in each direction.

    `places` is the way back: each row's two places in `rows`, taken as flat.
    """

    rows: Indices
    places: Indices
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
    places = np.empty(rows.shape[::-1], np.intp)
    places[rows, np.arange(2)[:, None]] = np.arange(rows.size).reshape(rows.shape)
    return Packing(rows, places, list(zip(bounds, bounds[1:], strict=False)))


def bilstm(weights: Floats, inputs: Floats, packing: Packing, tape: list[Step] | None = None) -> Floats:
    """Each row's forward and backward state, side by side. Training passes a `tape` to fill."""
    count, width, size = *inputs.shape, weights.shape[2] // 4
    most = packing.steps[0][1] if packing.steps else 0
    joined = np.empty((2, count, width + size + 1), np.float32)
    joined[:, :, :width] = inputs.take(packing.rows, axis=0)
    joined[:, :, -1] = 1
    outputs = np.empty((2, count, size), np.float32)
    hidden = cell = np.zeros((2, most, size), np.float32)
    by_gate = np.ascontiguousarray(weights.reshape(2, -1, 4, size).transpose(2, 0, 1, 3))
    for start, stop in packing.steps:
        now, before = joined[:, start:stop], cell[:, : stop - start]
        now[:, :, width:-1] = hidden[:, : stop - start]
        gates = now @ by_gate
        np.tanh(gates, out=gates)
        opened = gates[:3]
        opened *= 0.5
        opened += 0.5
        cell = gates[1] * before
        cell += gates[0] * gates[3]
        squashed = np.tanh(cell)
        hidden = np.multiply(gates[2], squashed, out=outputs[:, start:stop])
        if tape is not None:
            tape.append(Step(now, gates, before, squashed))
    return outputs.reshape(-1, size).take(packing.places, axis=0).reshape(count, 2 * size)
