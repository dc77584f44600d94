"""Tab-separated tables that pandas, R and spreadsheets all read as meant."""

import csv
import io
from collections.abc import Iterable, Sequence

from humcad.filters.base import Notation


def format_rows(rows: Iterable[Sequence[object]]) -> str:
    """None is an empty cell, and a float has at most four decimals."""
    text = io.StringIO()
    csv.writer(text, dialect="excel-tab", lineterminator="\n").writerows(map(_cell, row) for row in rows)
    return text.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, float):
        return f"{value:.4f}".rstrip("0").rstrip(".")
    if isinstance(value, str) and not isinstance(value, Notation):
        value = " ".join(value.encode("utf-8", "replace").decode().replace("\t", " ").splitlines())
        # The apostrophe keeps a spreadsheet from running the text as a formula.
        return "'" + value if value.lstrip().startswith(("=", "+", "-", "@")) else value
    return value
