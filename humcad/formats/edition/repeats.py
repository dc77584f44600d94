"""The repeat signs, endings and words that make a printed score play as its `**kern` does.

An expansion list may say more than the barlines do, and a sign may stand in mid-bar. So the written signs are
tried first, then signs made from the order of performance, and bars are divided wherever one falls.
"""

from bisect import bisect_right
from collections.abc import Iterator
from copy import copy
from itertools import groupby, pairwise
from typing import NamedTuple

from humcad.formats.barlines import sections
from humcad.formats.notation import Barring
from humcad.score.bars import Bar, Span
from humcad.score.engraving import ending_passes
from humcad.score.performance import joined, order_of_performance
from humcad.score.repeats import CODA, DA_CAPO, DAL_SEGNO, FINE, SEGNO, TO_CODA, JumpSign, RepeatSigns
from humcad.score.score import Score

_MOST_TRIALS = 32  # of jumps back, each as the D.C. or D.S.


class PrintedRepeats(NamedTuple):
    """`score` has the bars and the repeat signs to print. `is_whole` is whether they give its order.

    times   how often the strain that ends at a tick is played
    """

    score: Score
    times: dict[int, int]
    is_whole: bool


def printed_repeats(score: Score) -> PrintedRepeats:
    written = score.repeat_signs._replace(labels=[], sections=[])
    for signs in _candidates(written, score.performance):
        signed, times = _with_signs(score, signs), _times(signs, score.performance)
        if _as_read(signed, times) == score.performance:
            return PrintedRepeats(signed, times, True)
    return PrintedRepeats(_with_signs(score, written), _times(written, score.performance), False)


def _candidates(written: RepeatSigns, order: list[Span]) -> Iterator[RepeatSigns]:
    jumps = [sign.time for sign in written.directions if sign.kind in (DA_CAPO, DAL_SEGNO)]
    if jumps and order[-1].end < jumps[-1] and all(sign.kind != FINE for sign in written.directions):
        # Other programs do not guess where a reprise ends.
        yield written._replace(directions=sorted([*written.directions, JumpSign(order[-1].end, FINE, "")]))
    yield written
    backward = [n for n in range(1, len(order)) if order[n].start < order[n - 1].end]
    reprises = backward[-_MOST_TRIALS:][::-1]
    for reprise in reprises:
        yield written._replace(directions=_jump_signs(order, reprise))
    yield _repeat_signs(order)._replace(directions=written.directions)
    for reprise in reprises:
        yield _repeat_signs(order[:reprise])._replace(directions=_jump_signs(order, reprise))


def _repeat_signs(order: list[Span]) -> RepeatSigns:
    """Each jump back as a repeat, and each jump ahead as the way to a later ending."""
    starts, ends = set(), set()
    endings: dict[int, list[int]] = {}
    turn, target = 1, -1
    for before, passage in pairwise(order):
        if passage.start < before.end:
            turn, target = turn + 1 if passage.start == target else 2, passage.start
            starts.add(passage.start)
            ends.add(before.end)
        else:
            endings.setdefault(before.end, list(range(1, turn)))
            endings.setdefault(passage.start, []).append(turn)
    numbered = sorted(ending for ending in endings.items() if ending[1])
    return RepeatSigns(sorted(starts - {0}), sorted(ends), numbered, [], [], [])


def _jump_signs(order: list[Span], reprise: int) -> list[JumpSign]:
    """The words for going back to the passage `reprise`, and on to Fine or to a coda."""
    time, target = order[reprise - 1].end, order[reprise].start
    signs, how_far = [JumpSign(target, SEGNO, "")] * bool(target), ""
    leaps = [pair for pair in pairwise(order[reprise:]) if pair[0].end < time <= pair[1].start]
    if order[-1].end < time:
        signs, how_far = [*signs, JumpSign(order[-1].end, FINE, "")], "al fine"
    elif leaps:
        signs += [JumpSign(leaps[-1][0].end, TO_CODA, ""), JumpSign(leaps[-1][1].start, CODA, "")]
        how_far = "al coda"
    return sorted([*signs, JumpSign(time, DAL_SEGNO if target else DA_CAPO, how_far)])


def _times(signs: RepeatSigns, order: list[Span]) -> dict[int, int]:
    """From the first run of jumps at each sign: a reprise may take the repeat again."""
    jumps = ((before.end, own.start) for before, own in pairwise(order) if own.start < before.end)
    counts: dict[int, int] = {}
    for (end, _), run in groupby(jumps):
        counts.setdefault(end, len(list(run)) + 1)
    return {end: counts.get(end, 2) for end in signs.ends}


def _with_signs(score: Score, signs: RepeatSigns) -> Score:
    ticks = {*signs.starts, *signs.ends, *dict(signs.endings), *(sign.time for sign in signs.directions)}
    signed = copy(score)
    signed.repeat_signs = signs
    signed.bars = list(_divided(score.bars, sorted(ticks)))
    signed.bar_starts = [bar.start for bar in signed.bars]
    return signed


def _divided(bars: list[Bar], ticks: list[int]) -> Iterator[Bar]:
    for bar in bars:
        for tick in ticks[bisect_right(ticks, bar.start) : bisect_right(ticks, bar.end - 1)]:
            yield bar._replace(end=tick, closing="")
            bar = bar._replace(start=tick, offset=bar.offset + tick - bar.start, line=0)
        yield bar


def _as_read(score: Score, times: dict[int, int]) -> list[Span]:
    """The order in which `tokern` takes these signs."""
    signs, passes, starts = score.repeat_signs, ending_passes(score), set(score.repeat_signs.starts)
    bars = [
        Barring("", ":" * (start in starts), ":" * (end in times), times.get(end, 2), passes.get(start, ()))
        for start, end, *_ in score.bars
    ]
    form = sections(bars, ())
    if not form.labels and not signs.directions:
        return joined([Span(0, score.end)]) or score.performance
    labels = [(score.bar_starts[bar], label) for bar, label in form.labels.items()]
    keys = score.written_keys()
    listed = signs._replace(labels=labels, sections=form.played)
    return order_of_performance(listed, score.events, score.bars, keys[0][1].tonic if keys else None)


def jump_words(sign: JumpSign) -> str:
    """
    >>> jump_words(JumpSign(0, DA_CAPO, "menuetto da capo al fine")), jump_words(JumpSign(0, FINE, "fine"))
    ('D.C. al Fine', 'Fine')
    """
    goals = (goal for goal in (FINE, CODA) if f"al {goal.lower()}" in sign.text)
    return " al ".join([sign.kind, *goals][: 1 + (sign.kind in (DA_CAPO, DAL_SEGNO))])
