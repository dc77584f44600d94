"""The part of a score in which a pattern is sought, seen as notes, as lines and as vertical slices."""

from bisect import bisect_left
from functools import cached_property
from itertools import groupby
from typing import NamedTuple, Protocol

from humcad.query import tree
from humcad.query.search.passages import Passage, Span, clipped, covers
from humcad.query.search.sheet import Sheet
from humcad.score.tokens import GRACE


class Slice(NamedTuple):
    """A time in which no note starts or ends, and the notes that sound in it, from the lowest."""

    start: int
    end: int
    notes: tuple[int, ...]


class Scope:
    """
    pool   the events of the chosen parts, hands, clefs and dynamics
    spans  the chosen times, or None for the whole piece
    sides  for "between", the events of one side and of the other
    """

    def __init__(
        self,
        sheet: Sheet,
        pool: list[int],
        spans: list[Span] | None = None,
        sides: tuple[frozenset[int], frozenset[int]] | None = None,
    ) -> None:
        self.sheet = sheet
        self.pool = pool
        self.spans = spans
        self.sides = sides

    @property
    def is_placed(self) -> bool:
        return len(self.pool) < len(self.sheet.visible)

    @cached_property
    def timed(self) -> "Scope":
        """The same without the notes that start outside its times."""
        if self.spans is None:
            return self
        onset = self.sheet.events.onset.__getitem__
        pool = self.pool
        kept = [
            n
            for low, high in self.spans
            for n in pool[bisect_left(pool, low, key=onset) : bisect_left(pool, high, key=onset)]
        ]
        return Scope(self.sheet, kept, None, self.sides)

    @cached_property
    def notes(self) -> list[int]:
        """The events that have a pitch and take time."""
        pitched = self.sheet.pitched
        return [n for n in self.pool if n in pitched]

    def of_part(self, part: int) -> "Scope":
        parts = self.sheet.events.part
        return Scope(self.sheet, [n for n in self.pool if parts[n] == part], self.spans, self.sides)

    def of_the_tune(self) -> "Scope":
        """The part whose phrases are the piece's, unless parts have been named."""
        if self.is_placed or self.sheet.is_melody:
            return self
        return self.of_part(self.sheet.verse_lines.melody.part)

    def stretch(self, start: int, end: int) -> Passage:
        """The passage of all that sounds in a span."""
        return Passage(start, end, (), (), tuple(self.heard(start, end)), start, start)

    def with_rests(self, start: int, end: int) -> Passage:
        """The same with the rests that start in it."""
        first, stop = (
            bisect_left(self.pool, time, key=self.sheet.events.onset.__getitem__) for time in (start, end)
        )
        return Passage(start, end, (), (), (*self.heard(start, end), *self.pool[first:stop]), start, start)

    def keep(self, passages: list[Passage]) -> list[Passage]:
        """Those that lie in its times."""
        spans = self.spans
        return (
            passages
            if spans is None
            else [each for each in passages if covers(spans, each.opens, each.closes)]
        )

    def clip(self, start: int, end: int) -> list[Span]:
        return [(start, end)] if self.spans is None else clipped(start, end, self.spans)

    def spans_sides(self, one: int, other: int) -> bool:
        """Whether two notes lie as "between" asks."""
        if not self.sides:
            return True
        left, right = self.sides
        return (one in left and other in right) or (one in right and other in left)

    def struck(self, start: int, end: int) -> list[int]:
        onset = self.sheet.events.onset.__getitem__
        return self.notes[bisect_left(self.notes, start, key=onset) : bisect_left(self.notes, end, key=onset)]

    def heard(self, start: int, end: int) -> list[int]:
        """The notes that sound at some time in a span."""
        at = bisect_left(self.slices, start + 1, key=lambda each: each.end)
        onset = self.sheet.events.onset
        held = [n for each in self.slices[at : at + 1] for n in each.notes if onset[n] < start]
        return held + self.struck(start, end)

    @cached_property
    def slices(self) -> list[Slice]:
        onset, midi, ends = self.sheet.events.onset, self.sheet.events.midi, self.sheet.ends
        starting = {time: list(group) for time, group in groupby(self.notes, onset.__getitem__)}
        ticks = sorted({*starting, *map(ends.__getitem__, self.notes)})
        slices = []
        active: list[int] = []
        for start, end in zip(ticks, ticks[1:], strict=False):
            active = [n for n in active if ends[n] > start] + starting.get(start, [])
            if active:
                active.sort(key=midi.__getitem__)
                slices.append(Slice(start, end, tuple(active)))
        return slices

    @cached_property
    def strands(self) -> list[list[list[int]]]:
        """Each stretch of a voice between rests, as its notes and chords, with chords from the top."""
        events, voices, ends = self.sheet.events, self.sheet.voices, self.sheet.ends
        onset, midi = events.onset, events.midi
        strands: list[list[list[int]]] = []
        current: dict[tuple[int, int], list[list[int]]] = {}
        for n in self.notes:
            strand = current.get(voices[n])
            if strand and onset[strand[-1][0]] == onset[n]:
                strand[-1].append(n)
                strand[-1].sort(key=midi.__getitem__, reverse=True)
            elif strand and (
                ends[strand[-1][0]] == onset[n] or any(ends[each] == onset[n] for each in strand[-1])
            ):
                strand.append([n])
            else:
                current[voices[n]] = [[n]]
                strands.append(current[voices[n]])
        return strands

    def lines(self, basses: bool = False) -> list[list[int]]:
        """Notes in turn: the top of each strand, and with `basses` the bottom of each run of chords.

        Where ties are joined, a notehead that continues the one before is left out.
        """
        lines = [[chord[0] for chord in strand] for strand in self.strands]
        if basses:
            for strand in self.strands:
                runs = groupby(strand, lambda chord: len(chord) > 1)
                lines += [[chord[-1] for chord in run] for chordal, run in runs if chordal]
        ties = self.sheet.ties
        if not ties or not self.sheet.notation.joins_ties:
            return lines
        return [
            line[:1] + [n for before, n in zip(line, line[1:], strict=False) if ties.get(before) != n]
            for line in lines
        ]

    def melody(self, notes: list[int]) -> Passage:
        """The passage of some notes of a line."""
        sheet = self.sheet
        onset, first, last = sheet.events.onset, notes[0], notes[-1]
        tail = last
        every = tuple(notes)
        if sheet.notation.joins_ties and not sheet.ties.keys().isdisjoint(notes):
            tones = [sheet.tone(note) for note in notes]
            tail, every = (
                tones[-1].last[0],
                tuple(n for tone in tones for n in tone.notes if isinstance(n, int)),
            )
        return Passage(onset[first], sheet.ends[tail], (first,), (tail,), every, onset[first], onset[last])

    def graces(self) -> list[int]:
        flags = self.sheet.events.flags
        return [n for n in self.pool if flags[n] & GRACE]


class Searcher(Protocol):
    """What a branch of the tree needs to find its children."""

    everything: Scope

    def find(self, pattern: tree.Pattern, scope: Scope, composed: bool = False) -> list[Passage]:
        """`composed` is set where passages will be joined to others; a note then goes on through its ties."""

    def narrowed(self, scope: Scope, conditions: tree.Conditions) -> Scope: ...
