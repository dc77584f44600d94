"""Keys and `**harm` labels as they are printed: with figures, or with a letter for the inversion."""

import re

from humcad.rendering.lettering import TextRun, printed_signs
from humcad.theory.chords import AUGMENTED, DIMINISHED
from humcad.theory.keys import Key
from humcad.theory.numerals import INVERSIONS, Numeral, read_numeral

_ROOT = re.compile(r"(~?)(b|-*|#*)([IV]+|[iv]+|N)")
_SIXTHS = {"Lt": "It", "Fr": "Fr", "Gn": "Ger", "Tr": "Tr"}
_MINOR_SEVENTH = -2  # in fifths


def key_name(key: Key) -> str:
    """
    >>> key_name(Key(-2, "major")), key_name(Key(2, "dor"))
    ('B♭', 'd dor')
    """
    return printed_signs(key.name).replace(":", " ").strip()


def numeral_runs(token: str, minor: bool, figures: bool, meant: Numeral | None = None) -> list[TextRun]:
    """`meant` is the chord where the notes have settled it. What is no numeral stays as it is written.

    >>> [run.text for run in numeral_runs("viiom7c/-VI", False, True)]
    ['vii', 'ø', '4', '3', '/♭VI']
    >>> [run.text for run in numeral_runs("V65", False, False)]
    ['V', '7', 'b']
    """
    runs = []
    token = re.sub(r"^[0-9%.]+(?=\D)", "", token).replace(";", "")
    for text in filter(None, re.split(r"([()\[\]{}_])", token)):
        numeral = read_numeral(text, minor)
        if not numeral:
            runs.append(TextRun(text))
            continue
        chord, *targets = text.split("/")
        runs += _chord_runs(chord, meant or numeral, figures)
        if targets:
            runs.append(TextRun("".join("/" + _root(target) for target in targets)))
        meant = None
    return runs


def _root(text: str) -> str:
    root = _ROOT.match(text)
    return root[1] + printed_signs(root[2].replace("b", "-")) + root[3] if root else text


def _chord_runs(text: str, numeral: Numeral, figures: bool) -> list[TextRun]:
    if numeral.named:
        return [TextRun(_SIXTHS[numeral.named]), TextRun("+6" * (numeral.named != "Tr"), "raised")]
    root = _root(text) if _ROOT.match(text) else "Cad"
    written = "".join(re.findall(r"[MmDPA]*(?:7|9|11|13)", text))
    sign = "+" * (numeral.triad == AUGMENTED)
    if numeral.triad == DIMINISHED:
        sign = "ø" if numeral.seventh == _MINOR_SEVENTH else "o"
        written = re.sub("^[mD]7", "7", written)
    # Ninths have no customary figures for their inversions.
    if figures and not numeral.added:
        upper, lower = numeral.figures[:1], numeral.figures[1:]
        runs = [(sign + written.removesuffix("7"), "raised"), (upper, "raised"), (lower, "lowered")]
    else:
        seventh = written or "7" * (numeral.seventh is not None)
        runs = [(sign + seventh, "raised"), (INVERSIONS[numeral.inversion] * bool(numeral.inversion), "")]
    return [TextRun(root), *(TextRun(*run) for run in runs if run[0])]
