"""The plain model that every reader fills, and from which **kern is laid out.

Times are ticks from the start of the measure. Pitches are as written, in `theory.pitch`'s steps and alters.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from math import lcm
from typing import NamedTuple

from humcad.humdrum.errors import InputError
from humcad.theory.intervals import interval_fifths
from humcad.theory.keys import MODES

# Every tuplet divides it, so time is exact without fractions, which are many times slower.
CROTCHET = lcm(*range(1, 65)) * 15**3 << 18
MOST_BYTES = 128 << 20
MOST_MEASURES = 100_000
MOST_CROTCHETS = 1_000_000
MOST_ADDED_NOTES = 200_000
HIGHEST_STEP = 76
_FINEST = 20160

# What could not be written, by its name in the singular.
Losses = Counter[str]


@dataclass(slots=True)
class Head:
    """`shown` is whether its accidental is printed. Without a pitch, `step` is where it is drawn."""

    step: int
    alter: int = 0
    shown: bool = False
    tied_from: bool = False
    tied_to: bool = False
    editorial: bool = False
    unpitched: bool = False
    hidden: bool = False


@dataclass(slots=True)
class NotatedChord:
    """A note, a chord or, with no heads, a rest.

    A grace note has no length, and `grace` is its value in **kern, such as `8q`. `signs` are **kern's
    articulations and ornaments, with `t`, `m` and `w` whatever the size of their step; `neighbour` is the
    alteration printed on such an ornament. `spans` has the signs of its slurs and glissandi.
    """

    onset: int
    length: int
    heads: list[Head]
    dots: int = 0
    grace: str = ""
    hidden: bool = False
    signs: str = ""
    neighbour: int | None = None
    spans: str = ""
    beams: str = ""
    syllables: tuple[tuple[int, str], ...] = ()

    @property
    def end(self) -> int:
        return self.onset + self.length


class KeySignature(NamedTuple):
    """`mode`, if named, is one of `MODES`. `alters` are the (letter, alter) of an unusual one."""

    sharps: int
    mode: str = ""
    alters: tuple[tuple[int, int], ...] | None = None


class Transposition(NamedTuple):
    """From written to sounding pitch. With `applied`, the notes and signatures are given as they sound."""

    steps: int = 0
    semitones: int = 0
    applied: bool = False


class Setting(NamedTuple):
    """A clef, meter or tempo, as its **kern records."""

    kind: str
    records: tuple[str, ...]


class Words(NamedTuple):
    text: str
    below: bool = False


class SideToken(NamedTuple):
    """A token for a spine beside the notes: `**dynam`, `**fb` or `**mxhm`."""

    spine: str
    token: str


Marking = KeySignature | Transposition | Setting | Words | SideToken


@dataclass(slots=True)
class Barring:
    """`left` and `right` are **kern barline styles. In an ending, `passes` are the turns that play it."""

    number: str = ""
    left: str = ""
    right: str = ""
    times: int = 2
    passes: tuple[int, ...] = ()
    # The name of the part of the form that starts here.
    part: str = ""


@dataclass(slots=True)
class Measure:
    """One staff's share of a bar. Each voice is in order of time; `full` is the meter's length."""

    barring: Barring = field(default_factory=Barring)
    voices: list[list[NotatedChord]] = field(default_factory=list)
    marks: list[tuple[int, Marking]] = field(default_factory=list)
    full: int = 0

    @property
    def length(self) -> int:
        return max((chord.onset + chord.length for voice in self.voices for chord in voice), default=0)


@dataclass
class NotatedStaff:
    """The staves of one instrument share a `part`, which counts from 1."""

    part: int
    name: str = ""
    abbreviation: str = ""
    measures: list[Measure] = field(default_factory=list)


class NotatedScore(NamedTuple):
    """Staves run from top to bottom. `sure_of_key` is whether a major key is more than a default."""

    references: list[tuple[str, str]]
    staves: list[NotatedStaff]
    sure_of_key: bool = False
    part_order: Sequence[str] = ()


def ticks(numerator: int, denominator: int = 1) -> int:
    """So many crotchets; rounded only if no tuplet could give them."""
    whole, rest = divmod(numerator * CROTCHET, denominator)
    return max(numerator * _FINEST // denominator, 1) * (CROTCHET // _FINEST) if rest else whole


def dotted(length: int, dots: int) -> int:
    return 2 * length - (length >> dots)


def check_size(measures: int) -> None:
    """A few bytes can ask for any number of empty bars."""
    if measures > MOST_MEASURES:
        raise InputError(f"the staves have more than {MOST_MEASURES:,} bars in all")


def check_added(notes: int) -> None:
    """A few bytes can also ask for any number of notes."""
    if notes > MOST_ADDED_NOTES:
        raise InputError(
            f"ties over barlines, copies or repeat signs add more than {MOST_ADDED_NOTES:,} notes"
        )


def clef(sign: str, line: int | str = "", octaves: int = 0) -> Setting:
    """`sign` is G, F, C, or X for percussion."""
    line = "" if sign == "X" else line or {"G": 2, "F": 4, "C": 3}[sign]
    return Setting("clef", (f"*clef{sign}{'v' * -octaves}{'^' * octaves}{line}",))


def fitting_clef(measures: list[Measure]) -> Setting:
    steps = [head.step for one in measures for voice in one.voices for chord in voice for head in chord.heads]
    return clef("F" if sum(steps) < 27 * len(steps) else "G")


def meter(beats: int, unit: int, symbol: str = "") -> Setting:
    """No beats are free meter. `symbol` may be `common` or `cut`."""
    sign = {"common": ("*met(c)",), "cut": ("*met(c|)",)}.get(symbol, ())
    return Setting("meter", (f"*M{beats}/{unit}", *sign) if beats else ("*MX",))


def tempo(crotchets_a_minute: float) -> Setting:
    return Setting("tempo", (f"*MM{round(crotchets_a_minute, 2):g}",))


def dynamic(sign: str) -> SideToken:
    return SideToken("**dynam", sign)


def transposition(steps: int | None, semitones: int | None) -> Transposition:
    """Where half of the interval is missing or absurd, it is the usual one, as of an instrument in B flat."""
    if semitones is None:
        octaves, letter = divmod(steps or 0, 7)
        semitones = 12 * octaves + (0, 2, 3, 5, 7, 9, 10)[letter]
    if steps is None or abs(interval_fifths(steps, semitones)) > 12:
        steps = round(semitones * 7 / 12)
    return Transposition(steps, semitones)


def mode(name: str) -> str:
    """A mode's name among `MODES`; empty for any other."""
    name = name.strip().lower()
    return name if name in MODES else name[:3] if name[:3] in MODES else ""
