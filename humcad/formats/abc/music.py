"""The lines of music in an ABC tune."""

import re
from collections.abc import Callable
from fractions import Fraction

from music21 import expressions

from humcad.formats.abc import fields
from humcad.formats.abc.decorations import SHORTHAND, direction
from humcad.formats.abc.voice import AbcNote, Voice
from humcad.formats.building import Head, check_size
from humcad.formats.sheet import Losses
from humcad.humdrum.errors import InputError
from humcad.theory.pitch import LETTERS

_LENGTH = r"\d{0,4}/{0,6}\d{0,4}"
_TOKENS = {
    "note": rf"(\^\^|__|[\^_=])?([\^_]?\d?/\d?)?([A-Ga-g])([,']{{0,8}})({_LENGTH})",
    "space": r"[ \t]+",
    "field": r"\[([A-Za-z]):(?![|:])([^\]]*)\]",
    "ending": r"(?:\[|(?<=\|)|(?<=\|\]))([1-9]\d?(?:[,-]\d\d?)*)\.?",
    "barline": r":*(?:\[\|\]|\[\||\.?\|+\]?\|*):*|::+",
    "rest": rf"([zx])({_LENGTH})",
    "bars_rest": r"([ZX])(\d{0,4})",
    "words": r'"((?:\\.|[^"\\])*)"',
    "decoration": r"!([^!\s|\[\]:]{1,24})!|\+([^+\s|\[\]:]{1,24})\+",
    "tuplet": r"\(([1-9]\d?)(?::(\d\d?)?(?::(\d\d?)?)?)?",
    "slur": r"\.?\([,']?",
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
_HIGHEST_STEP = 76


class BodyReader:
    """Reads lines into `voice`. `on_field` is called for an inline field, and may change the voice."""

    def __init__(self, voice: Voice, on_field: Callable[[str, str], None], losses: Losses) -> None:
        self.voice, self.on_field, self.losses = voice, on_field, losses
        self.shorthand = dict(SHORTHAND)
        self.propagation = "pitch"
        self.decorations: list[str] = []
        self.chord: list[tuple[Head, Fraction]] | None = None
        self.grace = ""
        self.group = self.bars_of_rest = 0
        self.tuplets: list[tuple[Fraction, int]] = []
        self.stretch = Fraction(1)
        self.newest: AbcNote | None = None

    def read(self, line: str) -> None:
        line = _OLD_CHORD.sub(lambda old: f"[{old[1]}]" if old[1].strip("f") else old[0], line)
        for found in _ANY.finditer(line):
            kind = found.lastgroup or ""
            match = _PATTERNS[kind].match(line, found.start())
            assert match
            if kind != "layout":
                getattr(self, "_" + kind)(match)
        self._close()

    def _close(self) -> None:
        """No chord, run of grace notes or beam goes past a barline or the end of a line."""
        self._finish_chord(Fraction(1))
        self.grace = ""
        self.group += 1

    def _length(self, text: str) -> Fraction:
        top, slash, bottom = text.rpartition("/") if "/" in text else (text, "", "")
        halvings = text.count("/") - bool(slash and bottom)
        if not int(top.rstrip("/") or 1) or not int(bottom or 1):
            raise InputError(f"{text} is not a note length")
        return Fraction(int(top.rstrip("/") or 1), int(bottom or 1) << halvings)

    def _note(self, match: re.Match[str]) -> None:
        sign, microtone, letter, octaves, length = match.groups()
        voice = self.voice
        written = LETTERS.index(letter.upper()) + (35 if letter.islower() else 28)
        step = written + 7 * (octaves.count("'") - octaves.count(",") + voice.octaves + voice.clef_octaves)
        if not 0 <= step <= _HIGHEST_STEP:
            raise InputError(f"{match[0]} is beyond hearing")
        if microtone:
            self.losses["microtone" if sign else "unknown sign /"] += 1
        place = step % 7 if self.propagation == "pitch" else step
        alter = voice.accidentals.get(place, voice.signature.alters.get(step % 7, 0))
        if sign:
            alter = fields.ACCIDENTALS[sign]
            if self.propagation != "not":
                voice.accidentals[place] = alter
        head = Head(step, alter, bool(sign))
        if self.chord is None:
            self._add([head], self._length(length))
        else:
            self.chord.append((head, self._length(length)))

    def _add(self, heads: list[Head], length: Fraction, hidden: bool = False) -> None:
        if self.grace:
            length /= 2
        else:
            length *= (self.voice.unit or Fraction(1, 2)) * self.stretch
            self.stretch = Fraction(1)
            for ratio, _ in self.tuplets:
                length *= ratio
            self.tuplets = [(ratio, left - 1) for ratio, left in self.tuplets if left > 1]
        self.newest = AbcNote(heads, length, len(self.voice.bars), self.group, self.grace, hidden)
        if not self.grace:
            self.newest.decorations, self.decorations = self.decorations, []
        self.voice.add(self.newest)

    def _space(self, match: re.Match[str]) -> None:
        self.group += 1

    def _field(self, match: re.Match[str]) -> None:
        self.on_field(match[1], match[2].strip())

    def _ending(self, match: re.Match[str]) -> None:
        if self.voice.bars[-1].has_notes:
            self.voice.barline("[|]")
        spans = [[int(end) for end in span.split("-")] for span in match[1].split(",")]
        self.voice.bars[-1].passes = tuple(turn for span in spans for turn in range(span[0], span[-1] + 1))

    def _barline(self, match: re.Match[str]) -> None:
        self._close()
        if self.decorations and self.voice.last:
            self.voice.last.decorations += self.decorations
        self.decorations = []
        self.voice.barline(match[0].lstrip("."))

    def _rest(self, match: re.Match[str]) -> None:
        if self.chord is None and not self.grace:
            self._add([], self._length(match[2]), hidden=match[1] == "x")

    def _bars_rest(self, match: re.Match[str]) -> None:
        units = (self.voice.bar_length or Fraction(4)) / (self.voice.unit or Fraction(1, 2))
        self._close()
        self.bars_of_rest += int(match[2] or 1)
        check_size(self.bars_of_rest)
        for number in range(int(match[2] or 1)):
            if number:
                self.voice.barline("|")
            self._add([], units, hidden=match[1] == "X")

    def _words(self, match: re.Match[str]) -> None:
        if re.fullmatch(r" *\(?[A-G][#b]?(?:m|maj|min|dim|aug|sus|add|[-+#b\d()]|/[A-Ga-g])* *", match[1]):
            self.losses["chord symbol"] += 1
        elif words := fields.text(match[1].lstrip("^_<>@")):
            expression = expressions.TextExpression(words)
            expression.placement = "below" if match[1].startswith("_") else "above"
            self.voice.mark(expression.getRepeatExpression() or expression)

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
        compound = self.voice.meter is not None and self.voice.meter.numerator in (6, 9, 12)
        time = int(match[2] or 0) or _TUPLET_TIMES.get(notes, 3 if compound else 2)
        self.tuplets.append((Fraction(time, notes), int(match[3] or 0) or notes))
        del self.tuplets[:-3]

    def _slur(self, match: re.Match[str]) -> None:
        self.voice.open_slurs = [*self.voice.open_slurs[-8:], None]

    def _slur_end(self, match: re.Match[str]) -> None:
        slurs = self.voice.open_slurs
        # In (ab(c)de) the first slur ends, and the second starts, on c.
        start = slurs.pop(-2 if len(slurs) > 1 and slurs[-1] is self.newest else -1) if slurs else None
        if start and self.newest and start is not self.newest and self.newest.bar <= len(self.voice.bars):
            self.voice.slurs.append((start, self.newest))

    def _tie(self, match: re.Match[str]) -> None:
        if self.chord:
            self.chord[-1] = (self.chord[-1][0]._replace(tied_to=True), self.chord[-1][1])
        elif self.voice.last and not self.grace:
            self.voice.last.heads = [head._replace(tied_to=True) for head in self.voice.last.heads]

    def _broken(self, match: re.Match[str]) -> None:
        if self.voice.last and not self.grace:
            short = Fraction(1, 2 ** len(match[0]))
            first, self.stretch = (2 - short, short) if match[0][0] == ">" else (short, 2 - short)
            self.voice.last.length *= first

    def _chord(self, match: re.Match[str]) -> None:
        self._finish_chord(Fraction(1))
        self.chord = []

    def _chord_end(self, match: re.Match[str]) -> None:
        self._finish_chord(self._length(match[1]))

    def _finish_chord(self, factor: Fraction) -> None:
        notes, self.chord = self.chord, None
        if notes:
            self._add([head for head, _ in notes], notes[0][1] * factor)

    def _grace(self, match: re.Match[str]) -> None:
        self.grace = match[0]

    def _grace_end(self, match: re.Match[str]) -> None:
        self.grace = ""

    def _overlay(self, match: re.Match[str]) -> None:
        self._close()
        self.voice.bars[-1].layers.append([])

    def _unknown(self, match: re.Match[str]) -> None:
        self.losses[f"unknown sign {match[0]!r}"] += 1
