"""What speaks for a home key. Nothing here depends on the pitch at which a piece is written.

A profile is a row over the twelve pitch classes, such as the time spent on each, and a landmark is one pitch,
such as the last. The manner says what kind of piece it is, since editors hear the same close otherwise in a
psalm in minims than in a children's song.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from math import log2, sqrt
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from humcad.models.arrays import Floats
from humcad.score.bars import Bar, ends_section
from humcad.score.notes import NoteTable

MAIN_PROFILES = 11  # these come first, and the trees read all their degrees
_ONE_HOT = np.eye(12)

# The semitones by which a note may be reached: a leading note, a dominant and a triad show in them.
_APPROACHES = np.array([-7, -5, -4, -3, -2, -1, 0, 1, 2, 3, 4, 5])
# Shares of the piece: its first notes, its opening, its middle, its close and its last notes.
_STRETCHES = np.array([(0, 0.04), (0, 0.15), (0.4, 0.55), (0.85, 1), (0.95, 1)])


class TonicCues(NamedTuple):
    """`landmarks` are pitch classes, of which the first is the final."""

    profiles: Floats
    landmarks: NDArray[np.int64]
    manner: Floats

    @property
    def is_one_voice(self) -> bool:
        return not self.manner[0]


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

    main = {
        "time": duration,
        "points of rest": resting,
        "downbeats": duration * downbeat,
        "before rests": time_to_next > duration,
        "long after short": duration > 1.9 * _rotated(duration, -1),
        "closed by step": resting * by_step,
    }
    others = {
        "count": np.ones(count),
        "long notes": duration**2,
        "beats": on_beat,
        "offbeats": ~on_beat,
        "turning points": (step < 0) & (next_step > 0),
        "peaks": (step > 0) & (next_step < 0),
        "left by leap": abs(next_step) > 2,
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
    rows = np.concatenate(
        [list(main.values()), stretches, list(others.values()), step == _APPROACHES[:, None]]
    )
    sums = rows @ _ONE_HOT.take(midi, axis=0, mode="wrap")
    shares = np.sqrt(sums / np.maximum(sums.sum(axis=1, keepdims=True), 1e-9))
    manner = {
        "several voices": duration.sum() > 1.3 * length / resolution,
        "note values": min(max(log2(ordinary), -2), 2) / 2,
        "length of the last note": min(max(log2(duration[last] / ordinary), -1), 3) / 2,
        "ends on a downbeat": downbeat[last],
        "stepwise": np.count_nonzero(by_step) / count,
        "length": min(log2(count), 8) / 4 - 1,
        "repeated notes": sqrt(np.count_nonzero(step == 0) / count),
        "rests": sqrt(np.count_nonzero(time_to_next > duration) / count),
        "range": min((ranked[-1] - ranked[0]) / 12, 3) - 1,
        "pitch classes": np.count_nonzero(sums[0]) / 4 - 2,
        "height of the final": (min(closing) - ranked[0]) / (ranked[-1] - ranked[0] or 1),
    }
    return TonicCues(
        shares.astype(np.float32),
        np.array([*landmarks.values(), *ends_of_the_tune]) % 12,
        np.array([*manner.values(), *_barring(bars), *_note_values(duration)], dtype=np.float32),
    )


def _barring(bars: Sequence[Bar]) -> list[float]:
    meter = bars[0].meter
    beats, _, unit = meter.name.partition("/") if meter else ("", "", "")
    cues = {
        "upbeat": bars[0].offset > 0,
        "sections": any(map(ends_section, {bar.closing for bar in bars[:-1]})),
        "changes of meter": any(bar.meter is not meter and bar.meter != meter for bar in bars),
        "bars": min(log2(len(bars)), 8) / 4 - 1,
    }
    return [*cues.values(), *map(beats.__eq__, ("", "2", "3", "4", "6")), *map(unit.__eq__, "1248")]


def _note_values(crotchets: NDArray[Any]) -> list[float]:
    """The shares of the values from semiquaver to semibreve, and of dotted notes and tuplets."""
    halvings = np.log2(crotchets.clip(1 / 64))
    counts = np.bincount(np.rint(halvings).clip(-2, 2).astype(np.intp) + 2, minlength=5).tolist()
    return [sqrt(count / len(crotchets)) for count in (*counts, np.count_nonzero(halvings % 1))]


def _rotated(values: NDArray[Any], places: int) -> NDArray[Any]:
    """To the left. `np.roll` takes ten times as long on a song."""
    return np.concatenate([values[places:], values[:places]])


def _places_in_the_bar(onset: NDArray[np.int64], bars: Sequence[Bar]) -> tuple[NDArray[np.int64], ...]:
    """Each onset's ticks after the downbeat, and those of its beat."""
    table = np.array([(bar.start, bar.offset, bar.meter.beat if bar.meter else 1) for bar in bars])
    start, offset, beat = table.take(table[:, 0].searchsorted(onset, side="right") - 1, axis=0).T
    return onset - start + offset, beat
