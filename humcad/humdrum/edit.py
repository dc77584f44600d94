"""Writing a piece back with spines added, and every other byte as it came."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from types import MappingProxyType
from typing import NamedTuple

from humcad.humdrum.lines import BYTE_ORDER_MARK, join_lines
from humcad.humdrum.paths import PATH_TOKENS, columns_of
from humcad.humdrum.piece import DATA, GLOBAL, Block, Piece

_OWN_RECORD = r"\*[^>].*:$|\*(?:query|matched):"


class Spine(NamedTuple):
    """A spine to add.

    name      its exclusive interpretation, without the `**`
    tokens    its non-null data tokens, by line
    after     the track on whose right it goes; None, or a place that spine paths close, puts it last
    records   interpretations, such as a key, each put on a new line before the line given
    replaces  a track to overwrite, instead of adding a column
    """

    name: str
    tokens: Mapping[int, str]
    after: int | None = None
    records: Mapping[int, str] = MappingProxyType({})
    replaces: int | None = None


class Edit(NamedTuple):
    """Spines to add, tokens to change by (line, column), and reference records to put after `*-`."""

    spines: Sequence[Spine]
    tokens: Mapping[tuple[int, int], str] = MappingProxyType({})
    references: Sequence[str] = ()


def write(piece: Piece, edit: Edit) -> str:
    """The piece's text with the edit made."""
    if not piece.blocks:
        return piece.text
    if _only_widens(piece, edit):
        return join_lines(piece.lines, *[_column(piece, spine, "\t") for spine in edit.spines], piece.ends)
    lines, ends = piece.lines.copy(), piece.ends.copy()
    for (line, field), token in edit.tokens.items():
        lines[line] = _replace_field(lines[line], field, token)

    newline = ends[piece.blocks[0].start].lstrip("\t \x1a") or "\n"
    new_rows = {line: ["*"] * len(piece.row(line)) for spine in edit.spines for line in spine.records}
    inner, last = [], []
    for spine in edit.spines:
        if spine.replaces is not None:
            _overwrite(piece, spine, lines, ends, new_rows)
        elif places := _places(piece, spine.after):
            inner.append((spine, _column(piece, spine), places))
        else:
            last.append(spine)
    for number, block in enumerate(piece.blocks) if inner else ():
        # From right to left, so that one insertion does not move the next.
        for spine, column, places in sorted(inner, key=lambda entry: entry[2][number])[::-1]:
            _insert(lines, column, block, places[number])
            for line in range(block.start, block.stop) if new_rows else ():
                if line in new_rows:
                    new_rows[line].insert(places[number], spine.records.get(line, "*"))
    for line, row in new_rows.items():
        above = above_comments(piece, line)
        row += [spine.records.get(line, "*") for spine in last]
        lines[above] = "\t".join(row) + newline + lines[above]

    if edit.references:
        end = piece.blocks[-1].stop - 1
        ends[end] = (ends[end] or newline) + "".join(record + newline for record in edit.references)
    return join_lines(lines, *[_column(piece, spine, "\t") for spine in last], ends)


def widen(piece: Piece, edit: Edit, text: str) -> Piece | None:
    """The piece in the `text` that this edit gave, unread; None unless it only puts spines on the right."""
    if piece.warnings or len(piece.names) > len(piece.blocks[0].layout) or not _only_widens(piece, edit):
        return None
    return piece.widened(text, [_column(piece, spine) for spine in edit.spines])


def _only_widens(piece: Piece, edit: Edit) -> bool:
    for spine in edit.spines:
        if spine.records or spine.replaces is not None or _places(piece, spine.after):
            return False
    return not edit.tokens and not edit.references


