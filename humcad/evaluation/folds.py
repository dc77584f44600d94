"""Folds that keep the variants of one tune, or the copies of one work, together."""

import csv
import os
import re
from functools import cache
from zlib import crc32

from humcad.humdrum.errors import InputError

FOLDS = 10
MOST_WEIGHT = 100


def read_groups(path: str | None) -> dict[str, str]:
    """Each id's group, from a TSV file whose header has `id` and `group`."""
    return {name: cell for _, name, cell in _column(path, "group")}


def read_numbers(path: str | None, column: str, most: int) -> dict[str, float]:
    """Each id's number in a further column of that file, where it has one."""
    numbers = {}
    for line, name, cell in _column(path, column):
        if not re.fullmatch(r"[0-9]*\.?[0-9]+", cell) or float(cell) > most:
            raise InputError(f"{path}:{line}: a {column} is a number from 0 to {most}, not {cell[:40]!r}")
        numbers[name] = float(cell)
    return numbers


def read_weights(path: str | None) -> dict[str, float]:
    """How often an epoch shows each piece."""
    return read_numbers(path, "weight", MOST_WEIGHT)


def _column(path: str | None, column: str) -> list[tuple[int, str, str]]:
    """The (line, id, cell) of each row that has this column filled."""
    rows = () if path is None else enumerate(_rows(path), 2)
    return [(line, piece_id(row.get("id", "")), row[column]) for line, row in rows if row.get(column)]


@cache
def _rows(path: str) -> list[dict[str, str]]:
    """Read once for all its columns, since it may be a pipe."""
    with open(path, encoding="utf-8-sig", errors="replace", newline="") as file:
        header, *rows = [[cell.strip() for cell in row] for row in csv.reader(file, "excel-tab")] or [[]]
    header = [name.lower() for name in header]
    if "id" not in header or "group" not in header:
        raise InputError(f"{path}: the first line must name the columns id and group, with a tab between")
    return [dict(zip(header, row, strict=False)) for row in rows]


def group_of(name: str, groups: dict[str, str]) -> str | None:
    """A piece is listed under its name, without folder and `.krn`."""
    return groups.get(piece_id(name))


def fold_of(name: str, groups: dict[str, str], folds: int = FOLDS) -> int:
    """From 1. It depends on the group alone, so a piece has the same fold among any other files."""
    return crc32((group_of(name, groups) or piece_id(name)).encode("utf-8", "replace")) % folds + 1


def piece_id(name: str) -> str:
    return os.path.basename(name).removesuffix(".krn")
