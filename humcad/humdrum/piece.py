"""One piece as records, fields and spines.

Text is UTF-8 with stray bytes kept as surrogates, so that every byte can be written back. A track is a
spine with all its sub-spines, numbered from 0 in order of appearance. Lines count from 0.
"""

import re
from bisect import bisect_left
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, compress
from typing import NamedTuple

from humcad.humdrum import limits
from humcad.humdrum.errors import InputError
from humcad.humdrum.lines import split_lines
from humcad.humdrum.paths import PATH_TOKENS, Layout, Strand, check_width, columns_of, follow_paths
from humcad.lookups import Memo, cached_property, picker

SEGMENT = "!!!!SEGMENT:"

# A record's kind is its first character, but for these two.
DATA = "d"
GLOBAL = "g"
# Tables for `bytes.translate`, from a record's first character.
_IS_DATA = bytes(sign not in b"*=!" for sign in range(256))
_HAS_SIGN = bytes(sign in b"*=!" for sign in range(256))

# The start of a record with fields, as against a line of prose.
_MUSIC = r"(?:[=*]|![^!]|\.\s|[{(\[]*[0-9]+\.*(?:r|[A-Ga-g]+)[^a-z])"


class Block(NamedTuple):
    """Lines `start` to `stop` (exclusive) have one layout; the path record that ends it is the last."""

    start: int
    stop: int
    layout: Layout
    sources: list[int | None]


# A block's records of one kind: their lines, and the tokens of each column.
Table = tuple[list[int], list[Sequence[str]]]


