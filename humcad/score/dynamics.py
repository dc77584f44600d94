"""Dynamics from `**dynam`, and the words that layout comments print over the music.

Everything is given by instrument, since the one `**dynam` of a keyboard holds for both of its staves.
"""

import re
from typing import NamedTuple

from humcad.score.score import Score
from humcad.score.staves import Staff
from humcad.score.text import decode

# A "v" is an accent on the level that it follows.
_SIGN = re.compile(r"cresc\w*|decresc\w*|dim\w*|[a-uw-z]+|[<>\[\]]")
_LEVEL = re.compile(r"p{1,4}|f{1,4}|m[pf]")
_ACCENT = re.compile(r"(s+f+z?|r?f+z|rf|rinf\w*|z|m?f+(?=p))(p*)")
_WORDS = re.compile(r"!LO:TX:(?:.*:)?t=([^:]*)")
_HAIRPINS = {
    "<": "crescendo",
    "cre": "crescendo",
    ">": "diminuendo",
    "dec": "diminuendo",
    "dim": "diminuendo",
}


class Marking(NamedTuple):
    """A level such as `mf`, `crescendo` or `diminuendo` from tick `start` to `end`.

    A `sforzando` or `fortepiano` takes no time.
    """

    start: int
    end: int
    name: str


def read_words(score: Score, part: int) -> list[tuple[int, str]]:
    """The (tick, text) of the directions on a part's spines, such as "pizz."."""
    return [
        (score.times[line], decode(match[1]))
        for track in score.tracks_of(part)
        for line, comment in score.piece.tokens(track, "!")
        if (match := _WORDS.match(comment))
    ]


def read_dynamics(score: Score, staves: list[Staff], player: int) -> list[Marking]:
    """A level lasts until the next, and a hairpin until its end sign or the next dynamic."""
    parts = [part for part, staff in enumerate(staves) if staff.player == player]
    signs = [
        (score.times[line], sign)
        for part in parts
        for track in score.tracks_of(part, "dynam", "dyn")
        for line, token in score.piece.tokens(track)
        for sign in _SIGN.findall(token)
    ]
    signs += [
        (time, sign)
        for part in parts
        for time, text in read_words(score, part)
        for sign in re.findall(r"\b(?:cresc|decresc|dim)", text.lower())
    ]
    markings: list[Marking] = []
    level = hairpin = None

    def close(marking: Marking | None, time: int) -> None:
        if marking and marking.start < time:
            markings.append(marking._replace(end=time))

    for time, sign in sorted(signs, key=lambda each: each[0]):
        if accent := _ACCENT.fullmatch(sign):
            if accent[1].strip("mf"):
                markings.append(Marking(time, time, "sforzando"))
            if accent[2]:
                markings.append(Marking(time, time, "fortepiano"))
            sign = accent[2]
        if _LEVEL.fullmatch(sign):
            close(level, time)
            level = Marking(time, time, sign)
        elif sign not in ("[", "]") and sign[:3] not in _HAIRPINS:
            continue
        if sign[:3] in _HAIRPINS:
            close(hairpin, time)
            hairpin = Marking(time, time, _HAIRPINS[sign[:3]])
        elif hairpin and hairpin.start < time:
            close(hairpin, time)
            hairpin = None
    close(level, score.end)
    close(hairpin, score.end)
    return sorted(markings)
