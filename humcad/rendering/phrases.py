"""A voice's phrases as they are written: where its braces stand, and the spans that brackets show."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from typing import NamedTuple

from humcad.score.melody import Melody, marked_phrase_ends, parts_of
from humcad.score.tokens import PHRASE_END, PHRASE_START


class Braces(NamedTuple):
    """By note, the events with the `{` of a phrase that it starts, and the `}` of one that it ends."""

    opening: dict[int, list[int]]
    closing: dict[int, list[int]]


def read_braces(melody: Melody) -> Braces:
    """A brace on a rest or a grace note belongs to the nearest note inside its phrase."""
    events, parts, ends = melody.score.events, parts_of(melody), set(marked_phrase_ends(melody))
    braces = Braces({}, {})
    is_open = False
    for event, flags in enumerate(events.flags):
        if not flags & (PHRASE_START | PHRASE_END) or events.part[event] not in parts:
            continue
        line = events.line[event]
        # In an elision one note closes a phrase and opens the next.
        elides = bool(is_open and flags & PHRASE_START and flags & PHRASE_END)
        if flags & PHRASE_START:
            note = (bisect_right if elides else bisect_left)(melody.line, line)
            braces.opening.setdefault(note, []).append(event)
        if flags & PHRASE_END and (note := bisect_right(melody.line, line) - 1) in ends:
            braces.closing.setdefault(note, []).append(event)
        is_open = elides or not flags & PHRASE_END
    return braces


def phrase_spans(melody: Melody, ends: Iterable[int], starts: Iterable[int] = ()) -> list[tuple[int, int]]:
    """The first and last line of each phrase. Without a start of its own, it follows the one before."""
    opening = sorted(starts)
    spans = []
    first = 0
    for end in sorted(set(ends)):
        own = opening[bisect_left(opening, first) : bisect_right(opening, end)]
        spans.append(
            (melody.line[own[0] if own else first], melody.score.events.line[melody.last_event[end]])
        )
        first = end + 1
    return spans
