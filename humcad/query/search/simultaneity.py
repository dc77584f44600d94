"""Passages at the same time: one thing against another, and one thing in all parts."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import chain, groupby
from operator import itemgetter

from humcad.query import tree
from humcad.query.search.composing import bounded
from humcad.query.search.passages import Passage, clipped, events_of, joined, merged
from humcad.query.search.scope import Scope, Searcher
from humcad.query.search.sheet import Sheet

Pair = tuple[Passage, Passage]


def find_together(search: Searcher, scope: Scope, together: tree.Together, composed: bool) -> list[Passage]:
    """The time that they share. So many notes in turn have to lie within the other, or it within them."""
    first, *others = together.items
    found, is_open = search.find(first, scope, True), _is_open(first)
    for item in others:
        more = search.find(item, scope, True)
        pairs = _pairs(found, more, is_open, _is_open(item))
        found = bounded(filter(None, (_at_once(scope.sheet, *pair, together.order) for pair in pairs)))
    return _with_runs_whole(found) if is_open else found


def _with_runs_whole(found: list[Passage]) -> list[Passage]:
    """An open run against one thing and then the next is one match."""
    kept: list[Passage] = []
    latest: dict[int, int] = {}
    for each in found:
        run, other = each.pieces
        at = latest.get(id(run))
        if at is not None and _is_run(run) and kept[at].end == each.start:
            before = kept[at]
            kept[at] = before._replace(
                end=each.end,
                last=each.last,
                notes=(before.notes, each.notes),
                pieces=(run, joined(before.pieces[1], other)),
            )
        else:
            latest[id(run)] = len(kept)
            kept.append(each)
    return kept


def _is_open(pattern: tree.Pattern) -> bool:
    """Whether a part of a match is as good as the whole, as of "repeated quavers"."""
    if isinstance(pattern, tree.Within):
        return _is_open(pattern.item)
    return (
        pattern.times.most is None
        if isinstance(pattern, tree.Repeat)
        else isinstance(pattern, tree.Run | tree.Device | tree.Doubling)
        and not getattr(pattern, "size", None)
    )


def _pairs(left: list[Passage], right: list[Passage], left_open: bool, right_open: bool) -> Iterator[Pair]:
    (runs, loose), (other_runs, other_loose) = _parted(left, left_open), _parted(right, right_open)
    turned = ((outer, inner) for inner, outer in _inside(other_runs, left))
    return chain(_overlapping(loose, other_loose), _inside(runs, right), turned)


def _parted(passages: list[Passage], is_open: bool) -> tuple[list[Passage], list[Passage]]:
    """The runs of notes that have to be heard whole, and the rest."""
    runs: list[Passage] = []
    loose: list[Passage] = []
    for each in passages:
        (runs if _is_run(each) and not is_open else loose).append(each)
    return runs, loose


def _is_run(passage: Passage) -> bool:
    return bool(passage.first) and passage.opens != passage.closes


def _inside(inner: list[Passage], outer: list[Passage]) -> Iterator[Pair]:
    inner = sorted(inner, key=itemgetter(0))
    shortest = min((each.end - each.start for each in inner), default=0)
    for host in outer if inner else ():
        first, stop = (
            bisect_left(inner, host.start, key=itemgetter(0)),
            bisect_right(inner, host.end - shortest, key=itemgetter(0)),
        )
        yield from ((each, host) for each in inner[first:stop] if each.end <= host.end)


def _overlapping(left: list[Passage], right: list[Passage]) -> Iterator[Pair]:
    active: list[list[Passage]] = [[], []]
    arrivals = sorted(
        [(each, 0) for each in left] + [(each, 1) for each in right], key=lambda pair: pair[0].start
    )
    for passage, side in arrivals:
        others = active[1 - side] = [each for each in active[1 - side] if each.end > passage.start]
        yield from ((other, passage) if side else (passage, other) for other in others)
        active[side].append(passage)


def _at_once(sheet: Sheet, one: Passage, other: Passage, order: int) -> Passage | None:
    start, end = max(one.start, other.start), min(one.end, other.end)
    if (
        start >= end
        or not _are_apart(sheet, one, other)
        or (order and not _is_above(sheet, *(one, other)[::order]))
    ):
        return None
    closes = max([start, *(each.closes for each in (one, other) if _is_run(each) and each.closes < end)])
    notes = tuple(
        each.notes
        if each.end - each.start == end - start or not _is_run(each)
        else _clipped_notes(sheet, each, start, end)
        for each in (one, other)
    )
    return Passage(
        start,
        end,
        one.first + other.first,
        one.last + other.last,
        notes,
        start,
        closes,
        name="against",
        pieces=(one, other),
    )


def _clipped_notes(sheet: Sheet, run: Passage, start: int, end: int) -> tuple[int, ...]:
    return tuple(n for n in events_of([run]) if sheet.events.onset[n] < end and sheet.ends[n] > start)


def _are_apart(sheet: Sheet, one: Passage, other: Passage) -> bool:
    """Nothing sounds against itself, nor a run against its own voice."""
    if not (one.first and other.first):
        return True
    voices = [{sheet.voices[n] for n in each.first} for each in (one, other)]
    if (_is_run(one) or _is_run(other)) and voices[0] == voices[1]:
        return False
    return {*one.first, *one.last}.isdisjoint((*other.first, *other.last))


def _is_above(sheet: Sheet, upper: Passage, lower: Passage) -> bool:
    """A chord "over" a note has it in the bass."""
    midi = sheet.events.midi
    if not lower.first:
        return True
    if upper.first:
        return max(midi[n] for n in upper.first) > max(midi[n] for n in lower.first)
    return midi[lower.first[0]] <= min((midi[n] for n in events_of([upper])), default=0)


def find_tutti(search: Searcher, scope: Scope, tutti: tree.Tutti, composed: bool) -> list[Passage]:
    sheet = scope.sheet
    parts = sheet.parts_of(scope.pool)
    is_in_a_line = isinstance(tree.subject(tutti.item), tree.Note)
    scopes = [scope.of_part(part) for part in sorted(parts)] if is_in_a_line else [scope]
    found = [each for own in scopes for each in search.find(tutti.item, own, composed)]
    if all(each.first for each in found):
        groups = (list(group) for _, group in groupby(sorted(found, key=itemgetter(0)), itemgetter(0)))
        return [each for group in groups if sheet.parts_of(events_of(group)) == parts for each in group]
    full = merged(each[:2] for each in scope.slices if sheet.parts_of(each.notes) == parts)
    return [
        scope.stretch(*span)._replace(name=each.name)
        for each in found
        for span in clipped(each.start, each.end, full)
    ]
