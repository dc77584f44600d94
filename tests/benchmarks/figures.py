"""The manual's tables as the one record of each accuracy figure.

A topic yields `(row, {column: value})`. `row` is the start of the row's first cell, or a tuple for several
cells; an empty leading cell repeats the one above. `column` is a heading. Backticks and bold do not count.
A `float` is a score that must not drop, a `Fault` must not rise, and an `int` or `Neutral` only describes.
A figure in italics is somebody else's, and is not measured.
"""

import re
from itertools import takewhile, zip_longest
from typing import NamedTuple

NUMBER = re.compile(r"\d[\d,]*(?:\.(\d+))?")


class Fault(float):
    """Lower is better."""


class Neutral(float):
    """Neither higher nor lower is better."""


class Cell(NamedTuple):
    line: int
    place: int
    row: list[str]
    column: str


def plain(text):
    return text.replace("**", "").replace("`", "").strip()


class Page:
    def __init__(self, path):
        self.path = path
        self.lines = [line.split("|") for line in path.read_text().split("\n")]
        self.cells = list(self._figures())
        self.unmeasured = list(self.cells)

    def _figures(self):
        header = above = []
        for line, cells in enumerate(self.lines):
            row = [plain(cell) for cell in cells[1:-1]] if not cells[0] else []
            if row and header:
                repeated = len(list(takewhile("".__eq__, row)))
                above = above[:repeated] + row[repeated:]
                for place, (column, text) in enumerate(zip_longest(header, row, fillvalue=""), 1):
                    if place > 1 and NUMBER.fullmatch(text):
                        yield Cell(line, place, above, column)
            else:
                header = row

    def find(self, row, column):
        starts = [plain(start) for start in ([row] if isinstance(row, str) else row)]
        cells = [
            c for c in self.cells if c.column == plain(column) and all(map(str.startswith, c.row, starts))
        ]
        cells = [cell for cell in cells if cell.row[: len(starts)] == starts] or cells
        if len(cells) != 1:
            raise LookupError(f"{self.path.name} has {len(cells)} figures for {row!r}, {column!r}")
        return cells[0]

    def compare(self, row, column, value, tolerance=0):
        """Put the value in its cell. Give `same`, `changed` or `DROPPED`, the old text and the new."""
        cell = self.find(row, column)
        self.unmeasured = [other for other in self.unmeasured if other != cell]
        text = self.lines[cell.line][cell.place]
        old = NUMBER.search(text)
        new = f"{value:,.{len(old[1] or '')}f}"
        self.lines[cell.line][cell.place] = text.replace(old[0], new)
        gain = round(float(new.replace(",", "")) - float(old[0].replace(",", "")), 6)
        loss = 0 if isinstance(value, int | Neutral) else gain if isinstance(value, Fault) else -gain
        return "DROPPED" if loss > tolerance else "changed" if gain else "same", old[0], new

    def save(self):
        self.path.write_text("\n".join("|".join(cells) for cells in self.lines))
