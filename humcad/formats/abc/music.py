"""The lines of music in an ABC tune."""

import re
from collections.abc import Callable
from functools import lru_cache

from humcad.formats.abc import fields
from humcad.formats.abc.decorations import SHORTHAND, decorate, direction, is_known
from humcad.formats.abc.voice import AbcNote, AbcVoice, slur
from humcad.formats.barlines import read_passes
from humcad.formats.chord_symbols import read_chord_symbol
from humcad.formats.notation import CROTCHET, HIGHEST_STEP, Head, Losses, Marking, Words, check_size, ticks
from humcad.formats.voices import check_layers
from humcad.humdrum.errors import InputError
from humcad.theory.pitch import LETTERS

_LENGTH = r"\d{0,4}/{0,6}\d{0,4}"
_TOKENS = {
    "note": rf"(\^\^|__|[\^_=])?([\^_]?\d?/\d?)?([A-Ga-g])([,']{{0,8}})({_LENGTH})",
    "space": r"[ \t]+",
    "field": r"\[([A-Za-z]):(?![|:])([^\]]{0,500})\]",
    "ending": r"(?:\[|(?<=\|)|(?<=\|\]))([1-9]\d?(?:[,-]\d\d?)*)\.?",
    "barline": r":*(?:\[\|\]|\[\||\.?\|+\]?\|*):*|::+",
    "rest": rf"([zx])({_LENGTH})",
    "bars_rest": r"([ZX])(\d{0,4})",
    "words": r'"((?:\\.|[^"\\]){0,500})"',
    "decoration": r"!([^!\s|\[\]:]{1,24})!|\+([^+\s|\[\]:]{1,24})\+",
    "tuplet": r"\(([1-9]\d?)(?::(\d\d?)?(?::(\d\d?)?)?)?",
    "slur": r"\.?\((?!&)[,']?",
    "long_overlay": r"\(&",
    "slur_end": r"\)",
    "tie": r"\.?-[,']?",
    "broken": r">{1,3}|<{1,3}",
    "chord": r"\[",
    "chord_end": rf"\]({_LENGTH})",
    "grace": r"\{/?",
    "grace_end": r"\}",
    "overlay": r"&",
    "layout": r"[`\\$!*]|y\d*",
    "shorthand": r"[.~H-Wh-w]",
    "unknown": r".",
}
_PATTERNS = {kind: re.compile(pattern) for kind, pattern in _TOKENS.items()}
_ANY = re.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _TOKENS.items()))
_OLD_CHORD = re.compile(r"\+((?:[\^_=]*[A-Ga-g][,']*[\d/]*){2,})\+")
_TUPLET_TIMES = {2: 3, 3: 2, 4: 3, 6: 2, 8: 3}
_MOST_HEADS = 100
_STEPS = {letter: 28 + step for step, letter in enumerate(LETTERS + LETTERS.lower())}
_MUSIC = re.compile(r"[\^_=(.~\d]*[A-Ga-gz][A-Ga-gz\d,'/^_=()<>{}.~-]*")
_SYMBOL = re.compile(r'![^!\s]+!|\+[^+\s]+\+|"[^"]*"|\S')

Ratio = tuple[int, int]


@lru_cache(maxsize=256)
def _multiple(text: str) -> Ratio:
    top, slash, bottom = text.rpartition("/") if "/" in text else (text, "", "")
    halvings = text.count("/") - bool(slash and bottom)
    if not int(top.rstrip("/") or 1) or not int(bottom or 1):
        raise InputError(f"{text} is not a note length")
    return int(top.rstrip("/") or 1), int(bottom or 1) << halvings


@lru_cache(maxsize=1024)
def _scaled(length: int, top: int, bottom: int) -> int:
    return ticks(length * top, bottom * CROTCHET)


def _annotation(quoted: str) -> Marking | None:
    """A chord symbol, or other text."""
    words = fields.text(re.sub(r"^(?:@-?[\d.]+,-?[\d.]+|[\^_<>@])", "", quoted))
    return read_chord_symbol(quoted) or (Words(words, quoted.startswith("_")) if words else None)


