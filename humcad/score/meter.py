"""Meters, and the weight of each place in a bar as music21's `beatStrength` gives it."""

import re
from functools import lru_cache
from typing import NamedTuple

from humcad.score.tokens import read_value

_METER = re.compile(r"\*M([0-9]{1,3}(?:\+[0-9]{1,3}){0,20})/([0-9]{1,3}(?:%[1-9][0-9]?)?)")
OFF_GRID_STRENGTH = 0.0625


class Meter(NamedTuple):
    """`length` and `beat` are in ticks; a compound meter's beat is dotted."""

    name: str
    numerator: int
    length: int
    beat: int
    strengths: tuple[float, ...]

    @property
    def is_compound(self) -> bool:
        return self.beat * self.numerator > 2 * self.length

    def strength(self, position: int) -> float:
        """The weight, from 1 down to 1/16, of a place that is `position` ticks into the bar."""
        slot, remainder = divmod(position % self.length * len(self.strengths), self.length)
        return OFF_GRID_STRENGTH if remainder else self.strengths[slot]


@lru_cache(maxsize=256)
def read_meter(token: str, resolution: int) -> Meter | None:
    """The meter of an `*M` record; None for a free one such as `*MX`."""
    match = _METER.fullmatch(token)
    unit = read_value(match[2]) if match else None
    if not match or not unit:
        return None
    numerator = sum(map(int, match[1].split("+")))
    compound = numerator % 3 == 0 and numerator > 3
    beats = numerator // 3 if compound else numerator
    length = numerator * unit[0] * resolution // unit[1]
    if not length or length < beats:
        return None
    return Meter(token[2:], numerator, length, length // beats, _strengths(beats, compound))


def _strengths(beats: int, compound: bool) -> tuple[float, ...]:
    """The bar is divided three times, and each level weighs half as much as the one above."""
    if compound:
        divisions = (2, beats // 2, 3) if beats in (4, 8, 16) else (beats, 3, 2)
    else:
        divisions = (2, 2, 2) if beats in (1, 2, 4, 8, 16, 32) else (beats, 2, 2)
    _, second, third = divisions
    return tuple(
        1.0 if not slot else 0.5 if slot % (second * third) == 0 else 0.25 if slot % third == 0 else 0.125
        for slot in range(divisions[0] * second * third)
    )
