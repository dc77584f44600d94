"""Passages from passages: one or another, one after another, and so many in a row.

Each step keeps one passage for each start, end and pair of end notes, so the work for a query grows
with its length and not with the number of ways in which it can match.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from operator import itemgetter

from humcad.humdrum.errors import InputError
from humcad.query import tree
from humcad.query.search.passages import Passage, distinct, events_of, joined
from humcad.query.search.scope import Scope, Searcher
from humcad.query.search.sheet import Sheet
from humcad.query.tree import Count, Gap, Link

MOST_PASSAGES = 1_000_000
_SIX_FOUR = tree.Harmony(tree.Degree(1), seventh=False, inversion=2)
Followers = Callable[[Passage], Iterable[Passage]]


def find_either(search: Searcher, scope: Scope, either: tree.Either, composed: bool) -> list[Passage]:
    return distinct(passage for item in either.items for passage in search.find(item, scope, composed))


def find_otherwise(search: Searcher, scope: Scope, wanted: tree.Otherwise, composed: bool) -> list[Passage]:
    return search.find(wanted.strictly, scope, composed) or search.find(wanted.loosely, scope, composed)


def find_succession(
    search: Searcher, scope: Scope, succession: tree.Succession, composed: bool
) -> list[Passage]:
    items, links = (succession.items[0], *map(_in_either_key, succession.items[1:])), succession.links
    joins = not any(link.tied for link in links)
    found = search.find(items[0], scope, joins)
    if not composed:
        # Nothing will come before these, so those that differ only in their first notes are one.
        found = [each._replace(first=(), name="then", pieces=(each,)) for each in found]
    for link, item, after in zip(links, items[1:], [*items[2:], None], strict=True):
        steps = search.find(item, scope, joins)
        if isinstance(tree.subject(item), tree.Run) and not link.gap:
            link = link._replace(elided=True)
        if after and isinstance(item, tree.Harmony) and item.root and item.inversion is None:
            steps = _prolonged(search, scope, item)
        found = follow(scope.sheet, as_heard_before(scope.sheet, found, item), steps, link)
    return found


def as_heard_before(sheet: Sheet, passages: list[Passage], following: tree.Pattern) -> list[Passage]:
    """A harmony holds through a rest, but the rest after it comes where its notes stop."""
    if not getattr(tree.subject(following), "rest", False):
        return passages
    stops = (max((sheet.ends[n] for n in events_of([each])), default=each.end) for each in passages)
    return [
        each if each.last else each._replace(end=min(each.end, stop))
        for each, stop in zip(passages, stops, strict=True)
    ]


def _in_either_key(item: tree.Pattern) -> tree.Pattern:
    """A leading note has reached its tonic, though a new key starts on that note."""
    if not isinstance(item, tree.Note):
        return item
    tests = (each._replace(pivots=True) if isinstance(each, tree.Degree) else each for each in item.tests)
    return item._replace(tests=tuple(tests))


def _prolonged(search: Searcher, scope: Scope, item: tree.Harmony) -> list[Passage]:
    """Between two others, a chord goes on through its other forms, and V starts with its six-four."""
    found = search.find(item, scope, True)
    found = [*found, *repeat(scope.sheet, found, Count(2, None, True), Link())]
    if item.root != tree.Degree(5) or item.target or item.special:
        return found
    return found + follow(scope.sheet, search.find(_SIX_FOUR, scope, True), found, Link())


def find_repeat(search: Searcher, scope: Scope, wanted: tree.Repeat, composed: bool) -> list[Passage]:
    return repeat(scope.sheet, search.find(wanted.item, scope, True), wanted.times, wanted.link)


def find_without(search: Searcher, scope: Scope, wanted: tree.Without, composed: bool) -> list[Passage]:
    item, neighbour, link, before = wanted
    neighbour = neighbour if before else _in_either_key(neighbour)
    # What comes next may lie beyond the bars asked for.
    neighbours = search.find(neighbour, Scope(scope.sheet, scope.pool, None, scope.sides), not link.tied)
    return without(scope.sheet, search.find(item, scope, not link.tied), neighbours, link, before)


def follow(sheet: Sheet, left: list[Passage], right: list[Passage], link: Link) -> list[Passage]:
    followers = _followers(sheet, right, link)
    return bounded(joined(one, other) for one in left for other in followers(one))


def without(
    sheet: Sheet, passages: list[Passage], neighbours: list[Passage], link: Link, before: bool
) -> list[Passage]:
    if before:
        followers = _followers(sheet, passages, link)
        preceded = {id(each) for neighbour in neighbours for each in followers(neighbour)}
        return [each for each in passages if id(each) not in preceded]
    followers = _followers(sheet, neighbours, link)
    return [each for each in passages if not list(followers(each))]


def repeat(sheet: Sheet, passages: list[Passage], times: Count, link: Link) -> list[Passage]:
    if times.whole:
        runs = _longest_runs(sheet, passages, link)
        return [run for size, run in runs if times.least <= size <= (times.most or size)]
    # By doubling, so that a hundred in a row take nine steps.
    found = passages
    for digit in bin(times.least)[3:]:
        found = follow(sheet, found, found, link)
        if digit == "1":
            found = follow(sheet, found, passages, link)
    return found


def _longest_runs(sheet: Sheet, passages: list[Passage], link: Link) -> Iterator[tuple[int, Passage]]:
    followers = _followers(sheet, passages, link)
    reaching: dict[int, tuple[int, Passage]] = {}
    for passage in sorted(passages, key=itemgetter(0)):
        size, run = reaching.pop(id(passage), (1, passage))
        following = list(followers(passage))
        for other in following:
            if reaching.get(id(other), (0,))[0] <= size:
                reaching[id(other)] = (size + 1, joined(run, other))
        if not following:
            yield size, run


def bounded(passages: Iterator[Passage]) -> list[Passage]:
    found = list(islice(passages, MOST_PASSAGES + 1))
    if len(found) > MOST_PASSAGES:
        raise InputError(f"the query matches in more than {MOST_PASSAGES:,} ways; name a part or some bars")
    return distinct(found)


def _followers(sheet: Sheet, passages: list[Passage], link: Link) -> Followers:
    """For a passage, those of `passages` that can come next."""
    if link.gap:
        return _later(sheet, passages, link, link.gap)
    if link.overlapping:
        ordered = sorted(passages, key=itemgetter(0))
        return lambda one: ordered[
            bisect_left(ordered, one.start + 1, key=itemgetter(0)) : bisect_left(
                ordered, one.end + 1, key=itemgetter(0)
            )
        ]
    starting: dict[int, list[Passage]] = {}
    leaping: dict[int, list[Passage]] = {}
    for passage in passages:
        starting.setdefault(passage.start, []).append(passage)
        if (passage.leaps_in or link.elided) and passage.first and not link.across:
            leaping.setdefault(passage.first[0], []).append(passage)
    heads = sheet.heads if leaping and sheet.notation.joins_ties else {}
    goes_on, step = _link_test(sheet, link), sheet.events.step

    def followers(one: Passage) -> list[Passage]:
        found = [
            other
            for other in starting.get(one.end, ())
            if goes_on(one.last, other.first) and (link.across or not (one.leaps_out and other.leaps_in))
        ]
        if link.elided and one.leaps_out:  # or a second leap would lie between the leap and the scale
            found = [other for other in found if abs(step[other.first[0]] - step[one.last[0]]) < 2]
        if leaping and len(one.last) == 1 and not (link.elided and one.opens == one.closes):
            found += leaping.get(heads.get(one.last[0], one.last[0]), ())
        return [other for other in found if _turn(sheet, one, other) * link.turn > 0] if link.turn else found

    return followers


def _turn(sheet: Sheet, one: Passage, other: Passage) -> int:
    """Above zero where both go the same way, and below where the second turns back."""
    while one.pieces:
        one = one.pieces[-1]
    midi = sheet.events.midi
    rises = [midi[each.last[0]] - midi[each.first[0]] if each.first else 0 for each in (one, other)]
    return rises[0] * rises[1]


def _link_test(sheet: Sheet, link: Link) -> Callable[[tuple[int, ...], tuple[int, ...]], bool]:
    """Notes follow in one voice, intervals in the same staves, and a chord in one of its staves."""
    voices, midi, duration = sheet.voices, sheet.events.midi, sheet.events.duration
    held = sheet.heads if link.restruck else {}
    arcs = _slurred_pairs(sheet) if link.slurred else set()

    def goes_on(last: tuple[int, ...], first: tuple[int, ...]) -> bool:
        if not (last and first):
            return not (link.tied or link.slurred)
        one, other = last[0], first[0]
        if link.tied:
            return any(sheet.ties.get(each) in first for each in last)
        if not (duration[one] or duration[other] or _is_next_grace(sheet, one, other)):
            return False
        if link.direction and (midi[other] - midi[one]) * link.direction <= 0:
            return False
        if link.same_pitch and ([midi[n] for n in last] != [midi[n] for n in first] or other in held):
            return False
        if link.slurred and (voices[one], sheet.events.onset[other]) not in arcs:
            return False
        if link.across:
            return True
        if len(last) == len(first) == 1:
            return sheet.in_one_line(one, other)
        if len(last) == len(first) == 2:
            return sheet.parts_of(last) == sheet.parts_of(first)
        return not sheet.parts_of(last).isdisjoint(sheet.parts_of(first))

    return goes_on


def _is_next_grace(sheet: Sheet, one: int, other: int) -> bool:
    """Grace notes in a row share one time, so their lines give their order."""
    line = sheet.events.line
    between = (n for n in range(one, other) if line[one] < line[n] < line[other])
    return line[one] < line[other] and not any(sheet.voices[n] == sheet.voices[one] for n in between)


def _slurred_pairs(sheet: Sheet) -> set[tuple[tuple[int, int], int]]:
    """The voice and onset of each note that a slur leads into."""
    from humcad.score.signs import slurs

    onset, voices = sheet.events.onset, sheet.voices
    return {
        (voices[n], onset[n])
        for first, last in slurs(sheet.score)
        for n in range(first, last + 1)
        if voices[n] == voices[first] and onset[n] > onset[first]
    }


def _later(sheet: Sheet, passages: list[Passage], link: Link, gap: Gap) -> Followers:
    """In each staff that can go on, the passages that start nearest to the time asked for."""
    by_staves: dict[frozenset[int], list[Passage]] = {}
    for passage in sorted(passages, key=itemgetter(0)):
        by_staves.setdefault(sheet.parts_of(passage.first), []).append(passage)
    onsets: dict[tuple[int, int], list[int]] = {}
    for n in filter(sheet.pitched.__contains__, sheet.visible) if gap.unit == "note" else ():
        times = onsets.setdefault(sheet.voices[n], [])
        times += [sheet.events.onset[n]] * (n not in sheet.heads and times[-1:] != [sheet.events.onset[n]])

    def followers(one: Passage) -> Iterator[Passage]:
        low, best, high = _window(sheet, one, gap, onsets)
        own = sheet.parts_of(one.last)
        for staves, others in by_staves.items():
            if link.across or not (own and staves) or own & staves:
                first, middle, stop = (
                    bisect_left(others, time, key=itemgetter(0)) for time in (low, best, high)
                )
                near = others[max(first, middle - 1) : min(stop, middle + 1)]
                if near:
                    start = min((each.start for each in near), key=lambda time: abs(time - best))
                    yield from others[
                        bisect_left(others, start, key=itemgetter(0)) : bisect_left(
                            others, start + 1, key=itemgetter(0)
                        )
                    ]

    return followers


def _window(
    sheet: Sheet, one: Passage, gap: Gap, onsets: dict[tuple[int, int], list[int]]
) -> tuple[int, int, int]:
    """The earliest and the best onset for what follows, and the first that is too late."""
    end = sheet.score.end
    if gap.amount is None:
        return one.end, one.end, end
    if gap.unit == "note":
        times = onsets.get(sheet.voices[one.last[0]], []) if one.last else []
        at = bisect_left(times, one.closes + 1) + int(gap.amount) - 1
        time = times[at] if 0 <= at < len(times) else end
    else:
        time = one.closes + sheet.ticks(gap.amount, gap.unit, one.closes)
    if gap.fit == "within":
        return one.end, one.end, time + 1
    if gap.unit == "bar" and gap.fit == "about" and gap.amount == int(gap.amount):
        here = sheet.bar_index(one.closes)
        if here + gap.amount >= len(sheet.bars):
            return end, end, end
        bar = sheet.bars[here + int(gap.amount)]
        place = one.closes - sheet.bars[here].start + sheet.bars[here].offset - bar.offset
        return max(bar.start, one.closes + 1), max(bar.start, min(bar.start + place, bar.end - 1)), bar.end
    return max(time, one.closes + 1), time, time + 1
