"""Training the phrase network, from random weights or from those of another model."""

import copy

import numpy as np

from humcad.analysis.phrases.network import Network, Weights, shapes
from humcad.analysis.phrases.readings import Readings
from humcad.analysis.phrases.sequences import Songs
from humcad.training.optimisers import Adam, Muon
from humcad.training.phrases.backpropagation import Dropout, gradients
from humcad.training.phrases.batches import NOTES_A_STEP, TrainingSet

SIZES = {"stages": 2, "width": 48, "hidden": 40, "message": 4}
WARM_UP_STEPS = 40
WEIGHT_DECAY = 0.2
DROPOUT = 0.14
CATEGORY_DROPOUT = 0.1
# Without dropout the network is too sure of itself; its log-odds are divided by this, to calibrate it.
TEMPERATURE = 1 / 0.85
# A word has weights of its own once it is sung in so many songs.
LEAST_SONGS = 50


def new_network(readings: Readings, random: np.random.Generator) -> Network:
    song = Songs(readings.lengths).song
    texts = np.concatenate(
        [
            np.unique(song << 33 | cue) & (1 << 33) - 1
            for cue in (readings.lyrics.word, readings.lyrics.suffix)
        ]
    )
    known, counts = np.unique(texts, return_counts=True)
    vocabulary = np.union1d([0], known[counts >= LEAST_SONGS])
    spreads = {"categories": 0.08, "words": 0.0, "deciding": 0.02}
    arrays = {
        name: random.normal(0, spreads[name] if name in spreads else 0.7 / shape[-2] ** 0.5, shape)
        for name, shape in shapes(len(vocabulary), **SIZES).items()
    }
    weights = Weights(**{name: array.astype(np.float32) for name, array in arrays.items()})
    hidden = SIZES["hidden"]
    weights.reading[:, :, -1, hidden : 2 * hidden] = 0.5  # start by remembering
    return Network(weights, vocabulary, {})


def fit(start: Network, songs: TrainingSet, epochs: int, rate: float, seed: int) -> Network:
    random = np.random.default_rng(seed)
    network = Network(copy.deepcopy(start.weights), start.vocabulary, {})
    network.weights.deciding[:] *= TEMPERATURE
    optimisers = [Muon() if name in ("reading", "mixing") else Adam() for name in Weights._fields]
    for number, (done, inputs, labels) in enumerate(songs.batches(epochs, network.vocabulary, random)):
        # Each kind of evidence goes missing now and then, so that songs cannot be learned by heart.
        missing = Dropout(CATEGORY_DROPOUT, random)
        importance = np.full_like(labels, 1 / NOTES_A_STEP)
        _, found = gradients(
            network.weights, inputs, labels, importance, Dropout(DROPOUT, random), category_dropout=missing
        )
        step = rate * min((number + 1) / WARM_UP_STEPS, 1) * (1 - done)
        for weight, gradient, optimiser in zip(network.weights, found, optimisers, strict=True):
            # Muon's step is scaled to the size of Adam's.
            scale = 0.2 * max(weight.shape[-2:]) ** 0.5 if isinstance(optimiser, Muon) else 1
            weight *= 1 - step * WEIGHT_DECAY
            weight -= step * scale * optimiser.direction(gradient)
    network.weights.deciding[:] /= TEMPERATURE
    return network
