"""The command `cadindex`."""

from collections.abc import Iterable, Sequence

from humcad.cli.arguments import Command
from humcad.cli.main import FAILURE, output
from humcad.cli.sources import Sources
from humcad.filters.cadindex.filter import Indexer, NamedSongs
from humcad.filters.cadindex.options import IndexOptions
from humcad.filters.errors import UsageError
from humcad.filters.options import flag, option
from humcad.filters.sources import STANDARD_INPUT
from humcad.filters.table import format_rows
from humcad.filters.values import input_file
from humcad.humdrum.errors import InputError

COMMAND = Command(
    "cadindex",
    "Catalogue songs by their phrases and cadence tones,\nrank them by likeness, or sort them into families.",
    "cadindex --like song.krn --top 10 *.krn",
)


class IndexArguments(IndexOptions):
    like: str | None = option(input_file, "SONG", "rank the songs by likeness to each song in this file")
    table: bool = flag("write a TSV table, as always")


def run(argv: Sequence[str]) -> int:
    arguments, files = COMMAND.parse(IndexArguments, argv)
    tool, sources = Indexer(arguments), Sources(COMMAND.name, files)
    if arguments.like == STANDARD_INPUT and STANDARD_INPUT in sources.paths:
        raise UsageError("the song and the collection cannot both come from standard input")
    models = None
    if arguments.like:
        models = _songs(tool, sources, [arguments.like])
        if sources.refusals:
            return FAILURE
        if not models:
            raise InputError(f"{arguments.like}: there is no song in it")
    songs = _songs(tool, sources, sources.files(writes_at_end=True))
    rows = tool.table(songs, models)
    output(format_rows([("piece", *tool.columns), *rows]))
    return sources.status


def _songs(tool: Indexer, sources: Sources, paths: Iterable[str]) -> NamedSongs:
    return [
        song for batch in sources.read(paths) for song in sources.analyse(tool, batch, tool.named).values()
    ]
