"""Time signatures that are signs: common time, cut time and mensurations.

Under a `*met` record verovio loses the beat, and with it the labels' places, and often draws nothing. So it
is given plain meters, and their numbers are exchanged for the sign in the finished picture.
"""

import re
from bisect import bisect_left
from functools import lru_cache
from importlib.util import find_spec
from math import gcd
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement

from humcad.score.score import Score

# SMuFL's code points.
_GLYPHS = {"c": "E08A", "c|": "E08B", "O.": "E910", "O": "E911", "O|": "E912", "O|.": "E913", "C.": "E914"}
_GLYPHS |= {"C": "E915", "Cr": "E916", "C|.": "E917", "C|": "E918", "C|r": "E919"}
_SIGN = re.compile(r"([cCoO]?)([|.r]*)([0-9]{0,2})(?:/([0-9]{1,2}))?")
_METER = re.compile(r"\*M([0-9]+)/[0-9]+(%[0-9]+)?")
_SCALE, _DIGIT_SCALE = 0.72, 0.5
_SIGN_WIDTH, _DIGIT_WIDTH, _SPACE = 520, 430, 180


class TimeSigns:
    """`records` has the interpretations to give verovio in place of those written, by (line, track)."""

    def __init__(self, score: Score) -> None:
        self.records: dict[tuple[int, int], str] = {}
        self._changes = [self._read(score, part) for part in range(len(score.parts))]

    def _read(self, score: Score, part: int) -> list[tuple[int, str]]:
        """The (tick, sign) of each time signature in the part; the sign is empty where numbers are right."""
        track, records = score.parts[part], score.records[part]
        signs, meters = {}, {}
        for line, token in records:
            if meter := _METER.match(token):
                # A unit that is a triplet, as in *M3/3%2, is shown by its count.
                signs[score.times[line]] = meter[1] if meter[2] else ""
                meters[score.times[line]] = line
                if meter[2]:
                    self.records[line, track] = _plain_meter(score, line, "")
        for line, token in records:
            if token.startswith("*met("):
                sign, time = token[5:].rstrip(")"), score.times[line]
                self.records[line, track] = "*"
                if sign and _SIGN.fullmatch(sign):
                    signs[time] = sign
                    self.records[meters.get(time, line), track] = _plain_meter(score, line, sign)
        return sorted(signs.items())

    def first_from(self, part: int, time: int) -> str:
        """The sign of the part's first time signature at or after this tick."""
        changes = self._changes[part]
        place = bisect_left(changes, (time, ""))
        return changes[place][1] if place < len(changes) else ""


def _plain_meter(score: Score, line: int, sign: str) -> str:
    """A meter as long as the bar; for a sign with a number beside it, one with the room of two digits."""
    meter, whole = score.bar_at(score.times[line]).meter, 4 * score.resolution
    length = meter.length if meter else whole
    count, unit = (each // gcd(length, whole) for each in (length, whole))
    while count < 10 and re.match(r"[cCoO][|.r]*[0-9]", sign):
        count, unit = 2 * count, 2 * unit
    return f"*M{count}/{unit}"


def draw_sign(group: Element, sign: str, x: int, middle: int) -> list[str]:
    """Draw the sign in place of the group's numbers. Returns the glyphs that it uses."""
    parts = _SIGN.fullmatch(sign)
    if not parts:
        return []
    letter, marks, upper, lower = parts.groups("")
    marks = "".join(mark for mark in "|.r" if mark in marks)
    glyph = _GLYPHS.get(letter + marks) or _GLYPHS.get(letter.upper() + marks) or _GLYPHS.get(letter.upper())
    placed = [(glyph, x, middle - _SPACE * bool(lower and not upper), _SCALE)] if glyph else []
    beside = bool(glyph and upper)
    scale = _DIGIT_SCALE if beside else _SCALE
    left = x + round(_SIGN_WIDTH * _SCALE) * beside
    for digits, y in ((upper, middle - _SPACE * bool(lower)), (lower, middle + _SPACE)):
        for place, digit in enumerate(digits):
            placed.append(("E08" + digit, left + round(place * _DIGIT_WIDTH * scale), y, scale))
    if placed:
        group[:] = []
    for code, own_x, y, size in placed:
        SubElement(group, "use", href="#" + code, transform=f"translate({own_x}, {y}) scale({size}, {size})")
    return [code for code, *_ in placed]


@lru_cache
def glyph_definition(code: str) -> str:
    """From verovio's own font, without loading the library."""
    spec = find_spec("verovio")
    assert spec and spec.origin
    return (Path(spec.origin).parent / "data" / "Leipzig" / f"{code}.xml").read_text("utf-8").strip()