class Piece:
    """A parsed piece.

    text    the whole of it, as it came
    lines   each record without its line end
    ends    each record's line end, with any trailing tabs
    kinds   each record's kind: DATA, GLOBAL, "*", "=" or "!"
    is_data 1 for each DATA record, else 0
    names   each track's exclusive interpretation, without the `**`
    order   the tracks from left to right
    blocks  the stretches between spine paths

    A stray line, such as prose in the heading, counts as GLOBAL; `strays` lists them.
    `mixed_barlines` are the lines of barline records that have other tokens too.
    """

    def __init__(self, text: str) -> None:
        self.text = text
        if len(text) > limits.LINES:
            _check_size(text)
        self.lines, self.ends, records = split_lines(text)
        if len(text) > limits.LINE_LENGTH and max(map(len, records)) > limits.LINE_LENGTH:
            line = next(n for n, record in enumerate(records) if len(record) > limits.LINE_LENGTH)
            raise InputError(f"line is longer than {limits.LINE_LENGTH:,} characters", line)
        self._records = _without_blanks(records)
        initials = "".join([record[0] for record in self._records]).encode("ascii", "replace")
        self.kinds = [DATA] * len(records)
        self.is_data = bytearray(initials.translate(_IS_DATA))
        self.names: list[str] = []
        self.order: list[int] = []
        self.blocks: list[Block] = []
        self.strays: list[int] = []
        self.mixed_barlines: list[int] = []
        self._skipped: list[InputError] = []
        self._lines_of: dict[str, list[int]] = {DATA: [], GLOBAL: [], "*": [], "=": [], "!": []}
        self._tables: dict[str, list[Table]] = {DATA: []}

        line = self._pass_comments(0)
        if line < len(records):
            self._open(line)
            line = self._pass_comments(self._read_spines(line, initials.translate(_HAS_SIGN)))
        if line < len(records):
            raise InputError("record after the end of all spines (*-)", line)
        if self.strays and not self.names:
            raise InputError(_why_not_humdrum(records[self.strays[0]]), self.strays[0])

    def _pass_comments(self, start: int) -> int:
        """The next line with fields, outside the spines."""
        stop = start
        for record in self._records[start:] if start else self._records:
            if record[:2] != "!!":
                if re.match(_MUSIC, record + "\n") if self.names else record.startswith("**"):
                    break
                self.strays.append(stop)
            stop += 1
        self.kinds[start:stop] = GLOBAL * (stop - start)
        self.is_data[start:stop] = bytes(stop - start)
        self._lines_of[GLOBAL] += range(start, stop)
        return stop

    def _read_spines(self, start: int, has_sign: bytes) -> int:
        """The line after their end. Data records, which most are, are left to be read a block at a time."""
        records, kinds, lines_of = self._records, self.kinds, self._lines_of
        width = len(self.order)
        plain_kinds = _plain_kinds(width)
        for line in compress(range(start, len(records)), has_sign[start:]):
            kind = plain_kinds[records[line]]
            if not kind:
                kind = self._check(line, width)
                if kind == DATA:
                    self.is_data[line] = True
                    continue
                if kind == "*" and not PATH_TOKENS.isdisjoint(self.row(line)):
                    width = self._turn(line)
                    plain_kinds = _plain_kinds(width)
            kinds[line] = kind
            lines_of[kind].append(line)
            if not width:
                return line + 1
        self._close_block(len(records))
        return len(records)

    def _check(self, line: int, width: int) -> str:
        """The kind of a record that starts with a sign, and may be of the wrong width or of mixed kinds."""
        row = self.row(line)
        if len(row) == width:
            return row[0][0] if _is_of_one_kind(self._records[line]) else self._mend(line)
        if not _is_comment(self._records[line]):
            self._close_block(line)
            raise self._wrong_width(line)
        self.strays.append(line)
        return GLOBAL

    def _close_block(self, stop: int) -> None:
        start, _, layout, sources = self.blocks[-1]
        self.blocks[-1] = Block(start, stop, layout, sources)
        lines, width = list(compress(range(start, stop), self.is_data[start:stop])), len(layout)
        columns = _columns(picker(lines)(self._records), width)
        if not columns:
            raise self._wrong_width(next(line for line in lines if len(self.row(line)) != width))
        self._lines_of[DATA] += lines
        self._tables[DATA].append((lines, columns))

    def _wrong_width(self, line: int) -> InputError:
        spines = len(self.blocks[-1].layout)
        return InputError(f"found {len(self.row(line))} fields where there are {spines} spines", line)

    def _mend(self, line: int) -> str:
        """The kind of a record whose fields disagree. A lone sign before notes is left to their reader."""
        row = self.row(line)
        kind = row[0][0]
        others = [field for field in row if field[0] != kind]
        has_note = any(field[0] not in "*=!." and re.match(_MUSIC, field + "\n") for field in others)
        if has_note and len(others) == len(row) - 1:
            return DATA
        if kind == "=":
            self.mixed_barlines.append(line)
        else:
            name = "an interpretation" if kind == "*" else "a comment"
            self._skipped.append(
                InputError(f"{others[0][:40]!r} is skipped: it is in {name} record", line, True)
            )
            if self._records is self.lines:
                self._records = self.lines.copy()
            self._records[line] = "\t".join(field if field[0] == kind else kind for field in row)
        return kind

    @property
    def warnings(self) -> list[InputError]:
        """One for each stray token, and for each run of stray lines."""
        if not self.strays:
            return self._skipped
        return self._skipped + [
            InputError(f"{self.lines[line][:40]!r} is skipped: a comment line starts with !!", line, True)
            for before, line in zip([-2, *self.strays], self.strays, strict=False)
            if line > before + 1
        ]

    def _open(self, line: int) -> None:
        """Start the spines at the `**` record."""
        try:
            names, layout = _read_opening(self._records[line])
        except InputError as error:
            raise InputError(error.cause, line) from None
        self.names, self.order = list(names), list(range(len(names)))
        self.blocks.append(Block(line, line, layout, [None] * len(names)))

    def _turn(self, line: int) -> int:
        """Follow a path record, and return the number of spines after it."""
        self._close_block(line + 1)
        layout, sources = follow_paths(self.blocks[-1].layout, self.row(line), self.names, line)
        if layout:
            self.blocks.append(Block(line + 1, line + 1, layout, sources))
        if None in sources:
            for column, source in enumerate(sources):
                if source is None:
                    self.order.insert(self.order.index(layout[column - 1].track) + 1, layout[column].track)
            self._name_new_spines(layout, line + 1)
        return len(layout)

    def _name_new_spines(self, layout: Layout, start: int) -> None:
        """From the next record with fields."""
        for line in range(start, len(self._records)):
            record, row = self._records[line], self.row(line)
            if record.startswith("!!") or (len(row) != len(layout) and _is_comment(record)):
                continue
            if len(row) != len(layout):
                raise self._wrong_width(line)
            for strand, field in zip(layout, row, strict=True):
                if not self.names[strand.track]:
                    if not field.startswith("**") or len(field) == 2:
                        raise InputError("the spine added by *+ has no ** name", line)
                    self.names[strand.track] = field[2:]
            return

    def row(self, line: int) -> list[str]:
        """A record's fields; empty for global comments and blank lines."""
        return [] if self.kinds[line] == GLOBAL else self._records[line].split("\t")

    @cached_property
    def rows(self) -> list[list[str]]:
        """Every `row`, for work that goes through the whole piece."""
        return list(map(self.row, range(len(self.kinds))))

    @cached_property
    def comments(self) -> list[str]:
        """The global ones, reference records among them."""
        records = self._records
        return [records[line] for line in self._lines_of[GLOBAL] if records[line][:2] == "!!"]

    def tracks(self, *names: str) -> list[int]:
        """The tracks with one of these names, from left to right."""
        return [track for track in self.order if self.names[track] in names]

    def lines_of(self, kind: str, block: Block | None = None) -> list[int]:
        lines = self._lines_of[kind]
        return lines[bisect_left(lines, block.start) : bisect_left(lines, block.stop)] if block else lines

    def remarks(self) -> list[int]:
        """The lines of the comments, local or global, that stand among the spines."""
        if not self.blocks:
            return []
        lines = self._lines_of[GLOBAL]
        first, stop = bisect_left(lines, self.blocks[0].start), bisect_left(lines, self.blocks[-1].stop)
        return sorted(lines[first:stop] + self._lines_of["!"])

    def tables(self, kind: str) -> list[Table]:
        """For each block, its records of one kind."""
        if kind not in self._tables:
            records, tables = self._records, self._tables.setdefault(kind, [])
            for block in self.blocks:
                lines = self.lines_of(kind, block) if len(self.blocks) > 1 else self._lines_of[kind]
                rows = [_ROWS[records[line]] for line in lines]
                tables.append((lines, list(zip(*rows, strict=True)) or [()] * len(block.layout)))
        return self._tables[kind]

    def spine(self, track: int, kind: str = DATA, leftmost: bool = False) -> tuple[list[int], list[str]]:
        """The lines and the non-null tokens of a track, in records of one kind. "*" gives interpretations."""
        null = "." if kind == DATA else kind
        found: list[int] = []
        tokens: list[str] = []
        for number, (lines, columns) in enumerate(self.tables(kind)):
            own = columns_of(self.blocks[number].layout, track)
            if len(own) > 1 and not leftmost:
                found += chain.from_iterable(zip(*[lines] * len(own), strict=True))
                tokens += chain.from_iterable(zip(*[columns[n] for n in own], strict=True))
            elif own:
                found += lines
                tokens += columns[own[0]]
        if null not in tokens:
            return found, tokens
        is_kept = [token != null for token in tokens]
        return list(compress(found, is_kept)), list(compress(tokens, is_kept))

    def tokens(self, track: int, kind: str = DATA, leftmost: bool = False) -> list[tuple[int, str]]:
        """The `spine` as (line, token) pairs."""
        return list(zip(*self.spine(track, kind, leftmost), strict=True))

    def widened(self, text: str, columns: list[list[str]]) -> "Piece":
        """The piece that `text` holds: this one with spines on its right, whose tokens are given by line.

        It shares what has been read of this one, which must have no warnings and open no spine with `*+`.
        """
        piece = object.__new__(Piece)
        vars(piece).update(vars(self), text=text)
        vars(piece).pop("rows", None)
        piece.lines, piece.ends, records = split_lines(text)
        piece._records = _without_blanks(records)
        tracks = range(len(self.names), len(self.names) + len(columns))
        piece.names = self.names + [column[self.blocks[0].start][2:] for column in columns]
        piece.order = [*self.order, *tracks]
        piece.blocks = []
        strands = tuple(Strand(track, 0) for track in tracks)
        comes_from: list[int | None] = [None] * len(columns)
        for start, stop, layout, sources in self.blocks:
            piece.blocks.append(Block(start, stop, layout + strands, sources + comes_from))
            comes_from = list(range(len(layout), len(layout) + len(columns)))
        added = ((lines, own, picker(lines)) for lines, own in self._tables[DATA])
        piece._tables = {DATA: [(lines, [*own, *map(pick, columns)]) for lines, own, pick in added]}
        return piece

    def reference(self, key: str) -> str | None:
        """The first `!!!KEY: value`, undecoded. `OTL` also finds `OTL@@DE` and `OTL1`."""
        prefix = "!!!" + key
        for comment in self.comments if prefix in self.text else ():
            if comment.startswith(prefix):
                suffix, colon, value = comment[len(prefix) :].partition(":")
                if colon and value.strip() and (not suffix or suffix[0] == "@" or suffix.isdigit()):
                    return value.strip()
        return None


