"""The **kern spelling of music21's notes, lyrics, clefs, keys and words."""

import re
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from music21 import chord, clef, expressions, key, meter, note, pitch
from music21.duration import convertTypeToQuarterLength, typeToDuration

from humcad.formats.old.sheet import Losses
from humcad.theory.intervals import interval_fifths
from humcad.theory.keys import MODES, Key, alter_in_signature
from humcad.theory.pitch import from_fifths, kern_pitch, midi_number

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
    "Schleifer": "O",
}
# The sign for a neighbour a semitone away, and the side on which it lies. A whole tone is upper case.
_NEIGHBOUR_SIGNS = {"Trill": ("t", 1), "InvertedMordent": ("m", 1), "Mordent": ("w", -1)}
_TIES = {"start": ("[", ""), "continue": ("", "_"), "stop": ("", "]")}
_BEAMS = {"start": "L", "stop": "J", "right": "K", "left": "k"}
_MOST_DOTS = 3


class StaffContext(NamedTuple):
    """The written key signature in fifths, and the steps and semitones from written to sounding pitch."""

    signature: int = 0
    steps: int = 0
    semitones: int = 0

    def sounding(self, step: int, alter: int) -> tuple[int, int]:
        moved = step + self.steps
        return moved, midi_number(step, alter) + self.semitones - midi_number(moved, 0)

    @property
    def fifths(self) -> int:
        return interval_fifths(self.steps, self.semitones)


@lru_cache(maxsize=1024)
def recip(length: Fraction, dots: int = 0) -> str:
    """A length in crotchets as **kern writes it; `dots` settles a choice.

    >>> [recip(Fraction(n)) for n in ("3/2", "1/3", "8", "8/3", "5/2")], recip(Fraction(1, 2), 1)
    (['4.', '12', '0', '3%2', '8%5'], '12.')
    """
    for count in (dots, *range(_MOST_DOTS + 1)):
        share = 4 / length * (2 - Fraction(1, 2**count))
        # 5/8 of a semibreve is a triple-dotted triplet minim only to a computer.
        if share.denominator == 1 and (count in (0, 1, dots) or share.numerator.bit_count() == 1):
            return f"{share}{'.' * count}"
        if share.numerator == 1 and share.denominator in (2, 4, 8):
            return "0" * (share.denominator.bit_length() - 1) + "." * count
    return f"{(4 / length).numerator}%{(4 / length).denominator}"


def token(
    element: note.GeneralNote, length: Fraction, context: StaffContext, spans: str, losses: Losses
) -> str:
    """A note, chord or rest. `spans` has the slur and glissando signs that start or end on it."""
    duration = element.duration
    if length:
        value = recip(length, 0 if duration.expressionIsInferred or not duration.linked else duration.dots)
    else:
        value = recip(_grace_length(element)) + ("q" if getattr(duration, "slash", True) else "qq")
    hidden = "yy" if element.hasStyleInformation and element.style.hideObjectOnPrint else ""
    opening = "".join(sign for sign in spans if sign in "(H")
    closing = "".join(sign for sign in spans if sign not in "(H")
    if not isinstance(element, note.NotRest):
        return f"{opening}{value}r{_marks(element, None, context, losses)}{closing}{hidden}"
    heads = element.notes if isinstance(element, chord.ChordBase) else (element,)
    top = max(element.pitches, default=None)
    marks = _marks(element, top, context, losses)
    # An ornament belongs to the top note; other marks belong to the whole chord.
    shared = re.sub("[tTmMwWS$O]", "", marks)
    parts = []
    for head in heads:
        before, after = _TIES.get(head.tie.type if head.tie else "", ("", ""))
        own = marks if top is None or head.pitches[:1] == (top,) else shared
        parts.append(f"{before}{value}{_head(head, context, losses)}{own}{after}{hidden}")
    beams = "".join(_BEAMS.get(str(beam.direction or beam.type), "") for beam in element.beams)
    return opening + " ".join(parts) + closing + beams


def _grace_length(element: note.GeneralNote) -> Fraction:
    """The value that a grace note is drawn with, a quaver unless it says otherwise."""
    shapes = element.duration.components
    if not shapes or shapes[0].type not in typeToDuration:
        return Fraction(1, 2)
    return Fraction(convertTypeToQuarterLength(shapes[0].type, shapes[0].dots) or 0.5)


