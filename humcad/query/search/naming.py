"""What a match is, in words: the `answer` column. A finder names what its notes alone do not show."""

from collections.abc import Iterator
from itertools import islice

from humcad.query.explain import describe
from humcad.query.search.passages import Passage, events_of
from humcad.query.search.sheet import Sheet, in_force
from humcad.query.tree import Length
from humcad.score.signs import written_value
from humcad.theory.intervals import interval_name
from humcad.theory.keys import Key
from humcad.theory.pitch import pitch_class_name

_DEGREES = {"1": "tonic", "2": "supertonic", "3": "mediant", "4": "subdominant", "5": "dominant"}
_DEGREES |= {"6": "submediant", "7+": "leading note"}
_SOLFA = ("do", "re", "mi", "fa", "sol", "la", "ti")
_MOST_LISTED = 16
_MODES = {"ion": "Ionian", "dor": "Dorian", "phr": "Phrygian", "lyd": "Lydian", "mix": "Mixolydian"}
_MODES |= {"aeo": "Aeolian", "loc": "Locrian"}


def name_of(sheet: Sheet, passage: Passage) -> str:
    if passage.pieces:
        return _listed(sheet, passage)
    if passage.name:
        return passage.name
    if not passage.first:
        return bars_name(sheet, passage)
    if passage.leaps_in:
        return move_name(sheet, passage.first[0], passage.last[0])
    if len(passage.first) == 2 and passage.first == passage.last:
        return interval_between(sheet, *passage.first)
    return notes_name(sheet, passage)


def notes_name(sheet: Sheet, passage: Passage) -> str:
    events = sheet.events
    notes = sorted(events_of([passage]), key=lambda n: (events.onset[n], events.midi[n]))
    names = [note_name(sheet, n) for n in notes if n not in sheet.heads or events.onset[n] == passage.start]
    return _cut_short(names, " ")


def notes_by_part(sheet: Sheet, passage: Passage) -> str:
    """From the top part down."""
    notes, part = events_of([passage]), sheet.events.part
    parts = sorted(sheet.parts_of(notes), reverse=True)
    return "; ".join(
        notes_name(sheet, passage._replace(notes=tuple(n for n in notes if part[n] == each)))
        for each in parts
    )


def _listed(sheet: Sheet, passage: Passage) -> str:
    names = [name_of(sheet, each) for each in islice(_pieces(passage), _MOST_LISTED + 1)]
    if passage.name == "then":
        return _cut_short(names, ", " if any(" " in name for name in names) else " ")
    return (
        _cut_short(list(dict.fromkeys(names)), "; ")
        if passage.name == "or"
        else _cut_short(names, " against ")
    )


def _pieces(passage: Passage) -> Iterator[Passage]:
    waiting = [passage]
    while waiting:
        each = waiting.pop()
        if each.pieces and each.name == passage.name:
            waiting += each.pieces[::-1]
        else:
            yield each


def _cut_short(names: list[str], joint: str) -> str:
    return joint.join(names[:_MOST_LISTED] + ["..."] * bool(names[_MOST_LISTED:]))


def note_name(sheet: Sheet, note: int) -> str:
    events = sheet.events
    if not events.midi[note]:
        return describe(Length(*written_value(sheet.score, note))) + (
            " rest" if "r" in events.text[note] else ""
        )
    return f"{pitch_class_name(events.fifths[note], 'b')}{events.step[note] // 7}"


def width(sheet: Sheet, one: int, other: int) -> tuple[int, int]:
    """The steps and semitones from the lower of two notes to the higher."""
    step, midi = sheet.events.step, sheet.events.midi
    steps, semitones = step[other] - step[one], midi[other] - midi[one]
    return (steps, semitones) if (steps, semitones) >= (0, 0) else (-steps, -semitones)


def interval_between(sheet: Sheet, one: int, other: int) -> str:
    return interval_name(*width(sheet, one, other))


def range_name(sheet: Sheet, low: int, high: int) -> str:
    return f"{note_name(sheet, low)} to {note_name(sheet, high)}, {interval_between(sheet, low, high)}"


def move_name(sheet: Sheet, one: int, other: int) -> str:
    rise = sheet.events.midi[other] - sheet.events.midi[one]
    return ("rising " if rise > 0 else "falling " if rise else "") + interval_between(sheet, one, other)


def key_name(key: Key) -> str:
    return f"{pitch_class_name(key.tonic, 'b')} {_MODES.get(key.mode, key.mode)}"


def bars_name(sheet: Sheet, passage: Passage) -> str:
    first, last = (
        sheet.score.bar_at(time).number for time in (passage.start, max(passage.start, passage.end - 1))
    )
    return f"bar {first}" if first == last else f"bars {first}-{last}"


def crotchets_name(sheet: Sheet, ticks: int) -> str:
    crotchets = ticks / sheet.score.resolution
    return f"{crotchets:g} crotchet{'s' * (crotchets != 1)}"


def amount_name(sheet: Sheet, start: int, end: int, unit: str) -> str:
    """In `beat`s, or in `bar`s: to the nearest, with the beats, where they are not whole."""
    amount = (end - start) / (sheet.ticks(1, unit, start) or 1)
    if unit == "bar" and amount % 1:
        beats = amount_name(sheet, start, end, "beat")
        return f"{int(amount + 0.5)} bar{'s' * (amount >= 1.5)} ({beats})" if amount > 1 else beats
    return f"{amount:.4g} {unit}{'s' * (amount != 1)}"


def length_name(sheet: Sheet, passage: Passage) -> str:
    """A note's value, else bars where they are whole or a phrase's, else crotchets."""
    ticks, bar = passage.end - passage.start, sheet.ticks(1, "bar", passage.start)
    if passage.first and sheet.events.duration[passage.first[0]] == ticks:
        return describe(Length(*written_value(sheet.score, passage.first[0])))
    if not passage.first and bar and ticks and (not ticks % bar or passage.name.startswith("phrase")):
        return amount_name(sheet, passage.start, passage.end, "bar")
    return crotchets_name(sheet, ticks)


def degree_name(sheet: Sheet, passage: Passage) -> str:
    events = sheet.events
    notes = sorted(events_of([passage]) & sheet.pitched - sheet.heads.keys())
    degrees = (
        in_force(sheet.keys, events.onset[n], sheet.keys[0][1]).degree_name(events.fifths[n]) for n in notes
    )
    names = list(degrees)
    return (
        f"{names[0]} ({_DEGREES[names[0]]})"
        if len(names) == 1 and names[0] in _DEGREES
        else _cut_short(names, " ")
    )


def solfa_name(sheet: Sheet, passage: Passage) -> str:
    """Do is the tonic of the written key, in minor too."""
    events, keys = sheet.events, sheet.keys if sheet.has_harm else sheet.written_keys
    notes = sorted(events_of([passage]) & sheet.pitched - sheet.heads.keys())
    degrees = (in_force(keys, events.onset[n], keys[0][1]).degree(events.fifths[n]) for n in notes)
    return _cut_short([_SOLFA[number - 1] + "#" * alter + "b" * -alter for number, alter in degrees], " ")
