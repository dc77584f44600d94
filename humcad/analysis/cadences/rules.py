"""Which types of cadence a progression can be.

The network says where a phrase ends and prefers a type, but the chords have the last word, so that a
cadence never contradicts its `**harm`. Roots are compared as they sound: `V/V V` can be authentic.
"""

from collections.abc import Sequence

from humcad.analysis.harmony.chords import Chord
from humcad.theory.numerals import DIMINISHED

_MOST_CHORDS_BACK = 6


def approach(chords: Sequence[Chord], final: int) -> int:
    """The index of the last chord before `final` that has another root, or `final` where there is none."""
    for index in range(final - 1, max(final - _MOST_CHORDS_BACK, 0) - 1, -1):
        if chords[index].tones and _interval(chords[index], chords[final]):
            return index
    return final


def possible_types(chords: Sequence[Chord], final: int, tonic_on_top: bool) -> list[str]:
    """The types that fit an arrival on `chords[final]`, the textbook one first."""
    last = chords[final]
    if not last.numeral:
        return []
    before = chords[approach(chords, final)]
    first, second = before.numeral, last.numeral
    if not first or before is last:
        return []
    fall = _interval(before, last)
    local = second.root - (second.target.tonic if second.target else 0)
    consonant = second.quality in ("major", "minor")
    dominant = first.triad[0] > 0 and not first.named
    on_fifth = (before.tones[0] - last.key.tonic) % 12 == 1 or first.root == 1 or bool(first.target)
    types = []
    if (
        consonant
        and second.inversion < 2
        and ((fall == 1 and dominant) or (fall == 5 and first.triad == DIMINISHED))
    ):
        if fall == 1 and not first.inversion and not second.inversion:
            types += ["PAC", "IAC"] if tonic_on_top else ["IAC", "PAC"]
        else:
            types.append("IAC")
    if local == 1 and second.quality == "major":
        types.insert(0, "HC")
    if dominant and on_fifth and fall != 1:
        types.append("DC")
    if consonant and local == 0 and fall in (11, 2) and not second.inversion:
        types.append("PC")
    if dominant:
        types.append("EC")
    return types


def _interval(before: Chord, after: Chord) -> int:
    """How many fifths the root falls, on the circle."""
    return (before.tones[0] - after.tones[0]) % 12
