"""Chord symbols as `**mxhm` has them, with MusicXML's names for the kinds, and figures as `**fb`."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from humcad.formats.notation import SideToken
from humcad.theory.pitch import LETTERS, pitch_class_name, to_fifths

NO_CHORD = SideToken("**mxhm", "N.C.")
_SUFFIXES = {
    "major": "|M|maj",
    "minor": "m|min|-",
    "augmented": "aug|+",
    "diminished": "dim|o|°",
    "dominant": "7",
    "major-seventh": "maj7|M7|Δ7|Δ|ma7",
    "minor-seventh": "m7|min7|-7",
    "diminished-seventh": "dim7|o7|°7",
    "augmented-seventh": "aug7|+7|7+|7#5",
    "half-diminished": "m7b5|ø|ø7",
    "major-minor": "mmaj7|mM7|m(maj7)",
    "major-sixth": "6|maj6",
    "minor-sixth": "m6|min6",
    "dominant-ninth": "9",
    "major-ninth": "maj9|M9",
    "minor-ninth": "m9|min9",
    "dominant-11th": "11",
    "major-11th": "maj11",
    "minor-11th": "m11",
    "dominant-13th": "13",
    "major-13th": "maj13",
    "minor-13th": "m13",
    "suspended-second": "sus2",
    "suspended-fourth": "sus|sus4",
    "power": "5",
}
_KINDS = {suffix: kind for kind, suffixes in _SUFFIXES.items() for suffix in suffixes.split("|")}
_KIND = "|".join(map(re.escape, sorted(_KINDS, key=len, reverse=True)))
_DEGREE = r"(?:add|sus|no|[-+#b])[#b]?\d\d?|sus"
_SYMBOL = re.compile(rf"\(?([A-G][#b]?)({_KIND})((?:\(?(?:{_DEGREE})\)?){{0,4}})(?:/([A-Ga-g][#b]?))?\)?")
_ACCIDENTALS = str.maketrans("♭♯♮", "b#n")
_TOKEN = re.compile(r"([A-G][#-]*) ([A-Za-z0-9-]+)(?:\((.*)\))?(?:/([A-G][#-]*))?")


class ChordSymbol(NamedTuple):
    root: str
    kind: str
    degrees: list[str]
    bass: str

    @property
    def text(self) -> str:
        """As a lead sheet has it.

        >>> split_symbol("B- minor-seventh(b9)/D-").text
        'B♭m7(b9)/D♭'
        """
        root, bass = (name.replace("-", "♭").replace("#", "♯") for name in (self.root, self.bass))
        suffix = _SUFFIXES.get(self.kind, " " + self.kind).split("|")[0]
        return root + suffix + "".join(f"({degree})" for degree in self.degrees) + (bass and "/" + bass)


def split_symbol(token: str) -> ChordSymbol | None:
    match = _TOKEN.fullmatch(token)
    return match and ChordSymbol(match[1], match[2], match[3].split(",") if match[3] else [], match[4] or "")


def chord_symbol(root: str, kind: str, degrees: Iterable[str] = (), bass: str = "") -> SideToken:
    """`root` and `bass` are spelt as in a key record."""
    changes = ",".join(degrees)
    return SideToken("**mxhm", f"{root} {kind}{changes and f'({changes})'}{bass and '/' + bass}")


def read_chord_symbol(text: str) -> SideToken | None:
    """None for other words.

    >>> [read_chord_symbol(text).token for text in ("Bb", "F#m7/a", "C7b9")], read_chord_symbol("Fine")
    (['B- major', 'F# minor-seventh/A', 'C dominant(b9)'], None)
    """
    text = text.translate(_ACCIDENTALS).replace(" ", "")
    if text in ("N.C.", "NC"):
        return NO_CHORD
    match = _SYMBOL.fullmatch(text)
    if not match:
        return None
    root, bass = (name[:1].upper() + name[1:].replace("b", "-") for name in (match[1], match[4] or ""))
    return chord_symbol(root, _KINDS[match[2]], re.findall(_DEGREE, match[3]), bass)


def figured_bass(figures: Iterable[str]) -> SideToken:
    """Figures from the top down. `x` keeps the place of one that is not printed.

    >>> figured_bass(["♭7", "", "♯"]).token
    '-7 x #'
    """
    signs = (re.sub(r"[^-#n+\d/\\|_]", "", one.translate(_ACCIDENTALS).replace("b", "-")) for one in figures)
    return SideToken("**fb", " ".join(sign or "x" for sign in signs) or "x")


def transposed_symbol(token: str, fifths: int) -> str:
    """
    >>> transposed_symbol("G dominant/F#", -2)
    'F dominant/E'
    """

    def moved(name: re.Match[str]) -> str:
        alter = name[2].count("#") - name[2].count("-")
        return pitch_class_name(to_fifths(LETTERS.index(name[1]), alter) + fifths)

    return re.sub(r"(?:^|(?<=/))([A-G])([#-]*)(?= |$)", moved, token)
