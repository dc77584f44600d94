"""The notes, rests and lyrics of an MEI layer."""

import re
from copy import deepcopy
from fractions import Fraction
from typing import NamedTuple
from xml.etree.ElementTree import Element

from humcad.formats.containers import number
from humcad.formats.measures import sound_together
from humcad.formats.mei.editorial import ID, text_of
from humcad.formats.mei.staff import ALTERS, MeiStaff
from humcad.formats.notation import CROTCHET, Head, Losses, NotatedChord, check_added, dotted, ticks
from humcad.formats.signs import hyphenated, tremolo
from humcad.formats.values import beam, recip
from humcad.humdrum.errors import InputError
from humcad.theory.pitch import LETTERS

VALUES = {"maxima": 32 * CROTCHET, "long": 16 * CROTCHET, "breve": 8 * CROTCHET}
VALUES |= {str(1 << halvings): 4 * CROTCHET >> halvings for halvings in range(12)}
_ARTICULATIONS = {"stacc": "'", "stacciss": "`", "spicc": "s", "acc": "^", "marc": "^^", "ten": "~"}
_ARTICULATIONS |= {"upbow": "v", "dnbow": "u", "harm": "o"}
_LAYOUT = frozenset("sb pb annot barLine custos dot pad handShift".split())


class NoteAnchor(NamedTuple):
    """Where an element with an `xml:id` is. `measure` counts from 0."""

    staff: MeiStaff
    measure: int
    chord: NotatedChord
    heads: list[Head]


