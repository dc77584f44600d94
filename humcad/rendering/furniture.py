"""Mending what verovio puts round the notes: time signatures, instruments' names, and room for texts."""

from collections import defaultdict
from xml.etree.ElementTree import Element

from humcad.rendering.lettering import TEXT_SIZE, text_width
from humcad.rendering.systems import MARGIN, Engraving, System, numbers
from humcad.rendering.time_signs import draw_sign
from humcad.score.staves import read_staves

_ANCHORS = {"middle": 0.5, "end": 1.0}
_CLEARANCE = 100


def draw_time_signs(engraving: Engraving) -> set[str]:
    """Returns the glyphs that the signs use."""
    glyphs = set()
    passed = -1  # the tick of the last note or rest in the systems before
    for system in engraving.systems:
        for part, group in system.meters:
            corners = [numbers(use.get("transform", "")) for use in group.iter("use")]
            if not corners:
                continue
            x = min(corner[0] for corner in corners)
            before = max((time for left, time in system.drawn if left < x), default=passed)
            if sign := engraving.source.signs.first_from(part, before + 1):
                glyphs.update(draw_sign(group, sign, x, sum(system.staves[part]) // 2))
        passed = max((time for _, time in system.drawn), default=passed)
    return glyphs


def number_namesakes(engraving: Engraving) -> None:
    """Players with one name or abbreviation, as two violins have, are numbered from the top."""
    score = engraving.source.score
    staves = read_staves(score) if len(score.parts) > 1 else []
    for system in engraving.systems if staves else ():
        namesakes: dict[str, list[tuple[int, Element]]] = defaultdict(list)
        for group in system.group.iter("g"):
            text = group.find("text") if group.get("class") in ("label", "labelAbbr") else None
            if text is not None and system.staves:
                y = int(text.get("y", 0))
                part = min(system.staves, key=lambda part: abs(sum(system.staves[part]) // 2 - y))
                namesakes["".join(text.itertext())].append((staves[part].player, text))
        for labels in namesakes.values():
            players = sorted({player for player, _ in labels}, reverse=True)
            for player, text in labels if len(players) > 1 else ():
                for span in [span for span in text.iter("tspan") if span.text][-1:]:
                    span.text = f"{span.text}\xa0{players.index(player) + 1}"


def make_room(system: System) -> None:
    """Widen the box: a bar that is too full runs past the page, and so does a long text near an edge."""
    system.right = max(system.right, system.end + MARGIN)
    for group in system.group.iter("g"):
        bold = group.get("class") in ("tempo", "reh", "ending")
        for text in group.iterfind("text"):
            x, width = int(text.get("x", 0)), _widest_line(text, bold)
            left = x - round(width * _ANCHORS.get(text.get("text-anchor", ""), 0))
            system.left = min(system.left, left - _CLEARANCE)
            system.right = max(system.right, left + width + _CLEARANCE)


def _widest_line(text: Element, bold: bool) -> int:
    widths = [0]
    size = TEXT_SIZE
    for span in text.iter("tspan"):
        if "y" in span.attrib:
            widths.append(0)
        bold = bold or span.get("font-weight") == "bold"
        size = next(iter(numbers(span.get("font-size", ""))), size)
        widths[-1] += text_width(span.text or "", size, bold)
    return max(widths)
