"""Notes as they are heard, with their ties joined.

A notehead marked `_` or `]` continues a notehead of its pitch that ends just as it starts. With none to
continue, as after a rest or a grace note, it is struck: `4e [4c 4r 4c] 4d` has four notes.
"""

from itertools import compress, count
from operator import add
from typing import NamedTuple

from humcad.lookups import picker
from humcad.score.events import Events
from humcad.score.tokens import GRACE, REST, TIED_FROM, TIED_TO


class Ties(NamedTuple):
    """Between events. Only tied noteheads are keys.

    following  the notehead to which each one is tied
    first      for each notehead that continues a tie, the one that was struck
    last       for each struck notehead, the one where its tie ends
    """

    following: dict[int, int]
    first: dict[int, int]
    last: dict[int, int]


class NoteTable(NamedTuple):
    """One entry for each struck note, by onset, without rests, grace notes or percussion.

    event       the notehead that is struck, as an index into the score's events
    last_event  the notehead where its tie ends
    end         the tick at which it stops sounding
    """

    event: list[int]
    last_event: list[int]
    onset: list[int]
    end: list[int]
    line: list[int]
    part: list[int]
    midi: list[int]
    step: list[int]
    fifths: list[int]


def read_ties(events: Events) -> Ties:
    onset, duration, midi, flags = events.onset, events.duration, events.midi, events.flags
    part, layer = events.part, events.layer
    ties = Ties({}, {}, {})
    held = [n for n, own in enumerate(flags) if own & TIED_FROM and not own & (GRACE | REST)]
    ending: dict[tuple[int, int], list[int]] = {(onset[n], midi[n]): [] for n in held}
    ends, starts = map(add, onset, duration), {onset[n] for n in held}
    for n in compress(count(), map(starts.__contains__, ends)):
        if not flags[n] & (GRACE | REST) and (end := (onset[n] + duration[n], midi[n])) in ending:
            ending[end].append(n)
    # Marked starts are paired first. Only they may lie on another staff, and none takes a staff's own.
    for needs_mark, own_staff in (True, True), (True, False), (False, True):
        for n in held:
            sources = [
                source
                for source in ending[onset[n], midi[n]]
                if source not in ties.following
                and (flags[source] & TIED_TO or not needs_mark)
                and (part[source] == part[n] or not own_staff)
            ]
            if sources[1:]:
                sources = [source for source in sources if layer[source] == layer[n]] or sources
            if sources:
                ties.following[sources[0]] = n
        joined = set(ties.following.values())
        held = [n for n in held if n not in joined]
        if not held:
            break
    for source, target in sorted(ties.following.items()):
        ties.first[target] = struck = ties.first.get(source, source)
        ties.last[struck] = target
    return ties


def tabulate_notes(events: Events, struck: list[int], last: list[int]) -> NoteTable:
    """The table of the notes that run from these noteheads to those."""
    pick = picker(struck)
    onset, duration = events.onset, events.duration
    ends = [onset[n] + duration[n] for n in last]
    return NoteTable(
        struck,
        last,
        pick(onset),
        ends,
        *map(pick, (events.line, events.part, events.midi, events.step, events.fifths)),
    )
