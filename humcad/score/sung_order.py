"""A melody's notes in the order in which one stanza is sung."""

from bisect import bisect_left
from itertools import pairwise
from typing import NamedTuple

from humcad.humdrum.errors import InputError
from humcad.score.bars import Span
from humcad.score.melody import Melody
from humcad.score.performance import before_upbeat, joined
from humcad.score.repeats import REFRAIN

MOST_REPEATS = 20  # times its written length, for a melody that grows past _ALWAYS_SHORT notes
_ALWAYS_SHORT = 20_000
_MOST_PASSAGES = 100  # in which to look for stanzas


class SungOrder(NamedTuple):
    """One stanza. A repeat of the whole tune starts the next, so it counts once, with its last ending.

    notes     each note as it is sung, as an index into the melody; the last is the final
    onset     the tick at which it is sung. For its bar and beat, use the melody's own onset
    end       the tick at which it stops sounding
    passages  the written time that the stanza runs through
    earlier   the same for stanzas before the last, which differs where the whole tune has a first ending
    """

    notes: list[int]
    onset: list[int]
    end: list[int]
    passages: list[Span]
    earlier: list[Span]


def sung_order(melody: Melody) -> SungOrder:
    """
    >>> from humcad.score.melody import read_melody
    >>> from humcad.score.score import Score
    >>> sung_order(read_melody(Score.from_text("**kern\\n4c\\n4d\\n=:|!\\n4e\\n*-\\n"))).notes
    [0, 1, 0, 1, 2]
    """
    if melody.score.performance == [(0, melody.score.end)] or not melody.onset:
        passages = melody.score.performance
        return SungOrder(list(range(len(melody.onset))), melody.onset, melody.end, passages, passages)
    passages, earlier = stanza_passages(melody)
    order = SungOrder([], [], [], passages, earlier)
    clock = 0
    for passage in passages:
        notes, shift = notes_in(melody, passage), clock - passage.start
        order.notes.extend(notes)
        order.onset.extend(melody.onset[note] + shift for note in notes)
        order.end.extend(min(melody.end[note], passage.end) + shift for note in notes)
        clock += passage.end - passage.start
    return order


def stanza_passages(melody: Melody) -> tuple[list[Span], list[Span]]:
    """The `passages` and `earlier` of the sung order, for a melody that has notes."""
    score = melody.score
    most = max(MOST_REPEATS * len(melody.onset), _ALWAYS_SHORT)
    may_be_long = len(score.performance) > MOST_REPEATS
    if may_be_long and sum(len(notes_in(melody, each)) for each in score.performance) > most:
        cause = f"the repeats make the piece more than {MOST_REPEATS} times as long as it is written"
        raise InputError(cause, score.piece.blocks[0].start)
    passages = _without_opening_refrain(melody, _without_stanzas_again(melody, score.performance))
    passages, earlier = _one_stanza(melody, passages)
    if not any(notes_in(melody, each) for each in passages):
        passages = earlier = [Span(0, score.end)]
    return passages, earlier


def first_heard(melody: Melody, order: SungOrder) -> list[int]:
    """The stanza's notes, unless the song opens with the refrain that closes it."""
    opening = melody.score.performance[0]
    return order.notes if order.passages[0].start <= opening.start else list(notes_in(melody, opening))


def notes_in(melody: Melody, passage: Span) -> range:
    return range(bisect_left(melody.onset, passage.start), bisect_left(melody.onset, passage.end))


def _without_stanzas_again(melody: Melody, passages: list[Span]) -> list[Span]:
    """A way through all the notes that is taken twice running counts once, whatever opens or closes the song.

    So refrain, verse, refrain, verse, refrain is one refrain on each side of a verse.
    """
    if not 2 < len(passages) <= _MOST_PASSAGES:
        return passages
    if not _starts_again(melody, passages):
        return joined(passages)
    cuts = sorted({time for passage in passages for time in passage})
    way = [Span(*pair) for start, end in passages for pair in pairwise(cuts) if start <= pair[0] < end]
    whole = {stretch for stretch in way if notes_in(melody, stretch)}
    for start in range(min(len(way), _MOST_PASSAGES)):
        for stop in range(start + len(whole), min((len(way) + start) // 2, start + _MOST_PASSAGES) + 1):
            stanza = way[start:stop]
            while stanza and way[stop : 2 * stop - start] == stanza and whole <= set(stanza):
                del way[stop : 2 * stop - start]
    return joined(way)


def _without_opening_refrain(melody: Melody, passages: list[Span]) -> list[Span]:
    """Where "To Refrain" closes the only verse, the stanza is that verse and its refrain, as in a hymnal."""
    if len(passages) != 2 or not any(REFRAIN in sign.text for sign in melody.score.repeat_signs.directions):
        return passages
    first, refrain = passages
    opens_with_it = not notes_in(melody, Span(first.start, refrain.start)) and refrain.end < first.end
    return [Span(refrain.end, first.end), refrain] if opens_with_it else passages


def _starts_again(melody: Melody, passages: list[Span]) -> bool:
    """Whether the first note may come again after the last."""
    has_ended = False
    for start, end in passages:
        if has_ended and start <= melody.onset[0]:
            return True
        has_ended = has_ended or end > melody.onset[-1]
    return False


def _one_stanza(melody: Melody, passages: list[Span]) -> tuple[list[Span], list[Span]]:
    """The way through the last stanza and through the others: up to the jump that starts the tune again."""
    score = melody.score
    first, last = melody.onset[0], min(melody.end[-1], score.end)
    opening = score.bar_at(first)
    bar = opening.meter.length if opening.meter else 4 * score.resolution
    upbeat_end = opening.end if opening.offset or first > opening.start else first
    if passages[0].start > upbeat_end:  # it opens with a refrain that is written later
        return passages, passages
    starts, ends = zip(*passages, strict=True)
    jumps = [n for n in range(1, len(starts)) if starts[n] <= upbeat_end][:MOST_REPEATS]
    for jump in jumps:
        turn = min(max(ends[:jump]), last)
        if passages[jump - 1].end < turn:
            continue
        before = passages[:jump]
        # The next stanza goes as far as `common` with this one, and may then skip to an ending of its own.
        # Of several stanzas that take the first ending, as under "1, 2", the last one counts.
        again = jump
        while again + 1 in jumps and passages[again].end == passages[jump - 1].end:
            again += 1
        common = min(max([end for start, end in passages[again:] if start < turn] or [turn]), turn)
        new = min(max(ends[jump:]), last) - turn
        left = notes_in(melody, Span(common, turn))
        # A last ending of rests leaves out only the upbeat that closes the first.
        since = melody.onset[left[0]] if left and starts[-1] >= turn else common
        if new <= 0 and (turn - since < bar or not left):
            stanza = joined([*before[:-1], Span(before[-1].start, common)])
            return stanza, stanza
        first_ending = turn - max(common, *starts[:jump])
        is_last_ending = starts[-1] >= common and 0 < new <= first_ending + bar
        if not is_last_ending or not 0 < 3 * first_ending <= last - first:
            continue
        # Without a repeat bar or a bracket it is a strain of its own, as B is in A B A C.
        if turn in score.repeat_signs.ends or common in dict(score.repeat_signs.endings):
            close = before_upbeat(Span(passages[jump].start, turn), score.events, score.bars)
            return (
                joined([*before[:-1], Span(before[-1].start, common), passages[-1]]),
                joined([*before[:-1], Span(before[-1].start, close)]),
            )
    return passages, passages
