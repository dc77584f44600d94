"""Precision, recall and F1 of phrase ends. An end counts only when it is found on the very note."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from humcad.analysis.phrases.cues import Column
from humcad.analysis.phrases.detect import Model, judge
from humcad.analysis.phrases.sequences import Songs
from humcad.training.phrases.examples import Example, labels_of

_BINS = 10


class Scores(NamedTuple):
    precision: float
    recall: float
    f1: float


class Outcome(NamedTuple):
    """For each note: its label, the model's answer and probability, and whether it ends its melody."""

    truth: Column
    found: Column
    probability: Column
    is_last: Column


def score(truth: Column, found: Column) -> Scores:
    """
    >>> score(np.array([True, True, False, False]), np.array([True, False, False, False]))
    Scores(precision=1.0, recall=0.5, f1=0.6666666666666666)
    """
    hits, true, said = int((truth & found).sum()), int(truth.sum()), int(found.sum())
    return Scores(hits / max(said, 1), hits / max(true, 1), 2 * hits / max(true + said, 1))


def try_model(model: Model, examples: Sequence[Example]) -> Outcome:
    melodies = [example.melody for example in examples]
    songs = Songs(np.array([len(melody.line) for melody in melodies]))
    found, probability = judge(model, melodies, [example.verses for example in examples], songs)
    return Outcome(labels_of(examples), found, probability, songs.note == songs.last)


def summarise(outcomes: Sequence[Outcome]) -> tuple[float, ...]:
    """Precision, recall, F1, F1 of the inner ends, calibration error and the number of ends."""
    truth, found, probability, is_last = map(np.concatenate, zip(*outcomes, strict=True))
    inner = ~is_last
    calibration = _calibration_error(truth[inner & found], probability[inner & found])
    return *score(truth, found), score(truth[inner], found[inner]).f1, calibration, int(truth.sum())


def _calibration_error(truth: Column, probability: Column) -> float:
    """The mean gap between the probability and the share of true ends, in tenths of the scale."""
    bins = (probability * _BINS).astype(np.intp).clip(0, _BINS - 1)
    return float(np.abs(np.bincount(bins, probability - truth)).sum() / max(len(truth), 1))
