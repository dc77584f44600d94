"""What the phrase network may know of the notes of many melodies, as one array for each cue."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain, groupby
from struct import pack
from typing import NamedTuple, TypeAlias

import numpy as np

from humcad.models.arrays import Array
from humcad.score.bars import ends_section
from humcad.score.melody import Melody
from humcad.score.meter import Meter
from humcad.score.signs import ORNAMENTS
from humcad.score.singers import named_as_voices
from humcad.score.tokens import GRACE, SLUR_END, SLUR_START

Column: TypeAlias = Array

_SLUR = SLUR_START | SLUR_END

NO_BARLINE, BARLINE, DOUBLE_BARLINE, REPEAT_BARLINE = range(4)
UNKNOWN_MODE, MAJOR, MINOR = range(3)
# How a melody is performed. Only training knows one to be played.
UNKNOWN_KIND, SUNG, SONGLIKE, PLAYED = range(4)


class NoteCues(NamedTuple):
    """One entry for each struck note. Times are in crotchets.

    degree   fifths above the tonic
    bars     the onset in bars, such that every downbeat is a whole number
    beats    the beats in its bar, or 0 without a meter
    barline  the strongest one between this onset and the next
    slurred  whether a slur leads on to the next note
    ornament 1 for a trill, mordent or turn, plus 2 after a grace note
    voice    SUNG if the part is named as a singer's, else UNKNOWN_KIND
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
    ornament: Column
    voice: Column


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

    bars = _BarColumns(melodies)
    # Complex numbers sort as pairs, here of melody and tick, so one search finds every bar's first note.
    number = np.arange(len(melodies))
    firsts = (number.repeat(lengths) + 1j * onset).searchsorted(number.repeat(bars.counts) + 1j * bars.start)
    bar = np.arange(len(firsts)).repeat(np.diff(firsts, append=len(onset)))
    bar_length, beat = bars.length[bar], bars.beat[bar]
    strongest = np.maximum.reduceat(bars.closing, bar)
    crosses = np.append(bar[1:] != bar[:-1], True)
    crosses[np.cumsum(lengths) - 1] = False

    return NoteCues(
        onset=onset / resolution,
        end=_joined(melody.end for melody in melodies) / resolution,
        midi=_joined(melody.midi for melody in melodies),
        degree=_joined(melody.fifths for melody in melodies) - tonic,
        mode=minor + MAJOR,
        bars=bars.before[bar] + (onset - bars.downbeat[bar]) / bar_length,
        beats=np.where(beat > 0, np.rint(bar_length / np.maximum(beat, 1)), 0).astype(np.int64),
        beat_length=beat / resolution,
        compound=bars.compound[bar] > 0,
        barline=crosses * strongest,
        fermata=_flags(melody.fermata for melody in melodies),
        slurred=_flags(map(_slurred, melodies)),
        ornament=np.frombuffer(b"".join(map(_ornaments, melodies)), np.int8),
        voice=np.array(list(map(_is_named_as_voice, melodies)), np.int8).repeat(lengths),
    )


def _joined(lists: Iterable[Sequence[int]]) -> Column:
    return np.frombuffer(b"".join(pack(f"{len(each)}q", *each) for each in lists), np.int64)


def _flags(lists: Iterable[list[bool]]) -> Column:
    return np.frombuffer(b"".join(map(bytes, lists)), bool)


class _BarColumns:
    """The bars of all the melodies, in ticks. `before` counts the whole bars before each in its melody."""

    def __init__(self, melodies: Sequence[Melody]) -> None:
        own = [melody.score.bars for melody in melodies]
        self.counts = np.array(list(map(len, own)))
        starts, ends, _, meters, offsets, _, closings = zip(*chain.from_iterable(own), strict=True)
        self.start, end, offset, self.closing = _joined(
            [starts, ends, offsets, list(map(_barline, closings))]
        ).reshape(4, -1)
        runs = np.array([(*_measure(meter), len(list(run))) for meter, run in groupby(meters)])
        length, self.beat, self.compound = runs[:, :3].repeat(runs[:, 3], axis=0).T
        self.downbeat = self.start - offset
        reach = end - self.downbeat
        self.length = np.where(length > 0, length, reach.clip(1))
        # A bar that starts as far into the meter as the one before came only completes it.
        passed = np.append(0, -(-reach // self.length)[:-1] * (reach[:-1] > offset[1:])).cumsum()
        self.before = passed - passed[self.counts.cumsum() - self.counts].repeat(self.counts)


def _measure(meter: Meter | None) -> tuple[int, int, bool]:
    return (meter.length, meter.beat, meter.is_compound) if meter else (0, 0, False)


@lru_cache(maxsize=4096)
def _barline(token: str) -> int:
    if ends_section(token):
        return REPEAT_BARLINE if ":" in token else DOUBLE_BARLINE
    return BARLINE if token else NO_BARLINE


def _is_named_as_voice(melody: Melody) -> bool:
    return melody.part in named_as_voices(melody.score.records)


def _ornaments(melody: Melody) -> bytearray:
    events = melody.score.events
    found = bytearray(len(melody.event))
    written = "".join(events.text)
    if melody.score.flags_used & GRACE or any(map(written.__contains__, ORNAMENTS)):
        graced = {(events.part[n], events.onset[n]) for n, flags in enumerate(events.flags) if flags & GRACE}
        for note, event in enumerate(melody.event):
            has_sign = not ORNAMENTS.keys().isdisjoint(events.text[event])
            found[note] = has_sign + 2 * ((events.part[event], events.onset[event]) in graced)
    return found


def _slurred(melody: Melody) -> list[bool]:
    slurred = [False] * len(melody.event)
    if not melody.score.flags_used & SLUR_START:
        return slurred
    flags = melody.score.events.flags
    opened = -1
    for note, (first, last) in enumerate(zip(melody.event, melody.last_event, strict=True)):
        if signs := (flags[first] | flags[last]) & _SLUR:
            closes = signs & SLUR_END and opened >= 0
            if closes:
                slurred[opened:note] = [True] * (note - opened)
                opened = -1
            # A slur that starts and ends on one note lies along a tie.
            if signs & SLUR_START and (closes or not signs & SLUR_END):
                opened = note
    return slurred
