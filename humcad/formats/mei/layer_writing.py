"""MEI's `<layer>`: notes, chords, rests and clefs within their beams and tuplets."""

from xml.etree.ElementTree import Element

from humcad.formats.edition.layout import Edition
from humcad.formats.edition.markup import add
from humcad.formats.edition.sounds import PrintedHead, PrintedSound, tuplet_ratio
from humcad.score.engraving import ClefSign
from humcad.theory.pitch import LETTERS

_LONG_VALUES = {8: "breve", 16: "long", 32: "maxima"}
_ACCIDENTALS = "tf ff f n s ss ts".split()
# In a tie or a word, by whether it continues one and whether that goes on.
_PLACES = {(False, True): "i", (True, True): "m", (True, False): "t"}
_ARTICULATIONS = {
    "staccato": "stacc",
    "staccatissimo": "stacciss",
    "tenuto": "ten",
    "accent": "acc",
    "strong accent": "marc",
    "down bow": "dnbow",
    "up bow": "upbow",
    "harmonic": "harm",
}


def identity(event: int) -> str:
    return f"event{event}"


def clef_attributes(clef: ClefSign) -> dict[str, object]:
    return {
        "shape": "perc" if clef.letter == "X" else clef.letter,
        "line": clef.line,
        "dis": 1 + 7 * abs(clef.octaves) if clef.octaves else None,
        "dis__place": "above" if clef.octaves > 0 else "below" if clef.octaves else None,
    }


class LayerWriter:
    def __init__(self, edition: Edition) -> None:
        self.edition = edition

    def write(self, staff: Element, part: int, bar: int) -> None:
        start, end = self.edition.score.bars[bar][:2]
        changes = self.edition.clefs[part].items()
        clefs = sorted((each for each in changes if max(start, 1) <= each[0] < end), reverse=True)
        for voice, sounds in sorted(self.edition.printed[part].bars[bar].items()):
            self._layer(add(staff, "layer", n=voice + 1), sounds, clefs)

    def _layer(self, layer: Element, sounds: list[PrintedSound], clefs: list[tuple[int, ClefSign]]) -> None:
        """Tuplets must nest, so a beam that crosses a tuplet's edge is broken there."""
        outer = layer
        beam: Element | None = None
        for sound in sounds:
            if "start" in sound.tuplet:
                actual, normal = tuplet_ratio(sound.value)
                outer, beam = add(layer, "tuplet", num=actual, numbase=normal), None
            if sound.beam in ("begin", "continue") and beam is None:
                beam = add(outer, "beam")
            parent = outer if beam is None else beam
            while clefs and clefs[-1][0] < sound.onset + max(sound.duration, 1):
                add(parent, "clef", None, **clef_attributes(clefs.pop()[1]))
            self._sound(parent, sound)
            if "stop" in sound.tuplet:
                outer, beam = layer, None
            if sound.beam == "end":
                beam = None

    def _sound(self, parent: Element, sound: PrintedSound) -> None:
        tag = "chord" if sound.heads[1:] else "note" if sound.heads else "space" if sound.hidden else "rest"
        crotchets = sound.value.crotchets
        element = add(
            parent,
            tag,
            dur=_LONG_VALUES.get(int(crotchets), round(4 / crotchets)),
            dots=sound.value.dots or None,
            grace=None if sound.duration else "unacc" if sound.slashed else "acc",
            artic=" ".join(
                _ARTICULATIONS[sign] for sign in sorted(sound.signs & _ARTICULATIONS.keys()) if sound.heads
            ),
            visible="false" if sound.hidden and sound.heads else None,
        )
        notes = [add(element, "note") for _ in sound.heads] if tag == "chord" else [element]
        for note, head in zip(notes, sound.heads, strict=False):
            _pitch(note, head)
        for note, event in zip(notes, sound.events, strict=False):
            note.set("xml:id", identity(event))
            for number, syllable in self.edition.syllables.get(event, {}).items() if sound.heads else ():
                place = _PLACES.get((syllable.continues, syllable.goes_on))
                add(
                    add(note, "verse", n=number),
                    "syl",
                    syllable.text,
                    wordpos=place,
                    con="d" * syllable.goes_on,
                )


def _pitch(note: Element, head: PrintedHead) -> None:
    if tie := _PLACES.get((head.tied_from, head.tied_to)):
        note.set("tie", tie)
    if head.unpitched:
        note.set("loc", "4")
        return
    note.attrib |= {"pname": LETTERS[head.step % 7].lower(), "oct": str(head.step // 7)}
    accidental = _ACCIDENTALS[head.alter + 3]
    if head.editorial:
        add(note, "accid", accid=accidental, func="edit")
    else:
        note.set("accid" if head.accidental else "accid.ges", accidental)
