"""The order of performance, as passages of written time.

An expansion list says the order outright. Without one, repeat bars and endings give it. Each D.C. or D.S.
that the list has left out is then taken once, without the repeats unless it asks for them, as far as Fine or
by way of the coda. "To Refrain" is such a jump.
"""

import re
from bisect import bisect_left, bisect_right
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

from humcad.score.bars import Bar, Span, ends_section
from humcad.score.events import Events
from humcad.score.repeats import (
    CODA,
    DA_CAPO,
    DAL_SEGNO,
    FINE,
    REFRAIN,
    SEGNO,
    TO_CODA,
    JumpSign,
    RepeatSigns,
)
from humcad.score.tokens import FERMATA, GRACE, PHRASE_END, REST, TIED_FROM

_MOST_JUMPS = 20
_START = attrgetter("start")
_WITH_REPEATS = r"\b(con|colle|with|mit|met) (the |le )?(rep|rip|wiederh|herh)"


class _Reprise(NamedTuple):
    """A D.C. or D.S., the tick to which it goes back, and whether it is the piece's last."""

    sign: JumpSign
    target: int
    is_last: bool


def order_of_performance(
    signs: RepeatSigns, events: Events, bars: list[Bar], tonic: int | None
) -> list[Span]:
    """At least one span, and none starts where the one before it ends. `tonic` is the written key's."""
    end = bars[-1].end
    if not any(signs):
        return [Span(0, end)]
    order = joined(_listed(signs, end) or _repeated(signs, bars)) or [Span(0, end)]
    if signs.directions:
        reprises = _reprises(signs.directions, bars)
        for reprise in reprises:
            order = _with_reprise(order, reprise, signs.directions, events, bars, tonic)
        order = order if reprises else _by_way_of_coda(order, signs.directions)
    if len(order) > 1 and order[-2].end == order[-1].end:
        order[-1] = Span(order[-1].start, before_upbeat(order[-1], events, bars))
    return order


def joined(passages: list[Span]) -> list[Span]:
    """
    >>> joined([Span(0, 4), Span(0, 4), Span(4, 4), Span(4, 8)])
    [Span(start=0, end=4), Span(start=0, end=8)]
    """
    order: list[Span] = []
    reached = None
    for passage in passages:
        start, end = passage
        if start < end:
            order.append(Span(order.pop().start, end) if start == reached else passage)
            reached = end
    return order


def _listed(signs: RepeatSigns, end: int) -> list[Span]:
    """Nothing where the list names a section that is not there, as in an excerpt."""
    spans: dict[str, Span] = {}
    for (start, label), (stop, _) in pairwise([*signs.labels, (end, "")]) if signs.sections else ():
        spans.setdefault(label, Span(start, stop))
    if not signs.sections or not spans.keys() >= set(signs.sections):
        return []
    return [Span(0, signs.labels[0][0]), *map(spans.__getitem__, signs.sections)]


def _repeated(signs: RepeatSigns, bars: list[Bar]) -> list[Span]:
    """A repeat without an opening sign goes back to the end of the repeat before it, or to the start.

    If a sign was left open before that repeat, it goes back to there, and takes the inner repeat again.
    """
    order: list[Span] = []
    done, outer = 0, None
    for close in signs.ends:
        if close <= done:
            continue
        opened = signs.starts[bisect_left(signs.starts, done) : bisect_left(signs.starts, close)]
        start = opened[-1] if opened else done
        if opened and opened[0] < start:
            order.append(Span(done, done := opened[opened.index(start) - 1]))
            outer = len(order)
        order.append(Span(done, start))
        inner: list[Span] = []
        if not opened and outer:
            order, inner, outer = order[:outer], order[outer:], None
        endings = signs.endings and _endings(signs, bars, start - bool(inner), close)
        if not endings:
            order += [*inner, Span(start, close)] * 2
            done = close
            continue
        strain = Span(start, min(ending.start for ending in endings.values()))
        for _, ending in sorted(endings.items()):
            order += [*inner, strain, ending]
        done = order[-1].end
    return [*order, Span(done, bars[-1].end)]


