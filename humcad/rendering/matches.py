"""The matches of a query, as a picture shows them."""

import re
from typing import NamedTuple

from humcad.score.score import Score


class ShownMatch(NamedTuple):
    """From line `first` to `last`, in these parts, or in all if none is named."""

    number: int
    first: int
    last: int
    parts: frozenset[int]
    answer: str


def shown_matches(score: Score, track: int) -> tuple[str, list[ShownMatch]]:
    spans: dict[int, tuple[int, int]] = {}
    for line, token in score.piece.tokens(track):
        for number in map(int, re.findall(r"\d{1,9}", token)):
            spans[number] = (spans.get(number, (line,))[0], line)
    return "", [ShownMatch(number, *span, frozenset(), "") for number, span in spans.items()]
