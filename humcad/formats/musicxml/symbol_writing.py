"""Chord symbols as MusicXML's `<harmony>`, and figures as `<figured-bass>`."""

import re
from xml.etree.ElementTree import Element

from humcad.formats.chord_symbols import NO_CHORD, ChordSymbol
from humcad.formats.edition.markup import add
from humcad.formats.edition.symbols import Figure

_DEGREE = re.compile(r"(add|sus|no|)([-+#b]*)(\d*)")
_DEGREE_TYPES = {"add": "add", "sus": "add", "no": "subtract", "": "alter"}
_FIGURE_SIGNS = {"#": "sharp", "-": "flat", "n": "natural", "##": "double-sharp", "--": "flat-flat"}
_FIGURE_SIGNS |= {"+": "plus", "/": "slash", "\\": "back-slash", "|": "vertical"}


def harmony(symbol: ChordSymbol | None) -> Element:
    element = Element("harmony")
    if symbol is None:
        add(element, "root/root-step", "C").set("text", "")
        add(element, "kind", "none", text_=NO_CHORD.token)
        return element
    _pitch_class(element, "root", symbol.root)
    add(element, "kind", symbol.kind)
    if symbol.bass:
        _pitch_class(element, "bass", symbol.bass)
    for change, signs, number in (
        match.groups() for match in map(_DEGREE.fullmatch, symbol.degrees) if match
    ):
        _degree(element, number or "4", _alter(signs), _DEGREE_TYPES[change])
        if change == "sus":
            _degree(element, "3", 0, "subtract")
    return element


def figured_bass(figures: list[Figure]) -> Element:
    element = Element("figured-bass")
    for prefix, number, suffix, held in figures or [Figure("", "", "", "")]:
        figure = add(element, "figure")
        texts = _FIGURE_SIGNS.get(prefix), number, _FIGURE_SIGNS.get(suffix)
        for tag, text in zip(("prefix", "figure-number", "suffix"), texts, strict=True):
            if text:
                add(figure, tag, text)
        if held:
            add(figure, "extend")
    return element


def _pitch_class(parent: Element, tag: str, name: str) -> None:
    element = add(parent, tag)
    add(element, tag + "-step", name[0])
    if name[1:]:
        add(element, tag + "-alter", _alter(name[1:]))


def _degree(parent: Element, number: str, alter: int, kind: str) -> None:
    degree = add(parent, "degree")
    add(degree, "degree-value", number)
    add(degree, "degree-alter", alter)
    add(degree, "degree-type", kind)


def _alter(signs: str) -> int:
    return sum(1 if sign in "#+" else -1 for sign in signs)
