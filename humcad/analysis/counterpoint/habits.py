"""The habits of part-writing that tell Renaissance polyphony from later music for voices.

Each is a share of the notes or of the chords, and none depends on the printed note values.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations, pairwise
from math import sqrt

from humcad.analysis.counterpoint.lines import Line, chord_at
from humcad.score.score import Score
from humcad.score.tokens import FERMATA

# On the line of fifths.
_TRITONE = 6
_SECONDS_AND_SEVENTHS = (2, 5)
# In semitones.
_TONE, _MAJOR_SIXTH, _OCTAVE = 2, 9, 12
_SIXTHS_DOWN = (8, 9)
_GAMUT = range(41, 80)  # from the F below the bass staff to the G above the treble
_MOVES = (
    "rests",
    "awkward leaps",
    "leaps",
    "leaps from quick notes",
    "leaps running",
    "falling sixths",
    "long notes",
)
_MOST_ONSETS = 400


def habits_of(score: Score, lines: list[Line], pulse: float) -> dict[str, float]:
    """The square root of each share, since a rare habit's first cases say the most."""
    shares = _melodic(score, lines, pulse) | _harmonic(score, lines)
    return {name: sqrt(share) for name, share in shares.items()}


def _melodic(score: Score, lines: list[Line], pulse: float) -> dict[str, float]:
    table, flags = score.note_table, score.events.flags
    rows = [row for line in lines for row in line.note]
    fifths = [table.fifths[row] for row in rows]
    counts = Counter(fifths)
    in_scale = max(sum(counts[low + n] for n in range(7)) for low in counts)
    moves = Counter(move for line in lines for move in _moves(line, table.fifths, pulse))
    shares = {name: moves[name] for name in _MOVES} | {
        "accidentals": len(rows) - in_scale,
        "fermatas": sum(
            bool(flags[table.last_event[row]] & FERMATA) for line in lines for row in line.note[:-1]
        ),
        "beyond the gamut": sum(table.midi[row] not in _GAMUT for row in rows),
    }
    return {name: count / len(rows) for name, count in shares.items()}


def _moves(line: Line, fifths: list[int], pulse: float) -> Iterator[str]:
    before = 0
    for a, b in pairwise(range(len(line.note))):
        if line.precedes_rest(a):
            before = 0
            yield "rests"
            continue
        move = line.midi[b] - line.midi[a]
        size = abs(move)
        if abs(fifths[line.note[b]] - fifths[line.note[a]]) >= _TRITONE or _MAJOR_SIXTH <= size != _OCTAVE:
            yield "awkward leaps"
        if size > _TONE:
            yield "leaps from quick notes" if line.end[a] - line.onset[a] < pulse else "leaps"
            if abs(before) > _TONE:
                yield "leaps running"
        if size in _SIXTHS_DOWN and move < 0:
            yield "falling sixths"
        if line.end[a] - line.onset[a] >= 2 * pulse:
            yield "long notes"
        before = move


def _harmonic(score: Score, lines: list[Line]) -> dict[str, float]:
    fifths = score.note_table.fifths
    onsets = sorted({onset for line in lines for onset in line.onset})[:_MOST_ONSETS]
    counts = dict.fromkeys(("tritones", "struck discords", "suspensions", "thin", "crossings", "sixths"), 0)
    counts |= {"roots by step": 0, "staggered": 0, "gaps": 0, "parallels": 0}
    octaves: set[tuple[int, int]] = set()
    root, parts = None, len({line.part for line in lines})
    for tick in onsets:
        chord = chord_at(lines, tick)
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
        counts["thin"] += 1 < len({line.part for line, _ in chord}) < parts
        counts["gaps"] += len(chord) > 2 and sorted(heights)[1] - min(heights) > _OCTAVE
        moving = [(id(line), line.midi[n] % 12) for line, n in chord if _moves_at(line, n, tick)]
        before, octaves = octaves, {(a, b) for (a, x), (b, y) in combinations(moving, 2) if x == y}
        counts["parallels"] += bool(before & octaves)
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


def _moves_at(line: Line, place: int, tick: int) -> bool:
    return line.onset[place] == tick and bool((line.midi[place] - line.midi[place - 1]) % 12)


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
