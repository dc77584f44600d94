"""From a music21 score with measures to a sheet."""

import re
from collections import defaultdict
from fractions import Fraction

from music21 import (
    base,
    clef,
    dynamics,
    expressions,
    harmony,
    instrument,
    key,
    layout,
    meter,
    note,
    repeat,
    spanner,
    stream,
    tempo,
)

from humcad.formats.old import signs
from humcad.formats.old.barlines import read_bar, read_endings
from humcad.formats.old.sheet import Cell, Event, Losses, Transcription, VerseKey, WrittenBar, WrittenStaff
from humcad.formats.old.voices import Placed, bar_length, filled, layers, read_voices
from humcad.theory.keys import Key
from humcad.theory.pitch import to_fifths

_REFERENCES = {"composer": "COM", "lyricist": "LYR", "arranger": "LAR", "copyright": "YEC"}
_GRADUAL = re.compile(r"\b(?:(cresc)|decresc|dim(?:in|\b))", re.IGNORECASE)
_DYNAMIC = re.compile(r"p+|f+|m[pf]|[sr]?f+z?p*")
# Private-use characters are glyphs of an editor's font. These are known: SMuFL's and early MuseScore's.
_FONT_ACCIDENTALS = str.maketrans("\ue260\ue262\ue10d\ue10c", "♭♯♭♯")
# Editors nudge a dynamic sideways; this near to a note, it belongs to the note.
_NUDGE = Fraction(1, 2)

Voices = list[list[Placed]]


def read_sheet(score: stream.Score, losses: Losses) -> Transcription:
    parts = list(score.parts)
    measures = [list(part.getElementsByClass(stream.Measure)) for part in parts]
    voices = [[read_voices(measure) for measure in staff] for staff in measures]
    bars = _read_bars(measures, voices)
    read_endings(score, measures, bars)
    spans = _read_spans(score, losses)
    sounding = score.atSoundingPitch is True

    staves: list[WrittenStaff] = []
    readers = []
    for part, number, own, played in zip(parts, _part_numbers(score), measures, voices, strict=True):
        staff = WrittenStaff(
            number, _name(part.partName), _name(part.partAbbreviation), [Cell() for _ in bars]
        )
        staves.append(staff)
        top = next(other for other in staves if other.part == number)
        readers.append(_StaffReader(part, staff, top, spans, losses, sounding))
        readers[-1].read(bars, own, played)
    for number in {staff.part for staff in staves}:
        _settle_dynamics([staff for staff in staves if staff.part == number], bars)
    _name_keys(readers)
    return Transcription(_references(score), bars, staves)


def _read_bars(measures: list[list[stream.Measure]], voices: list[list[Voices]]) -> list[WrittenBar]:
    bars = []
    full = None
    for index in range(max(map(len, measures), default=0)):
        column = [staff[index] for staff in measures if index < len(staff)]
        if signature := column[0].timeSignature:
            full = Fraction(signature.barDuration.quarterLength)
        played = [voice for staff in voices if index < len(staff) for voice in staff[index]]
        bars.append(read_bar(column, bar_length(played, full)))
    return bars


def _part_numbers(score: stream.Score) -> list[int]:
    """The staves of one instrument share a number."""
    groups = sorted(score.getElementsByClass(layout.StaffGroup), key=len)
    numbers: dict[int, int] = {}
    found = []
    for part in score.parts:
        holders = [group for group in groups if isinstance(part, stream.PartStaff) and part in group]
        found.append(numbers.setdefault(id(holders[0] if holders else part), len(numbers) + 1))
    return found


def _name(text: str | None) -> str:
    name = re.sub("[\ue000-\uf8ff]", "", (text or "").translate(_FONT_ACCIDENTALS))
    return "" if name == "MusicXML Part" else signs.plain(name)


def _references(score: stream.Score) -> list[tuple[str, str]]:
    data = score.metadata
    if data is None:
        return []
    found = [(code, str(value)) for name, code in _REFERENCES.items() for value in data[name]]
    movement = data.movementName if data.movementName != data.title else None
    found += [("OTL", data.title or movement or ""), ("OMD", (data.title and movement) or "")]
    found.append(("ONM", str(data.number or "")))
    found += [(name[8:], str(value)) for name, value in data.all() if name.startswith("humdrum:")]
    found.sort(key=lambda reference: reference[0] not in ("COM", "OTL"))
    return [(code, signs.plain(value)) for code, value in found if signs.plain(value)]


