"""Imitative entries: a voice takes up the motive that another has just had.

Two passages match while their rhythms and their intervals, counted in staff steps, are the same. The first
note may be longer or shorter, and one of the opening intervals may be a step wider or narrower, as in a tonal
answer. One of the two has to start after a rest, and the less it looks like an entry the longer the match
must be. Imitation by inversion or in longer notes is not looked for.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from itertools import chain, pairwise, repeat
from operator import lt
from typing import NamedTuple

from humcad.analysis.counterpoint.lines import Line, pulse_of, read_lines
from humcad.lookups import new_tuple
from humcad.score.score import Score

_HEAD = 4  # the notes by which motives are looked up
_FEWEST_NOTES = {2: 4, 1: 7}  # by how many of the two voices come in after a rest
_MOST_NOTES_BEHIND = 48
_MOST_PULSES_BEHIND = 48
_MUTABLE = 4  # the intervals of which a tonal answer may change one
_MOST_COMPARED = 12  # earlier passages with the same head


class ImitativeEntry(NamedTuple):
    """The part `follower` takes up what the part `leader` began `lag` ticks before. They can be one staff.

    steps, semitones              from the leader's notes to the follower's; below zero for an entry below
    leader_notes, follower_notes  the notes that match, as rows of the score's note table
    """

    leader: int
    follower: int
    steps: int
    semitones: int
    lag: int
    leader_notes: list[int]
    follower_notes: list[int]


class _Place(NamedTuple):
    onset: int
    voice: int
    place: int
    enters: bool


def find_entries(score: Score, lines: list[Line] | None = None) -> list[ImitativeEntry]:
    """In the order of the followers' first notes. Each answers the latest voice that had its motive."""
    lines = read_lines(score) if lines is None else lines
    reach = _MOST_PULSES_BEHIND * pulse_of(score)
    matches = []
    for places in _by_head(lines).values() if len(lines) > 1 else ():
        places.sort()
        entering = [number for number, place in enumerate(places) if place.enters]
        for number, late in enumerate(places) if entering else ():
            first = max(number - _MOST_COMPARED, 0)
            near = (
                range(first, number)
                if late.enters
                else entering[bisect_left(entering, first) : bisect_left(entering, number)]
            )
            for early in map(places.__getitem__, reversed(near)):
                if late.onset - early.onset > reach:
                    break
                if early.voice != late.voice and early.onset < late.onset:
                    matches.append((late, early))
    return list(_entries(lines, sorted(matches, key=lambda pair: (pair[0], -pair[1].onset))))


def imitating_notes(score: Score, lines: list[Line] | None = None) -> set[int]:
    """The rows of the note table that lead or follow in some imitation."""
    return {
        row for entry in find_entries(score, lines) for row in (*entry.leader_notes, *entry.follower_notes)
    }


def _by_head(lines: list[Line]) -> dict[tuple[int, ...], list[_Place]]:
    """The places of each opening contour and rhythm."""
    heads: dict[tuple[int, ...], list[_Place]] = {}
    for voice, line in enumerate(lines):
        contour = [(b > a) - (b < a) for a, b in pairwise(line.step)]
        gaps = [b - a for a, b in pairwise(line.onset)]
        keys = zip(contour, contour[1:], contour[2:], gaps[1:], gaps[2:], strict=False)
        enters = chain([True], map(lt, line.end, line.onset[1:]))
        for head, place in zip(
            keys, zip(line.onset, repeat(voice), range(len(gaps)), enters, strict=False), strict=False
        ):
            heads.setdefault(head, []).append(new_tuple(_Place, place))
    return heads


def _entries(lines: list[Line], matches: list[tuple[_Place, _Place]]) -> Iterator[ImitativeEntry]:
    answered: set[_Place] = set()
    followed_to: dict[tuple[int, int, int], int] = {}  # in a canon, a rest starts no new entry
    for late, early in matches:
        leader, follower = lines[early.voice], lines[late.voice]
        pair = (early.voice, late.voice, late.place - early.place)
        if late in answered or late.place < followed_to.get(pair, 0):
            continue
        count = _matching_notes(leader, early.place, follower, late.place)
        ahead = early.place + count + _MOST_NOTES_BEHIND
        if ahead < len(leader.onset) and leader.onset[ahead] < late.onset:
            continue
        if count < _FEWEST_NOTES[early.enters + late.enters] or not _is_motive(
            leader, early, follower, late, count
        ):
            continue
        answered.add(late)
        followed_to[pair] = late.place + count
        yield _entry(leader, early.place, follower, late.place, count)


def _matching_notes(leader: Line, first: int, follower: Line, second: int) -> int:
    may_mutate = True
    count = 1
    while first + count < len(leader.step) and second + count < len(follower.step):
        a, b = first + count, second + count
        if count > 1 and leader.onset[a] - leader.onset[a - 1] != follower.onset[b] - follower.onset[b - 1]:
            break
        ours, theirs = leader.step[a] - leader.step[a - 1], follower.step[b] - follower.step[b - 1]
        if ours != theirs:
            if not may_mutate or count > _MUTABLE or abs(ours - theirs) > 1 or ours * theirs <= 0:
                break
            may_mutate = False
        count += 1
    return count


def _is_motive(leader: Line, early: _Place, follower: Line, late: _Place, count: int) -> bool:
    """Repeated notes say little, and a changed interval has to be made up for."""
    ours, theirs = (
        leader.step[early.place : early.place + count],
        follower.step[late.place : late.place + count],
    )
    mutated = len({b - a for a, b in zip(ours, theirs, strict=True)}) > 1
    moves = sum(a != b for a, b in pairwise(ours))
    unbroken = not any(follower.precedes_rest(late.place + n) for n in range(min(count, _HEAD) - 1))
    fewest = _FEWEST_NOTES[early.enters + late.enters] + mutated
    return unbroken and count >= fewest and 2 * moves >= fewest and len(set(ours)) > 2 - (count > fewest)


def _entry(leader: Line, first: int, follower: Line, second: int, count: int) -> ImitativeEntry:
    """A tonal answer has the interval at which most of its notes lie."""
    pairs = list(zip(range(first, first + count), range(second, second + count), strict=True))
    intervals = Counter(
        (follower.step[b] - leader.step[a], follower.midi[b] - leader.midi[a]) for a, b in pairs
    )
    return ImitativeEntry(
        leader.part,
        follower.part,
        *intervals.most_common(1)[0][0],
        follower.onset[second] - leader.onset[first],
        leader.note[first : first + count],
        follower.note[second : second + count],
    )
