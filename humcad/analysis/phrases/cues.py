"""What the phrase network may know of the notes of many melodies, as one array for each cue."""

from collections.abc import Iterable, Sequence
from itertools import chain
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
    keys = list(chain.from_iterable(melody.key for melody in melodies))
    distinct = {key: 2 * key.tonic + key.is_minor for key in set(keys)}
    tonic, minor = np.divmod(_joined([map(distinct.__getitem__, keys)]), 2)

    # Ticks are far below 2**53 in all but contrived pieces, so floats hold them exactly.
    bars = np.array([row for melody in melodies for row in _describe(melody.score.bars)], np.float64)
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
        fermata=_joined(melody.fermata for melody in melodies) > 0,
        slurred=_joined(map(_slurred, melodies)) > 0,
    )


def _joined(lists: Iterable[Iterable[int]]) -> Column:
    return np.fromiter(chain.from_iterable(lists), np.int64)


def _describe(bars: list[Bar]) -> list[tuple[int, ...]]:
    """Start, downbeat, whole bars before, length, beat, compound and closing barline of each bar."""
    rows: list[tuple[int, ...]] = []
    count = reach = length = 0
    for start, end, _, meter, offset, _, closing in bars:
        if reach > offset:  # otherwise this bar completes the one before
            count += -(-reach // length)
        reach = offset + end - start
        length = meter.length if meter else max(reach, 1)
        kind = (
            REPEAT_BARLINE if ":" in closing else DOUBLE_BARLINE if ends_section(closing) else bool(closing)
        )
        beat, compound = (meter.beat, meter.is_compound) if meter else (0, False)
        rows.append((start, start - offset, count, length, beat, compound, kind))
    return rows


def _slurred(melody: Melody) -> list[bool]:
    flags = melody.score.events.flags
    slurred = [False] * len(melody.event)
    if any(map((SLUR_START).__and__, flags)):
        opened = None
        for note, (first, last) in enumerate(zip(melody.event, melody.last_event, strict=True)):
            signs = flags[first] | flags[last]
            if signs & SLUR_END and opened is not None:
                slurred[opened:note] = [True] * (note - opened)
                opened = None
            elif signs & SLUR_END:
                continue
            if signs & SLUR_START:
                opened = note
    return slurred
