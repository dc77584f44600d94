"""The `**camerata` spine, as it is read back: the query, and each match's lines and parts."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from humcad.humdrum.piece import DATA
from humcad.score.score import Score
from humcad.score.text import decode

_QUERY, _PARTS = "*query:", "*matched:"


class Match(NamedTuple):
    """`parts` count `**kern` spines from 0 on the left. They are all of them where the spine does not say."""

    number: int
    first_line: int
    last_line: int
    parts: frozenset[int]


class Matches(NamedTuple):
    query: str
    matches: list[Match]


def spine_records(score: Score, query: str, parts: Sequence[Collection[int]]) -> dict[int, str]:
    """The query before the first data record, and the parts of every match before the last."""
    lines = score.piece.lines_of(DATA)
    listed = " ".join(",".join(str(part + 1) for part in sorted(own)) or "." for own in parts)
    records = {lines[-1]: _PARTS + listed} if parts and lines else {}
    return records | {line: _QUERY + " ".join(query.split()) for line in lines[:1]}


def read_matches(score: Score, track: int) -> Matches:
    records = [token for _, token in score.piece.tokens(track, "*")]
    query, listed = (
        next((each.removeprefix(name) for each in records if each.startswith(name)), "")
        for name in (_QUERY, _PARTS)
    )
    parts = {
        number: frozenset(int(part) - 1 for part in re.findall("[0-9]{1,4}", own))
        for number, own in enumerate(listed.split(), 1)
    }
    lines: dict[int, list[int]] = {}
    for line, token in score.piece.tokens(track):
        for number in re.findall("[0-9]{1,9}", token):
            lines.setdefault(int(number), []).append(line)
    every = frozenset(range(len(score.parts)))
    matches = [
        Match(number, own[0], own[-1], parts.get(number, every) & every or every)
        for number, own in sorted(lines.items())
    ]
    return Matches(decode(query), matches)
