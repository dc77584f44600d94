"""The table that puts pieces into groups, such as tune families, and says how much each counts in training.

It is read as spreadsheets save it: tabs, commas or semicolons, any line ends, any case, decimal commas.
"""

import csv
import io
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from humcad.analysis.harmony.network import STYLES
from humcad.humdrum.errors import InputError

MOST_WEIGHT = 100
_OTHER_NAMES = {"piece": "id", "family": "group"}  # as cadindex --families writes them


class Listing(NamedTuple):
    """`weight` is how often an epoch shows the piece, and `style` whose conventions its harmony follows."""

    group: str = ""
    weight: float = 1.0
    style: int = 0


class GroupTable:
    """Without a path, the table is empty. `content` is the file's, where it has been read already."""

    def __init__(self, path: str | Path | None = None, content: bytes | None = None) -> None:
        self.path = path
        self.rows: dict[str, Listing] = {}
        for line, row in read_rows(path, ("id", "group"), content) if path else ():
            name, place = row.get("id", ""), f"{path}:{line}"
            weight = _number(row, "weight", 1, MOST_WEIGHT, place)
            listing = Listing(row.get("group", ""), weight, int(_number(row, "style", 0, STYLES - 1, place)))
            earlier = self.rows.setdefault(_key(name), listing) if name else listing
            if earlier.group != listing.group:
                raise InputError(f"{place}: {name} is in two groups, {earlier.group!r} and {listing.group!r}")
            if earlier != listing:
                raise InputError(f"{place}: {name} is listed twice, with different weights or styles")

    def __getitem__(self, name: str) -> Listing:
        return self.rows.get(_key(name), Listing())

    def family(self, name: str) -> str:
        """A piece in no group is a group of its own."""
        return self[name].group or piece_id(name)

    def unlisted(self, names: Iterable[str]) -> list[str]:
        """The pieces that the table should list and does not. It is an error if it lists none."""
        names = list(dict.fromkeys(names)) if self.path else []
        missing = [name for name in names if _key(name) not in self.rows]
        if names and missing == names:
            raise InputError(f"{self.path}: no id matches the name of a piece, such as {piece_id(names[0])}")
        return missing


def piece_id(name: str) -> str:
    """
    >>> piece_id("songs/a.KRN"), piece_id("tunes.abc#2")
    ('a', 'tunes#2')
    """
    return re.sub(r"(?i)^.*[/\\]|\.(krn|abc|xml|musicxml|mxl|mei|midi?|kar)(?=#\d+$|$)", "", name)


def _key(name: str) -> str:
    return piece_id(name).casefold()


def read_rows(
    path: str | Path, columns: tuple[str, ...], content: bytes | None = None
) -> list[tuple[int, dict[str, str]]]:
    from ftfy import guess_bytes

    text = guess_bytes(Path(path).read_bytes() if content is None else content)[0].lstrip("\ufeff")
    for delimiter in "\t,;":
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
        try:
            rows = [(reader.line_num, [cell.strip() for cell in row]) for row in reader if any(row)]
        except csv.Error as error:
            raise InputError(f"{path}:{reader.line_num}: {error}") from None
        header = [name.lower() for name in rows[0][1]] if rows else []
        header = [
            name if _OTHER_NAMES.get(name) not in set(columns) - set(header) else _OTHER_NAMES[name]
            for name in header
        ]
        if set(columns) <= set(header):
            return [(line, dict(zip(header, row, strict=False))) for line, row in rows[1:]]
    raise InputError(f"{path}: the first line must name the columns {' and '.join(columns)}")


def _number(row: dict[str, str], column: str, default: int, most: int, place: str) -> float:
    cell = row.get(column, "").replace(",", ".") or str(default)
    if not re.fullmatch(r"[0-9]*\.?[0-9]+", cell) or float(cell) > most:
        raise InputError(f"{place}: a {column} is a number from 0 to {most}, not {cell[:40]!r}")
    return float(cell)