@lru_cache(maxsize=64)
def _read_opening(record: str) -> tuple[tuple[str, ...], Layout]:
    """The spines' names and their layout, which the pieces of a collection share."""
    row = record.split("\t")
    if not all(field.startswith("**") and len(field) > 2 for field in row):
        raise InputError(_why_not_humdrum(row[0]))
    check_width(len(row))
    names = tuple(field[2:] for field in row)
    for name in names:
        if " " in name or "**" in name:
            separator = "spaces" if " " in name else repr(name.partition("**")[0][-1:])
            raise InputError(f"spines are separated by {separator}; Humdrum needs tabs")
    return names, tuple(Strand(track, 0) for track in range(len(row)))


@lru_cache(maxsize=16)
def _plain_kinds(width: int) -> Memo[str, str]:
    """The kind of each record with a sign, or "" if it needs a closer look. They recur in every piece."""

    def kind(record: str) -> str:
        if record[:2] == "!!":
            return GLOBAL
        row = record.split("\t")
        return (
            record[0] if len(row) == width and _is_of_one_kind(record) and PATH_TOKENS.isdisjoint(row) else ""
        )

    return Memo(kind, 2048)


# The same barlines and interpretations stand in piece after piece.
_ROWS = Memo[str, list[str]](lambda record: record.split("\t"), 2048)


