"""Scales, arpeggios, broken chords, and melodies between rests."""

from collections.abc import Callable, Iterator
from itertools import groupby, pairwise

from humcad.query import tree
from humcad.query.search.notes import is_root, select
from humcad.query.search.passages import Passage
from humcad.query.search.scope import Scope
from humcad.query.search.sheet import in_force
from humcad.theory.chords import SEVENTHS, TRIADS
from humcad.theory.keys import SCALES
from humcad.theory.pitch import to_fifths

# The fewest notes that are called a scale or an arpeggio where the query gives no size.
_SHORTEST = {"scale": 5, "stepwise line": 3, "line": 3, "arpeggio": 3, "broken chord": 3, "melody": 2}
_WIDEST_LEAP_IN_A_CHORD = 5


def find_runs(scope: Scope, run: tree.Run) -> list[Passage]:
    """With a size or with ends, every such stretch of a run; without, each run at its full length."""
    sheet = scope.sheet
    # A melody of some kind is known by the rests around it, which may lie outside the bars asked for.
    if run == tree.Run("melody") and scope.spans is not None:
        scope = scope.of_the_tune().timed
    scope = scope if run.shape == "melody" else scope.timed
    tested, origins, goals = (
        set(select(sheet, tests, scope.notes)) for tests in (run.tests, run.origin, run.goal)
    )
    if run.shape == "broken chord":  # the top of a block chord is no part of one
        tested -= {chord[0] for strand in scope.strands for chord in strand if chord[2:]}
    found: list[list[int]] = []
    for line in scope.lines():
        if run.shape == "melody":
            found += [line] * (tested.issuperset(line) and _goes(scope, line, run.direction))
            continue
        for passes, notes in groupby(line, tested.__contains__):
            shaped = _scales if run.shape.endswith(("scale", "line")) else _arpeggios
            for stretch, needed in shaped(scope, run, list(notes)) if passes else ():
                pieces = _pieces(scope, run, stretch, origins, goals)
                found += [piece for piece in pieces if needed <= {sheet.events.fifths[n] for n in piece}]
    has_ends = (run.origin and run.goal) or (run.shape == "stepwise line" and (run.origin or run.goal))
    least = run.size.least if run.size else 2 if has_ends else _SHORTEST[run.shape]
    most = run.size and run.size.most
    kept = [notes for notes in found if least <= len(notes) <= (most or len(notes))]
    return [scope.melody(notes) for notes in _outermost(kept) if notes[0] in origins and notes[-1] in goals]


def _goes(scope: Scope, notes: list[int], direction: int | None) -> bool:
    midi = scope.sheet.events.midi
    return not direction or all((midi[other] - midi[one]) * direction > 0 for one, other in pairwise(notes))


def _pieces(
    scope: Scope, run: tree.Run, notes: list[int], origins: set[int], goals: set[int]
) -> list[list[int]]:
    if run.size and not run.size.whole:
        return [notes[at : at + run.size.least] for at in range(len(notes) - run.size.least + 1)]
    if run.octaves:
        step = scope.sheet.events.step
        places = {step[note]: at for at, note in enumerate(notes)}
        reach = 7 * run.octaves * (1 if step[notes[-1]] > step[notes[0]] else -1)
        return [
            notes[at : places[step[note] + reach] + 1]
            for at, note in enumerate(notes)
            if step[note] + reach in places
        ]
    first = next((at for at, note in enumerate(notes) if note in origins), len(notes))
    last = max((at for at, note in enumerate(notes) if note in goals), default=-1)
    return [notes[first : last + 1]] if first < last else []


def _outermost(runs: list[list[int]]) -> Iterator[list[int]]:
    """Leaves out a run that lies inside a longer one, as a triad does inside a seventh chord."""
    longest: dict[int, list[int]] = {}
    for notes in sorted(runs, key=len, reverse=True):
        if longest.get(notes[0], ()) is not longest.get(notes[-1]):
            yield notes
            longest.update(dict.fromkeys(notes, notes))


def _stretches(notes: list[int], goes_on: Callable[[int, int], bool]) -> Iterator[list[int]]:
    start = 0
    for at in range(1, len(notes) + 1):
        if at == len(notes) or not goes_on(notes[at - 1], notes[at]):
            if at - start > 1:
                yield notes[start:at]
            start = at


