"""Where things lead: the motion of roots, and whether a note, an interval or a chord resolves."""

from bisect import bisect_left
from collections.abc import Callable
from functools import reduce
from itertools import groupby, pairwise

from humcad.query import tree
from humcad.query.search.chords import chord_passage
from humcad.query.search.intervals import width_test
from humcad.query.search.naming import width
from humcad.query.search.passages import Passage, joined
from humcad.query.search.scope import Scope, Searcher
from humcad.query.search.sheet import Sheet
from humcad.theory.intervals import has_quality

# In fifths from a chord's root to that of its resolution: down a fifth, or up a tone or a semitone.
_RESOLUTIONS = (-1, 2, -5)
_AUGMENTED_SIXTH_RESOLUTIONS = (5, 4)  # to V, or to the six-four before it


def find_root_motion(scope: Scope, motion: tree.RootMotion) -> list[Passage]:
    """A root has no octave, so a rising fourth is a falling fifth. Chords on one root count as one."""
    groups = [
        (tones[0], list(run))
        for tones, run in groupby(scope.sheet.chords, lambda chord: chord.tones[:1])
        if tones
    ]
    chords = [
        (root, chord_passage(scope, run[0], run[0].start, run[-1].end)._replace(closes=run[-1].start))
        for root, run in groups
    ]
    fits = _root_test(motion.interval)
    found = []
    for passes, run in groupby(pairwise(chords), lambda pair: fits(pair[1][0] - pair[0][0])):
        moves = [(one, other) for (_, one), (_, other) in run if passes]
        if not motion.least:
            found += [
                joined(one._replace(opens=one.closes), other._replace(closes=other.opens))
                for one, other in moves
            ]
        elif len(moves) >= motion.least:
            whole = reduce(joined, (other for _, other in moves), moves[0][0])
            found.append(whole._replace(opens=moves[0][0].closes, closes=moves[-1][1].opens))
    return found


def _root_test(interval: tree.IntervalPattern) -> Callable[[int], bool]:
    fits = width_test(interval, melodic=True)

    def moves(fifths: int) -> bool:
        steps = fifths * 4 % 7
        return fits(steps, (fifths + 12 * steps) // 7)

    return lambda fifths: any(
        moves(fifths * side) for side in ([interval.direction] if interval.direction else (1, -1))
    )


def find_resolving(search: Searcher, scope: Scope, wanted: tree.Resolving, composed: bool) -> list[Passage]:
    """What resolves runs on to the end of its resolution."""
    sheet = scope.sheet
    following = _next_pitches(sheet)
    falls = "seventh of the chord" in repr(wanted.item)
    found = []
    for passage in search.find(wanted.item, scope, True):
        if len(passage.first) == 1:
            goal = _note_resolution(sheet, passage.first[0], following, falls)
        elif len(passage.first) == 2:
            goal = _interval_resolution(sheet, passage.first, following)
        else:
            goal = _chord_resolution(scope, passage)
        if bool(goal) == wanted.resolves:
            found.append(joined(passage, goal)._replace(closes=passage.closes) if goal else passage)
    return found


def _next_pitches(sheet: Sheet) -> dict[int, int]:
    """For each note, the next in its voice that has another pitch: the nearest, where that is in a chord."""
    events = sheet.events
    voices: dict[object, list[list[int]]] = {}
    for strand in Scope(sheet, sheet.visible).strands:
        voices.setdefault(sheet.voices[strand[0][0]], []).extend(strand)
    following: dict[int, int] = {}
    for chords in voices.values():
        for later, chord in pairwise(reversed(chords)):
            for note in chord:
                nearest = min(later, key=lambda n: (abs(events.midi[n] - events.midi[note]), events.midi[n]))
                goal = following.get(nearest) if events.midi[nearest] == events.midi[note] else nearest
                following.update({} if goal is None else {note: goal})
    return following


def _note_resolution(sheet: Sheet, note: int, following: dict[int, int], falls: bool) -> Passage | None:
    """A seventh falls a step, a leading note rises one, and any other note may do either."""
    events = sheet.events
    if (goal := following.get(note)) is None:
        return None
    key = next(key for time, key in reversed(sheet.keys) if time <= events.onset[note])
    steps = (-1,) if falls else (1,) if events.fifths[note] - key.tonic == 5 else (1, -1)
    return sheet.tone(goal) if events.step[goal] - events.step[note] in steps else None


def _interval_resolution(sheet: Sheet, pair: tuple[int, ...], following: dict[int, int]) -> Passage | None:
    """To a consonance, when either note next moves, and with one of them moving by step."""
    events = sheet.events
    goals = {note: following[note] for note in pair if note in following}
    time = min((events.onset[goal] for goal in goals.values()), default=None)
    moved = {note: goal for note, goal in goals.items() if events.onset[goal] == time}
    one, other = (moved.get(note, note) for note in pair)
    by_step = any(abs(events.step[goal] - events.step[note]) == 1 for note, goal in moved.items())
    if time is None or not (by_step and has_quality(*width(sheet, one, other), "consonant")):
        return None
    notes = (one, other)
    return Passage(time, min(sheet.ends[goal] for goal in moved.values()), notes, notes, notes, time, time)


def _chord_resolution(scope: Scope, passage: Passage) -> Passage | None:
    chords, own = scope.sheet.chords, scope.sheet.chord_at(passage.start)
    if not (own and own.numeral):
        return None
    later = (
        chords[at]
        for at in range(bisect_left(chords, passage.start + 1, key=lambda chord: chord.start), len(chords))
    )
    goal = next((chord for chord in later if chord.tones[:1] != own.tones[:1]), None)
    moves: tuple[int, ...] = _AUGMENTED_SIXTH_RESOLUTIONS if own.numeral.named else _RESOLUTIONS
    moves += (1,) * (own.numeral.inversion == 2 and not own.numeral.root)  # a cadential six-four
    resolves = goal and goal.tones and goal.tones[0] - own.tones[0] in moves
    return chord_passage(scope, goal, goal.start, goal.end) if goal and resolves else None
