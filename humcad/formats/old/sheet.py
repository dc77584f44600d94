"""A score between music21 and **kern: tokens with their times, not yet laid out in records.

Times are crotchets from the start of the bar.
"""

from collections import Counter
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

# What could not be written, by its name in the singular.
Losses = Counter[str]
# A verse's number, then which of a staff's voices sings it where several have words at once.
VerseKey = tuple[int, int]


class Event(NamedTuple):
    """A note, chord or rest. A grace note has no length."""

    onset: Fraction
    length: Fraction
    token: str
    syllables: dict[VerseKey, str]


@dataclass
class Cell:
    """One staff's share of one bar. Each layer fills the bar."""

    layers: list[list[Event]] = field(default_factory=list)
    records: list[tuple[Fraction, str]] = field(default_factory=list)
    comments: list[tuple[Fraction, str]] = field(default_factory=list)
    dynamics: dict[Fraction, list[str]] = field(default_factory=dict)


@dataclass
class WrittenStaff:
    """`part` counts from 1, top down. The top staff of a part holds all its dynamics."""

    part: int
    name: str
    abbreviation: str
    cells: list[Cell]


@dataclass
class WrittenBar:
    """`left` and `right` are **kern barline styles. In an ending, `passes` are the turns that play it."""

    number: str
    length: Fraction
    left: str = ""
    right: str = ""
    times: int = 2
    passes: tuple[int, ...] = ()


class Transcription(NamedTuple):
    """Staves run from top to bottom."""

    references: list[tuple[str, str]]
    bars: list[WrittenBar]
    staves: list[WrittenStaff]
