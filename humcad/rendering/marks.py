"""Putting the annotations into verovio's pages."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from itertools import groupby
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement

from humcad.rendering.annotations import CADENCE, Annotations, Label, TextRun
from humcad.rendering.source import Source, unmeasured, xml_safe

TEXT_SIZE = 405
_BAND = {"fill": "#7e57c2", "fill-opacity": "0.55", "stroke-width": "0", "rx": "60"}
_NOTE_WIDTH, _BAND_MARGIN = 230, 110
_ID = re.compile(r"(note|rest|mrest|verse|harm|chord)-(L(\d+)F\d+)")


class _Spot(NamedTuple):
    line: int
    system: int
    x: int


def add_runs(text: Element, runs: list[TextRun], size: int) -> None:
    """A raised run moves the baseline, so the next one moves it back."""
    lowered = 0
    for run in runs:
        raised = run.style == "raised"
        span = SubElement(text, "tspan", {"font-size": f"{round(size * 0.72) if raised else size}px"})
        span.text = xml_safe(run.text).replace(" ", "\xa0")
        if shift := lowered - raised * size // 3:
            span.set("dy", str(shift))
        lowered = raised * size // 3
        if run.style in ("bold", "italic"):
            span.set("font-weight" if run.style == "bold" else "font-style", run.style)


def mark(pages: list[Element], source: Source, notes: Annotations) -> None:
    groups: dict[tuple[str, str], list[Element]] = defaultdict(list)
    systems = [group for page in pages for group in page.iter("g") if group.get("class") == "system"]
    lines = source.line_of()
    spots = []
    for number, system in enumerate(systems):
        for group in system.iter("g"):
            if name := _ID.match(group.get("id", "")):
                groups[name[1], name[2]].append(group)
                if name[1] in ("note", "rest", "mrest") and (glyph := group.find(".//use")) is not None:
                    spots.append(_Spot(lines[int(name[3])], number, _numbers(glyph.get("transform", ""))[0]))

    for row_number, row in enumerate(notes.rows):
        for line, label in row.labels.items():
            for group in groups[
                "verse" if row.name == "vdata" else "harm", source.label_place(line, row_number)
            ]:
                _write_label(group, label)
    for (line, track), (colour, rhyme_class) in notes.syllables.items():
        for group in groups["verse", source.syllable_place(line, track)]:
            _colour_syllable(group, colour, rhyme_class)
    for place in {source.event_place(event) for event in notes.coloured}:
        for group in groups["note", place]:
            for piece in group:
                if piece.get("class") != "verse":
                    piece.attrib.update(fill=CADENCE, color=CADENCE)
    for place, tip in {source.event_place(event): tip for event, tip in notes.tips.items()}.items():
        for group in groups["note", place]:
            SubElement(group, "title").text = xml_safe(tip)
    for event in unmeasured(source.score):
        for kind in ("note", "chord"):
            for group in groups[kind, source.event_place(event)]:
                group[:] = [piece for piece in group if piece.get("class") != "stem"]
    _shade(systems, sorted(spots), notes.passages)


def _numbers(text: str) -> list[int]:
    return [int(float(number)) for number in re.findall(r"-?[\d.]+", text)]


def _write_label(group: Element, label: Label) -> None:
    for text in group.iterfind(".//text"):
        text[:] = []
        text.set("fill", label.colour)
        add_runs(text, label.runs, TEXT_SIZE)


def _colour_syllable(verse: Element, colour: str, name: str) -> None:
    texts = verse.findall(".//text")
    if not texts:
        return
    texts[-1].set("fill", colour)
    spans = [span for span in texts[-1].iter("tspan") if span.text]
    if name and spans:
        spans[-1].text = (spans[-1].text or "").removesuffix("n" * len(name))
        add_runs(texts[-1], [TextRun(name, "raised")], TEXT_SIZE)


def _shade(systems: list[Element], spots: list[_Spot], passages: list[tuple[int, int]]) -> None:
    """A band behind each match, across the staves of every system that it reaches."""
    lines = [spot.line for spot in spots]
    bands: dict[int, list[tuple[int, int]]] = defaultdict(list)
    for first, last in set(passages):
        inside = spots[bisect_left(lines, first) : bisect_right(lines, last)]
        for number, own in groupby(inside, key=lambda spot: spot.system):
            places = [spot.x for spot in own]
            bands[number].append((min(places) - _BAND_MARGIN, max(places) + _NOTE_WIDTH + _BAND_MARGIN))
    for number, spans in bands.items():
        staves = (group for group in systems[number].iter("g") if group.get("class") == "staff")
        heights = [_numbers(line.get("d", ""))[1] for staff in staves for line in staff.iterfind("path")] or [
            0
        ]
        top, bottom = min(heights) - _BAND_MARGIN, max(heights) + _BAND_MARGIN
        # The group's opacity keeps the notes legible under any number of overlapping bands.
        layer = Element("g", opacity="0.33")
        systems[number].insert(0, layer)
        for left, right in sorted(spans):
            box = {"x": left, "y": top, "width": right - left, "height": bottom - top}
            SubElement(layer, "rect", {key: str(value) for key, value in box.items()} | _BAND)
