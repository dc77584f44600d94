"""Running a command's filter on pieces in memory, with keywords for its options."""

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NoReturn, TypeAlias, TypeVar

from humcad.api.reading import Errors, Item, refuse, warn
from humcad.cli.filter import Filter
from humcad.cli.main import UsageError
from humcad.humdrum.errors import InputError
from humcad.humdrum.stream import BATCH_BYTES
from humcad.progress import progress
from humcad.score.score import Score

Record: TypeAlias = dict[str, str | int | float | None]
Result = TypeVar("Result")


def parse(parser: ArgumentParser, options: Mapping[str, object], *operands: str) -> Namespace:
    """The command's own parser checks the keywords, so that both accept and refuse the same."""
    argv = []
    for name, value in options.items():
        flag = "-k" if name == "k" else "--" + name.replace("_", "-")
        if name in ("help", "version"):
            _refuse_usage(f"unrecognized arguments: {flag}")
        if value is True:
            argv.append(flag)
        elif value is not None and value is not False:
            argv.append(f"{flag}={_word(value)}")
    parser.error = _refuse_usage  # type: ignore[method-assign]
    return parser.parse_args([*argv, "--", *operands] if operands else argv)


def _word(value: object) -> str:
    if isinstance(value, list | tuple):
        return ",".join(value)
    return os.fsdecode(value) if isinstance(value, os.PathLike) else str(value)


def _refuse_usage(message: str) -> NoReturn:
    raise UsageError(message)


def analyse(
    tool: Filter[Result], items: Sequence[Item], errors: Errors
) -> Iterator[tuple[Item, Score, Result]]:
    """In batches, which the models need for speed, and without keeping the scores, which are large."""
    batch: list[Item] = []
    size = 0
    for number, item in enumerate(progress(items, "piece"), 1):
        batch.append(item)
        size += len(item.text)
        if size >= BATCH_BYTES or number == len(items):
            yield from _analyse_batch(tool, batch, errors)
            batch, size = [], 0
    for message in tool.messages():
        warn(f"{tool.name}: {message}")


def _analyse_batch(
    tool: Filter[Result], batch: list[Item], errors: Errors
) -> list[tuple[Item, Score, Result]]:
    scores = [Score.from_text(item.text) for item in batch]
    try:
        return list(zip(batch, scores, tool.analyse_all(scores), strict=True))
    except InputError as error:
        if len(batch) == 1:
            refuse(batch[0].name, error, errors)
            return []
    return [done for item in batch for done in _analyse_batch(tool, [item], errors)]


def records(tool: Filter[Any], rows: Iterable[Sequence[object]]) -> list[Record]:
    """Rows that start with the piece's name, as dictionaries of built-in values."""
    columns = ("piece", *tool.columns)
    return [dict(zip(columns, map(_plain, row), strict=True)) for row in rows]


def _plain(cell: object) -> str | int | float | None:
    if cell is None or isinstance(cell, int):
        return cell
    return float(cell) if isinstance(cell, float) else str(cell) or None