def _without_blanks(records: list[str]) -> list[str]:
    return records if all(records) else [record or "!!" for record in records]


def _is_of_one_kind(record: str) -> bool:
    return record.count("\t") == record.count("\t" + record[0])


def _columns(records: list[str], width: int) -> list[Sequence[str]]:
    """None at all if a record has another width."""
    if width == 1:
        return [] if "\t" in "".join(records) else [records]
    # The records are split all at once, with a cell after each that shows where it ends.
    cells = ("\t\n\t".join(records) + "\t\n").split("\t") if records else []
    if cells[width :: width + 1] != ["\n"] * len(records) or len(cells) % (width + 1):
        return []
    return [cells[column :: width + 1] for column in range(width)]


def _is_comment(record: str) -> bool:
    """Such a record can be passed over, where its width is wrong, without changing the music."""
    return all(field[0] == "!" for field in record.split("\t"))


def _check_size(text: str) -> None:
    lines = max(text.count("\n"), text.count("\r"))
    if lines > limits.LINES:
        raise InputError(f"more than {limits.LINES:,} lines in one piece")
    if lines + text.count("\t") > limits.TOKENS:
        raise InputError(f"more than {limits.TOKENS:,} tokens in one piece")


def _why_not_humdrum(start: str) -> str:
    if start.startswith(("\udcff\udcfe", "\udcfe\udcff", "!\0", "*\0", "\0!", "\0*")):
        return "the text is UTF-16; save it as UTF-8"
    if start.startswith(("<", "PK\3\4", "MThd", "X:", "%")):
        return "not Humdrum; convert MusicXML, ABC or MIDI with tokern"
    return "not Humdrum: expected a record of ** names, such as **kern"
