"""Writing a piece back with spines added, and every other byte as it came."""

import re
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from humcad.humdrum.paths import PATH_TOKENS
from humcad.humdrum.piece import BYTE_ORDER_MARK, DATA, GLOBAL, Block, Piece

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
        return _joined(piece.lines, piece.ends)
    lines, ends = piece.lines.copy(), piece.ends.copy()
    for (line, field), token in edit.tokens.items():
        lines[line] = _replace_field(lines[line], field, token)

    newline = ends[piece.blocks[0].start].lstrip("\t \x1a") or "\n"
    new_rows = _rows_for_records(piece, edit.spines)
    added = []
    for spine in edit.spines:
        if spine.replaces is None:
            added.append((spine, _column(piece, spine), _places(piece, spine.after)))
        else:
            _overwrite(piece, spine, lines, ends, new_rows)
    for number, block in enumerate(piece.blocks):
        # From right to left, so that one insertion does not move the next.
        leftward = sorted(added, key=lambda entry: entry[2][number])[::-1]
        for count, (spine, column, places) in enumerate(leftward):
            _insert(lines, column, block, places[number], is_first=not count)
            for line in range(block.start, block.stop) if new_rows else ():
                if line in new_rows:
                    new_rows[line].insert(places[number], spine.records.get(line, "*"))

    for line, row in new_rows.items():
        above = above_comments(piece, line)
        lines[above] = "\t".join(row) + newline + lines[above]
    last = piece.blocks[-1].stop - 1
    if edit.references:
        ends[last] = (ends[last] or newline) + "".join(record + newline for record in edit.references)
    return _joined(lines, ends)


def _joined(lines: list[str], ends: list[str]) -> str:
    parts = lines + ends
    parts[::2], parts[1::2] = lines, ends
    return "".join(parts)


def _column(piece: Piece, spine: Spine) -> list[str]:
    """The spine's token for each line, empty where a line has no fields."""
    column = ["."] * len(piece.kinds)
    for kind, null in (GLOBAL, ""), ("!", "!"), ("*", "*"):
        for line in piece.lines_of(kind):
            column[line] = null
    kern = piece.tracks("kern")
    for block, (lines, barlines) in zip(piece.blocks, piece.tables("="), strict=True):
        model = next((n for n, strand in enumerate(block.layout) if strand.track in kern), 0)
        for line, own, first in zip(lines, barlines[model], barlines[0], strict=True):
            column[line] = own if own[0] == "=" else first
        for line in piece.lines_of("*", block):
            if "*>" in piece.lines[line] and (label := piece.row(line)[model]).startswith("*>"):
                column[line] = label
    last = piece.blocks[-1].stop - 1
    if set(piece.row(last)) == {"*-"}:
        column[last] = "*-"
    for line, token in spine.tokens.items():
        column[line] = token
    column[piece.blocks[0].start] = "**" + spine.name
    return column


def _places(piece: Piece, after: int | None) -> list[int]:
    """For each block, how many columns stand left of the new spine."""
    last = [len(block.layout) for block in piece.blocks]
    tracks = [strand.track for strand in piece.blocks[0].layout]
    if after not in tracks:
        return last
    places = [tracks.index(after) + 1]
    for before, block in zip(piece.blocks, piece.blocks[1:], strict=False):
        place, row = places[-1], piece.row(before.stop - 1)
        if row[place - 1 : place + 1] == ["*v", "*v"] or row[:place].count("*x") % 2:
            return last
        kept = [n for n, source in enumerate(block.sources) if source is not None and source >= place]
        places.append(kept[0] if kept else len(block.layout))
    return places


def _insert(lines: list[str], column: list[str], block: Block, place: int, is_first: bool) -> None:
    start, stop = block.start, block.stop
    if place == len(block.layout) and is_first:
        pairs = zip(lines[start:stop], column[start:stop], strict=True)
        lines[start:stop] = [f"{line}\t{token}" if token else line for line, token in pairs]
        return
    for line in range(start, stop):
        if column[line]:
            text = lines[line]
            at = _field_span(text, place - 1)[1] if place else 0
            tab, end = ("\t", "") if place else ("", "\t")
            lines[line] = f"{text[:at]}{tab}{column[line]}{end}{text[at:]}"


def _field_span(text: str, column: int) -> tuple[int, int]:
    field = re.match(rf"{BYTE_ORDER_MARK}?(?:[\t ]*[^\t ][^\t]*+){{{column}}}(?: *\t)*([^\t]*)", text)
    assert field
    return field.span(1)


def _replace_field(text: str, column: int, token: str) -> str:
    start, stop = _field_span(text, column)
    return text[:start] + token + text[stop:]


def _rows_for_records(piece: Piece, spines: Sequence[Spine]) -> dict[int, list[str]]:
    return {line: ["*"] * len(piece.row(line)) for spine in spines for line in spine.records}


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
        columns = [n for n, strand in enumerate(layout) if strand.track == spine.replaces]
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