def _endings(signs: RepeatSigns, bars: list[Bar], start: int, close: int) -> dict[int, Span]:
    """The ending for each time through the strain that is repeated at `close`."""
    first = bisect_right(signs.endings, start, key=lambda ending: ending[0])
    following = signs.endings[first : first + 10]
    if not following or following[0][0] >= close or 1 not in following[0][1]:
        return {}
    endings: dict[int, Span] = {}
    for (time, passes), (after, later) in pairwise([*following, (bars[-1].end, [])]):
        if passes[0] in endings or (endings and time > max(close, *(end for _, end in endings.values()))):
            break
        opened = bisect_left(signs.starts, time)
        closes = signs.ends[bisect_right(signs.ends, time) :][:1] + signs.starts[opened : opened + 1]
        stop = min([after, *closes])
        if time >= close and (not later or later[0] in endings or stop != after):
            # No sign closes the last ending. It is taken to be as long as the first, up to a double bar.
            stop = min(stop, time + endings[1].end - endings[1].start)
        endings.update(dict.fromkeys(passes, Span(time, stop)))
    latest = endings[max(endings)]
    if latest.start < close and len(set(endings.values())) == 1:
        endings[max(endings) + 1] = Span(latest.end, latest.end)
    return endings


def _reprises(directions: list[JumpSign], bars: list[Bar]) -> list[_Reprise]:
    """A jump before the last counts if it closes a section.

    A Fine between two jumps makes the music after the first a piece of its own, as a second minuet is.
    Without one, both go back to the same strain, as in a rondo.
    """
    jumps = [direction for direction in directions if direction.kind in (DA_CAPO, DAL_SEGNO)][-_MOST_JUMPS:]
    segnos, fines = _times(directions, SEGNO), _times(directions, FINE)
    if not jumps and len(segnos) == 2 and segnos[1] == bars[-1].end:
        jumps = [JumpSign(segnos[1], DAL_SEGNO, "")]
    closes = {bar.end for bar in bars if ends_section(bar.closing)} if len(jumps) > 1 else set()
    earlier = [jump for jump, later in pairwise(jumps) if jump.time in closes and jump.time < later.time]
    reprises = []
    capo = before = 0
    for jump in earlier + jumps[-1:]:
        capo = before if any(before < fine < jump.time for fine in fines) else capo
        own = [segno for segno in segnos if capo <= segno < jump.time] or segnos
        # A D.S. whose sign is missing still ends at Fine.
        if jump.kind == DA_CAPO or own or fines:
            reprises.append(
                _Reprise(jump, own[0] if own and jump.kind == DAL_SEGNO else capo, jump is jumps[-1])
            )
        before = jump.time
    return reprises


def _by_way_of_coda(order: list[Span], directions: list[JumpSign]) -> list[Span]:
    """Without a D.C. or D.S., "To Coda" counts the last time through a repeat."""
    for leave in _times(directions, TO_CODA)[:1]:
        coda = next((own for own in _times(directions, CODA) if own > leave), None)
        reached = [n for n, (start, end) in enumerate(order) if start < leave <= end]
        if coda and len(reached) > 1:
            last = reached[-1]
            rest = [Span(max(start, coda), end) for start, end in order[last:]]
            return joined([*order[:last], Span(order[last].start, leave), *rest])
    return order


def _times(directions: list[JumpSign], *kinds: str) -> list[int]:
    return [direction.time for direction in directions if direction.kind in kinds]


