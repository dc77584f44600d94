"""A score's bars as RomanText can name them: whole, and each with a time signature."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from humcad.score.bars import Bar
from humcad.score.score import Score

_FREE_METER = "4/4"
_LONGEST_BAR = 64
_LONGEST_ENDING = 8  # measures; a number that comes again later opens a new count


class NumberedMeasure(NamedTuple):
    """`zero` is the tick of beat 1, which an upbeat lacks, and `beat` the ticks to a beat."""

    number: int
    signature: str
    zero: int
    beat: int
    end: int


def romantext_measures(score: Score) -> Iterator[NumberedMeasure]:
    """A long stretch without barlines is cut into measures, and the bars after it count on from them."""
    bars: list[Bar] = []
    for bar in score.bars:
        last = bars[-1] if bars else None
        goes_on = last and (last.meter, last.number) == (bar.meter, bar.number)
        if last and goes_on and bar.offset == last.offset + last.end - last.start:
            bars[-1] = last._replace(end=bar.end)
        else:
            bars.append(bar)
    number, was_cut = bars[0].number - 1, False
    for bar in bars:
        inner = bar is not bars[0] and bar is not bars[-1]
        if inner and bar.meter and bar.end - bar.start < bar.meter.length:
            bar = bar._replace(meter=None, offset=0)  # music21 would fill it up, and delay all that follows
        signature, length, beat = _time_signature(bar, score.resolution)
        for zero in range(bar.start - bar.offset, bar.end, length):
            was_cut |= zero > bar.start
            is_written = bar.line and zero <= bar.start and (bar.number > number or not was_cut)
            number = bar.number if is_written else number + 1
            yield NumberedMeasure(number, signature, zero, beat, min(zero + length, bar.end))


def ending_letters(numbers: Sequence[int]) -> list[str]:
    """What tells apart the measures of one number, as those of two endings are.

    >>> ending_letters([3, 4, 5, 4, 6])
    ['', 'a', '', 'b', '']
    """
    letters = [""] * len(numbers)
    latest: dict[int, int] = {}
    for index, number in enumerate(numbers):
        if number in latest and index - (before := latest[number]) <= _LONGEST_ENDING:
            letters[before] = letters[before] or "a"
            letters[index] = min(chr(ord(letters[before]) + 1), "h")
        latest[number] = index
    return letters


def _time_signature(bar: Bar, crotchet: int) -> tuple[str, int, int]:
    meter = bar.meter
    if meter and bar.closing and meter.length < bar.end - bar.start <= _LONGEST_BAR * crotchet:
        meter = None  # a cadenza gets a meter of its own, so that later bars keep their numbers
    if meter:
        unit = meter.name.partition("/")[2]
        if unit in ("1", "2", "4", "8", "16", "32", "64"):
            # music21 hears 3/8 as one beat.
            beat = meter.length if meter.numerator == 3 and int(unit) >= 8 else meter.beat
            return f"{meter.numerator}/{unit}", meter.length, beat
    if not meter and bar.end - bar.start > (_LONGEST_BAR if bar.closing else 8) * crotchet:
        return _FREE_METER, 4 * crotchet, crotchet
    quavers, rest = divmod(2 * (bar.end - bar.start), crotchet)
    if not meter and quavers % 2 and not rest:
        return f"{quavers}/8", bar.end - bar.start, crotchet * (1 if quavers % 3 else 3) // 2
    crotchets = -(-(meter.length if meter else bar.end - bar.start) // crotchet) or 1
    compound = crotchets % 3 == 0 and crotchets > 3
    return f"{crotchets}/4", crotchets * crotchet, crotchet * (3 if compound else 1)
