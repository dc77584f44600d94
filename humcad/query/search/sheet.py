"""A score with the indexes that searches need. Each is built, and each analysis run, on first use."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from functools import cached_property
from operator import itemgetter
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from humcad.query.search.passages import Passage
from humcad.score.bars import Bar
from humcad.score.score import Score
from humcad.score.staves import Staff, read_staves
from humcad.score.tokens import GRACE, INVISIBLE, TIED_FROM, TIED_TO
from humcad.score.voices import Voice, Voices, follow_voices
from humcad.theory.keys import Key

if TYPE_CHECKING:
    from humcad.analysis.harmony.chords import Chord
    from humcad.score.dynamics import Marking

T = TypeVar("T")


class Notation(NamedTuple):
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


class Sheet:
    def __init__(self, score: Score) -> None:
        self.score = score
        self.events = score.events
        self.notation = Notation()
        self._dynamics: dict[int, list[Marking]] = {}

    @cached_property
    def visible(self) -> list[int]:
        """What is printed, and what is tied to it: no filler rest, and no trill written out for playback."""
        tied = TIED_FROM | TIED_TO
        return [n for n, flags in enumerate(self.events.flags) if not flags & INVISIBLE or flags & tied]

    @cached_property
    def pitched(self) -> frozenset[int]:
        return frozenset(self.score.notes)

    @cached_property
    def ends(self) -> list[int]:
        return list(map(int.__add__, self.events.onset, self.events.duration))

    @cached_property
    def _voices(self) -> Voices:
        return follow_voices(self.events, self.visible)

    @cached_property
    def voices(self) -> list[Voice]:
        return self._voices.of_event

    def in_one_line(self, one: int, other: int) -> bool:
        """Whether an event can go on from the one that ends as it starts."""
        part, layer = self.events.part, self.events.layer
        return part[one] == part[other] and (
            layer[one] == layer[other]
            or self.voices[one] == self.voices[other]
            or (part[one], self.events.onset[other]) in self._voices.forks
        )

    @cached_property
    def staves(self) -> list[Staff]:
        return read_staves(self.score)

    def parts_of(self, events: Iterable[int]) -> frozenset[int]:
        return frozenset(map(self.events.part.__getitem__, events))

    @cached_property
    def ties(self) -> dict[int, int]:
        """The notehead to which each notehead is tied."""
        events, ends = self.events, self.ends
        ties = {}
        waiting: dict[tuple[int, int, int], list[int]] = {}
        for n in [
            n for n, flags in enumerate(events.flags) if flags & (TIED_TO | TIED_FROM) and not flags & GRACE
        ]:
            flags = events.flags[n]
            if flags & TIED_FROM and (held := waiting.get((events.part[n], events.midi[n], events.onset[n]))):
                source = next((each for each in held if events.layer[each] == events.layer[n]), held[0])
                held.remove(source)
                ties[source] = n
            if flags & TIED_TO:
                waiting.setdefault((events.part[n], events.midi[n], ends[n]), []).append(n)
        return ties

    @cached_property
    def heads(self) -> dict[int, int]:
        """The struck note of each notehead that continues a tie."""
        heads: dict[int, int] = {}
        for source, target in self.ties.items():
            heads[target] = heads.get(source, source)
        return heads

    @cached_property
    def tails(self) -> dict[int, int]:
        """The last notehead of each struck note that is tied."""
        return {head: tail for tail, head in self.heads.items()}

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
        from humcad.score.dynamics import read_dynamics

        player = self.staves[part].player
        if player not in self._dynamics:
            self._dynamics[player] = read_dynamics(self.score, self.staves, player)
        return self._dynamics[player]

    @cached_property
    def has_harm(self) -> bool:
        track = self.score.analysis("harm")
        return track is not None and bool(self.score.piece.tokens(track))

    @cached_property
    def is_melody(self) -> bool:
        from humcad.score.melody import is_melody

        return is_melody(self.score)

    @cached_property
    def chords(self) -> list["Chord"]:
        from humcad.analysis.harmony.chords import chords_of

        return chords_of(self.score)

    def chord_at(self, time: int) -> "Chord | None":
        at = bisect_right(self.chords, time, key=itemgetter(0))
        return self.chords[at - 1] if at else None

    @cached_property
    def written_keys(self) -> list[tuple[int, Key]]:
        """The (tick, key) changes of the key records, else the one likeliest key."""
        return _changes(self.score.written_keys() or [(0, self._likely_key())])

    def _likely_key(self) -> Key:
        """The key of the signature on whose tonic the bass ends, else the estimate if it suits, or begins."""
        estimate = self.score.estimated_key
        sharps = next((staff.signatures[0][1] for staff in self.staves if staff.signatures), None)
        if sharps is None or not self.score.notes:
            return estimate
        events, notes = self.events, self.score.notes
        last = min(notes, key=lambda n: (-self.ends[n], events.midi[n]))
        first = min(notes, key=lambda n: (events.onset[n], events.midi[n]))
        keys = {sharps: Key(sharps, "major"), sharps + 3: Key(sharps + 3, "minor")}
        tonics = (events.fifths[last], estimate.tonic, events.fifths[first])
        return next((keys[tonic] for tonic in tonics if tonic in keys), estimate)

    @cached_property
    def keys(self) -> list[tuple[int, Key]]:
        """The (tick, key) changes that are heard: those of the chords, but in a melody the written ones."""
        if (self.is_melody and not self.has_harm) or not self.chords:
            return self.written_keys
        return _changes([(chord.start, chord.key) for chord in self.chords])

    @cached_property
    def home_key(self) -> Key:
        return self.keys[0][1] if self.has_harm else self.written_keys[0][1]


def _changes(keys: list[tuple[int, Key]]) -> list[tuple[int, Key]]:
    changes = [(0, keys[0][1])]
    for time, key in keys:
        if key != changes[-1][1]:
            changes.append((time, key))
    return changes
