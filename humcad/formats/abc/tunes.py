"""An ABC file as tunes, and a tune's fields and voices in the plain model."""

import re
from typing import NamedTuple

from humcad.formats import notation
from humcad.formats.abc import fields
from humcad.formats.abc.music import BodyReader
from humcad.formats.abc.voice import AbcVoice
from humcad.formats.measures import align_by_time, number_bars
from humcad.formats.notation import CROTCHET, Losses, NotatedScore, NotatedStaff, Words
from humcad.humdrum.errors import InputError

_FIELD = re.compile(r"([A-Za-z+]):(?![|:])(.*)")
_REFERENCES = {"X": "ONM", "T": "OTL", "C": "COM", "O": "ARE", "A": "ARE", "R": "AGN", "B": "PTL", "S": "SMS"}
_REFERENCES |= {"Z": "ENC", "N": "ONB", "H": "HAO", "W": "TXT"}
_MOST_VOICES = 200
_MOST_HEADER_LINES = 500
# `cat` glues a tune to the last line of a file that has no newline at its end.
_GLUED_TUNE = re.compile(r"(?:(?<=[^\s\[])|(?<=[|\]] ))(?=X: *\d+ *[\r\n]+[A-Z%][:%])")
_COMMENT = re.compile(r"(?<!\\)%")

Line = tuple[int, str]


class AbcTune(NamedTuple):
    """Numbered lines, with the file's own header first. `start` is the line of its first field."""

    start: int
    lines: list[Line]


def _blocks(data: bytes) -> list[list[Line]]:
    """The lines between empty lines, without comments and typeset text."""
    if data.isascii() and b"\0" not in data:
        text = data.decode()
    else:
        import ftfy

        text = ftfy.guess_bytes(data)[0].replace("\ufeff", "").replace("\xa0", " ")
    blocks: list[list[Line]] = [[]]
    in_text = False
    for number, whole in enumerate(
        re.split(r"\r{0,2}\n|\r", _GLUED_TUNE.sub("\0", text.replace("\0", ""))), 1
    ):
        for line in whole.split("\0"):
            line = line.strip()
            line = "I: " + line[2:].lstrip() if line.startswith(("%%", "I:")) else line
            if in_text and not re.fullmatch(r"X: *\d+", line):
                in_text = not line.startswith("I: end")
                continue
            in_text = line.startswith("I: begin")
            if not line or line.startswith("X:"):
                blocks.append([])
            if line := _COMMENT.split(line)[0].strip() if "%" in line else line:
                blocks[-1].append((number, line))
    return blocks


def split_tunes(data: bytes) -> list[AbcTune]:
    """A tune runs from X: (or, without one, from a header that reaches K:) to an empty line."""
    blocks = _blocks(data)
    header: list[Line] = []
    tunes: list[AbcTune] = []
    has_key = False
    for block in filter(None, blocks):
        lines = [line for _, line in block]
        keyed = any(line.startswith("K:") for line in lines)
        if tunes and not lines[0].startswith("X:") and (not has_key or _goes_on(lines, keyed)):
            tunes[-1].lines.extend(block)
            has_key |= keyed
        elif lines[0].startswith("X:") or keyed:
            tunes.append(AbcTune(block[0][0], header + block))
            has_key = keyed
        elif not tunes:
            header += [line for line in block if _FIELD.match(line[1])]
            if len(header) > _MOST_HEADER_LINES:
                raise InputError(f"more than {_MOST_HEADER_LINES} fields come before the first tune")
    return tunes


def _goes_on(lines: list[str], keyed: bool) -> bool:
    """People leave empty lines inside a tune, though the standard ends it there."""
    if keyed and lines[0].startswith("T:"):
        return False
    return all(_FIELD.match(line) or ("|" in line and not re.search("[h-z]{4}", line)) for line in lines)


