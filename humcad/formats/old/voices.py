"""A bar's voices as layers that **kern can hold: none overlaps itself, and each fills the bar."""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from music21 import harmony, note, stream

from humcad.formats.old.sheet import Event
from humcad.formats.old.signs import recip


class Placed(NamedTuple):
    onset: Fraction
    length: Fraction
    element: note.GeneralNote

    @property
    def end(self) -> Fraction:
        return self.onset + self.length


def read_voices(measure: stream.Measure) -> list[list[Placed]]:
    voices = sorted(measure.voices, key=lambda voice: int(voice.id) if str(voice.id).isdigit() else 0)
    found = [_placed(measure, Fraction(0))]
    found += [_placed(voice, Fraction(measure.elementOffset(voice))) for voice in voices]
    return [voice for voice in found if voice]


def _placed(container: stream.Stream[note.GeneralNote], start: Fraction) -> list[Placed]:
    return [
        Placed(start + Fraction(container.elementOffset(element)), Fraction(element.quarterLength), element)
        for element in container.elements
        if isinstance(element, note.GeneralNote) and not isinstance(element, harmony.Harmony)
    ]


def bar_length(voices: list[list[Placed]], meter: Fraction | None) -> Fraction:
    """A bar lasts as long as its longest voice. A whole-bar rest takes its length from the others."""
    played = max((one.end for voice in voices if not _is_bar_rest(voice) for one in voice), default=0)
    rested = max((voice[0].length for voice in voices if _is_bar_rest(voice)), default=0)
    shortest = min((voice[0].length for voice in voices if _is_bar_rest(voice)), default=0)
    return Fraction(played or (shortest if meter and rested > meter else rested) or meter or 4)


def _is_bar_rest(voice: list[Placed]) -> bool:
    return len(voice) == 1 and voice[0].element.isRest and not voice[0].onset


def layers(voices: list[list[Placed]], length: Fraction) -> list[list[Placed]]:
    """The voices without their invisible rests. Notes that overlap in one voice go to a further layer."""
    found: list[list[Placed]] = []
    for voice in voices:
        lanes: list[list[Placed]] = []
        for one in voice:
            element = one.element
            if element.isRest:
                hidden = element.hasStyleInformation and element.style.hideObjectOnPrint
                if hidden or not one.length:
                    continue
                one = one._replace(length=min(one.length, length - one.onset))
            lane = next((lane for lane in lanes if lane[-1].end <= one.onset), None)
            if lane is None:
                lanes.append([one])
            else:
                lane.append(one)
        found += lanes
    return found or [[]]


def filled(events: list[Event], length: Fraction) -> list[Event]:
    """The events with invisible rests in their gaps."""
    result: list[Event] = []
    now = Fraction(0)
    for event in events:
        result += _spaces(now, event.onset)
        result.append(event)
        now = event.onset + event.length
    return result + list(_spaces(now, length))


def _spaces(start: Fraction, stop: Fraction) -> Iterator[Event]:
    for length in plain_values(start, stop):
        yield Event(start, length, recip(length) + "ryy", {})
        start += length


def plain_values(start: Fraction, stop: Fraction) -> Iterator[Fraction]:
    """A stretch of a bar as values that have a sign, cut at the crotchets where one will not do.

    >>> [str(value) for value in plain_values(Fraction(2, 3), Fraction(7, 2))]
    ['1/3', '2', '1/2']
    """
    while start < stop:
        length = stop - start
        crosses = int(start) + 1 < stop
        if crosses and (_is_tuplet(start) or _is_tuplet(stop) or not _has_sign(length)):
            length = -start % 1 or Fraction(int(length))
        if not _has_sign(length):
            length = Fraction(2 ** (length.numerator.bit_length() - 1), length.denominator)
        yield length
        start += length


def _is_tuplet(time: Fraction) -> bool:
    return time.denominator.bit_count() > 1


def _has_sign(length: Fraction) -> bool:
    """Whether it is a plain, dotted or tuplet value."""
    return length.numerator // (length.numerator & -length.numerator) in (1, 3)
