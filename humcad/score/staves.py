"""Who plays each `**kern` spine, and the clefs, key signatures and transpositions on its staff."""

import re
from itertools import groupby
from typing import NamedTuple

from humcad.score.score import Score
from humcad.score.singers import KEYBOARD
from humcad.score.text import decode

_CLEFS = {"G": "treble", "G2": "treble", "F": "bass", "F4": "bass", "F3": "baritone", "C5": "baritone"}
_CLEFS |= {"C1": "soprano", "C2": "mezzo-soprano", "C3": "alto", "C4": "tenor"}
_TRANSPOSITION = re.compile(r"\*ITrd(-?[0-9]{1,2})c(-?[0-9]{1,2})")
_MIDDLE_C = 60


class Staff(NamedTuple):
    """The lists hold (line, value) for each change.

    code            its instrument code, such as `violn`
    player          a number that the staves of one instrument share
    hand            `right` or `left` on a keyboard, else ""
    clefs           `treble`, `bass`, `alto` and so on; where none is written, the one that suits its notes
    signatures      sharps, or flats below zero
    transpositions  the (steps, semitones) from sounding to written pitch
    """

    name: str
    abbreviation: str
    code: str
    player: int
    hand: str
    sung: bool
    clefs: list[tuple[int, str]]
    signatures: list[tuple[int, int]]
    transpositions: list[tuple[int, tuple[int, int]]]


def read_staves(score: Score) -> list[Staff]:
    """One for each part, from the lowest."""
    staves = [_staff(score, part) for part in range(len(score.parts))]
    for parts in _instruments(score, staves):
        numbers = [_first(score, part, "*staff") or str(part) for part in parts]
        from_top = list(dict.fromkeys(reversed(numbers)))
        name = next((staves[part].name for part in parts if staves[part].name), "")
        for part, number in zip(parts, numbers, strict=True):
            rank = from_top.index(number)
            two_handed = from_top[1:] and not staves[part].sung
            hand = ("right", "left")[rank] if two_handed and rank < 2 else ""
            staff = staves[part]
            staves[part] = staff._replace(player=parts[0], hand=staff.hand or hand, name=staff.name or name)
    return staves


def _staff(score: Score, part: int) -> Staff:
    records = score.records[part]
    tokens = {token for _, token in records}
    clefs = [
        (line, _CLEFS.get(re.sub("[v^]", "", token[5:]), token[5:]))
        for line, token in records
        if token.startswith("*clef")
    ]
    events = score.events
    first = next((events.line[n] for n in score.noteheads if events.part[n] == part), 0)
    if not clefs or clefs[0][0] > first:
        pitches = sorted(events.midi[n] for n in score.noteheads if events.part[n] == part) or [_MIDDLE_C]
        clefs.insert(0, (0, "treble" if pitches[len(pitches) // 2] >= _MIDDLE_C else "bass"))
    return Staff(
        _first(score, part, '*I"'),
        _first(score, part, "*I'"),
        next((token[2:] for _, token in records if token[:2] == "*I" and token[2:3].islower()), ""),
        part,
        "right" if "*RH" in tokens else "left" if "*LH" in tokens else "",
        part in score.sung_parts,
        clefs,
        score.signatures[part],
        [
            (line, (int(match[1]), int(match[2])))
            for line, token in records
            if (match := _TRANSPOSITION.fullmatch(token))
        ],
    )


def _first(score: Score, part: int, prefix: str) -> str:
    token = next((token for _, token in score.records[part] if token.startswith(prefix)), "")
    return " ".join(decode(token[len(prefix) :]).replace("\\n", " ").split())


def _instruments(score: Score, staves: list[Staff]) -> list[list[int]]:
    """The staves of each instrument: by `*part`, else a keyboard's, else a lone pair without names."""

    def owner(part: int) -> str:
        staff = staves[part]
        if number := _first(score, part, "*part"):
            return "part " + number
        if re.search(KEYBOARD, f"{staff.name} {staff.code} {_first(score, part, '*IC')}"):
            return "keyboard"
        return str(part) if staff.code or staff.sung or any(map(str.isalpha, staff.name)) else "unnamed"

    groups = []
    for name, run in groupby(range(len(staves)), owner):
        parts = list(run)
        groups += [[part] for part in parts] if name == "unnamed" and len(parts) != 2 else [parts]
    return groups
