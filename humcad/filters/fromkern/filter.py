"""A piece with the analyses that its spines have. Nothing is analysed here."""

import os
from collections.abc import Iterator, Sequence

from humcad.analysis.harmony.chords import unread_notice, with_applied_sixths, written_chords
from humcad.filters.base import Analyser, Notation
from humcad.filters.fromkern.options import ExportOptions
from humcad.filters.table import format_rows
from humcad.formats.note_table import COLUMNS, note_rows
from humcad.humdrum.errors import InputError
from humcad.score.score import Score

_VOCABULARY = {COLUMNS.index("numeral")}


class Exporter(Analyser[ExportOptions, Score]):
    name = "fromkern"
    columns = COLUMNS

    def __init__(self, options: ExportOptions) -> None:
        super().__init__(options)
        self.target = _read_target(os.fspath(options.onto)) if options.onto else None
        self.header = format_rows([("piece", *COLUMNS)]).encode() if options.to == "notes" else b""

    def analyse(self, score: Score) -> Score:
        if message := unread_notice(score):
            self.notice(message, score)
        return score

    def rows(self, score: Score) -> Iterator[Sequence[object]]:
        for row in note_rows(score):
            yield [
                Notation(cell) if cell and place in _VOCABULARY else cell for place, cell in enumerate(row)
            ]

    def document(self, name: str, score: Score, _: object = None) -> bytes:
        """What follows the header."""
        if self.options.to == "notes":
            return format_rows((name, *row) for row in self.rows(score)).encode()
        if self.target:
            from humcad.formats.musicxml.onto import write_onto

            return write_onto(score, *self.target)
        if self.options.to == "romantext":
            from humcad.formats.romantext.writing import write_romantext

            if not (chords := written_chords(score)):
                raise InputError("the piece has no **harm; run harman first", score.piece.blocks[0].start)
            return write_romantext(name, score, with_applied_sixths(score, chords)).encode("utf-8", "replace")
        from humcad.formats.edition.layout import left_out
        from humcad.formats.mei.writing import write_mei
        from humcad.formats.musicxml.writing import write_musicxml

        for spine in left_out(score):
            self.notice(f"not written: {spine}")
        return (write_mei if self.options.to == "mei" else write_musicxml)(score).encode()


def _read_target(path: str) -> tuple[Score, bytes]:
    """The user's score, as notes and as plain MusicXML."""
    from humcad.formats.convert import MOST_BYTES, conversions
    from humcad.formats.musicxml.reading import mxl_member

    with open(path, "rb") as file:
        data = file.read(MOST_BYTES + 1)
    try:
        convert, *others = conversions(data, path)
        source = mxl_member(data)[1] if data.startswith(b"PK") else data
        if others or b"score-" not in source.replace(b"\0", b""):
            raise InputError("--onto takes one MusicXML score")
        return Score.from_text(convert().text), source
    except InputError as error:
        raise InputError(f"{path}: {error.cause}") from None
