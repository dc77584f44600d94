"""What only a printer needs: clefs, time signatures, beams, barlines, endings and editorial accidentals."""

import re
from bisect import bisect_left
from itertools import pairwise
from typing import NamedTuple

from humcad.score.score import Score

_CLEF = re.compile(r"\*clef([GFCX])([v^]*)([1-5]?)")
_USUAL_LINES = {"G": 2, "F": 4, "C": 3, "X": 3}
_TEMPO = re.compile(r"\*MM([0-9]{1,3}(?:\.[0-9]+)?)")
_SYMBOLS = {"*met(c)": "common", "*met(c|)": "cut", "*met(C)": "common", "*met(C|)": "cut"}
_EDITORIAL = re.compile(r"!!!RDF\*\*kern: *(\S) *=.*(?:editorial|ficta)")


class ClefSign(NamedTuple):
    """`letter` is G, F, C, or X for percussion. `octaves` is -1 for a tenor's G clef."""

    letter: str
    line: int
    octaves: int = 0


class BarlineSigns(NamedTuple):
    """`style` is "double", "final", "hidden" or ""."""

    ends_repeat: bool
    starts_repeat: bool
    style: str


def clef_signs(score: Score, part: int) -> dict[int, ClefSign]:
    """By tick."""
    return {
        score.times[line]: ClefSign(
            match[1], int(match[3] or _USUAL_LINES[match[1]]), match[2].count("^") - match[2].count("v")
        )
        for line, token in score.records[part]
        if (match := _CLEF.match(token))
    }


def meter_symbols(score: Score) -> dict[int, str]:
    """The ticks at which the meter is printed as "common" or "cut"."""
    records = (record for own in score.records for record in own)
    return {score.times[line]: _SYMBOLS[token] for line, token in records if token in _SYMBOLS}


def tempi(score: Score) -> dict[int, float]:
    """Crotchets a minute, by tick."""
    records = (record for own in score.records for record in own)
    return {score.times[line]: float(match[1]) for line, token in records if (match := _TEMPO.match(token))}


def barline_signs(token: str) -> BarlineSigns:
    """
    >>> barline_signs("=8:|!"), barline_signs("=9||").style, barline_signs("==").style
    (BarlineSigns(ends_repeat=True, starts_repeat=False, style='final'), 'double', 'final')
    """
    final = "==" in token or "|!" in token
    style = "final" if final else "double" if "||" in token else "hidden" if "-" in token else ""
    return BarlineSigns(bool(re.search(r":[|!]|==:$", token)), bool(re.search(r"[|!]:", token)), style)


def ending_passes(score: Score) -> dict[int, tuple[int, ...]]:
    """By the start of each bar under an ending's bracket. One that does not go back has one bar."""
    signs = score.repeat_signs
    passes: dict[int, tuple[int, ...]] = {}
    for (start, turns), (following, later) in pairwise([*signs.endings, (score.end, [])]):
        edge = min((tick for tick in signs.starts if tick > start), default=score.end)
        back = [tick for tick in signs.ends if start < tick <= min(following, edge)]
        stop = back[0] if back and (1 in turns or back[0] == following < score.end) else start + 1
        inside = score.bar_starts[bisect_left(score.bar_starts, start) : bisect_left(score.bar_starts, stop)]
        if later:  # the label A1 before A3 stands for the second time too
            turns = [*turns, *range(turns[-1] + 1, later[0])]
        passes |= dict.fromkeys(inside, tuple(turns))
    return passes


def beam_change(score: Score, event: int) -> int:
    """How many beams open on a note or its chord, less those that close."""
    token = score.piece.rows[score.events.line[event]][score.events.column[event]]
    return token.count("L") - token.count("J")


def editorial_signifiers(score: Score) -> str:
    """The signs that mark an accidental as the editor's. Undeclared, `i` does by custom."""
    comments = score.piece.comments
    declared = "".join(match[1] for comment in comments if (match := _EDITORIAL.match(comment)))
    return declared or ("" if any(re.match(r"!!!RDF\*\*kern: *i", each) for each in comments) else "i")


def has_plain_grace(text: str) -> bool:
    """Whether a grace note is drawn without a stroke."""
    return "qq" in text or "Q" in text
