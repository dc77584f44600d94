"""The time in a MusicXML measure, exact even where the file rounds tuplets to whole divisions."""

import re
from fractions import Fraction

from humcad.formats.notation import CROTCHET, ticks
from humcad.humdrum.errors import InputError

_NUMBER = re.compile(r"\+?[0-9]{1,9}(\.[0-9]{0,20})?")
_REMEMBERED = 256


class MeasureClock:
    """`now` is exact. `drift` is how far the file's own sum of durations is ahead of it."""

    def __init__(self) -> None:
        self.divisions = Fraction(1)
        self.division = CROTCHET
        self.lengths: dict[str, int] = {}
        self.start_measure()

    def start_measure(self) -> None:
        self.now = self.drift = 0
        # The exact time of each place that the file has reached, by the file's sum.
        self.places = {0: 0}

    def set_divisions(self, text: str) -> None:
        self.divisions = _decimal(text, "divisions")
        if not self.divisions:
            raise InputError(f"<divisions> cannot be {text[:20]!r}")
        self.division = ticks(self.divisions.denominator, self.divisions.numerator)
        self.lengths = {}

    def length(self, text: str) -> int:
        if (known := self.lengths.get(text)) is None:
            crotchets = _decimal(text, "duration") / self.divisions
            known = self.lengths[text] = ticks(*crotchets.limit_denominator(1 << 20).as_integer_ratio())
        return known

    def offset(self, text: str | None) -> int:
        """Now, or as far from it as an <offset> says."""
        size = (text or "").strip().removeprefix("-")
        if not text or not _NUMBER.fullmatch(size):
            return self.now
        return self.now + self.length(size) * (-1 if "-" in text else 1)

    def unrounded(self, given: int, written: int) -> int:
        return written if abs(written - given) < min(2 * self.division, written // 4) else given

    def advance(self, given: int, exact: int) -> None:
        self.now += exact
        self.drift += given - exact
        self.places.setdefault(self.now + self.drift, self.now)

    def move(self, distance: int) -> None:
        """A <backup> or <forward> that misses an earlier place by no more than the drift is meant for it."""
        target = max(self.now + self.drift + distance, 0)
        near = target
        if self.drift and target not in self.places:
            recent = (place for place, _ in zip(reversed(self.places), range(_REMEMBERED), strict=False))
            near = min((0, *recent), key=lambda place: abs(place - target))
        self.now = self.places.get(near, target) if abs(near - target) <= abs(self.drift) else target
        self.drift = target - self.now if near == target else 0


def _decimal(text: str, tag: str) -> Fraction:
    if not _NUMBER.fullmatch(text.strip()):
        raise InputError(f"<{tag}> cannot be {text[:20]!r}")
    return Fraction(text.strip())
