"""A table's rows as dictionaries of built-in values."""

from collections.abc import Iterable, Sequence
from typing import TypeAlias

Record: TypeAlias = dict[str, str | int | float | None]


def records(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> list[Record]:
    """Each row starts with the piece's name."""
    return [dict(zip(("piece", *columns), map(_plain, row), strict=True)) for row in rows]


def _plain(cell: object) -> str | int | float | None:
    if cell is None or isinstance(cell, int):
        return cell
    return float(cell) if isinstance(cell, float) else str(cell) or None
