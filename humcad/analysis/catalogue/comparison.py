"""Which notes of two tunes correspond, and how several tunes stand under each other, line by line.

The tunes are taken as sung, with their repeats. The alignment that measures likeness pairs the passages that
agree. Between those, notes are paired where their pitches agree, or where a few stand in place of a few.
"""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from fractions import Fraction
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from humcad.analysis.catalogue.alignment import Aligner
from humcad.analysis.catalogue.likeness import MODEL
from humcad.analysis.catalogue.tunes import Collection, Tune, tune_at
from humcad.analysis.phrases.verse_lines import VerseLines
from humcad.humdrum.errors import InputError
from humcad.models.storage import load
from humcad.theory.keys import Key
from humcad.theory.pitch import midi_number, pitch_class_name, to_fifths

MOST_SUNG = 2000
_LONGEST_GAP = 12  # notes between two passages; more are other music, and are left unpaired
_LONGEST_CHANGE, _MOST_EXTRA = 6, 2
_FAR, _MOST_STRAYS = 5, 2

Pairs = list[tuple[int, int]]


class KeyShift(NamedTuple):
    steps: int
    semitones: int


class SungNote(NamedTuple):
    """`length` is in semibreves. A syllable ends in a hyphen if its word goes on."""

    line: int
    bar: int
    beat: float
    opens_bar: bool
    step: int
    midi: int
    length: Fraction
    syllable: str

    @property
    def alter(self) -> int:
        return self.midi - midi_number(self.step, 0)

    @property
    def name(self) -> str:
        return pitch_class_name(to_fifths(self.step, self.alter), flat="b") + str(self.step // 7)

    def moved(self, interval: KeyShift) -> "SungNote":
        return self._replace(step=self.step + interval.steps, midi=self.midi + interval.semitones)


class SungTune(NamedTuple):
    notes: list[SungNote]
    key: Key
    tune: Tune


class Correspondence(NamedTuple):
    """`pairs` are places in the first tune and in the other, which `interval` brings into the first's key."""

    interval: KeyShift
    pairs: Pairs


def read_sung_tune(song: VerseLines) -> SungTune:
    melody, order, score = song.melody, song.order, song.melody.score
    if not 0 < len(order.notes) <= MOST_SUNG:
        cause = f"has more than {MOST_SUNG} notes" if order.notes else "has no notes"
        raise InputError(f"the tune to align {cause}", score.piece.blocks[0].start)
    syllables: dict[int, str] = defaultdict(str)
    for sung in (sung for line in song.lines for sung in line.words):
        for count, (place, text) in enumerate(zip(sung.places, sung.word.syllables, strict=False), 1):
            syllables[place] += " " * bool(syllables[place]) + text + "-" * (count < len(sung.places))
    notes: list[SungNote] = []
    for number, line in enumerate(song.lines, 1):
        for place, note in zip(line.places, line.notes, strict=True):
            bar, beat = score.position(melody.onset[note])
            opens_bar = bool(notes) and (bar != notes[-1].bar or beat <= notes[-1].beat)
            length = Fraction(order.end[place] - order.onset[place], 4 * score.resolution)
            pitch = melody.step[note], melody.midi[note]
            notes.append(SungNote(number, bar, beat, opens_bar, *pitch, length, syllables[place]))
    return SungTune(notes, melody.key[0], tune_at(song, range(len(notes))))


def correspondences(first: SungTune, others: Sequence[SungTune]) -> Iterator[Correspondence]:
    aligner = Aligner(Collection([each.tune for each in (first, *others)]), load(MODEL).arrays)
    for number, other in enumerate(others, 1):
        shifts = aligner.transpositions(0, np.array([number]))
        shift, path = aligner.fill(0, np.array([number]), shifts).path(0)
        anchors = [(pair.own, pair.other) for pair in path]
        if first.tune.identity == other.tune.identity:
            anchors = [(place, place) for place in range(len(first.notes))]
        semitones = _tonic(first) - _tonic(other) + int(shifts[shift, 0])
        interval = _spelt(semitones, [(first.notes[a], other.notes[b]) for a, b in anchors])
        both = first.notes, [note.moved(interval) for note in other.notes]
        yield Correspondence(interval, _with_gaps_filled(_without_strays(anchors, *both), *both))


def _tonic(song: SungTune) -> int:
    return song.notes[0].midi - int(song.tune.notes[0, 0])


def _spelt(semitones: int, pairs: list[tuple[SungNote, SungNote]]) -> KeyShift:
    """So that most notes of the same pitch get the same letter."""
    steps = Counter(own.step - other.step for own, other in pairs if own.midi - other.midi == semitones)
    return KeyShift(max(steps, key=steps.__getitem__, default=round(semitones * 7 / 12)), semitones)


def _without_strays(pairs: Pairs, own: list[SungNote], other: list[SungNote]) -> Pairs:
    """Skipping is nearly free, so a note or two of a line may have been paired far from the rest of it."""
    strays = set()
    for side, notes in enumerate((own, other)):
        by_line = defaultdict(list)
        for pair in pairs:
            by_line[notes[pair[side]].line].append(pair)
        for line in by_line.values():
            far = [n for n in range(1, len(line)) if line[n][1 - side] - line[n - 1][1 - side] > _FAR]
            for part in (line[start:stop] for start, stop in pairwise([0, *far, len(line)])):
                if len(part) <= _MOST_STRAYS and 2 * len(part) < len(line):
                    strays.update(part)
    return [pair for pair in pairs if pair not in strays]


def _with_gaps_filled(anchors: Pairs, own: list[SungNote], other: list[SungNote]) -> Pairs:
    """A gap over the end of a line in both tunes is filled from each side, as far as its line goes."""
    pairs = list(anchors)
    for before, after in pairwise([(-1, -1), *anchors, (len(own), len(other))] if anchors else []):
        whole, tails, heads = [], [], []
        for notes, start, stop in zip((own, other), before, after, strict=True):
            gap = range(start + 1, stop)
            whole.append(list(gap))
            tails.append([n for n in gap if start >= 0 and notes[n].line == notes[start].line])
            heads.append([n for n in gap[::-1] if stop < len(notes) and notes[n].line == notes[stop].line])
        in_one_line = any(set(tail) & set(head) for tail, head in zip(tails, heads, strict=True))
        for ours, theirs in [whole] if in_one_line else [tails, heads]:
            if ours and theirs and min(len(ours), len(theirs)) <= _LONGEST_GAP:
                near = list(_paired([own[n].midi for n in ours], [other[n].midi for n in theirs]))
                if not near and ours is tails[0] and max(len(ours), len(theirs)) <= _LONGEST_CHANGE:
                    near = [(-1, -1)]  # the two cadences
                pairs += [(ours[a], theirs[b]) for a, b in near]
    return sorted(pairs)


def _paired(own: list[int], other: list[int]) -> Iterator[tuple[int, int]]:
    matcher = SequenceMatcher(None, own[: len(other) + _FAR], other[: len(own) + _FAR])
    for kind, a, a_stop, b, b_stop in matcher.get_opcodes():
        fewer, more = sorted((a_stop - a, b_stop - b))
        if kind == "equal" or more <= min(_LONGEST_CHANGE, fewer + _MOST_EXTRA):
            yield from zip(range(a, a_stop), range(b, b_stop), strict=False)


# A place in each tune, or None where it has no note.
Column = list[int | None]


def systems(tunes: Sequence[SungTune], matches: Sequence[Correspondence]) -> list[list[Column]]:
    """The columns of each line of the first tune, and of each line that another tune adds between them."""
    columns: dict[tuple[int, ...], Column] = defaultdict(lambda: [None] * len(tunes))
    first = tunes[0].notes
    for place, note in enumerate(first):
        columns[note.line, 0, place, 0][0] = place
    for row, (tune, match) in enumerate(zip(tunes[1:], matches, strict=True), 1):
        for own, other in match.pairs:
            columns[first[own].line, 0, own, 0][row] = other
        for before, after in pairwise([(-1, -1), *match.pairs, (len(first), len(tune.notes))]):
            for key, place in _added(first, tune.notes, before, after):
                columns[key][row] = place
    return [[columns[key] for key in keys] for _, keys in groupby(sorted(columns), lambda key: key[:2])]


def _added(
    first: list[SungNote], notes: list[SungNote], before: tuple[int, int], after: tuple[int, int]
) -> Iterator[tuple[tuple[int, ...], int]]:
    """The notes between two pairs, each with its column: line, added line, note before it, and number.

    They stay with the pair whose line they share. Whole lines go between the lines of the first tune.
    """
    places = range(before[1] + 1, after[1])
    opening = first[before[0]].line if before[0] >= 0 else 0
    closing = first[after[0]].line if after[0] < len(first) else first[-1].line + 1
    line_before = notes[before[1]].line if before[1] >= 0 else 0
    line_after = notes[after[1]].line if after[1] < len(notes) else 0
    for place in places:
        line = notes[place].line
        if opening == closing or line == line_before:
            yield (opening, 0, before[0], place - before[1]), place
        elif line == line_after:
            yield (closing, 0, after[0], place - after[1]), place
        else:
            start = bisect_left(notes, line, key=lambda note: note.line)
            yield (closing - 1, line - line_before, 0, place - start), place
