"""Reading and spelling `**harm` tokens.

Every pitch here is a number of fifths above the key's tonic, so a numeral is the same in all keys of one
mode. Degrees are counted in the major or harmonic minor scale. Each chord has one spelling.
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from humcad.theory.chords import (
    AUGMENTED,
    AUGMENTED_SIXTHS,
    DIMINISHED,
    DIMINISHED_SEVENTH,
    DOMINANT,
    FLAT_SIXTH,
    LEADING_NOTE,
    MAJOR,
    MINOR,
    MINOR_SEVENTH,
    NEAPOLITAN_ROOT,
    TRIAD_NAMES,
)
from humcad.theory.keys import Key
from humcad.theory.pitch import pitch_class_name

ROMAN = ("I", "II", "III", "IV", "V", "VI", "VII")
INVERSIONS = "abcdefg"
_MAJOR_SCALE = (0, 2, 4, -1, 1, 3, 5)
_HARMONIC_MINOR_SCALE = (0, 2, -3, -1, 1, -4, 5)
# Other projects count the degrees of a minor key in these.
_NATURAL_MINOR_SCALE = (0, 2, -3, -1, 1, -4, -2)
_MINOR_SCALES = (_HARMONIC_MINOR_SCALE, _NATURAL_MINOR_SCALE, _MAJOR_SCALE)

_SUFFIXES = {
    MAJOR: {None: "", -2: "7", 5: "maj7"},
    MINOR: {None: "m", -2: "m7", 5: "m(maj7)"},
    DIMINISHED: {None: "dim", -2: "m7b5", -9: "dim7", 5: "dim(maj7)"},
    AUGMENTED: {None: "aug", -2: "aug7", 5: "aug(maj7)"},
}
_SIXTH_NAMES = {"Lt": "It+6", "Fr": "Fr+6", "Gn": "Ger+6", "Tr": "Tristan"}

_CHORD = re.compile(
    r"~?(?P<alter>-{0,3}|#{0,3})(?:(?P<named>N|Lt|Fr|Gn|Tr)|(?P<roman>VII|VI|V|IV|III|II|I|vii|vi|v|iv|iii|ii|i))"
    r"(?P<fifth>[o+]?)(?P<added>(?:(?:[mMP]|A{1,2}|D{1,2})?(?:7|9|11|13)){0,4})(?P<inversion>[a-g]?)"
)
_TEXTBOOK_CHORD = re.compile(r"(b?)([-#]?(?:[IV]{1,3}|[iv]{1,3}|N))([o°ø%+]?)(|6|64|7|65|43|42|2)")
_TEXTBOOK_SIXTH = re.compile(r"(It|Lt|Fr|Ger|Gn)\+?(?:6|65|43)?")
_FIGURES = {
    **{figure: ("", letter) for figure, letter in (("", ""), ("6", "b"), ("64", "c"))},
    **{figure: ("7", letter) for figure, letter in zip(("7", "65", "43", "42", "2"), "abcdd", strict=True)},
}
_CADENTIAL_SIX_FOUR = ("Cc", "Cad", "Cad64", "C64", "cad64")
_MOST_TARGETS = 8
_ADDED = re.compile(r"([mMPAD]?)(7|9|11|13)")
_DURATION = re.compile(r"^[0-9]+(?:%[0-9]+)?\.*")


class Numeral(NamedTuple):
    """A chord in a key.

    root       fifths above the tonic
    triad      MAJOR, MINOR, DIMINISHED or AUGMENTED
    seventh    fifths above the root, or None
    inversion  0 for root position
    target     the key that an applied chord is read in, its tonic in fifths above the real one
    named      "Lt", "Fr", "Gn" or "Tr" for an augmented sixth
    added      ninth, eleventh and thirteenth, in fifths above the root
    """

    root: int
    triad: tuple[int, int] = MAJOR
    seventh: int | None = None
    inversion: int = 0
    target: Key | None = None
    named: str = ""
    added: tuple[int, ...] = ()

    @property
    def tones(self) -> tuple[int, ...]:
        """The root, third, fifth and so on, in fifths above the tonic."""
        if self.named:
            return tuple(tone + self.root + 4 for tone in AUGMENTED_SIXTHS[self.named])
        above = (0, *self.triad, *(() if self.seventh is None else (self.seventh,)), *self.added)
        return tuple(self.root + interval for interval in above)

    @property
    def bass(self) -> int:
        return self.tones[self.inversion]

    @property
    def local_root(self) -> int:
        """The root in the key that the chord is applied to: 1 for `V/V`."""
        return self.root - (self.target.tonic if self.target else 0)

    @property
    def degree(self) -> int:
        """The root's scale degree in the key itself, from 1: 2 for `V/V`."""
        return self.root * 4 % 7 + 1

    @property
    def quality(self) -> str:
        """`major`, `minor`, `diminished`, `augmented` or `augmented sixth`."""
        return "augmented sixth" if self.named else TRIAD_NAMES[self.triad]

    @property
    def figures(self) -> str:
        """The inversion in figured bass: `6`, `64`, `7`, `65`, `43`, `42`; empty for a plain triad."""
        figures = ("", "6", "64") if self.seventh is None else ("7", "65", "43", "42")
        return "" if self.named else figures[min(self.inversion, 3)]

    @property
    def is_dominant(self) -> bool:
        """Whether it is a dominant or leading-note chord, of the key or of its target."""
        return (self.local_root, self.quality) in ((DOMINANT, "major"), (LEADING_NOTE, "diminished"))

    @property
    def is_neapolitan(self) -> bool:
        return self.local_root == NEAPOLITAN_ROOT and self.quality == "major" and self.seventh is None


