"""The order of performance, as passages of written time.

An expansion list says the order outright. Without one, repeat bars and endings give it. A D.C. or D.S. that
the list has left out is then taken once, without the repeats, as far as Fine or by way of the coda.
"""

from bisect import bisect_left, bisect_right
from itertools import pairwise
from typing import NamedTuple

from humcad.score.bars import Bar, ends_section
from humcad.score.events import Events
from humcad.score.repeats import CODA, DA_CAPO, DAL_SEGNO, FINE, SEGNO, TO_CODA, JumpSign, RepeatSigns
from humcad.score.tokens import FERMATA, GRACE, PHRASE_END, REST, TIED_FROM


class Passage(NamedTuple):
    """Written ticks that are played straight through; `end` is exclusive."""

    start: int
    end: int


def order_of_performance(signs: RepeatSigns, events: Events, bars: list[Bar]) -> list[Passage]:
    """There is always at least one passage, and no passage starts where the one before it ends."""
    end = bars[-1].end
    if not any(signs):
        return [Passage(0, end)]
    order = joined(_listed(signs, end) or _repeated(signs, bars)) or [Passage(0, end)]
    order = _with_jump(order, signs.directions, events, bars)
    if len(order) > 1 and order[-2].end == order[-1].end:
        order[-1] = Passage(order[-1].start, before_upbeat(order[-1], events, bars))
    return order


def joined(passages: list[Passage]) -> list[Passage]:
    """
    >>> joined([Passage(0, 4), Passage(0, 4), Passage(4, 4), Passage(4, 8)])
    [Passage(start=0, end=4), Passage(start=0, end=8)]
    """
    order: list[Passage] = []
    for start, end in passages:
        if start < end:
            order.append(Passage(order.pop().start if order and order[-1].end == start else start, end))
    return order


def _listed(signs: RepeatSigns, end: int) -> list[Passage]:
    """Nothing where the list names a section that is not there, as in an excerpt."""
    spans: dict[str, Passage] = {}
    for (start, label), (stop, _) in pairwise([*signs.labels, (end, "")]):
        spans.setdefault(label, Passage(start, stop))
    if not signs.sections or not spans.keys() >= set(signs.sections):
        return []
    return [Passage(0, signs.labels[0][0]), *map(spans.__getitem__, signs.sections)]


def _repeated(signs: RepeatSigns, bars: list[Bar]) -> list[Passage]:
    """A repeat without an opening sign goes back to the end of the repeat before it, or to the start."""
    order = []
    done = 0
    for close in signs.ends:
        if close <= done:
            continue
        opened = bisect_left(signs.starts, close)
        start = max(signs.starts[opened - 1] if opened else 0, done)
        order.append(Passage(done, start))
        endings = _endings(signs, bars, start, close)
        if not endings:
            order += [Passage(start, close)] * 2
            done = close
            continue
        strain = Passage(start, min(ending.start for ending in endings.values()))
        for _, ending in sorted(endings.items()):
            order += [strain, ending]
        done = order[-1].end
    return [*order, Passage(done, bars[-1].end)]


def _endings(signs: RepeatSigns, bars: list[Bar], start: int, close: int) -> dict[int, Passage]:
    """The ending for each time through the strain that is repeated at `close`."""
    first = bisect_right(signs.endings, start, key=lambda ending: ending[0])
    following = signs.endings[first : first + 10]
    if not following or following[0][0] >= close or 1 not in following[0][1]:
        return {}
    endings: dict[int, Passage] = {}
    for (time, passes), (after, _) in pairwise([*following, (bars[-1].end, [])]):
        if passes[0] in endings or (endings and time > max(close, *(end for _, end in endings.values()))):
            break
        opened = bisect_left(signs.starts, time)
        closes = signs.ends[bisect_right(signs.ends, time) :][:1] + signs.starts[opened : opened + 1]
        # The last ending has no sign of its own to close it, unless it is one that goes back.
        stop = min([after, *closes])
        if time >= close and stop in signs.ends and stop != after:
            number = bisect_right(bars, time, key=lambda bar: bar.start) - 1
            stop = next((bar.end for bar in bars[number : number + 4] if ends_section(bar.closing)), time)
        endings.update(dict.fromkeys(passes, Passage(time, stop)))
    latest = endings[max(endings)]
    if latest.start < close and len(set(endings.values())) == 1:
        endings[max(endings) + 1] = Passage(latest.end, latest.end)
    return endings