class _Reader:
    def __init__(self, losses: Losses) -> None:
        self.losses = losses
        self.voices: dict[str, AbcVoice] = {}
        self.music = BodyReader(AbcVoice(), self.field, losses)
        self.in_body = False
        self.shared: list[tuple[str, str]] = []
        self.declared: dict[str, str] = {}
        self.references: list[tuple[str, str]] = []
        self.staff_order: list[str] = []
        self.part_order: list[str] = []

    def field(self, name: str, value: str) -> None:
        if name in _REFERENCES:
            if name == "T" and self.in_body and self.music.voice.last:
                self.music.voice.mark(Words(fields.text(value)))
            elif value:
                self.references.append((_REFERENCES[name], fields.text(value)))
        elif name == "U":
            symbol, _, meaning = value.partition("=")
            self.music.shorthand[symbol.strip()] = meaning.strip(" !+")
        elif name == "I":
            self._directive(*re.findall(r"[^\s(){}\[\]|*]+", value) or [""])
        elif name == "P" and not self.in_body:
            self.part_order = fields.read_part_order(value)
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

    def _directive(self, name: str, *values: str) -> None:
        if name == "propagate-accidentals" and values:
            self.music.propagation = values[-1]
        elif name == "linebreak":
            self.music.bang_breaks_line = "!" in values
        elif name == "decoration":
            self.music.bang_breaks_line = "+" in values
        elif name == "deco":
            self.music.declared_decorations.update(values[:1])
        elif name in ("score", "staves"):
            self.staff_order += [label for label in values[:_MOST_VOICES] if label not in self.staff_order]
            del self.staff_order[_MOST_VOICES:]

    def _enter(self, label: str) -> None:
        if label not in self.voices:
            if len(self.voices) > _MOST_VOICES:
                raise InputError(f"more than {_MOST_VOICES} voices")
            # Music before the first V: belongs to the voice that turns out to be the first.
            if "" in self.voices and label == "1":
                self.voices = {label if old == "" else old: voice for old, voice in self.voices.items()}
            else:
                self.voices[label] = self.music.voice = AbcVoice()
                for name, value in sorted(self.shared, key=lambda pair: "LMQK".index(pair[0])):
                    self._set(name, value)
                self.music.voice.unit = self.music.voice.unit or CROTCHET // 2
                self._set("V", self.declared.get(label, ""))
        self.music.voice = self.voices[label]
        self.music.newest = self.music.voice.last

    def _set(self, name: str, value: str) -> None:
        voice = self.music.voice
        if name == "L":
            voice.unit = fields.read_unit(value)
        elif name == "M":
            voice.beats, unit, symbol = fields.read_meter(value)
            voice.bar_length = notation.ticks(4 * voice.beats, unit)
            voice.mark(notation.meter(voice.beats, unit, symbol))
            voice.unit = voice.unit or CROTCHET // (4 if 0 < voice.bar_length < 3 * CROTCHET else 2)
        elif name == "Q":
            for mark in fields.read_tempo(value, voice.unit or CROTCHET // 2):
                if voice.last or voice is next(iter(self.voices.values())) or not isinstance(mark, Words):
                    voice.mark(mark)
        elif name == "P":
            voice.bars[-1].barring.part = value[:1] if re.match(r"[A-Z]\b", value) else ""
        elif name == "s":
            self.music.read_symbols(value)
        elif name == "w":
            self._sing(voice, value)
        elif name in "KV":
            self._set_staff(voice, value)
            if name == "K" and (signature := fields.read_signature(value)):
                # An empty signature would speak for C major, and K:none is there to name no key.
                if any(signature) or any(voice.signature):
                    voice.mark(signature.signature)
                voice.signature = signature

    def _sing(self, voice: AbcVoice, line: str) -> None:
        syllables, voice.in_word[voice.verse] = fields.read_syllables(
            line, voice.in_word.get(voice.verse, False)
        )
        voice.verse += 1
        for note, syllable in voice.aligned(syllables):
            if note:
                note.syllables += ((voice.verse, syllable),)
            else:
                self.losses["syllable with no note"] += 1

    @staticmethod
    def _set_staff(voice: AbcVoice, value: str) -> None:
        settings = fields.settings(value)
        voice.name = fields.text(settings.get("name", settings.get("nm", voice.name)).replace("\\n", " "))
        short = settings.get("subname") or settings.get("sname") or settings.get("snm") or voice.abbreviation
        voice.abbreviation = fields.text(short.replace("\\n", " "))
        if found := fields.read_clef(value):
            clef, voice.clef_octaves = found
            voice.is_percussion = clef == notation.clef("X")
            voice.mark(clef)
        if re.fullmatch(r"[+-]?\d", settings.get("octave", "")):
            voice.octaves = int(settings["octave"])
        if re.fullmatch(r"[+-]?\d\d?", settings.get("transpose", "")):
            voice.mark(notation.transposition(None, int(settings["transpose"])))


def read_tune(tune: AbcTune, losses: Losses) -> NotatedScore:
    """InputError's line counts from 0 in the file."""
    reader = _Reader(losses)
    for number, line in _joined(tune.lines):
        try:
            if field := _FIELD.match(line):
                reader.field(field[1], field[2].strip())
            elif reader.in_body and _is_prose(line, reader.music.shorthand):
                losses["line of text among the music"] += 1
            elif reader.in_body:
                reader.music.read(line)
            elif "|" in line:
                raise InputError("music before the K: field")
        except InputError as error:
            raise InputError(error.cause, number - 1) from None
    if not reader.in_body:
        raise InputError("the tune has no K: field", tune.start - 1)
    labels = [
        label for label in dict.fromkeys([*reader.staff_order, *reader.voices]) if label in reader.voices
    ]
    voices = [reader.voices[label] for label in labels if reader.voices[label].lasts] or [reader.music.voice]
    staves = [
        NotatedStaff(part, voice.name, voice.abbreviation, voice.measures())
        for part, voice in enumerate(voices, 1)
    ]
    if len(staves) > 1:
        moved, slips = align_by_time(staves)
        losses["barring of a voice that differs from the others'"] += moved
        losses["beats that a voice lacks in a bar; an invisible rest stands in"] += slips
    number_bars(staves)
    return NotatedScore(reader.references, staves, part_order=reader.part_order)


def _is_prose(line: str, shorthand: dict[str, str]) -> bool:
    """Whether a line without barlines is full of letters that mean nothing in music."""
    if "|" in line:
        return False
    letters = re.findall("[A-Za-z]", re.sub(r'"[^"]*"|![^!]*!|\+[^+]*\+|\[[A-Za-z]:[^\]]{0,500}\]', "", line))
    strange = sum("h" <= letter <= "w" and letter not in shorthand for letter in letters)
    return strange > 1 and 5 * strange > len(letters)


def _joined(lines: list[Line]) -> list[Line]:
    """A field goes on in a +: line, and in older files a w: line that ends with a backslash in the next."""
    runs: list[tuple[int, list[str]]] = []
    for number, line in lines:
        before = runs[-1][1] if runs else [""]
        continues = line[:2] == "+:" or (before[0][:2] == line[:2] == "w:" and before[-1].endswith("\\"))
        if continues and _FIELD.match(before[0]):
            before[-1:] = [before[-1].rstrip("\\"), line[2:]]
        else:
            runs.append((number, [line]))
    return [(number, " ".join(pieces)) for number, pieces in runs]
