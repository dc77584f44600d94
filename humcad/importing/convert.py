"""MusicXML, MXL, ABC and MIDI to **kern."""

import warnings
from typing import NamedTuple

from music21 import stream

from humcad.importing.musicxml import read_musicxml, read_mxl
from humcad.importing.records import write_sheet
from humcad.importing.sheet import Losses
from humcad.importing.staves import read_sheet


class Converted(NamedTuple):
    """A piece as **kern, and a message for each kind of thing that could not be written."""

    text: str
    losses: list[str]


def to_kern(data: bytes, name: str) -> list[Converted]:
    losses = Losses()
    with warnings.catch_warnings(action="ignore"):
        score = (read_mxl if data.startswith(b"PK") else read_musicxml)(data, losses)
    return [_written(score, losses)]


def _written(score: stream.Score, losses: Losses) -> Converted:
    text = write_sheet(read_sheet(score, losses))
    return Converted(text, [f"not written: {name} ({count})" for name, count in losses.items()])
