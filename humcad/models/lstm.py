"""A bidirectional LSTM layer over many sequences of any lengths at once, without padding.

Rows of the input and output run sequence after sequence. A layer's weights have the shape
(2 directions, inputs + hidden + 1 for the bias, 4 * hidden), with the gates in the order input, forget,
output, candidate. The first three gates are a sigmoid of `2z`, and the candidate is `tanh(z)`, which is that
sigmoid stretched. So a single `exp` serves all four, in half the time of numpy's `tanh`.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from humcad.models.arrays import Floats

Indices = NDArray[np.intp]

# As arrays, since numpy converts a Python number anew in every call.
_ONE, _TWO, _MINUS_TWO = (np.array(number, np.float32) for number in (1, 2, -2))


class Packing(NamedTuple):
    """The rows in the order of their time steps, longest sequence first, in each direction.

    `places` is the way back: each row's two places among the outputs, which run by step, then by direction.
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
    stops = np.cumsum(np.bincount(time))
    bounds = np.append(0, stops)
    places = np.empty(rows.shape[::-1], np.intp)
    places[rows[0], 0] = 2 * bounds[time] + rank
    places[rows[1], 1] = bounds[time] + stops[time] + rank
    return Packing(rows, places, list(zip(bounds.tolist(), stops.tolist(), strict=False)))


@np.errstate(over="ignore", under="ignore")  # a gate is then quite shut, or quite open
def bilstm(weights: Floats, inputs: Floats, packing: Packing, tape: list[Step] | None = None) -> Floats:
    """Each row's forward and backward state, side by side. Training passes a `tape` to fill."""
    count, width, size = *inputs.shape, weights.shape[2] // 4
    most = packing.steps[0][1] if packing.steps else 0
    outputs = np.empty((2 * count, size), np.float32)
    hidden = cell = np.zeros((2, most, size), np.float32)
    joined = np.ones((2, most, width + size + 1), np.float32)
    by_gate = np.multiply(weights.reshape(2, -1, 4, size).transpose(2, 0, 1, 3), _MINUS_TWO, order="C")
    given, recurrent = joined[:, :, :width], joined[:, :, width:-1]
    for start, stop in packing.steps:
        if stop - start < most:
            most = stop - start
            joined, given, recurrent, hidden, cell = (
                each[:, :most] for each in (joined, given, recurrent, hidden, cell)
            )
        given[...] = inputs.take(packing.rows[:, start:stop], 0)
        recurrent[...] = hidden
        gates = joined @ by_gate
        _over_one_plus_exp(_ONE, gates)
        candidate = gates[3]
        candidate += candidate
        candidate -= _ONE
        before, cell = cell, gates[1] * cell
        cell += gates[0] * candidate
        squashed = cell * _MINUS_TWO
        _over_one_plus_exp(_TWO, squashed)
        squashed -= _ONE
        hidden = np.multiply(gates[2], squashed, outputs[2 * start : 2 * stop].reshape(2, most, size))
        if tape is not None:
            tape.append(Step(joined.copy(), gates, before, squashed))
    return outputs.take(packing.places, 0).reshape(count, 2 * size)


def _over_one_plus_exp(numerator: Floats, values: Floats) -> None:
    """In place, `numerator / (1 + exp(values))`."""
    np.exp(values, values)
    values += _ONE
    np.divide(numerator, values, values)
