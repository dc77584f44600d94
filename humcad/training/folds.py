"""Folds that keep the variants of one tune, or the copies of one work, together."""

import csv
import os
from zlib import crc32

from humcad.humdrum.errors import InputError

FOLDS = 10


def read_groups(path: str | None) -> dict[str, str]:
    """Each id's group, from a TSV file whose header has `id` and `group`."""
    if path is None:
        return {}
    with open(path, encoding="utf-8-sig", errors="replace", newline="") as file:
        rows = [[cell.strip() for cell in row] for row in csv.reader(file, dialect="excel-tab") if any(row)]
    header = [name.lower() for name in rows[0]] if rows else []
    if "id" not in header or "group" not in header:
        raise InputError(f"{path}: the first line must name the columns id and group, with a tab between")
    name, group = header.index("id"), header.index("group")
    return {piece_id(row[name]): row[group] for row in rows[1:] if len(row) > max(name, group) and row[group]}


def group_of(name: str, groups: dict[str, str]) -> str | None:
    """A piece is listed under its name, without folder and `.krn`."""
    return groups.get(piece_id(name))


def fold_of(name: str, groups: dict[str, str], folds: int = FOLDS) -> int:
    """From 1. It depends on the group alone, so a piece has the same fold among any other files."""
    return crc32((group_of(name, groups) or piece_id(name)).encode("utf-8", "replace")) % folds + 1


def piece_id(name: str) -> str:
    return os.path.basename(name).removesuffix(".krn")
