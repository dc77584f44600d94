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
        own = [n for n in visible if events.part[n] == part]
        starting, ending = _layers_by_time(events, own)
        numbers: dict[int, int] = {}
        for time, struck in groupby(own, events.onset.__getitem__):
            before, after = ending.get(time, {}), starting.get(time, {})
            if before.keys() != after.keys():
                fewer, more = sorted((before, after), key=len)
                if len(fewer) == 1 < len(more) and len(*fewer.values()) > 1:
                    found.forks.add((part, time))
                for old, new in _handovers(before, after):
                    numbers[old], numbers[new] = numbers.get(new, new), numbers.get(old, old)
            for n in struck if numbers else ():
                found.of_event[n] = (part, numbers.get(events.layer[n], events.layer[n]))
    return found


def _layers_by_time(events: Events, own: list[int]) -> tuple[dict[int, Layers], dict[int, Layers]]:
    """What starts and what ends, at the ticks where a further layer does. Elsewhere no voice can pass."""
    onset, duration, layer, midi = events.onset, events.duration, events.layer, events.midi
    timed = [n for n in own if duration[n]]
    ticks = {tick for n in timed if layer[n] for tick in (onset[n], onset[n] + duration[n])}
    starting: dict[int, Layers] = {tick: {} for tick in ticks}
    ending: dict[int, Layers] = {tick: {} for tick in ticks}
    for n in timed:
        for layers in starting.get(onset[n]), ending.get(onset[n] + duration[n]):
            if layers is not None:
                layers.setdefault(layer[n], []).extend([midi[n]] if midi[n] else [])
    return starting, ending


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
