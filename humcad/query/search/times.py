"""The stretches of a piece that bars, meters, keys and signatures pick, and the beats of a bar."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from humcad.query import tree
from humcad.query.search.notes import is_root
from humcad.query.search.passages import Passage, Span, complement, merged
from humcad.query.search.sheet import Sheet
from humcad.score.meter import Meter
from humcad.theory.keys import Key

T = TypeVar("T")
_BEATS = {"duple": 2, "triple": 3, "quadruple": 4}
_MODES = {"dorian": "dor", "phrygian": "phr", "lydian": "lyd", "mixolydian": "mix", "locrian": "loc"}


def spans_of(sheet: Sheet, time: tree.Condition, find: Callable[[tree.Inside], list[Passage]]) -> list[Span]:
    end = sheet.score.end
    match time:
        case tree.Not(inner):
            return complement(spans_of(sheet, inner, find), end)
        case tree.AnyOf(options):
            return merged(span for option in options for span in spans_of(sheet, option, find))
        case tree.Inside(side=side) if side:
            firsts = sorted(passage[:2] for passage in find(time))[:1]
            is_a_barline = tree.subject(time.pattern) in tree.BARLINES
            return merged(
                (stop, end) if side > 0 else (0, stop if is_a_barline else start) for start, stop in firsts
            )
        case tree.Inside():
            return merged(passage[:2] for passage in find(time))
        case tree.Bars(((first, last),), True):
            # An upbeat goes with the first bar.
            upbeat = bool(sheet.bars[0].offset)
            return merged(
                bar[:2] for bar in (sheet.bars[first:] if first < 0 else sheet.bars[: last + upbeat])
            )
        case tree.Bars(ranges):
            return merged(
                bar[:2] for bar in sheet.bars if any(low <= bar.number <= high for low, high in ranges)
            )
        case tree.Half(number):
            middle = min((bar.start for bar in sheet.bars), key=lambda start: abs(2 * start - end))
            return merged([(0, middle) if number == 1 else (middle, end)])
        case tree.InMeter(name):
            return merged(bar[:2] for bar in sheet.score.bars if bar.meter and _is_meter(name, bar.meter))
        case tree.InSignature(sharps):
            return _while(signatures(sheet), sharps.__eq__, end)
        case tree.InKey():
            return _while(sheet.keys, lambda key: is_key(time, key, sheet.score.home_key), end)
    raise TypeError(time)


def signatures(sheet: Sheet) -> list[tuple[int, int]]:
    """The (tick, sharps) changes of the lowest staff that has key signatures."""
    written = next((staff.signatures for staff in sheet.staves if staff.signatures), [])
    return sorted({0: 0, **{sheet.score.times[line]: sharps for line, sharps in written}}.items())


def _while(changes: list[tuple[int, T]], holds: Callable[[T], bool], end: int) -> list[Span]:
    ends: Iterable[int] = [*(time for time, _ in changes[1:]), end]
    return merged((start, stop) for (start, value), stop in zip(changes, ends, strict=True) if holds(value))


def kinds_of(meter: Meter) -> list[str]:
    beats = (word for word, count in _BEATS.items() if count == meter.length // meter.beat)
    return ["compound" if meter.is_compound else "simple", *beats]


def _is_meter(name: str, meter: Meter) -> bool:
    return {meter.name, *kinds_of(meter)}.issuperset(name.split())


def is_key(wanted: tree.InKey, key: Key, home: Key) -> bool:
    if wanted.tonic and not is_root(wanted.tonic, key.tonic, home):
        return False
    if wanted.mode in _MODES:
        return key.mode == _MODES[wanted.mode]
    return wanted.mode is None or wanted.mode.endswith("minor" if key.is_minor else "major")


def is_on_beat(sheet: Sheet, beat: tree.Beat, passage: Passage) -> bool:
    if beat.which == "across":
        is_one_note = len(passage.first) == 1 and passage.opens == passage.closes
        start, end = (sheet.tone(passage.first[0]) if is_one_note else passage)[:2]
        if len(passage.first) == 1:  # a suspension starts after its note does
            start = min(start, sheet.events.onset[passage.first[0]])
        return sheet.bar_index(start) != sheet.bar_index(end - 1)
    bar = sheet.score.bar_at(passage.opens)
    unit = sheet.ticks(beat.unit or 1, "crotchet" if beat.unit else "beat", passage.opens) or 1
    beats = (bar.meter.length if bar.meter else bar.end - bar.start) // unit
    whole, rest = divmod(passage.opens - bar.start + bar.offset, unit)
    if not isinstance(number := beats if beat.which == "last" else beat.which, str):
        ahead = number - (1 + whole + rest / unit)
        is_held = (
            beat.held
            and (ahead % max(beats, 1)) * unit < passage.end - passage.start
            and not (passage.last and passage.opens != passage.closes)
        )
        return abs(ahead) < 0.005 or is_held
    strong = not whole or (beats > 3 and beats % 2 == 0 and whole == beats // 2)
    return (
        bool(rest)
        if number == "off"
        else not rest and {"on": True, "strong": strong, "weak": not strong}[number]
    )
