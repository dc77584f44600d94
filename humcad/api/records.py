"""A table's rows as dictionaries of built-in values."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeAlias

Record: TypeAlias = dict[str, str | int | float | None]
_PLAIN_TYPES = frozenset((type(None), int, float))


class LazyRecords:
    """One piece's records, which are made when they are first asked for."""

    def __init__(self, make: Callable[[], list[Record]]) -> None:
        self._records: list[Record] | Callable[[], list[Record]] = make

    def records(self) -> list[Record]:
        if callable(self._records):
            self._records = self._records()
        return self._records

    def __getstate__(self) -> dict[str, list[Record]]:
        """A pickle holds the records, and not the analysis that would make them."""
        return {"_records": self.records()}


def records(columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> list[Record]:
    """Each row starts with the piece's name."""
    names = ("piece", *columns)
    cells = ([cell if type(cell) in _PLAIN_TYPES else _plain(cell) for cell in row] for row in rows)
    return [dict(zip(names, row, strict=True)) for row in cells]


def _plain(cell: object) -> str | int | float | None:
    if isinstance(cell, int):
        return cell
    return float(cell) if isinstance(cell, float) else str(cell) or None
