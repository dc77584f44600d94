"""A piece as one picture: its heading, then its systems one under another."""

import re
from collections.abc import Sequence
from typing import NamedTuple
from xml.etree.ElementTree import Element, ParseError, SubElement, fromstring, tostring

from humcad.humdrum.errors import InputError
from humcad.humdrum.piece import DATA
from humcad.rendering.annotations import DETAIL, Annotations, DrawnLabel, read_annotations
from humcad.rendering.engraver import Engraver
from humcad.rendering.furniture import draw_time_signs, make_room, number_namesakes
from humcad.rendering.lettering import TextRun, add_runs, runs_width, wrap, xml_safe
from humcad.rendering.marks import mark
from humcad.rendering.source import NOT_A_TAG, Source, without_bad_entities
from humcad.rendering.systems import MARGIN, Engraving, System
from humcad.rendering.time_signs import glyph_definition
from humcad.score.score import Score
from humcad.score.text import decode

UNITS_PER_PIXEL = 20
FONTS = "Times New Roman, Times, Liberation Serif, serif"
STYLE = (
    "svg .bold{font-weight:bold}svg .italic{font-style:italic}"
    "ellipse,path,polygon,polyline,rect{stroke:currentColor}"
)
_STYLED = dict.fromkeys(("ending", "fing", "reh", "tempo"), "bold") | dict.fromkeys(
    ("dir", "dynam", "mNum"), "italic"
)
_SHAPES = frozenset(("g", "path", "use", "text", "tspan", "rect", "ellipse", "polygon", "polyline", "title"))
_SVG = "http://www.w3.org/2000/svg"
_TITLE_SIZE, _SMALL_SIZE = 520, 330
_BETWEEN_SYSTEMS = 200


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
            f'color="black" font-family="{FONTS}">{shared}'
            f'<rect width="100%" height="100%" fill="white" stroke-width="0"/>{self.body}</svg>'
        )

    def document(self) -> str:
        return self.svg(definitions(self.glyphs, self.fonts)) + "\n"


class Strip(NamedTuple):
    """The heading or a system: what a page scales, and a print keeps whole.

    box        left, top, width and height
    staves     by part, the top and bottom line
    span       where its first note stands, and where its staves end
    moments    the x of each data line
    baselines  by track, the y of its labels
    """

    box: tuple[int, int, int, int]
    body: str
    staves: dict[int, tuple[int, int]]
    span: tuple[int, int]
    moments: list[tuple[int, int]]
    baselines: dict[int, int]


