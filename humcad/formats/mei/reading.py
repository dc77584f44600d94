"""An MEI file as movements, and a movement's sections and measures in the plain model."""

import re
from collections.abc import Callable
from functools import partial
from xml.etree.ElementTree import Element

from humcad.formats.barlines import read_passes, read_times
from humcad.formats.containers import number
from humcad.formats.measures import number_bars
from humcad.formats.mei.controls import ControlReader
from humcad.formats.mei.editorial import fill_copies, keep_main_text, text_of
from humcad.formats.mei.layers import LayerReader
from humcad.formats.mei.staff import MeiStaff
from humcad.formats.notation import (
    CROTCHET,
    MOST_MEASURES,
    Barring,
    Losses,
    Measure,
    NotatedChord,
    NotatedScore,
    NotatedStaff,
    check_size,
)
from humcad.humdrum import limits
from humcad.humdrum.errors import InputError

_STYLES = {"dbl": "||", "end": "|!", "invis": "-", "heavy": "!", "dblheavy": "!!"}
_ROLES = {"composer": "COM", "creator": "COM", "lyricist": "LYR", "librettist": "LIB", "arranger": "LAR"}


def movements(root: Element) -> list[Callable[[Losses], NotatedScore]]:
    """A function that reads each. The incipits in the header are not among them."""
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    found: list[Callable[[Losses], NotatedScore]] = []
    for document in root.findall("mei") or [root]:
        references = _references(document)
        for division in document.iterfind(".//body//mdiv"):
            score = next((child for child in division if child.tag in ("score", "parts")), None)
            if score is not None:
                found.append(
                    partial(_read_movement, score, [*references, ("OMD", division.get("label", ""))])
                )
    if not found:
        raise InputError("the MEI file holds no score")
    return found


def _references(document: Element) -> list[tuple[str, str]]:
    found = []
    for path in ("meiHead/fileDesc/titleStmt", "meiHead/workList/work", "meiHead/workDesc/work/titleStmt"):
        for holder in document.findall(path)[:1]:
            for element in (*holder, *holder.iterfind("respStmt/*")):
                if code := _ROLES.get(element.get("role", element.tag)):
                    found.append((code, text_of(element)))
            for title in holder.findall("title")[:1]:
                found.append(("OTL", " ".join((title.text or "").split()) or text_of(title)))
    firsts = {code: text for code, text in reversed(found) if text}
    return [(code, firsts[code]) for code in ("COM", "OTL", "LYR", "LIB", "LAR") if code in firsts]


def _read_movement(score: Element, references: list[tuple[str, str]], losses: Losses) -> NotatedScore:
    keep_main_text(score, losses)
    fill_copies(score)
    if score.find(".//measure") is None:
        raise InputError("the MEI has no measures; mensural notation and neumes cannot be read")
    staves: list[NotatedStaff] = []
    for part in score.findall("part") or [score]:
        own = _MovementReader(part, losses).read()
        for staff in own:
            staff.part += staves[-1].part if staves else 0
        staves += own
        check_size(sum(len(staff.measures) + 1 for staff in staves))
    if staves and not any(measure.barring.number for measure in staves[0].measures):
        number_bars(staves)
    return NotatedScore(references, staves)


