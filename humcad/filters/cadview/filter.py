"""cadview: the annotated score as SVG, or many scores as one HTML page."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from humcad.filters.cadview.options import ViewOptions, bar_range
from humcad.filters.errors import describe
from humcad.filters.sources import Entry, SourceReader
from humcad.humdrum.errors import InputError
from humcad.humdrum.piece import SEGMENT
from humcad.progress import progress
from humcad.rendering.annotations import DOUBT, Style, read_annotations
from humcad.rendering.engraver import Engraver
from humcad.rendering.excerpt import excerpt
from humcad.rendering.picture import draw, lay_out
from humcad.score.score import Score

if TYPE_CHECKING:
    from humcad.rendering.page.document import Item, Page


def view(pieces: Sequence[Entry], options: ViewOptions, reader: SourceReader) -> Iterator[str]:
    """The document, a part at a time. Each piece is parsed when it is drawn, so that only texts are held."""
    with Engraver() as engraver:
        viewer = Viewer(options, reader, engraver)
        music = [entry for entry in pieces if not _has_only_comments(entry)]
        if options.html or options.read_only or len(music) != 1 or reader.refusals:
            yield from viewer.page(pieces)
        else:
            yield viewer.picture(music[0])


def _has_only_comments(entry: Entry) -> bool:
    text = entry.chunk.text
    lines = text.lstrip("\ufeff").splitlines() if "**" not in text else ["**"]
    return not entry.converted and all(line.startswith("!!") or not line.strip() for line in lines)


class Viewer:
    def __init__(self, options: ViewOptions, reader: SourceReader, engraver: Engraver) -> None:
        self.options = options
        self.reader = reader
        self.engraver = engraver
        self.style = Style(options.inversions == "figures", DOUBT if options.doubt is None else options.doubt)

    def _chosen_bars(self, score: Score) -> Score:
        return score if self.options.bars is None else excerpt(score, *bar_range(str(self.options.bars)))

    def picture(self, entry: Entry) -> str:
        """Empty if the piece cannot be drawn."""
        try:
            score = self._chosen_bars(Score.from_text(entry.chunk.text))
            return draw(score, self.engraver, self.options.width, read_annotations(score, self.style)).document()
        except Exception as error:
            self.reader.fail(entry, error)
            return ""

    def page(self, pieces: Sequence[Entry]) -> Iterator[str]:
        from humcad.rendering.page.document import Item, Page
        from humcad.rendering.page.rows import without_folders

        page = Page(self.style, correctable=not self.options.read_only and self.options.bars is None)
        yield page.opening()
        names = without_folders([entry.name for entry in pieces])
        # As the filters do, so that pieces from several files keep their names in one stream.
        names_pieces = len({entry.path for entry in pieces}) > 1
        for entry, name in progress(list(zip(pieces, names, strict=True)), "piece"):
            needs_heading = names_pieces and entry.segment_line and not entry.chunk.continued
            heading = f"{SEGMENT} {' '.join(name.splitlines())}\n" if needs_heading else ""
            item = Item(name, entry.chunk.text, heading, opens_file=names_pieces and not entry.chunk.continued)
            yield self._record(page, entry, item)
        yield page.closing({})

    def _record(self, page: "Page", entry: Entry, item: "Item") -> str:
        from humcad.rendering.page.document import NARROW

        if entry.chunk.continued or _has_only_comments(entry):
            return page.between(item)
        # The reader has reported what cannot be read.
        if entry.chunk.oversize:
            return page.undrawn(item, "the piece is too large")
        try:
            score = Score.from_text(item.text)
            if not score.piece.blocks:
                raise InputError("it could not be converted to **kern")
        except Exception as error:
            line = error.line if isinstance(error, InputError) else None
            return page.undrawn(item, ("" if line is None else f"line {line + 1}: ") + describe(error))
        width = self.options.width
        try:
            score = self._chosen_bars(score)
            notes = read_annotations(score, self.style)
            layouts = lay_out(score, notes, self.engraver, [width] + [NARROW] * (width > 1.3 * NARROW))
            return page.drawn(item, score, notes, layouts)
        except Exception as error:
            self.reader.fail(entry, error)
            return page.undrawn(item, describe(error), score.title)
