"""The command `tokern`. The conversion is the reader's, as for a foreign file given to any command."""

import os
from collections.abc import Sequence

from humcad.cli.arguments import Command
from humcad.cli.main import output
from humcad.cli.runner import SEGMENTS
from humcad.cli.sources import Sources
from humcad.filters.errors import UsageError
from humcad.filters.options import Options, flag, option
from humcad.filters.sources import STANDARD_INPUT, Entry, path_of
from humcad.filters.values import input_file
from humcad.humdrum.stream import Chunk
from humcad.progress import progress

COMMAND = Command(
    "tokern",
    "Convert MusicXML, MXL, MEI, ABC or MIDI to **kern.\nWhat is left out is counted on standard error.",
    "tokern tunes.abc | cadence > tunes.krn",
)


class ConversionArguments(Options):
    quiet: bool = flag("do not count what was left out", short="-q")
    segments: bool = SEGMENTS
    analysis: str | None = option(input_file, "FILE", "add this RomanText analysis as **harm")


def run(argv: Sequence[str]) -> int:
    arguments, files = COMMAND.parse(ConversionArguments, argv)
    sources = Sources(COMMAND.name, files)
    sources.counts_losses = not arguments.quiet
    if arguments.analysis:
        return _convert_with_analysis(sources, arguments.analysis, arguments.segments)
    for path in sources.files():
        conversions = sources.conversions(path)
        named = arguments.segments or len(files) > 1 or len(conversions) > 1
        with_bar = len(files) <= 1 and not os.isatty(1)
        for number, conversion in enumerate(progress(conversions, "piece") if with_bar else conversions, 1):
            entry = Entry(Chunk(sources.convert(conversion, path, number), 1), path_of(path), number)
            output(entry.segment_line * named + entry.chunk.text)
    return sources.status


def _convert_with_analysis(sources: Sources, analysis: str, named: bool) -> int:
    from humcad.filters.tokern.analysis import with_analysis

    texts = [] if sources.paths[1:] else _scores(sources, sources.paths[0])
    if sources.paths[1:] or texts[1:]:
        raise UsageError("--analysis goes with one score")
    for text in texts:
        if text:
            text, messages = with_analysis(text, analysis)
            for message in messages:
                sources.warn(f"{analysis}: {message}", skipped=True)
            output(Entry(Chunk(text, 1), path_of(sources.paths[0]), 1).segment_line * named + text)
    return sources.status


def _scores(sources: Sources, path: str) -> list[str]:
    """A file named as Humdrum needs no converting, nor does standard input that starts as Humdrum."""
    if path == STANDARD_INPUT and (data := sources.open(path).read()).strip():
        return [entry.chunk.text for batch in sources.read([data]) for entry in batch]
    if path.lower().endswith((".krn", ".hmd")):
        return [entry.chunk.text for entry, _ in sources.scores()]
    return [sources.convert(conversion, path, 1) for conversion in sources.conversions(path)[:2]]
