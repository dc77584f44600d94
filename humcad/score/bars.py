"""Bars as written, each with its number, its meter and the place in that meter where it starts."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from typing import NamedTuple

from humcad.lookups import Memo, new_tuple
from humcad.score.meter import Meter

_NUMBER = re.compile(r"=+([0-9]{1,9})")
_NO_BARLINE = (0, None, "")


class Bar(NamedTuple):
    """The music between two barlines, or between a barline and a change of meter.

    number   as written; after a barline without one, the same as before if the bar goes on, else one more
    offset   the ticks of the meter that lie before `start`: an upbeat starts late
    line     the opening barline's line, or 0 where there is none
    closing  the barline token that ends it, or ""
    """

    start: int
    end: int
    number: int
    meter: Meter | None
    offset: int
    line: int
    closing: str


class Span(NamedTuple):
    """Written ticks that are played straight through; `end` is exclusive."""

    start: int
    end: int


def read_bars(
    barlines: Iterable[tuple[int, int, str]], meters: dict[int, Meter | None], end: int
) -> list[Bar]:
    """Bars from (tick, line, token) barlines and the meter changes by tick. There is always at least one."""
    # By tick: the line of the barline, its number and its token.
    marks: dict[int, tuple[int, int | None, str]] = dict.fromkeys([0, *meters], _NO_BARLINE)
    for time, line, token in barlines:
        number = _WRITTEN_NUMBERS[token]
        if time in marks:
            earlier_line, earlier_number, earlier_token = marks[time]
            token = earlier_token + token
            if number is None and earlier_number is not None:
                line, number = earlier_line, earlier_number
        marks[time] = line, number, token
    stops = sorted(marks)
    stops[max(bisect_left(stops, end), 1) :] = [end]

    bars: list[Bar] = []
    meter = None
    start = length = reached = 0  # how far into its meter the bar before came, if it was left unfinished
    line, number, opening = marks[0]
    for stop in stops[1:]:
        if start in meters:
            meter = meters[start]
            length = meter.length if meter else 0
        next_line, next_number, closing = marks.get(stop, _NO_BARLINE)
        offset, missing = 0, length + start - stop
        if missing > 0:
            if not bars:
                offset = missing if closing and stop < end else 0
            elif 0 < reached <= missing:
                offset = reached
            elif stop < end and ends_section(opening) and not ends_section(closing):
                offset = missing
        if number is None and bars:
            number = bars[-1].number + (bool(line) and not offset)
        elif number is None:
            number = max(next_number - 1, 0) if next_number is not None and stop < end else int(not offset)
        reached = offset + stop - start if offset < missing else 0
        bars.append(new_tuple(Bar, (start, stop, number, meter, offset, line, closing)))
        start, line, number, opening = stop, next_line, next_number, closing
    return bars


def _written_number(token: str) -> int | None:
    digits = _NUMBER.match(token)
    return int(digits[1]) if digits else None


_WRITTEN_NUMBERS = Memo(_written_number, 4096)


def ends_section(barline: str) -> bool:
    """Whether a barline token is a repeat sign, a double bar or a final one."""
    return ":" in barline or "||" in barline or "==" in barline or "!" in barline
