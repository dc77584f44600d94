"""The home key of a piece that does not name it.

One small network sees the cues from each possible tonic in turn, so it has no favourite key. It says how
likely that tonic is, and in which mode. Where it is in doubt about a melody with a signature, boosted trees
judge its likeliest tonics too. They add nothing without a signature, or in several voices.
"""

import os
from collections import Counter
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from humcad.models.arrays import Floats
from humcad.models.shipped import shipped_arrays
from humcad.models.storage import Arrays
from humcad.models.trees import sum_of_leaves
from humcad.score.notes import NoteTable
from humcad.score.tonic_cues import MAIN_PROFILES, TonicCues
from humcad.theory.keys import Key, best_fitting_key

MODEL = os.path.join(os.path.dirname(__file__), "models", "tonic.npz")
NETWORK, TREES = ("profiles", "manner", "gate", "bias", "output"), ("feature", "threshold", "leaves")
MODE_CLASSES = ("major", "minor", "dor", "mix", "phr", "lyd")
# Row t lists the pitch classes upward from tonic t.
FROM_EACH_TONIC = (np.arange(12)[:, None] + np.arange(12)) % 12
RIVALS = 3  # tonics that the trees judge
SIGNATURE_WEIGHT = 2
_SURE = 5.0  # a lead in log odds that the trees would not overturn
_MOTIF = 5  # so few notes imply no tonic that they do not sound
_FEWEST_NOTES = 16  # the trees have learned from whole tunes, and know nothing of scraps
_IS_MINOR = np.array([Key(0, mode).is_minor for mode in MODE_CLASSES])
_ONE_HOT = np.eye(12, dtype=np.float32)
_DEGREES, _TONIC_AND_FIFTH = [0, 2, 3, 4, 5, 7, 9, 10, 11], [0, 7]
_FIFTHS = (np.arange(12) * 7 + 5) % 12 - 5  # of each interval in semitones


def estimate_home_key(notes: NoteTable, cues: TonicCues, sharps: int | None) -> Key:
    logits = network_logits(_shipped(NETWORK), cues, sharps)
    if len(notes.midi) <= _MOTIF:
        logits[cues.profiles[0] == 0, 0] = -np.inf
    tonics = likeliest_tonics(logits)
    odds = logits[tonics, 0]
    is_a_tune = cues.is_one_voice and len(notes.midi) >= _FEWEST_NOTES
    if sharps is not None and is_a_tune and odds[0] - odds[1] < _SURE:
        feature, threshold, leaves = _shipped(TREES).values()
        odds = odds + sum_of_leaves(feature, threshold, leaves, tree_rows(cues, sharps, tonics))
    tonic = int(tonics[odds.argmax()])
    modes, (minor, major) = logits[tonic, 1:], cues.profiles[0, FROM_EACH_TONIC[tonic, 3:5]] > 0
    if minor != major:  # the only third that sounds overrules the signature
        modes[minor != _IS_MINOR] = -np.inf
    return Key(_spelt(tonic, notes.fifths), MODE_CLASSES[modes.argmax()])


def network_rows(cues: TonicCues, sharps: int | None) -> Floats:
    """Twelve pitch classes each. The last points to the major key of the signature."""
    signature = _ONE_HOT[(sharps or 0) * 7 % 12] * (SIGNATURE_WEIGHT * (sharps is not None))
    return np.concatenate([cues.profiles, _ONE_HOT[cues.landmarks], signature[None]])


def network_logits(weights: Arrays, cues: TonicCues, sharps: int | None) -> Floats:
    """For each tonic, its own logit and then one for each mode."""
    seen = network_rows(cues, sharps).take(FROM_EACH_TONIC, axis=1).transpose(1, 0, 2).reshape(12, -1)
    hidden = np.maximum(seen @ weights["profiles"] + (cues.manner @ weights["manner"] + weights["bias"]), 0)
    logits: Floats = hidden * (1 + np.tanh(cues.manner @ weights["gate"])) @ weights["output"]
    return logits


def likeliest_tonics(logits: Floats) -> NDArray[np.intp]:
    return (-logits[:, 0]).argsort()[:RIVALS]


def tree_rows(cues: TonicCues, sharps: int, tonics: NDArray[Any]) -> Floats:
    """For each tonic. Landmarks and the signature are places on the circle of fifths, counted from it."""
    seen = cues.profiles.take(FROM_EACH_TONIC[tonics], axis=1).transpose(1, 0, 2)
    # The tonic and the final, each within the signature's scale.
    in_scale = _FIFTHS[(np.array([(tonic, cues.landmarks[0]) for tonic in tonics]) - 7 * sharps) % 12]
    columns = (
        seen[:, :MAIN_PROFILES, _DEGREES].reshape(len(tonics), -1),
        seen[:, MAIN_PROFILES:, _TONIC_AND_FIFTH].reshape(len(tonics), -1),
        _FIFTHS[(cues.landmarks - tonics[:, None]) % 12],
        in_scale,
        cues.manner[None].repeat(len(tonics), 0),
    )
    return np.concatenate(columns, axis=1, dtype=np.float32)


def _spelt(tonic: int, fifths: list[int]) -> int:
    """As most of the notes spell it. A tune may never sound it, as one on the third to sixth degrees does.

    >>> _spelt(6, [6, 6, -6]), _spelt(6, [10, 7, 9]), _spelt(6, [-2, -5, -3])
    (6, 6, -6)
    """
    counts = Counter(fifths)
    lowest = counts.most_common(1)[0][0] - 7
    nearest = (7 * tonic - lowest) % 12 + lowest
    return max((nearest, nearest - 12, nearest + 12), key=counts.__getitem__)


def profile_key(notes: NoteTable) -> Key:
    """The Krumhansl-Schmuckler key, which the published methods use."""
    weights: Counter[int] = Counter()
    for fifths, onset, end in zip(notes.fifths, notes.onset, notes.end, strict=True):
        weights[fifths] += end - onset
    return best_fitting_key(weights)


@cache
def _shipped(names: tuple[str, ...]) -> Arrays:
    return shipped_arrays(MODEL, names)
