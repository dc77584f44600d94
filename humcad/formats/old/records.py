"""A sheet laid out as Humdrum records: the lowest staff on the left, one line for each moment."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Mapping
from fractions import Fraction
from itertools import groupby, zip_longest

from humcad.formats.old.barlines import barline_token, sections
from humcad.formats.old.sheet import Cell, Transcription, VerseKey, WrittenStaff

_RECORD_ORDER = ("*ITr", "*clef", "*k[", "*met", "*MM", "*M", "*")
_LINE_ORDER = ("*clef", "*ITr", "*k[", "*", "*M", "*met", "*MM")

# A time, and how many grace notes before it: -2, -1, then 0 for the notes that take time.
Moment = tuple[Fraction, int]


class _Columns:
    """A staff's spines: its layers, then its verses, then its dynamics."""

    def __init__(self, staff: WrittenStaff, number: int) -> None:
        self.staff, self.number = staff, number
        events = (event for cell in staff.cells for layer in cell.layers for event in layer)
        self.verses: list[VerseKey] = sorted({verse for event in events for verse in event.syllables})
        self.has_dynamics = any(cell.dynamics for cell in staff.cells)
        self.names = ["**text"] * len(self.verses) + ["**dynam"] * self.has_dynamics
        self.layers = 1

    def data(self, cell: Cell) -> dict[Moment, list[str]]:
        rows: dict[Moment, list[str]] = defaultdict(lambda: ["."] * (self.layers + len(self.names)))
        for column, layer in enumerate(cell.layers):
            time, ahead = None, 0
            for event in reversed(layer):
                ahead = 0 if event.length else ahead - 1 if event.onset == time else -1
                time = event.onset
                row = rows[time, ahead]
                row[column] = event.token
                for verse, text in event.syllables.items():
                    row[self.layers + self.verses.index(verse)] = text
        for time, marks in cell.dynamics.items():
            rows[time, 0][-1] = " ".join(marks)
        return rows


class _Writer:
    def __init__(self, sheet: Transcription) -> None:
        self.staves = [_Columns(staff, number) for number, staff in enumerate(sheet.staves, 1)][::-1]
        self.lines: list[str] = []

    def write(self, fields: Callable[[_Columns], list[str]]) -> None:
        self.lines.append("\t".join(field for staff in self.staves for field in fields(staff)))

    def everywhere(self, token: str) -> None:
        self.write(lambda staff: [token] * (staff.layers + len(staff.names)))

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
        return [f"*staff{staff.number}"] * (1 + len(staff.verses)) + [
            "*staff" + "/".join(part)
        ] * staff.has_dynamics

    def path(self, staff: _Columns, tokens: list[str], layers: int) -> None:
        """One staff at a time, since neighbouring joins would run together."""
        own = ["*"] * (staff.layers - len(tokens)) + tokens
        self.write(lambda other: (own if other is staff else ["*"] * other.layers) + ["*"] * len(other.names))
        staff.layers = layers

    def join(self, index: int | None) -> None:
        for staff in self.staves:
            layers = 1 if index is None else len(staff.staff.cells[index].layers)
            if layers < staff.layers:
                self.path(staff, ["*v"] * (staff.layers - layers + 1), layers)

    def split(self, index: int) -> None:
        for staff in self.staves:
            while staff.layers < len(staff.staff.cells[index].layers):
                self.path(staff, ["*^"], staff.layers + 1)

    def interpretations(self, index: int, time: Fraction) -> None:
        lines: dict[str, dict[_Columns, str]] = defaultdict(dict)
        for staff in self.staves:
            for at, record in staff.staff.cells[index].records:
                if at == time:
                    lines[next(filter(record.startswith, _RECORD_ORDER))][staff] = record
        for kind in sorted(lines, key=_LINE_ORDER.index):
            self.in_kern(lines[kind])

    def music(self, index: int) -> None:
        cells = {staff: staff.staff.cells[index] for staff in self.staves}
        rows = {staff: staff.data(cell) for staff, cell in cells.items()}
        comments = self._comments(cells)
        changes = sorted({time for cell in cells.values() for time, _ in cell.records if time}, reverse=True)
        for moment in sorted({moment for own in rows.values() for moment in own}):
            while changes and changes[-1] <= moment[0]:
                self.interpretations(index, changes.pop())
            here = {} if moment[1] else comments.get(moment[0], {})
            for line in zip_longest(*here.values(), fillvalue="!"):
                self.in_kern(dict(zip(here, line, strict=True)))
            self.lines.append("\t".join(field for own in rows.values() for field in own[moment]))
        while changes:
            self.interpretations(index, changes.pop())

    @staticmethod
    def _comments(cells: dict[_Columns, Cell]) -> dict[Fraction, dict[_Columns, list[str]]]:
        """Each comment at the next note of its staff's first layer, else at the last."""
        found: dict[Fraction, dict[_Columns, list[str]]] = defaultdict(dict)
        for staff, cell in cells.items():
            for time, comment in cell.comments:
                onsets = [event.onset for event in cell.layers[0] if event.length]
                onset = onsets[min(bisect_left(onsets, time), len(onsets) - 1)]
                found[onset].setdefault(staff, []).append(comment)
        return found


def _braces(sheet: Transcription) -> list[str]:
    """The record that tells Verovio which staves of an ensemble are one keyboard's."""
    numbered = groupby(enumerate(sheet.staves, 1), key=lambda pair: pair[1].part)
    parts = [",".join(f"s{number}" for number, _ in staves) for _, staves in numbered]
    if len(parts) in (1, len(sheet.staves)):
        return []
    return ["!!!system-decoration: " + ",".join(f"{{({part})}}" if "," in part else part for part in parts)]


def write_sheet(sheet: Transcription) -> str:
    writer = _Writer(sheet)
    writer.lines += [f"!!!{code}: {value}" for code, value in sheet.references]
    writer.lines += _braces(sheet)
    writer.heading()
    bars = sheet.bars
    labels, lists = sections(bars)
    for record in lists:
        writer.everywhere(record)
    for index, bar in enumerate(bars):
        if index:
            writer.join(index)
            writer.everywhere(barline_token(bars[index - 1], bar))
        if index in labels:
            writer.everywhere(labels[index])
        writer.interpretations(index, Fraction(0))
        # An upbeat numbered 0 needs no barline: it is what comes before bar 1.
        if not index and (bar.left or bar.number not in ("", "0") or [b.number for b in bars[1:2]] > ["1"]):
            writer.everywhere(barline_token(None, bar))
        writer.split(index)
        writer.music(index)
    writer.join(None)
    if bars:
        writer.everywhere(barline_token(bars[-1], None))
    writer.everywhere("*-")
    return "".join(line + "\n" for line in writer.lines)
