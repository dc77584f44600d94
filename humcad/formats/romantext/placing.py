"""Where an analysis's chords fall in a score.

Analysts count an upbeat as bar 0 and two endings as 16a and 16b, while a notation program may number every
bar in turn. Unless both end on the same number, each way of numbering is tried, and the one counts under
which most chords sound.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from humcad.analysis.harmony.chords import sounding_pitches
from humcad.formats.romantext.measures import ending_letters, romantext_measures
from humcad.formats.romantext.reading import AnalystsChord
from humcad.score.bars import Bar
from humcad.score.engraving import ending_passes
from humcad.score.score import Score

BarName = tuple[int, str]


class Placement(NamedTuple):
    """The chords by tick, and those for which the score has no such bar or beat."""

    placed: dict[int, AnalystsChord]
    lost: list[AnalystsChord]


def place_chords(score: Score, chords: list[AnalystsChord]) -> Placement:
    measures = list(_as_exported(score))
    exact = _place(score, measures, chords)
    if chords and not exact.lost and chords[-1].bar == measures[-1][0][0] and _has_distinct(measures):
        return exact
    counted = (list(_counted(score, first, shares)) for first in (0, 1) for shares in (True, False))
    namings = [zip(names, score.bars, strict=True) for names in (list(_written(score)), *counted)]
    placements = (_place(score, named, chords) for named in (*namings, measures))
    return max(placements, key=lambda placement: _fit(score, placement.placed))


def _has_distinct(measures: list[tuple[BarName, Bar]]) -> bool:
    return len(dict(measures)) == len(measures)


def _written(score: Score) -> Iterator[BarName]:
    """A number that comes again is a later ending's, unless the bar only goes on."""
    seen: dict[int, int] = {}
    for bar in score.bars:
        seen[bar.number] = seen.get(bar.number, -1) + (bar.number not in seen or not bar.offset)
        yield bar.number, chr(ord("a") + seen[bar.number])


def _counted(score: Score, first: int, endings_share: bool) -> Iterator[BarName]:
    passes = ending_passes(score)
    number, opening = first - 1, first
    before: tuple[int, ...] = ()
    for index, bar in enumerate(score.bars):
        turns = passes.get(bar.start, ()) if endings_share else ()
        number += not (index and bar.offset)
        if turns and turns != before:
            opening = number = number if 1 in turns else opening
        yield number, "b" if turns and 1 not in turns else "a"
        before = turns


def _as_exported(score: Score) -> Iterator[tuple[BarName, Bar]]:
    """Music without barlines has the measures that `write_romantext` gives it."""
    measures = list(romantext_measures(score))
    for measure, letter in zip(measures, ending_letters([each.number for each in measures]), strict=True):
        start = max(measure.zero, 0)
        bar = score.bar_at(start)._replace(start=start, end=measure.end, offset=start - measure.zero)
        yield (measure.number, letter or "a"), bar


def _place(score: Score, named: Iterable[tuple[BarName, Bar]], chords: list[AnalystsChord]) -> Placement:
    bars: dict[BarName, list[Bar]] = {}
    for name, bar in named:
        bars.setdefault(name, []).append(bar)
    placement = Placement({}, [])
    for chord in chords:
        ticks = round(chord.place * score.resolution)
        own = bars.get((chord.bar, chord.letter or "a")) or bars.get((chord.bar, "b")) or []
        fitting = next((bar for bar in own if ticks < bar.offset + bar.end - bar.start), None)
        if fitting:
            placement.placed[fitting.start + max(ticks - fitting.offset, 0)] = chord
        else:
            placement.lost.append(chord)
    return placement


def _fit(score: Score, placed: dict[int, AnalystsChord]) -> float:
    """The share of each chord's tones that sound, summed."""
    ticks = sorted(placed)
    return sum(
        sum(chord.key.tonic + tone in sounding for tone in chord.numeral.tones) / len(chord.numeral.tones)
        for chord, sounding in zip(
            map(placed.__getitem__, ticks), sounding_pitches(score, ticks), strict=True
        )
        if chord.numeral
    )
