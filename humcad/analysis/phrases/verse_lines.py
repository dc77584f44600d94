"""The lines of a song, for every command.

They end where the melody's rightmost `**cadence` says, else at `}` or before `*pline`, else where the phrase
model finds them. Cadence types are not verse lines.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import compress
from typing import TYPE_CHECKING, NamedTuple

from humcad.analysis.lyrics.sung_text import Stanza, SungWord, read_stanzas
from humcad.analysis.phrases.hymns import is_hymn
from humcad.analysis.phrases.poem import Origins, statements
from humcad.score.cadence_spines import cadence_tracks, holds_degrees
from humcad.score.melody import (
    Melody,
    ends_before_plines,
    marked_phrase_ends,
    note_at,
    notes_on_lines,
    parts_of,
)
from humcad.score.sung_order import SungOrder, sung_order

if TYPE_CHECKING:
    from humcad.analysis.phrases.detect import Model

SPINE, MARKS, DETECTED = "spine", "marks", "detected"


class VerseLine(NamedTuple):
    """A line as it is sung: its places in the sung order, its notes in the melody, and its words.

    Syllables that share a note count as one.
    """

    places: range
    notes: list[int]
    words: list[SungWord]
    syllables: int


class VerseLines:
    """
    ends    the melody's notes that end lines, in written order; the final is one
    source  SPINE, MARKS or DETECTED
    order   the melody as it is sung
    """

    def __init__(self, melody: Melody, ends: Sequence[int], source: str, by_plines: bool = False) -> None:
        self._by_plines = by_plines
        self.melody = melody
        self.source = source
        self.order: SungOrder = sung_order(melody)
        notes = self.order.notes
        last = max(notes, default=-1)
        self.ends = sorted({*(end for end in ends if end <= last), *notes[-1:]})

    @property
    def is_given(self) -> bool:
        return self.source != DETECTED

    @cached_property
    def sung_ends(self) -> list[int]:
        """The places in the sung order at which lines end."""
        ends = set(self.ends)
        return [place for place, note in enumerate(self.order.notes) if note in ends]

    @cached_property
    def stanzas(self) -> list[list[VerseLine]]:
        """The lines with each stanza's words. A word belongs to the line in which it begins."""
        stanzas = read_stanzas(self.melody, self.order)
        return [
            self._lines(stanza, self._ends_of(stanza)) if origins is None else self._poem(stanza, origins)
            for stanza, origins in zip(stanzas, statements(self.melody, stanzas), strict=True)
        ]

    @cached_property
    def lines(self) -> list[VerseLine]:
        """The lines as sung, with the words of the first stanza.

        A hymn's have the syllables of its metre, which one stanza may stretch: the count that most have.
        """
        if not self.stanzas:
            return self._lines([], self.sung_ends)
        if self._by_plines or not is_hymn(self.melody, len(self.stanzas)):
            return self.stanzas[0]
        metre = (
            Counter(line.syllables for line in own if line.syllables)
            for own in zip(*self.stanzas, strict=True)
        )
        return [
            line._replace(syllables=counts.most_common(1)[0][0]) if line.syllables else line
            for line, counts in zip(self.stanzas[0], metre, strict=True)
        ]

    def _poem(self, stanza: Stanza, origins: Origins) -> list[VerseLine]:
        """Each word once. A line that only repeats words, or holds the last, goes with the one before it."""
        ends = self._ends_of(stanza)
        is_new = [origin == number for number, origin in enumerate(origins)]
        in_line = [bisect_left(ends, sung.places[0]) for sung in stanza]
        worded = {*in_line, len(ends)}
        held = {n + 1 for n in worded if n + 1 not in worded and n + 2 in worded}
        repeated = (set(in_line) - set(compress(in_line, is_new))) | held
        return self._lines(
            list(compress(stanza, is_new)), [end for n, end in enumerate(ends, 1) if n not in repeated]
        )

    def _lines(self, stanza: Stanza, ends: list[int]) -> list[VerseLine]:
        notes = self.order.notes
        words: list[Stanza] = [[] for _ in ends]
        syllables: list[set[tuple[int, int]]] = [set() for _ in ends]
        for sung in stanza:
            words[bisect_left(ends, sung.places[0])].append(sung)
            for place, line in zip(sung.places, sung.word.lines, strict=True):
                syllables[bisect_left(ends, place)].add((place, line))
        return [
            VerseLine(range(before + 1, end + 1), notes[before + 1 : end + 1], own, len(sung))
            for before, end, own, sung in zip([-1, *ends], ends, words, syllables, strict=False)
        ]

    def _ends_of(self, stanza: Stanza) -> list[int]:
        """A verse with `*pline` records of its own may be divided otherwise than the first."""
        if not (self._by_plines and stanza and stanza[0].verse.plines):
            return self.sung_ends
        notes = self.order.notes
        ends = {*notes_on_lines(self.melody, stanza[0].verse.plines), notes[-1], max(notes)}
        return [place for place, note in enumerate(notes) if note in ends]


def verse_lines(
    melodies: Sequence[Melody],
    model: "Model | None" = None,
    language: str | None = None,
    detect: bool = False,
) -> list[VerseLines]:
    """The lines of each melody. `detect` passes over those that are given. Batches are quicker."""
    found = [None if detect else given_lines(melody) for melody in melodies]
    unmarked = [melody for melody, lines in zip(melodies, found, strict=True) if not lines]
    detected = iter(_detected_lines(unmarked, model, language) if unmarked else ())
    return [lines or next(detected) for lines in found]


def given_lines(melody: Melody) -> VerseLines | None:
    """The lines that the piece itself gives, if any."""
    if not melody.line:
        return VerseLines(melody, [], DETECTED)
    if ends := spine_ends(melody):
        return VerseLines(melody, ends, SPINE)
    if ends := marked_phrase_ends(melody):
        return VerseLines(melody, ends, MARKS)
    if any(verse.plines and verse.part == melody.part for verse in melody.score.verses):
        return VerseLines(melody, [*ends_before_plines(melody), len(melody.line) - 1], MARKS, by_plines=True)
    return None


def spine_ends(melody: Melody) -> list[int]:
    """The notes in the melody's rightmost `**cadence`, passing over spines of cadence types."""
    score, parts = melody.score, parts_of(melody)
    for track in reversed(cadence_tracks(score) if melody.line else []):
        tokens = score.piece.tokens(track) if score.owners[track] in parts else []
        if tokens and holds_degrees(score, track):
            return sorted({note_at(melody, line) for line, _ in tokens})
    return []


def _detected_lines(melodies: list[Melody], model: "Model | None", language: str | None) -> list[VerseLines]:
    from humcad.analysis.phrases.line_ends import find_line_ends  # numpy, which marked songs do without

    found = find_line_ends(melodies, model, language)
    return [VerseLines(melody, own.ends, DETECTED) for melody, own in zip(melodies, found, strict=True)]
