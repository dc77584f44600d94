"""What hangs on a MusicXML note: slurs, articulations, ornaments, tremolos and lyrics."""

import re
from functools import lru_cache
from xml.etree.ElementTree import Element

from humcad.formats.notation import CROTCHET, Head, Losses, NotatedChord
from humcad.formats.signs import hyphenated, tremolo

_TYPES = "maxima long breve whole half quarter eighth 16th 32nd 64th 128th 256th 512th 1024th"
VALUES = {name: 32 * CROTCHET >> place for place, name in enumerate(_TYPES.split())}
_SIGNS = {
    "staccato": "'",
    "staccatissimo": "`",
    "spiccato": "s",
    "accent": "^",
    "strong-accent": "^^",
    "tenuto": "~",
    "detached-legato": "'~",
    "breath-mark": ",",
    "up-bow": "v",
    "down-bow": "u",
    "harmonic": "o",
    "snap-pizzicato": '"',
    "fermata": ";",
    "arpeggiate": ":",
    "trill-mark": "t",
    "shake": "t",
    "inverted-mordent": "m",
    "mordent": "w",
    "turn": "S",
    "delayed-turn": "S",
    "inverted-turn": "$",
    "delayed-inverted-turn": "$",
    "schleifer": "O",
    "other-ornament": "O",
    # These are read elsewhere, or only say how to draw what is.
    "tuplet": "",
    "dynamics": "",
    "footnote": "",
    "level": "",
}
_SPANS = {"slur": "()", "glissando": "Hh", "slide": "Hh"}
_NEIGHBOUR_ALTERS = {
    "sharp": 1,
    "natural": 0,
    "flat": -1,
    "double-sharp": 2,
    "sharp-sharp": 2,
    "flat-flat": -2,
}


class NotationReader:
    """Reads one part's <notations>, and remembers the signs whose other end is still to come."""

    def __init__(self, losses: Losses) -> None:
        self.losses = losses
        self.starts: dict[tuple[str, str], NotatedChord] = {}
        # Between staves, the end of a slur can come first in the file.
        self.early_stops: dict[tuple[str, str], NotatedChord] = {}
        self.tremolo_start: NotatedChord | None = None
        self.alternations: list[tuple[NotatedChord, NotatedChord]] = []

    def read(self, notations: Element, chord: NotatedChord, head: Head | None, value: int) -> None:
        """`value` is the length that the note is drawn with."""
        starts = []
        for sign in notations:
            tag = sign.tag
            if tag in _SPANS:
                key, kind = (tag, sign.get("number", "1")), sign.get("type")
                if kind == "start":
                    starts.append(key)
                elif kind == "stop":
                    self._stop(key, chord)
            elif tag in _SIGNS:
                chord.signs += _SIGNS[tag] * (_SIGNS[tag] not in chord.signs or tag.endswith("accent"))
            elif tag == "tied":
                if head:
                    tie(head, sign.get("type"))
            elif tag in ("articulations", "ornaments", "technical"):
                self.read(sign, chord, head, value)
            elif tag == "tremolo":
                self._tremolo(sign, chord, value)
            elif tag == "wavy-line":
                chord.signs += "t" * (sign.get("type") == "start")
            elif tag == "accidental-mark" and notations.tag == "ornaments":
                chord.neighbour = _NEIGHBOUR_ALTERS.get(sign.text or "")
            elif sign.get("type") != "stop":
                self.losses[tag[:40].replace("-", " ")] += 1
        for key in starts:
            self._start(key, chord)

    def _start(self, key: tuple[str, str], chord: NotatedChord) -> None:
        if (last := self.early_stops.pop(key, None)) and last.onset > chord.onset:
            _join(key[0], chord, last)
            return
        self.losses["slur or line with one end"] += (last is not None) + (key in self.starts)
        self.starts[key] = chord

    def _stop(self, key: tuple[str, str], chord: NotatedChord) -> None:
        if first := self.starts.pop(key, None):
            _join(key[0], first, chord)
        else:
            self.early_stops[key] = chord

    def _tremolo(self, sign: Element, chord: NotatedChord, value: int) -> None:
        kind, strokes = sign.get("type"), (sign.text or "").strip()
        if kind == "stop":
            if self.tremolo_start and self.tremolo_start is not chord:
                self.alternations.append((self.tremolo_start, chord))
            self.tremolo_start = None
        elif kind == "start":
            self.tremolo_start = chord
        if "@" not in chord.signs:
            count = int(strokes) if strokes in tuple("12345678") else 3
            chord.signs += tremolo(count, value or chord.length)

    def end_measure(self) -> None:
        self.losses["slur or line with one end"] += len(self.early_stops)
        self.early_stops, self.alternations, self.tremolo_start = {}, [], None

    def end_part(self) -> None:
        self.losses["slur or line with one end"] += len(self.starts)


def _join(tag: str, first: NotatedChord, last: NotatedChord) -> None:
    if first is not last:
        first.spans += _SPANS[tag][0]
        last.spans += _SPANS[tag][1]


def tie(head: Head, kind: str | None) -> None:
    head.tied_to |= kind in ("start", "continue")
    head.tied_from |= kind in ("stop", "continue")


def read_lyric(lyric: Element, place: int) -> tuple[int, str]:
    """The verse, else the lyric's `place` under its note, and the syllable. Elided ones share a token."""
    pieces: list[list[str]] = []
    syllabic, elided = "", True
    for child in lyric:
        if child.tag == "syllabic":
            syllabic, elided = child.text or "", True
        elif child.tag == "elision":
            syllabic, elided = "", True
        elif child.tag == "text":
            if elided:
                pieces.append([syllabic, ""])
            pieces[-1][1] += child.text or ""
            elided = False
    syllables = [hyphenated(text, at in ("middle", "end"), at in ("middle", "begin")) for at, text in pieces]
    return _verse(lyric.get("number", "")) or place, " ".join(syllables)


@lru_cache(maxsize=256)
def _verse(name: str) -> int:
    """Sibelius has names such as `part1verse2`."""
    digits = re.search(r"[0-9]{1,4}$", name)
    return int(digits[0]) if digits else 0
