"""One MEI staff: its definition, what is in force on it, and the accidentals that its notes imply."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from humcad.formats import notation
from humcad.formats.containers import number
from humcad.formats.notation import CROTCHET, Head, KeySignature, Marking, Measure, NotatedStaff
from humcad.formats.signs import usual_alters
from humcad.theory.pitch import LETTERS

ALTERS = {
    "s": 1,
    "f": -1,
    "n": 0,
    "ss": 2,
    "x": 2,
    "ff": -2,
    "xs": 3,
    "sx": 3,
    "ts": 3,
    "tf": -3,
    "nf": -1,
    "ns": 1,
}
_PREFIXES = {"clef": "clef.", "keySig": "key.", "meterSig": "meter."}


class MeiStaff:
    def __init__(self, part: int) -> None:
        self.notated = NotatedStaff(part)
        self.waiting: list[Marking] = []
        self.full = 0
        self.beat = CROTCHET
        self.default_value = "4"
        # The identity of each head whose accidental the file gives.
        self.spelt: set[int] = set()
        # Whether a word is unfinished, by layer and verse.
        self.in_word: dict[tuple[str, int], bool] = {}

    def define(self, element: Element) -> Iterator[Marking]:
        """What a definition, clef, key or meter sets. MEI has them as attributes, and as elements."""
        said = {_PREFIXES.get(element.tag, "") + name: value for name, value in element.attrib.items()}
        self.default_value = said.get("dur.default", self.default_value)
        if (shape := said.get("clef.shape", "")) in ("G", "GG", "F", "C", "perc"):
            octaves = {"8": 1, "15": 2, "22": 3}.get(said.get("clef.dis", ""), int(shape == "GG"))
            line = number(said.get("clef.line", "0"), "clef.line", 0, 9)
            side = 1 if said.get("clef.dis.place") == "above" else -1
            yield notation.clef("X" if shape == "perc" else shape[0], line, side * octaves)
        if signature := _signature(element, said):
            yield signature
        if said.get("meter.sym") == "open" or "meter.count" in said or "meter.sym" in said:
            yield self._meter(said)
        if "trans.semi" in said or "trans.diat" in said:
            sizes = [
                number(said[name], name, -60, 60) if name in said else None
                for name in ("trans.diat", "trans.semi")
            ]
            yield notation.transposition(*sizes)
        if re.fullmatch(r"[1-9][0-9]{0,3}(\.[0-9]{0,8})?", said.get("midi.bpm", "")):
            yield notation.tempo(float(said["midi.bpm"]))
        for child in element:
            if child.tag in _PREFIXES:
                yield from self.define(child)

    def _meter(self, said: dict[str, str]) -> Marking:
        symbol = said.get("meter.sym", "")
        usual = {"common": "4", "cut": "2"}.get(symbol)
        counts = said.get("meter.count", usual or "0").split("+", 16)
        count = sum(number(one, "meter.count", 0, 999) for one in counts)
        unit = number(said.get("meter.unit", usual or "4"), "meter.unit", 1, 1024)
        self.full, self.beat = notation.ticks(4 * count, unit), notation.ticks(4, unit)
        return notation.meter(count, unit, symbol)

    def spell(self) -> None:
        """A note with no accidental has that of the note tied to it, else the bar's, else the signature's.

        An editorial accidental holds for its own note only.
        """
        signature: dict[int, int] = {}
        tied: dict[int, int] = {}
        for measure in self.notated.measures:
            in_bar: dict[int, int] = {}
            for _, _, item in sorted(_keys_and_heads(measure), key=lambda entry: entry[:2]):
                if isinstance(item, KeySignature):
                    signature = usual_alters(item.sharps) if item.alters is None else dict(item.alters)
                    in_bar = {}
                    continue
                if id(item) not in self.spelt:
                    usual = in_bar.get(item.step, signature.get(item.step % 7, 0))
                    item.alter = tied.get(item.step, usual) if item.tied_from else usual
                elif item.shown and not item.editorial:
                    in_bar[item.step] = item.alter
                if item.tied_to:
                    tied[item.step] = item.alter


def _keys_and_heads(measure: Measure) -> Iterator[tuple[int, int, KeySignature | Head]]:
    yield from ((time, 0, mark) for time, mark in measure.marks if isinstance(mark, KeySignature))
    for voice in measure.voices:
        yield from ((chord.onset, 1, head) for chord in voice for head in chord.heads)


def _signature(element: Element, said: dict[str, str]) -> KeySignature | None:
    if match := re.fullmatch(r"0|(1?[0-9])([sf])", said.get("key.sig") or said.get("keysig") or ""):
        sharps = int(match[1] or 0) * (-1 if match[2] == "f" else 1)
        return KeySignature(sharps, notation.mode(said.get("key.mode", "")))
    letters = [(one.get("pname", "").upper(), one.get("accid", "")) for one in element.iterfind("keyAccid")]
    alters = {
        LETTERS.index(letter): ALTERS.get(sign, 0) for letter, sign in letters if letter in tuple(LETTERS)
    }
    return KeySignature(0, alters=tuple(alters.items())) if alters else None
