"""MEI's control events: the ties, slurs, ornaments, dynamics, words and chord symbols beside the staves."""

import re
from collections.abc import Iterator
from fractions import Fraction
from xml.etree.ElementTree import Element

from humcad.formats import notation
from humcad.formats.chord_symbols import figured_bass, read_chord_symbol
from humcad.formats.mei.editorial import text_of
from humcad.formats.mei.layers import VALUES, NoteAnchor
from humcad.formats.mei.staff import ALTERS, MeiStaff
from humcad.formats.notation import CROTCHET, HIGHEST_STEP, Losses, Marking, NotatedChord, Words, dynamic
from humcad.formats.own_labels import ANALYSIS_WORDS, EARLIER_LABEL
from humcad.humdrum.errors import InputError
from humcad.score.repeats import CODA, DA_CAPO, DAL_SEGNO, FINE, SEGNO, direction_kind

_SIGNS = {
    "fermata": ";",
    "trill": "t",
    "mordent": "w",
    "turn": "S",
    "arpeg": ":",
    "breath": ",",
    "ornam": "O",
}
_OTHER_FORMS = {
    ("mordent", "upper"): "m",
    ("mordent", "inv"): "m",
    ("turn", "lower"): "$",
    ("turn", "inv"): "$",
}
_SPANS = {"slur": "()", "phrase": "()", "gliss": "Hh"}
_JUMPS = {"coda": CODA, "segno": SEGNO, "dalSegno": DAL_SEGNO, "daCapo": DA_CAPO, "fine": FINE}
_READ_ELSEWHERE = frozenset("tupletSpan beamSpan sb pb annot mNum staffDef".split())
_NAMES = {"harm": "Roman numeral or other <harm>", "pedal": "pedal mark", "fing": "fingering"}
_STAMP = re.compile(r"(?:([0-9]{1,5})m\s*\+\s*)?([0-9]{1,4}(?:\.[0-9]{0,20})?)")
_SPEED = re.compile(r"[1-9][0-9]{0,3}(\.[0-9]{0,8})?")
_MOST_SHIFTED = 500_000

# A staff, a measure from 0 and a time in it.
Spot = tuple[MeiStaff, int, int]


