"""Training the phrase network, from random weights or from those of another model."""

import copy

import numpy as np

from humcad.analysis.phrases.cues import Column
from humcad.analysis.phrases.network import Network, Weights, prepare, shapes
from humcad.analysis.phrases.readings import Readings, Windows, batch_of, by_size, windows_of
from humcad.analysis.phrases.sequences import Songs
from humcad.progress import progress
from humcad.training.optimisers import Adam, Muon
from humcad.training.phrases.backpropagation import Dropout, gradients
from humcad.training.phrases.masking import mask_cues, random_masks

SIZES = {"stages": 2, "width": 48, "hidden": 40, "message": 4}
NOTES_A_STEP = 3000
RATE = 0.008
TUNING_RATE = 0.002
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
    return Network(weights, vocabulary)


def fit(
    readings: Readings,
    labels: Column,
    shares: Column,
    epochs: int,
    seed: int,
    start: Network | None = None,
) -> Network:
    """`labels` has each note's chance to end a phrase, and `shares` how often an epoch shows each melody."""
    random = np.random.default_rng(seed)
    network = copy.deepcopy(start) if start else new_network(readings, random)
    network.weights.deciding[:] *= TEMPERATURE
    windows = windows_of(readings)
    share = (shares / np.bincount(readings.melody, minlength=len(shares)).clip(1))[readings.melody]
    steps = [step for _ in range(epochs) for step in _epoch(windows, share[windows.reading], random)]
    optimisers = [Muon() if name in ("reading", "mixing") else Adam() for name in Weights._fields]
    for number, chosen in enumerate(progress(steps, "step")):
        notes, lyrics, lengths, note = batch_of(readings, windows, chosen)
        songs = Songs(lengths)
        masks = random_masks(songs, labels[note], random)
        inputs = prepare(*mask_cues(notes, lyrics, songs, masks), lengths, network.vocabulary)
        inputs.word[masks.vocabulary] = 0
        # Each kind of evidence goes missing now and then, so that songs cannot be learned by heart.
        inputs = inputs._replace(one_hot=Dropout(CATEGORY_DROPOUT, random)(inputs.one_hot.T).T)
        importance = np.full(len(note), 1 / NOTES_A_STEP, np.float32)
        _, found = gradients(
            network.weights, inputs, labels[note].astype(np.float32), importance, Dropout(DROPOUT, random)
        )
        warming, cooling = min((number + 1) / 40, 1), 1 - number / len(steps)
        rate = (TUNING_RATE if start else RATE) * warming * cooling
        for weight, gradient, optimiser in zip(network.weights, found, optimisers, strict=True):
            # Muon's step is scaled to the size of Adam's.
            scale = 0.2 * max(weight.shape[-2:]) ** 0.5 if isinstance(optimiser, Muon) else 1
            weight *= 1 - rate * WEIGHT_DECAY
            weight -= rate * scale * optimiser.direction(gradient)
    network.weights.deciding[:] /= TEMPERATURE
    return network


def _epoch(windows: Windows, share: Column, random: np.random.Generator) -> list[Column]:
    """Batches of windows of about one length, since a step takes as long as its longest."""
    shown = np.arange(len(share)).repeat((share + random.random(len(share))).astype(np.intp))
    order = shown[np.argsort(windows.lengths[shown] * random.uniform(0.75, 1.25, len(shown)))]
    batches = [batch for batch in by_size(windows, order, NOTES_A_STEP) if len(batch)]
    return [batches[number] for number in random.permutation(len(batches))]
