"""The one loop that runs every filter over a stream."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeAlias

from humcad.cli.main import output
from humcad.cli.sources import Sources
from humcad.filters.base import Filter
from humcad.filters.options import Options, flag
from humcad.filters.sources import Entry
from humcad.humdrum.stream import FIRST_BATCH_BYTES
from humcad.score.score import Score

# From a piece's name, score and result to its output, where that is not Humdrum.
Report: TypeAlias = Callable[[str, Score, Any], str]

SEGMENTS = flag("name every piece in a !!!!SEGMENT line, even a lone one", short="-s")


class StreamArguments(Options):
    """What every filter has on the command line alone."""

    table: bool = flag("write a TSV table instead of Humdrum")
    segments: bool = SEGMENTS

    def check(self) -> None:
        super().check()
        self.exclude("table", *self.editing())


def run_filter(
    tool: Filter[Any, Any], arguments: StreamArguments, paths: Sequence[str], report: Report | None = None
) -> int:
    """Analyse and write every piece. One that fails passes through unchanged."""
    sources = Sources(tool.name, paths)
    if not tool.gains_by_batches:
        sources.batch_bytes = FIRST_BATCH_BYTES
    # The header waits for the first batch, which may yet show that the usage is wrong.
    texts = []
    if arguments.table:
        texts.append("\t".join(("piece", *tool.columns)) + "\n")
        report = partial(table_rows, tool)
    names_pieces = not report and (arguments.segments or len(paths) > 1)
    line_open = False

    def write(batch: list[Entry]) -> None:
        nonlocal line_open
        finish = report or (lambda _, score, result: tool.humdrum(score, result))
        done = sources.analyse(tool, batch, finish, named=bool(report))
        for entry in batch:
            if names_pieces and not entry.chunk.continued:
                texts.append("\n" * line_open + entry.segment_line)
            texts.append(done.get(entry, "" if report else entry.chunk.text))
            line_open = texts[-1][-1:] not in "\r\n"
        output("".join(texts))
        texts.clear()

    for batch in sources.batches():
        write(batch)
        batch.clear()  # so that the next one reuses its memory
    output("".join(texts))
    return sources.status


def table_rows(tool: Filter[Any, Any], name: str, score: Score, result: object) -> str:
    from humcad.filters.table import format_rows

    return format_rows((name, *row) for row in tool.rows(score, result))
