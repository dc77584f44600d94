"""An analysis as RomanText (Tymoczko, Gotham, Cuthbert and Ariza 2019), as music21 reads it."""

from collections.abc import Sequence

from humcad.analysis.harmony.chords import Chord
from humcad.formats.romantext.measures import ending_letters, romantext_measures
from humcad.score.score import Score
from humcad.score.text import decode
from humcad.theory.chords import DIMINISHED
from humcad.theory.keys import Key
from humcad.theory.numerals import ROMAN, Numeral, degree_in_scale
from humcad.theory.pitch import pitch_class_name

_AUGMENTED_SIXTHS = {"Lt": "It6", "Fr": "Fr43", "Gn": "Ger65"}


def write_romantext(name: str, score: Score, chords: Sequence[Chord]) -> str:
    """Bars keep their written numbers. Without a meter, crotchets are beats."""
    composer = decode(score.piece.reference("COM") or "")
    analyst = "harman (humcad)" if chords and chords[0].confidence is not None else ""
    header = {"Composer": composer, "Title": score.title or name, "Analyst": analyst}
    lines = [f"{field}: {' '.join(value.split())}" for field, value in header.items() if value] + [""]
    meter, key = "", None
    waiting = list(reversed(chords))
    measures = list(romantext_measures(score))
    sounding = None
    numbers = [measure.number for measure in measures]
    letters = ending_letters(numbers)
    for index, (number, signature, zero, beat, end) in enumerate(measures):
        words = []
        while waiting and waiting[-1].start < end:
            sounding = waiting.pop()
            if sounding.start > zero:
                words.append("b" + f"{1 + (sounding.start - zero) / beat:.3f}".rstrip("0").rstrip("."))
            if sounding.key != key:
                key = sounding.key
                tonic = pitch_class_name(key.tonic, flat="b")
                words.append(f"{tonic.lower() if key.is_minor else tonic}:")
            words.append(_label(sounding))
        # The format knows a meter, a break in the numbering and the end only from the bars that it lists.
        in_sequence = numbers[max(index - 1, 0) : index + 2] == [number - 1, number, number + 1]
        if not words and (signature != meter or letters[index] or not in_sequence) and sounding:
            words.append(_label(sounding))
        if words:
            if signature != meter:
                meter = signature
                lines.append(f"Time Signature: {meter}")
            lines.append(" ".join((f"m{number}{letters[index]}", *words)))
    return "\n".join(lines) + "\n\n"


def _label(chord: Chord) -> str:
    return romantext_numeral(chord.numeral, chord.key) if chord.numeral else "NC"


def romantext_numeral(numeral: Numeral, key: Key) -> str:
    """
    >>> romantext_numeral(Numeral(2, (4, 1), -2, 1, Key(1, "major")), Key(0, "major"))
    'V65/V'
    """
    target = numeral.target
    applied = f"/{_degree(target.tonic, key.is_minor, not target.is_minor)}" if target else ""
    if numeral.named:
        return _AUGMENTED_SIXTHS[numeral.named] + applied
    root, minor = (numeral.root - target.tonic, target.is_minor) if target else (numeral.root, key.is_minor)
    text = _degree(root, minor, numeral.triad[0] > 0)
    figure = numeral.figures
    if numeral.triad == DIMINISHED:
        text += "ø" if numeral.seventh == -2 else "o"
    elif numeral.quality == "augmented":
        text += "+"
    if numeral.seventh is not None and numeral.triad != DIMINISHED:
        # The figure means the scale's own seventh, though never a major one over a minor triad.
        alter = Key(0, "minor" if minor else "major").degree(root + numeral.seventh)[1]
        if alter > 0 or (alter and numeral.triad[0] > 0):
            figure += f"[{'#' * alter}{'b' * -alter}7]"
    return text + figure + applied


def _degree(root: int, minor: bool, upper: bool) -> str:
    degree, alter = degree_in_scale(root, minor)
    if minor and degree >= 5:
        # VI and VII are the low degrees and vi and vii the high; one sign to that effect is only a reminder.
        alter += degree == 6
        if alter < 0 or (not upper and alter < 2):
            alter -= 1
    return "#" * alter + "b" * -alter + (ROMAN[degree] if upper else ROMAN[degree].lower())
