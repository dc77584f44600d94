"""Labels and brackets as MusicXML's `<harmony>` and `<direction>`, for a new file or the user's own."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element

from humcad.formats.edition.labels import NUMERAL, PhraseBracket, PrintedLabel
from humcad.formats.edition.layout import PrintedJump
from humcad.formats.edition.markup import add
from humcad.formats.own_labels import ANALYSIS_WORDS, OWN_LABEL
from humcad.score.repeats import CODA, DA_CAPO, DAL_SEGNO, FINE, SEGNO, TO_CODA

_STYLES = {"cadence": {"font_weight": "bold"}, "texture": {"font_style": "italic"}}
_PLAYBACK = {
    DA_CAPO: {"dacapo": "yes"},
    DAL_SEGNO: {"dalsegno": "segno"},
    SEGNO: {"segno": "segno"},
    FINE: {"fine": "yes"},
    TO_CODA: {"tocoda": "coda"},
    CODA: {"coda": "coda"},
}


class PlacedSign(NamedTuple):
    """An element, as yet without its offset and staff. One that `closes` ends a bar, and starts none."""

    tick: int
    part: int
    element: Element
    closes: bool = False


def direction(placement: str, tag: str, text: object = None, **attributes: object) -> Element:
    element = Element("direction", placement=placement)
    add(element, "direction-type/" + tag, text, **attributes)
    return element


def label_signs(labels: Iterable[PrintedLabel]) -> Iterator[PlacedSign]:
    for number, label in enumerate(labels, 1):
        if label.kind == NUMERAL:
            # Some programs print the function, some the kind's text, and some both: so only one has text.
            element = Element("harmony", placement=label.placement)
            add(element, "function")
            add(element, "kind", "none", text_=label.text)
        elif label.kind == "dynamic":
            element = direction(label.placement, "dynamics/" + label.text)
        else:
            element = direction(label.placement, "words", label.text, **_STYLES.get(label.kind, {}))
        if label.kind in ANALYSIS_WORDS:
            element.set("id", f"{OWN_LABEL}{number}")
        yield PlacedSign(label.tick, label.part, element)


def jump_sign(jump: PrintedJump, part: int) -> PlacedSign:
    is_symbol = jump.text in (SEGNO, CODA)
    element = direction("above", jump.text.lower()) if is_symbol else direction("above", "words", jump.text)
    element.append(Element("sound", _PLAYBACK[jump.kind]))
    return PlacedSign(jump.tick, part, element, jump.closes)


def bracket_signs(brackets: Iterable[PhraseBracket]) -> Iterator[PlacedSign]:
    for count, (part, start, end) in enumerate(brackets):
        # Neighbours meet, so they take turns with two numbers that scores seldom use.
        for tick, kind in (start, "start"), (end, "stop"):
            element = direction("above", "bracket", type=kind, number=5 + count % 2, line_end="down")
            yield PlacedSign(tick, part, element, kind == "stop")


def locate(element: Element, offset: float, staff: int) -> Element:
    """`offset` is in divisions from the place where the element stands."""
    if offset:
        add(element, "offset", f"{offset:.10g}")
    add(element, "staff", staff)
    element[:] = sorted(element, key=lambda child: child.tag == "sound")  # the schema has it last
    return element
