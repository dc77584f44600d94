"""Every label that can be typed into the page, with its token and its print."""

from itertools import product
from typing import Any

from humcad.rendering.annotations import CADENCE, DETAIL, HARMONY, RHYMES, degree_text
from humcad.rendering.lettering import TEXT_SIZE, TextRun, span_attributes
from humcad.rendering.marks import BRACKET_DROP, BRACKET_HOOK, LANE
from humcad.rendering.numerals import key_name, numeral_runs
from humcad.rendering.picture import FONTS, UNITS_PER_PIXEL
from humcad.rendering.systems import NOTE_WIDTH
from humcad.theory.cadences import CADENCE_NAMES
from humcad.theory.keys import MODES, Key
from humcad.theory.numerals import ROMAN, read_numeral, spell

_FIGURES = ("6", "64", "65", "43", "42", "2")
_SEVENTHS = ("", "7", "M7", "m7", "D7")
_HIGHER = ("9", "m9", "M9", "7m9", "7M9", "11", "13")
_NAMED = "N Nb Nc N6 N64 N7 Lt Fr Gn Tr It It6 It+6 Fr6 Fr43 Fr+6 Ger Ger6 Ger65 Ger+6 Cad64".split()


def vocabulary(with_chords: bool, figures: bool) -> dict[str, Any]:
    """`chords` is for a major and for a minor key. `spans` has the attributes of each style of text."""
    styles = ("", "bold", "raised")
    return {
        "chords": [_chords(minor, figures) if with_chords else {} for minor in (False, True)],
        "keys": _keys(),
        "degrees": {mode: _degrees(mode) for mode in MODES},
        "cadences": CADENCE_NAMES,
        "spans": {style: span_attributes([TextRun("", style)])[0][1] for style in styles},
        "colours": {"cadence": CADENCE, "harm": HARMONY, "marks": DETAIL, "rhymes": RHYMES},
        "sizes": {
            "text": TEXT_SIZE,
            "note": NOTE_WIDTH,
            "lane": LANE,
            "drop": BRACKET_DROP,
            "hook": BRACKET_HOOK,
            "pixel": UNITS_PER_PIXEL,
        },
        "fonts": FONTS,
    }


def _typed_chords() -> dict[str, bool]:
    """Each text to try, and whether it is written as in `**harm`."""
    typed = dict.fromkeys(_NAMED, False)
    for alter, roman in product(("", "-", "#", "b"), ROMAN):
        roots = [roman, roman + "+", roman.lower(), roman.lower() + "o"]
        for root, figure in product([*roots, roman.lower() + "ø"], (*_FIGURES, "", "7")):
            typed[alter + root + figure] = False
        for root in roots if alter != "b" else ():
            for added, letter in product(_SEVENTHS + _HIGHER * (not alter), ("", "b", "c", "d")):
                typed[alter + root + added + letter] = True
    return typed


def _chords(minor: bool, figures: bool) -> dict[str, Any]:
    """For each text: its token, its spans, and if it can be a target, whether that key is minor."""
    table = {}
    for text, is_harm in _typed_chords().items():
        if numeral := read_numeral(text, minor):
            token = text if is_harm else spell(numeral, minor)
            is_key = numeral.quality in ("major", "minor") and not numeral.figures
            spans = span_attributes(numeral_runs(token, minor, figures))
            table[text] = (token, spans, numeral.quality == "minor" if is_key else None)
    return table


def _degrees(mode: str) -> dict[int, tuple[str, str]]:
    """The token and the print of the degree that lies so many fifths above the tonic."""
    names = {fifths: Key(0, mode).degree_name(fifths) for fifths in range(-35, 36)}
    return {fifths: (name, degree_text(name)) for fifths, name in names.items()}


def _keys() -> dict[str, tuple[str, str, bool, int, str]]:
    """By `Bb` and by `bb maj`: a key's record, its print, whether it is minor, its tonic and its mode."""
    table = {}
    for tonic, mode in product(range(-8, 13), MODES):
        key = Key(tonic, mode)
        letter, _, suffix = key.name.partition(":")
        entry = (key.name, key_name(key), key.is_minor, *key)
        for spelt in (letter, letter[0] + letter[1:].replace("-", "b")):
            table[f"{spelt.lower()} {mode[:3]}"] = entry
            if not suffix:
                table[spelt] = entry
    return table
