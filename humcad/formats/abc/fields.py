"""The values of ABC's fields: text, keys, clefs, meters, tempi and lyrics."""

import html
import re
import unicodedata
from fractions import Fraction
from typing import NamedTuple

from music21 import clef, meter, tempo

from humcad.formats.signs import usual_alters
from humcad.humdrum.errors import InputError
from humcad.theory.keys import MODES, Key
from humcad.theory.pitch import LETTERS, to_fifths

ACCIDENTALS = {"^^": 2, "^": 1, "=": 0, "_": -1, "__": -2}
_ACCENTS = dict(zip("`'^~\"cuvH", "\u0300\u0301\u0302\u0303\u0308\u0327\u0306\u030c\u030b", strict=True))
_LETTERS = {"ss": "ß", "ae": "æ", "AE": "Æ", "oe": "œ", "OE": "Œ", "aa": "å", "AA": "Å", "/o": "ø", "/O": "Ø"}
_ESCAPE = re.compile(rf"\\(?:u([0-9a-fA-F]{{4}})|({'|'.join(_LETTERS)})|([`'^~\"cuvH])([A-Za-z])|([\\%&]))")
_MODES = {"": "major", "maj": "major", "m": "minor", "min": "minor"} | {m: m for m in MODES if len(m) == 3}
_KEY = re.compile(r"([A-G])([#b♯♭]?) *((?:maj|min|ion|dor|phr|lyd|mix|aeo|loc)[a-z]*|m\b)?", re.IGNORECASE)
_CLEFS = {"treble": "G2", "bass": "F4", "alto": "C3", "tenor": "C4", "baritone": "F3", "soprano": "C1"}
_CLEFS |= {"mezzo": "C2", "g": "G2", "f": "F4", "c": "C3"}
_CLEF = re.compile(
    r"(?:clef *= *|(?<![\w=])(?=[a-z]{4}))"
    r"(treble|bass|alto|tenor|baritone|soprano|mezzo|perc|[GFC])([1-5]?)([+-]8)?"
)
_SETTING = re.compile(r'\b(clef|middle|m|transpose|octave|stafflines|name|nm) *= *("[^"]*"|\S+)')
_SYLLABLE = re.compile(r"((?:\\.|[^\s_*|\\-])+)(-?)|([_*|-])")


class KeyField(NamedTuple):
    """The key, if one is named, and the alteration of each letter, with C as 0."""

    key: Key | None
    alters: dict[int, int]


def text(value: str) -> str:
    r"""
    >>> text(r'Gr\"u\sse &amp; caf\u00e9')
    'Grüße & café'
    """

    def letter(escape: re.Match[str]) -> str:
        code, ligature, accent, base, literal = escape.groups()
        if code:
            return chr(int(code, 16)).encode(errors="replace").decode()
        return literal or (_LETTERS[ligature] if ligature else base + _ACCENTS[accent])

    unescaped = re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), _ESCAPE.sub(letter, value))
    return unicodedata.normalize("NFC", unescaped.strip())


def settings(value: str) -> dict[str, str]:
    return {name: setting.strip('"') for name, setting in _SETTING.findall(value)}


def read_signature(value: str) -> KeyField | None:
    """None where a K: field only changes the clef."""
    value = _SETTING.sub("", _CLEF.sub("", value)).strip()
    if not value:
        return None
    if value.lower().startswith(("none", "hp")):
        return KeyField(None, {} if value[0] in "nN" else {0: 1, 3: 1})
    match = _KEY.match(value)
    if not match:
        raise InputError(f"K:{value[:20]} is not a key")
    tonic = to_fifths(LETTERS.index(match[1].upper()), (match[2] in ("#", "♯")) - (match[2] in ("b", "♭")))
    named = Key(tonic, _MODES[(match[3] or "").lower()[:3]])
    alters = usual_alters(0 if "exp" in value else tonic - MODES[named.mode])
    for sign, letter in re.findall(r"(\^\^|__|[\^_=])([A-Ga-g])", value[match.end() :]):
        alters[LETTERS.index(letter.upper())] = ACCIDENTALS[sign]
    return KeyField(named, {letter: alter for letter, alter in alters.items() if alter})


def read_clef(value: str) -> clef.Clef | None:
    match = _CLEF.search(re.sub('"[^"]*"', "", value))
    if not match:
        return None
    if match[1] == "perc":
        return clef.PercussionClef()
    usual = _CLEFS[match[1].lower()]
    return clef.clefFromString(usual[0] + (match[2] or usual[1]), octaveShift=int(match[3] or 0) // 8)


def read_meter(value: str) -> meter.TimeSignature | None:
    """None for free meter."""
    if value.upper() in ("C", "C|"):
        return meter.TimeSignature("common" if len(value) == 1 else "cut")
    match = re.match(r"\(?([1-9]\d?(?:\+\d\d?)*)\)? */ *([1-9]\d?)\b", value)
    return meter.TimeSignature(f"{sum(map(int, match[1].split('+')))}/{match[2]}") if match else None


def read_unit(value: str) -> Fraction:
    """The crotchets of an L: field."""
    match = re.match(r"([1-9]\d{0,2}) *(?:/ *([1-9]\d{0,3}))?", value)
    if not match:
        raise InputError(f"L:{value[:20]} is not a note length")
    return Fraction(4 * int(match[1]), int(match[2] or 1))


def read_tempo(value: str, unit: Fraction) -> tempo.MetronomeMark | None:
    beats, _, speed = re.sub('"[^"]*"', "", value).strip().rpartition("=")
    if not re.fullmatch(r" *[1-9]\d{0,3}", speed):
        return None
    beat = sum(read_unit(part) for part in re.findall(r"[1-9]\d*/[1-9]\d*", beats)) or unit
    return tempo.MetronomeMark(numberSounding=float(int(speed) * beat))


def read_syllables(value: str, in_word: bool) -> tuple[list[str], bool]:
    """A w: line, one entry a note: a syllable with its hyphens, "" for none, or "|" to move to the next bar.

    `in_word` is whether a word is unfinished, before and after.

    >>> read_syllables("lan-ter--ns of~old_ *", False)
    (['lan-', '-ter-', '', '-ns', 'of old', '', ''], False)
    """
    found: list[str] = []
    last = None
    for word, hyphen, sign in _SYLLABLE.findall(value):
        if word:
            word = text(re.sub(r"(?<!\\)~", " ", word).replace("\\-", "-"))
            last = len(found)
            found.append("-" * in_word + word + hyphen)
            in_word = bool(hyphen)
            continue
        if sign == "-" and last is not None and not in_word:
            found[last] += "-"
            in_word = True
        found.append("|" * (sign == "|"))
    return found, in_word
