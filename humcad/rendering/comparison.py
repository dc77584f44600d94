"""Tunes under each other in one key, line by line, with the notes that correspond in one column.

Verovio engraves each system as one bar of equal notes that only look like their values. The tunes' own
barlines, which need not fall together, and the bands behind corresponding notes are drawn over it.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, tostring

from humcad.analysis.catalogue.comparison import (
    Column,
    KeyShift,
    SungNote,
    SungTune,
    correspondences,
    systems,
)
from humcad.rendering.annotations import DETAIL, read_annotations
from humcad.rendering.engraver import Engraver
from humcad.rendering.lettering import TextRun, add_runs, runs_width, wrap
from humcad.rendering.picture import UNITS_PER_PIXEL, Layout, Picture, Strip, lay_out
from humcad.rendering.systems import MARGIN
from humcad.score.score import Score
from humcad.theory.keys import MODES
from humcad.theory.pitch import kern_pitch, pitch_class_name

MOST_TUNES = 26
SAME, CHANGED = "#56b4e9", "#e69f00"  # told apart with any colour vision; a change also has an outline
_LEGEND = {SAME: "the same pitch as in A", CHANGED: "in place of another pitch in A"}
_MODE_NAMES = {name[:3]: name for name in "ionian dorian phrygian lydian mixolydian aeolian locrian".split()}
_TEXT_SIZE = 340
_CLEF_ROOM, _NOTE_ROOM, _LETTER_ROOM = 3200, 620, 190
_BAND_LEFT, _BAND_WIDTH, _BAND_REACH = 70, 380, 200
_LOWEST_FOR_TREBLE = 57  # the median pitch, as a MIDI number
# From the breve down, with up to two dots.
_VALUES = {
    Fraction(2, 2**power) * (2 - Fraction(1, 2**dots)): str(2**power // 2) + "." * dots
    for power in range(9)
    for dots in range(3)
}

Notes = list[SungNote | None]


class NamedTune(NamedTuple):
    name: str
    title: str
    tune: SungTune


def draw_comparison(songs: Sequence[NamedTune], engraver: Engraver, pixels: int) -> Picture:
    """The others are aligned with the first, and brought into its key."""
    tunes = [song.tune for song in songs]
    matches = list(correspondences(tunes[0], tunes[1:]))
    intervals = [KeyShift(0, 0), *(match.interval for match in matches)]
    moved = [[note.moved(by) for note in tune.notes] for tune, by in zip(tunes, intervals, strict=True)]
    width = pixels * UNITS_PER_PIXEL
    remarks = [f"in {_key_name(tunes[0])}"]
    for match, notes in zip(matches, moved[1:], strict=True):
        same = sum(moved[0][own].midi == notes[other].midi for own, other in match.pairs)
        remarks.append(f"{_transposition(match.interval)}; {same} of its {len(notes)} notes are as in A")
    whole = Layout([_heading(songs, remarks, width)], {}, set())
    for columns in systems(tunes, matches):
        for piece in _wrapped([_notes(column, moved) for column in columns], width):
            score = Score.from_text(_humdrum(piece, tunes[0]))
            (layout,) = lay_out(score, read_annotations(score), engraver, [pixels])
            whole.strips.append(_marked(layout.strips[1], piece))
            whole.glyphs.update(layout.glyphs)
            whole.fonts.update(layout.fonts)
    return whole.picture()


def _notes(column: Column, tunes: list[list[SungNote]]) -> Notes:
    return [None if place is None else notes[place] for place, notes in zip(column, tunes, strict=True)]


def _letter(row: int) -> str:
    return chr(ord("A") + row)


def _key_name(tune: SungTune) -> str:
    tonic = pitch_class_name(tune.key.tonic, flat="♭").replace("#", "♯")
    return f"{tonic} {_MODE_NAMES.get(tune.key.mode, tune.key.mode)}"


def _transposition(interval: KeyShift) -> str:
    size = abs(interval.semitones)
    way = "up" if interval.semitones > 0 else "down"
    return f"moved {way} {size} semitone{'s' * (size > 1)}" if size else "at its own pitch"


def _wrapped(columns: list[Notes], width: int) -> Iterator[list[Notes]]:
    """A line that is too long for the page, in equal parts."""
    longest = (max(len(note.syllable) for note in column if note) for column in columns)
    needed = sum(max(_NOTE_ROOM, _LETTER_ROOM * (letters + 1)) for letters in longest)
    parts = min(needed // (width - _CLEF_ROOM) + 1, len(columns))
    for start, stop in pairwise(len(columns) * part // parts for part in range(parts + 1)):
        yield columns[start:stop]


def _humdrum(columns: list[Notes], first: SungTune) -> str:
    """The lowest staff is the leftmost spine. A tune that has no note here has no staff."""
    pitches = sorted(note.midi for note in first.notes)
    clef = "*clefG2" if pitches[len(pitches) // 2] >= _LOWEST_FOR_TREBLE else "*clefF4"
    sharps = max(-7, min(first.key.tonic - MODES[first.key.mode], 7))
    order = range(6, 6 + sharps) if sharps > 0 else range(-2, -2 + sharps, -1)
    signature = f"*k[{''.join(pitch_class_name(fifths).lower() for fifths in order)}]"
    spines = []
    for notes in reversed(list(filter(any, zip(*columns, strict=True)))):
        spines.append(
            ["**kern", clef, signature, *(token for note in notes for token in _tokens(note)), "*-"]
        )
        if any(note and note.syllable for note in notes):
            words = (token for note in notes for token in ("!", _syllable(note)))
            spines.append(["**text", "*", "*", *words, "*-"])
    return "".join("\t".join(record) + "\n" for record in zip(*spines, strict=True))


def _tokens(note: SungNote | None) -> tuple[str, str]:
    """A triplet has the sign of the next longer plain value, and a tied length that of the next shorter."""
    if not note:
        return "!", "4ryy"
    length = note.length * Fraction(3, 2) if note.length.denominator % 3 == 0 else note.length
    value = _VALUES[max((each for each in _VALUES if each <= length), default=min(_VALUES))]
    return f"!LO:N:vis={value}", "4" + kern_pitch(note.step, note.alter)


def _syllable(note: SungNote | None) -> str:
    """With a hyphen that is only a letter, since verovio would stretch a real one over the gaps."""
    return (note.syllable.lstrip("!*=.").replace("-", "\u2010") if note else "") or "."


def _marked(strip: Strip, columns: list[Notes]) -> Strip:
    behind, over = Element("g"), Element("g")
    places = [x for _, x in strip.moments]
    rows = [row for row, notes in enumerate(zip(*columns, strict=True)) if any(notes)]
    for row, (top, bottom) in zip(rows, sorted(strip.staves.values()), strict=True):
        notes = [column[row] for column in columns]
        bars = [str(note.bar) for note in notes if note][:1]
        label = SubElement(over, "text", x=str(-MARGIN + 60), y=str((top + bottom + _TEXT_SIZE) // 2 - 50))
        add_runs(label, [TextRun(_letter(row), "bold")], _TEXT_SIZE)
        for bar in bars:
            number = SubElement(over, "text", x="700", y=str(top - 150), fill=DETAIL)
            add_runs(number, [TextRun(bar, "italic")], _TEXT_SIZE * 3 // 4)
        for place, (x, note, column) in enumerate(zip(places, notes, columns, strict=True)):
            if note and note.opens_bar and any(notes[:place]):
                left = x - min(_BAND_LEFT + 190, (x - places[place - 1]) // 2 - _BAND_LEFT)
                SubElement(over, "path", {"d": f"M{left} {top}V{bottom}", "stroke-width": "24"})
            if colour := _colour(column, row):
                _add_band(behind, colour, x - _BAND_LEFT, top - _BAND_REACH, bottom - top + 2 * _BAND_REACH)
    left, top, width, height = strip.box
    body = tostring(behind, "unicode") + strip.body + tostring(over, "unicode")
    return strip._replace(box=(left, top - MARGIN, width, height + MARGIN), body=body)


def _colour(column: Notes, row: int) -> str | None:
    """A note of the first tune is marked as the same if any other tune has it."""
    model, *others = column
    compared = [note for note in (others if row == 0 else [column[row]]) if note]
    if not model or not compared:
        return None
    return SAME if any(note.midi == model.midi for note in compared) else CHANGED


def _add_band(parent: Element, colour: str, x: int, y: int, height: int) -> None:
    place = {"x": x, "y": y, "width": _BAND_WIDTH, "height": height, "rx": 90}
    paint = {"fill": colour, "color": colour, "fill-opacity": 0.28, "stroke-width": 24 * (colour == CHANGED)}
    SubElement(parent, "rect", {name: str(value) for name, value in (place | paint).items()})


def _heading(songs: Sequence[NamedTune], remarks: list[str], width: int) -> Strip:
    root, bottom = Element("g"), MARGIN // 2
    for row, (song, remark) in enumerate(zip(songs, remarks, strict=True)):
        called = song.name if song.title in ("", song.name) else f"{song.title} ({song.name})"
        for number, line in enumerate(wrap(f"{called}, {remark}", width - 3 * MARGIN, _TEXT_SIZE, False)):
            bottom += _TEXT_SIZE * 4 // 3
            if not number:
                add_runs(
                    SubElement(root, "text", x="0", y=str(bottom)),
                    [TextRun(_letter(row), "bold")],
                    _TEXT_SIZE,
                )
            add_runs(SubElement(root, "text", x=str(MARGIN), y=str(bottom)), [TextRun(line)], _TEXT_SIZE)
    x = width
    for colour, meaning in _LEGEND.items():
        needed = _BAND_WIDTH + runs_width([TextRun(meaning)], _TEXT_SIZE) + MARGIN
        if x + needed > width - MARGIN:
            x, bottom = 0, bottom + _TEXT_SIZE * 5 // 3
        _add_band(root, colour, x, bottom - _TEXT_SIZE + 50, _TEXT_SIZE)
        text = SubElement(root, "text", x=str(x + MARGIN), y=str(bottom), fill=DETAIL)
        add_runs(text, [TextRun(meaning)], _TEXT_SIZE)
        x += needed
    return Strip((-MARGIN, 0, width, bottom + _TEXT_SIZE), tostring(root, "unicode"), {}, (0, 0), [], {})
