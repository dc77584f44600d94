"""A piece's text as lines, and as records without the untidiness that editors leave."""

import re
from collections.abc import Iterator

BYTE_ORDER_MARK = "\ufeff"
_WHITE_AS_SPACE = bytes.maketrans(b"\t\n", b"  ")


def split_lines(text: str) -> tuple[list[str], list[str], list[str]]:
    """Each line as it stands, its line end, and its record. A tidy text's lines are its records."""
    if "\r" in text:
        parts = re.split(r"(\r*\n|\r)", text)
        lines, ends = parts[::2], [*parts[1::2], ""]
        text = "\n".join(lines)
    else:
        lines = text.split("\n")
        ends = ["\n"] * len(lines)
        ends[-1] = ""
    if not lines[-1]:
        del lines[-1], ends[-1]
    records = lines
    for line in _untidy_lines(text) if lines else ():
        if records is lines:
            records = lines.copy()
        full = lines[line]
        lines[line] = full.rstrip("\t \x1a")
        if "\t" not in full[len(lines[line]) :]:
            lines[line] = full.rstrip("\x1a")
        ends[line] = full[len(lines[line]) :] + ends[line]
        record = lines[line].lstrip(BYTE_ORDER_MARK).strip(" \t")
        if not record.startswith("!!"):
            record = "\t".join(filter(None, (field.strip(" ") for field in record.split("\t"))))
        records[line] = record
    return lines, ends, records


def join_lines(*columns: list[str]) -> str:
    """The text of lines that are given in parts.

    >>> join_lines(["4c", "4d"], ["\\tla", "\\t."], ["\\n", ""])
    '4c\\tla\\n4d\\t.'
    """
    parts = [""] * (len(columns) * len(columns[0]))
    for number, column in enumerate(columns):
        parts[number :: len(columns)] = column
    return "".join(parts)


def _untidy_lines(text: str) -> Iterator[int]:
    """Those that may need tidying: with a mark that editors leave, or white space beside white space."""
    text = "\n" + text.removesuffix("\n").replace(BYTE_ORDER_MARK, "  ").replace("\x1a", "  ") + "\n"
    # A byte for each character, so that places in the two agree.
    spaced = text.encode("latin-1", "replace").translate(_WHITE_AS_SPACE)
    line, end = -1, 0
    while (place := spaced.find(b"  ", end)) >= 0:
        line += text.count("\n", end, place + 1)
        yield line
        end = text.find("\n", place + 1)
