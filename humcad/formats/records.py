"""A sheet laid out as Humdrum records: the lowest staff on the left, one line for each moment."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Mapping
from itertools import accumulate, groupby, zip_longest

from humcad.formats.barlines import Sections, barline_token, sections, with_jumps
from humcad.formats.notation import CROTCHET
from humcad.formats.sheet import Cell, Transcription, WrittenStaff
from humcad.humdrum import limits
from humcad.humdrum.errors import InputError
from humcad.score.repeats import DA_CAPO, DAL_SEGNO, TO_CODA, direction_kind, leads_to_refrain
from humcad.score.score import Score

_RECORD_ORDER = ("*ITr", "*clef", "*k[", "*met", "*MM", "*M", "*")
_LINE_ORDER = ("*clef", "*ITr", "*k[", "*", "*M", "*met", "*MM")
_SIDE_SPINES = ("**dynam", "**fb", "**mxhm")
# The grace notes before a note get the ticks before it, which no other note can have.
_GRACE_TICKS = 1 << 32
_MOST_PASSAGES = 1000
_BARLINE = -_GRACE_TICKS


class _Columns:
    """A staff's spines: its layers, then its verses, then its dynamics, figures and chord symbols."""

    def __init__(self, staff: WrittenStaff, number: int) -> None:
        self.staff, self.number = staff, number
        self.verses = {verse: place for place, verse in enumerate(sorted(staff.verses))}
        used = {name for cell in staff.cells for name in cell.beside}
        self.names = ["**text"] * len(self.verses) + [name for name in _SIDE_SPINES if name in used]
        self.layers = 1

    def fill(self, rows: dict[int, list[str]], first: int, cell: Cell) -> None:
        """Put the cell's tokens into the row of each moment, from column `first` on."""
        texts = first + self.layers
        for column, layer in enumerate(cell.layers, first):
            time, moment = -1, 0
            for onset, length, token, syllables in reversed(layer):
                moment = onset if length else moment - 1 if onset == time else onset - 1
                time = onset
                row = rows[moment]
                row[column] = token
                if syllables:
                    for verse, text in syllables.items():
                        row[texts + self.verses[verse]] = text
        for name, tokens in cell.beside.items():
            for time, own in tokens.items():
                rows[time][texts + self.names.index(name)] = " ".join(dict.fromkeys(own))


class _Writer:
    def __init__(self, sheet: Transcription) -> None:
        self.staves = [_Columns(staff, number) for number, staff in enumerate(sheet.staves, 1)][::-1]
        self.lines: list[str] = []
        self.size = 0
        self.width = sum(1 + len(staff.names) for staff in self.staves)
        self.before_barline: dict[_Columns, list[str]] = {}
        self._check_size()

    def _check_size(self, lines: int = 0) -> None:
        if self.width > limits.SPINES:
            raise InputError(f"as **kern it would have more than {limits.SPINES:,} spines")
        if (len(self.lines) + lines) * self.width > limits.TOKENS:
            raise InputError(f"as **kern it would have more than {limits.TOKENS:,} tokens")

    def write(self, fields: Callable[[_Columns], list[str]]) -> None:
        self.lines.append("\t".join(field for staff in self.staves for field in fields(staff)))

    def everywhere(self, token: str) -> None:
        self.size += len(token) * self.width
        if self.size > limits.PIECE_BYTES:
            raise InputError(f"as **kern it would be larger than {limits.PIECE_BYTES >> 20} MB")
        self.lines.append("\t".join([token] * self.width))

    def in_kern(self, tokens: Mapping[_Columns, str]) -> None:
        """An interpretation goes to each layer of its staff, and a comment to the first."""
        null = next(iter(tokens.values()))[0]

        def fields(staff: _Columns) -> list[str]:
            token = tokens.get(staff, null)
            return [token] + [token if null == "*" else null] * (staff.layers - 1) + [null] * len(staff.names)

        self.write(fields)

    def heading(self) -> None:
        self.write(lambda staff: ["**kern", *staff.names])
        self.write(lambda staff: [f"*part{staff.staff.part}"] * (1 + len(staff.names)))
        self.write(self._staff_numbers)
        names = {staff: '*I"' + staff.staff.name for staff in self.staves if staff.staff.name}
        short = {staff: "*I'" + staff.staff.abbreviation for staff in self.staves if staff.staff.abbreviation}
        for tokens in filter(None, (names, short)):
            self.in_kern(tokens)

    def _staff_numbers(self, staff: _Columns) -> list[str]:
        part = [str(other.number) for other in self.staves[::-1] if other.staff.part == staff.staff.part]
        own, shared = f"*staff{staff.number}", "*staff" + "/".join(part)
        return [own, *(shared if name == "**dynam" else own for name in staff.names)]

    def path(self, staff: _Columns, tokens: list[str], layers: int) -> None:
        """One staff at a time, since neighbouring joins would run together."""
        own = ["*"] * (staff.layers - len(tokens)) + tokens
        self.write(lambda other: (own if other is staff else ["*"] * other.layers) + ["*"] * len(other.names))
        self.width += layers - staff.layers
        staff.layers = layers
        self._check_size()

    def join(self, index: int | None) -> None:
        for staff in self.staves:
            layers = 1 if index is None else len(staff.staff.cells[index].layers)
            if layers < staff.layers:
                self.path(staff, ["*v"] * (staff.layers - layers + 1), layers)

    def split(self, index: int) -> None:
        for staff in self.staves:
            while staff.layers < len(staff.staff.cells[index].layers):
                self.path(staff, ["*^"], staff.layers + 1)

    def changes(self, index: int) -> dict[int, dict[str, dict[_Columns, str]]]:
        """A bar's interpretations by time, kind and staff. Of several, the last counts."""
        found: dict[int, dict[str, dict[_Columns, str]]] = {}
        for staff in self.staves:
            for time, record in staff.staff.cells[index].records:
                kind = next(filter(record.startswith, _RECORD_ORDER))
                found.setdefault(time, {}).setdefault(kind, {})[staff] = record
        return found

    def interpretations(self, lines: dict[str, dict[_Columns, str]]) -> None:
        for kind in sorted(lines, key=_LINE_ORDER.index):
            self.in_kern(lines[kind])

    def music(self, index: int, changes: dict[int, dict[str, dict[_Columns, str]]]) -> None:
        self._check_size(max(len(layer) for one in self.staves for layer in one.staff.cells[index].layers))
        rows: dict[int, list[str]] = defaultdict((["."] * self.width).copy)
        comments: dict[int, dict[_Columns, list[str]]] = {}
        first = 0
        for staff in self.staves:
            cell = staff.staff.cells[index]
            staff.fill(rows, first, cell)
            self._check_size(len(rows))
            first += staff.layers + len(staff.names)
            # A comment goes at the next note of its staff's first layer, else at the last or at the barline.
            onsets = [onset for onset, length, _, _ in cell.layers[0] if length] if cell.comments else []
            for time, comment in cell.comments:
                onset = onsets[min(bisect_left(onsets, time), len(onsets) - 1)]
                at_barline = time >= sum(cell.layers[0][-1][:2])
                comments.setdefault(_BARLINE if at_barline else onset, {}).setdefault(staff, []).append(
                    comment
                )
        times = sorted(changes, reverse=True)
        for moment in sorted(rows):
            while times and times[-1] <= moment + _GRACE_TICKS:
                self.interpretations(changes[times.pop()])
            if comments and moment in comments:
                self.comments(comments[moment])
            self.lines.append("\t".join(rows[moment]))
        while times:
            self.interpretations(changes[times.pop()])
        self.before_barline = comments.get(_BARLINE, {})

    def comments(self, own: dict[_Columns, list[str]]) -> None:
        for line in zip_longest(*own.values(), fillvalue="!"):
            self.in_kern(dict(zip(own, line, strict=True)))

    def barline(self, token: str) -> None:
        self.comments(self.before_barline)
        self.everywhere(token)


