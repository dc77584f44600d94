"""The last productions: lists of pitches, and a length with the words that belong to it."""

from humcad.query.parsing.rewriting import Production as P
from humcad.query.parsing.rewriting import RewritingPass
from humcad.query.parsing.scanner import Token
from humcad.query.tree import Condition, Degree, Device, Length, Pitch

_PITCH = "pitch|degree"


def _longer(pitches: Token, *tokens: Token | None) -> tuple[Condition, ...] | None:
    last = tokens[-1]
    assert last
    if pitches.plural or last.plural:
        return None
    if tokens[0] and tokens[0].kind == "comma" and {type(pitches.value), type(last.value)} == {Degree, Pitch}:
        return None  # "the seventh, F natural" is one note
    return (*(pitches.value if pitches.kind == "pitches" else [pitches.value]), last.value)


def _in_tuplet(length: Token, tuplet: Token) -> Length:
    value: Length = length.value
    return value._replace(tuplet=tuplet.value)


def _group(length: Token, tuplet: Token) -> Device:
    return Device("tuplet", (_in_tuplet(length, tuplet),))


LISTS = RewritingPass(
    P("pitches", f"{_PITCH}|pitches {_PITCH}", _longer),
    P("pitches", f"{_PITCH}|pitches comma {_PITCH} !length|or", _longer),
    P("pitches", f"pitches comma? and {_PITCH} !length", _longer),
    P("pitches", f"<chord|of|with|length|together|between|note {_PITCH} and {_PITCH} !length|in", _longer),
    P("pitches", f"{_PITCH} and {_PITCH} >together|chord", _longer),
    P(
        "pitches",
        f"from=from {_PITCH} to {_PITCH} to {_PITCH}",
        lambda *words: tuple(each.value for each in words[1::2]),
    ),
    P(
        "pitches",
        f"pitches to {_PITCH}",
        lambda run, _, last: (*run.value, last.value) if run.text.lower().startswith("from") else None,
    ),
    P("pitch", "pitches", lambda run: None if run.value[1:] else run.value[0]),
    # A "quaver triplet" and a "triplet of quavers" are three notes, and a "triplet quaver" is one.
    P("device", "length tuplet", lambda length, tuplet: None if tuplet.plural else _group(length, tuplet)),
    P("device", "tuplet of length", lambda tuplet, _, length: _group(length, tuplet)),
    P("length", "length tuplet", _in_tuplet),
    P("length", "tuplet length", lambda tuplet, length: _in_tuplet(length, tuplet)),
    P("length", "tuplet >note|pitch|rest|chord", lambda tuplet: Length(None, None, tuplet.value)),
    P("device", "tuplet", lambda tuplet: Device("tuplet", (Length(None, None, tuplet.value),))),
    P("length", "dotted", lambda dots: Length(None, dots.value)),
    P("rest", "length rest", lambda length, rest: (length.value, *rest.value)),
    # The first word of "the rhythm crotchet, quaver" only introduces the list.
    P("filler", "<edge|article|frame melody >length", lambda _: ""),
    P("filler", "<pitch|length<then melody >length", lambda _: ""),
)
