"""The **kern spelling of notes, lyrics, key signatures and words."""

import re
from functools import lru_cache
from typing import NamedTuple

from humcad.formats.notation import CROTCHET, HIGHEST_STEP, Head, KeySignature, NotatedChord
from humcad.formats.values import recip
from humcad.humdrum.errors import InputError
from humcad.theory.intervals import interval_fifths
from humcad.theory.keys import alter_in_signature
from humcad.theory.pitch import from_fifths, kern_pitch, midi_number

EDITORIAL = "i"
JOINER = "\N{SOFT HYPHEN}"
# The side on which an ornament's neighbour lies. The sign is upper case if that is a whole tone away.
_NEIGHBOURS = {"t": 1, "m": 1, "w": -1}
_SIGN = re.compile(r"@\d+@|\^\^|.")
_ORNAMENTS = frozenset("tTmMwWS$O")
_NO_OPENINGS = str.maketrans("", "", "(H")
_NO_CLOSINGS = str.maketrans("", "", ")h")
# Private-use characters are glyphs of an editor's font. These are known: SMuFL's and early MuseScore's.
_FONT_ACCIDENTALS = str.maketrans("\ue260\ue262\ue10d\ue10c", "♭♯♭♯")
_CONTROLS = re.compile("[\x00-\x1f\ufeff]")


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


def token(chord: NotatedChord, context: StaffContext) -> str:
    text = chord.grace or recip(chord.length, chord.dots)
    heads = chord.heads
    if not heads:
        text += "r" + ";" * (";" in chord.signs) + "yy" * chord.hidden
    elif chord.signs:
        top = max(heads, key=lambda head: head.step)
        signs = dict.fromkeys(_SIGN.findall(chord.signs))
        own = "".join(_sized(sign, top, chord.neighbour, context.signature) for sign in signs)
        # An ornament belongs to the top note; other marks belong to the whole chord.
        shared = "".join(sign for sign in signs if sign not in _ORNAMENTS)
        text = " ".join([_note(text, head, own if head is top else shared, context) for head in heads])
    elif len(heads) == 1:
        text = _note(text, heads[0], "", context)
    else:
        text = " ".join([_note(text, head, "", context) for head in heads])
    if chord.spans:
        text = chord.spans.translate(_NO_CLOSINGS) + text + chord.spans.translate(_NO_OPENINGS)
    return text + chord.beams


def _note(value: str, head: Head, signs: str, context: StaffContext) -> str:
    if head.unpitched:
        text = f"{value}R{kern_pitch(head.step, 0)}{signs}"
    else:
        text = value + _pitch(head.step, head.alter, head.shown, head.editorial, context) + signs
    if head.tied_from:
        text += "_" if head.tied_to else "]"
    elif head.tied_to:
        text = "[" + text
    return text + "yy" if head.hidden else text


@lru_cache(maxsize=4096)
def _pitch(written_step: int, written_alter: int, shown: bool, editorial: bool, context: StaffContext) -> str:
    step, alter = context.sounding(written_step, written_alter)
    if not -7 <= step <= HIGHEST_STEP or abs(alter) > 3:
        raise InputError(f"a transposition gives a note that cannot be written: {kern_pitch(step, alter)}")
    natural = not alter and (editorial or (shown and not written_alter))
    return kern_pitch(step, alter) + "n" * natural + EDITORIAL * editorial


def _sized(sign: str, main: Head, alter: int | None, signature: int) -> str:
    if sign not in _NEIGHBOURS:
        return sign
    step = main.step + _NEIGHBOURS[sign]
    neighbour = midi_number(step, alter_in_signature(step, signature) if alter is None else alter)
    return sign if abs(neighbour - midi_number(main.step, main.alter)) < 2 else sign.upper()


def tremolo(strokes: int, value: int = CROTCHET) -> str:
    """humlib's sign, which names the value of the repeated notes. A flag or beam counts as a stroke.

    >>> tremolo(2), tremolo(1, CROTCHET // 2)
    ('@16@', '@16@')
    """
    flags = max((CROTCHET // max(value, CROTCHET >> 8)).bit_length() - 1, 0)
    return f"@{4 << flags + min(max(strokes, 1), 8)}@"


def hyphenated(text: str, continues: bool, goes_on: bool) -> str:
    """A syllable with a JOINER on each side where its word goes on; empty for no text."""
    text = " ".join(text.split())
    return text and JOINER * (continues and text[0] != "-") + text + JOINER * (goes_on and text[-1] != "-")


def syllable_token(text: str) -> str:
    text = plain(text).replace(" . ", ". ").removesuffix(" .")
    # These would make the token a comment, an interpretation, a barline or null.
    return f"&#{ord(text[0])};{text[1:]}" if text[:1] in ("!", "*", "=", ".") else text


def plain(text: str) -> str:
    """Text on one line, with its ampersands safe from being read as entities."""
    if text.isalpha():
        return text
    text = " ".join(_CONTROLS.sub(" ", text).split())
    return re.sub(r"&(?=#?\w+;)", "&amp;", text) if "&" in text else text


def without_glyphs(text: str) -> str:
    return text if text.isascii() else re.sub("[\ue000-\uf8ff]", "", text.translate(_FONT_ACCIDENTALS))


def words(text: str, below: bool = False) -> str:
    """A layout comment that prints text at the next note."""
    return f"!LO:TX:{'b' if below else 'a'}:t={plain(text).replace(':', '&colon;')}"


def usual_alters(fifths: int) -> dict[int, int]:
    """The alteration of each letter, with C as 0, in a signature of so many sharps."""
    return dict(map(from_fifths, range(6, 6 + fifths) if fifths > 0 else range(-2, fifths - 2, -1)))


def signature_record(signature: KeySignature, context: StaffContext) -> str:
    if signature.alters is None:
        alters = usual_alters(signature.sharps + context.fifths)
    else:
        alters = dict(context.sounding(*one) for one in signature.alters)
    return f"*k[{''.join(kern_pitch(28 + step % 7, alter) for step, alter in alters.items() if alter)}]"
