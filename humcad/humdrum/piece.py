"""One piece as records, fields and spines.

Text is UTF-8 with stray bytes kept as surrogates, so that every byte can be written back. A track is a
spine with all its sub-spines, numbered from 0 in order of appearance. Lines count from 0.
"""

import re
from bisect import bisect_left
from typing import NamedTuple

from humcad.humdrum import limits
from humcad.humdrum.errors import InputError
from humcad.humdrum.paths import PATH_TOKENS, Layout, Strand, check_width, follow_paths

SEGMENT = "!!!!SEGMENT:"
BYTE_ORDER_MARK = "\ufeff"

# A record's kind is its first character, but for these two.
DATA = "d"
GLOBAL = "g"

# Each starts with its own character, which the search can skip to.
_STRAY_TAB = re.compile(r"\t(?:[\t\n]|(?<=\n\t))")
_STRAY_SPACE = re.compile(r" (?:[\t\n]|(?<=[\t\n] ))")
# The start of a record with fields, as against a line of prose.
_MUSIC = r"(?:[=*]|![^!]|\.\s|[{(\[]*[0-9]+\.*(?:r|[A-Ga-g]+)[^a-z])"


class Block(NamedTuple):
    """Lines `start` to `stop` (exclusive) have one layout; the path record that ends it is the last."""

    start: int
    stop: int
    layout: Layout
    sources: list[int | None]


class Piece:
    """A parsed piece.

    lines   each record without its line end
    ends    each record's line end, with any trailing tabs
    rows    each record's fields; empty for global comments and blank lines
    kinds   each record's kind: DATA, GLOBAL, "*", "=" or "!"
    names   each track's exclusive interpretation, without the `**`
    order   the tracks from left to right
    blocks  the stretches between spine paths

    A stray line, such as prose in the heading, counts as GLOBAL; `strays` lists them.
    """

    def __init__(self, text: str) -> None:
        if len(text) > limits.LINES:
            _check_size(text)
        self.lines, self.ends, records = _split_lines(text)
        self.rows: list[list[str]] = []
        self.kinds: list[str] = []
        self.names: list[str] = []
        self.order: list[int] = []
        self.blocks: list[Block] = []
        self.comments: list[str] = []
        self.strays: list[int] = []
        self._skipped: list[InputError] = []
        self._lines_of: dict[str, list[int]] = {}
        if len(text) > limits.LINE_LENGTH and max(map(len, records)) > limits.LINE_LENGTH:
            line = next(n for n, record in enumerate(records) if len(record) > limits.LINE_LENGTH)
            raise InputError(f"line is longer than {limits.LINE_LENGTH:,} characters", line)
        self._read_records(records)

    def _read_records(self, records: list[str]) -> None:
        rows, kinds = self.rows, self.kinds
        width = 0
        unnamed = False
        for line, record in enumerate(records):
            row = record.split("\t")
            # The usual record comes first. An empty one is in any string.
            if record[:1] not in "*=!" and len(row) == width and not unnamed:
                rows.append(row)
                kinds.append(DATA)
                continue
            kind = record[:1]
            if not kind or (kind == "!" and record.startswith("!!")):
                rows.append([])
                kinds.append(GLOBAL)
                self.comments.append(record)
                continue
            if len(row) != width:
                if self._is_stray(record, width):
                    rows.append([])
                    kinds.append(GLOBAL)
                    self.strays.append(line)
                    continue
                width = self._open(row, width, line)
            rows.append(row)
            kinds.append(kind)
            if unnamed:
                self._name_new_spines(row, line)
                unnamed = False
            if record.count("\t" + kind) != width - 1:
                kind = kinds[-1] = self._mend(row, line)
            if kind == "*" and not PATH_TOKENS.isdisjoint(row):
                width = self._turn(row, line)
                unnamed = "*+" in row
        if width:
            self.blocks[-1] = self.blocks[-1]._replace(stop=len(rows))
        if self.strays and not self.names:
            raise InputError(_why_not_humdrum(records[self.strays[0]]), self.strays[0])

    def _is_stray(self, record: str, width: int) -> bool:
        """Whether a record of the wrong width can be passed over without changing the music."""
        if width:
            return all(field[0] == "!" for field in record.split("\t"))
        return not re.match(_MUSIC, record + "\n") if self.names else not record.startswith("**")

    def _mend(self, row: list[str], line: int) -> str:
        """The kind of a record whose fields disagree. A lone sign before notes is left to their reader."""
        kind = row[0][0]
        others = [field for field in row if field[0] != kind]
        has_note = any(field[0] not in "*=!." and re.match(_MUSIC, field + "\n") for field in others)
        if has_note and len(others) == len(row) - 1:
            return DATA
        if kind != "=":
            name = "an interpretation" if kind == "*" else "a comment"
            self._skipped.append(
                InputError(f"{others[0][:40]!r} is skipped: it is in {name} record", line, True)
            )
            row[:] = [field if field[0] == kind else kind for field in row]
        return kind

    @property
    def warnings(self) -> list[InputError]:
        """One for each stray token, and for each run of stray lines."""
        return self._skipped + [
            InputError(f"{self.lines[line][:40]!r} is skipped: a comment line starts with !!", line, True)
            for before, line in zip([-2, *self.strays], self.strays, strict=False)
            if line > before + 1
        ]

    def _open(self, row: list[str], width: int, line: int) -> int:
        """Start the spines at the `**` record; any other change of width is an error."""
        if width:
            raise InputError(f"found {len(row)} fields where there are {width} spines", line)
        if self.names:
            raise InputError("record after the end of all spines (*-)", line)
        if not all(field.startswith("**") and len(field) > 2 for field in row):
            raise InputError(_why_not_humdrum(row[0]), line)
        check_width(len(row), line)
        self.names = [field[2:] for field in row]
        for name in self.names:
            if " " in name or "**" in name:
                separator = "spaces" if " " in name else repr(name.partition("**")[0][-1:])
                raise InputError(f"spines are separated by {separator}; Humdrum needs tabs", line)
        self.order = list(range(len(row)))
        layout = tuple(Strand(track, 0) for track in self.order)
        self.blocks.append(Block(line, line, layout, [None] * len(row)))
        return len(row)

    def _turn(self, row: list[str], line: int) -> int:
        block = self.blocks[-1]
        self.blocks[-1] = Block(block.start, line + 1, block.layout, block.sources)
        layout, sources = follow_paths(block.layout, row, self.names, line)
        for column, source in enumerate(sources):
            if source is None:
                self.order.insert(self.order.index(layout[column - 1].track) + 1, layout[column].track)
        if layout:
            self.blocks.append(Block(line + 1, line + 1, layout, sources))
        return len(layout)

    def _name_new_spines(self, row: list[str], line: int) -> None:
        for strand, field in zip(self.blocks[-1].layout, row, strict=True):
            if not self.names[strand.track]:
                if not field.startswith("**") or len(field) == 2:
                    raise InputError("the spine added by *+ has no ** name", line)
                self.names[strand.track] = field[2:]

    def tracks(self, *names: str) -> list[int]:
        """The tracks with one of these names, from left to right."""
        return [track for track in self.order if self.names[track] in names]

    def lines_of(self, kind: str) -> list[int]:
        if kind not in self._lines_of:
            self._lines_of[kind] = [line for line, own in enumerate(self.kinds) if own == kind]
        return self._lines_of[kind]

    def tokens(self, track: int, kind: str = DATA, leftmost: bool = False) -> list[tuple[int, str]]:
        """A track's non-null (line, token) pairs in records of one kind; "*" gives its interpretations."""
        null = "." if kind == DATA else kind
        rows, of_kind = self.rows, self.lines_of(kind)
        found: list[tuple[int, str]] = []
        for start, stop, layout, _ in self.blocks:
            columns = [column for column, strand in enumerate(layout) if strand.track == track]
            lines = of_kind[bisect_left(of_kind, start) : bisect_left(of_kind, stop)]
            if len(columns) == 1 or (columns and leftmost):
                column = columns[0]
                found += [(line, token) for line in lines if (token := rows[line][column]) != null]
            elif columns:
                found += [
                    (line, token) for line in lines for n in columns if (token := rows[line][n]) != null
                ]
        return found

    def reference(self, key: str) -> str | None:
        """The first `!!!KEY: value`, undecoded. `OTL` also finds `OTL@@DE` and `OTL1`."""
        prefix = "!!!" + key
        for comment in self.comments:
            if comment.startswith(prefix):
                suffix, colon, value = comment[len(prefix) :].partition(":")
                if colon and value.strip() and (not suffix or suffix[0] == "@" or suffix.isdigit()):
                    return value.strip()
        return None


