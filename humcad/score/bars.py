"""Bars as written, each with its number, its meter and the place in that meter where it starts."""

import re
from functools import lru_cache
from typing import NamedTuple

from humcad.score.meter import Meter

_NUMBER = re.compile(r"=+([0-9]{1,9})")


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
    barlines: list[tuple[int, int, str]], meters: list[tuple[int, Meter | None]], end: int
) -> list[Bar]:
    """Bars from (tick, line, token) barlines and (tick, meter) changes. There is always at least one."""
    openings: dict[int, tuple[int, int | None]] = {0: (0, None)}
    closings: dict[int, str] = {}
    for time, line, token in barlines:
        number = _written_number(token)
        if time in closings:
            token = closings[time] + token
            if number is None and openings[time][1] is not None:
                line, number = openings[time]
        openings[time], closings[time] = (line, number), token
    changes = dict(meters)
    for time in changes:
        openings.setdefault(time, (0, None))
    starts = sorted([time for time in openings if time < end]) or [0]

    bars: list[Bar] = []
    meter = None
    reached = 0  # how far into its meter the bar before came, if it was left unfinished
    for start, stop in zip(starts, [*starts[1:], end], strict=True):
        meter = changes.get(start, meter)
        line, number = openings[start]
        offset = 0
        missing = meter.length - (stop - start) if meter else 0
        if missing > 0:
            if not bars:
                offset = missing if stop in closings and stop < end else 0
            elif 0 < reached <= missing:
                offset = reached
            elif stop < end and ends_section(bars[-1].closing) and not ends_section(closings.get(stop, "")):
                offset = missing
        if number is None and bars:
            number = bars[-1].number + (bool(line) and not offset)
        elif number is None:
            following = openings[stop][1] if stop in openings and stop < end else None
            number = max(following - 1, 0) if following is not None else int(not offset)
        reached = offset + stop - start if offset < missing else 0
        bars.append(Bar._make((start, stop, number, meter, offset, line, closings.get(stop, ""))))
    return bars


@lru_cache(maxsize=4096)
def _written_number(token: str) -> int | None:
    match = _NUMBER.match(token)
    return int(match[1]) if match else None


def ends_section(barline: str) -> bool:
    """Whether a barline token is a repeat sign, a double bar or a final one."""
    return ":" in barline or "||" in barline or "==" in barline or "!" in barline
