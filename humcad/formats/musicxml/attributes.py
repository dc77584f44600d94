"""MusicXML's keys, meters, clefs and transpositions."""

import re
from fractions import Fraction
from math import lcm
from xml.etree.ElementTree import Element

from humcad.formats import notation
from humcad.formats.containers import number
from humcad.formats.notation import KeySignature, Losses, Setting, Transposition
from humcad.humdrum.errors import InputError
from humcad.theory.pitch import LETTERS


def read_letter(text: str | None, tag: str = "step") -> int:
    letter = (text or "").strip().upper()
    if len(letter) != 1 or letter not in LETTERS:
        raise InputError(f"<{tag}> cannot be {letter[:20]!r}")
    return LETTERS.index(letter)


def read_alter(text: str | None, losses: Losses) -> int:
    """Without any fraction of a semitone."""
    text = (text or "").strip()
    if not re.fullmatch(r"([+-]?([0-3](\.[0-9]{0,20})?|\.[0-9]{1,20}))?", text):
        raise InputError(f"<alter> cannot be {text[:20]!r}")
    alter = float(text or 0)
    losses["microtone"] += alter % 1 != 0
    return int(alter)


def optional_number(parent: Element, tag: str, most: int) -> int | None:
    text = parent.findtext(tag, "").strip()
    return number(text, f"<{tag}>", -most, most) if text else None


def read_key(key: Element, losses: Losses) -> KeySignature:
    if key.find("key-step") is None:
        return KeySignature(optional_number(key, "fifths", 14) or 0, notation.mode(key.findtext("mode", "")))
    pairs = zip(key.iterfind("key-step"), key.iterfind("key-alter"), strict=False)
    alters = {read_letter(step.text, "key-step"): read_alter(alter.text, losses) for step, alter in pairs}
    return KeySignature(0, alters=tuple(alters.items()))


def read_time(time: Element) -> tuple[Setting, int]:
    """The meter and its length. The parts of a composite one, such as 3/8 + 2/4, are added up."""
    total, common = Fraction(0), 1
    for beats, unit in list(zip(time.iterfind("beats"), time.iterfind("beat-type"), strict=False))[:8]:
        if (beats.text or "").strip() and (unit.text or "").strip():
            size = number(unit.text, "<beat-type>", 1, 1024)
            counts = (number(count, "<beats>", 0, 999) for count in (beats.text or "").split("+", 16))
            total, common = total + Fraction(sum(counts), size), lcm(common, size)
    count = int(total * common)
    return notation.meter(count, common, time.get("symbol", "")), notation.ticks(4 * count, common)


def read_clef(clef: Element) -> Setting | None:
    sign = clef.findtext("sign", "").strip()
    if sign == "percussion":
        return notation.clef("X")
    if sign not in ("G", "F", "C"):
        return None
    line, octaves = optional_number(clef, "line", 9), optional_number(clef, "clef-octave-change", 9)
    return notation.clef(sign, max(line or 0, 0), octaves or 0)


def read_transpose(transpose: Element, losses: Losses) -> Transposition:
    steps, semitones = optional_number(transpose, "diatonic", 50), optional_number(transpose, "chromatic", 90)
    losses["octave doubling"] += transpose.find("double") is not None
    steps, semitones, _ = notation.transposition(steps, semitones)
    octaves = optional_number(transpose, "octave-change", 4) or 0
    return Transposition(steps + 7 * octaves, semitones + 12 * octaves)
