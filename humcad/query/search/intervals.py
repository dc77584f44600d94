"""Intervals between notes in turn and notes together."""

from collections.abc import Callable
from functools import cache
from itertools import pairwise

from humcad.query import tree
from humcad.query.search.notes import select
from humcad.query.search.passages import Passage
from humcad.query.search.scope import Scope
from humcad.theory.intervals import has_quality

# A line with a stray chord or an ossia is still a line.
_CHORDS_IN_A_LINE = 0.1
PairTest = Callable[[int, int], bool]


def width_test(interval: tree.IntervalPattern, melodic: bool) -> PairTest:
    """A test of the steps and semitones from a lower note to a higher."""
    wraps = interval.compound or (interval.octaves and not melodic)

    def has_width(steps: int, semitones: int) -> bool:
        sized = not interval.sizes or interval.sizes[0] <= steps + 1 <= interval.sizes[1]
        return sized and interval.semitones in (None, semitones)

    @cache
    def fits(steps: int, semitones: int) -> bool:
        if interval.quality and not has_quality(steps, semitones, interval.quality):
            return False
        if (interval.leap and steps < 2) or (interval.compound and steps < 8):
            return False
        octaves = range(steps // 7 + 1 if wraps and interval.sizes != (1, 1) else 1)
        return any(has_width(steps - 7 * n, semitones - 12 * n) for n in octaves)

    return fits


def ends_test(scope: Scope, interval: tree.IntervalPattern) -> PairTest:
    """What the interval asks of its first (or lower) and its other note."""
    origins, goals = (
        set(select(scope.sheet, tests, scope.notes)) if tests else None
        for tests in (interval.origin, interval.goal)
    )
    members = [set(select(scope.sheet, [test], scope.notes)) for test in interval.member]

    def fits(one: int, other: int) -> bool:
        if (origins is not None and one not in origins) or (goals is not None and other not in goals):
            return False
        return all(one in notes or other in notes for notes in members)

    return fits


def find_intervals(scope: Scope, interval: tree.IntervalPattern) -> list[Passage]:
    if interval.melodic:
        return melodic_intervals(scope, interval)
    interval = as_reckoned(scope, interval)
    in_turn = interval.melodic is None and not scope.sides and is_single_line(scope)
    return harmonic_intervals(scope, interval) + (melodic_intervals(scope, interval) if in_turn else [])


def as_reckoned(scope: Scope, interval: tree.IntervalPattern) -> tree.IntervalPattern:
    """Nobody asks two named parts for an augmented twentieth, nor the outer ones of four for a 17th."""
    parts, top = scope.sheet.parts_of(scope.pool), len(scope.sheet.staves) - 1
    is_altered = interval.quality in ("augmented", "diminished") and len(parts) == 2 and scope.is_placed
    are_outer = (
        top > 2 and parts == {0, top} and bool(interval.sizes and interval.sizes[0] == interval.sizes[1] <= 8)
    )
    return interval._replace(octaves=True) if is_altered or are_outer else interval


def is_single_line(scope: Scope) -> bool:
    return sum(len(each.notes) > 1 for each in scope.slices) < _CHORDS_IN_A_LINE * len(scope.slices)


def melodic_intervals(scope: Scope, interval: tree.IntervalPattern, basses: bool = True) -> list[Passage]:
    sheet = scope.sheet
    step, midi = sheet.events.step, sheet.events.midi
    fits, ends_fit = width_test(interval, melodic=True), ends_test(scope, interval)
    tested = set(select(sheet, interval.tests, scope.notes)) if interval.tests else None
    found = []
    for line in scope.lines(basses):
        for one, other in pairwise(line):
            steps, semitones = step[other] - step[one], midi[other] - midi[one]
            if steps < 0 or (not steps and semitones < 0):
                wanted = interval.direction != 1 and fits(-steps, -semitones)
            else:
                wanted = (not interval.direction or (interval.direction > 0 and bool(semitones))) and fits(
                    steps, semitones
                )
            if wanted and ends_fit(one, other) and (tested is None or (one in tested and other in tested)):
                found.append(Passage(*scope.melody([one, other])[:7], True, True))
    return found


def harmonic_intervals(scope: Scope, interval: tree.IntervalPattern) -> list[Passage]:
    """Each pair of notes for as long as both sound."""
    sheet = scope.sheet
    onset, step, midi, ends = sheet.events.onset, sheet.events.step, sheet.events.midi, sheet.ends
    fits, ends_fit = width_test(interval, melodic=False), ends_test(scope, interval)
    passes = together_test(scope, interval.tests)
    found = []
    active: list[int] = []
    now = -1
    for n in scope.notes:
        if onset[n] != now:
            now = onset[n]
            active = [each for each in active if ends[each] > now]
        for each in active:
            steps, semitones = step[n] - step[each], midi[n] - midi[each]
            if steps < 0 or (not steps and semitones < 0):
                pair = (n, each) if fits(-steps, -semitones) else None
            else:
                pair = (each, n) if fits(steps, semitones) else None
            if pair and ends_fit(*pair) and scope.spans_sides(*pair):
                end = min(ends[n], ends[each])
                if passes(pair, end - now):
                    found.append(Passage(now, end, pair, pair, pair, now, now))
        active.append(n)
    return found


def together_test(scope: Scope, tests: tree.Conditions) -> Callable[[tuple[int, ...], int], bool]:
    """A test of notes that sound together for so many ticks.

    A length is that of all the notes or of the time that they share. Any one of them may have a mark.
    """
    if not tests:
        return lambda notes, ticks: True
    sheet = scope.sheet
    chosen = [(test, set(select(sheet, [test], scope.notes))) for test in tests]

    def passes(notes: tuple[int, ...], ticks: int) -> bool:
        for test, having in chosen:
            if isinstance(test, tree.Not):
                holds = having.issuperset(notes)
            elif isinstance(tree.core(test), tree.Length | tree.Beyond):
                holds = having.issuperset(notes) or any(
                    n in having and sheet.events.duration[n] == ticks for n in notes
                )
            else:
                holds = not having.isdisjoint(notes)
            if not holds:
                return False
        return True

    return passes
