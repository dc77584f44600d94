"""Teaching a phrase network new songs while it keeps what it knew.

The songs that it learned from are not at hand, but the model keeps their curvature: for each layer, the
second moments of its inputs and of its gradients (K-FAC; Martens and Grosse, 2015). That says how much any
change of weights would alter the old answers. Adapting descends the new songs' loss plus that cost, in
coordinates where the cost is the same in every direction, so it finds the changes that old songs hardly feel.
"""

import copy
from collections import defaultdict

import numpy as np

from humcad.analysis.phrases.network import ADAPTED, Network, logits, sigmoid
from humcad.models.lstm import Floats
from humcad.models.storage import Arrays
from humcad.training.phrases.backpropagation import Dropout, Layer, gradients
from humcad.training.phrases.batches import TrainingSet

CURVATURE_STEPS = 60
EPOCHS, LEAST_STEPS = 8, 200
KEEPING = 0.3  # the weight of the old answers, against 1 for the new songs
DAMPING = 0.03
RATE, MOMENTUM = 0.004, 0.8
MASKED = 0.25


def measure_curvature(network: Network, songs: TrainingSet, random: np.random.Generator) -> Arrays:
    """`NAME_inputs` and `NAME_errors` for each layer: the square roots of the moments, which store better."""
    sums: dict[str, dict[int, Floats]] = defaultdict(dict)
    notes = 0
    for _, inputs, _ in songs.batches(CURVATURE_STEPS / songs.steps_per_epoch, network.vocabulary, random):
        # Labels drawn from softened odds, so that the notes of which the network is sure count too.
        chance = sigmoid(logits(network.weights, inputs)[0] / 2)
        labels = (random.random(len(chance)) < chance).astype(np.float32)
        layers: list[Layer] = []
        gradients(network.weights, inputs, labels, np.ones_like(labels), Dropout(0, random), 0, layers)
        notes += len(labels)
        for name, stage, *sides in layers:
            for key, values in zip((f"{name}_inputs", f"{name}_errors"), sides, strict=True):
                sums[key][stage] = sums[key].get(stage, 0) + values.swapaxes(-1, -2) @ values
    return {key: _power(np.stack([own[n] for n in sorted(own)]) / notes, 0.5) for key, own in sums.items()}


def adapt(start: Network, songs: TrainingSet, epochs: int | None, seed: int) -> Network:
    random = np.random.default_rng(seed)
    # A model of release 0.1.0 has no curvature, and the new songs' has to stand in.
    old = start.curvature or measure_curvature(start, songs, random)
    whiten = {key: _power(root @ root, -0.5, DAMPING) for key, root in _in_single(old).items()}
    weights = copy.deepcopy(start.weights)
    change = {name: np.zeros_like(getattr(weights, name)) for name in ADAPTED}
    velocity = copy.deepcopy(change)

    def whitened(name: str, values: Floats) -> Floats:
        return (whiten[f"{name}_inputs"] @ values @ whiten[f"{name}_errors"]).reshape(values.shape)

    passes = epochs or max(EPOCHS, LEAST_STEPS / songs.steps_per_epoch)
    for done, inputs, labels in songs.batches(passes, start.vocabulary, random, MASKED):
        importance = np.full_like(labels, 1 / len(labels))
        _, found = gradients(weights, inputs, labels, importance, Dropout(0, random), 0)
        slopes = {name: whitened(name, getattr(found, name)) + KEEPING * change[name] for name in ADAPTED}
        # Steps have a set length, as a few songs can be far steeper than the old ones were.
        length = sum(float((slope * slope).sum()) for slope in slopes.values()) ** 0.5
        for name, slope in slopes.items():
            velocity[name] = MOMENTUM * velocity[name] + slope / (length + 1e-9)
            change[name] -= RATE * (1 - done) * velocity[name]
            getattr(weights, name)[:] = getattr(start.weights, name) + whitened(name, change[name])
    adapted = start._replace(weights=weights)
    return adapted._replace(
        curvature=_joined(old, measure_curvature(adapted, songs, random), len(songs.shares))
    )


def _joined(old: Arrays, new: Arrays, songs: int) -> Arrays:
    """So that a later training keeps the new songs too. They count for up to half."""
    share = 0.5 * songs / (songs + 100)
    pairs = ((key, root, new[key]) for key, root in _in_single(old).items())
    return {key: _power((1 - share) * a @ a + share * b @ b, 0.5) for key, a, b in pairs}


def _in_single(arrays: Arrays) -> Arrays:
    return {key: array.astype(np.float32) for key, array in arrays.items()}


def _power(moments: Floats, exponent: float, damping: float = 0) -> Floats:
    """Of symmetric matrices, after adding this share of their mean eigenvalue."""
    values, vectors = np.linalg.eigh(moments)
    values = values.clip(0) + damping * values.mean(axis=-1, keepdims=True) + 1e-12
    return (vectors * values[..., None, :] ** exponent) @ vectors.swapaxes(-1, -2)