def read_numeral(token: str, minor: bool) -> Numeral | None:
    """The chord of a token in a major or minor key; None for a rest, `?` or anything else.

    A duration, a fermata, the brackets of an implied chord and an alternative are passed over.

    >>> read_numeral("4V7b/V;", False).tones, read_numeral("(viio7)", True).tones
    ((2, 6, 3, 0), (5, 2, -1, -4))
    """
    return next(iter(readings(token, minor)), None)


@lru_cache(maxsize=4096)
def readings(token: str, minor: bool) -> tuple[Numeral, ...]:
    """Every chord that some project means by a token, first the one that humcad means.

    >>> [spell(numeral, True) for numeral in readings("VII", True)]
    ['VII', '-VII']
    """
    *targets, chord = reversed(_bare(token).split("/"))
    keys: Iterable[Key | None] = [None]
    for part in targets[:_MOST_TARGETS]:
        found = [numeral for key in keys for numeral in _read_chord(part, key, minor)]
        keys = dict.fromkeys(Key(each.root, "minor" if each.triad[0] < 0 else "major") for each in found)
    numerals = (numeral for key in keys for numeral in _read_chord(chord, key, minor))
    return () if targets[_MOST_TARGETS:] else tuple(dict.fromkeys(numerals))


def is_readable(token: str) -> bool:
    """Whether a token is a numeral or a rest, or says that the chord is unknown."""
    return bool(readings(token, False)) or _bare(token) in ("", ".", "r", "rr", "ryy", "?")


def _bare(token: str) -> str:
    text = _DURATION.sub("", token.strip().partition(" ")[0].lstrip("([{"))
    return re.sub(r"[();{}\]_]", "", text.partition("[")[0])


def _from_textbook(text: str, minor: bool) -> str:
    """The `**harm` for a chord as textbooks print it: `V65`, `bVI`, `iiø7`, `Ger6`."""
    if sixth := _TEXTBOOK_SIXTH.fullmatch(text):
        return {"It": "Lt", "Ger": "Gn"}.get(sixth[1], sixth[1])
    match = _TEXTBOOK_CHORD.fullmatch(text)
    if not match:
        return text
    flat, roman, sign, figure = match.groups()
    seventh, inversion = _FIGURES[figure]
    if sign in ("ø", "%"):
        sign, seventh = "o", "m7"
    elif sign in ("o", "°"):
        sign, seventh = "o", seventh and "D7"
    # The flat is against the major scale, and a minor key has its third and sixth low already.
    lowered = flat and not (minor and roman.upper() in ("III", "VI"))
    return ("-" if lowered else "") + roman + sign + seventh + inversion


def _read_chord(text: str, target: Key | None, minor: bool) -> Iterator[Numeral]:
    tonic, minor = (target.tonic, target.is_minor) if target else (0, minor)
    if text in _CADENTIAL_SIX_FOUR:
        for triad in (MINOR, MAJOR) if minor else (MAJOR, MINOR):
            yield Numeral(tonic, triad, inversion=2, target=target)
    match = _CHORD.fullmatch(text) or _CHORD.fullmatch(_from_textbook(text, minor))
    if match and match["named"] in AUGMENTED_SIXTHS:
        # Their letters count from the sharp fourth, so `b` and no letter both mean the usual position.
        yield Numeral(tonic + FLAT_SIXTH, target=target, named=match["named"])
    elif match:
        # The major scale serves a minor key only for the raised sixth, and for a flat as in `-III`.
        scales = _MINOR_SCALES[: 3 if match["alter"] or match["roman"] in ("VI", "vi") else 2]
        for scale in scales if minor else (_MAJOR_SCALE,):
            for numeral in _in_scale(match, scale):
                if numeral.inversion < len(numeral.tones):
                    yield numeral._replace(root=tonic + numeral.root, target=target)


