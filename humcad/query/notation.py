"""The C@merata task's way to write a passage: bars as numbered, and offsets in divisions of a crotchet."""

from math import gcd
from typing import NamedTuple

from humcad.query.search.sheet import Sheet

_FREE_METER = "4/4"


class BarPosition(NamedTuple):
    """`offset` counts units from 1 in its bar, and `meter` is such as "3/4"."""

    meter: str
    divisions: int
    bar: int
    offset: int


class Written(NamedTuple):
    """From the first unit of a passage to its last, inclusive."""

    start: BarPosition
    end: BarPosition

    def __str__(self) -> str:
        start, end = self
        meters = start.meter if start.meter == end.meter else f"{start.meter},{end.meter}"
        return f"[{meters},{start.divisions},{start.bar}:{start.offset}-{end.bar}:{end.offset}]"


def coarsest_divisions(sheet: Sheet, start: int, end: int) -> int:
    """The fewest divisions of a crotchet with which both ends of a passage can be written."""
    resolution = sheet.score.resolution
    first, last = sheet.bars[sheet.bar_index(start)], sheet.bars[sheet.bar_index(max(start, end - 1))]
    return resolution // gcd(resolution, start - first.start, end - last.start)


def written(sheet: Sheet, start: int, end: int, divisions: int) -> Written:
    """A passage that does not fit the divisions is widened until it does."""
    resolution = sheet.score.resolution
    points = []
    for time in (start, max(start, end - 1)):
        bar, meter = sheet.bars[sheet.bar_index(time)], sheet.score.bar_at(time).meter
        offset = (time - bar.start) * divisions // resolution + 1
        points.append(BarPosition(meter.name if meter else _FREE_METER, divisions, bar.number, offset))
    return Written(*points)
