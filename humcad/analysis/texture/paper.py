"""The texture analysis of Stravinsqi (Collins 2014, section 2.4): four tests on each window, in turn.

A window holds the notes struck in it. The paper gives no thresholds, and does not say which window labels a
moment that several cover: here it is the one whose middle is nearest.
"""

from bisect import bisect_left
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from humcad.analysis.texture.forces import counterpoint_label
from humcad.analysis.texture.stretches import (
    ACCOMPANIED,
    HOMOPHONIC,
    MONOPHONIC,
    UNLABELLED,
    Settings,
    data_lines,
)
from humcad.score.score import Score

WINDOW = 4
HOP = 1
THRESHOLDS = {MONOPHONIC: 0.95, HOMOPHONIC: 0.8, ACCOMPANIED: 0.8}


class Point(NamedTuple):
    onset: int
    midi: int
    end: int
    staff: int


def label_windows(score: Score, settings: Settings) -> Iterator[tuple[int, str, float]]:
    """The start, label and confidence of each hop in which a line of the piece falls."""
    window, hop = (
        max(round(crotchets * score.resolution), 1)
        for crotchets in (settings.window or WINDOW, settings.hop or HOP)
    )
    thresholds = {**THRESHOLDS, **settings.thresholds}
    counterpoint = counterpoint_label(score)
    points = _points(score)
    onsets = [point.onset for point in points]
    staves = sorted({point.staff for point in points}, reverse=True)
    last_window = max(-((window - score.end) // hop), 0)
    tested: dict[tuple[int, int], tuple[str, float]] = {}
    for step in dict.fromkeys(tick // hop for tick in data_lines(score)):
        start = min(max(step - max(window - hop, 0) // (2 * hop), 0), last_window) * hop
        first, stop = bisect_left(onsets, start), bisect_left(onsets, start + window)
        if (first, stop) not in tested:
            tested[first, stop] = _test(points[first:stop], staves, thresholds, counterpoint)
        yield step * hop, *tested[first, stop]


def _points(score: Score) -> list[Point]:
    """The struck notes with their ties joined, by onset and from the top down."""
    notes = score.note_table
    points = map(Point, notes.onset, notes.midi, notes.end, notes.part)
    return sorted(points, key=lambda point: (point.onset, -point.midi))


def _test(
    points: list[Point], staves: list[int], thresholds: Mapping[str, float], counterpoint: str
) -> tuple[str, float]:
    if not points:
        return UNLABELLED, 0.0
    if (single := _singleness(points)) >= thresholds[MONOPHONIC]:
        return MONOPHONIC, single
    skyline, accompaniment = _peel(points)
    if (together := _shared_onsets(skyline, accompaniment)) >= thresholds[HOMOPHONIC]:
        return HOMOPHONIC, together
    by_staff = [[point for point in points if point.staff == staff] for staff in staves]
    busier = len(by_staff[0]) / (3 * len(by_staff[1])) if len(staves) > 1 and by_staff[1] else 0.0
    if (led := max(_shared_onsets(*_peel(accompaniment)), busier)) >= thresholds[ACCOMPANIED]:
        return ACCOMPANIED, min(led, 1.0)
    if (linear := min(_singleness(staff) for staff in by_staff if staff)) >= thresholds[MONOPHONIC]:
        return counterpoint, linear
    return UNLABELLED, 0.0


def _peel(points: list[Point]) -> tuple[list[Point], list[Point]]:
    """The notes that are the highest sounding when they are struck, and the others."""
    skyline: list[Point] = []
    others: list[Point] = []
    sounding: list[Point] = []
    for point in points:
        sounding = [held for held in sounding if held.end > point.onset]
        (others if any(held.midi > point.midi for held in sounding) else skyline).append(point)
        sounding.append(point)
    return skyline, others


def _singleness(points: list[Point]) -> float:
    return len({point[:2] for point in _peel(points)[0]}) / len({point[:2] for point in points})


def _shared_onsets(upper: list[Point], lower: list[Point]) -> float:
    above, below = {point.onset for point in upper}, {point.onset for point in lower}
    return len(above & below) / max(len(above), len(below), 1)