def _read_spans(score: stream.Score, losses: Losses) -> dict[int, str]:
    """The signs of the slurs, glissandi, long trills and hairpins that start or end on each note."""
    found: dict[int, str] = defaultdict(str)
    for span in score.spannerBundle:
        ends = ""
        if isinstance(span, spanner.Slur | spanner.Glissando):
            ends = "()" if isinstance(span, spanner.Slur) else "Hh"
        elif isinstance(span, dynamics.DynamicWedge):
            ends = "<[" if isinstance(span, dynamics.Crescendo) else ">]"
        elif isinstance(span, expressions.TrillExtension) and len(span):
            if not any(isinstance(mark, expressions.Trill) for mark in span.getFirst().expressions):
                found[id(span.getFirst())] += "T"
        elif isinstance(span, expressions.ArpeggioMarkSpanner):
            for element in span:
                found[id(element)] += ":"
        elif isinstance(span, expressions.TremoloSpanner):
            losses["tremolo"] += 1
        if ends and len(span) > (ends[0] in "(H"):
            found[id(span.getFirst())] += ends[0]
            found[id(span.getLast())] += ends[1]
        elif ends:
            losses["slur or line with one end"] += 1
    return found


class _StaffReader:
    def __init__(
        self,
        part: stream.Part,
        staff: WrittenStaff,
        top: WrittenStaff,
        spans: dict[int, str],
        losses: Losses,
        sounding: bool,
    ) -> None:
        self.part, self.staff, self.top, self.spans, self.losses = part, staff, top, spans, losses
        self.sounding = part.atSoundingPitch is True or (sounding and part.atSoundingPitch is not False)
        self.context = signs.StaffContext()
        self.in_force: dict[str, tuple[str, ...]] = {"transposition": ("*ITrd0c0",)}
        self.keys: list[tuple[Cell, Fraction, Key]] = []
        self.last_notes: list[tuple[tuple[int, Fraction], int, int]] = []

    def read(self, bars: list[WrittenBar], measures: list[stream.Measure], voices: list[Voices]) -> None:
        outside = [one for one in self.part.elements if not isinstance(one, stream.Stream | spanner.Spanner)]
        outside.reverse()
        for index, bar in enumerate(bars):
            marks: list[tuple[Fraction, base.Music21Object]] = []
            if index < len(measures):
                measure = measures[index]
                while outside and self.part.elementOffset(outside[-1]) <= self.part.elementOffset(measure):
                    marks.append((Fraction(0), outside.pop()))
                marks += [
                    (Fraction(holder.elementOffset(one)).limit_denominator(1 << 16), one)
                    for holder in (measure, *measure.voices)
                    for one in holder.elements
                    if not isinstance(one, note.GeneralNote) or isinstance(one, harmony.Harmony)
                ]
            # An instrument comes before the signature that it transposes, and the last at one time counts.
            instruments = {time: mark for time, mark in marks if isinstance(mark, instrument.Instrument)}
            others = [pair for pair in marks if not isinstance(pair[1], instrument.Instrument)]
            for time, mark in sorted([*instruments.items(), *others], key=lambda pair: pair[0]):
                self._read_mark(index, time, bar.length, mark)
            self._read_notes(index, bar.length, voices[index] if index < len(voices) else [])

    def _read_notes(self, index: int, length: Fraction, voices: Voices) -> None:
        sung: set[tuple[Fraction, bool, VerseKey]] = set()
        for layer in layers(voices, length):
            events = []
            for onset, duration, element in layer:
                spans = self.spans.get(id(element), "")
                for sign in re.findall(r"[<>\[\]]", spans):
                    self._add_dynamic(index, onset if sign in "<>" else onset + duration, sign)
                token = signs.token(
                    element, duration, self.context, re.sub(r"[<>\[\]]", "", spans), self.losses
                )
                syllables = {}
                for lyric in element.lyrics:
                    if text := signs.syllable(lyric):
                        verse = (lyric.number, 0)
                        while verse in syllables or (onset, not duration, verse) in sung:
                            verse = (verse[0], verse[1] + 1)
                        syllables[verse] = text
                events.append(Event(onset, duration, token, syllables))
                if duration and element.pitches:
                    low = min(element.pitches)
                    step, alter = self.context.sounding(low.diatonicNoteNum - 1, int(low.alter))
                    self.last_notes.append(((index, onset + duration), -step, to_fifths(step, alter)))
            sung.update((one.onset, not one.length, verse) for one in events for verse in one.syllables)
            self.staff.cells[index].layers.append(filled(events, length))

    def _read_mark(self, index: int, time: Fraction, length: Fraction, mark: base.Music21Object) -> None:
        cell = self.staff.cells[index]
        within = min(max(time, Fraction(0)), length)
        if isinstance(mark, instrument.Instrument):
            interval = mark.transposition
            steps = interval.diatonic.generic.staffDistance if interval else 0
            semitones = int(interval.semitones) if interval else 0
            self._change(cell, within, "transposition", f"*ITrd{-steps}c{-semitones}")
            if not self.sounding:
                self.context = self.context._replace(steps=steps, semitones=semitones)
        elif isinstance(mark, clef.Clef):
            if record := signs.clef_record(mark):
                self._change(cell, within, "clef", record)
        elif isinstance(mark, key.KeySignature):
            self.context = self.context._replace(signature=mark.sharps or 0)
            self._change(cell, within, "signature", signs.signature_record(mark, self.context))
            if named := signs.key_of(mark, self.context):
                self.keys.append((cell, within, named))
        elif isinstance(mark, meter.TimeSignature):
            self._change(cell, within, "meter", *signs.meter_records(mark))
        elif isinstance(mark, meter.SenzaMisuraTimeSignature):
            self._change(cell, within, "meter", "*MX")
        elif isinstance(mark, tempo.MetronomeMark):
            if (mark.number or mark.numberSounding) and (speed := mark.getQuarterBPM()):
                self._change(cell, within, "tempo", f"*MM{round(speed, 2):g}")
        elif isinstance(mark, dynamics.Dynamic):
            if mark.value in ("<", "[", ">", "]") or _DYNAMIC.fullmatch(mark.value or ""):
                self._add_dynamic(index, time, mark.value)
            else:
                self._add_words(index, within, mark.value or "", True)
        elif isinstance(mark, expressions.TextExpression | expressions.RehearsalMark):
            self._add_words(index, within, str(mark.content or ""), getattr(mark, "placement", "") == "below")
        elif isinstance(mark, repeat.RepeatExpression):
            self._add_words(index, within, mark.getText() or mark.classes[0], False)
            if isinstance(mark, repeat.RepeatExpressionCommand) and self.staff is self.top:
                self.losses["jump (D.C. or D.S.) in the order of sections"] += 1
        elif isinstance(mark, harmony.Harmony):
            self.losses["chord symbol"] += 1

    def _change(self, cell: Cell, time: Fraction, kind: str, *records: str) -> None:
        if self.in_force.get(kind) != records:
            self.in_force[kind] = records
            cell.records += [(time, record) for record in records]

    def _add_dynamic(self, index: int, time: Fraction, sign: str) -> None:
        self.top.cells[index].dynamics.setdefault(time, []).append(sign)

    def _add_words(self, index: int, time: Fraction, text: str, below: bool) -> None:
        if _DYNAMIC.fullmatch(text.strip()):
            self._add_dynamic(index, time, text.strip())
            return
        if gradual := _GRADUAL.search(text):
            self._add_dynamic(index, time, "<" if gradual[1] else ">")
            if len(text.split()) == 1:
                return
        comment = (time, signs.words(text, below))
        if signs.plain(text) and comment not in self.top.cells[index].comments:
            self.staff.cells[index].comments.append(comment)


