"""Teaching a phrase network new songs while it keeps what it knew.

The songs that it learned from are not at hand, but the model keeps their curvature: for each layer, the
second moments of its inputs and of its gradients (K-FAC; Martens and Grosse, 2015). That says how much any
change of weights would alter the old answers. Adapting descends the new songs' loss plus that cost, in
coordinates where the cost is the same in every direction, so it finds the changes that old songs hardly feel.

That is not enough where a collection has habits of its own, as the cost is only an estimate. So a gate leaves
songs that are unlike the new ones to the old network.
"""

import copy
from collections import defaultdict

import numpy as np

from humcad.analysis.phrases.cues import Column
from humcad.analysis.phrases.network import Network
from humcad.analysis.phrases.stages import logits, sigmoid
from humcad.models.arrays import Floats
from humcad.models.storage import Arrays
from humcad.training.phrases.backpropagation import GUESS_WEIGHT, Layer, Tape, gradients
from humcad.training.phrases.batches import TrainingSet

CURVATURE_STEPS = 60
EPOCHS, LEAST_STEPS = 8, 80
# The old answers weigh as much as so many new songs, within bounds, against 1 for all the new songs.
OLD_SONGS, KEEPING = 400, (2, 15)
DAMPING = 1
RATE, MOMENTUM = 0.0005, 0.8
MASKED = 0.25
# The gate is wide open from the score of this quantile of the new songs, and at the latest from GATE_MOST.
GATE_QUANTILE, GATE_MOST = 0.33, 0.6
GATE_RAMP, GATE_RIDGE = 0.1, 0.002


def measure_curvature(
    network: Network, songs: TrainingSet, random: np.random.Generator, steps: int = CURVATURE_STEPS
) -> Arrays:
    """The square roots of second moments: `NAME_inputs` and `NAME_errors` of each layer, and `profiles`."""
    sums: dict[str, dict[tuple[int, ...], Floats]] = defaultdict(dict)
    notes = 0
    for _, inputs, _, _ in songs.batches(min(steps / songs.steps_per_epoch, steps), network, random):
        # Labels drawn from softened odds, so that the notes of which the network is sure count too.
        chance = sigmoid(logits(network.weights, inputs) / 2)
        labels = (random.random(len(chance)) < chance).astype(np.float32)
        layers: list[Layer] = []
        gradients(network.weights, inputs, labels, np.ones_like(labels), Tape(), 0, layers)
        notes += len(labels)
        for name, place, *sides in (layer for layer in layers if layer.name in network.adapted):
            for key, values in zip((f"{name}_inputs", f"{name}_errors"), sides, strict=True):
                sums[key][place] = sums[key].get(place, 0) + values.swapaxes(-1, -2) @ values
    moments = {}
    for key, own in sums.items():
        stacked = np.stack([own[place] for place in sorted(own)]) / notes
        stack = network.weights[key.partition("_")[0]].shape[:-2] or (1,)
        moments[key] = stacked.reshape(*stack, *stacked.shape[-2:])
    profiles = songs.profiles(network, random)
    moments["profiles"] = (profiles.T @ profiles)[None] / len(profiles)
    return {key: _power(moment, 0.5) for key, moment in moments.items()}


def adapt(start: Network, songs: TrainingSet, epochs: int | None, seed: int) -> Network:
    random = np.random.default_rng(seed)
    # A model of release 0.1.0 has no curvature, and the new songs' has to stand in.
    old = start.curvature or measure_curvature(start, songs, random)
    whiten = {key: _power(root @ root, -0.5, DAMPING) for key, root in _in_single(old).items()}
    weights = copy.deepcopy(start.weights)
    change = {name: np.zeros_like(weights[name]) for name in start.adapted}
    velocity = copy.deepcopy(change)

    def whitened(name: str, values: Floats) -> Floats:
        return (whiten[f"{name}_inputs"] @ values @ whiten[f"{name}_errors"]).reshape(values.shape)

    keeping = float(np.clip(OLD_SONGS / len(songs.shares), *KEEPING))
    passes = epochs or max(EPOCHS, LEAST_STEPS / songs.steps_per_epoch)
    # Only the scan's own guess keeps a corrected end among the candidates.
    guess_weight = GUESS_WEIGHT if "scanning" in weights else 0
    for done, inputs, labels, _ in songs.batches(passes, start, random, MASKED):
        importance = np.full_like(labels, 1 / len(labels))
        _, found = gradients(weights, inputs, labels, importance, Tape(), guess_weight)
        slopes = {name: whitened(name, found[name]) + keeping * change[name] for name in start.adapted}
        # Steps have a set length, as a few songs can be far steeper than the old ones were.
        length = sum(float((slope * slope).sum()) for slope in slopes.values()) ** 0.5
        for name, slope in slopes.items():
            velocity[name] = MOMENTUM * velocity[name] + slope / (length + 1e-9)
            change[name] -= RATE * (1 - done) * velocity[name]
            weights[name][:] = start.weights[name] + whitened(name, change[name])
    gate = _gate(songs.profiles(start, random), _in_single(old)["profiles"][0])
    adapted = Network(weights, start.vocabulary, {}, start, gate)
    new = measure_curvature(adapted, songs, random, CURVATURE_STEPS // 6)
    return adapted._replace(curvature=_joined(old, new, len(songs.shares)))


def _gate(profiles: Floats, old_root: Floats) -> Floats:
    """A ridge regression to 1 for the new songs and 0 for the old, scaled to let further such songs through.

    Their scores are foretold by leaving each new song out. If many new songs are like the old, most pass.
    """
    count, size = profiles.shape
    inverse = np.linalg.inv(profiles.T @ profiles / count + old_root @ old_root + GATE_RIDGE * np.eye(size))
    weights = inverse @ profiles.mean(axis=0)
    leverage = ((profiles @ inverse) * profiles).sum(axis=1) / count
    left_out = (profiles @ weights - leverage) / (1 - leverage)
    opening = max(np.quantile(left_out, GATE_QUANTILE), (profiles @ weights).min())
    weights[-1] -= min(opening, GATE_MOST) - GATE_RAMP
    return weights / GATE_RAMP


def _joined(old: Arrays, new: Arrays, songs: int) -> Arrays:
    """So that a later training keeps the new songs too. They count for up to half."""
    share = 0.5 * songs / (songs + 100)
    pairs = ((key, root, new[key]) for key, root in _in_single(old).items())
    return {key: _power((1 - share) * a @ a + share * b @ b, 0.5) for key, a, b in pairs}


def _in_single(arrays: Arrays) -> Arrays:
    return {key: array.astype(np.float32) for key, array in arrays.items()}


def _power(moments: Column, exponent: float, damping: float = 0) -> Floats:
    """Of symmetric matrices, after adding this share of their mean eigenvalue."""
    values, vectors = np.linalg.eigh(moments)
    values = values.clip(0) + damping * values.mean(axis=-1, keepdims=True) + 1e-12
    return (vectors * values[..., None, :] ** exponent) @ vectors.swapaxes(-1, -2)
