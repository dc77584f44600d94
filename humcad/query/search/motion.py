"""Two voices that move at once: move by move, and in whole passages at one interval."""

from collections.abc import Iterator
from itertools import combinations, pairwise
from operator import itemgetter

from humcad.query import tree
from humcad.query.search.composing import repeat
from humcad.query.search.intervals import (
    as_reckoned,
    ends_test,
    harmonic_intervals,
    is_single_line,
    melodic_intervals,
    together_test,
    width_test,
)
from humcad.query.search.naming import width
from humcad.query.search.passages import Passage, events_of, joined, outermost
from humcad.query.search.scope import Scope
from humcad.query.search.selecting import note_count
from humcad.query.search.sheet import Sheet
from humcad.query.search.textures import find_textures
from humcad.theory.intervals import PERFECT_CONSONANCES, interval_fifths, number_name

Move = tuple[int, int]


def find_motion(scope: Scope, motion: tree.Motion) -> list[Passage]:
    """From the pair of notes that two voices leave to the end of the pair that they reach."""
    sheet, interval = scope.sheet, motion.interval
    onset, midi, ends = sheet.events.onset, sheet.events.midi, sheet.ends
    if not interval.quality and interval.sizes == (5, 5):
        interval = interval._replace(quality="perfect")
    fits, ends_fit = width_test(interval, melodic=False), ends_test(scope, interval)
    passes = together_test(scope, interval.tests)
    found = []
    for pair in _moves(scope, held=motion.name == "oblique"):
        (a, b), (c, d) = lower, upper = sorted(pair, key=lambda move: midi[move[1]])
        if not (
            scope.spans_sides(b, d) and _is_motion(scope, motion, lower, upper) and fits(*width(sheet, b, d))
        ):
            continue
        start, arrival, end = max(onset[a], onset[c]), max(onset[b], onset[d]), min(ends[b], ends[d])
        heads = interval.direction in (None, 1 if midi[d] > midi[c] else -1)
        if (
            heads
            and (motion.name != "parallel" or fits(*width(sheet, a, c)))
            and ends_fit(b, d)
            and passes((b, d), end - arrival)
        ):
            name = (
                f"{number_name(interval.sizes[0] if interval.sizes else width(sheet, b, d)[0] + 1)}s"
                if motion.name in ("parallel", "hidden")
                else "motion"
            )
            found.append(
                Passage(
                    start, end, (a, c), (b, d), (a, b, c, d), start, arrival, name=f"{motion.name} {name}"
                )
            )
    return _chained(sheet, found) if motion.whole else found


def _is_motion(scope: Scope, motion: tree.Motion, lower: Move, upper: Move) -> bool:
    """A pair of notes that only changes its octave makes no parallels."""
    sheet = scope.sheet
    midi = sheet.events.midi
    (a, b), (c, d) = lower, upper
    low, high = midi[b] - midi[a], midi[d] - midi[c]
    if motion.name in ("oblique", "contrary"):
        return bool(low) != bool(high) if motion.name == "oblique" else low * high < 0
    if motion.name == "similar or parallel":
        return low * high > 0
    after = width(sheet, b, d)
    alike = (width(sheet, a, c)[0] - after[0]) % 7 == 0
    if low * high <= 0 or alike != (motion.name == "parallel"):
        return False
    if motion.name == "hidden":
        perfect = bool(motion.interval.sizes) or interval_fifths(*after) in PERFECT_CONSONANCES
        return abs(high) > 2 and perfect and _are_outer(scope, b, d)
    return not alike or bool(low % 12)


def _are_outer(scope: Scope, low: int, high: int) -> bool:
    events = scope.sheet.events
    heard = [events.midi[n] for n in scope.heard(events.onset[low], events.onset[low] + 1)]
    return bool(scope.sides) or (events.midi[low], events.midi[high]) == (min(heard), max(heard))


def _moves(scope: Scope, held: bool) -> Iterator[tuple[Move, Move]]:
    """Pairs of (from, to) notes that arrive at once. With `held`, a note that goes on sounding is a move too.

    In chords of one size each note is a voice; in others only the top and the bottom are.
    """
    onset = scope.sheet.events.onset
    arrivals: dict[int, list[Move]] = {}
    for strand in scope.strands:
        for one, other in pairwise(strand):
            moves = arrivals.setdefault(onset[other[0]], [])
            if len(one) == len(other):
                moves += zip(one, other, strict=True)
            else:
                moves += [(one[0], other[0])] + [(one[-1], other[-1])] * bool(one[1:] and other[1:])
    for time, moves in arrivals.items():
        still = [(n, n) for n in scope.heard(time, time + 1) if onset[n] < time] if held else []
        yield from combinations(moves + still, 2)


