"""Precision, recall and F1 of phrase ends. An end counts only when it is found on the very note."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from humcad.analysis.phrases.cues import Column
from humcad.analysis.phrases.detect import Model, judge
from humcad.analysis.phrases.sequences import Songs
from humcad.evaluation.metrics import Accuracy, precision_recall_f1
from humcad.training.phrases.examples import PhraseExample, labels_of

_BINS = 10


class Outcome(NamedTuple):
    """For each note: its label, the model's answer and probability, and whether it ends its melody."""

    truth: Column
    found: Column
    probability: Column
    is_last: Column


def score(truth: Column, found: Column) -> Accuracy:
    return precision_recall_f1(int((truth & found).sum()), int(found.sum()), int(truth.sum()))


def try_model(model: Model, examples: Sequence[PhraseExample], threshold: float | None = None) -> Outcome:
    melodies = [example.melody for example in examples]
    songs = Songs(np.array([len(melody.line) for melody in melodies]))
    found, probability = judge(model, melodies, [example.verses for example in examples], songs)
    if threshold is not None:
        found = probability >= threshold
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
