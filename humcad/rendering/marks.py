"""Putting the annotations into verovio's systems. The `data-` attributes are what the page finds them by."""

from collections import defaultdict
from xml.etree.ElementTree import Element, SubElement

from humcad.rendering.annotations import ABOVE, BELOW, CADENCE, Annotations, DrawnLabel, Row
from humcad.rendering.lettering import TEXT_SIZE, TextRun, add_runs, runs_width, xml_safe
from humcad.rendering.source import unmeasured
from humcad.rendering.systems import MARGIN, Engraving, System

LANE = 520
_BAND = {"fill": "#7e57c2", "fill-opacity": "0.55", "stroke-width": "0", "rx": "60"}
_DOUBT = {"fill": "#ffd54f", "fill-opacity": "0.7", "stroke-width": "0", "rx": "60"}
_BAND_MARGIN = 110
_GAP = 120
# A phrase's bracket runs under its row's labels, and its ends point to the staff.
BRACKET_DROP, BRACKET_HOOK = 90, 130


def mark(engraving: Engraving, notes: Annotations) -> None:
    for number, row in enumerate(notes.rows):
        if row.name == "vdata":
            _write_under_verse(engraving, number, row)
        else:
            _write_row(engraving, number, row)
    _mark_syllables(engraving, notes)
    _mark_notes(engraving, notes)
    _shade(engraving, notes)


def _box(parent: Element, x: int, y: int, width: int, height: int, style: dict[str, str]) -> Element:
    return SubElement(parent, "rect", style, x=str(x), y=str(y), width=str(width), height=str(height))


