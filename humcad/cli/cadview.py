"""The command `cadview`."""

from collections.abc import Sequence

from humcad.cli.arguments import Command
from humcad.cli.main import FAILURE, output, say
from humcad.cli.sources import Sources
from humcad.filters.cadview.filter import view
from humcad.filters.cadview.options import ViewOptions

COMMAND = Command(
    "cadview",
    "Draw a score with its cadences, rhymes, numerals, textures and matches.\n"
    "One piece gives SVG; several give one HTML page to search and sort.",
    "rhyme song.krn | cadence | cadview > song.svg",
)


def run(argv: Sequence[str]) -> int:
    options, files = COMMAND.parse(ViewOptions, argv)
    sources = Sources(COMMAND.name, files)
    pieces = []
    for entry, _ in sources.scores():
        pieces.append(entry)
        entry.score = None
    if not pieces:
        if not sources.status:
            say(COMMAND.name, "there is no piece to draw")
        return FAILURE
    for text in view(pieces, options, sources):
        output(text)
    return sources.status
