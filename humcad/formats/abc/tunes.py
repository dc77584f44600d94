"""An ABC file as tunes, and a tune's fields and voices as a music21 score."""

import re
from fractions import Fraction
from typing import NamedTuple

import ftfy
from music21 import instrument, interval, key, metadata, meter, pitch, stream

from humcad.formats.abc import fields
from humcad.formats.abc.music import BodyReader
from humcad.formats.abc.voice import Voice
from humcad.formats.building import new_key
from humcad.formats.sheet import Losses
from humcad.formats.signs import usual_alters
from humcad.humdrum.errors import InputError
from humcad.theory.keys import MODES
from humcad.theory.pitch import LETTERS

_FIELD = re.compile(r"([A-Za-z+]):(?![|:])(.*)")
_REFERENCES = {"X": "ONM", "T": "OTL", "C": "COM", "O": "ARE", "A": "ARE", "R": "AGN", "B": "PTL", "S": "SMS"}
_REFERENCES |= {"Z": "ENC", "N": "ONB", "H": "HAO", "W": "TXT"}
_MOST_VOICES = 200

Line = tuple[int, str]


class AbcTune(NamedTuple):
    """Numbered lines, with the file's own header first. `start` is the line of its first field."""

    start: int
    lines: list[Line]


def split_tunes(data: bytes) -> list[AbcTune]:
    """A tune runs from X: (or, without one, from a header that reaches K:) to an empty line."""
    text = ftfy.guess_bytes(data)[0].replace("\ufeff", "").replace("\xa0", " ")
    blocks: list[list[Line]] = [[]]
    for number, line in enumerate(re.split(r"\r*\n|\r", text), 1):
        if not line.strip() or line.lstrip().startswith("X:"):
            blocks.append([])
        line = "I:" + line[2:] if line.startswith("%%") else line
        if line := re.split(r"(?<!\\)%", line)[0].strip():
            blocks[-1].append((number, line))
    header: list[Line] = []
    tunes: list[AbcTune] = []
    for block in filter(None, blocks):
        lines = [line for _, line in block]
        keyed = any(line.startswith("K:") for line in lines)
        if tunes and not lines[0].startswith("X:") and _goes_on(tunes[-1], lines, keyed):
            tunes[-1].lines.extend(block)
        elif lines[0].startswith("X:") or keyed:
            tunes.append(AbcTune(block[0][0], header + block))
        elif not tunes:
            header += [line for line in block if _FIELD.match(line[1])]
    return tunes


def _goes_on(tune: AbcTune, lines: list[str], keyed: bool) -> bool:
    """People leave empty lines inside a tune, though the standard ends it there."""
    if not any(line.startswith("K:") for _, line in tune.lines):
        return True
    if keyed and lines[0].startswith("T:"):
        return False
    return all(_FIELD.match(line) or ("|" in line and not re.search("[h-z]{4}", line)) for line in lines)


