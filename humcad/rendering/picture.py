"""A piece as one picture: its heading, then verovio's pages one under another."""

import re
import textwrap
from typing import NamedTuple
from xml.etree.ElementTree import Element, ParseError, SubElement, fromstring, tostring

from humcad.humdrum.errors import InputError
from humcad.rendering.annotations import DETAIL, Label, TextRun, read_annotations
from humcad.rendering.engraver import Engraver
from humcad.rendering.marks import add_runs, mark
from humcad.rendering.source import NOT_A_TAG, Source, wide_letters, xml_safe
from humcad.score.score import Score
from humcad.score.text import decode

# Verovio draws in hundredths of a millimetre.
UNITS_PER_PIXEL = 20
STYLE = (
    "svg .bold{font-weight:bold}svg .italic{font-style:italic}"
    "ellipse,path,polygon,polyline,rect{stroke:currentColor}"
)
_STYLED = dict.fromkeys(("ending", "fing", "reh", "tempo"), "bold") | dict.fromkeys(
    ("dir", "dynam", "mNum"), "italic"
)
_SHAPES = frozenset(("g", "path", "use", "text", "tspan", "rect", "ellipse", "polygon", "polyline", "title"))
_SVG = "http://www.w3.org/2000/svg"
_MARGIN = 500
_LETTER_WIDTH = 200
_TITLE_SIZE, _SMALL_SIZE = 520, 300


class Picture(NamedTuple):
    """`body` is SVG that uses the `glyphs` (SVG, by id) and the `fonts` (CSS), which pictures can share."""

    width: int
    height: int
    body: str
    glyphs: dict[str, str]
    fonts: set[str]

    def svg(self, shared: str = "") -> str:
        """On white, so that it reads on a dark page too."""
        size = f'width="{self.width // UNITS_PER_PIXEL}" height="{self.height // UNITS_PER_PIXEL}"'
        return (
            f'<svg xmlns="{_SVG}" {size} viewBox="0 0 {self.width} {self.height}" '
            f'color="black" font-family="Times New Roman, Times, Liberation Serif, serif">{shared}'
            f'<rect width="100%" height="100%" fill="white" stroke-width="0"/>{self.body}</svg>'
        )

    def document(self) -> str:
        return self.svg(definitions(self.glyphs, self.fonts)) + "\n"


def definitions(glyphs: dict[str, str], fonts: set[str]) -> str:
    return f"<style>{STYLE}{''.join(sorted(fonts))}</style><defs>{''.join(sorted(glyphs.values()))}</defs>"


def draw(score: Score, engraver: Engraver, pixels: int) -> Picture:
    if not score.events.line:
        raise InputError("there are no **kern notes or rests to draw", score.piece.blocks[0].start)
    notes = read_annotations(score)
    source = Source(score, notes)
    width = pixels * UNITS_PER_PIXEL
    try:
        pages = [
            fromstring(xml_safe(page.replace(f' xmlns="{_SVG}"', "", 1).replace(NOT_A_TAG, "&lt;")))
            for page in engraver.pages(source.text, width // 10)
        ]
    except ParseError:
        raise InputError("verovio's picture of this piece is not well formed") from None
    mark(pages, source, notes)

    root = Element("g")
    height = _add_heading(root, score, notes.legend, width)
    glyphs, fonts = {}, set()
    for page in pages:
        for glyph in page.iterfind("defs/g"):
            glyph.set("id", glyph.get("id", "").partition("-")[0])
            glyphs[glyph.get("id", "")] = tostring(glyph, "unicode")
        for style in page.iter("style"):
            fonts.update(re.findall(r"@font-face *\{[^}<&]*\}", style.text or ""))
        for sheet in page.iterfind("svg"):
            width = max(width, _right_edge(sheet))
            SubElement(root, "g", transform=f"translate(0 {height})").extend(_shapes(sheet))
            height += int(sheet.get("viewBox", "0").split()[-1])
    return Picture(
        width, height + _MARGIN // 2, tostring(root, "unicode").replace(" />", "/>"), glyphs, fonts
    )


def _right_edge(sheet: Element) -> int:
    """A bar that is too full for the page runs past it, and so does a long text near the end of a system."""
    staves = (group.find("path") for group in sheet.iter("g") if group.get("class") == "staff")
    ends = (int(line.get("d", "").split()[2][1:]) for line in staves if line is not None)
    texts = (text for text in sheet.iter("text") if "text-anchor" not in text.attrib)
    text_ends = (int(text.get("x", 0)) + _LETTER_WIDTH * len("".join(text.itertext())) for text in texts)
    return max(max(ends, default=0) + 2 * _MARGIN, max(text_ends, default=0) + _MARGIN)


def _shapes(parent: Element) -> list[Element]:
    """The children without ids, links and groups that do nothing, which are most of verovio's bytes."""
    kept: list[Element] = []
    for child in parent:
        classes = child.attrib.pop("class", "").split()
        if child.tag not in _SHAPES or "placeholder" in classes or child.get("visibility") == "hidden":
            continue
        child[:] = _shapes(child)
        child.attrib = {
            name: value.partition("-")[0] if name == "href" else value
            for name, value in child.attrib.items()
            if name != "id" and "url(" not in value and (name != "href" or value.startswith("#"))
        }
        if classes and classes[0] in _STYLED:
            child.set("class", _STYLED[classes[0]])
        is_plain = child.tag in ("g", "tspan") and not child.attrib and not child.text
        if is_plain and child.find("title") is None:
            kept += child
        elif len(child) or child.tag != "g":
            kept.append(child)
    return kept


def _add_heading(root: Element, score: Score, legend: dict[str, Label], width: int) -> int:
    """The title, the composer and the legend. Returns the height that they take."""
    bottom = _MARGIN // 2
    room = width - 2 * _MARGIN
    composer = decode(score.piece.reference("COM") or "")
    for words, style, size in ((score.title, "bold", _TITLE_SIZE), (composer, "italic", _SMALL_SIZE + 60)):
        letters = int(room / (size if wide_letters(words) else 0.6 * size))
        for line in textwrap.wrap(words, letters, max_lines=4, placeholder=" …"):
            bottom += size * 5 // 4
            add_runs(SubElement(root, "text", x=str(_MARGIN), y=str(bottom)), [TextRun(line, style)], size)
    x = width
    for meaning, label in legend.items():
        needed = int(0.5 * _SMALL_SIZE * (len(meaning) + sum(len(run.text) for run in label.runs) + 5))
        if x + needed > width - _MARGIN:
            x, bottom = _MARGIN, bottom + _SMALL_SIZE * 3 // 2
        text = SubElement(root, "text", x=str(x), y=str(bottom), fill=label.colour)
        add_runs(text, [*label.runs, TextRun(f" ({meaning})")], _SMALL_SIZE)
        text[-1].set("fill", DETAIL)
        x += needed
    return bottom
