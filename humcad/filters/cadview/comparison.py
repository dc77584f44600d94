"""The work of `cadview --compare`."""

from collections.abc import Sequence

from humcad.analysis.catalogue.comparison import read_sung_tune
from humcad.analysis.phrases.verse_lines import verse_lines
from humcad.filters.sources import Entry, SourceReader
from humcad.humdrum.errors import InputError
from humcad.rendering.comparison import MOST_TUNES, NamedTune, draw_comparison
from humcad.rendering.engraver import Engraver
from humcad.rendering.page.rows import without_folders
from humcad.score.melody import main_melody
from humcad.score.score import Score
from humcad.score.text import decode


def compare(pieces: Sequence[Entry], reader: SourceReader, engraver: Engraver, pixels: int) -> str:
    """The SVG of the pieces' tunes; empty if one cannot be read, as the rest are not what was asked."""
    if reader.refusals:
        return ""
    if not 2 <= len(pieces) <= MOST_TUNES:
        raise InputError(f"--compare takes from 2 to {MOST_TUNES} pieces, not {len(pieces)}")
    songs = []
    for entry, name in zip(pieces, without_folders([entry.name for entry in pieces]), strict=True):
        entry.score = Score.from_text(entry.chunk.text)
        try:
            tune = read_sung_tune(verse_lines([main_melody(entry.score)])[0])
            songs.append(NamedTune(decode(name), entry.score.title, tune))
        except InputError as error:
            reader.fail(entry, error)
    return "" if reader.refusals else draw_comparison(songs, engraver, pixels).document()
