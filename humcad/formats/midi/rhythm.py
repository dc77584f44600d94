"""Quantising: a crotchet is divided as simply as its onsets allow, and a note ends where it was meant to."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from itertools import pairwise
from statistics import median_high
from typing import NamedTuple

from humcad.formats.midi.events import Played
from humcad.formats.notation import CROTCHET, Losses

# What each division of a crotchet costs, in crotchets of error on the worst-placed onset.
_DIVISIONS = {1: 0.0, 2: 0.01, 4: 0.025, 3: 0.03, 8: 0.062, 6: 0.065, 12: 0.09, 16: 0.09, 5: 0.09, 7: 0.1}
_DIVISIONS |= {24: 0.12, 32: 0.12}
# Joining two notes that were played one after the other costs this much.
_COLLISION = 0.08
# Notes struck within this many crotchets are a chord.
_TOGETHER = 0.04
# A note is played short by up to this share of the time to the next one.
_LIFT = 0.3
_FAR = 0.06
# Notes that last these shares of the time to the next were written so, with a rest.
_WRITTEN_SHARES = (2 / 3, 3 / 4, 1)
_SAME_SHARE = 0.015


class Timed(NamedTuple):
    """In the ticks of the plain model."""

    start: int
    stop: int
    midi: int


class Grid:
    """The division of each crotchet of one track."""

    def __init__(self, ticks: set[int], resolution: int) -> None:
        self.resolution = resolution
        beats: dict[int, list[float]] = defaultdict(list)
        for tick in sorted(ticks):
            beats[tick // resolution].append(tick % resolution / resolution)
        on_grid = sum(
            _exact_division([tick / resolution], resolution) in (1, 2, 3, 4, 6, 8) for tick in ticks
        )
        # A file written from notation has its onsets exact, however fine; a played one only by chance.
        notated = on_grid >= 0.7 * len(ticks)
        self.divisions = {
            beat: (notated and _exact_division(places, resolution)) or _best_division(places)
            for beat, places in beats.items()
        }

    def onset(self, tick: int) -> int:
        division = self.divisions.get(tick // self.resolution, 4)
        return round(tick * division / self.resolution) * CROTCHET // division

    def end(self, start: int, tick: int) -> int:
        """The simplest time at which a note could be meant to end. Players lift early, rarely late."""
        stop = tick / self.resolution
        beat = int(max(stop - 0.01, start / CROTCHET))
        division = self.divisions.get(beat, 1)
        finest = division if division & (division - 1) else max(division, 4)
        for parts in (1, 2, 3, 4, 6, 8, 12, 16, finest):
            if finest % parts == 0:
                end = round(stop * parts) * CROTCHET // parts
                late = min(0.15 * (end - start) / CROTCHET, 0.23) + 1 / self.resolution
                if end > start and -_TOGETHER <= end / CROTCHET - stop <= late:
                    return end
        return max(round(stop * finest + 0.2), start * finest // CROTCHET + 1) * CROTCHET // finest


def _exact_division(places: list[float], resolution: int) -> int:
    slack = min(1.01 / resolution, 0.012)
    fitting = (n for n in sorted(_DIVISIONS) if all(abs(round(at * n) / n - at) <= slack for at in places))
    return next(fitting, 0)


def _best_division(places: list[float]) -> int:
    def cost(division: int) -> float:
        slots = [round(place * division) for place in places]
        error = max(abs(slot / division - place) for slot, place in zip(slots, places, strict=True))
        joined = sum(
            slots[n] == slots[n - 1] and places[n] - places[n - 1] > 2 * _TOGETHER
            for n in range(1, len(slots))
        )
        return error + _DIVISIONS[division] + _COLLISION * joined

    return min(_DIVISIONS, key=cost)


def _without_overlaps(notes: list[Played], onsets: list[int], resolution: int) -> list[Played]:
    """Legato holds a note a little into the next. The more notes overlap, the longer an overlap may be."""
    clipped = []
    for note in notes:
        after = bisect_right(onsets, note.start + _TOGETHER * resolution)
        following = onsets[after : after + 1]
        overlap = note.stop - following[0] if following else 0
        if overlap > 0:
            later = bisect_right(onsets, following[0] + _TOGETHER * resolution)
            room = onsets[later] - following[0] if later < len(onsets) else resolution
            if overlap < min(0.9 * room, following[0] - note.start, resolution / 2):
                note = note._replace(stop=following[0])
        clipped.append(note)
    share = sum(old != new for old, new in zip(notes, clipped, strict=True)) / max(len(notes), 1)
    if not 0.25 < share <= 0.5:
        return clipped if share > 0.5 else notes
    return [
        new if old.stop - new.stop <= resolution / 5 and 8 * old.stop % resolution > 8 else old
        for old, new in zip(notes, clipped, strict=True)
    ]


def _at_full_value(notes: list[Played], onsets: list[int], resolution: int) -> list[Played]:
    """Many programs play each note for one share of its value, which leaves a long gap after a long note."""
    spans = {start: following - start for start, following in pairwise(onsets)}
    shares = [((stop - start) / spans[start], spans[start]) for start, stop, _ in notes if start in spans]
    if len(shares) < 4:
        return notes
    share = median_high(own for own, _ in shares)
    is_steady = 2 * sum(abs(own - share) < _SAME_SHARE for own, _ in shares) > len(shares)
    is_written = any(abs(own - share) < _SAME_SHARE for own in _WRITTEN_SHARES)
    # Other programs take a fixed time off long notes, whose share is then greater.
    is_fixed = any(share + _SAME_SHARE < own < 1 for own, span in shares if span >= 2 * resolution)
    if not is_steady or is_written or is_fixed or not 0.55 < share < 1:
        return notes
    full = []
    for note in notes:
        length = (note.stop - note.start) / share
        value = round(round(12 * length / resolution) * resolution / 12)
        full.append(
            note._replace(stop=note.start + value) if abs(value - length) < 2 + length / 200 else note
        )
    return full


def quantise(notes: list[Played], grid: Grid, losses: Losses) -> list[Timed]:
    onsets = {note.start: grid.onset(note.start) for note in notes}
    ticks = sorted(onsets)
    timed = []
    for played in _without_overlaps(_at_full_value(notes, ticks, grid.resolution), ticks, grid.resolution):
        start = onsets[played.start]
        if abs(start / CROTCHET - played.start / grid.resolution) > _FAR:
            losses["exact time of a note played off the beat"] += 1
        stop = grid.end(start, played.stop)
        # An end just before or after an onset is that onset.
        near = bisect_left(ticks, played.stop)
        for tick in sorted(ticks[max(near - 1, 0) : near + 1], key=lambda tick: abs(tick - played.stop)):
            span, gap = tick - played.start, tick - played.stop
            is_next = bisect_right(ticks, played.start + _TOGETHER * grid.resolution) >= near
            lift = min(span * (_LIFT if is_next else _LIFT / 2), 0.24 * grid.resolution)
            exact = stop * grid.resolution == played.stop * CROTCHET and not stop % (CROTCHET // 4)
            if onsets[tick] > start and not exact and -min(span / 4, grid.resolution / 5) <= gap <= lift:
                stop = onsets[tick]
                break
        timed.append(Timed(start, stop, played.midi))
    return timed
