"""The table that puts pieces into groups, such as tune families, and says how much each counts in training.

It is read as spreadsheets save it: tabs, commas or semicolons, any line ends, any case, decimal commas,
a title above the header.
"""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from humcad.analysis.harmony.network import STYLES
from humcad.humdrum.errors import InputError

MOST_WEIGHT = 100
_MOST_TITLE_ROWS = 20
_WITHOUT_WIDTH = re.compile("[\0\u00ad\u200b\u200e\u200f\u2060\ufeff]")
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
        spellings: dict[str, str] = {}
        for line, row in read_rows(path, ("id", "group"), content) if path else ():
            name, place = row.get("id", ""), f"{path}:{line}"
            weight = _number(row, "weight", 1, MOST_WEIGHT, place)
            group = spellings.setdefault(row.get("group", "").casefold(), row.get("group", ""))
            listing = Listing(group, weight, int(_number(row, "style", 0, STYLES - 1, place)))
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
    return _as_seen(piece_id(name)).casefold()


def read_rows(
    path: str | Path, columns: tuple[str, ...], content: bytes | None = None
) -> list[tuple[int, dict[str, str]]]:
    from ftfy import guess_bytes

    text = guess_bytes(Path(path).read_bytes() if content is None else content)[0].lstrip("\ufeff")
    for delimiter in "\t,;":
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
        try:
            rows = [(reader.line_num, list(map(_as_seen, row))) for row in reader if any(row)]
        except csv.Error as error:
            raise InputError(f"{path}:{reader.line_num}: {error}") from None
        for place, (_, cells) in enumerate(rows[:_MOST_TITLE_ROWS], 1):
            if set(columns) <= set(header := _column_names(cells, columns)):
                return [(line, dict(zip(header, row, strict=False))) for line, row in rows[place:]]
    raise InputError(f"{path}: a line at the top must name the columns {' and '.join(columns)}")


def _column_names(cells: list[str], wanted: tuple[str, ...]) -> list[str]:
    names = [cell.lower() for cell in cells]
    missing = set(wanted) - set(names)
    return [_OTHER_NAMES[name] if _OTHER_NAMES.get(name) in missing else name for name in names]


def _as_seen(text: str) -> str:
    """What looks alike is alike: kinds of space, composed accents, and characters without width."""
    return " ".join(unicodedata.normalize("NFC", _WITHOUT_WIDTH.sub("", text)).split())


def _number(row: dict[str, str], column: str, default: int, most: int, place: str) -> float:
    cell = row.get(column, "").replace(",", ".") or str(default)
    if not re.fullmatch(r"[0-9]*\.?[0-9]+([eE][-+]?[0-9]{1,2})?", cell) or float(cell) > most:
        raise InputError(f"{place}: a {column} is a number from 0 to {most}, not {cell[:40]!r}")
    return float(cell)
