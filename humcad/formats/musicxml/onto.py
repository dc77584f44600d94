"""Putting the analyses into the user's own MusicXML. Text is only inserted, so its layout stays as it is."""

import codecs
import re
from bisect import bisect_right
from collections import Counter
from fractions import Fraction
from itertools import accumulate
from typing import NamedTuple
from xml.parsers import expat

from humcad.formats.edition.labels import analysis_labels, phrase_brackets
from humcad.formats.edition.markup import markup
from humcad.formats.musicxml.directions import PlacedSign, bracket_signs, label_signs, locate
from humcad.humdrum.errors import InputError
from humcad.score.score import Score

# It marks what an earlier run put in, which a later one replaces.
_OWN = re.compile(r"<!--humcad--><(harmony|direction)\b.*?</\1>")


class _Anchor(NamedTuple):
    """A place in the text before which a sign may go, and the crotchets into the measure there."""

    time: Fraction
    staff: int
    byte: int
    divisions: Fraction


class _SourceMeasure:
    """The last anchor is the measure's end."""

    def __init__(self) -> None:
        self.anchors: list[_Anchor] = []
        self.length = Fraction(0)
        self.nominal = Fraction(4)


def write_onto(score: Score, own: Score, source: bytes) -> bytes:
    """`source` is the MusicXML, and `own` its notes as tokern reads them."""
    _check_same_notes(score, own)
    encoding = encoding_of(source)
    text = _OWN.sub("", source.decode(encoding)).encode()
    walk = _MeasureWalk(text)
    lengths = [
        max(each.length for each in column) or column[0].nominal for column in zip(*walk.parts, strict=False)
    ]
    starts = list(accumulate(lengths, initial=Fraction(0)))
    if not walk.parts or starts[-1] != Fraction(own.end, own.resolution):
        raise InputError("--onto needs a partwise MusicXML score whose parts have bars of the same lengths")
    staves = [(part, staff + 1) for part, count in enumerate(walk.staves) for staff in range(count)][::-1]
    insertions = []
    signs = [*label_signs(analysis_labels(score)), *bracket_signs(phrase_brackets(score))]
    for sign in sorted(signs, key=lambda sign: (sign.tick, not sign.closes)):
        part, staff = staves[sign.part if len(staves) == len(score.parts) else -bool(sign.part)]
        time = Fraction(sign.tick, score.resolution)
        index = min(bisect_right(starts, time), len(lengths)) - 1
        index -= sign.closes and starts[index] == time and index > 0
        insertions.append(_insertion(sign, walk.parts[part][index], time - starts[index], staff))
    pieces, done = [], 0
    for byte, addition in sorted(insertions, key=lambda insertion: insertion[0]):
        pieces += [text[done:byte].decode(), addition]
        done = byte
    return ("".join(pieces) + text[done:].decode()).encode(encoding, "xmlcharrefreplace")


def _insertion(sign: PlacedSign, measure: _SourceMeasure, time: Fraction, staff: int) -> tuple[int, str]:
    """Before a note that starts with it, on its own staff if there is one; else after an earlier note."""
    earlier = [anchor for anchor in measure.anchors if anchor.time <= time] or measure.anchors[:1]
    anchor = max(earlier, key=lambda anchor: (anchor.time, anchor.staff == staff, -anchor.byte))
    offset = float((time - anchor.time) * anchor.divisions)
    return anchor.byte, "<!--humcad-->" + markup(locate(sign.element, offset, staff))


def _check_same_notes(score: Score, own: Score) -> None:
    ours, theirs = _notes(score), _notes(own)
    if differing := (ours - theirs) + (theirs - ours):
        bar, beat = score.position(min(int(min(differing)[0] * score.resolution), score.end))
        raise InputError(f"the score given to --onto has other notes, first in bar {bar} on beat {beat:g}")


def _notes(score: Score) -> Counter[tuple[Fraction, Fraction, int]]:
    notes, crotchet = score.note_table, score.resolution
    spans = zip(notes.onset, notes.end, notes.midi, strict=True)
    return Counter((Fraction(onset, crotchet), Fraction(end, crotchet), midi) for onset, end, midi in spans)


def encoding_of(source: bytes) -> str:
    """One that keeps a byte-order mark as a character, so that it is written back as it came."""
    if source.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16-le" if source.startswith(codecs.BOM_UTF16_LE) else "utf-16-be"
    declared = re.match(rb"<\?xml[^>]*encoding=[\"']([\w.-]+)", source)
    return declared[1].decode() if declared else "utf-8"


class _MeasureWalk:
    """Follows MusicXML's cursor through each measure. The text has passed the reader's checks."""

    def __init__(self, text: bytes) -> None:
        self.parts: list[list[_SourceMeasure]] = []
        self.staves: list[int] = []
        self._path: list[str] = []
        self._fields: dict[str, str] = {}
        self._divisions, self._time, self._nominal = Fraction(1), Fraction(0), Fraction(4)
        self._start = 0
        self._parser = expat.ParserCreate("utf-8")
        self._parser.StartElementHandler, self._parser.EndElementHandler = self._open, self._close
        self._parser.CharacterDataHandler = self._text
        self._parser.Parse(text, True)

    def _open(self, tag: str, _: object) -> None:
        self._path.append(tag)
        if self._path[1:] == ["part"]:
            self.parts.append([])
            self.staves.append(1)
        elif self._path[1:] == ["part", "measure"]:
            self.parts[-1].append(_SourceMeasure())
            self._time = Fraction(0)
        elif len(self._path) == 4:
            self._fields, self._start = {}, self._parser.CurrentByteIndex
        self._fields.setdefault(tag, "")

    def _text(self, text: str) -> None:
        if self._path[-1] in ("duration", "staff", "staves", "divisions", "beats", "beat-type"):
            self._fields[self._path[-1]] += text.strip()

    def _close(self, tag: str) -> None:
        if self._path[1:3] == ["part", "measure"] and len(self._path) <= 4:
            measure, fields = self.parts[-1][-1], self._fields
            if tag == "measure":
                measure.nominal = self._nominal
                measure.anchors.append(_Anchor(self._time, 0, self._parser.CurrentByteIndex, self._divisions))
            elif tag == "attributes":
                self._attributes(fields)
            elif tag in ("note", "forward", "backup") and fields.keys().isdisjoint(("chord", "grace")):
                staff = int(fields.get("staff") or 1) * (tag != "backup")
                measure.anchors.append(_Anchor(self._time, staff, self._start, self._divisions))
                step = Fraction(fields.get("duration") or 0) / self._divisions
                self._time = max(self._time + (-step if tag == "backup" else step), Fraction(0))
                measure.length = max(measure.length, self._time)
        self._path.pop()

    def _attributes(self, fields: dict[str, str]) -> None:
        self._divisions = Fraction(fields.get("divisions") or self._divisions)
        self.staves[-1] = max(self.staves[-1], int(fields.get("staves") or 1))
        if fields.get("beats", "").isdigit() and fields.get("beat-type", "").strip("0").isdigit():
            self._nominal = Fraction(4 * int(fields["beats"]), int(fields["beat-type"]))