def _chained(sheet: Sheet, passages: list[Passage], direction: int = 0) -> list[Passage]:
    """The runs of those that are in the same two voices, leave no gap, and never go against a direction."""
    midi = sheet.events.midi
    runs: dict[object, list[Passage]] = {}
    for passage in sorted(passages, key=itemgetter(0)):
        own = runs.setdefault(frozenset(sheet.voices[n] for n in passage.first), [])
        if (
            own
            and passage.start <= own[-1].end
            and (midi[passage.last[0]] - midi[own[-1].last[0]]) * direction >= 0
        ):
            own[-1] = joined(own[-1], passage)._replace(name=own[-1].name, pieces=())
        else:
            own.append(passage)
    return [run for own in runs.values() for run in own]


def find_doublings(scope: Scope, doubling: tree.Doubling) -> list[Passage]:
    """Of three parts or more, all have to be in unison, in any octave. A single line goes by the interval."""
    sheet, interval = scope.sheet, doubling.interval
    if (
        interval
        and interval.sizes == (1, 1)
        and not (scope.sides or scope.is_placed and len(sheet.parts_of(scope.notes)) == 2)
    ):
        return find_textures(scope, tree.TexturePattern("unison"))
    found = _doublings(scope, doubling)
    if interval and not (found or scope.sides) and is_single_line(scope):
        return repeat(sheet, melodic_intervals(scope, interval), tree.Count(2, None, True), tree.Link())
    return found


def _doublings(scope: Scope, doubling: tree.Doubling) -> list[Passage]:
    sheet, interval = scope.sheet, doubling.interval
    pairs = harmonic_intervals(
        scope.timed, as_reckoned(scope, interval or tree.IntervalPattern())._replace(direction=None)
    )
    if not interval:
        pairs = [each for each in pairs if len({sheet.events.fifths[n] for n in each.first}) == 1]
    if doubling.side and scope.sides:
        pairs = [each for each in pairs if each.first[doubling.side > 0] in scope.sides[0]]
    direction = interval and interval.direction
    # Two parts that meet on one note are in unison there.
    is_unison = interval and interval.sizes == (1, 1)
    # Voices that cross have not moved in thirds.
    by_order: dict[bool, list[Passage]] = {}
    for pair in _without_arpeggios(sheet, pairs):
        low, high = (sheet.voices[n] for n in pair.first)
        by_order.setdefault(bool(interval) and not is_unison and low < high, []).append(pair)
    runs = [run for own in by_order.values() for run in _chained(sheet, own, direction or 0)]
    return [
        run._replace(name=_doubling_name(sheet, run))
        for run in outermost(runs)
        if (is_unison or (_moves_on(sheet, run) and note_count(sheet, run) >= doubling.fewest_notes))
        and (
            not direction
            or (sheet.events.midi[run.last[0]] - sheet.events.midi[run.first[0]]) * direction > 0
        )
    ]


def _without_arpeggios(sheet: Sheet, pairs: list[Passage]) -> Iterator[Passage]:
    """A line that runs through the notes of a held chord is not doubled by them."""
    onset = sheet.events.onset
    met: dict[object, int] = {}
    for pair in pairs:
        held, struck = sorted(pair.first, key=onset.__getitem__)
        firsts = [
            met.setdefault((sheet.voices[one], onset[one], sheet.voices[other]), one)
            for one, other in ((held, struck), (struck, held))
        ]
        if onset[held] == pair.start or firsts[0] == held:
            yield pair


def _doubling_name(sheet: Sheet, run: Passage) -> str:
    steps = width(sheet, *run.first)[0]
    return f"in {number_name(steps + 1)}s" if steps else "in unison"


def _moves_on(sheet: Sheet, run: Passage) -> bool:
    """Notes that are held or repeated make an interval, and no doubling."""
    heard = {(sheet.voices[n], sheet.events.midi[n]) for n in events_of([run])}
    return len(heard) >= 4