def _braces(sheet: Transcription) -> list[str]:
    """The record that tells Verovio which staves of an ensemble are one keyboard's."""
    numbered = groupby(enumerate(sheet.staves, 1), key=lambda pair: pair[1].part)
    parts = [",".join(f"s{number}" for number, _ in staves) for _, staves in numbered]
    if len(parts) in (1, len(sheet.staves)):
        return []
    return ["!!!system-decoration: " + ",".join(f"{{({part})}}" if "," in part else part for part in parts)]


def write_sheet(sheet: Transcription) -> str:
    form = sections(sheet.bars, sheet.part_order)
    text = _laid_out(sheet, form)
    words = (comment for staff in sheet.staves for cell in staff.cells for _, comment in cell.comments)
    texts = {one.partition("t=")[2] for one in words}
    if any(direction_kind(one) in (DA_CAPO, DAL_SEGNO, TO_CODA) or leads_to_refrain(one) for one in texts):
        return _listing_jumps(sheet, form, text)
    return text


def _listing_jumps(sheet: Transcription, form: Sections, text: str) -> str:
    """The commands follow a printed D.C. or D.S., but `thru` needs it in the list of sections."""
    score = Score.from_text(text)
    lengths = (sum(cell.layers[0][-1][:2]) for cell in sheet.staves[0].cells)
    places = {time * score.resolution: bar for bar, time in enumerate(accumulate(lengths, initial=0))}
    times = [time * CROTCHET for passage in score.performance for time in passage]
    if len(times) > _MOST_PASSAGES or len(times) == 2 or not all(time in places for time in times):
        return text
    bars = [places[time] for time in times]
    listed = _laid_out(
        sheet, with_jumps(form, len(sheet.bars), list(zip(bars[::2], bars[1::2], strict=True)))
    )
    return listed if Score.from_text(listed).performance == score.performance else text


def _laid_out(sheet: Transcription, form: Sections) -> str:
    writer = _Writer(sheet)
    writer.lines += [f"!!!{code}: {value}" for code, value in sheet.references]
    writer.lines += _braces(sheet)
    writer.heading()
    bars = sheet.bars
    # Without the lists, the commands go by the repeat signs.
    if form.labels and (len(",".join(form.played)) + 10) * writer.width < limits.LINE_LENGTH:
        writer.everywhere(f"*>[{','.join(form.played)}]")
        writer.everywhere(f"*>norep[{','.join(form.once)}]")
    for index, bar in enumerate(bars):
        if index:
            writer.join(index)
            writer.barline(barline_token(bars[index - 1], bar))
        if index in form.labels:
            writer.everywhere("*>" + form.labels[index])
        changes = writer.changes(index)
        writer.interpretations(changes.pop(0, {}))
        # An upbeat numbered 0 needs no barline: it is what comes before bar 1.
        if not index and (bar.left or bar.number not in ("", "0") or [b.number for b in bars[1:2]] > ["1"]):
            writer.barline(barline_token(None, bar))
        writer.split(index)
        writer.music(index, changes)
    writer.join(None)
    if bars:
        writer.barline(barline_token(bars[-1], None))
    writer.everywhere("*-")
    return "\n".join(writer.lines) + "\n"
