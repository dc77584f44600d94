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
    "One piece gives SVG; several give one HTML page to search, correct and print.",
    "rhyme song.krn | cadence | cadview > song.svg",
)


def run(argv: Sequence[str]) -> int:
    options, files = COMMAND.parse(ViewOptions, argv)
    sources = Sources(COMMAND.name, files)
    pieces = []
    is_readable = False
    for batch in sources.batches(writes_at_end=True):
        for entry in batch:
            is_readable |= entry.score is not None
            entry.score = None
        pieces += batch
    if not is_readable:
        if not sources.status:
            say(COMMAND.name, "there is no piece to draw")
        return FAILURE
    for text in view(pieces, options, sources):
        output(text)
    return sources.status
