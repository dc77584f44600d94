"""MusicXML, MXL, ABC and MIDI to **kern.

Each format becomes a music21 score (`musicxml`, `abc`, `midi`). `staves` turns that into a sheet of tokens
with their times, and `records` lays the sheet out in spines.
"""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple

from music21 import stream
from music21.exceptions21 import Music21Exception

from humcad.formats.musicxml import reading as musicxml
from humcad.formats.old.records import write_sheet
from humcad.formats.old.sheet import Losses
from humcad.formats.old.staves import read_sheet
from humcad.humdrum.errors import InputError
from humcad.score.score import Score

MOST_BYTES = musicxml.MOST_BYTES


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
    if data.startswith(b"PK\3\4"):
        return [partial(_convert, partial(musicxml.read_mxl, data))]
    if data.startswith((b"MThd", b"RIFF")) and b"MThd" in data[:32]:
        from humcad.formats.midi.notation import read_midi

        return [partial(_convert, partial(read_midi, data[data.index(b"MThd") :]))]
    start = data[:1024].lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n")
    if start.startswith(b"<"):
        return [partial(_convert, partial(musicxml.read_musicxml, data))]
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


def from_music21(music: stream.Stream[Any]) -> Converted:
    """A score, a part, a measure or a plain stream of notes. It is left as it is."""
    if isinstance(music, stream.Opus):
        raise InputError("an Opus holds many pieces; convert each of its scores")
    return _convert(lambda _: _in_measures(music))


def _in_measures(music: stream.Stream[Any]) -> stream.Score:
    parts: list[stream.Stream[Any]] = list(music.getElementsByClass(stream.Part))
    barlines = [
        [part.elementOffset(one) for one in part.getElementsByClass(stream.Measure)] for part in parts
    ]
    longest = max(barlines, key=len, default=[])
    aligned = all(own and (len(own) == len(longest) or own == longest[: len(own)]) for own in barlines)
    if isinstance(music, stream.Score) and parts and aligned and not any(map(music.elementOffset, parts)):
        return music
    score = stream.Score()
    score.metadata = music.metadata
    for source in parts or [music]:
        part = stream.Part()
        part.partName, part.atSoundingPitch = getattr(source, "partName", None), source.atSoundingPitch
        if isinstance(source, stream.Measure):
            part.append(source)
        else:
            keeps_bars = not parts and source.hasMeasures()
            start = music.elementOffset(source) if parts else 0
            for element in source if keeps_bars else source.flatten():
                part.coreInsert(start + element.offset, element, setActiveSite=False)
            part.coreElementsChanged()
            if not keeps_bars:
                part = part.makeNotation()
        score.insert(0, part)
    return score


def _convert(read: Callable[[Losses], stream.Score]) -> Converted:
    losses = Losses()
    with _music21_errors():
        score = read(losses)
    if not score.parts:
        raise InputError("the score has no parts")
    text = write_sheet(read_sheet(score, losses))
    try:
        Score.from_text(text)
    except InputError as error:
        raise InputError(f"it cannot be written as **kern: {error.cause}") from None
    return Converted(text, [f"not written: {name} ({count})" for name, count in losses.items()])


@contextmanager
def _music21_errors() -> Iterator[None]:
    with warnings.catch_warnings(action="ignore"):
        try:
            yield
        except Music21Exception as error:
            raise InputError(" ".join(str(error).split())[:200]) from None
