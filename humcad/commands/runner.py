"""The one loop that runs every filter over a stream."""

from collections.abc import Sequence
from typing import Any

from humcad.commands.filter import Filter
from humcad.commands.main import output, say
from humcad.commands.sources import Entry, Sources
from humcad.humdrum.edit import write
from humcad.humdrum.piece import SEGMENT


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
        done = _process(tool, [entry for entry in batch if entry.score], sources)
        texts = []
        for entry in batch:
            if tool.writes_humdrum and len(paths) > 1 and not entry.chunk.continued:
                texts.append("\n" * line_open + _segment_line(entry))
            texts.append(done.get(entry, entry.chunk.text if tool.writes_humdrum else ""))
            line_open = not texts[-1].endswith(("\n", "\r"))
        for message in tool.messages():
            say(tool.name, message)
        output("".join(texts))
    return sources.status


def _process(tool: Filter[Any], entries: list[Entry], sources: Sources) -> dict[Entry, str]:
    scores = [entry.score for entry in entries if entry.score]
    try:
        results = zip(entries, scores, tool.analyse_all(scores), strict=True)
        if tool.writes_humdrum:
            return {entry: write(score.piece, tool.edit(score, result)) for entry, score, result in results}
        return {entry: tool.report(entry.name, score, result) for entry, score, result in results}
    except Exception as error:
        if len(entries) == 1:
            sources.fail(entries[0], error)
            return {}
    # One by one, to find the piece at fault.
    return {entry: text for one in entries for entry, text in _process(tool, [one], sources).items()}


def _segment_line(entry: Entry) -> str:
    if entry.segment is not None:
        return ""
    newline = "\r\n" if entry.chunk.text.endswith("\r\n") else "\n"
    return f"{SEGMENT} {' '.join(entry.name.splitlines())}{newline}"
