"""ABC's decorations as **kern's signs, dynamics and words."""

import re

from humcad.formats.notation import Losses, Marking, NotatedChord, Words, dynamic
from humcad.formats.signs import tremolo

SHORTHAND = {".": "staccato", "~": "roll", "H": "fermata", "L": "accent", "M": "lowermordent", "O": "coda"}
SHORTHAND |= {"P": "uppermordent", "S": "segno", "T": "trill", "u": "upbow", "v": "downbow"}

_SIGNS = {
    "staccato": "'",
    "wedge": "`",
    "accent": "^",
    "emphasis": "^",
    ">": "^",
    "marcato": "^^",
    "^": "^^",
    "tenuto": "~",
    "upbow": "v",
    "downbow": "u",
    "breath": ",",
    "open": "o",
    "fermata": ";",
    "invertedfermata": ";",
    "ferm": ";",
    "trill": "t",
    "trill(": "t",
    "lowermordent": "w",
    "mordent": "w",
    "uppermordent": "m",
    "pralltriller": "m",
    "turn": "S",
    "invertedturn": "$",
    "arpeggio": ":",
    # **kern has a sign for an ornament of no particular kind.
    "roll": "O",
    "slide": "O",
    "trill)": "",
    "nil": "",
    "none": "",
}
_WORDS = {
    "segno": "Segno",
    "coda": "Coda",
    "fine": "Fine",
    "D.C.": "D.C.",
    "dacapo": "D.C.",
    "dacoda": "To Coda",
    "D.S.": "D.S.",
    "D.C.alfine": "D.C. al Fine",
    "D.S.alfine": "D.S. al Fine",
    "D.C.alcoda": "D.C. al Coda",
    "D.S.alcoda": "D.S. al Coda",
}
_HAIRPINS = {"crescendo(": "<", "<(": "<", "crescendo)": "[", "<)": "["}
_HAIRPINS |= {"diminuendo(": ">", ">(": ">", "diminuendo)": "]", ">)": "]"}
_DYNAMIC = re.compile("p+|f+|m[pf]|sfz?|fp|fz")


def direction(name: str) -> Marking | None:
    """The mark of a decoration that stands at a time rather than on a note."""
    if name in _WORDS:
        return Words(_WORDS[name])
    if name in _HAIRPINS or _DYNAMIC.fullmatch(name):
        return dynamic(_HAIRPINS.get(name, name))
    return None


def is_known(name: str) -> bool:
    return name in _SIGNS or name in ("/", "//", "///") or direction(name) is not None


def decorate(chord: NotatedChord, name: str, losses: Losses) -> None:
    if name in _SIGNS:
        chord.signs += _SIGNS[name]
    elif name in ("/", "//", "///"):
        chord.signs += tremolo(len(name), chord.length)
    else:
        losses["fingering" if name.isdigit() else f"decoration !{name}!"] += 1
