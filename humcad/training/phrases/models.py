"""One way in to the training of either kind of phrase model."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from humcad.analysis.phrases.cues import SUNG, Column
from humcad.analysis.phrases.detect import Model
from humcad.analysis.phrases.network import Network
from humcad.analysis.phrases.readings import probabilities, read
from humcad.analysis.phrases.sequences import Songs
from humcad.training.phrases.adapting import adapt, measure_curvature
from humcad.training.phrases.batches import TrainingSet
from humcad.training.phrases.examples import PhraseExample, labels_of
from humcad.training.phrases.fitting import Teachers, fit, new_network
from humcad.training.phrases.kinds import as_dances, doubt_songlike, melody_kinds

RATE, EPOCHS = 0.008, 32
TEACHERS, TEACHERS_EPOCHS = 2, 0.75  # for each kind of melody; as a share of the pupil's
OTHER_KIND = 0.15  # its weight for a teacher
EVENING = 0.6  # the share of a label that is the brief training's opinion
FORGETTING_RATE, FORGETTING_EPOCHS = 0.002, 6
LEAST_STEPS = 200  # a training of fewer has no opinion worth having


class Recipe(NamedTuple):
    """`start` is a network to go on from, which keeps what it knew unless it may `forget`."""

    method: str | None = None
    start: Network | None = None
    epochs: int | None = None
    leaves: int | None = None
    seed: int = 0
    forget: bool = False


def train(examples: Sequence[PhraseExample], recipe: Recipe) -> Model:
    if recipe.method == "paper":
        from humcad.training.phrases.forests import grow

        return grow(examples, recipe.seed, recipe.leaves)
    readings = read([example.melody for example in examples], [example.verses for example in examples])
    songs = TrainingSet(readings, labels_of(examples), np.array([example.share for example in examples]))
    start, seed = recipe.start, recipe.seed
    if start and not recipe.forget:
        return adapt(start, songs, recipe.epochs, seed)
    random = np.random.default_rng(seed)
    rate, epochs = (FORGETTING_RATE, FORGETTING_EPOCHS) if start else (RATE, EPOCHS)
    epochs = recipe.epochs or max(epochs, round(LEAST_STEPS / songs.steps_per_epoch))
    kinds = melody_kinds(readings)
    dances = None if start else as_dances(songs, kinds)
    network, taught = start or new_network(readings, random), dances or songs
    teachers = None
    brief = max(epochs // 8, min(epochs // 3, 2))
    if brief * songs.steps_per_epoch >= LEAST_STEPS:
        network = fit(network, taught, brief, rate, seed + 1)
        taught = _evened(taught, network)
        teachers = None if start else _teachers(taught, kinds == SUNG, epochs, seed + 2)
    network = fit(network, taught, epochs, rate, seed, teachers)
    if dances:
        doubt_songlike(network)
    return network._replace(curvature=measure_curvature(network, songs, random))


def _teachers(songs: TrainingSet, is_sung: Column, epochs: int, seed: int) -> Teachers:
    """Each network has whims of its own, and does best on one kind of melody. A pupil is as good as all."""
    teachers: Teachers = {}
    for kind in sorted(set(is_sung.tolist())):
        own = songs._replace(shares=songs.shares * np.where(is_sung == kind, 1, OTHER_KIND))
        passes = max(round(epochs * TEACHERS_EPOCHS), 1)
        seeds = range(seed + kind * TEACHERS, seed + (kind + 1) * TEACHERS)
        teachers[kind] = [
            fit(new_network(songs.readings, np.random.default_rng(each)), own, passes, RATE, each)
            for each in seeds
        ]
    return teachers


def _evened(songs: TrainingSet, network: Network) -> TrainingSet:
    """People disagree on how finely to divide a song.

    A brief training has not yet learned their single choices by heart, so its opinion makes the labels more
    consistent. That holds only where it has words to go by.
    """
    readings = songs.readings
    is_sung = np.logical_or.reduceat(readings.lyrics.sung, Songs(readings.lengths).starts)
    firsts = readings.is_first_verse
    share = EVENING * is_sung[firsts].repeat(readings.lengths[firsts])
    return songs._replace(labels=songs.labels + share * (probabilities(network, readings) - songs.labels))
