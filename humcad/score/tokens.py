"""Reading one `**kern` data token. Each distinct token is read once."""

import re
from math import gcd
from typing import NamedTuple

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
    "yy": INVISIBLE,
    "R": UNPITCHED,
}
_VALUE = re.compile(r"([0-9]+)(?:%([0-9]+))?")
_PITCH = re.compile(r"([a-gA-G])\1*")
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
        value = read_value(text)
        flags = 0
        for sign, flag in _SIGNS.items():
            if sign in text:
                flags |= flag
        pitch = _PITCH.search(text)
        if not (pitch or value or flags & (REST | UNPITCHED)):
            continue
        if not pitch and not flags & REST:
            flags |= UNPITCHED if flags & UNPITCHED else REST | INVISIBLE
        if value is None and _VALUE.search(text):
            value = (1, 1)
            flags |= BAD_VALUE
        elif value is None:
            value = symbols[0].value if symbols else (1, 1)
            flags |= symbols[0].flags & (GRACE | UNMEASURED | BAD_VALUE) if symbols else UNMEASURED
        if not pitch or flags & (REST | UNPITCHED):
            symbols.append(Symbol(value, 0, 0, 0, 0, flags, text))
            continue
        letters, alter = pitch[0], text.count("#") - text.count("-")
        if _PITCH.search(text, pitch.end()) or len(letters) > _MOST_OCTAVES or abs(alter) > _MOST_ACCIDENTALS:
            symbols.append(Symbol(value, 0, 0, 0, 0, flags | UNPITCHED | BAD_PITCH, text))
            continue
        octave = 3 + len(letters) if letters.islower() else 4 - len(letters)
        step = 7 * octave + LETTERS.index(letters[0].upper())
        symbols.append(
            Symbol(value, midi_number(step, alter), step, alter, to_fifths(step, alter), flags, text)
        )
    return symbols


def read_value(text: str) -> Ratio | None:
    """The length in crotchets that a token's number and dots give, or None without usable ones.

    >>> read_value("12e"), read_value("0.d"), read_value("3%2r")
    ((1, 3), (12, 1), (8, 3))
    """
    number = _VALUE.search(text)
    if not number:
        return None
    reciprocal, factor, dots = number[1], number[2] or "1", text.count(".")
    if max(len(reciprocal), len(factor)) > _MOST_DIGITS or dots > _MOST_DOTS or not int(factor):
        return None
    top, bottom = (4 * int(factor), int(reciprocal)) if int(reciprocal) else (4 << len(reciprocal), 1)
    top, bottom = top * ((2 << dots) - 1), bottom << dots
    common = gcd(top, bottom)
    return top // common, bottom // common
