"""Lyric spines: their syllables, language tags and poetic lines."""

import re
from typing import NamedTuple

from humcad.humdrum.piece import Piece
from humcad.score.text import decode, decode_syllables

LYRIC_SPINES = ("text", "silbe")
# `*pline:1b`, `1Hb` and `1h2` go on with line 1. `1r` is its repeat, and `R1` a line of the refrain.
_LATER_PART = r"\*pline:R?[0-9]*(?:H?[b-f]|[Hh][2-9])"
_LANGUAGE_NAMES = frozenset(
    ("deutsch", "english", "francais", "français", "nederlands", "latin", "latina", "italiano", "espanol")
)


class Verse(NamedTuple):
    """One lyric spine.

    part      the `**kern` spine that sings it, or None where the piece has none
    lines     the line of each non-null token
    texts     those tokens, decoded but otherwise as written, with their hyphens and punctuation
    language  the spine's own tag in lower case, as written (`de`, `deutsch`), or None
    plines    the line of each `*pline` record that starts a poetic line, and not its second half
    """

    track: int
    part: int | None
    lines: list[int]
    texts: list[str]
    language: str | None
    plines: list[int]


def read_verse(piece: Piece, track: int, part: int | None) -> Verse:
    # Of strophes in sub-spines, the first is read.
    lines, tokens = piece.spine(track, leftmost=True)
    language = None
    plines = []
    for line, record in zip(*piece.spine(track, "*"), strict=True):
        if record.startswith("*pline"):
            if not re.match(_LATER_PART, record):
                plines.append(line)
        elif record.startswith("*lang:"):
            language = language or record[6:].lower()
        elif record[1].isupper():
            name = decode(record[1:]).lower()
            if name in _LANGUAGE_NAMES:
                language = language or name
            elif record[1] == "L" and record[2:3].isupper() and name.isalpha():
                language = language or name[1:]
    is_german = language.startswith(("de", "ger")) if language else piece.names[track] == "silbe"
    texts = decode_syllables(tokens, has_virgules=is_german)
    return Verse(track, part, lines, texts, language, plines)