def _write(parent: Element, label: DrawnLabel, x: int, y: int, name: str) -> None:
    group = SubElement(parent, "g", {"data-label": name})
    if label.is_doubtful:
        _box(group, x - 40, y - TEXT_SIZE * 9 // 10, runs_width(label.runs) + 80, TEXT_SIZE * 6 // 5, _DOUBT)
    add_runs(SubElement(group, "text", x=str(x), y=str(y), fill=label.colour), label.runs, TEXT_SIZE)
    if label.tip:
        SubElement(group, "title").text = xml_safe(label.tip)


def _take_stand_ins(engraving: Engraving, number: int, row: Row) -> None:
    """Each leaves the height of its row, and nothing else."""
    for line in row.stand_ins if row.name not in (ABOVE, BELOW) else ():
        for system, group in engraving.groups["harm", engraving.source.label_place(line, number)]:
            if (text := group.find(".//text")) is not None:
                engraving.systems[system].baselines[row.track] = int(text.get("y", 0))
            group[:] = []


def _add_lane(system: System, above: bool, bracketed: bool = False) -> int:
    """Room for a row outside all that is there. Returns its baseline."""
    if above:
        baseline = system.top - 100 - BRACKET_HOOK * bracketed
        system.top = baseline + 100 - LANE
        return baseline
    system.bottom += LANE
    return system.bottom - 130


def _write_row(engraving: Engraving, number: int, row: Row) -> None:
    _take_stand_ins(engraving, number, row)
    above = row.name in (ABOVE, "adata")
    labels = defaultdict(list)
    for line, label in sorted(row.labels.items()):
        place = engraving.place(line)
        labels[place.system].append((place.x, line, label))
    for count, system in enumerate(engraving.systems):
        is_spaced = row.track in system.baselines
        if not is_spaced and (labels[count] or row.in_every_system):
            system.baselines[row.track] = _add_lane(system, above, row.brackets is not None)
        # Verovio keeps its own rows' labels apart. In the others, one without room goes further out.
        ends = {system.baselines[row.track]: system.left} if labels[count] else {}
        for x, line, label in labels[count]:
            width = runs_width(label.runs)
            left = max(min(x, system.right - width), 0) if row.is_wordy else x
            y = next((y for y, end in ends.items() if is_spaced or end + _GAP <= left), None)
            y = _add_lane(system, above) if y is None else y
            ends[y] = left + width
            _write(system.group, label, left, y, f"{row.track}:{line}")
            if left != x:
                SubElement(
                    system.group, "path", {"stroke-width": "30"}, d=f"M{x} {y + 70}v130", color=label.colour
                )
    _draw_brackets(engraving, row)


def _draw_brackets(engraving: Engraving, row: Row) -> None:
    for first, last in row.brackets or ():
        stretches = engraving.stretches(first, last)
        for count, (number, left, right) in enumerate(stretches):
            system = engraving.systems[number]
            y = system.baselines[row.track] + BRACKET_DROP
            points = [(left, y + BRACKET_HOOK)] * (count == 0) + [(left, y), (right, y)]
            points += [(right, y + BRACKET_HOOK)] * (count == len(stretches) - 1)
            style = {"data-bracket": str(row.track), "stroke-width": "22", "fill": "none"}
            text = " ".join(f"{x},{y}" for x, y in points)
            SubElement(system.group, "polyline", style, points=text, color=row.bracket_colour)


def _write_under_verse(engraving: Engraving, number: int, row: Row) -> None:
    for line, label in row.labels.items():
        for system, group in engraving.groups["verse", engraving.source.label_place(line, number)]:
            if (text := group.find(".//text")) is not None:
                x, y = int(text.get("x", 0)), int(text.get("y", 0))
                group[:] = []
                engraving.systems[system].baselines[row.track] = y
                _write(engraving.systems[system].group, label, x, y, f"{row.track}:{line}")


def _mark_syllables(engraving: Engraving, notes: Annotations) -> None:
    source = engraving.source
    for verse in source.score.verses:
        for line in verse.lines:
            colour, name = notes.syllables.get((line, verse.track), ("", ""))
            for _, group in engraving.groups["verse", source.syllable_place(line, verse.track)]:
                for text in group.findall(".//text")[-1:]:
                    text.set("data-sung", f"{verse.track}:{line}")
                    if colour:
                        _colour_syllable(text, colour, name)


def _colour_syllable(text: Element, colour: str, name: str) -> None:
    text.set("fill", colour)
    spans = [span for span in text.iter("tspan") if span.text]
    if name and spans:
        spans[-1].text = (spans[-1].text or "").removesuffix("n" * len(name))
        add_runs(text, [TextRun(name, "raised")], TEXT_SIZE)


def _mark_notes(engraving: Engraving, notes: Annotations) -> None:
    source, groups = engraving.source, engraving.groups
    events = source.score.events
    for event in unmeasured(source.score):
        for kind in ("note", "chord"):
            for _, group in groups[kind, source.event_place(event)]:
                group[:] = [piece for piece in group if piece.get("class") != "stem"]
    coloured = {source.event_place(event) for event in notes.coloured}
    tips = {source.event_place(event): tip for event, tip in notes.tips.items()}
    for place, event in {source.event_place(event): event for event in source.score.noteheads}.items():
        for _, group in groups["note", place]:
            # The words stay outside, since they have colours of their own.
            note = Element("g", {"data-note": f"{events.part[event]}:{events.line[event]}"})
            note.extend([piece for piece in group if piece.get("class") != "verse"])
            group[:] = [note, *(piece for piece in group if piece.get("class") == "verse")]
            if place in coloured:
                note.attrib.update(fill=CADENCE, color=CADENCE)
            if place in tips:
                SubElement(note, "title").text = xml_safe(tips[place])


def _shade(engraving: Engraving, notes: Annotations) -> None:
    """A band behind each match, on the staves that have its notes, in every system that it reaches."""
    layers: dict[int, Element] = {}
    for count, match in enumerate(notes.matches):
        for number, left, right in engraving.stretches(match.first_line, match.last_line):
            system = engraving.systems[number]
            if number not in layers:
                # The group's opacity keeps the notes legible under any number of overlapping bands.
                layers[number] = Element("g", opacity="0.4")
                system.group.insert(0, layers[number])
            staves = sorted({system.staves[part] for part in match.parts if part in system.staves})
            if not staves or len(staves) == len(set(system.staves.values())):
                lines = [y for staff in system.staves.values() for y in staff] or [0, MARGIN]
                staves = [(min(lines), max(lines))]
            for top, bottom in staves:
                size = (right - left + 2 * _BAND_MARGIN, bottom - top + 2 * _BAND_MARGIN)
                band = _box(layers[number], left - _BAND_MARGIN, top - _BAND_MARGIN, *size, _BAND)
                band.set("data-match", str(count))