class _Reader:
    def __init__(self, losses: Losses) -> None:
        self.losses = losses
        self.voices: dict[str, Voice] = {}
        self.music = BodyReader(Voice(), self.field, losses)
        self.in_body = False
        self.shared: list[tuple[str, str]] = []
        self.declared: dict[str, str] = {}
        self.references: list[tuple[str, str]] = []

    def field(self, name: str, value: str) -> None:
        if name in _REFERENCES:
            if not (name == "T" and self.in_body) and value:
                self.references.append((_REFERENCES[name], fields.text(value)))
        elif name == "U":
            symbol, _, meaning = value.partition("=")
            self.music.shorthand[symbol.strip()] = meaning.strip(" !+")
        elif name == "I" and value.startswith("propagate-accidentals"):
            self.music.propagation = value.split()[-1]
        elif name == "m":
            self.losses["macro"] += 1
        elif name == "V":
            label, _, rest = value.replace("\t", " ").partition(" ")
            if self.in_body:
                self._enter(label)
                self._set(name, rest)
            else:
                self.declared[label] = rest
        elif self.in_body:
            self._set(name, value)
        elif name in "KLMQ":
            self.shared.append((name, value))
            if name == "K":
                self.in_body = True
                for label in [*self.declared, next(iter(self.declared), "")]:
                    self._enter(label)

    def _enter(self, label: str) -> None:
        if label not in self.voices:
            if len(self.voices) > _MOST_VOICES:
                raise InputError(f"more than {_MOST_VOICES} voices")
            # Music before the first V: belongs to the voice that turns out to be the first.
            if "" in self.voices and label == "1":
                self.voices = {label if old == "" else old: voice for old, voice in self.voices.items()}
            else:
                self.voices[label] = self.music.voice = Voice()
                for name, value in sorted(self.shared, key=lambda pair: "LMQK".index(pair[0])):
                    self._set(name, value)
                self.music.voice.unit = self.music.voice.unit or Fraction(1, 2)
                self._set("V", self.declared.get(label, ""))
        self.music.voice = self.voices[label]
        self.music.newest = self.music.voice.last

    def _set(self, name: str, value: str) -> None:
        voice = self.music.voice
        if name == "L":
            voice.unit = fields.read_unit(value)
        elif name == "M":
            voice.meter = fields.read_meter(value)
            voice.mark(voice.meter or meter.SenzaMisuraTimeSignature())
            voice.unit = voice.unit or Fraction(1, 4 if (voice.bar_length or 4) < 3 else 2)
        elif name == "Q":
            voice.mark(fields.read_tempo(value, voice.unit or Fraction(1, 2)))
        elif name == "w":
            syllables, in_word = fields.read_syllables(value, voice.in_word.get(voice.verse, False))
            voice.in_word[voice.verse] = in_word
            voice.sing(syllables)
        elif name in "KV":
            self._set_staff(voice, value)
            if name == "K" and (signature := fields.read_signature(value)):
                voice.signature = signature
                voice.mark(_key_signature(signature))

    @staticmethod
    def _set_staff(voice: Voice, value: str) -> None:
        settings = fields.settings(value)
        voice.name = fields.text(settings.get("name", settings.get("nm", voice.name)).replace("\\n", " "))
        if (clef := fields.read_clef(value)) is not None:
            voice.clef_octaves = clef.octaveChange
            voice.mark(clef)
        if re.fullmatch(r"[+-]?\d", settings.get("octave", "")):
            voice.octaves = int(settings["octave"])
        if re.fullmatch(r"[+-]?\d\d?", settings.get("transpose", "")):
            player = instrument.Instrument()
            player.transposition = interval.Interval(int(settings["transpose"]))
            voice.mark(player)


def _key_signature(signature: fields.KeyField) -> key.KeySignature:
    named, alters = signature
    if named and alters == usual_alters(named.tonic - MODES[named.mode]):
        return new_key(named)
    unusual = key.KeySignature(None)
    unusual.alteredPitches = [
        pitch.Pitch(LETTERS[letter], accidental=alter) for letter, alter in alters.items()
    ]
    return unusual


def read_tune(tune: AbcTune, losses: Losses) -> stream.Score:
    """InputError's line counts from 0 in the file."""
    reader = _Reader(losses)
    for number, line in _joined(tune.lines):
        try:
            if field := _FIELD.match(line):
                reader.field(field[1], field[2].strip())
            elif reader.in_body:
                reader.music.read(line)
            elif "|" in line:
                raise InputError("music before the K: field")
        except InputError as error:
            raise InputError(error.cause, number - 1) from None
    if not reader.in_body:
        raise InputError("the tune has no K: field", tune.start - 1)
    voices = [voice for voice in reader.voices.values() if voice.last] or [reader.music.voice]
    score = stream.Score()
    score.metadata = metadata.Metadata()
    for code, value in reader.references:
        score.metadata.addCustom("humdrum:" + code, value)
    for voice in voices:
        score.insert(0, voice.part(losses))
    return score


def _joined(lines: list[Line]) -> list[Line]:
    """A field goes on in a +: line, and in older files a w: line that ends with a backslash in the next."""
    joined: list[Line] = []
    for number, line in lines:
        before = joined[-1][1] if joined else ""
        if _FIELD.match(before) and (
            line[:2] == "+:" or (before[:2] == line[:2] == "w:" and before[-1] == "\\")
        ):
            joined[-1] = (joined[-1][0], before.rstrip("\\") + " " + line[2:])
        else:
            joined.append((number, line))
    return joined
