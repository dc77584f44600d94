"""MusicXML's `<note>`: its pitch, value, beams, ties, slurs, marks and syllables."""

from collections import defaultdict
from math import log2
from xml.etree.ElementTree import Element

from humcad.formats.edition.layout import Edition
from humcad.formats.edition.markup import add
from humcad.formats.edition.sounds import PrintedHead, PrintedSound, tuplet_ratio
from humcad.theory.pitch import LETTERS

_TYPES = "maxima long breve whole half quarter eighth 16th 32nd 64th 128th 256th 512th 1024th".split()
_ACCIDENTALS = "triple-flat flat-flat flat natural sharp double-sharp triple-sharp".split()
_SYLLABIC = {(False, False): "single", (False, True): "begin", (True, True): "middle", (True, False): "end"}
_MARKS = {
    "staccato": "articulations/staccato",
    "staccatissimo": "articulations/staccatissimo",
    "tenuto": "articulations/tenuto",
    "accent": "articulations/accent",
    "strong accent": "articulations/strong-accent",
    "breath": "articulations/breath-mark",
    "sforzando": "dynamics/sf",
    "fermata": "fermata",
    "down bow": "technical/down-bow",
    "up bow": "technical/up-bow",
    "harmonic": "technical/harmonic",
    "arpeggiated": "arpeggiate",
    "trill": "ornaments/trill-mark",
    "upper mordent": "ornaments/inverted-mordent",
    "lower mordent": "ornaments/mordent",
    "turn": "ornaments/turn",
    "inverted turn": "ornaments/inverted-turn",
}
_SLUR_NUMBERS = 16
_UNPITCHED_STEP = 34  # the middle line


class NoteWriter:
    """`unit` is the ticks in a division."""

    def __init__(self, edition: Edition, unit: int) -> None:
        self.edition, self.unit = edition, unit
        self.slurs: dict[int, list[tuple[str, int]]] = defaultdict(list)
        counts: dict[int, int] = defaultdict(int)
        for first, last in edition.slurs:
            player = edition.staves[edition.score.events.part[first]].player
            counts[player] = counts[player] % _SLUR_NUMBERS + 1
            self.slurs[first].append(("start", counts[player]))
            self.slurs[last].append(("stop", counts[player]))

    def write(self, measure: Element, sound: PrintedSound, voice: int, staff: int) -> None:
        for place, head in enumerate(sound.heads or [None]):
            note = add(measure, "note", print_object="no" * sound.hidden)
            if not sound.duration:
                add(note, "grace", slash="yes" * sound.slashed)
            if place:
                add(note, "chord")
            _pitch(note, head)
            if sound.duration:
                add(note, "duration", sound.duration // self.unit)
            ties = ["stop"] * head.tied_from + ["start"] * head.tied_to if head else []
            for tie in ties:
                add(note, "tie", type=tie)
            add(note, "voice", voice)
            _value(note, sound, head)
            add(note, "staff", staff)
            if sound.beam and not place:
                add(note, "beam", sound.beam, number=1)
            notations = Element("notations")
            for tie in ties:
                add(notations, "tied", type=tie)
            if not place:
                self._notations(notations, sound)
            if len(notations):
                note.append(notations)
            if not place:
                self._lyrics(note, sound)

    def _notations(self, notations: Element, sound: PrintedSound) -> None:
        for event in sound.events:
            for kind, number in self.slurs.get(event, ()):
                add(notations, "slur", type=kind, number=number)
        for edge in sound.tuplet:
            add(notations, "tuplet", type=edge)
        signs = sound.signs - {"accent"} if "strong accent" in sound.signs else sound.signs
        for sign in sorted(signs & _MARKS.keys()):
            add(notations, _MARKS[sign])

    def _lyrics(self, note: Element, sound: PrintedSound) -> None:
        for event in sound.events:
            for number, syllable in self.edition.syllables.get(event, {}).items():
                lyric = add(note, "lyric", number=number)
                add(lyric, "syllabic", _SYLLABIC[syllable.continues, syllable.goes_on])
                add(lyric, "text", syllable.text)


def _pitch(note: Element, head: PrintedHead | None) -> None:
    if not head:
        add(note, "rest")
        return
    octave, letter = divmod(_UNPITCHED_STEP if head.unpitched else head.step, 7)
    pitch, prefix = (add(note, "unpitched"), "display-") if head.unpitched else (add(note, "pitch"), "")
    add(pitch, prefix + "step", LETTERS[letter])
    if head.alter:
        add(pitch, "alter", head.alter)
    add(pitch, prefix + "octave", octave)


def _value(note: Element, sound: PrintedSound, head: PrintedHead | None) -> None:
    value = sound.value
    add(note, "type", _TYPES[min(max(5 - round(log2(value.crotchets)), 0), len(_TYPES) - 1)])
    for _ in range(value.dots):
        add(note, "dot")
    if head and head.accidental:
        editorial = "yes" * head.editorial
        add(note, "accidental", _ACCIDENTALS[head.alter + 3], editorial=editorial, bracket=editorial)
    if value.tuplet and sound.duration:
        modification = add(note, "time-modification")
        for tag, count in zip(("actual-notes", "normal-notes"), tuplet_ratio(value), strict=True):
            add(modification, tag, count)