def _head(head: note.NotRest, context: StaffContext, losses: Losses) -> str:
    if isinstance(head, note.Unpitched):
        return "R" + kern_pitch(_step(head.displayPitch()), 0)
    written = head.pitches[0]
    if written.alter % 1:
        losses["microtone"] += 1
    step, alter = context.sounding(_step(written), int(written.alter))
    shown = written.accidental is not None and written.accidental.displayStatus
    return kern_pitch(step, alter) + ("n" if shown and not alter and not written.alter else "")


def _step(written: pitch.Pitch) -> int:
    return written.diatonicNoteNum - 1


def _marks(element: note.GeneralNote, top: pitch.Pitch | None, context: StaffContext, losses: Losses) -> str:
    signs = []
    for mark in (*element.articulations, *element.expressions):
        name = next((name for name in mark.classes if name in _SIGNS or name in _NEIGHBOUR_SIGNS), "")
        if name in _SIGNS:
            signs.append(_SIGNS[name])
        elif type(mark) is expressions.Ornament:
            signs.append("O")
        elif name and top is not None:
            signs.append(_ornament(mark, *_NEIGHBOUR_SIGNS[name], top, context))
        else:
            losses[re.sub("(?<=.)(?=[A-Z])", " ", mark.classes[0]).lower()] += 1
    return "".join(dict.fromkeys(signs))


def _ornament(mark: object, sign: str, side: int, main: pitch.Pitch, context: StaffContext) -> str:
    step = _step(main) + side
    accidental = mark.accidental if isinstance(mark, expressions.Trill | expressions.GeneralMordent) else None
    alter = int(accidental.alter) if accidental else alter_in_signature(step, context.signature)
    return sign if abs(midi_number(step, alter) - main.ps) < 2 else sign.upper()


def syllable(lyric: note.Lyric) -> str:
    """With a hyphen on each side where its word goes on; empty for no text."""
    pieces = []
    for piece in lyric.components or [lyric]:
        if text := plain(piece.text or ""):
            before = "-" * (piece.syllabic in ("middle", "end") and text[0] != "-")
            after = "-" * (piece.syllabic in ("middle", "begin") and text[-1] != "-")
            pieces.append(before + text + after)
    text = " ".join(pieces).replace(" . ", ". ").removesuffix(" .")
    # These would make the token a comment, an interpretation, a barline or null.
    return f"&#{ord(text[0])};{text[1:]}" if text[:1] in ("!", "*", "=", ".") else text


def plain(text: str) -> str:
    """Text on one line, with its ampersands safe from being read as entities."""
    return re.sub(r"&(?=#?\w+;)", "&amp;", " ".join(re.sub(r"[\x00-\x1f\ufeff]", " ", text).split()))


def words(text: str, below: bool = False) -> str:
    """A layout comment that prints text at the next note."""
    return f"!LO:TX:{'b' if below else 'a'}:t={plain(text).replace(':', '&colon;')}"


def clef_record(sign: clef.Clef) -> str | None:
    if isinstance(sign, clef.PercussionClef):
        return "*clefX"
    if sign.sign not in ("G", "F", "C"):
        return None
    return f"*clef{sign.sign}{'v' * -sign.octaveChange}{'^' * sign.octaveChange}{sign.line or ''}"


def usual_alters(fifths: int) -> dict[int, int]:
    """The alteration of each letter, with C as 0, in a signature of so many sharps."""
    return dict(map(from_fifths, range(6, 6 + fifths) if fifths > 0 else range(-2, fifths - 2, -1)))


def signature_record(signature: key.KeySignature, context: StaffContext) -> str:
    if signature.isNonTraditional:
        alters = dict(context.sounding(_step(one), int(one.alter)) for one in signature.alteredPitches)
    else:
        alters = usual_alters((signature.sharps or 0) + context.fifths)
    return f"*k[{''.join(kern_pitch(28 + step % 7, alter) for step, alter in alters.items())}]"


def key_of(signature: key.KeySignature, context: StaffContext) -> Key | None:
    """The sounding key, where the signature names its mode."""
    if not isinstance(signature, key.Key):
        return None
    mode = signature.mode if signature.mode in MODES else signature.mode[:3]
    return Key(signature.sharps + MODES[mode] + context.fifths, mode) if mode in MODES else None


def meter_records(signature: meter.TimeSignature) -> list[str]:
    symbol = {"common": ["*met(c)"], "cut": ["*met(c|)"]}.get(signature.symbol, [])
    return [f"*M{signature.numerator}/{signature.denominator}", *symbol]
