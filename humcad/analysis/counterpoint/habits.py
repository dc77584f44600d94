"""The habits of part-writing that tell Renaissance polyphony from later music for voices.

Each is a share of the notes or of the chords, and none depends on the printed note values.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, combinations, pairwise
from math import sqrt
from operator import itemgetter

from humcad.analysis.counterpoint.lines import Line, chord_at
from humcad.score.score import Score
from humcad.score.tokens import FERMATA

# On the line of fifths.
_TRITONE = 6
_SECONDS_AND_SEVENTHS = (2, 5)
_ROOT_POSITIONS = ({0, 4, 1}, {0, -3, 1})
_FIRST_INVERSIONS = ({0, 4, 3}, {0, -3, -4})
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


_Sounding = list[tuple[Line, int]]


def habits_of(score: Score, lines: list[Line], pulse: float) -> dict[str, float]:
    return dict(each_habit(score, lines, pulse))


def each_habit(score: Score, lines: list[Line], pulse: float) -> Iterator[tuple[str, float]]:
    """The square root of each share, since a rare habit's first cases say the most.

    Those that speak for the style come early, so that a caller can stop once they are too weak.
    """
    for name, share in _melodic(score, lines, pulse).items():
        yield name, sqrt(share)
    onsets = sorted({onset for line in lines for onset in line.onset})[:_MOST_ONSETS]
    chords = {tick: chord_at(lines, tick) for tick in onsets}
    for name, cases in chain(_layout(lines, chords), _harmonic(score, chords)):
        yield name, sqrt(sum(cases) / len(onsets))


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


def _layout(lines: list[Line], chords: dict[int, _Sounding]) -> Iterator[tuple[str, Iterable[bool]]]:
    """How the voices lie against each other, in time and in height."""
    parts = len({line.part for line in lines})
    yield "thin", (1 < len({line.part for line, _ in chord}) < parts for chord in chords.values())
    yield "staggered", map(_is_staggered, chords, chords.values())
    yield (
        "suspensions",
        (
            any(_is_suspension(line, place, tick, chord) for line, place in chord)
            for tick, chord in chords.items()
        ),
    )
    heights = [[line.midi[place] for line, place in chord] for chord in chords.values()]
    rising = list(map(sorted, heights))
    yield "gaps", (len(notes) > 2 and notes[1] - notes[0] > _OCTAVE for notes in rising)
    yield "crossings", (own not in (notes, notes[::-1]) for own, notes in zip(heights, rising, strict=True))


def _harmonic(score: Score, chords: dict[int, _Sounding]) -> Iterator[tuple[str, Iterable[bool]]]:
    fifths = score.note_table.fifths
    cases = []
    octaves: set[tuple[int, int]] = set()
    root = None
    for tick, chord in chords.items():
        pitches = [fifths[line.note[n]] for line, n in chord]
        bass = pitches[min(range(len(chord)), key=lambda voice: chord[voice][0].midi[chord[voice][1]])]
        above = {pitch - bass for pitch in pitches}
        struck = {pitch for pitch, (line, n) in zip(pitches, chord, strict=True) if line.onset[n] == tick}
        moving = [(id(line), line.midi[n] % 12) for line, n in chord if _moves_at(line, n, tick)]
        before, octaves = octaves, {(a, b) for (a, x), (b, y) in combinations(moving, 2) if x == y}
        is_triad = above in _ROOT_POSITIONS
        habits = {
            "tritones": _has_interval(above, (_TRITONE,)),
            "struck discords": _has_interval(struck, _SECONDS_AND_SEVENTHS),
            "sixths": bass in struck and above in _FIRST_INVERSIONS,
            "roots by step": is_triad and root is not None and abs(bass - root) in _SECONDS_AND_SEVENTHS,
            "parallels": bool(before & octaves),
        }
        cases.append(habits)
        root = bass if is_triad else root
    for name in cases[0]:
        yield name, map(itemgetter(name), cases)


def _has_interval(pitches: set[int], sizes: tuple[int, ...]) -> bool:
    return not pitches.isdisjoint([pitch + size for pitch in pitches for size in sizes])


def _is_staggered(tick: int, chord: _Sounding) -> bool:
    """Whether a note that began earlier ends before one that begins here."""
    held = [line.end[place] for line, place in chord if line.onset[place] < tick]
    return bool(held) and min(held) < max(
        line.end[place] for line, place in chord if line.onset[place] == tick
    )


def _moves_at(line: Line, place: int, tick: int) -> bool:
    return line.onset[place] == tick and bool((line.midi[place] - line.midi[place - 1]) % 12)


def _is_suspension(line: Line, place: int, tick: int, chord: _Sounding) -> bool:
    """A held note that falls a step while the note that was struck a second below it, or a seventh, lasts."""
    if line.onset[place] == tick or line.precedes_rest(place) or line.step[place + 1] != line.step[place] - 1:
        return False
    return any(
        other.onset[n] == tick
        and other.end[n] > line.end[place]
        and (other.step[n] - line.step[place]) % 7 == 1
        for other, n in chord
    )