def _with_jump(
    order: list[Passage], directions: list[JumpSign], events: Events, bars: list[Bar]
) -> list[Passage]:
    def times(*kinds: str) -> list[int]:
        return [direction.time for direction in directions if direction.kind in kinds]

    jumps = [direction for direction in directions if direction.kind in (DA_CAPO, DAL_SEGNO)]
    segnos = times(SEGNO)
    if not jumps and len(segnos) == 2 and segnos[1] == bars[-1].end:
        jumps = [JumpSign(segnos[1], DAL_SEGNO, "")]
    if not jumps:
        return order
    time, kind, text = jumps[-1]
    if kind == DAL_SEGNO and not segnos:
        return order
    target = segnos[0] if kind == DAL_SEGNO else 0
    fine = next((own for own in times(FINE) if target < own < time), None)
    reached = [n for n, passage in enumerate(order) if passage.start < time <= passage.end]
    if not reached or target >= time:
        return order
    at = reached[-1]
    is_listed = order[at].end == time and at + 1 < len(order) and order[at + 1].start < time
    if is_listed or (at and order[at - 1].end == time and order[at].start == target and not fine):
        return order
    before = [*order[:at], Passage(order[at].start, time)]
    after = [Passage(time, order[at].end), *order[at + 1 :]]
    leave = next((own for own in times(TO_CODA, CODA) if target < own < time), None)
    if leave and time < bars[-1].end and not (fine and "fine" in text):
        coda = next((own for own in times(CODA) if own >= time), time)
        rest = [Passage(max(start, coda), end) for start, end in after]
        return joined([*before, *_straight_through(before, target, leave), *rest])
    if fine := fine or _implied_fine(events, bars, target, time, "fine" in text):
        return joined([*before, *_straight_through(before, target, fine)])
    if not target and time == bars[-1].end:
        return order  # only the next stanza
    return joined([*before, *_straight_through(before, target, time), *after])


def _straight_through(order: list[Passage], start: int, end: int) -> list[Passage]:
    """The way from one tick to another without repeats, and so by the last of each strain's endings."""
    way: list[Passage] = []
    for passage in order:
        while way and way[-1].start >= passage.start:
            way.pop()
        if way and way[-1].end > passage.start:
            way[-1] = Passage(way[-1].start, passage.start)
        way.append(passage)
    if not any(first < end <= stop for first, stop in way):
        # Fine stands in a first ending.
        way = [Passage(start, end)]
    return [Passage(max(first, start), min(stop, end)) for first, stop in way]


def _implied_fine(events: Events, bars: list[Bar], start: int, end: int, is_named: bool) -> int | None:
    """Where a reprise ends without the word: at a section closed by a fermata, else a final barline."""
    closes = [bar for bar in bars if start < bar.end < end and ends_section(bar.closing)]
    for bar in closes:
        inside = range(bisect_left(events.onset, bar.start), bisect_left(events.onset, bar.end))
        if ";" in bar.closing or any(events.flags[event] & FERMATA for event in inside):
            return bar.end
    finals = [bar for bar in closes if "==" in bar.closing]
    return finals[-1].end if finals else closes[0].end if closes and is_named else None


def before_upbeat(strain: Passage, events: Events, bars: list[Bar]) -> int:
    """The strain's end, less the upbeat that only leads back: in `G |: c ... | c3 G :|`, the last G."""
    opening = bisect_left(bars, strain.start, key=lambda bar: bar.start)
    last = bars[bisect_left(bars, strain.end, key=lambda bar: bar.start) - 1]
    if not 0 < opening < len(bars) or bars[opening].start != strain.start or bars[opening].offset:
        return strain.end
    lead_in = _struck(events, bars[opening - 1].start, strain.start)
    inside = _struck(events, last.start, strain.end)
    if not lead_in or not inside or not last.meter or last.end - last.start < last.meter.length:
        return strain.end
    upbeat_start = events.onset[lead_in[0]]
    if upbeat_start == bars[opening - 1].start and not bars[opening - 1].offset:
        return strain.end
    cut = strain.end - (strain.start - upbeat_start)
    tail = [event for event in inside if events.onset[event] >= cut]
    if not tail or any(events.flags[event] & (PHRASE_END | FERMATA) for event in tail):
        return strain.end
    held = max((events.onset[event] for event in inside if event not in tail), default=last.start - 1)
    is_same = [events.midi[event] for event in tail] == [events.midi[event] for event in lead_in]
    return cut if is_same or held < last.start or cut - held > strain.end - cut else strain.end


def _struck(events: Events, start: int, end: int) -> list[int]:
    inside = range(bisect_left(events.onset, start), bisect_left(events.onset, end))
    return [event for event in inside if not events.flags[event] & (REST | GRACE | TIED_FROM)]
