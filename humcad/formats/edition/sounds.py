"""A staff's notes as they are printed: in voices, within bars, and each with a value that has a symbol."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from math import log2
from typing import NamedTuple

from humcad.score.engraving import beam_change, editorial_signifiers, has_plain_grace
from humcad.score.score import Score
from humcad.score.signs import Value, signs_of, value_of, written_value
from humcad.score.tokens import GRACE, INVISIBLE, REST, TIED_FROM, TIED_TO, UNPITCHED
from humcad.theory.keys import alter_in_signature

_LONGEST_SYMBOL = 32  # a maxima, in crotchets
_MOST_DOTS = 3


@dataclass(slots=True)
class PrintedHead:
    """`accidental` says whether its alteration is printed, and `editorial` that the editor added it."""

    step: int
    alter: int
    tied_from: bool
    tied_to: bool
    editorial: bool
    unpitched: bool
    accidental: bool = False


@dataclass(slots=True)
class PrintedSound:
    """A note, a chord or (without heads) a rest. A grace note has no duration.

    events    those of the score that start here; none for the rest of a note that had to be split
    beam      "begin", "continue", "end" or ""
    tuplet    "start" where a bracket opens, and "stop" where it closes
    """

    onset: int
    duration: int
    value: Value
    heads: list[PrintedHead] = field(default_factory=list)
    events: list[int] = field(default_factory=list)
    signs: frozenset[str] = frozenset()
    hidden: bool = False
    slashed: bool = False
    beam: str = ""
    tuplet: tuple[str, ...] = ()


class PrintedStaff(NamedTuple):
    """For each bar of the score, the sounds of each voice. A voice has no gaps up to its last sound."""

    bars: list[dict[int, list[PrintedSound]]]


def print_staves(score: Score) -> list[PrintedStaff]:
    """One for each part, from the lowest."""
    staves = [PrintedStaff([{} for _ in score.bars]) for _ in score.parts]
    ends: list[dict[int, int]] = [defaultdict(int) for _ in score.parts]
    editorial = editorial_signifiers(score)
    for group in _chords(score):
        part, onset = score.events.part[group[0]], score.events.onset[group[0]]
        voice = score.events.layer[group[0]]
        while ends[part][voice] > onset:
            voice += 1
        ends[part][voice] = onset + score.events.duration[group[0]]
        for bar, sound in _sounds(score, group, editorial):
            sounds = staves[part].bars[bar].setdefault(voice, [])
            reached = sounds[-1].onset + sounds[-1].duration if sounds else score.bars[bar].start
            sounds += [*spacers(reached, sound.onset, score.resolution), sound]
    for part, staff in enumerate(staves):
        _finish(score, part, staff)
    return staves


def spacers(start: int, end: int, resolution: int) -> list[PrintedSound]:
    return [PrintedSound(*each, hidden=True) for each in _symbols(start, end, resolution)]


def tuplet_ratio(value: Value) -> tuple[int, int]:
    """So many notes in the time of so many."""
    return value.tuplet, 1 << value.tuplet.bit_length() - 1


def beam_count(value: Value) -> int:
    return max(-round(log2(value.crotchets)), 0)


def _chords(score: Score) -> Iterator[list[int]]:
    """The events of each token; those of another length, or rests among notes, make a chord of their own."""
    events = score.events
    for _, token in groupby(range(len(events.line)), lambda n: (events.line[n], events.column[n])):
        kinds = defaultdict(list)
        for n in token:
            kinds[events.duration[n], events.flags[n] & REST].append(n)
        yield from kinds.values()


def _sounds(score: Score, group: list[int], editorial: str) -> Iterator[tuple[int, PrintedSound]]:
    events, first = score.events, group[0]
    start, flags = events.onset[first], events.flags[first]
    end = start + events.duration[first]
    bar = bisect_right(score.bar_starts, start) - 1
    if flags & GRACE:
        # Before the barline, it closes the bar that it is written in.
        bar -= bar > 0 and events.line[first] < score.bars[bar].line
        spans = [(bar, (start, 0, written_value(score, first)))]
    else:
        spans = [
            (number, symbol)
            for number in range(bar, bisect_right(score.bar_starts, end - 1))
            for symbol in _symbols(
                max(start, score.bars[number].start), min(end, score.bars[number].end), score.resolution
            )
        ]
    for place, (number, symbol) in enumerate(spans):
        heads = [
            PrintedHead(
                events.step[n],
                events.alter[n],
                place > 0 or bool(events.flags[n] & TIED_FROM),
                place < len(spans) - 1 or bool(events.flags[n] & TIED_TO),
                not place and any(sign in events.text[n] for sign in editorial),
                bool(events.flags[n] & UNPITCHED),
            )
            for n in group
            if not flags & REST
        ]
        sound = PrintedSound(*symbol, heads, hidden=bool(flags & INVISIBLE))
        if not place:
            sound.events, sound.slashed = group, not has_plain_grace(events.text[first])
            sound.signs = frozenset().union(*(signs_of(score, n) for n in group))
        yield number, sound


def _symbols(start: int, end: int, resolution: int) -> Iterator[tuple[int, int, Value]]:
    """The onset, duration and value of the tied symbols that fill a time: five quavers need two."""
    while start < end:
        value = value_of(end - start, resolution)
        duration = end - start
        if log2(value.crotchets) % 1 or value.crotchets > _LONGEST_SYMBOL or value.dots > _MOST_DOTS:
            value = Value(min(2 ** (log2(value.crotchets) // 1), _LONGEST_SYMBOL), 0, value.tuplet)
            actual, normal = tuplet_ratio(value) if value.tuplet else (1, 1)
            duration = max(round(value.crotchets * resolution * normal / actual), 1)
        yield start, duration, value
        start += duration


def _finish(score: Score, part: int, staff: PrintedStaff) -> None:
    changes = {score.times[line]: sharps for line, sharps in score.signatures[part]}
    ticks = sorted(changes)
    for bar, voices in zip(score.bars, staff.bars, strict=True):
        first = voices.setdefault(min(voices, default=0), [])
        reached = first[-1].onset + first[-1].duration if first else bar.start
        first += spacers(reached, bar.end, score.resolution)
        for sounds in voices.values():
            _join_beams(score, sounds)
            _bracket_tuplets(sounds, score.resolution)
        signed = bisect_right(ticks, bar.start)
        together = sorted((sound for own in voices.values() for sound in own), key=lambda sound: sound.onset)
        _show_accidentals(together, changes[ticks[signed - 1]] if signed else 0)


def _join_beams(score: Score, sounds: list[PrintedSound]) -> None:
    """A beam that `**kern` carries over the barline is broken there."""
    depth = 0
    group: list[PrintedSound] = []
    for sound in sounds:
        if not (sound.duration and sound.heads and sound.events):
            continue
        change = beam_change(score, sound.events[0])
        if (depth or change > 0) and beam_count(sound.value):
            group.append(sound)
        depth = max(depth + change, 0) * bool(beam_count(sound.value))
        if not depth:
            _beam(group)
            group = []
    _beam(group)


def _beam(group: list[PrintedSound]) -> None:
    for sound in group if group[1:] else ():
        sound.beam = "begin" if sound is group[0] else "end" if sound is group[-1] else "continue"


def _bracket_tuplets(sounds: list[PrintedSound], resolution: int) -> None:
    """A bracket closes as soon as its notes fill a time that needs no tuplet."""
    for tuplet, run in groupby(
        (sound for sound in sounds if sound.duration), lambda sound: sound.value.tuplet
    ):
        waiting = list(run) if tuplet else []
        first = 0
        for last, sound in enumerate(waiting):
            filled = value_of(sound.onset + sound.duration - waiting[first].onset, resolution)
            if not filled.tuplet or sound is waiting[-1]:
                waiting[first].tuplet += ("start",)
                sound.tuplet += ("stop",)
                first = last + 1


def _show_accidentals(sounds: list[PrintedSound], sharps: int) -> None:
    in_force: dict[int, int] = {}
    for head in (head for sound in sounds for head in sound.heads if not (head.unpitched or head.tied_from)):
        usual = in_force.get(head.step, alter_in_signature(head.step, sharps))
        head.accidental = head.editorial or head.alter != usual
        if not head.editorial:
            in_force[head.step] = head.alter
