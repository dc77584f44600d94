"""A passage, which is what every pattern finds, and stretches of time as sorted, disjoint spans."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from operator import itemgetter
from typing import NamedTuple

Span = tuple[int, int]
# Events, nested as the passages were joined, so that joining copies nothing.
Notes = tuple["int | Notes", ...]


class Passage(NamedTuple):
    """Ticks `start` to `end` (exclusive).

    first, last    the events with which it starts and ends; none for a chord label or a texture
    opens, closes  the onsets of its first and last element, which say in what bar and on what beat it is
    leaps_in, out  whether it starts or ends with a melodic interval, which shares a note with its neighbour
    name           what it is, where its notes do not say; with `pieces`, "then", "against" or "or"
    pieces         the passages of which it was made
    """

    start: int
    end: int
    first: tuple[int, ...]
    last: tuple[int, ...]
    notes: Notes
    opens: int
    closes: int
    leaps_in: bool = False
    leaps_out: bool = False
    name: str = ""
    pieces: tuple["Passage", ...] = ()


def sounding(start: int, end: int, events: tuple[int, ...]) -> Passage:
    """Notes that are heard at once."""
    return Passage(start, end, events, events, events, start, start)


def joined(one: Passage, other: Passage) -> Passage:
    notes = (one.notes, other.notes)
    end = max(one.end, other.end)
    return Passage(
        one.start,
        end,
        one.first,
        other.last,
        notes,
        one.opens,
        other.closes,
        one.leaps_in,
        other.leaps_out,
        "then",
        (one, other),
    )


def distinct(passages: Iterable[Passage]) -> list[Passage]:
    """In order, with those made one that have the same span and the same notes at its ends."""
    kept: dict[object, Passage] = {}
    for passage in passages:
        twin = kept.setdefault(passage[:4], passage)
        if twin is not passage:
            name = twin.name if passage.first or twin.pieces or twin.name == passage.name else "or"
            pieces = twin.pieces if name == twin.name else (twin, passage)
            kept[passage[:4]] = twin._replace(notes=(twin.notes, passage.notes), name=name, pieces=pieces)
    return sorted(kept.values(), key=itemgetter(0, 1))


def one_for_each_span(passages: Iterable[Passage]) -> list[Passage]:
    kept: dict[object, Passage] = {}
    for passage in passages:
        twin = kept.setdefault(passage[:2], passage)
        if twin is not passage:
            kept[passage[:2]] = twin._replace(
                notes=(twin.notes, passage.notes), name="or", pieces=(twin, passage)
            )
    return sorted(kept.values(), key=itemgetter(0, 1))


def outermost(passages: Iterable[Passage]) -> list[Passage]:
    """Those that lie within no longer one."""
    kept: list[Passage] = []
    for passage in sorted(passages, key=lambda each: (each.start, -each.end)):
        if not kept or passage.end > kept[-1].end or passage[:2] == kept[-1][:2]:
            kept.append(passage)
    return kept


def events_of(passages: Iterable[Passage]) -> set[int]:
    events: set[int] = set()
    seen = set()
    waiting = [passage.notes for passage in passages]
    while waiting:
        for each in waiting.pop():
            if isinstance(each, int):
                events.add(each)
            elif id(each) not in seen:
                seen.add(id(each))
                waiting.append(each)
    return events


def merged(spans: Iterable[Span]) -> list[Span]:
    """
    >>> merged([(4, 6), (0, 2), (2, 3)])
    [(0, 3), (4, 6)]
    """
    found: list[Span] = []
    for start, end in sorted(spans):
        if found and start <= found[-1][1]:
            found[-1] = (found[-1][0], max(end, found[-1][1]))
        elif start < end:
            found.append((start, end))
    return found


def complement(spans: Sequence[Span], end: int) -> list[Span]:
    edges = [0, *(tick for span in spans for tick in span), end]
    return merged(zip(edges[::2], edges[1::2], strict=True))


def clipped(start: int, end: int, spans: Sequence[Span]) -> list[Span]:
    """The pieces of a span that lie within the others."""
    first = bisect_right(spans, start, key=itemgetter(1))
    stop = bisect_left(spans, end, key=itemgetter(0))
    return [(max(start, low), min(end, high)) for low, high in spans[first:stop]]


def covers(spans: Sequence[Span], start: int, end: int) -> bool:
    """Whether one span holds both ticks."""
    at = bisect_right(spans, start, key=itemgetter(0)) - 1
    return at >= 0 and end < spans[at][1]