class LayerReader:
    """Reads the layers of one movement, and keeps the anchors for its slurs, ties and directions."""

    def __init__(self, score: Element, losses: Losses) -> None:
        self.losses = losses
        self.anchors: dict[str, NoteAnchor] = {}
        self.tuplet_spans = {span.get("startid", ""): span for span in score.iter("tupletSpan")}
        self.has_octave_lines = score.find(".//octave") is not None
        # Some converters call every syllable the first or the last of its word.
        self.trusts_positions = any(one.get("wordpos") not in ("i", "t") for one in score.iter("syl"))
        self.staff, self.name = MeiStaff(0), ""
        self.voice: list[NotatedChord] = []
        self.now = self.copies = 0
        self.span_end, self.span_ratio = "", Fraction(1)

    def read(self, layer: Element, staff: MeiStaff) -> None:
        """Add a voice to the staff's last measure."""
        self.staff, self.name, self.voice, self.now = staff, layer.get("n", ""), [], 0
        self.span_end, self.span_ratio = "", Fraction(1)
        staff.notated.measures[-1].voices.append(self.voice)
        self._events(layer, Fraction(1), "")

    def _events(self, parent: Element, ratio: Fraction, grace: str) -> None:
        measures = self.staff.notated.measures
        for child in parent:
            tag, first = child.tag, len(self.voice)
            if tag in ("note", "chord", "rest", "space"):
                self._event(child, ratio, child.get("grace", grace))
            elif tag in ("mRest", "mSpace", "multiRest"):
                self._add(
                    child, NotatedChord(self.now, self.staff.full or 4 * CROTCHET, [], hidden=tag == "mSpace")
                )
            elif tag in ("clef", "keySig", "meterSig"):
                measures[-1].marks += [(self.now, mark) for mark in self.staff.define(child)]
            elif tag == "mRpt" and len(measures) > 1:
                self._repeat_measure()
            elif tag == "tuplet":
                self._events(child, ratio * _ratio(child), grace)
            elif tag == "graceGrp":
                self._events(child, ratio, child.get("grace", "unknown"))
            elif tag == "fTrem":
                self._events(child, ratio / 2, grace)
                self._tremolo(child, self.voice[first:])
            elif tag == "bTrem":
                self._events(child, ratio, grace)
                self._tremolo(child, self.voice[first:])
            elif tag in ("beam", "ligature"):
                self._events(child, ratio, grace)
                if tag == "beam":
                    _beam(self.voice[first:])
            elif tag not in _LAYOUT:
                self.losses[f"<{tag[:40]}>"] += 1

    def _repeat_measure(self) -> None:
        before, measure = self.staff.notated.measures[-2:]
        for voice in before.voices[len(measure.voices) - 1 :][:1]:
            self.copies += sum(1 + len(chord.heads) for chord in voice)
            check_added(self.copies)
            for old, new in zip(voice, deepcopy(voice), strict=True):
                self.voice.append(new)
                pairs = zip(old.heads, new.heads, strict=True)
                self.staff.spelt.update([id(copy) for head, copy in pairs if id(head) in self.staff.spelt])

    def _event(self, element: Element, ratio: Fraction, grace: str) -> None:
        notes = element.findall("note") if element.tag == "chord" else [element] * (element.tag == "note")
        timed = element if "dur" in element.attrib or not notes else notes[0]
        name = timed.get("dur", self.staff.default_value)
        if name not in VALUES:
            raise InputError(f"dur cannot be {name[:20]!r}")
        dots = (
            number(timed.get("dots"), "dots", 0, 8)
            if "dots" in timed.attrib
            else len(timed.findall("dot")[:8])
        )
        names = ["#" + one.get(ID, "") for one in (element, *notes)] if self.tuplet_spans else []
        for start in names:
            if start in self.tuplet_spans and ratio == 1:
                span = self.tuplet_spans[start]
                self.span_end, self.span_ratio = span.get("endid", ""), _ratio(span)
        length = dotted(VALUES[name], dots)
        chord = NotatedChord(self.now, length, [], dots)
        if grace:
            slashed = "slash" in element.get("stem.mod", "") or grace == "unacc"
            chord.length, chord.grace = 0, recip(length, dots) + ("q" if slashed else "qq")
        elif ratio != 1 or self.span_end:
            ratio *= self.span_ratio
            chord.length = ticks(length * ratio.numerator, ratio.denominator * CROTCHET)
        if self.span_end in names:
            self.span_end, self.span_ratio = "", Fraction(1)
        chord.hidden = element.tag == "space" or element.get("visible") == "false"
        for note in notes:
            head = self._head(note, note.get("tie") or element.get("tie", ""))
            chord.heads += [head] if head else []
            if note is not element:
                self._attach(note, chord, [head] if head else [])
        self._add(element, chord)

    def _add(self, element: Element, chord: NotatedChord) -> None:
        self._attach(element, chord, chord.heads)
        self.voice.append(chord)
        self.now += chord.length

    def _head(self, note: Element, tie: str) -> Head | None:
        letter = (note.get("pname") or note.get("pname.ges") or "").upper()
        if note.get("head.shape") == "slash":
            self.losses["slash (a rest keeps its time)"] += 1
            return None
        if not letter:
            if "tab.fret" in note.attrib:
                raise InputError("tablature without pitches cannot be read")
            return Head(30 + number(note.get("loc", "4"), "loc", -20, 30), unpitched=True)
        if letter not in tuple(LETTERS):
            raise InputError(f"pname cannot be {letter[:20].lower()!r}")
        octave = (not self.has_octave_lines and note.get("oct.ges")) or note.get("oct") or note.get("oct.ges")
        head = Head(
            LETTERS.index(letter) + 7 * number(octave, "oct", 0, 9), hidden=note.get("visible") == "false"
        )
        head.tied_from, head.tied_to = "m" in tie or "t" in tie, "m" in tie or "i" in tie
        for holder in (note, *note.findall("accid")):
            if sign := holder.get("accid.ges") or holder.get("accid"):
                self.losses["microtone"] += sign not in ALTERS
                head.alter = ALTERS.get(sign, ALTERS.get(sign[0], 0))
                head.shown |= "accid" in holder.attrib
                head.editorial = holder.get("func") == "edit"
                self.staff.spelt.add(id(head))
        return head

    def _attach(self, element: Element, chord: NotatedChord, heads: list[Head]) -> None:
        said = element.attrib
        if ID in said:
            self.anchors["#" + said[ID]] = NoteAnchor(
                self.staff, len(self.staff.notated.measures) - 1, chord, heads
            )
        chord.signs += ";" * ("fermata" in said)
        if "slur" in said:
            chord.spans += "(" * said["slur"].count("i") + ")" * said["slur"].count("t")
        if not chord.grace and (strokes := re.fullmatch("([1-6])slash", said.get("stem.mod", ""))):
            chord.signs += tremolo(int(strokes[1]), chord.length)
        for holder in (element, *element.findall("artic")):
            for name in holder.get("artic", "").split():
                chord.signs += _ARTICULATIONS.get(name, "")
                self.losses[f"articulation {name[:20]}"] += name not in _ARTICULATIONS
        if "syl" in said:
            chord.syllables += ((1, said["syl"]),)
        verses = (
            [element]
            if element.find("syl") is not None
            else element.findall("verse") + element.findall("refrain")
        )
        used: set[int] = set()
        for place, verse in enumerate(verses[:100], 1):
            name = verse.get("n", "") if verse is not element else ""
            key = int(name) if re.fullmatch("[0-9]{1,4}", name) else place
            while key in used:
                key += 1
            used.add(key)
            chord.syllables += ((key, " ".join([self._syllable(one, key) for one in verse.iter("syl")])),)

    def _syllable(self, syllable: Element, verse: int) -> str:
        position, text = syllable.get("wordpos"), text_of(syllable)
        text = re.sub(r"(?<=.)[_‿](?=\w)", " ", text)
        continues = self.staff.in_word.get((self.name, verse), False)
        if position and self.trusts_positions:
            continues = position in ("m", "t")
        goes_on = position in ("i", "m") or syllable.get("con") == "d"
        if text:
            self.staff.in_word[self.name, verse] = goes_on
        return hyphenated(text, continues, goes_on)

    def _tremolo(self, element: Element, chords: list[NotatedChord]) -> None:
        unit = element.get("unitdur") or element.get("measperf") or ""
        strokes = number(element.get("beams") or element.get("slash") or "3", "beams", 0, 9)
        for chord in chords:
            if "@" not in chord.signs:
                chord.signs += f"@{unit}@" if unit in VALUES and unit.isdigit() else tremolo(strokes)
        if element.tag == "fTrem" and len(chords) == 2:
            del self.voice[-2:]
            sound_together([(chords[0], chords[1])], [chords])
            self.voice += chords


def _ratio(tuplet: Element) -> Fraction:
    notes = number(tuplet.get("num", "3"), "num", 1, 999)
    usual = 3 if notes in (2, 4) else 1 << notes.bit_length() - 1
    return Fraction(number(tuplet.get("numbase", str(usual)), "numbase", 1, 999), notes)


def _beam(chords: list[NotatedChord]) -> None:
    sounding = [chord for chord in chords if chord.heads]
    beam([chord for chord in sounding if chord.length] or sounding)
