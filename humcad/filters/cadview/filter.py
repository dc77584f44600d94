"""cadview: the annotated score as SVG, or many scores as one HTML page."""

from collections.abc import Iterator, Sequence

from humcad.filters.cadview.drawing import Drawer, has_only_comments
from humcad.filters.cadview.options import ViewOptions
from humcad.filters.sources import Entry, SourceReader
from humcad.rendering.engraver import Engraver
from humcad.score.score import Score


def view(pieces: Sequence[Entry], options: ViewOptions, reader: SourceReader) -> Iterator[str]:
    """The document, a part at a time. Each piece is parsed when it is drawn, so that only texts are held."""
    music = [entry for entry in pieces if not has_only_comments(entry)]
    if options.compare:
        from humcad.filters.cadview.comparison import compare

        with Engraver() as engraver:
            yield compare(music, reader, engraver, options.width)
    elif options.asks_for_page or len(music) != 1 or reader.refusals:
        from humcad.filters.cadview.corpus import corpus_page

        yield from corpus_page(pieces, options, reader)
    else:
        yield _picture(music[0], options, reader)


def _picture(entry: Entry, options: ViewOptions, reader: SourceReader) -> str:
    """Empty if the piece cannot be drawn."""
    with Engraver() as engraver:
        try:
            drawing = Drawer(options).draw(Score.from_text(entry.chunk.text), engraver, [options.width])
        except Exception as error:
            reader.fail(entry, error)
            return ""
    return drawing.layouts[0].picture().document()
