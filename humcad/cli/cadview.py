"""cadview: the annotated score as SVG, or many scores as one HTML page."""

from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Sequence

from humcad.cli.main import FAILURE, describe, output, say
from humcad.cli.options import add_shared, new_parser, positive
from humcad.cli.sources import Entry, Sources
from humcad.progress import progress
from humcad.rendering.engraver import Engraver
from humcad.rendering.picture import Picture, draw
from humcad.score.score import Score

WIDTHS = range(400, 5001)


def parser() -> ArgumentParser:
    parser = new_parser(
        "cadview",
        "Draw a score with its cadences, rhymes, numerals, textures and matches.\n"
        "One piece gives SVG; several give one HTML page to search and sort.",
        "rhyme song.krn | cadence | cadview > song.svg",
    )
    parser.add_argument("--html", action="store_true", help="write the page even for one piece")
    parser.add_argument("--width", type=_width, default=1050, metavar="N", help="in pixels (default 1050)")
    add_shared(parser, "files")
    return parser


def _width(text: str) -> int:
    if positive(text) not in WIDTHS:
        raise ArgumentTypeError(f"{text} is not from {WIDTHS[0]} to {WIDTHS[-1]}")
    return int(text)


def run(argv: Sequence[str]) -> int:
    options = parser().parse_intermixed_args(argv)
    sources = Sources("cadview", options.files)
    # The bar needs the count first. Only the text is kept, since parsing again costs little beside drawing.
    pieces = []
    for entry, _ in sources.scores():
        pieces.append((entry.name, entry))
        entry.score = None
    if not pieces:
        if not sources.status:
            say("cadview", "there is no piece to draw")
        return FAILURE
    with Engraver() as engraver:
        if options.html or len(pieces) > 1 or sources.status:
            from humcad.rendering.page import Page

            page = Page()
            output(page.opening())
            for name, entry in progress(pieces, "piece"):
                output(page.entry(name, *_drawn(entry, engraver, options.width, sources)))
            output(page.closing())
        elif isinstance(picture := _drawn(pieces[0][1], engraver, options.width, sources)[1], Picture):
            output(picture.document())
    return sources.status


def _drawn(entry: Entry, engraver: Engraver, width: int, sources: Sources) -> tuple[Score, Picture | str]:
    """The piece with its picture, or with the cause that has been reported."""
    score = Score.from_text(entry.chunk.text)
    try:
        return score, draw(score, engraver, width)
    except Exception as error:
        sources.fail(entry, error)
        return score, describe(error)
