"""ABC's decorations as music21's marks."""

import re

from music21 import articulations, base, dynamics, expressions, note, repeat

from humcad.formats.sheet import Losses

SHORTHAND = {".": "staccato", "~": "roll", "H": "fermata", "L": "accent", "M": "lowermordent", "O": "coda"}
SHORTHAND |= {"P": "uppermordent", "S": "segno", "T": "trill", "u": "upbow", "v": "downbow"}

_ARTICULATIONS = {
    "staccato": articulations.Staccato,
    "wedge": articulations.Staccatissimo,
    "accent": articulations.Accent,
    "emphasis": articulations.Accent,
    ">": articulations.Accent,
    "marcato": articulations.StrongAccent,
    "^": articulations.StrongAccent,
    "tenuto": articulations.Tenuto,
    "upbow": articulations.UpBow,
    "downbow": articulations.DownBow,
    "breath": articulations.BreathMark,
    "open": articulations.Harmonic,
}
_EXPRESSIONS = {
    "fermata": expressions.Fermata,
    "invertedfermata": expressions.Fermata,
    "trill": expressions.Trill,
    "trill(": expressions.Trill,
    "lowermordent": expressions.Mordent,
    "mordent": expressions.Mordent,
    "uppermordent": expressions.InvertedMordent,
    "pralltriller": expressions.InvertedMordent,
    "turn": expressions.Turn,
    "invertedturn": expressions.InvertedTurn,
    "arpeggio": expressions.ArpeggioMark,
    # **kern has a sign for an ornament of no particular kind.
    "roll": expressions.Ornament,
    "slide": expressions.Ornament,
}
_DIRECTIONS = {
    "segno": repeat.Segno,
    "coda": repeat.Coda,
    "fine": repeat.Fine,
    "D.C.": repeat.DaCapo,
    "dacapo": repeat.DaCapo,
    "D.S.": repeat.DalSegno,
    "D.C.alfine": repeat.DaCapoAlFine,
    "D.S.alfine": repeat.DalSegnoAlFine,
    "D.C.alcoda": repeat.DaCapoAlCoda,
    "D.S.alcoda": repeat.DalSegnoAlCoda,
}
_HAIRPINS = {"crescendo(": "<", "<(": "<", "crescendo)": "[", "<)": "["}
_HAIRPINS |= {"diminuendo(": ">", ">(": ">", "diminuendo)": "]", ">)": "]"}


def direction(name: str) -> base.Music21Object | None:
    """The mark of a decoration that stands at a time rather than on a note."""
    if name in _DIRECTIONS:
        return _DIRECTIONS[name]()
    if name in _HAIRPINS or re.fullmatch("p+|f+|m[pf]|sfz?|fp|fz", name):
        return dynamics.Dynamic(_HAIRPINS.get(name, name))
    return None


def decorate(element: note.GeneralNote, name: str, losses: Losses) -> None:
    if name in _ARTICULATIONS:
        element.articulations.append(_ARTICULATIONS[name]())
    elif name in _EXPRESSIONS:
        element.expressions.append(_EXPRESSIONS[name]())
    elif name not in ("trill)", "nil", "none"):
        losses["fingering" if name.isdigit() else f"decoration !{name}!"] += 1
