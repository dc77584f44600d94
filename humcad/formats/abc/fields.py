"""The values of ABC's fields: text, keys, clefs, meters, tempi and lyrics."""

import html
import re
import unicodedata
from typing import NamedTuple

from humcad.formats.notation import CROTCHET, KeySignature, Marking, Setting, Words, clef, tempo, ticks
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
_SETTING = re.compile(
    r'\b(clef|middle|m|transpose|octave|stafflines|name|nm|subname|sname|snm) *= *("[^"]*"|\S+)'
)
_SYLLABLE = re.compile(r"((?:\\.|[^\s_*|\\-])+)(-?)|([_*|-])")
_MOST_PARTS = 200


class KeyField(NamedTuple):
    """The key, if one is named, and the alteration of each letter, with C as 0."""

    key: Key | None
    alters: dict[int, int]

    @property
    def signature(self) -> KeySignature:
        if self.key and self.alters == usual_alters(sharps := self.key.tonic - MODES[self.key.mode]):
            return KeySignature(sharps, self.key.mode)
        return KeySignature(0, alters=tuple(self.alters.items()))


def text(value: str) -> str:
    r"""
    >>> text(r'Gr\"u\sse &amp; caf\u00e9')
    'Grüße & café'
    """

    if "\\" not in value and "&" not in value and value.isascii():
        return value.strip()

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


def read_clef(value: str) -> tuple[Setting, int] | None:
    """The clef, and the octaves by which it moves the notes."""
    match = _CLEF.search(re.sub(r'"[^"]*"|\b(?:name|nm|subname|sname|snm) *= *[^"\s]+', "", value))
    if not match:
        return None
    if match[1] == "perc":
        return clef("X"), 0
    usual, octaves = _CLEFS[match[1].lower()], int(match[3] or 0) // 8
    return clef(usual[0], match[2] or usual[1], octaves), octaves


def read_meter(value: str) -> tuple[int, int, str]:
    """The beats, their unit and the symbol; no beats for free meter."""
    if value.upper() in ("C", "C|"):
        return (4, 4, "common") if len(value) == 1 else (2, 2, "cut")
    match = re.match(r"\(?([1-9]\d?(?:\+\d\d?){0,15})\)? */ *([1-9]\d?)\b", value)
    return (sum(map(int, match[1].split("+"))), int(match[2]), "") if match else (0, 4, "")


def read_unit(value: str) -> int:
    """The ticks of an L: field."""
    match = re.match(r"([1-9]\d{0,2}) *(?:/ *([1-9]\d{0,3}))?", value)
    if not match:
        raise InputError(f"L:{value[:20]} is not a note length")
    return ticks(4 * int(match[1]), int(match[2] or 1))


def read_tempo(value: str, unit: int) -> list[Marking]:
    """Its words, which older files do not put in quotes, and its speed."""
    quoted = re.findall('"([^"]*)"', value) or re.findall(r"^[A-Za-z][a-z][^=\d]*", value)
    marks: list[Marking] = [Words(text(words)) for words in quoted]
    beats, _, speed = re.sub('"[^"]*"', "", value).strip().rpartition("=")
    if re.fullmatch(r" *[1-9]\d{0,3}", speed):
        beat = sum(read_unit(part) for part in re.findall(r"[1-9]\d{0,2}/[1-9]\d{0,3}", beats)) or unit
        marks.append(tempo(int(speed) * beat / CROTCHET))
    return marks


def read_part_order(value: str) -> list[str]:
    """The header's P: field written out; nothing if it is prose.

    >>> "".join(read_part_order("A2.(BC)2 A")), read_part_order("Play twice")
    ('AABCBCA', [])
    """
    order = re.sub(r"[ .,]", "", value)
    order = re.sub(r"([A-Z])(\d)(?!\d)", lambda part: part[1] * int(part[2]), order[:_MOST_PARTS])
    while len(order) < _MOST_PARTS and (group := re.search(r"\(([A-Z]*)\)(\d?)", order)):
        order = order[: group.start()] + group[1] * int(group[2] or 1) + order[group.end() :]
    return list(order) if len(order) < _MOST_PARTS and re.fullmatch("[A-Z]+", order) else []


def read_syllables(value: str, in_word: bool) -> tuple[list[str], bool]:
    """A w: line, one entry a note: a syllable with its hyphens, "" for none, or "|" to move to the next bar.

    `in_word` is whether a word is unfinished, before and after.

    >>> read_syllables("lan-ter--ns of~old_ *", False)
    (['lan-', '-ter-', '', '-ns', 'of old', '', ''], False)
    """
    found: list[str] = []
    last = None
    # A typed hyphen before a space and a capital is a dash, and joins nothing.
    for word, hyphen, sign in _SYLLABLE.findall(re.sub(r"\\-(?= +[A-Z])", "—", value)):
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
