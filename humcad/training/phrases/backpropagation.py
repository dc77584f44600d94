"""The phrase network's gradients, by hand, so that training needs nothing but numpy."""

from collections import defaultdict
from typing import Any, NamedTuple

import numpy as np

from humcad.analysis.phrases.cues import Column
from humcad.analysis.phrases.relations import NoteRelations
from humcad.analysis.phrases.sequences import Songs, group_sums
from humcad.analysis.phrases.stages import Inputs, Weights, gathered, logits, sigmoid
from humcad.models.arrays import Floats
from humcad.models.embedding import one_hot
from humcad.models.lstm import Packing, Step

# Each stage's first message is trained as a guess at the answer, so that it tells the others something.
GUESS_WEIGHT = 0.2
SCAN_WEIGHT = 2


class Layer(NamedTuple):
    """A matrix of weights, by its place in its array. Its gradient is the product of inputs and errors."""

    name: str
    place: tuple[int, ...]
    inputs: Floats
    errors: Floats


class Tape(defaultdict[str, list[Any]]):
    """The values of a forward pass, which the backward pass takes off again in reverse order."""

    def __init__(self, dropout: float = 0, random: np.random.Generator | None = None) -> None:
        super().__init__(list)
        self.cut, self.random = round(dropout * 256), random

    def record(self, name: str, value: Any) -> Any:
        """Of an input it keeps the dropout's mask. For None it gives a list, for the LSTM to fill."""
        if name == "input":
            mask = self._mask(value.shape)
            self["mask"].append(mask)
            return value * mask
        self[name].append([] if value is None else value)
        return self[name][-1]

    def _mask(self, shape: tuple[int, int]) -> "Floats | float":
        if not (self.random and self.cut):
            return 1.0
        return (random_bytes(self.random, shape) >= self.cut) * np.float32(256 / (256 - self.cut))


def random_bytes(random: np.random.Generator, shape: tuple[int, int]) -> Column:
    """Several times quicker to draw than floats."""
    return np.frombuffer(random.bytes(shape[0] * shape[1]), np.uint8).reshape(shape)


def gradients(
    weights: Weights,
    inputs: Inputs,
    labels: Floats,
    importance: Floats,
    tape: Tape,
    guess_weight: float = GUESS_WEIGHT,
    layers: list[Layer] | None = None,
) -> tuple[float, Weights]:
    """The cross-entropy, summed with each note's `importance`, and its gradient. `layers` is filled."""
    layers = [] if layers is None else layers
    categories = one_hot(inputs.evidence.categories.values())
    odds = logits(weights, inputs, tape.record, categories)
    loss = _cross_entropy(odds, labels) @ importance
    error = (sigmoid(odds) - labels) * importance
    found = {name: np.zeros_like(array) for name, array in weights.items()}
    among: NoteRelations = tape["relations"].pop()
    chosen = among.chosen
    found["deciding"][:] = error[chosen] @ tape["state"].pop()
    d_state = error[chosen, None] * weights["deciding"]
    guessing = guess_weight * importance[chosen]

    for stage, sending in reversed(list(enumerate(weights["sending"]))):
        sent, read = tape["sent"].pop(), tape["joined"][-1][:, : len(sending)]
        d_read, d_sent = _mixing_backward(weights, stage, among, tape, layers, d_state)
        d_sent *= 1 - sent * sent
        loss += _cross_entropy(2 * read @ sending[:, 0], labels[chosen]) @ guessing
        d_sent[:, 0] += (sent[:, 0] + 1 - 2 * labels[chosen]) * guessing
        layers.append(Layer("sending", (stage,), read, d_sent))
        d_read += d_sent @ sending.T
        if "reading" in weights:
            joined, d_gates, d_input = _lstm_backward(
                weights["reading"][stage], tape["steps"].pop(), among.packing, d_read
            )
            layers.append(Layer("reading", (stage,), joined, d_gates))
            d_state += d_input * tape["mask"].pop()
        else:
            d_state += d_read
            _convolving_backward(weights, "convolving", (stage,), among.songs, tape, layers, d_state)

    if "scanning" in weights:
        # For the candidates the scan's answer is one more guess; for the other notes it is the last word.
        scanned, d_chosen = tape["scanned"].pop(), d_state
        guess = scanned[chosen] @ weights["deciding"]
        loss += SCAN_WEIGHT * _cross_entropy(guess, labels[chosen]) @ guessing
        error[chosen] = SCAN_WEIGHT * (sigmoid(guess) - labels[chosen]) * guessing
        found["deciding"] += error @ scanned
        d_state = error[:, None] * weights["deciding"]
        d_state[chosen] += d_chosen
        _convolving_backward(weights, "scanning", (), inputs.songs, tape, layers, d_state)

    layers.append(Layer("categories", (), categories, d_state))
    for name, place, layer_inputs, errors in layers:
        found[name][place] = layer_inputs.swapaxes(-1, -2) @ errors
    found["words"] = group_sums(d_state, inputs.word, len(weights["words"]))
    return float(loss), found