class BodyReader:
    """Reads lines into `voice`. `on_field` is called for an inline field, and may change the voice."""

    def __init__(self, voice: AbcVoice, on_field: Callable[[str, str], None], losses: Losses) -> None:
        self.voice, self.on_field, self.losses = voice, on_field, losses
        self.shorthand = dict(SHORTHAND)
        self.propagation = "pitch"
        self.decorations: list[str] = []
        self.chord: list[tuple[Head, Ratio]] | None = None
        self.grace = ""
        self.group = self.bars_of_rest = 0
        # The time, the number of notes in that time, and how many are still to come.
        self.tuplets: list[tuple[int, int, int]] = []
        self.stretch = (1, 1)
        self.newest: AbcNote | None = None
        self.bang_breaks_line = False
        self.declared_decorations: set[str] = set()
        self.handlers = {kind: getattr(self, "_" + kind) for kind in _TOKENS}

    def read(self, line: str) -> None:
        if "+" in line:
            line = _OLD_CHORD.sub(lambda old: f"[{old[1]}]" if old[1].strip("f") else old[0], line)
        place = 0
        while found := _ANY.match(line, place):
            kind = found.lastgroup or ""
            if kind == "decoration" and self._is_line_break(found[0]):
                place += 1
                continue
            self.handlers[kind](_PATTERNS[kind].match(line, place))
            place = found.end()
        self._close()

    def _is_line_break(self, text: str) -> bool:
        """Older files break lines with `!`, and often do not say so."""
        name = text[1:-1]
        if text[0] != "!" or name in self.declared_decorations:
            return False
        if is_known(name):
            return self.bang_breaks_line and not name.strip("f")
        return self.bang_breaks_line or bool(_MUSIC.fullmatch(name))

    def read_symbols(self, line: str) -> None:
        """An s: line, whose signs are matched to the notes as syllables are."""
        entries = ["".join(word) for word in re.findall(r'(?:"[^"]*"|[^\s*|"])+|[*|]', line)]
        for note, entry in self.voice.aligned([entry.replace("*", "") for entry in entries]):
            for symbol in _SYMBOL.findall(entry):
                name = symbol[1:-1] or self.shorthand.get(symbol, symbol)
                if note is None:
                    self.losses["sign with no note"] += 1
                elif mark := _annotation(name) if symbol[0] == '"' else direction(name):
                    note.marks += (mark,)
                else:
                    decorate(note, name, self.losses)

    def _close(self) -> None:
        """No chord, run of grace notes or beam goes past a barline or the end of a line."""
        self._finish_chord((1, 1))
        self.grace = ""
        self.group += 1

    def _layout(self, match: re.Match[str]) -> None:
        pass

    def _note(self, match: re.Match[str]) -> None:
        sign, microtone, letter, octaves, length = match.groups()
        voice = self.voice
        step = _STEPS[letter] + 7 * (voice.octaves + voice.clef_octaves)
        if octaves:
            step += 7 * (octaves.count("'") - octaves.count(","))
        if not 0 <= step <= HIGHEST_STEP:
            raise InputError(f"{match[0]} is beyond hearing")
        if microtone:
            self.losses["microtone" if sign else "unknown sign /"] += 1
        place = step % 7 if self.propagation == "pitch" else step
        alter = voice.accidentals.get(place, voice.signature.alters.get(step % 7, 0))
        if sign:
            alter = fields.ACCIDENTALS[sign]
            if self.propagation != "not":
                voice.accidentals[place] = alter
        head = Head(step, alter, bool(sign), unpitched=voice.is_percussion)
        if self.chord is None:
            self._add([head], *_multiple(length))
        else:
            self.chord.append((head, _multiple(length)))
            if len(self.chord) > _MOST_HEADS:
                raise InputError(f"a chord has more than {_MOST_HEADS} notes")

    def _add(self, heads: list[Head], top: int, bottom: int, hidden: bool = False) -> None:
        if self.grace:
            length = ticks(top, 2 * bottom)
        else:
            top, bottom, self.stretch = top * self.stretch[0], bottom * self.stretch[1], (1, 1)
            if self.tuplets:
                for time, notes, _ in self.tuplets:
                    top, bottom = top * time, bottom * notes
                self.tuplets = [(time, notes, left - 1) for time, notes, left in self.tuplets if left > 1]
            length = _scaled(self.voice.unit, top, bottom)
        self.newest = note = AbcNote(0, length, heads, 0, self.grace, hidden)
        note.bar, note.group = len(self.voice.bars), self.group
        if self.decorations and not self.grace:
            self._attach_decorations(note)
        self.voice.add(note)

    def _attach_decorations(self, note: AbcNote | None) -> None:
        for name in self.decorations:
            if note:
                decorate(note, name, self.losses)
        self.decorations = []

    def _space(self, match: re.Match[str]) -> None:
        self.group += 1

    def _field(self, match: re.Match[str]) -> None:
        self.on_field(match[1], match[2].strip())

    def _ending(self, match: re.Match[str]) -> None:
        if self.voice.bars[-1].has_notes:
            self.voice.barline("[|]")
        self.voice.bars[-1].barring.passes = read_passes(match[1])

    def _barline(self, match: re.Match[str]) -> None:
        self._close()
        self._attach_decorations(self.voice.last)
        self.voice.barline(match[0].lstrip("."))

    def _rest(self, match: re.Match[str]) -> None:
        if self.chord is None and not self.grace:
            self._add([], *_multiple(match[2]), hidden=match[1] == "x")

    def _bars_rest(self, match: re.Match[str]) -> None:
        self._close()
        self.bars_of_rest += int(match[2] or 1)
        check_size(self.bars_of_rest)
        for number in range(int(match[2] or 1)):
            if number:
                self.voice.barline("|")
            self._add([], self.voice.bar_length or 4 * CROTCHET, self.voice.unit, hidden=match[1] == "X")

    def _words(self, match: re.Match[str]) -> None:
        self.voice.mark(_annotation(match[1]))

    def _decoration(self, match: re.Match[str]) -> None:
        self._decorate(match[1] or match[2])

    def _shorthand(self, match: re.Match[str]) -> None:
        self._decorate(self.shorthand.get(match[0], match[0]))

    def _decorate(self, name: str) -> None:
        if (mark := direction(name)) is not None:
            self.voice.mark(mark)
        else:
            self.decorations.append(name)

    def _tuplet(self, match: re.Match[str]) -> None:
        notes = int(match[1])
        compound = self.voice.beats in (6, 9, 12)
        time = int(match[2] or 0) or _TUPLET_TIMES.get(notes, 3 if compound else 2)
        self.tuplets.append((time, notes, int(match[3] or 0) or notes))
        del self.tuplets[:-3]

    def _slur(self, match: re.Match[str]) -> None:
        self.voice.open_slurs = [*self.voice.open_slurs[-8:], None]

    def _slur_end(self, match: re.Match[str]) -> None:
        slurs = self.voice.open_slurs
        # In (ab(c)de) the first slur ends, and the second starts, on c.
        start = slurs.pop(-2 if len(slurs) > 1 and slurs[-1] is self.newest else -1) if slurs else None
        if start and self.newest and start is not self.newest and self.newest.bar <= len(self.voice.bars):
            slur(start, self.newest)

    def _tie(self, match: re.Match[str]) -> None:
        if self.chord:
            self.chord[-1][0].tied_to = True
        elif (last := self.voice.last) and not self.grace:
            for head in last.heads:
                head.tied_to = True

    def _broken(self, match: re.Match[str]) -> None:
        if (last := self.voice.last) and not self.grace:
            parts = 1 << len(match[0])
            long, short = (2 * parts - 1, parts), (1, parts)
            first, self.stretch = (long, short) if match[0][0] == ">" else (short, long)
            last.length = _scaled(last.length, *first)

    def _chord(self, match: re.Match[str]) -> None:
        self._finish_chord((1, 1))
        self.chord = []

    def _chord_end(self, match: re.Match[str]) -> None:
        self._finish_chord(_multiple(match[1]))

    def _finish_chord(self, factor: Ratio) -> None:
        notes, self.chord = self.chord, None
        if notes:
            top, bottom = notes[0][1]
            self._add([head for head, _ in notes], top * factor[0], bottom * factor[1])

    def _grace(self, match: re.Match[str]) -> None:
        self.grace = match[0]

    def _grace_end(self, match: re.Match[str]) -> None:
        self.grace = ""

    def _overlay(self, match: re.Match[str]) -> None:
        self._close()
        self.voice.bars[-1].layers.append([])
        check_layers(len(self.voice.bars[-1].layers))

    def _long_overlay(self, match: re.Match[str]) -> None:
        raise InputError("an overlay in (& and &) cannot be read; write it with & in each bar")

    def _unknown(self, match: re.Match[str]) -> None:
        self.losses[f"unknown sign {match[0]!r}"] += 1
