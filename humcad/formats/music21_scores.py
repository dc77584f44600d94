"""A music21 stream in the plain model."""

import re
import warnings
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from music21 import (
    bar,
    chord,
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
from music21.duration import convertTypeToQuarterLength, typeToDuration
from music21.exceptions21 import Music21Exception

from humcad.formats import notation
from humcad.formats.barlines import MOST_PASSES
from humcad.formats.chord_symbols import NO_CHORD, chord_symbol
from humcad.formats.measures import sound_together
from humcad.formats.notation import (
    Barring,
    Head,
    KeySignature,
    Losses,
    Marking,
    Measure,
    NotatedChord,
    NotatedScore,
    NotatedStaff,
    Transposition,
    Words,
)
from humcad.formats.signs import hyphenated, tremolo
from humcad.formats.values import recip
from humcad.humdrum.errors import InputError

_REFERENCES = {"composer": "COM", "lyricist": "LYR", "arranger": "LAR", "copyright": "YEC"}
_STYLES = {"double": "||", "final": "|!", "heavy-light": "!|", "heavy-heavy": "!!", "heavy": "!", "none": "-"}
_BEAMS = {"start": "L", "stop": "J", "right": "K", "left": "k"}
_SIGNS = {
    "Staccato": "'",
    "Staccatissimo": "`",
    "Spiccato": "s",
    "Accent": "^",
    "StrongAccent": "^^",
    "Tenuto": "~",
    "DetachedLegato": "'~",
    "BreathMark": ",",
    "UpBow": "v",
    "DownBow": "u",
    "Harmonic": "o",
    "StringHarmonic": "o",
    "Pizzicato": '"',
    "Fermata": ";",
    "ArpeggioMark": ":",
    "Turn": "S",
    "InvertedTurn": "$",
    "Trill": "t",
    "InvertedMordent": "m",
    "Mordent": "w",
    "Ornament": "O",
}


def read_music21(music: stream.Stream[Any], losses: Losses) -> NotatedScore:
    """A score, a part, a measure or a plain stream of notes. It is left as it is."""
    if isinstance(music, stream.Opus):
        raise InputError("an Opus holds many pieces; convert each of its scores")
    with warnings.catch_warnings(action="ignore"):
        try:
            return _StreamReader(losses).read(_in_measures(music))
        except Music21Exception as error:
            raise InputError(" ".join(str(error).split())[:200]) from None


def _in_measures(music: stream.Stream[Any]) -> stream.Score:
    parts: list[stream.Stream[Any]] = list(music.getElementsByClass(stream.Part))
    barlines = [
        [part.elementOffset(one) for one in part.getElementsByClass(stream.Measure)] for part in parts
    ]
    longest = max(barlines, key=len, default=[])
    aligned = all(own and (len(own) == len(longest) or own == longest[: len(own)]) for own in barlines)
    if isinstance(music, stream.Score) and parts and aligned and not any(map(music.elementOffset, parts)):
        return music
    score = stream.Score()
    score.metadata = music.metadata
    for source in parts or [music]:
        part = stream.Part()
        part.partName, part.atSoundingPitch = getattr(source, "partName", None), source.atSoundingPitch
        if isinstance(source, stream.Measure):
            part.append(source)
        else:
            keeps_bars = not parts and source.hasMeasures()
            start = music.elementOffset(source) if parts else 0
            for element in source if keeps_bars else source.flatten():
                part.coreInsert(start + element.offset, element, setActiveSite=False)
            part.coreElementsChanged()
            if not keeps_bars:
                part = part.makeNotation()
        score.insert(0, part)
    return score


def _part_numbers(score: stream.Score) -> list[int]:
    """The staves of one instrument share a number."""
    groups = sorted(score.getElementsByClass(layout.StaffGroup), key=len)
    numbers: dict[int, int] = {}
    found = []
    for part in score.parts:
        holders = [group for group in groups if isinstance(part, stream.PartStaff) and part in group]
        found.append(numbers.setdefault(id(holders[0] if holders else part), len(numbers) + 1))
    return found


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
    return found


def _ticks(crotchets: float | Fraction) -> int:
    return notation.ticks(*Fraction(crotchets).limit_denominator(1 << 16).as_integer_ratio())


class _StreamReader:
    def __init__(self, losses: Losses) -> None:
        self.losses = losses
        # By the identity of music21's own object.
        self.chords: dict[int, tuple[NotatedChord, Measure]] = {}
        self.measures: dict[int, tuple[list[Measure], int]] = {}

    def read(self, score: stream.Score) -> NotatedScore:
        staves = []
        for part, number in zip(score.parts, _part_numbers(score), strict=True):
            applied = part.atSoundingPitch is True or (
                score.atSoundingPitch is True and part.atSoundingPitch is not False
            )
            name = "" if part.partName == "MusicXML Part" else part.partName or ""
            staves.append(NotatedStaff(number, name, part.partAbbreviation or "", self._staff(part, applied)))
        for span in score.spannerBundle:
            self._span(span)
        return NotatedScore(_references(score), staves)

    def _staff(self, part: stream.Part, applied: bool) -> list[Measure]:
        outside = [one for one in part.elements if not isinstance(one, stream.Stream | spanner.Spanner)][::-1]
        measures: list[Measure] = []
        full = 0
        for source in part.getElementsByClass(stream.Measure):
            if signature := source.timeSignature:
                full = _ticks(signature.barDuration.quarterLength)
            measure = Measure(_barring(source), full=full)
            while outside and part.elementOffset(outside[-1]) <= part.elementOffset(source):
                measure.marks += [(0, mark) for mark in self._marks(outside.pop(), applied)]
            voices = sorted(source.voices, key=lambda voice: int(voice.id) if str(voice.id).isdigit() else 0)
            for holder in (source, *voices):
                start = 0 if holder is source else _ticks(source.elementOffset(holder))
                measure.voices.append([])
                for one in holder.elements:
                    time = start + _ticks(holder.elementOffset(one))
                    if isinstance(one, note.GeneralNote) and not isinstance(one, harmony.Harmony):
                        measure.voices[-1].append(self._chord(one, time))
                        self.chords[id(one)] = measure.voices[-1][-1], measure
                    else:
                        measure.marks += [(time, mark) for mark in self._marks(one, applied)]
            self.measures[id(source)] = measures, len(measures)
            measures.append(measure)
        return measures

    def _chord(self, element: note.GeneralNote, onset: int) -> NotatedChord:
        duration = element.duration
        hidden = bool(element.hasStyleInformation and element.style.hideObjectOnPrint)
        made = NotatedChord(onset, _ticks(duration.quarterLength), [], hidden=hidden)
        made.dots = 0 if duration.expressionIsInferred or not duration.linked else duration.dots
        if not made.length:
            drawn = [one for one in duration.components[:1] if one.type in typeToDuration]
            value = _ticks((drawn and convertTypeToQuarterLength(drawn[0].type, drawn[0].dots)) or 0.5)
            made.grace = recip(value) + ("q" if getattr(duration, "slash", True) else "qq")
        if isinstance(element, note.NotRest):
            notes = element.notes if isinstance(element, chord.ChordBase) else (element,)
            made.heads = [self._head(one, hidden) for one in notes]
            made.beams = "".join(_BEAMS.get(str(beam.direction or beam.type), "") for beam in element.beams)
        for mark in (*element.articulations, *element.expressions):
            if isinstance(mark, expressions.Tremolo):
                made.signs += tremolo(mark.numberOfMarks, made.length)
            elif sign := next(filter(None, map(_SIGNS.get, mark.classes)), ""):
                made.signs += sign
                if isinstance(mark, expressions.Trill | expressions.GeneralMordent) and mark.accidental:
                    made.neighbour = int(mark.accidental.alter)
            else:
                self.losses[re.sub("(?<=.)(?=[A-Z])", " ", mark.classes[0]).lower()] += 1
        made.syllables = tuple((lyric.number, _syllable(lyric)) for lyric in element.lyrics)
        return made

    def _head(self, one: note.NotRest, hidden: bool) -> Head:
        if isinstance(one, note.Unpitched):
            return Head(one.displayPitch().diatonicNoteNum - 1, unpitched=True)
        pitch, tie = one.pitches[0], one.tie.type if one.tie else ""
        self.losses["microtone"] += pitch.alter % 1 != 0
        shown = bool(pitch.accidental is not None and pitch.accidental.displayStatus)
        ties = tie in ("continue", "stop"), tie in ("start", "continue")
        return Head(pitch.diatonicNoteNum - 1, int(pitch.alter), shown, *ties, hidden=hidden)

    def _marks(self, mark: object, applied: bool) -> Iterator[Marking]:
        if isinstance(mark, instrument.Instrument):
            interval = mark.transposition
            steps = interval.diatonic.generic.staffDistance if interval else 0
            yield Transposition(steps, int(interval.semitones) if interval else 0, applied)
        elif isinstance(mark, clef.PercussionClef):
            yield notation.clef("X")
        elif isinstance(mark, clef.Clef) and mark.sign in ("G", "F", "C"):
            yield notation.clef(mark.sign, mark.line or "", mark.octaveChange)
        elif isinstance(mark, key.KeySignature):
            altered = tuple((one.diatonicNoteNum - 1, int(one.alter)) for one in mark.alteredPitches)
            mode = notation.mode(mark.mode) if isinstance(mark, key.Key) else ""
            yield KeySignature(mark.sharps or 0, mode, altered if mark.isNonTraditional else None)
        elif isinstance(mark, meter.TimeSignature):
            yield notation.meter(mark.numerator, mark.denominator, mark.symbol)
        elif isinstance(mark, meter.SenzaMisuraTimeSignature):
            yield notation.meter(0, 4)
        elif isinstance(mark, tempo.MetronomeMark):
            if (mark.number or mark.numberSounding) and (speed := mark.getQuarterBPM()):
                yield notation.tempo(speed)
        elif isinstance(mark, dynamics.Dynamic) and mark.value:
            yield notation.dynamic(mark.value)
        elif isinstance(mark, expressions.TextExpression | expressions.RehearsalMark):
            yield Words(str(mark.content or ""), getattr(mark, "placement", "") == "below")
        elif isinstance(mark, repeat.RepeatExpression):
            yield Words(mark.getText() or mark.classes[0])
        elif isinstance(mark, harmony.NoChord):
            yield NO_CHORD
        elif isinstance(mark, harmony.ChordSymbol) and mark.pitches:
            root, bass = mark.root().name, mark.bass().name
            kind = mark.chordKind.replace("dominant-seventh", "dominant").replace(
                "half-diminished-seventh", "half-diminished"
            )
            yield chord_symbol(root, kind or "other", (), bass * (bass != root))
        elif isinstance(mark, harmony.Harmony):
            self.losses["chord symbol"] += 1

    def _span(self, span: spanner.Spanner) -> None:
        if isinstance(span, spanner.RepeatBracket):
            covered = [self.measures[id(one)] for one in span if id(one) in self.measures]
            for measure in covered[0][0][covered[0][1] : covered[-1][1] + 1] if covered else ():
                measure.barring.passes = tuple(turn for turn in span.numberRange if 0 < turn <= MOST_PASSES)
            return
        held = [self.chords[id(one)] for one in span if id(one) in self.chords]
        if not held:
            return
        (first, first_measure), (last, last_measure) = held[0], held[-1]
        if isinstance(span, spanner.Slur | spanner.Glissando):
            if first is last:
                self.losses["slur or line with one end"] += 1
            else:
                first.spans += "(" if isinstance(span, spanner.Slur) else "H"
                last.spans += ")" if isinstance(span, spanner.Slur) else "h"
        elif isinstance(span, dynamics.DynamicWedge):
            ends = "<[" if isinstance(span, dynamics.Crescendo) else ">]"
            first_measure.marks.append((first.onset, notation.dynamic(ends[0])))
            last_measure.marks.append((last.end, notation.dynamic(ends[1])))
        elif isinstance(span, expressions.TrillExtension):
            first.signs += "t"
        elif isinstance(span, expressions.ArpeggioMarkSpanner):
            for one, _ in held:
                one.signs += ":"
        elif isinstance(span, expressions.TremoloSpanner) and first_measure is last_measure:
            first.signs += tremolo(span.numberOfMarks)
            sound_together([(first, last)], first_measure.voices)


def _barring(measure: stream.Measure) -> Barring:
    suffix = measure.numberSuffix or ""
    # An X marks a measure that the editor leaves out of the count.
    letter = suffix if len(suffix) == 1 and suffix.islower() else ""
    made = Barring("" if "X" in suffix else f"{measure.number}{letter}")
    if left := measure.leftBarline:
        made.left = "!|:" if isinstance(left, bar.Repeat) else _STYLES.get(left.type, "")
    if isinstance(right := measure.rightBarline, bar.Repeat):
        made.right, made.times = ":|!", right.times or 2
    elif right:
        made.right = _STYLES.get(right.type, "")
    return made


def _syllable(lyric: note.Lyric) -> str:
    return " ".join(
        hyphenated(one.text or "", one.syllabic in ("middle", "end"), one.syllabic in ("middle", "begin"))
        for one in lyric.components or [lyric]
    )
