"""The phrase network's gradients, by hand, so that training needs nothing but numpy."""

from typing import NamedTuple

import numpy as np

from humcad.analysis.phrases.evidence import Evidence
from humcad.analysis.phrases.network import Inputs, Stage, Weights, logits, mean_of_others, sigmoid
from humcad.analysis.phrases.sequences import group_by
from humcad.models.embedding import one_hot
from humcad.models.lstm import Floats, Packing, Step

# Each stage's first message is trained as a guess at the answer, so that it tells the others something.
GUESS_WEIGHT = 0.2


class Layer(NamedTuple):
    """A matrix of weights in one stage. Its gradient is the product of its inputs and its outputs' errors."""

    name: str
    stage: int
    inputs: Floats
    errors: Floats


class Dropout:
    """Remembers its masks, so that the backward pass can take them off again in reverse order."""

    def __init__(self, rate: float, random: np.random.Generator) -> None:
        self.cut = round(rate * 256)
        self.random = random
        self.masks: list[Floats] = []

    def __call__(self, values: Floats) -> Floats:
        draws = np.frombuffer(self.random.bytes(values.size), np.uint8).reshape(values.shape)
        self.masks.append((draws >= self.cut) * np.float32(256 / (256 - self.cut)))
        return values * self.masks[-1]


def gradients(
    weights: Weights,
    inputs: Inputs,
    labels: Floats,
    importance: Floats,
    dropout: Dropout,
    guess_weight: float = GUESS_WEIGHT,
    layers: list[Layer] | None = None,
    category_dropout: Dropout | None = None,
) -> tuple[float, Weights]:
    """The cross-entropy, summed with each note's `importance`, and its gradient. `layers` is filled."""
    layers = [] if layers is None else layers
    tape: list[Stage] = []
    categories = one_hot(inputs.evidence.categories.values())
    if category_dropout:
        categories = category_dropout(categories.T).T
    odds, state = logits(weights, inputs, tape, dropout, categories)
    loss = _cross_entropy(odds, labels) @ importance
    error = (sigmoid(odds) - labels) * importance
    found = Weights(*map(np.zeros_like, weights))
    found.deciding[:] = error @ state
    d_state = error[:, None] * weights.deciding

    for number, (steps, read, sent, received, mixed) in reversed(list(enumerate(tape))):
        size, mixing, sending = read.shape[1], weights.mixing[number], weights.sending[number]
        d_mixed = d_state * (mixed > 0)
        layers.append(
            Layer("mixing", number, np.hstack([read, received, np.ones_like(read[:, :1])]), d_mixed)
        )
        d_sent = _messages_backward(d_mixed @ mixing[size:-1].T, inputs.evidence) * (1 - sent * sent)
        loss += guess_weight * _cross_entropy(2 * read @ sending[:, 0], labels) @ importance
        d_sent[:, 0] += guess_weight * (sent[:, 0] + 1 - 2 * labels) * importance
        layers.append(Layer("sending", number, read, d_sent))
        d_read = (d_mixed @ mixing[:size].T + d_sent @ sending.T) * dropout.masks.pop()
        joined, d_gates, d_input = _lstm_backward(weights.reading[number], steps, inputs.packing, d_read)
        layers.append(Layer("reading", number, joined, d_gates))
        d_state += d_input * dropout.masks.pop()

    for name, stage, layer_inputs, errors in layers:
        getattr(found, name)[stage] = layer_inputs.swapaxes(-1, -2) @ errors
    layers.append(Layer("categories", 0, categories, d_state))
    found.categories[:] = categories.T @ d_state
    words = group_by(inputs.word)
    found.words[inputs.word[words.order[words.starts]]] = words.sums(d_state)
    return float(loss), found


def _cross_entropy(odds: Floats, labels: Floats) -> Floats:
    return np.logaddexp(0, odds) - odds * labels


def _messages_backward(d_received: Floats, evidence: Evidence) -> Floats:
    """A message goes back along the inverse link; the mean of the others is its own transpose."""
    links, groups = evidence.links, evidence.groups
    by_relation = d_received.reshape(len(d_received), len(links) + len(groups), -1).transpose(1, 0, 2)
    padded = np.zeros((len(by_relation), len(d_received) + 1, by_relation.shape[2]), np.float32)
    padded[:, :-1] = by_relation
    d_sent = np.zeros_like(padded[0, :-1])
    for number in range(len(links)):
        d_sent += padded[number].take(links[number ^ 1], axis=0)
    for values, alike in zip(padded[len(links) :, :-1], groups, strict=True):
        d_sent += mean_of_others(values, alike)
    return d_sent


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
