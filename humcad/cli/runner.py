"""The one loop that runs every filter over a stream."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from humcad.cli.filter import Filter
from humcad.cli.main import output, say
from humcad.cli.sources import Entry, Sources
from humcad.humdrum.edit import write
from humcad.score.score import Score


def run_filter(kind: type[Filter[Any]], argv: Sequence[str]) -> int:
    options = kind.parser().parse_intermixed_args(argv)
    return run_tool(kind(options), options.files)


def run_tool(tool: Filter[Any], paths: Sequence[str]) -> int:
    """Analyse and write every piece. One that fails passes through unchanged."""
    sources = Sources(tool.name, paths)
    if tool.options.table:
        output("\t".join(("piece", *tool.columns)) + "\n")
    line_open = False
    for batch in sources.batches():
        done = sources.attempt(partial(_process, tool), batch)
        texts = []
        for entry in batch:
            if tool.writes_humdrum and len(paths) > 1 and not entry.chunk.continued:
                texts.append("\n" * line_open + entry.segment_line)
            texts.append(done.get(entry, entry.chunk.text if tool.writes_humdrum else ""))
            line_open = not texts[-1].endswith(("\n", "\r"))
        for message in tool.messages():
            say(tool.name, message)
        output("".join(texts))
    return sources.status


def _process(tool: Filter[Any], entries: list[Entry], scores: list[Score]) -> list[str]:
    results = zip(entries, scores, tool.analyse_all(scores), strict=True)
    if tool.writes_humdrum:
        return [write(score.piece, tool.edit(score, result)) for _, score, result in results]
    return [tool.report(entry.name, score, result) for entry, score, result in results]