class ControlReader:
    """`beats` has the length of a beat in each measure."""

    def __init__(
        self, staves: dict[str, MeiStaff], anchors: dict[str, NoteAnchor], beats: list[int], losses: Losses
    ) -> None:
        self.staves, self.anchors, self.beats, self.losses = staves, anchors, beats, losses
        self.shifted = 0

    def read(self, event: Element, measure: int) -> None:
        tag = event.tag
        if tag in _READ_ELSEWHERE:
            return
        if tag in _SIGNS or tag in _SPANS or tag == "tie":
            self.losses[f"<{tag}> with no note"] += not self._on_notes(event, measure)
        elif tag == "octave":
            self._shift_octave(event, measure)
        elif tag == "dir" and event.get("type") in ANALYSIS_WORDS:
            self.losses[EARLIER_LABEL] += 1
        elif (start := self._spot(event, measure)) and (marks := list(self._marks(event))):
            start[0].notated.measures[start[1]].marks += [(start[2], mark) for mark in marks]
            if tag == "hairpin" and (stop := self._spot(event, measure, end=True)):
                closing = dynamic("[" if event.get("form") == "cres" else "]")
                stop[0].notated.measures[stop[1]].marks.append((stop[2], closing))
        else:
            self.losses[_NAMES.get(tag, f"<{tag[:40]}>")] += 1

    def _spot(self, event: Element, measure: int, end: bool = False) -> Spot | None:
        if anchor := self.anchors.get(event.get("endid" if end else "startid", "")):
            return anchor.staff, anchor.measure, anchor.chord.onset
        named = event.get("staff", "").split()
        staff = self.staves.get(named[0]) if named else next(iter(self.staves.values()), None)
        stamp = _STAMP.fullmatch(event.get("tstamp2", "") if end else event.get("tstamp", "1"))
        if not staff or not stamp or (measure := measure + int(stamp[1] or 0)) >= len(staff.notated.measures):
            return None
        beats = max(Fraction(stamp[2]).limit_denominator(48) - 1, Fraction(0))
        return (
            staff,
            measure,
            notation.ticks(beats.numerator * self.beats[measure], beats.denominator * CROTCHET),
        )

    def _anchor(self, event: Element, measure: int, end: bool = False) -> NoteAnchor | None:
        """The note that is named, else the one that sounds at the time stamp."""
        if name := event.get("endid" if end else "startid") or (
            not end and event.get("plist", "").partition(" ")[0]
        ):
            return self.anchors.get(name)
        if not (spot := self._spot(event, measure, end)):
            return None
        staff, measure, time = spot
        voices = staff.notated.measures[measure].voices
        own = voices[1:] if event.get("layer") == "2" and len(voices) > 1 else voices
        chord: NotatedChord | None = None
        for voice in own[:4]:
            chord = chord or next((one for one in voice[255::-1] if one.length and one.onset <= time), None)
        return NoteAnchor(staff, measure, chord, chord.heads) if chord else None

    def _on_notes(self, event: Element, measure: int) -> bool:
        tag, first = event.tag, self._anchor(event, measure)
        if first and tag in _SIGNS:
            first.chord.signs += _OTHER_FORMS.get((tag, event.get("form", "")), _SIGNS[tag])
            if accidental := event.get("accidupper") or event.get("accidlower"):
                first.chord.neighbour = ALTERS.get(accidental)
            return True
        last = self._anchor(event, measure, end=True)
        if not first or not last or first.chord is last.chord:
            return False
        if tag in _SPANS:
            first.chord.spans += _SPANS[tag][0]
            last.chord.spans += _SPANS[tag][1]
            return True
        held = {head.step: head for head in last.heads}
        pairs = [(head, held[head.step]) for head in first.heads if head.step in held]
        for head, other in pairs:
            head.tied_to = other.tied_from = True
        return bool(pairs)

    def _marks(self, event: Element) -> Iterator[Marking]:
        tag, text, below = event.tag, text_of(event), event.get("place") == "below"
        if tag == "hairpin":
            yield dynamic("<" if event.get("form") == "cres" else ">")
        elif tag == "dynam" and text:
            yield dynamic(text)
        elif tag == "harm" and event.find("fb") is not None:
            yield figured_bass([text_of(figure) for figure in event.iter("f")])
        elif tag == "harm" and event.get("type") != "numeral" and (symbol := read_chord_symbol(text)):
            yield symbol
        elif tag == "repeatMark":
            yield Words(text if direction_kind(text) else _JUMPS.get(event.get("func", ""), text))
        elif tag in ("dir", "tempo", "reh"):
            yield Words(text, below)
        if _SPEED.fullmatch(event.get("midi.bpm", "")):
            yield notation.tempo(float(event.attrib["midi.bpm"]))
        elif _SPEED.fullmatch(event.get("mm", "")):
            beat = notation.dotted(
                VALUES.get(event.get("mm.unit", ""), CROTCHET), event.get("mm.dots") == "1"
            )
            yield notation.tempo(float(event.attrib["mm"]) * beat / CROTCHET)

    def _shift_octave(self, event: Element, measure: int) -> None:
        """Under an octave line, MEI has the notes where they are printed."""
        start, stop = self._spot(event, measure), self._spot(event, measure, end=True)
        if not start or not stop:
            self.losses["octave line with one end"] += 1
            return
        steps = {"15": 14, "22": 21}.get(event.get("dis", ""), 7) * (
            -1 if event.get("dis.place") == "below" else 1
        )
        for index, own in enumerate(start[0].notated.measures[start[1] : stop[1] + 1], start[1]):
            self.shifted += 1 + sum(map(len, own.voices))
            if self.shifted > _MOST_SHIFTED:
                raise InputError(f"octave lines cover more than {_MOST_SHIFTED:,} notes")
            for chord in (chord for voice in own.voices for chord in voice):
                for head in chord.heads if start[1:] <= (index, chord.onset) <= stop[1:] else ():
                    head.step += steps if 0 <= head.step + steps <= HIGHEST_STEP else 0
        self.losses["octave line (its pitches are right)"] += 1
