"""MusicXML, MXL, ABC and MIDI to **kern.

Each reader fills the plain model of `notation`. `staves` turns that into a sheet of tokens with their
times, and `records` lays the sheet out in spines.
"""

import gc
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from humcad.formats.notation import Losses, NotatedScore
from humcad.formats.records import write_sheet
from humcad.formats.staves import read_sheet
from humcad.humdrum.errors import InputError
from humcad.score.score import Score

MOST_BYTES = 128 << 20


class Converted(NamedTuple):
    """A piece as **kern, and a message for each kind of thing that could not be written."""

    text: str
    losses: list[str]


def conversions(data: bytes, name: str) -> list[Callable[[], Converted]]:
    """For each piece a function that converts it, so that one bad tune need not stop the others.

    The content gives the format, so `name` serves only to word an error.
    """
    if len(data) > MOST_BYTES:
        raise InputError(f"the file is larger than {MOST_BYTES >> 20} MB")
    start = data[:1024].lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n")
    if start.startswith((b"<", b"PK\3\4", b"MThd", b"RIFF")):
        from humcad.formats.old import convert

        return convert.conversions(data, name)  # type: ignore[return-value]
    from humcad.formats.abc.tunes import read_tune, split_tunes

    if tunes := split_tunes(data):
        return [partial(_convert, partial(read_tune, tune)) for tune in tunes]
    if not data.strip():
        raise InputError("the file is empty")
    if start.startswith((b"**", b"!!")):
        raise InputError("this is Humdrum already")
    if name.lower().endswith(".abc"):
        raise InputError("no ABC tune: one starts with X: and has a K: field")
    raise InputError("not MusicXML, MXL, ABC or MIDI")


def from_music21(music: Any) -> Converted:
    """A score, a part, a measure or a plain stream of notes. It is left as it is."""
    from humcad.formats.old import convert

    return Converted(*convert.from_music21(music))


def _convert(read: Callable[[Losses], NotatedScore]) -> Converted:
    losses = Losses()
    collecting = gc.isenabled()
    # A score is many small objects that all stay in use, so looking for garbage among them is wasted.
    gc.disable()
    try:
        text = write_sheet(read_sheet(read(losses)))
    finally:
        if collecting:
            gc.enable()
    try:
        Score.from_text(text)
    except InputError as error:
        raise InputError(f"it cannot be written as **kern: {error.cause}") from None
    return Converted(text, [f"not written: {name} ({count})" for name, count in losses.items() if count])
