"""A score and the analyses in its spines as MusicXML 4.0, at sounding pitch."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from math import gcd
from xml.etree.ElementTree import Element

from humcad.formats.edition.layout import Edition, PrintedMeasure
from humcad.formats.edition.markup import MODE_NAMES, add, document
from humcad.formats.edition.sounds import PrintedSound
from humcad.formats.musicxml.directions import (
    PlacedSign,
    bracket_signs,
    direction,
    jump_sign,
    label_signs,
    locate,
)
from humcad.formats.musicxml.note_writing import NoteWriter
from humcad.formats.musicxml.symbol_writing import figured_bass, harmony
from humcad.score.engraving import ClefSign
from humcad.score.score import Score

_BAR_STYLES = {"double": "light-light", "final": "light-heavy", "hidden": "none"}
_VOICES_ON_A_STAFF = 4


def write_musicxml(score: Score) -> str:
    return document(_ScoreWriter(Edition(score)).root)


class _ScoreWriter:
    def __init__(self, edition: Edition) -> None:
        self.edition, score = edition, edition.score
        self.signs: dict[tuple[int, int], list[PlacedSign]] = defaultdict(list)
        for sign in sorted(self._signs(), key=lambda sign: (sign.tick, not sign.closes)):
            self.signs[sign.part, edition.bar_of(sign.tick, sign.closes)].append(sign)
        bars = (voices for staff in edition.printed for voices in staff.bars)
        durations = {sound.duration for voices in bars for sounds in voices.values() for sound in sounds}
        self.unit = gcd(score.resolution, *durations, *set(score.times))
        self.notes = NoteWriter(edition, self.unit)
        self.root = Element("score-partwise", version="4.0")
        self._heading()
        for number, parts in enumerate(edition.players, 1):
            element = add(self.root, "part", id=f"P{number}")
            for index in range(len(score.bars)):
                self._measure(element, parts, index)

    def _heading(self) -> None:
        edition = self.edition
        if edition.score.title:
            add(self.root, "work/work-title", edition.score.title)
        if movement := edition.reference("OMD"):
            add(self.root, "movement-title", movement)
        identification = add(self.root, "identification")
        for key, role in ("COM", "composer"), ("LYR", "lyricist"):
            if name := edition.reference(key):
                add(identification, "creator", name, type=role)
        if rights := edition.reference("YEC"):
            add(identification, "rights", rights)
        add(identification, "encoding/software", "humcad")
        part_list = add(self.root, "part-list")
        for number, parts in enumerate(edition.players, 1):
            staff = edition.staves[parts[0]]
            entry = add(part_list, "score-part", id=f"P{number}")
            add(entry, "part-name", staff.name)
            if staff.abbreviation:
                add(entry, "part-abbreviation", staff.abbreviation)
            add(add(entry, "score-instrument", id=f"P{number}-I1"), "instrument-name", staff.name)

    def _signs(self) -> Iterator[PlacedSign]:
        edition = self.edition
        for part, clefs in enumerate(edition.clefs):
            for tick, clef in clefs.items():
                if tick != edition.score.bar_at(tick).start:
                    yield PlacedSign(tick, part, _clef(Element("attributes"), clef, self._staff_number(part)))
        for tick, tempo in edition.tempi.items():
            yield PlacedSign(tick, len(edition.staves) - 1, Element("sound", tempo=f"{tempo:g}"))
        for tick, part, symbol in edition.chords:
            yield PlacedSign(tick, part, harmony(symbol))
        for tick, part, figures in edition.figures:
            yield PlacedSign(tick, part, figured_bass(figures))
        yield from (jump_sign(jump, len(edition.staves) - 1) for jump in edition.jumps)
        yield from label_signs(edition.labels)
        yield from bracket_signs(edition.brackets)
        for part, (start, end, name) in edition.hairpins:
            yield PlacedSign(start, part, direction("below", "wedge", type=name))
            yield PlacedSign(end, part, direction("below", "wedge", type="stop"), True)

    def _staff_number(self, part: int) -> int:
        return next(parts.index(part) + 1 for parts in self.edition.players if part in parts)

    def _measure(self, parent: Element, parts: list[int], index: int) -> None:
        edition = self.edition
        printed, bar = edition.measures[index], edition.score.bars[index]
        number = printed.number if printed.counts or not index else f"X{index}"
        measure = add(parent, "measure", number=number, implicit="" if printed.counts else "yes")
        passes = [each.passes for each in edition.measures[max(index - 1, 0) : index + 2]]
        _barline(measure, printed, "left", not index or passes[0] != printed.passes)
        self._attributes(measure, parts, index)
        reached = bar.start
        for staff, part in enumerate(parts, 1):
            signs = self.signs[part, index][::-1]
            for voice, sounds in sorted(edition.printed[part].bars[index].items()):
                if reached > bar.start:
                    add(measure, "backup/duration", (reached - bar.start) // self.unit)
                self._voice(measure, sounds, signs, (staff - 1) * _VOICES_ON_A_STAFF + voice + 1, staff)
                reached = sounds[-1].onset + sounds[-1].duration if sounds else bar.start
        if reached < bar.end:
            add(measure, "forward/duration", (bar.end - reached) // self.unit)
        _barline(measure, printed, "right", printed is edition.measures[-1] or passes[-1] != printed.passes)

    def _voice(
        self, measure: Element, sounds: list[PrintedSound], signs: list[PlacedSign], voice: int, staff: int
    ) -> None:
        """A staff's first voice fills the bar and takes the signs, each before the note it falls on."""
        for sound in sounds:
            own = []
            while signs and signs[-1].tick < sound.onset + max(sound.duration, 1):
                own.append(signs.pop())
            for sign in own:
                if sign.element.tag != "figured-bass":
                    self._sign(measure, sign, sound.onset, staff)
            self._figures(measure, [sign for sign in own if sign.element.tag == "figured-bass"], sound)
            self.notes.write(measure, sound, voice, staff)
        while signs:
            self._sign(measure, signs[-1], signs.pop().tick, staff)

    def _figures(self, measure: Element, signs: list[PlacedSign], sound: PrintedSound) -> None:
        """Figures have no offset: those of one note follow each other by their durations."""
        timed = [(sign.tick, sign.element) for sign in signs]
        if timed and timed[0][0] > sound.onset:
            timed.insert(0, (sound.onset, figured_bass([])))
        for (start, element), (end, _) in pairwise([*timed, (sound.onset + sound.duration, measure)]):
            if timed[1:] and end > start:
                add(element, "duration", (end - start) // self.unit)
            measure.append(element)

    def _sign(self, measure: Element, sign: PlacedSign, now: int, staff: int) -> None:
        if sign.element.tag in ("harmony", "direction"):
            locate(sign.element, (sign.tick - now) // self.unit, staff)
        measure.append(sign.element)

    def _attributes(self, measure: Element, parts: list[int], index: int) -> None:
        edition, attributes = self.edition, Element("attributes")
        start = edition.score.bars[index].start
        if not index:
            add(attributes, "divisions", edition.score.resolution // self.unit)
        if signature := edition.signature_in(parts[0], index):
            key = add(attributes, "key")
            add(key, "fifths", signature[0])
            if signature[1]:
                add(key, "mode", MODE_NAMES.get(signature[1], signature[1]))
        if meter := edition.measures[index].meter:
            time = add(attributes, "time", symbol=meter[2])
            add(time, "beats", meter[0])
            add(time, "beat-type", meter[1])
        if not index and parts[1:]:
            add(attributes, "staves", len(parts))
        for staff, part in enumerate(parts, 1):
            if clef := edition.clefs[part].get(start):
                _clef(attributes, clef, staff)
        if len(attributes):
            measure.append(attributes)


def _clef(attributes: Element, clef: ClefSign, staff: int) -> Element:
    element = add(attributes, "clef", number=staff)
    add(element, "sign", "percussion" if clef.letter == "X" else clef.letter)
    add(element, "line", clef.line)
    if clef.octaves:
        add(element, "clef-octave-change", clef.octaves)
    return attributes


def _barline(measure: Element, printed: PrintedMeasure, side: str, edge_of_ending: bool) -> None:
    barline = Element("barline", location=side)
    is_left = side == "left"
    repeats = printed.starts_repeat if is_left else printed.ends_repeat
    if repeats or (printed.style and not is_left):
        add(
            barline,
            "bar-style",
            "heavy-light" if is_left else _BAR_STYLES["final" if repeats else printed.style],
        )
    if printed.passes and edge_of_ending:
        kind = "start" if is_left else "stop" if repeats else "discontinue"
        add(barline, "ending", number=", ".join(map(str, printed.passes)), type=kind)
    if repeats:
        times = printed.times if printed.times > 2 and not is_left and not printed.passes else None
        add(barline, "repeat", direction="forward" if is_left else "backward", times=times)
    if len(barline):
        measure.append(barline)