# Each stretch comes with the places on the line of fifths that a piece of it has to include.
Shaped = Iterator[tuple[list[int], set[int]]]


def _on_tones(scope: Scope, notes: list[int], tones: set[int]) -> Iterator[list[int]]:
    fifths = scope.sheet.events.fifths
    return (list(run) for inside, run in groupby(notes, lambda n: fifths[n] in tones) if inside)


def _scales(scope: Scope, run: tree.Run, line: list[int]) -> Shaped:
    step, midi = scope.sheet.events.step, scope.sheet.events.midi
    widths = {"chromatic": (1,), "whole tone": (2,), "pentatonic": (2, 3)}.get(run.mode or "")
    modes = [run.mode] if run.mode in SCALES else ["major", "minor"] if run.root and not widths else []
    for direction in [run.direction] if run.direction else [1, -1] if run.shape == "scale" or widths else [0]:

        def steps(one: int, other: int, direction: int = direction) -> bool:
            distance = midi[other] - midi[one] if widths else step[other] - step[one]
            distance = distance * direction if direction else abs(distance)
            return distance > 0 if run.shape == "line" else distance in (widths or (1,))

        for stretch in _stretches(line, steps):
            for root in _roots(scope, run, stretch) if modes or run.root else ():
                for mode in modes:
                    pieces = _on_tones(scope, stretch, {root + tone for tone in SCALES[mode]})
                    yield from ((piece, set() if run.root and run.size else {root}) for piece in pieces)
                if not modes:
                    yield stretch, {root}
            if not (modes or run.root):
                yield stretch, set()


def _roots(scope: Scope, run: tree.Run, notes: list[int]) -> set[int]:
    """The tonics or roots to try: the one named, else any for a chord, else a scale's ends and key."""
    sheet = scope.sheet
    fifths = sheet.events.fifths
    if isinstance(run.root, tree.Pitch):
        return {to_fifths(run.root.letter, run.root.alter or 0)}
    if run.root:
        key = in_force(sheet.keys, sheet.events.onset[notes[0]], sheet.keys[0][1])
        return {root for root in range(key.tonic - 7, key.tonic + 8) if is_root(run.root, root, key)}
    return {
        fifths[n] for n in (notes if run.shape.endswith(("arpeggio", "chord")) else (notes[0], notes[-1]))
    }


def _arpeggios(scope: Scope, run: tree.Run, line: list[int]) -> Shaped:
    step = scope.sheet.events.step
    quality = (run.mode or "").removesuffix("seventh").strip()
    seventh = quality != (run.mode or "")
    tables = [SEVENTHS] if seventh else [TRIADS] if quality or run.root else [TRIADS, SEVENTHS]
    chords = [tones for table in tables for name, tones in table.items() if name == quality or not quality]
    for direction in [run.direction] if run.direction else [1, -1] if run.shape == "arpeggio" else [0]:

        def leaps(one: int, other: int, direction: int = direction) -> bool:
            steps = step[other] - step[one]
            return 0 < steps * direction <= _WIDEST_LEAP_IN_A_CHORD if direction else steps != 0

        for stretch in _stretches(line, leaps):
            for root in _roots(scope, run, stretch) if stretch[2:] else ():
                for chord in chords:
                    tones = {root + tone for tone in chord}
                    for piece in _on_tones(scope, stretch, tones):
                        # A step into or out of a triad makes no seventh chord of it.
                        moves = [abs(step[other] - step[one]) for one, other in pairwise(piece)]
                        yield from [(piece, tones)] * (seventh or 1 not in moves[:1] + moves[-1:])


def scales_of(scope: Scope) -> list[str]:
    """The scales on the home tonic that have all the notes. Pentatonic and diatonic may be on any tonic."""
    used = {scope.sheet.events.fifths[n] - scope.sheet.score.home_key.tonic for n in scope.timed.notes}
    if not used:
        return []
    modes = [name for name, tones in SCALES.items() if name != "pentatonic" and used <= set(tones)]
    within = [name for name, size in (("pentatonic", 5), ("diatonic", 7)) if max(used) - min(used) < size]
    return modes + within + {6: ["hexatonic"], 7: ["heptatonic"]}.get(len(used), [])
