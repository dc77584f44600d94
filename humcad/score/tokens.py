"""Reading one `**kern` data token. Each distinct token is read once."""

import re
from functools import lru_cache
from math import gcd
from typing import NamedTuple

from humcad.lookups import Memo, new_tuple
from humcad.theory.pitch import LETTERS, midi_number, to_fifths

# Flags of a note or rest. Other signs (articulation, ornaments) stay in its text.
REST = 1
GRACE = 2
TIED_FROM = 4  # held over from the note before, so not struck
TIED_TO = 8
FERMATA = 16
PHRASE_START = 32
PHRASE_END = 64
INVISIBLE = 128
UNPITCHED = 256
UNMEASURED = 512  # written with no value, as in chant; it counts as a crotchet
SLUR_START = 1024
SLUR_END = 2048
BAD_PITCH = 4096  # also UNPITCHED, since its pitch is unknown
BAD_VALUE = 8192  # its time has to come from the other spines

_SIGNS = {
    "r": REST,
    "q": GRACE,
    "Q": GRACE,
    "[": TIED_TO,
    "_": TIED_TO | TIED_FROM,
    "]": TIED_FROM,
    ";": FERMATA,
    "{": PHRASE_START,
    "}": PHRASE_END,
    "(": SLUR_START,
    ")": SLUR_END,
    "R": UNPITCHED,
}
_VALUE = re.compile("[0-9]+(?:%[0-9]+)?")
_LETTERS = re.compile("[a-gA-G]+")
# Beams, slurs and the like make most of the distinct tokens, and change neither value nor pitch.
_AROUND_THE_CORE = "LJKk/\\()[]{}_;'`~^<>&nXyqQtT"
_NO_PITCH = (0, 0, 0, 0)
_MOST_DIGITS = 9
_MOST_DOTS = 8
_MOST_OCTAVES = 8
_MOST_ACCIDENTALS = 3

Ratio = tuple[int, int]


class Symbol(NamedTuple):
    """A note or rest of a token. `value` is its written length in crotchets; a rest's pitch is 0."""

    value: Ratio
    midi: int
    step: int
    alter: int
    fifths: int
    flags: int
    text: str


def read_token(token: str) -> list[Symbol]:
    """The notes and rests of a token, in written order. What cannot be read is flagged.

    >>> [(s.value, s.midi) for s in read_token("4.c e-")]
    [((3, 2), 60), ((3, 2), 63)]
    """
    if token[0] in "*=!":
        return [Symbol((0, 1), 0, 0, 0, 0, REST | INVISIBLE | BAD_VALUE, token)]
    symbols: list[Symbol] = []
    for text in token.split():
        value, has_number, pitch, has_letters = _CORES[text.strip(_AROUND_THE_CORE)]
        flags = INVISIBLE if "yy" in text else 0
        for sign in text:
            if sign in _SIGNS:
                flags |= _SIGNS[sign]
        if flags & (REST | UNPITCHED):
            pitch = None
        elif has_letters and not pitch:
            flags |= UNPITCHED | BAD_PITCH
        elif not has_letters:
            if not value:
                continue
            flags |= REST | INVISIBLE
        if value is None and has_number:
            value = (1, 1)
            flags |= BAD_VALUE
        elif value is None:
            value = symbols[0].value if symbols else (1, 1)
            flags |= symbols[0].flags & (GRACE | UNMEASURED | BAD_VALUE) if symbols else UNMEASURED
        symbols.append(new_tuple(Symbol, (value, *(pitch or _NO_PITCH), flags, text)))
    return symbols


def _read_core(text: str) -> tuple[Ratio | None, bool, tuple[int, ...] | None, bool]:
    """The value and the pitch, each with whether one is written at all."""
    value, letters = read_value(text), _LETTERS.findall(text)
    pitch = _pitch(letters[0], text.count("#") - text.count("-")) if len(letters) == 1 else None
    return value, bool(value or _VALUE.search(text)), pitch, bool(letters)


_CORES = Memo(_read_core, 1 << 14)


@lru_cache(maxsize=1024)
def _pitch(letters: str, alter: int) -> tuple[int, ...] | None:
    """Its `midi`, `step`, `alter` and `fifths`; None if it is no pitch."""
    if letters.strip(letters[0]) or len(letters) > _MOST_OCTAVES or abs(alter) > _MOST_ACCIDENTALS:
        return None
    octave = 3 + len(letters) if letters.islower() else 4 - len(letters)
    step = 7 * octave + LETTERS.index(letters[0].upper())
    return midi_number(step, alter), step, alter, to_fifths(step, alter)


def read_value(text: str) -> Ratio | None:
    """The length in crotchets that a token's number and dots give, or None without usable ones.

    >>> read_value("12e"), read_value("0.d"), read_value("3%2r")
    ((1, 3), (12, 1), (8, 3))
    """
    number = _VALUE.search(text)
    return _value(number[0], text.count(".")) if number else None


@lru_cache(maxsize=1024)
def _value(number: str, dots: int) -> Ratio | None:
    reciprocal, _, factor = number.partition("%")
    factor = factor or "1"
    if max(len(reciprocal), len(factor)) > _MOST_DIGITS or dots > _MOST_DOTS or not int(factor):
        return None
    top, bottom = (4 * int(factor), int(reciprocal)) if int(reciprocal) else (4 << len(reciprocal), 1)
    top, bottom = top * ((2 << dots) - 1), bottom << dots
    common = gcd(top, bottom)
    return top // common, bottom // common
