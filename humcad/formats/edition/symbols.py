"""A score's own chord symbols (`**mxhm`) and figured bass (`**fb`), to print."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from humcad.formats.chord_symbols import NO_CHORD, ChordSymbol, split_symbol
from humcad.formats.edition.labels import PrintedLabel
from humcad.score.score import Score
from humcad.score.text import decode

_FIGURE = re.compile(r"([-#n]*)(\d*)([-#n+/\\|]*)(_?)")


class PrintedChord(NamedTuple):
    """`symbol` is None for "no chord"."""

    tick: int
    part: int
    symbol: ChordSymbol | None


class Figure(NamedTuple):
    """One level of a figured bass, with the signs of `**fb`. All is empty where it only keeps a place."""

    prefix: str
    number: str
    suffix: str
    held: str


class PrintedFigures(NamedTuple):
    tick: int
    part: int
    figures: list[Figure]


def printed_chords(score: Score) -> list[PrintedChord]:
    return [
        PrintedChord(tick, part, symbol)
        for tick, part, text in _symbols(score)
        if (symbol := split_symbol(text)) or text == NO_CHORD.token
    ]


def other_chord_words(score: Score) -> Iterator[PrintedLabel]:
    """A token that is no symbol is printed as it stands."""
    for tick, part, text in _symbols(score):
        if not split_symbol(text) and text != NO_CHORD.token:
            yield PrintedLabel(tick, part, "words", text)


def printed_figures(score: Score) -> list[PrintedFigures]:
    return [
        PrintedFigures(tick, part, [_figure(one) for one in text.split()])
        for tick, part, text in _tokens(score, "fb")
    ]


def _figure(text: str) -> Figure:
    match = _FIGURE.fullmatch("" if "x" in text else re.sub(r"[^-#n+/\\|_\d]", "", text))
    return Figure(*match.groups()) if match else Figure("", text, "", "")


def _symbols(score: Score) -> Iterator[tuple[int, int, str]]:
    """Chords that are named at one time share a token."""
    for tick, part, token in _tokens(score, "mxhm"):
        for text in re.split(r" (?=[A-G][#-]* )", token):
            yield tick, part, text


def _tokens(score: Score, spine: str) -> Iterator[tuple[int, int, str]]:
    for track in score.piece.tracks(spine):
        for line, token in score.piece.tokens(track):
            yield score.times[line], score.owners[track], decode(token)