def _check_size(text: str) -> None:
    lines = max(text.count("\n"), text.count("\r"))
    if lines > limits.LINES:
        raise InputError(f"more than {limits.LINES:,} lines in one piece")
    if lines + text.count("\t") > limits.TOKENS:
        raise InputError(f"more than {limits.TOKENS:,} tokens in one piece")


def _split_lines(text: str) -> tuple[list[str], list[str], list[str]]:
    """Each line as it stands, its line end, and its record with the untidiness taken out."""
    if text[-1:] == "\n" and text[0] not in " \t" and _is_tidy(text):
        lines = text.split("\n")
        lines.pop()
        return lines, ["\n"] * len(lines), lines
    parts = re.split(r"(\r*\n|\r)", text)
    lines, ends = parts[::2], [*parts[1::2], ""]
    if not lines[-1]:
        del lines[-1], ends[-1]
    records = []
    for line, full in enumerate(lines):
        lines[line] = full.rstrip("\t \x1a")
        if "\t" not in full[len(lines[line]) :]:
            lines[line] = full.rstrip("\x1a")
        ends[line] = full[len(lines[line]) :] + ends[line]
        record = lines[line].lstrip(BYTE_ORDER_MARK).strip(" \t")
        if not record.startswith("!!"):
            record = "\t".join(filter(None, (field.strip(" ") for field in record.split("\t"))))
        records.append(record)
    return lines, ends, records


def _is_tidy(text: str) -> bool:
    if "\r" in text or BYTE_ORDER_MARK in text or "\x1a" in text:
        return False
    return not (_STRAY_TAB.search(text) or _STRAY_SPACE.search(text))


def _why_not_humdrum(start: str) -> str:
    if start.startswith(("\udcff\udcfe", "\udcfe\udcff", "!\0", "*\0", "\0!", "\0*")):
        return "the text is UTF-16; save it as UTF-8"
    if start.startswith(("<", "PK\3\4", "MThd", "X:", "%")):
        return "not Humdrum; convert MusicXML, ABC or MIDI with tokern"
    return "not Humdrum: expected a record of ** names, such as **kern"
