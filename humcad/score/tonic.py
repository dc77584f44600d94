"""The home key of a piece that does not name it.

Each cue is a profile over the twelve pitch classes, such as the time spent on each, or which one ends the
piece. One small network sees all the profiles from each possible tonic in turn, so it has no favourite key.
It says how likely that tonic is, and in which mode.
"""

import os
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from functools import cache
from math import log2
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from humcad.models.storage import Arrays, load
from humcad.score.bars import Bar
from humcad.score.notes import NoteTable
from humcad.theory.keys import Key, best_fitting_key

MODEL = os.path.join(os.path.dirname(__file__), "models", "tonic.npz")
MODE_CLASSES = ("major", "minor", "dor", "mix", "phr", "lyd")
# Row t lists the pitch classes upward from tonic t.
FROM_EACH_TONIC = (np.arange(12)[:, None] + np.arange(12)) % 12
_ONE_HOT = np.eye(12)

# The semitones by which a note may be reached: a leading note, a dominant and a triad show in them.
_APPROACHES = np.array([-7, -5, -4, -3, -2, -1, 0, 1, 2, 3, 4, 5])
# Shares of the piece: its first notes, its opening, its middle, its close and its last notes.
_STRETCHES = np.array([(0, 0.04), (0, 0.15), (0.4, 0.55), (0.85, 1), (0.95, 1)])

Floats = NDArray[np.float32]


class TonicCues(NamedTuple):
    """`profiles` has a row of twelve for each cue. `manner` is the same from every tonic."""

    profiles: Floats
    manner: Floats


def read_tonic_cues(notes: NoteTable, bars: Sequence[Bar], resolution: int, close: int) -> TonicCues:
    """`close` is the tick at which a performance ends."""
    onset, end, midi = np.array([notes.onset, notes.end, notes.midi], dtype=np.int64)
    count, length = len(onset), max(notes.end)
    duration = (end - onset) / resolution
    position, beat = _places_in_the_bar(onset, bars)
    downbeat, on_beat = position == 0, position % beat == 0
    step = midi - np.concatenate([[-100], midi[:-1]])
    next_step, by_step = _rotated(step, 1), abs(step) <= 2
    ordinary = np.sort(duration)[count // 2]
    time_to_next = (np.concatenate([onset[1:], [length]]) - onset) / resolution
    resting = time_to_next * (time_to_next >= 2 * ordinary)
    share = onset / length
    ranked = sorted(notes.midi)
    last = max(bisect_left(notes.onset, close) - 1, 0)
    closing = midi[(end > onset[last]) & (onset <= onset[last])].tolist()
    opening = notes.midi[: bisect_right(notes.onset, notes.onset[0])]
    downbeats = downbeat[: last + 1].nonzero()[0].tolist() or [0]
    # The pitches that follow the first and lead to the last, with repeated notes counted once.
    moves = midi[: last + 1][step[: last + 1] != 0].tolist()
    ends_of_the_tune = [moves[place % len(moves)] for place in (-4, -3, -2, 1, 2)]

    weights = {
        "count": np.ones(count),
        "time": duration,
        "long notes": duration**2,
        "points of rest": resting,
        "downbeats": duration * downbeat,
        "beats": on_beat,
        "offbeats": ~on_beat,
        "before rests": time_to_next > duration,
        "turning points": (step < 0) & (next_step > 0),
        "peaks": (step > 0) & (next_step < 0),
        "left by leap": abs(next_step) > 2,
        "long after short": duration > 1.9 * _rotated(duration, -1),
        "closed by step": resting * by_step,
        "low register": duration * (midi < ranked[count // 4]),
        "high register": duration * (midi > ranked[count * 3 // 4]),
    }
    stretches = duration * ((_STRETCHES[:, :1] <= share) & (share < _STRETCHES[:, 1:]))
    landmarks = {
        "last bass": min(closing),
        "last top": max(closing),
        "first bass": min(opening),
        "first top": max(opening),
        "lowest": ranked[0],
        "highest": ranked[-1],
        "first downbeat": notes.midi[downbeats[0]],
        "last downbeat": notes.midi[downbeats[-1]],
    }
    rows = np.concatenate([list(weights.values()), stretches, step == _APPROACHES[:, None]])
    sums = rows @ _ONE_HOT.take(midi, axis=0, mode="wrap")
    shares = np.sqrt(sums / np.maximum(sums.sum(axis=1, keepdims=True), 1e-9))
    manner = {
        "several voices": duration.sum() > 1.3 * length / resolution,
        "free meter": not bars[0].meter,
        "note values": min(max(log2(ordinary), -2), 2) / 2,
        "length of the last note": min(max(log2(duration[last] / ordinary), -1), 3) / 2,
        "ends on a downbeat": downbeat[last],
        "stepwise": np.count_nonzero(by_step) / count,
        "length": min(log2(count), 8) / 4 - 1,
    }
    marked = _ONE_HOT.take([*landmarks.values(), *ends_of_the_tune], axis=0, mode="wrap")
    profiles = np.concatenate([shares, marked], dtype=np.float32)
    return TonicCues(profiles, np.array(list(manner.values()), dtype=np.float32))


def _rotated(values: NDArray[Any], places: int) -> NDArray[Any]:
    """To the left. `np.roll` takes ten times as long on a song."""
    return np.concatenate([values[places:], values[:places]])


def signature_profile(sharps: int | None) -> Floats:
    """It points to the major key of the signature."""
    profile = np.zeros((1, 12), dtype=np.float32)
    if sharps is not None:
        profile[0, sharps * 7 % 12] = 1
    return profile


def estimate_home_key(notes: NoteTable, cues: TonicCues, sharps: int | None) -> Key:
    weights = _shipped()
    profiles = np.concatenate([cues.profiles, signature_profile(sharps)])
    seen = profiles.take(FROM_EACH_TONIC, axis=1).transpose(1, 0, 2).reshape(12, -1)
    hidden = np.maximum(seen @ weights["profiles"] + cues.manner @ weights["manner"] + weights["bias"], 0)
    logits = hidden @ weights["output"]
    tonic = int(logits[:, 0].argmax())
    return Key(_spelt(tonic, notes.fifths), MODE_CLASSES[logits[tonic, 1:].argmax()])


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


def _places_in_the_bar(onset: NDArray[np.int64], bars: Sequence[Bar]) -> tuple[NDArray[np.int64], ...]:
    """Each onset's ticks after the downbeat, and those of its beat."""
    table = np.array([(bar.start, bar.offset, bar.meter.beat if bar.meter else 1) for bar in bars])
    start, offset, beat = table.take(table[:, 0].searchsorted(onset, side="right") - 1, axis=0).T
    return onset - start + offset, beat


@cache
def _shipped() -> Arrays:
    return load(MODEL, "tonic").arrays
