"""The home key of a piece that does not name it.

Each cue is a profile over the twelve pitch classes, such as the time spent on each, or which one ends the
piece. One small network sees all the profiles from each possible tonic in turn, so it has no favourite key.
It says how likely that tonic is, and in which mode.
"""

import os
from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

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
    duration = (end - onset) / resolution
    position, beat = _places_in_the_bar(onset, bars)
    downbeat, on_beat = position == 0, position % beat == 0
    step = np.diff(midi, prepend=-100)
    ordinary = np.sort(duration)[len(onset) // 2]
    time_to_next = np.diff(onset, append=end.max()) / resolution
    share = onset / end.max()
    ranked = np.sort(midi)
    last = max(int(np.searchsorted(onset, close)) - 1, 0)
    closing, opening = (end > onset[last]) & (onset <= onset[last]), onset == onset[0]
    downbeats = np.append(0, np.flatnonzero(downbeat[: last + 1]))
    # The pitches that follow the first and lead to the last, with repeated notes counted once.
    moves = midi[: last + 1][step[: last + 1] != 0]
    ends_of_the_tune = np.take(moves, [-4, -3, -2, 1, 2], mode="wrap")

    weights = {
        "count": np.ones(len(onset)),
        "time": duration,
        "long notes": duration**2,
        "points of rest": time_to_next * (time_to_next >= 2 * ordinary),
        "downbeats": duration * downbeat,
        "beats": on_beat,
        "offbeats": ~on_beat,
        "before rests": time_to_next > duration,
        "turning points": (step < 0) & (np.roll(step, -1) > 0),
        "peaks": (step > 0) & (np.roll(step, -1) < 0),
        "left by leap": abs(np.roll(step, -1)) > 2,
        "long after short": duration > 1.9 * np.roll(duration, 1),
        "closed by step": time_to_next * (time_to_next >= 2 * ordinary) * (abs(step) <= 2),
        "low register": duration * (midi < ranked[len(onset) // 4]),
        "high register": duration * (midi > ranked[len(onset) * 3 // 4]),
    }
    stretches = duration * ((_STRETCHES[:, :1] <= share) & (share < _STRETCHES[:, 1:]))
    landmarks = {
        "last bass": midi[closing].min(),
        "last top": midi[closing].max(),
        "first bass": midi[opening].min(),
        "first top": midi[opening].max(),
        "lowest": ranked[0],
        "highest": ranked[-1],
        "first downbeat": midi[downbeats[min(1, len(downbeats) - 1)]],
        "last downbeat": midi[downbeats[-1]],
    }
    rows = np.concatenate([list(weights.values()), stretches, step == _APPROACHES[:, None]])
    sums = rows @ np.eye(12)[midi % 12]
    shares = np.sqrt(sums / np.maximum(sums.sum(axis=1, keepdims=True), 1e-9))
    manner = {
        "several voices": duration.sum() > 1.3 * end.max() / resolution,
        "free meter": not bars[0].meter,
        "note values": np.clip(np.log2(ordinary), -2, 2) / 2,
        "length of the last note": np.clip(np.log2(duration[last] / ordinary), -1, 3) / 2,
        "ends on a downbeat": downbeat[last],
        "stepwise": (abs(step) <= 2).mean(),
        "length": min(np.log2(len(onset)), 8) / 4 - 1,
    }
    profiles = np.concatenate(
        [shares, np.eye(12)[np.append(list(landmarks.values()), ends_of_the_tune) % 12]]
    )
    return TonicCues(profiles.astype(np.float32), np.array(list(manner.values()), dtype=np.float32))


def signature_profile(sharps: int | None) -> Floats:
    """It points to the major key of the signature."""
    profile = np.zeros((1, 12), dtype=np.float32)
    if sharps is not None:
        profile[0, sharps * 7 % 12] = 1
    return profile


def estimate_home_key(notes: NoteTable, cues: TonicCues, sharps: int | None) -> Key:
    """The tonic is one of the notes, spelt as most of them are."""
    weights = _shipped()
    profiles = np.concatenate([cues.profiles, signature_profile(sharps)])
    seen = profiles[:, FROM_EACH_TONIC].transpose(1, 0, 2).reshape(12, -1)
    hidden = np.maximum(seen @ weights["profiles"] + cues.manner @ weights["manner"] + weights["bias"], 0)
    logits = hidden @ weights["output"]
    spellings = {fifths * 7 % 12: fifths for fifths, _ in reversed(Counter(notes.fifths).most_common())}
    tonic = max(spellings, key=logits[:, 0].item)
    return Key(spellings[tonic], MODE_CLASSES[logits[tonic, 1:].argmax()])


def profile_key(notes: NoteTable) -> Key:
    """The Krumhansl-Schmuckler key, which the published methods use."""
    weights: Counter[int] = Counter()
    for fifths, onset, end in zip(notes.fifths, notes.onset, notes.end, strict=True):
        weights[fifths] += end - onset
    return best_fitting_key(weights)


def _places_in_the_bar(onset: NDArray[np.int64], bars: Sequence[Bar]) -> NDArray[np.int64]:
    """Each onset's ticks after the downbeat, and those of its beat."""
    table = np.array([(bar.start, bar.offset, bar.meter.beat if bar.meter else 1) for bar in bars])
    start, offset, beat = table[np.searchsorted(table[:, 0], onset, side="right") - 1].T
    return np.array([onset - start + offset, beat])


@cache
def _shipped() -> Arrays:
    return load(MODEL, "tonic").arrays