def _in_scale(match: re.Match[str], scale: tuple[int, ...]) -> Iterator[Numeral]:
    if match["named"]:
        degree, root, triad = 1, NEAPOLITAN_ROOT, MAJOR
    else:
        degree = ROMAN.index(match["roman"].upper())
        root = scale[degree] + 7 * (match["alter"].count("#") - match["alter"].count("-"))
        plain = MAJOR if match["roman"].isupper() else MINOR
        triad = {"o": DIMINISHED, "+": AUGMENTED}.get(match["fifth"], plain)
    written = {int(number): sign for sign, number in _ADDED.findall(match["added"])}
    above = [
        _interval(number, written[number]) if written.get(number) else scale[(degree + number - 1) % 7] - root
        for number in range(7, max(written, default=0) + 1, 2)
    ]
    # Some leave the `o` off a triad that the scale makes diminished, and write any usual seventh as `7`.
    unmarked = triad == MINOR and scale[(degree + 4) % 7] - root == DIMINISHED[1]
    for each in (triad, DIMINISHED) if unmarked else (triad,):
        sevenths: list[int | None] = [above[0] if above else None]
        if above and not written.get(7):
            sevenths += [MINOR_SEVENTH, DIMINISHED_SEVENTH] if each == DIMINISHED else [MINOR_SEVENTH]
        for seventh in sevenths:
            yield Numeral(
                root, each, seventh, INVERSIONS.index(match["inversion"] or "a"), added=tuple(above[1:])
            )


def _interval(number: int, sign: str) -> int:
    major = _MAJOR_SCALE[(number - 1) % 7]
    lowered = {"m": 1, "D": 1 if number == 11 else 2, "A": -1}.get(sign, 0)
    return major - 7 * lowered


def _scale(target: Key | None, minor: bool) -> tuple[int, tuple[int, ...]]:
    if target:
        minor = target.is_minor
    return target.tonic if target else 0, _HARMONIC_MINOR_SCALE if minor else _MAJOR_SCALE


def degree_in_scale(root: int, minor: bool) -> tuple[int, int]:
    """A root's degree from 0, and how many semitones it lies above that degree of the scale."""
    degree = root * 4 % 7
    return degree, (root - _scale(None, minor)[1][degree]) // 7


def usual_root(pitch: int, triad: tuple[int, int]) -> int:
    """Of a root's enharmonic spellings, the usual one: diminished chords lean sharp, major ones flat."""
    flattest = {DIMINISHED: -1, MINOR: -5}.get(triad, -6)
    return flattest + (pitch - flattest) % 12


def _roman(root: int, minor: bool, upper: bool) -> str:
    degree, alter = degree_in_scale(root, minor)
    return "#" * alter + "-" * -alter + (ROMAN[degree] if upper else ROMAN[degree].lower())


@lru_cache(maxsize=4096)
def spell(numeral: Numeral, minor: bool) -> str:
    """The one spelling of a chord. Ninths and higher are reduced to sevenths.

    >>> spell(Numeral(5, DIMINISHED, -9), False), spell(Numeral(5, DIMINISHED, -9, 1), True)
    ('viioD7', 'viio7b')
    """
    if numeral.named:
        return numeral.named
    target = numeral.target
    tonic, scale = _scale(target, minor)
    root = numeral.root - tonic
    text = _roman(root, target.is_minor if target else minor, numeral.triad[0] > 0)
    text = "N" if numeral.is_neapolitan else text + {DIMINISHED: "o", AUGMENTED: "+"}.get(numeral.triad, "")
    if numeral.seventh is not None:
        own = root in scale and root + numeral.seventh in scale
        text += "7" if own else {5: "M7", -2: "m7", -9: "D7"}.get(numeral.seventh, "7")
    text += INVERSIONS[numeral.inversion] if 0 < numeral.inversion < 4 else ""
    return f"{text}/{_roman(target.tonic, minor, not target.is_minor)}" if target else text


def chord_name(numeral: Numeral, key: Key) -> str:
    """As on a lead sheet.

    >>> chord_name(read_numeral("V7b/V", False), Key(-2, "major"))
    'C7/E'
    """
    root = pitch_class_name(key.tonic + numeral.root, flat="b")
    if numeral.named:
        return f"{root} {_SIXTH_NAMES[numeral.named]}"
    name = root + _SUFFIXES[numeral.triad].get(numeral.seventh, _SUFFIXES[numeral.triad][None] + "(dim7)")
    return f"{name}/{pitch_class_name(key.tonic + numeral.bass, flat='b')}" if numeral.inversion else name