def _column(piece: Piece, spine: Spine, tab: str = "") -> list[str]:
    """The spine's token for each line, after the `tab`; empty where a line has no fields."""
    column = [tab + "."] * len(piece.kinds)
    for kind, null in (GLOBAL, ""), ("!", tab + "!"), ("*", tab + "*"):
        for line in piece.lines_of(kind):
            column[line] = null
    may_have_labels = ">" in piece.text
    for number, (lines, barlines) in enumerate(piece.tables("=")):
        block = piece.blocks[number]
        model = _first_kern(piece, block)
        for line, own in zip(lines, barlines[model], strict=True):
            column[line] = tab + (own if own[0] == "=" else piece.row(line)[0])
        for line in piece.lines_of("*", block) if may_have_labels else ():
            if "*>" in piece.lines[line] and (label := piece.row(line)[model]).startswith("*>"):
                column[line] = tab + label
    last = piece.blocks[-1].stop - 1
    if set(piece.row(last)) == {"*-"}:
        column[last] = tab + "*-"
    for line, token in spine.tokens.items():
        column[line] = token and tab + token
    column[piece.blocks[0].start] = f"{tab}**{spine.name}"
    return column


def _first_kern(piece: Piece, block: Block) -> int:
    """The column whose barlines and section labels a new spine copies."""
    for column, (track, _) in enumerate(block.layout):
        if piece.names[track] == "kern":
            return column
    return 0


def _places(piece: Piece, after: int | None) -> list[int]:
    """For each block, how many columns stand left of the new spine; nothing if it is the last in all."""
    if after is None or not (own := columns_of(piece.blocks[0].layout, after)):
        return []
    places = [own[0] + 1]
    is_inner = places[0] < len(piece.blocks[0].layout)
    for before, block in pairwise(piece.blocks):
        place, row = places[-1], piece.row(before.stop - 1)
        if row[place - 1 : place + 1] == ["*v", "*v"] or row[:place].count("*x") % 2:
            return []
        kept = [n for n, source in enumerate(block.sources) if source is not None and source >= place]
        places.append(kept[0] if kept else len(block.layout))
    return places if is_inner else []


def _insert(lines: list[str], column: list[str], block: Block, place: int) -> None:
    field_before = _field(max(place - 1, 0))
    for line in range(block.start, block.stop):
        text, token = lines[line], column[line]
        if token and not place:
            lines[line] = f"{token}\t{text}"
        elif token and (field := field_before.match(text)):
            lines[line] = f"{field[0]}\t{token}{text[field.end() :]}"


@lru_cache(maxsize=256)
def _field(column: int) -> re.Pattern[str]:
    """A line as far as this field, which is the group, however untidily the fields are parted."""
    return re.compile(rf"{BYTE_ORDER_MARK}?(?:[\t ]*[^\t ][^\t]*+){{{column}}}(?: *\t)*([^\t]*)")


def _replace_field(text: str, column: int, token: str) -> str:
    field = _field(column).match(text)
    assert field
    return text[: field.start(1)] + token + text[field.end() :]


def above_comments(piece: Piece, line: int) -> int:
    """Layout comments must stay next to the record that they modify."""
    while piece.kinds[line - 1] == "!" or piece.lines[line - 1].startswith("!!LO:"):
        line -= 1
    return line


def _overwrite(
    piece: Piece, spine: Spine, lines: list[str], ends: list[str], new_rows: dict[int, list[str]]
) -> None:
    tokens = _column(piece, spine)
    for start, stop, layout, _ in piece.blocks:
        columns = columns_of(layout, spine.replaces)
        for line in range(start, stop) if columns else ():
            row, kind = piece.row(line), piece.kinds[line]
            if line in spine.records:
                new_rows[line][columns[0]] = spine.records[line]
            if kind == DATA:
                for column in columns:
                    token = tokens[line] if column == columns[0] else "."
                    lines[line] = _replace_field(lines[line], column, token)
            elif kind == "*" and PATH_TOKENS.isdisjoint(row):
                if row[columns[0]].startswith("**"):
                    lines[line] = _replace_field(lines[line], columns[0], "**" + spine.name)
                    continue
                # The old analysis's own records go with it.
                stale = [column for column in columns if re.match(_OWN_RECORD, row[column])]
                for column in stale:
                    lines[line] = _replace_field(lines[line], column, "*")
                if stale and row.count("*") + len(stale) == len(row):
                    lines[line] = ends[line] = ""
