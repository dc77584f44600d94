"""What the phrase network may know of the notes of many melodies, as one array for each cue."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain, groupby
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from humcad.score.bars import Bar, ends_section
from humcad.score.melody import Melody
from humcad.score.tokens import SLUR_END, SLUR_START

Column = NDArray[Any]

NO_BARLINE, BARLINE, DOUBLE_BARLINE, REPEAT_BARLINE = range(4)
UNKNOWN_MODE, MAJOR, MINOR = range(3)


class NoteCues(NamedTuple):
    """One entry for each struck note. Times are in crotchets.

    degree   fifths above the tonic
    bars     the onset in bars, such that every downbeat is a whole number
    beats    the beats in its bar, or 0 without a meter
    barline  the strongest one between this onset and the next
    slurred  whether a slur leads on to the next note
    """

    onset: Column
    end: Column
    midi: Column
    degree: Column
    mode: Column
    bars: Column
    beats: Column
    beat_length: Column
    compound: Column
    barline: Column
    fermata: Column
    slurred: Column


def read_note_cues(melodies: Sequence[Melody]) -> NoteCues:
    """The cues of these melodies, one after the other. None may be empty."""
    lengths = [len(melody.onset) for melody in melodies]
    resolution = np.repeat([melody.score.resolution for melody in melodies], lengths)
    onset = _joined(melody.onset for melody in melodies)
    runs = [
        (key.tonic, key.is_minor, len(list(run))) for melody in melodies for key, run in groupby(melody.key)
    ]
    keys = np.array(runs)
    tonic, minor = keys[:, :2].repeat(keys[:, 2], axis=0).T

    # Ticks are far below 2**53 in all but contrived pieces, so floats hold them exactly.
    described = chain.from_iterable(_describe(melody.score.bars) for melody in melodies)
    bars = np.fromiter(described, np.float64).reshape(-1, 7)
    bar = np.empty(len(onset), np.intp)
    first_note = first_bar = 0
    for melody, length in zip(melodies, lengths, strict=True):
        starts, notes = melody.score.bar_starts, slice(first_note, first_note + length)
        bar[notes] = bars[first_bar : first_bar + len(starts), 0].searchsorted(onset[notes], "right")
        bar[notes] += first_bar - 1
        first_note, first_bar = first_note + length, first_bar + len(starts)
    _, downbeat, count, bar_length, beat, compound, _ = bars[bar].T
    strongest = np.maximum.reduceat(bars[:, -1], bar)
    crosses = np.append(bar[1:] != bar[:-1], True)
    crosses[np.cumsum(lengths) - 1] = False

    return NoteCues(
        onset=onset / resolution,
        end=_joined(melody.end for melody in melodies) / resolution,
        midi=_joined(melody.midi for melody in melodies),
        degree=_joined(melody.fifths for melody in melodies) - tonic,
        mode=minor + MAJOR,
        bars=count + (onset - downbeat) / bar_length,
        beats=np.where(beat > 0, np.rint(bar_length / np.maximum(beat, 1)), 0).astype(np.int64),
        beat_length=beat / resolution,
        compound=compound > 0,
        barline=(crosses * strongest).astype(np.int64),
        fermata=_flags(melody.fermata for melody in melodies),
        slurred=_flags(map(_slurred, melodies)),
    )


def _joined(lists: Iterable[Iterable[int]]) -> Column:
    return np.fromiter(chain.from_iterable(lists), np.int64)


def _flags(lists: Iterable[list[bool]]) -> Column:
    return np.frombuffer(b"".join(map(bytes, lists)), bool)


def _describe(bars: list[Bar]) -> list[int]:
    """Start, downbeat, whole bars before, length, beat, compound and closing barline of each bar."""
    numbers: list[int] = []
    count = reach = length = 0
    for start, end, _, meter, offset, _, closing in bars:
        if reach > offset:  # otherwise this bar completes the one before
            count += -(-reach // length)
        reach = offset + end - start
        length = meter.length if meter else max(reach, 1)
        beat, compound = (meter.beat, meter.is_compound) if meter else (0, False)
        numbers += (start, start - offset, count, length, beat, compound, _barline(closing))
    return numbers


@lru_cache(maxsize=4096)
def _barline(token: str) -> int:
    if ends_section(token):
        return REPEAT_BARLINE if ":" in token else DOUBLE_BARLINE
    return BARLINE if token else NO_BARLINE


def _slurred(melody: Melody) -> list[bool]:
    slurred = [False] * len(melody.event)
    if not melody.score.flags_used & SLUR_START:
        return slurred
    flags = melody.score.events.flags
    opened = -1
    for note, (first, last) in enumerate(zip(melody.event, melody.last_event, strict=True)):
        if signs := flags[first] | flags[last]:
            closes = signs & SLUR_END and opened >= 0
            if closes:
                slurred[opened:note] = [True] * (note - opened)
                opened = -1
            # A slur that starts and ends on one note lies along a tie.
            if signs & SLUR_START and (closes or not signs & SLUR_END):
                opened = note
    return slurred
