"""Lengths as note values."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from math import gcd

from humcad.formats.notation import CROTCHET, NotatedChord

_MOST_DOTS = 3


@lru_cache(maxsize=1024)
def recip(length: int, dots: int = 0) -> str:
    """A length in ticks as **kern writes it; `dots` settles a choice.

    >>> [recip(n * CROTCHET // 6) for n in (9, 2, 48, 16, 15)], recip(CROTCHET // 2, 1)
    (['4.', '12', '0', '3%2', '8%5'], '12.')
    """
    plain = Fraction(4 * CROTCHET, length)
    for count in (dots, *range(_MOST_DOTS + 1)):
        share = plain * (2 - Fraction(1, 2**count))
        # 5/8 of a semibreve is a triple-dotted triplet minim only to a computer.
        if share.denominator == 1 and (count in (0, 1, dots) or share.numerator.bit_count() == 1):
            return f"{share}{'.' * count}"
        if share.numerator == 1 and share.denominator in (2, 4, 8):
            return "0" * (share.denominator.bit_length() - 1) + "." * count
    return f"{plain.numerator}%{plain.denominator}"


def plain_values(start: int, stop: int) -> Iterator[int]:
    """A stretch of a bar as values that have a sign, cut at the crotchets where one will not do.

    >>> [recip(value) for value in plain_values(2 * CROTCHET // 3, 7 * CROTCHET // 2)]
    ['12', '2', '8']
    """
    while start < stop:
        length = stop - start
        crosses = (start // CROTCHET + 1) * CROTCHET < stop
        if crosses and (_is_tuplet(start) or _is_tuplet(stop) or not _has_sign(length)):
            length = -start % CROTCHET or length - length % CROTCHET
        if not _has_sign(length):
            unit = gcd(length, CROTCHET)
            length = unit << (length // unit).bit_length() - 1
        yield length
        start += length


def _is_tuplet(time: int) -> bool:
    return (CROTCHET // gcd(time, CROTCHET)).bit_count() > 1


def _has_sign(length: int) -> bool:
    """Whether it is a plain, dotted or tuplet value."""
    count = length // gcd(length, CROTCHET)
    return count // (count & -count) in (1, 3)


def beam(group: Sequence[NotatedChord]) -> None:
    """Beam each run of notes in the group that have flags."""
    run: list[NotatedChord] = []
    for chord in (*group, None):
        if chord and chord.heads and _has_flag(chord.length):
            run.append(chord)
            continue
        if len(run) > 1:
            run[0].beams, run[-1].beams = "L", "J"
        run = []


def _has_flag(length: int) -> bool:
    return 2 * length <= CROTCHET or 8 * length in (6 * CROTCHET, 7 * CROTCHET)