def _settle_dynamics(staves: list[WrittenStaff], bars: list[WrittenBar]) -> None:
    """Move each dynamic onto a note of its part that is near; one at the barline opens the next bar."""
    carried: list[str] = []
    for index, (cell, bar) in enumerate(zip(staves[0].cells, bars, strict=True)):
        if not cell.dynamics and not carried:
            continue
        places = {one.onset for staff in staves for layer in staff.cells[index].layers for one in layer}
        settled = {Fraction(0): carried}
        for time, marks in sorted(cell.dynamics.items()):
            nearest = min(places | {bar.length}, key=lambda place: (abs(place - time), place))
            inside = 0 < time < bar.length and abs(nearest - time) > _NUDGE
            place = time if inside else nearest
            if place == bar.length and index + 1 == len(bars):
                place = (max(places - {bar.length}) + bar.length) / 2
            settled.setdefault(place, []).extend(marks)
        carried = settled.pop(bar.length, [])
        cell.dynamics = {time: list(dict.fromkeys(marks)) for time, marks in settled.items() if marks}


def _name_keys(readers: list[_StaffReader]) -> None:
    """Editors call every signature major unless told otherwise, so that counts only if the ending agrees."""
    final = max((one for reader in readers for one in reader.last_notes), default=None)
    named = [reader for reader in readers if reader.keys]
    if not named:
        return
    model = min(named, key=lambda reader: reader.context.fifths != 0)
    last = model.keys[-1][2]
    if last.mode == "major" and final and final[2] - last.tonic not in (0, 1, 4):
        return
    for reader in named:
        if reader.context.fifths == model.context.fifths or reader.keys[-1][2] == last:
            for cell, time, one in reader.keys:
                reader._change(cell, time, "key", "*" + one.name)
