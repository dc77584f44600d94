"""A score between the plain model and **kern: tokens with their times, not yet laid out in records.

Times are ticks from the start of the bar.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from humcad.formats.notation import Barring

# A verse's number, then which of a staff's voices sings it where several have words at once.
VerseKey = tuple[int, int]
# The onset, length, token and syllables of a note, chord or rest. A grace note has no length.
TimedToken = tuple[int, int, str, dict[VerseKey, str] | None]


@dataclass(slots=True)
class Cell:
    """One staff's share of one bar. Each layer fills the bar. `beside` has the tokens of other spines."""

    layers: list[list[TimedToken]] = field(default_factory=list)
    records: list[tuple[int, str]] = field(default_factory=list)
    comments: list[tuple[int, str]] = field(default_factory=list)
    beside: dict[str, dict[int, list[str]]] = field(default_factory=dict)


@dataclass
class WrittenStaff:
    """`part` counts from 1, top down. The top staff of a part holds all its dynamics."""

    part: int
    name: str
    abbreviation: str
    cells: list[Cell]
    verses: set[VerseKey] = field(default_factory=set)


class Transcription(NamedTuple):
    """Staves run from top to bottom."""

    references: list[tuple[str, str]]
    bars: list[Barring]
    staves: list[WrittenStaff]
    part_order: Sequence[str]