class Layout(NamedTuple):
    """A piece as engraved for one width."""

    strips: list[Strip]
    glyphs: dict[str, str]
    fonts: set[str]

    def picture(self) -> Picture:
        left = min(strip.box[0] for strip in self.strips)
        right = max(strip.box[0] + strip.box[2] for strip in self.strips)
        groups, height = [], 0
        for number, ((_, top, _, own_height), body, *_) in enumerate(self.strips):
            body = re.sub(r'(<[a-z]+[^<>]*?) data-[a-z]+="[0-9:-]*"', r"\1", body)
            group = f'<g transform="translate({-left} {height - top})">{body}</g>'
            groups.append(f"<g>{group}</g>" if number else group)
            height += own_height
        return Picture(right - left, height + MARGIN // 2, "".join(groups), self.glyphs, self.fonts)


def definitions(glyphs: dict[str, str], fonts: set[str]) -> str:
    return f"<style>{STYLE}{''.join(sorted(fonts))}</style><defs>{''.join(sorted(glyphs.values()))}</defs>"


def draw(score: Score, engraver: Engraver, pixels: int) -> Picture:
    return lay_out(score, read_annotations(score), engraver, [pixels])[0].picture()


def lay_out(score: Score, notes: Annotations, engraver: Engraver, pixels: Sequence[int]) -> list[Layout]:
    """The piece at each of these widths."""
    source = Source(score, notes)
    widths = [each * UNITS_PER_PIXEL for each in pixels]
    engraved = engraver.layouts(source.text, [width // 10 for width in widths])
    return [
        _layout(list(map(_parsed, pages)), source, notes, width)
        for pages, width in zip(engraved, widths, strict=True)
    ]


def _parsed(page: str) -> Element:
    page = page.replace(f' xmlns="{_SVG}"', "", 1).replace(NOT_A_TAG, "&lt;")
    try:
        return fromstring(xml_safe(without_bad_entities(page)))
    except ParseError:
        raise InputError("verovio's picture of this piece is not well formed") from None


def _layout(pages: list[Element], source: Source, notes: Annotations, width: int) -> Layout:
    engraving = Engraving(pages, source)
    glyphs = {code: glyph_definition(code) for code in draw_time_signs(engraving)}
    number_namesakes(engraving)
    mark(engraving, notes)
    fonts = set()
    for page in pages:
        for glyph in page.iterfind("defs/g"):
            glyph.set("id", code := glyph.get("id", "").partition("-")[0])
            if code not in glyphs:
                glyphs[code] = tostring(glyph, "unicode")
        for style in page.iter("style"):
            fonts.update(re.findall(r"@font-face *\{[^}<&]*\}", style.text or ""))
    moments: list[list[tuple[int, int]]] = [[] for _ in pages]
    for line in source.score.piece.lines_of(DATA):
        place = engraving.place(line)
        moments[place.system].append((line, place.x))
    systems = map(_strip, engraving.systems, moments)
    return Layout([_heading(source.score, notes, width), *systems], glyphs, fonts)


def _strip(system: System, moments: list[tuple[int, int]]) -> Strip:
    make_room(system)
    top = system.top - _BETWEEN_SYSTEMS
    box = (system.left, top, system.right - system.left, system.bottom - top)
    span = (min(system.drawn, default=(system.start,))[0], system.end)
    return Strip(box, _markup(_shapes(system.group)), system.staves, span, moments, system.baselines)


def _markup(elements: list[Element]) -> str:
    group = Element("g")
    group.extend(elements)
    return tostring(group, "unicode").replace(" />", "/>")[3:-4] if elements else ""


def _shapes(parent: Element) -> list[Element]:
    """The children without ids, links and groups that do nothing, which are most of verovio's bytes."""
    kept: list[Element] = []
    for child in parent:
        attributes = child.attrib
        classes = attributes.pop("class", "").split()
        if child.tag not in _SHAPES or "placeholder" in classes or attributes.get("visibility") == "hidden":
            continue
        attributes.pop("id", None)
        if len(child):
            child[:] = _shapes(child)
        if attributes:
            child.attrib = {
                name: value.partition("-")[0] if name == "href" else value
                for name, value in attributes.items()
                if "url(" not in value and (name != "href" or value.startswith("#"))
            }
        if classes and classes[0] in _STYLED:
            child.set("class", _STYLED[classes[0]])
        is_plain = child.tag in ("g", "tspan") and not child.attrib and not child.text
        if is_plain and child.find("title") is None:
            kept += child
        elif len(child) or child.tag != "g":
            kept.append(child)
    return kept


def _heading(score: Score, notes: Annotations, width: int) -> Strip:
    """The title, the composer, the queries and the legend."""
    root = Element("g")
    bottom = MARGIN // 2
    room = width - 2 * MARGIN
    composer = decode(score.piece.reference("COM") or "")
    paragraphs = [(score.title, "bold", _TITLE_SIZE), (composer, "italic", _SMALL_SIZE + 30)]
    paragraphs += [(f"Query: {query}", "", _SMALL_SIZE + 30) for query in notes.queries]
    for words, style, size in paragraphs:
        for line in wrap(words, room, size, style == "bold"):
            bottom += size * 5 // 4
            add_runs(SubElement(root, "text", x="0", y=str(bottom)), [TextRun(line, style)], size)
    bottom = _add_legend(root, notes.legend, bottom, room)
    return Strip((-MARGIN, 0, width, bottom + _SMALL_SIZE // 2), _markup(list(root)), {}, (0, 0), [], {})


def _add_legend(root: Element, legend: dict[str, DrawnLabel], bottom: int, room: int) -> int:
    x = room
    for meaning, label in legend.items():
        runs = [*label.runs, TextRun(f" ({meaning})")]
        needed = runs_width(runs, _SMALL_SIZE)
        if x + needed > room:
            x, bottom = 0, bottom + _SMALL_SIZE * 3 // 2
        text = SubElement(root, "text", x=str(x), y=str(bottom), fill=label.colour)
        add_runs(text, runs, _SMALL_SIZE)
        text[-1].set("fill", DETAIL)
        x += needed + _SMALL_SIZE
    return bottom