def _convolving_backward(
    weights: Weights,
    name: str,
    place: tuple[int, ...],
    songs: Songs,
    tape: Tape,
    layers: list[Layer],
    d_state: Floats,
) -> None:
    """`d_state` becomes the gradient before these convolutions."""
    for layer, convolving in reversed(list(enumerate(weights[name][place]))):
        d_found = d_state * (tape["convolved"].pop() > 0)
        layers.append(Layer(name, (*place, layer), _with_bias(tape["taps"].pop()), d_found))
        mirrored = np.hstack(np.split(convolving[:-1], 3)[::-1]).T
        d_state += gathered(d_found, songs.taps(layer)) @ mirrored * tape["mask"].pop()


def _cross_entropy(odds: Floats, labels: Floats) -> Floats:
    return np.logaddexp(0, odds) - odds * labels


def _with_bias(*parts: Floats) -> Floats:
    return np.hstack([*parts, np.ones_like(parts[0][:, :1])])


def _mixing_backward(
    weights: Weights, stage: int, among: NoteRelations, tape: Tape, layers: list[Layer], d_state: Floats
) -> tuple[Floats, Floats]:
    """The gradients of what a stage read, and of the messages that it sent."""
    songs, mixing, (size, message) = among.songs, weights["mixing"][stage], weights["sending"][stage].shape
    d_mixed = d_state * (tape["mixed"].pop() > 0)
    parts = [tape["joined"].pop()]
    count, links, joined = *among.links.shape, parts[0].shape[1]
    d_read, d_linked, d_means = np.hsplit(d_mixed @ mixing[:joined].T, [size, size + links * message])
    if "pooling" in weights:
        style = tape["style"].pop()
        parts += [style[songs.song], one_hot(tape["spacing"].pop())]
        d_style = np.add.reduceat(d_mixed, songs.starts) @ mixing[joined:][: style.shape[1]].T * (style > 0)
        layers.append(Layer("pooling", (stage,), _with_bias(tape["mean"].pop()), d_style))
        d_read += (d_style @ weights["pooling"][stage, :-1].T / songs.lengths[:, None]).astype(np.float32)[
            songs.song
        ]
    layers.append(Layer("mixing", (stage,), _with_bias(*parts), d_mixed))
    # A message goes back along the inverse link; the mean of the others is its own transpose.
    column = np.arange(links) ^ 1
    d_linked = gathered(d_linked.reshape(-1, message), np.maximum(among.links * links + column, -1))
    d_means = among.means_of_others(d_means.reshape(-1, message)).reshape(count, -1)
    d_received = np.hstack([d_linked, d_means])
    return d_read, d_received @ np.tile(
        np.eye(message, dtype=np.float32), (d_received.shape[1] // message, 1)
    )


def _lstm_backward(
    weights: Floats, steps: list[Step], packing: Packing, d_read: Floats
) -> tuple[Floats, Floats, Floats]:
    """Backpropagation through time: what the gates read, their errors, and the gradient of the inputs."""
    count, size = len(d_read), weights.shape[2] // 4
    width = weights.shape[1] - size - 1
    direction = np.arange(2)[:, None]
    d_outputs = d_read.reshape(count, 2, size)[packing.rows, direction]
    d_gates = np.empty((2, count, 4, size), np.float32)
    recurrent = np.ascontiguousarray(weights[:, width:-1].transpose(0, 2, 1))
    d_hidden = d_later_cell = d_outputs[:, :0]
    for (start, stop), (_, gates, before, squashed) in zip(packing.steps[::-1], steps[::-1], strict=True):
        going_on = d_hidden.shape[1]
        d_output = d_outputs[:, start:stop]
        d_output[:, :going_on] += d_hidden
        d_cell = d_output * gates[2] * (1 - squashed * squashed)
        d_cell[:, :going_on] += d_later_cell
        slopes = gates * gates
        slopes[:3] -= gates[:3]
        slopes[:3] *= -2
        np.subtract(1, slopes[3], out=slopes[3])
        slopes[0] *= d_cell * gates[3]
        slopes[1] *= d_cell * before
        slopes[2] *= d_output * squashed
        slopes[3] *= d_cell * gates[0]
        d_gates[:, start:stop] = slopes.transpose(1, 2, 0, 3)
        d_hidden = d_gates[:, start:stop].reshape(2, stop - start, -1) @ recurrent
        d_later_cell = d_cell * gates[1]

    flat = d_gates.reshape(2, count, -1)
    joined = np.concatenate([step.joined for step in steps], axis=1)
    d_inputs = np.empty((2, count, width), np.float32)
    d_inputs[direction, packing.rows] = flat @ weights[:, :width].transpose(0, 2, 1)
    return joined, flat, d_inputs.sum(axis=0)
