"""HarmAn->Roman (Collins 2014, after Pardo and Birmingham 2002).

Minimal segments lie between the times at which notes begin or end. A run of them is scored against 72
chord templates, and one pass from left to right decides where runs are cut. The chords become numerals
in the piece's one Krumhansl-Schmuckler key, with the inversion of the run's lowest chord tone.
"""

from collections import defaultdict
from operator import add
from typing import NamedTuple

from humcad.analysis.harmony.chords import Chord, plain_key, restated_after_skips, run_on
from humcad.score.score import Score
from humcad.score.tonic import profile_key
from humcad.theory.chords import DIMINISHED, DIMINISHED_SEVENTH, LEADING_NOTE, MAJOR, MINOR, MINOR_SEVENTH
from humcad.theory.keys import Key
from humcad.theory.numerals import Numeral, usual_root

# The commoner qualities come first, which settles ties.
_QUALITIES = (
    (MAJOR, None),
    (MAJOR, MINOR_SEVENTH),
    (MINOR, None),
    (DIMINISHED, DIMINISHED_SEVENTH),
    (DIMINISHED, MINOR_SEVENTH),
    (DIMINISHED, None),
)
_TEMPLATES = [
    Numeral(usual_root(pitch, triad), triad, seventh) for triad, seventh in _QUALITIES for pitch in range(12)
]
_PITCHES = [tuple(tone % 12 for tone in template.tones) for template in _TEMPLATES]


class Segment(NamedTuple):
    """`counts` has the notes on each pitch class, in fifths above the tonic, and `lowest` their lowest."""

    start: int
    line: int
    counts: tuple[int, ...]
    lowest: tuple[int, ...]

    def joined(self, later: "Segment") -> "Segment":
        counts, lowest = map(add, self.counts, later.counts), map(min, self.lowest, later.lowest)
        return Segment(self.start, self.line, tuple(counts), tuple(lowest))


class _TemplateFits(dict[tuple[int, ...], tuple[int, list[int]]]):
    """Counts to the best score and the templates that reach it, those with the heaviest root only."""

    def __missing__(self, counts: tuple[int, ...]) -> tuple[int, list[int]]:
        total = sum(counts)
        fits = []
        for pitches in _PITCHES:
            inside = [counts[pitch] for pitch in pitches]
            # Notes in the template, less notes outside it, less template tones that are missing.
            fits.append((2 * sum(inside) - total - inside.count(0), inside[0]))
        best = max(fits)
        self[counts] = match = (best[0], [number for number, fit in enumerate(fits) if fit == best])
        return match


def analyse(score: Score, key: Key | None = None) -> list[Chord]:
    key = plain_key(key or profile_key(score.note_table))
    matches = _TemplateFits()
    runs: list[Segment] = []
    for segment in minimal_segments(score, key.tonic):
        if runs:
            joined = runs[-1].joined(segment)
            if matches[joined.counts][0] >= matches[runs[-1].counts][0] + matches[segment.counts][0]:
                runs[-1] = joined
                continue
        runs.append(segment)

    chords: list[Chord] = []
    following = None
    for run in reversed(runs):
        following = _numeral(run, matches[run.counts][1], following)
        chords.append(Chord(run.start, score.end, run.line, key, following))
    return restated_after_skips(score, run_on(chords[::-1], score.end))


def minimal_segments(score: Score, tonic: int) -> list[Segment]:
    """Those in which something sounds."""
    events = score.events
    lines: dict[int, int] = {}
    for onset, line, duration in zip(events.onset, events.line, events.duration, strict=True):
        if duration:
            lines.setdefault(onset, line)
    struck: dict[int, list[tuple[int, int, int]]] = defaultdict(list)
    for note in score.noteheads:
        end = events.onset[note] + events.duration[note]
        struck[events.onset[note]].append((end, (events.fifths[note] - tonic) % 12, events.midi[note]))
        struck.setdefault(end, [])
    segments = []
    sounding: list[tuple[int, int, int]] = []
    for time in sorted(struck):
        sounding = [note for note in sounding if note[0] > time] + struck[time]
        # A label needs a line, and there is none where only a chord's shorter note ends.
        if sounding and time in lines:
            counts, lowest = [0] * 12, [999] * 12
            for _, pitch, midi in sounding:
                counts[pitch] += 1
                lowest[pitch] = min(lowest[pitch], midi)
            segments.append(Segment(time, lines[time], tuple(counts), tuple(lowest)))
    return segments


def _numeral(run: Segment, candidates: list[int], following: Numeral | None) -> Numeral:
    number = candidates[0]
    if following and _TEMPLATES[number].seventh == DIMINISHED_SEVENTH:
        # A diminished seventh is named after the note that leads to the next root.
        leading = (following.root + LEADING_NOTE) % 12
        number = next((n for n in candidates if n // 12 == number // 12 and n % 12 == leading), number)
    heights = [run.lowest[pitch] for pitch in _PITCHES[number]]
    return _TEMPLATES[number]._replace(inversion=heights.index(min(heights)))
