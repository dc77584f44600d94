"""Text in a picture: runs of one style, their width in Times, and their SVG."""

import re
from collections.abc import Iterable
from typing import NamedTuple
from unicodedata import combining, east_asian_width
from xml.etree.ElementTree import Element, SubElement

# Verovio draws in hundredths of a millimetre.
TEXT_SIZE = 405
_SMALL = 0.72
# How far a style lies above the baseline, in ems.
_RISES = {"raised": 0.4, "lowered": -0.16}
_NOT_IN_XML = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_EMS = {
    letter: ems
    for letters, ems in (
        (" \xa0.,:;'ijlt/", 0.28),
        ("frsI!()-J", 0.37),
        ("acez?", 0.45),
        ("bdghknopquvxy0123456789", 0.5),
        ("wABCDEFGHKLNOPQRSTUVXYZ", 0.72),
        ("mMW@%&", 0.92),
    )
    for letter in letters
}


class TextRun(NamedTuple):
    """Text in one style: "bold", "italic", "raised", "lowered" (under the raised run before it) or ""."""

    text: str
    style: str = ""


def xml_safe(text: str) -> str:
    return _NOT_IN_XML.sub("", text)


def wide_letters(text: str) -> int:
    """Chinese, Japanese and Korean letters take twice the room that verovio gives them."""
    return 0 if text.isascii() else sum(east_asian_width(letter) in "WF" for letter in text)


def printed_signs(text: str) -> str:
    return text.replace("-", "♭").replace("#", "♯")


def _ems(letter: str) -> float:
    if east_asian_width(letter) in "WF":
        return 1.0
    return 0.0 if combining(letter) else 0.8 if letter.isupper() else 0.6


def text_width(text: str, size: int, bold: bool = False) -> int:
    """An estimate that errs on the wide side."""
    return round(sum(_EMS.get(letter) or _ems(letter) for letter in text) * size * (1.1 if bold else 1.0))


def runs_width(runs: Iterable[TextRun], size: int = TEXT_SIZE) -> int:
    return sum(
        text_width(text, round(size * _SMALL) if style == "raised" else size, style == "bold")
        for text, style in runs
        if style != "lowered"
    )


def wrap(text: str, room: int, size: int, bold: bool = False) -> list[str]:
    """Lines that fit the room. A word that is longer than a line is broken.

    >>> wrap("la la laaaaaaa", 250, 100)
    ['la la', 'laaaa', 'aaa']
    """
    lines: list[str] = []
    used = room
    for word in text.split():
        gap = " "
        for part in [word] if text_width(word, size, bold) <= room else word:
            needed = text_width(gap + part, size, bold)
            if used + needed > room or (gap and part != word):
                lines.append(part)
                used = text_width(part, size, bold)
            else:
                lines[-1] += gap + part
                used += needed
            gap = ""
    return lines


def span_attributes(runs: Iterable[TextRun], size: int = TEXT_SIZE) -> list[tuple[str, dict[str, str]]]:
    """Each run's text and attributes. A run that moves the baseline is moved back by the next."""
    spans = []
    risen = 0
    for text, style in runs:
        own_size = round(size * _SMALL) if style in _RISES else size
        attributes = {"font-size": f"{own_size}px"}
        rise = round(size * _RISES.get(style, 0))
        if rise != risen:
            attributes["dy"] = str(risen - rise)
        risen = rise
        if style == "lowered":
            attributes["dx"] = str(-text_width(text, own_size))
        elif style in ("bold", "italic"):
            attributes["font-weight" if style == "bold" else "font-style"] = style
        spans.append((xml_safe(text).replace(" ", "\xa0"), attributes))
    return spans


def add_runs(text: Element, runs: Iterable[TextRun], size: int) -> None:
    for words, attributes in span_attributes(runs, size):
        SubElement(text, "tspan", attributes).text = words