def _with_reprise(
    order: list[Span],
    reprise: _Reprise,
    directions: list[JumpSign],
    events: Events,
    bars: list[Bar],
    tonic: int | None,
) -> list[Span]:
    (time, _, text), target, is_last = reprise
    fine = next((own for own in _times(directions, FINE) if target < own < time), None)
    reached = [n for n, passage in enumerate(order) if passage.start < time <= passage.end]
    if not reached or target >= time:
        return order
    at = reached[-1]
    is_listed = order[at].end == time and at + 1 < len(order) and order[at + 1].start < time
    if is_listed or (at and order[at - 1].end == time and order[at].start == target and not fine):
        return order
    before = [*order[:at], Span(order[at].start, time)]
    after = [Span(time, order[at].end), *order[at + 1 :]]
    again = _with_repeats if re.search(_WITH_REPEATS, text) else _straight_through
    leave = next((own for own in _times(directions, TO_CODA, CODA) if target < own < time), None)
    coda = next((own for own in _times(directions, CODA) if own >= time), None)
    if leave and is_last and time < bars[-1].end and not (fine and "fine" in text):
        rest = [Span(max(start, coda or time), end) for start, end in after]
        return joined([*before, *again(before, target, leave), *rest])
    # Every reprise of a rondo ends before its first jump.
    first = min([time, *(own for own in _times(directions, DA_CAPO, DAL_SEGNO) if own > target)])
    tonic = None if "fine" in text or first < time or not is_last else tonic
    fine = (
        fine
        or _implied_fine(events, bars, target, first, tonic)
        or _implied_fine(events, bars, target, time, tonic)
    )
    if fine:
        goes_on = not is_last or REFRAIN in text or (not leave and (coda == time or "coda" in text))
        return joined([*before, *again(before, target, fine), *(after if goes_on else ())])
    if not target and time == bars[-1].end:
        return order  # only the next stanza
    return joined([*before, *again(before, target, time), *after])


def _with_repeats(order: list[Span], start: int, end: int) -> list[Span]:
    """The way from one tick to another as it went the first time."""
    way: list[Span] = []
    for first, stop in order:
        if way or first <= start < stop:
            way.append(Span(max(first, start), min(stop, end)))
            if stop > end and first < end:
                break
    return way


def _straight_through(order: list[Span], start: int, end: int) -> list[Span]:
    """The way from one tick to another without repeats, and so by the last of each strain's endings."""
    way: list[Span] = []
    for passage in order:
        while way and way[-1].start >= passage.start:
            way.pop()
        if way and way[-1].end > passage.start:
            way[-1] = Span(way[-1].start, passage.start)
        way.append(passage)
    if not any(first < end <= stop for first, stop in way):
        # Fine stands in a first ending.
        way = [Span(start, end)]
    return [Span(max(first, start), min(stop, end)) for first, stop in way]


def _implied_fine(events: Events, bars: list[Bar], start: int, end: int, tonic: int | None) -> int | None:
    """Where a reprise ends without the word: at a section with a fermata, a final barline, or the first.

    Unless the tune closes on its `tonic` where the jump stands: then that only starts the next stanza.
    """
    closes = [bar for bar in bars if start < bar.end < end and ends_section(bar.closing)]
    for bar in closes:
        inside = range(bisect_left(events.onset, bar.start), bisect_left(events.onset, bar.end))
        if ";" in bar.closing or any(events.flags[event] & FERMATA for event in inside):
            return bar.end
    finals = [bar for bar in closes if "==" in bar.closing]
    closing = _struck(events, bars[max(bisect_left(bars, end, key=_START) - 2, 0)].start, end)
    if not finals and closing and events.fifths[closing[-1]] == tonic:
        return None
    return finals[-1].end if finals else closes[0].end if closes else None


def before_upbeat(strain: Span, events: Events, bars: list[Bar]) -> int:
    """The strain's end, less the upbeat that only leads back: in `G |: c ... | c3 G :|`, the last G."""
    opening = bisect_left(bars, strain.start, key=_START)
    if not 0 < opening < len(bars) or bars[opening].start != strain.start or bars[opening].offset:
        return strain.end
    before = bars[opening - 1]
    last = bars[bisect_left(bars, strain.end, key=_START) - 1]
    if not last.meter or last.end - last.start < last.meter.length:
        return strain.end
    lead_in = _struck(events, before.start, strain.start)
    if not lead_in or ((upbeat_start := events.onset[lead_in[0]]) == before.start and not before.offset):
        return strain.end
    inside = _struck(events, last.start, strain.end)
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
