"""A score with the indexes that searches need. Each is built, and each analysis run, on first use."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from functools import cached_property
from operator import itemgetter
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from humcad.query.search.passages import Passage
from humcad.score.bars import Bar
from humcad.score.score import Score
from humcad.score.staves import Staff, read_staves
from humcad.score.voices import Voice
from humcad.theory.keys import Key

if TYPE_CHECKING:
    from humcad.analysis.cadences.cadences import Cadence
    from humcad.analysis.cadences.renaissance.clausula import Clausula
    from humcad.analysis.harmony.chords import Chord
    from humcad.analysis.phrases.verse_lines import VerseLines
    from humcad.score.dynamics import Marking

T = TypeVar("T")


class PageReading(NamedTuple):
    """How the page is read.

    joins_ties  in a line of notes, tied noteheads are one note
    written     a transposing part has its written pitch
    melismas    a word belongs to all the notes to which it is sung
    """

    joins_ties: bool = True
    written: bool = False
    melismas: bool = True


def in_force(changes: Sequence[tuple[int, T]], position: int, default: T) -> T:
    """The value of the last (position, value) change at or before a position."""
    at = bisect_right(changes, position, key=itemgetter(0))
    return changes[at - 1][1] if at else default


def hands_named(name: str) -> list[str]:
    return [
        side for side in ("right", "left") if re.search(rf"\b({side}.hand|{side[0]}\.?h)\b", name.lower())
    ]


class Sheet:
    def __init__(self, score: Score) -> None:
        self.score = score
        self.events = score.events
        self.visible = score.visible
        self.ties, self.heads, self.tails = score.ties
        self.notation = PageReading()
        self._dynamics: dict[int, list[Marking]] = {}

    @cached_property
    def pitched(self) -> frozenset[int]:
        return frozenset(self.score.noteheads)

    @cached_property
    def ends(self) -> list[int]:
        return list(map(int.__add__, self.events.onset, self.events.duration))

    @cached_property
    def voices(self) -> list[Voice]:
        return self.score.voices.of_event

    def in_one_line(self, one: int, other: int) -> bool:
        """Whether an event can go on from the one that ends as it starts."""
        part, layer = self.events.part, self.events.layer
        return part[one] == part[other] and (
            layer[one] == layer[other]
            or self.voices[one] == self.voices[other]
            or (part[one], self.events.onset[other]) in self.score.voices.forks
        )

    @cached_property
    def staves(self) -> list[Staff]:
        """Two that are only called right hand and left hand are one player's."""
        staves = read_staves(self.score)
        hands = [staff for staff in staves if not staff.hand and hands_named(staff.name)]
        return [staff._replace(player=hands[0].player) if staff in hands else staff for staff in staves]

    def parts_of(self, events: Iterable[int]) -> frozenset[int]:
        return frozenset(map(self.events.part.__getitem__, events))

    def tone(self, note: int) -> Passage:
        """A struck note with all that is tied to it."""
        chain = [note]
        while chain[-1] in self.ties:
            chain.append(self.ties[chain[-1]])
        onset = self.events.onset[note]
        return Passage(onset, self.ends[chain[-1]], (note,), (chain[-1],), tuple(chain), onset, onset)

    @cached_property
    def bars(self) -> list[Bar]:
        """The bars as numbered: one that a repeat sign or a change of meter divides is whole again."""
        bars: list[Bar] = []
        for bar in self.score.bars:
            if bars and bar.number == bars[-1].number and (bar.offset or not bar.line):
                bars[-1] = bars[-1]._replace(end=bar.end, closing=bar.closing)
            else:
                bars.append(bar)
        return bars

    def bar_index(self, time: int) -> int:
        return bisect_right(self.bars, time, key=itemgetter(0)) - 1

    def ticks(self, amount: float, unit: str, time: int) -> int:
        """The length of so many crotchets, or of so many beats or bars of the meter at a time."""
        bar = self.score.bar_at(time)
        if unit == "bar":
            return round(amount * (bar.meter.length if bar.meter else bar.end - bar.start))
        return round(amount * (bar.meter.beat if bar.meter and unit == "beat" else self.score.resolution))

    def dynamics(self, part: int) -> list["Marking"]:
        """Where only one player has any, they hold for all."""
        from humcad.score.dynamics import read_dynamics

        if not self._dynamics:
            players = {staff.player for staff in self.staves}
            self._dynamics = {each: read_dynamics(self.score, self.staves, each) for each in players}
        marked = list(filter(None, self._dynamics.values()))
        return marked[0] if len(marked) == 1 else self._dynamics[self.staves[part].player]

    @cached_property
    def tempo_marking(self) -> str:
        """The words and the metronome mark at the head of the piece."""
        from humcad.score.engraving import tempi
        from humcad.score.text import decode

        speed = tempi(self.score).get(0)
        marks = decode(self.score.piece.reference("OMD") or ""), speed and f"crotchet = {speed:g}"
        return ", ".join(mark for mark in marks if mark)

    @cached_property
    def has_harm(self) -> bool:
        track = self.score.analysis("harm")
        return track is not None and bool(self.score.piece.tokens(track))

    @cached_property
    def is_melody(self) -> bool:
        from humcad.score.monophony import is_melody

        return is_melody(self.score)

    @cached_property
    def chords(self) -> list["Chord"]:
        from humcad.analysis.finders import chords_of

        return chords_of(self.score)

    @cached_property
    def syllables(self) -> set[tuple[int | None, int]]:
        """The part and line of each syllable of the first verses."""
        from humcad.analysis.lyrics.words import read_words

        verses = {verse.part: verse for verse in reversed(self.score.verses)}
        return {
            (part, line)
            for part, verse in verses.items()
            for word in read_words(verse)
            for line in word.lines
        }

    def syllable_count(self, notes: Iterable[int]) -> int:
        return len({(self.events.part[n], self.events.line[n]) for n in notes} & self.syllables)

    @cached_property
    def final(self) -> int | None:
        """The tune's last note as it is performed."""
        from humcad.score.melody import main_melody
        from humcad.score.sung_order import sung_order

        melody = main_melody(self.score)
        return next((melody.event[note] for note in sung_order(melody).notes[-1:]), None)

    @cached_property
    def verse_lines(self) -> "VerseLines":
        from humcad.analysis.phrases.verse_lines import verse_lines
        from humcad.score.melody import main_melody

        return verse_lines([main_melody(self.score)])[0]

    @cached_property
    def cadences(self) -> list["Cadence"]:
        from humcad.analysis.finders import cadences_of

        return cadences_of(self.score, self.chords)

    @cached_property
    def clausulae(self) -> list["Clausula"]:
        from humcad.analysis.cadences.renaissance.find import clausulae_of

        return clausulae_of(self.score)

    def chord_at(self, time: int) -> "Chord | None":
        at = bisect_right(self.chords, time, key=itemgetter(0))
        return self.chords[at - 1] if at else None

    @cached_property
    def written_keys(self) -> list[tuple[int, Key]]:
        return _changes(self.score.keys())

    @cached_property
    def keys(self) -> list[tuple[int, Key]]:
        """The (tick, key) changes that are heard: those of the chords, but in a melody the written ones."""
        if (self.is_melody and not self.has_harm) or not self.chords:
            return self.written_keys
        return _changes([(chord.start, chord.key) for chord in self.chords])


def _changes(keys: list[tuple[int, Key]]) -> list[tuple[int, Key]]:
    changes = [(0, keys[0][1])]
    for time, key in keys:
        if key != changes[-1][1]:
            changes.append((time, key))
    return changes
