"""Training the phrase network, from random weights or from those of another model."""

import copy
from typing import NamedTuple

import numpy as np

from humcad.analysis.phrases.cues import Column
from humcad.analysis.phrases.evidence import Evidence
from humcad.analysis.phrases.network import Network, shapes
from humcad.analysis.phrases.readings import Readings
from humcad.analysis.phrases.stages import sigmoid
from humcad.training.optimisers import Adam, Muon
from humcad.training.phrases.backpropagation import Tape, gradients, random_bytes
from humcad.training.phrases.batches import NOTES_A_STEP, TrainingSet

SIZES = {"scans": 3, "stages": 3, "width": 48, "layers": 2, "message": 4, "style": 32}
MATRICES = ("reading", "scanning", "convolving", "pooling", "mixing")  # which learn by Muon
WARM_UP_STEPS = 40
# A word has weights of its own once it is sung in so many songs.
LEAST_SONGS = 30


class Restraint(NamedTuple):
    """What keeps a network from learning songs by heart: the shares of its state and cues that go missing."""

    weight_decay: float
    dropout: float
    category_dropout: float


# Teachers' opinions hold little of the single choices of transcribers, so a pupil needs less restraint.
ALONE, TAUGHT = Restraint(0.25, 0.18, 0.14), Restraint(0.1, 0, 0.05)
TEACHERS_SHARE = 0.75  # of the labels

# Those for songs, under True, and those for other melodies.
Teachers = dict[bool, list[Network]]


def _vocabulary(readings: Readings) -> Column:
    melody = readings.melody.repeat(readings.lengths)
    cues = readings.lyrics.word, readings.lyrics.suffix
    texts = np.concatenate([np.unique(melody << 33 | cue) & (1 << 33) - 1 for cue in cues])
    known, counts = np.unique(texts, return_counts=True)
    return np.union1d([0], known[counts >= LEAST_SONGS])


def new_network(readings: Readings, random: np.random.Generator) -> Network:
    vocabulary, weights = _vocabulary(readings), {}
    spreads = {"categories": 0.08, "words": 0.0, "deciding": 0.02}
    for name, shape in shapes(len(vocabulary), **SIZES).items():
        spread = spreads[name] if name in spreads else 0.5 / shape[-2] ** 0.5
        weights[name] = random.normal(0, spread, shape).astype(np.float32)
    return Network(weights, vocabulary, {})


def fit(
    start: Network, songs: TrainingSet, epochs: int, rate: float, seed: int, teachers: Teachers | None = None
) -> Network:
    """The `teachers`, of the same vocabulary, give their joint opinion of every variant of their kind."""
    restraint = TAUGHT if teachers else ALONE
    random = np.random.default_rng(seed)
    network = Network(copy.deepcopy(start.weights), start.vocabulary, {})
    optimisers = {name: Muon() if name in MATRICES else Adam() for name in network.weights}
    for number, lesson in enumerate(songs.batches(epochs, network, random, vary=True)):
        done, inputs, labels, is_sung = lesson
        for kind, own in (teachers or {}).items():
            odds = np.mean([teacher.odds(inputs) for teacher in own], axis=0)
            labels += TEACHERS_SHARE * (sigmoid(odds) - labels) * (is_sung == kind)[inputs.songs.song]
        _hide_categories(inputs.evidence, restraint.category_dropout * min(2 * (1 - done), 1), random)
        importance = np.full_like(labels, 1 / NOTES_A_STEP)
        _, found = gradients(network.weights, inputs, labels, importance, Tape(restraint.dropout, random))
        step = rate * min((number + 1) / WARM_UP_STEPS, 1) * (1 - done)
        for name, optimiser in optimisers.items():
            weight, gradient = network.weights[name], found[name]
            # Muon's step is scaled to the size of Adam's.
            scale = 0.2 * max(weight.shape[-2:]) ** 0.5 if isinstance(optimiser, Muon) else 1
            weight *= 1 - step * restraint.weight_decay
            weight -= step * scale * optimiser.direction(gradient)
    return network


def _hide_categories(evidence: Evidence, share: float, random: np.random.Generator) -> None:
    """Each kind of evidence goes missing now and then, so that songs cannot be learned by heart."""
    shape = len(evidence.categories), len(evidence.songs.note)
    hidden = random_bytes(random, shape) < round(share * 256)
    for (values, _), lost in zip(evidence.categories.values(), hidden, strict=True):
        values |= -lost.view(np.int8)  # -1 is no value
