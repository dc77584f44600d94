"""An analyst's Renaissance cadences: the tokens of `**cadence`, or a table of verse lines."""

import re
from pathlib import Path
from typing import NamedTuple

from humcad.analysis.cadences.cadences import written_cadences
from humcad.analysis.cadences.renaissance.clausula import KIND_NAMES, PHRYGIAN, PLAGAL
from humcad.analysis.cadences.renaissance.find import describe_written
from humcad.analysis.counterpoint.lines import pulse_of
from humcad.analysis.counterpoint.parts import part_names
from humcad.humdrum.errors import InputError
from humcad.score.score import Score
from humcad.theory.pitch import FIFTHS, LETTERS
from humcad.training.groups import piece_id, read_rows
from humcad.training.renaissance.pairing import AUTHENTIC_KINDS, CadenceLabel

_BARS_BEFORE, _BARS_AFTER = 2, 1
_TONE = re.compile(r"([A-G])([b♭-]?)([#♯]?)")
_KINDS = {"phrygian": (PHRYGIAN,), "plagal": (PLAGAL,)} | {kind.lower(): (kind,) for kind in KIND_NAMES}


def spine_labels(score: Score) -> list[CadenceLabel]:
    """The tone and roles of each are those that the notes have there."""
    written = [(c.line, c.type, None) for c in written_cadences(score) if c.type in KIND_NAMES]
    pulse = round(pulse_of(score))
    return [
        CadenceLabel(
            cadence.tick - pulse,
            cadence.tick + pulse + 1,
            range(cadence.tick, cadence.tick + 1),
            cadence.type,
            (cadence.type,),
            cadence.fifths,
            cadence.cantizans.part if cadence.cantizans else None,
            cadence.tenorizans.part if cadence.tenorizans else None,
        )
        for cadence in describe_written(score, written)
    ]


class _TabulatedLine(NamedTuple):
    last_bar: int
    cadence: str
    fifths: int | None
    parts: tuple[str, str]


class LineTable:
    """A row for each line of verse: `piece`, `last_bar`, `cadence`, `tone`, and perhaps two of the roles."""

    def __init__(self, path: str | Path) -> None:
        self.lines: dict[str, list[_TabulatedLine]] = {}
        for number, row in read_rows(path, ("piece", "last_bar", "cadence", "tone")):
            piece = piece_id(row.get("piece", "")).casefold()
            self.lines.setdefault(piece, []).append(_read_line(row, f"{path}:{number}"))

    def labels(self, name: str, score: Score) -> list[CadenceLabel]:
        """A line without a cadence counts only where no labelled one ends with it, as a repeat's does."""
        lines = self.lines.get(piece_id(name).casefold(), [])
        labelled = {line.last_bar for line in lines if line.cadence}
        others = {line.last_bar: line for line in lines if line.last_bar not in labelled}
        parts = {name.casefold(): part for part, name in enumerate(part_names(score))}
        return [_label(line, score, parts) for line in (*(x for x in lines if x.cadence), *others.values())]


def _read_line(row: dict[str, str], place: str) -> _TabulatedLine:
    bar, cadence, tone = (row.get(column, "") for column in ("last_bar", "cadence", "tone"))
    if not re.fullmatch(r"[0-9]{1,9}", bar):
        raise InputError(f"{place}: last_bar is a bar number, not {bar[:40]!r}")
    match = _TONE.fullmatch(tone[:1].upper() + tone[1:])
    if cadence and not match:
        raise InputError(f"{place}: a cadence needs a tone such as G or Bb, not {tone[:40]!r}")
    fifths = FIFTHS[LETTERS.index(match[1])] + 7 * (len(match[3]) - len(match[2])) if match else None
    return _TabulatedLine(int(bar), cadence, fifths, (row.get("cantizans", ""), row.get("tenorizans", "")))


def _label(line: _TabulatedLine, score: Score, parts: dict[str, int]) -> CadenceLabel:
    def ticks(first: int, last: int) -> range:
        bars = [bar for bar in score.bars if first <= bar.number - line.last_bar <= last]
        return range(bars[0].start, bars[-1].end) if bars else range(0)

    if not line.cadence:
        near = ticks(-1, 0)
        return CadenceLabel(near.start, near.stop, near)
    near = ticks(-_BARS_BEFORE, _BARS_AFTER)
    kinds = _KINDS.get(line.cadence.lower(), AUTHENTIC_KINDS)
    cantizans, tenorizans = (parts.get(name.casefold()) for name in line.parts)
    return CadenceLabel(
        near.start, near.stop, ticks(0, 0), line.cadence, kinds, line.fifths, cantizans, tenorizans
    )
