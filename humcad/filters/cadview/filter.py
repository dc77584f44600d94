"""cadview: the annotated score as SVG, or many scores as one HTML page."""

from collections.abc import Iterator, Sequence

from humcad.filters.cadview.options import ViewOptions
from humcad.filters.errors import describe
from humcad.filters.sources import Entry, SourceReader
from humcad.progress import progress
from humcad.rendering.engraver import Engraver
from humcad.rendering.picture import Picture, draw
from humcad.score.score import Score


def view(pieces: Sequence[Entry], options: ViewOptions, reader: SourceReader) -> Iterator[str]:
    """The document, a part at a time. Each piece is parsed when it is drawn, so that only texts are held."""
    with Engraver() as engraver:

        def drawn(entry: Entry) -> Picture | str:
            """The picture, or the cause that has been reported."""
            entry.score = Score.from_text(entry.chunk.text)
            try:
                return draw(entry.score, engraver, options.width)
            except Exception as error:
                reader.fail(entry, error)
                return describe(error)

        if options.html or len(pieces) != 1 or reader.refusals:
            from humcad.rendering.page import Page

            page = Page()
            yield page.opening()
            for entry in progress(pieces, "piece"):
                picture = drawn(entry)
                assert entry.score
                yield page.entry(entry.name, entry.score, picture)
                entry.score = None
            yield page.closing()
        elif isinstance(picture := drawn(pieces[0]), Picture):
            yield picture.document()
