"""Words that are notation: pitches, Roman numerals, chord symbols, and intervals such as P5."""

import re

from humcad.query.tree import Degree, Harmony, IntervalPattern, Pitch
from humcad.theory.pitch import LETTERS

ROMAN = {"i": 1, "ii": 2, "iii": 3, "iv": 4, "v": 5, "vi": 6, "vii": 7}
# Whether the chord has a seventh, and its inversion.
FIGURES = {
    "53": (False, 0),
    "6": (False, 1),
    "63": (False, 1),
    "64": (False, 2),
    "7": (True, 0),
    "65": (True, 1),
    "43": (True, 2),
    "42": (True, 3),
    "2": (True, 3),
}
_ALTERS = {"#": 1, "##": 2, "x": 2, "b": -1, "bb": -2, "n": 0, "sharp": 1, "flat": -1, "natural": 0}
_SIGN = "##|#|bb|b|x|n|sharp|flat|natural"
_PITCH = re.compile(rf"([a-g])({_SIGN})?([0-9])?({_SIGN})?(s)?")
_STEP = "vii|vi|v|iv|iii|ii|i"
_NUMERAL = re.compile(
    rf"([b#])?({_STEP})(o|0|ø|\+|dim|maj)?(5/?3|6/?[345]?|4/?[23]|7|2)?([a-d])?(7)?(?:/([b#])?({_STEP}))?(s)?"
)
_CHORD = re.compile(r"([a-g])(#|b)?(m7b5|maj|min|dim|aug|dom|m|o|ø|\+)(7)?")
_SHORT_INTERVAL = re.compile(r"(p|m|maj|min|aug|dim)([1-9]|1[0-9])(s)?")
_QUALITIES = {"maj": "major", "min": "minor", "m": "minor", "p": "perfect", "dom": "dominant"}
_QUALITIES |= {
    "o": "diminished",
    "0": "diminished",
    "dim": "diminished",
    "+": "augmented",
    "aug": "augmented",
}
_QUALITIES |= {"ø": "half-diminished", "m7b5": "half-diminished"}


def read_symbol(word: str, typed: str) -> tuple[str, object, bool] | None:
    """The kind and value of a word in lower case, and whether it is a plural."""
    word = word.replace("♭", "b").replace("♮", "n").replace("°", "o")
    if (match := _PITCH.fullmatch(word)) and not (match[2] and match[4]):
        letter, sign, octave, late_sign, plural = match.groups()
        alter = _ALTERS.get(sign or late_sign)
        return (
            "pitch",
            Pitch(LETTERS.index(letter.upper()), alter, int(octave) if octave else None),
            bool(plural),
        )
    if match := _NUMERAL.fullmatch(word):
        return "numeral", _numeral(match), bool(match[9])
    if match := _CHORD.fullmatch(word):
        quality = "major" if typed.rstrip("7")[-1] == "M" and match[3] == "m" else _QUALITIES[match[3]]
        root = Pitch(LETTERS.index(match[1].upper()), _ALTERS.get(match[2]))
        return "harmony", Harmony(root, quality, bool(match[4]) or quality == "half-diminished"), False
    if match := _SHORT_INTERVAL.fullmatch(word):
        quality = "major" if match[1] == "m" and typed[0] == "M" else _QUALITIES[match[1]]
        return "short_interval", IntervalPattern((int(match[2]), int(match[2])), quality), bool(match[3])
    return None


def _numeral(match: re.Match[str]) -> Harmony:
    sign, step, quality, figures, letter, late_seventh, target_sign, target, _ = match.groups()
    seventh, inversion = FIGURES.get((figures or "").replace("/", ""), (False, 0))
    return Harmony(
        Degree(ROMAN[step], _ALTERS.get(sign)),
        _QUALITIES.get(quality),
        seventh or bool(late_seventh) or quality == "ø",
        "abcd".index(letter) if letter else inversion,
        target=Degree(ROMAN[target], _ALTERS.get(target_sign)) if target else None,
    )
