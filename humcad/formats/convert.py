"""MusicXML, MXL, MEI, ABC and MIDI to **kern.

Each reader fills the plain model of `notation`. `staves` turns that into a sheet of tokens with their
times, and `records` lays the sheet out in spines. A reader is imported when its format is met.
"""

import gc
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple

from humcad.formats.notation import MOST_BYTES, Losses, NotatedScore
from humcad.formats.records import write_sheet
from humcad.formats.staves import read_sheet
from humcad.humdrum.errors import InputError

__all__ = ["MOST_BYTES", "Converted", "conversions", "from_music21"]
_MEI = re.compile(rb"<(\w+:)?(mei|meiCorpus|music)[\s>]")

PieceReader = Callable[[Losses], NotatedScore]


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
    with _without_collecting():
        return [partial(_convert, read) for read in _pieces(data, name)]


def from_music21(music: Any) -> Converted:
    """A score, a part, a measure or a plain stream of notes. It is left as it is."""
    from humcad.formats.music21_scores import read_music21

    return _convert(partial(read_music21, music))


def _pieces(data: bytes, name: str) -> list[PieceReader]:
    if data.startswith(b"PK\3\4"):
        from humcad.formats.containers import unzipped_scores

        return [read for member in unzipped_scores(data) for read in _pieces_of_member(*member)]
    if b"MThd\0\0\0" in data[:256]:
        from humcad.formats.midi.notation import read_midi

        return [partial(read_midi, data[data.index(b"MThd") :])]
    start = data[: 1 << 16].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    if start.startswith(b"<") and _MEI.search(start) and b"<score-partwise" not in start:
        from humcad.formats.containers import parse_xml
        from humcad.formats.mei.reading import movements

        return movements(parse_xml(data))
    if start.startswith(b"<"):
        return [partial(_read_musicxml, data)]
    from humcad.formats.abc.tunes import read_tune, split_tunes

    if tunes := split_tunes(data):
        return [partial(read_tune, tune) for tune in tunes]
    if not data.strip():
        raise InputError("the file is empty")
    if start.startswith((b"**", b"!!")):
        raise InputError("this is Humdrum already")
    if name.lower().endswith(".abc"):
        raise InputError("no ABC tune: one starts with X: and has a K: field")
    raise InputError("not MusicXML, MXL, MEI, ABC or MIDI")


def _pieces_of_member(name: str, data: bytes) -> list[PieceReader]:
    """A bad file in an archive does not stop the others. An MXL in it is unpacked when its turn comes."""

    def refuse(cause: str, losses: Losses) -> NotatedScore:
        raise InputError(f"{' '.join(name.split())}: {cause}")

    if data.startswith(b"PK\3\4"):
        return [partial(_read_musicxml, data)]
    try:
        return _pieces(data, name)
    except InputError as error:
        return [partial(refuse, error.cause)]


def _read_musicxml(data: bytes, losses: Losses) -> NotatedScore:
    from humcad.formats.containers import parse_xml, unzipped_scores
    from humcad.formats.musicxml.reading import read_musicxml

    if data.startswith(b"PK\3\4"):
        (_, data), *others = unzipped_scores(data)
        losses["score in an archive within the archive"] += len(others)
    return read_musicxml(parse_xml(data), losses)


def _convert(read: PieceReader) -> Converted:
    losses = Losses()
    with _without_collecting():
        try:
            text = write_sheet(read_sheet(read(losses)))
        except RecursionError:
            raise InputError("its elements are nested too deeply") from None
    return Converted(text, [f"not written: {name} ({count})" for name, count in losses.items() if count])


@contextmanager
def _without_collecting() -> Iterator[None]:
    """A score is many small objects that all stay in use, so looking for garbage among them is wasted."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()
