"""The voices of each staff. A voice is a sub-spine, but it can pass to another where it would else break off.

Encoders split and join spines as the layout needs, so a melody often changes sub-spine in mid-phrase.
"""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from humcad.score.events import Events

Voice = tuple[int, int]
# By layer, the pitches that start or end at one time. A rest has none.
Layers = dict[int, list[int]]

_WIDEST_HANDOVER = 12
# Where a voice could stay in its sub-spine, another has to be nearer by more than so many semitones.
_LOYALTY = 2


class Voices(NamedTuple):
    """
    of_event  the part, and a number for the voice within it
    forks     the (part, tick) at which a chord parts into voices, or voices meet in a chord
    """

    of_event: list[Voice]
    forks: set[tuple[int, int]]


def follow_voices(events: Events, visible: list[int]) -> Voices:
    found = Voices(list(zip(events.part, events.layer, strict=True)), set())
    for part in {part for part, layer in set(found.of_event) if layer}:
        numbers: dict[int, int] = {}
        ending: dict[int, Layers] = {}
        for time, group in groupby((n for n in visible if events.part[n] == part), events.onset.__getitem__):
            struck = list(group)
            before = ending.pop(time, {})
            after: Layers = {}
            for n in struck:
                if duration := events.duration[n]:
                    pitches = [events.midi[n]] if events.midi[n] else []
                    after.setdefault(events.layer[n], []).extend(pitches)
                    ending.setdefault(time + duration, {}).setdefault(events.layer[n], []).extend(pitches)
            if before.keys() != after.keys():
                fewer, more = sorted((before, after), key=len)
                if len(fewer) == 1 < len(more) and len(*fewer.values()) > 1:
                    found.forks.add((part, time))
                for old, new in _handovers(before, after):
                    numbers[old], numbers[new] = numbers.get(new, new), numbers.get(old, old)
            for n in struck if numbers else ():
                found.of_event[n] = (part, numbers.get(events.layer[n], events.layer[n]))
    return found


def _handovers(before: Layers, after: Layers) -> Iterator[tuple[int, int]]:
    """Pairs of the layer that a line leaves and the one in which it goes on, the nearest in pitch first."""

    def distance(old: int, new: int) -> int:
        return abs(max(before[old]) - max(after[new]))

    pairs = [(old, new) for old in before for new in after if before[old] and after[new]]
    used: set[int] = set()
    for old, new in sorted(pairs, key=lambda pair: distance(*pair)):
        stays = [layer for layer in {old, new} if layer in before and layer in after]
        if not stays:
            passes = distance(old, new) <= _WIDEST_HANDOVER
        else:
            own = (stays[0], stays[0])
            alone = old != new and min(len(before), len(after)) == 1
            passes = alone and own in pairs and distance(old, new) + _LOYALTY < distance(*own)
        if passes and used.isdisjoint((old, new)):
            used.update((old, new))
            yield old, new
