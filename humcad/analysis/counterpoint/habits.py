"""The habits of part-writing that tell Renaissance polyphony from later music for voices.

Each is a share of the notes or of the chords, and none depends on the printed note values.
"""

from itertools import combinations, pairwise
from math import sqrt

from humcad.analysis.counterpoint.lines import Line
from humcad.score.score import Score
from humcad.score.tokens import FERMATA

# On the line of fifths.
_TRITONE = 6
_SECONDS_AND_SEVENTHS = (2, 5)
_MAJOR_SIXTH, _OCTAVE = 9, 12  # semitones
_MOST_ONSETS = 400


def habits_of(score: Score, lines: list[Line], pulse: float) -> dict[str, float]:
    """The square root of each share, since a rare habit's first cases say the most."""
    shares = _melodic(score, lines, pulse) | _harmonic(score, lines)
    return {name: sqrt(share) for name, share in shares.items()}


def _melodic(score: Score, lines: list[Line], pulse: float) -> dict[str, float]:
    fifths, flags = score.note_table.fifths, score.events.flags
    count = sum(len(line.note) for line in lines)
    awkward = rests = quick = 0
    for line in lines:
        for a, b in pairwise(range(len(line.note))):
            if line.precedes_rest(a):
                rests += 1
                continue
            size = abs(line.midi[b] - line.midi[a])
            awkward += (
                abs(fifths[line.note[b]] - fifths[line.note[a]]) >= _TRITONE
                or _MAJOR_SIXTH <= size != _OCTAVE
            )
            quick += size > 2 and line.end[a] - line.onset[a] < pulse
    last_event = score.note_table.last_event
    fermatas = sum(bool(flags[last_event[row]] & FERMATA) for line in lines for row in line.note[:-1])
    return {
        "awkward leaps": awkward / count,
        "leaps from quick notes": quick / count,
        "rests": rests / count,
        "fermatas": fermatas / count,
    }


def _harmonic(score: Score, lines: list[Line]) -> dict[str, float]:
    fifths = score.note_table.fifths
    onsets = sorted({onset for line in lines for onset in line.onset})[:_MOST_ONSETS]
    counts = dict.fromkeys(("tritones", "struck discords", "suspensions", "thin", "crossings", "sixths"), 0)
    counts |= {"roots by step": 0, "staggered": 0}
    root = None
    for tick in onsets:
        chord = [(line, place) for line in lines if (place := line.sounding_at(tick)) is not None]
        heights = [line.midi[place] for line, place in chord]
        pitches = [fifths[line.note[place]] for line, place in chord]
        struck = {pitch for pitch, (line, n) in zip(pitches, chord, strict=True) if line.onset[n] == tick}
        bass = pitches[heights.index(min(heights))]
        above = {pitch - bass for pitch in pitches}
        counts["tritones"] += any(abs(a - b) == _TRITONE for a, b in combinations(above, 2))
        counts["struck discords"] += any(
            abs(a - b) in _SECONDS_AND_SEVENTHS for a, b in combinations(struck, 2)
        )
        counts["suspensions"] += any(_is_suspension(line, place, tick, chord) for line, place in chord)
        counts["thin"] += len(chord) < len(lines)
        counts["crossings"] += heights not in (sorted(heights), sorted(heights, reverse=True))
        counts["sixths"] += bass in struck and above in ({0, 4, 3}, {0, -3, -4})
        counts["staggered"] += any(
            line.onset[place] < tick < line.end[place] < other.end[n] and other.onset[n] == tick
            for line, place in chord
            for other, n in chord
        )
        if above in ({0, 4, 1}, {0, -3, 1}):
            counts["roots by step"] += root is not None and abs(bass - root) in _SECONDS_AND_SEVENTHS
            root = bass
    return {name: count / len(onsets) for name, count in counts.items()}


def _is_suspension(line: Line, place: int, tick: int, chord: list[tuple[Line, int]]) -> bool:
    """A held note that falls a step while the note that was struck a second below it, or a seventh, lasts."""
    if line.onset[place] == tick or line.precedes_rest(place) or line.step[place + 1] != line.step[place] - 1:
        return False
    return any(
        other.onset[n] == tick
        and other.end[n] > line.end[place]
        and (other.step[n] - line.step[place]) % 7 == 1
        for other, n in chord
    )
