"""The chords of a RomanText analysis. music21 reads the text, and says what each chord is."""

import re
import warnings
from collections.abc import Iterator
from fractions import Fraction
from typing import Any, NamedTuple

from ftfy import guess_bytes
from music21 import converter, roman, stream

from humcad.analysis.harmony.chords import plain_key
from humcad.humdrum.errors import InputError
from humcad.theory.chords import TRIAD_NAMES
from humcad.theory.keys import Key
from humcad.theory.numerals import Numeral, spell
from humcad.theory.pitch import LETTERS, to_fifths

MOST_BYTES = 1 << 20
_MOST_BARS = 5000
_AUGMENTED_SIXTHS = {"It": "Lt", "Fr": "Fr", "Ger": "Gn", "Sw": "Gn"}


class AnalystsChord(NamedTuple):
    """`letter` tells endings apart, as in `m19b`. `place` is in crotchets from the downbeat."""

    bar: int
    letter: str
    place: Fraction
    key: Key
    numeral: Numeral | None

    @property
    def label(self) -> str:
        return spell(self.numeral, self.key.is_minor) if self.numeral else "?"


def read_romantext(data: bytes) -> list[AnalystsChord]:
    if len(data) > MOST_BYTES:
        raise InputError(f"the analysis is larger than {MOST_BYTES >> 20} MB")
    text = guess_bytes(data)[0].lstrip("\ufeff")
    numbers = [
        int(number) for bars in re.findall(r"\bm(\d[\d-]*)", text) for number in re.findall(r"\d{1,9}", bars)
    ]
    if not numbers or max(numbers) > _MOST_BARS:
        raise InputError(f"not RomanText: it needs bars such as `m1 C: I`, and at most {_MOST_BARS:,}")
    text = re.sub(r"(?m)^(m\d+[a-z]?):", r"\1", text)  # a common slip
    with warnings.catch_warnings(action="ignore"):
        try:
            analysis = converter.parseData("\n".join(text.splitlines()) + "\n", format="romanText")
        except Exception as error:
            cause = " ".join(str(error).strip().splitlines()[:1] + str(error).strip().splitlines()[1:][-1:])
            raise InputError(f"the analysis cannot be read: {cause[:200]}") from None
        return [
            chord for bar in analysis.recurse().getElementsByClass(stream.Measure) for chord in _chords(bar)
        ]


def _chords(measure: stream.Measure) -> Iterator[AnalystsChord]:
    for chord in measure.getElementsByClass(roman.RomanNumeral):
        if chord.tie and chord.tie.type != "start":
            continue  # music21 fills the bars that the text passes over
        if not chord.key:
            raise InputError(f"m{measure.number}: {chord.figure!r} has no key, such as `C:`")
        key = _key(chord.key)
        place = Fraction(measure.paddingLeft + chord.offset).limit_denominator(96)
        yield AnalystsChord(measure.number, measure.numberSuffix or "", place, key, _numeral(chord, key))


def _fifths(pitch: Any) -> int:
    return to_fifths(LETTERS.index(pitch.step), int(pitch.alter))


def _key(key: Any) -> Key:
    return plain_key(Key(_fifths(key.tonic), "minor" if key.mode == "minor" else "major"))


def _numeral(chord: roman.RomanNumeral, key: Key) -> Numeral | None:
    """Spelt from its pitches, since the two notations count degrees and sevenths differently."""
    if name := re.match("|".join(_AUGMENTED_SIXTHS), chord.figure):
        return Numeral(-4, named=_AUGMENTED_SIXTHS[name[0]])
    # What is added or left out does not change the numeral.
    plain = re.sub(r"\[(?:add|no)[^\]]*\]", "", chord.figure)
    chord = chord if plain == chord.figure else roman.RomanNumeral(plain, chord.key)
    if not chord.pitches:
        return None
    root = _fifths(chord.root())
    members = {(_fifths(pitch) - root) * 4 % 7: _fifths(pitch) - root for pitch in chord.pitches}
    triad = members.get(2, 0), members.get(4, 1)
    inversion = (_fifths(chord.bass()) - root) * 4 % 7
    if triad not in TRIAD_NAMES or inversion % 2:
        return None
    target = chord.secondaryRomanNumeralKey and _key(chord.secondaryRomanNumeralKey)
    target = target and target._replace(tonic=target.tonic - key.tonic)
    return Numeral(root - key.tonic, triad, members.get(6), inversion // 2, target or None)