class _MovementReader:
    def __init__(self, score: Element, losses: Losses) -> None:
        self.score, self.losses = score, losses
        self.layers = LayerReader(score, losses)
        self.staves: dict[str, MeiStaff] = {}
        self.bars: list[Barring] = []
        self.beats: list[int] = []
        self.controls: list[tuple[Element, int]] = []
        self.opens_repeat = False
        self.definitions = 0

    def read(self) -> list[NotatedStaff]:
        self._section(self.score, ())
        controls = ControlReader(self.staves, self.layers.anchors, self.beats, self.losses)
        for event, measure in self.controls:
            controls.read(event, measure)
        for staff in self.staves.values():
            staff.spell()
        return [staff.notated for staff in self.staves.values()]

    def _staff(self, name: str) -> MeiStaff:
        if name not in self.staves:
            if len(self.staves) >= limits.SPINES:
                raise InputError(f"the score has more than {limits.SPINES:,} staves")
            check_size((len(self.staves) + 1) * len(self.bars))
            part = max((staff.notated.part for staff in self.staves.values()), default=0) + 1
            self.staves[name] = MeiStaff(part)
            self.staves[name].notated.measures = [Measure(bar) for bar in self.bars]
        return self.staves[name]

    def _section(self, section: Element, passes: tuple[int, ...]) -> None:
        for child in section:
            if child.tag == "measure":
                try:
                    self._measure(child, passes)
                except InputError as error:
                    raise InputError(f"measure {child.get('n', '')[:20]}: {error.cause}") from None
            elif child.tag == "ending":
                turn = max(self.bars[-1].passes, default=0) + 1 if self.bars else 1
                self._section(
                    child, read_passes(child.get("label", "")) or read_passes(child.get("n", "")) or (turn,)
                )
            elif child.tag == "section":
                self._section(child, passes)
            elif child.tag in ("scoreDef", "staffDef"):
                self._define(child)

    def _define(self, definition: Element) -> None:
        """A score's definition holds for every staff, unless the staff's own says otherwise."""
        is_first = not self.staves
        self.definitions += len(self.staves) if definition.tag == "scoreDef" else 0
        if self.definitions > MOST_MEASURES:
            raise InputError(f"the staves are defined more than {MOST_MEASURES:,} times")
        own = [(self._staff(one.get("n", "1")), one) for one in definition.iter("staffDef")]
        for staff in self.staves.values() if definition.tag == "scoreDef" else ():
            staff.waiting += staff.define(definition)
        for staff, element in own:
            staff.waiting += staff.define(element)
            _name(staff, element)
        for group in definition.iter("staffGrp") if is_first else ():
            self._join_keyboard(group)

    def _join_keyboard(self, group: Element) -> None:
        """Staves in a brace are one instrument's, unless they have names of their own."""
        members = [self._staff(one.get("n", "1")) for one in group.iterfind("staffDef")]
        braced = group.get("symbol") == "brace" or group.find("grpSym[@symbol='brace']") is not None
        if len(members) == 1 or (braced and len({one.notated.name for one in members} - {""}) <= 1):
            for staff in members:
                staff.notated.part = members[0].notated.part
                _name(staff, group)
            parts = sorted({staff.notated.part for staff in self.staves.values()})
            numbers = {part: place for place, part in enumerate(parts, 1)}
            for staff in self.staves.values():
                staff.notated.part = numbers[staff.notated.part]

    def _measure(self, measure: Element, passes: tuple[int, ...]) -> None:
        bar = self._barring(measure, passes)
        elements = [
            (self._staff(one.get("n", str(place))), one)
            for place, one in enumerate(measure.iterfind("staff"), 1)
        ]
        for definition in measure.iterfind("staffDef"):
            self._define(definition)
        self._open(bar)
        for staff, element in elements:
            for layer in element.iterfind("layer"):
                self.layers.read(layer, staff)
        for control in measure:
            # MEI has no attribute for the count of a repeat.
            if control.tag == "dir" and ":" in bar.right and (times := read_times(text_of(control))):
                bar.times = times
            elif control.tag != "staff":
                self.controls.append((control, len(self.bars) - 1))
        rest = measure.find("staff/layer/multiRest")
        for _ in range(0 if rest is None else number(rest.get("num", "1"), "num", 1, 9999) - 1):
            bar = Barring(str(int(bar.number) + 1) if bar.number.isdigit() else "", "", bar.right, 2, passes)
            self.bars[-1].right = ""
            self._open(bar)
            for staff in self.staves.values():
                staff.notated.measures[-1].voices = [[NotatedChord(0, staff.full or 4 * CROTCHET, [])]]

    def _open(self, bar: Barring) -> None:
        self.bars.append(bar)
        check_size(len(self.bars) * len(self.staves))
        self.beats.append(next((staff.beat for staff in self.staves.values()), CROTCHET))
        for staff in self.staves.values():
            staff.notated.measures.append(Measure(bar, [], [(0, mark) for mark in staff.waiting], staff.full))
            staff.waiting = []

    def _barring(self, measure: Element, passes: tuple[int, ...]) -> Barring:
        left, right = measure.get("left", ""), measure.get("right", "")
        name = re.fullmatch(r"0*([0-9]{1,9}[a-z]?)", measure.get("n", "") or measure.get("label", ""))
        bar = Barring(name[1] if name else "", _STYLES.get(left, ""), _STYLES.get(right, ""), passes=passes)
        if self.opens_repeat or left in ("rptstart", "rptboth"):
            bar.left = "!|:"
        if self.bars and left in ("rptend", "rptboth"):
            self.bars[-1].right = ":|!"
        if right in ("rptend", "rptboth"):
            bar.right = ":|!"
        self.opens_repeat = right in ("rptstart", "rptboth")
        return bar


def _name(staff: MeiStaff, element: Element) -> None:
    notated = staff.notated
    notated.name = notated.name or element.get("label") or text_of(element.find("label"))
    notated.abbreviation = (
        notated.abbreviation or element.get("label.abbr") or text_of(element.find("labelAbbr"))
    )
