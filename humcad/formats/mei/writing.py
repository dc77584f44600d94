"""A score and the analyses in its spines as MEI 5, at sounding pitch."""

from collections import defaultdict
from itertools import groupby
from xml.etree.ElementTree import Element

from humcad.formats.chord_symbols import NO_CHORD
from humcad.formats.edition.labels import NUMERAL
from humcad.formats.edition.layout import Edition
from humcad.formats.edition.markup import MODE_NAMES, add, document
from humcad.formats.mei.layer_writing import LayerWriter, clef_attributes, identity
from humcad.score.repeats import CODA, DA_CAPO, DAL_SEGNO, FINE, SEGNO, TO_CODA
from humcad.score.score import Score

_BAR_STYLES = {"double": "dbl", "final": "end", "hidden": "invis"}
_LABEL_TAGS = {NUMERAL: "harm", "dynamic": "dynam"}
_JUMPS = {
    CODA: "coda",
    TO_CODA: "coda",
    SEGNO: "segno",
    DAL_SEGNO: "dalSegno",
    DA_CAPO: "daCapo",
    FINE: "fine",
}
_FIGURE_SIGNS = str.maketrans("-#n", "♭♯♮")
_ORNAMENTS = {
    "fermata": ("fermata", ""),
    "trill": ("trill", ""),
    "upper mordent": ("mordent", "upper"),
    "lower mordent": ("mordent", "lower"),
    "turn": ("turn", "upper"),
    "inverted turn": ("turn", "lower"),
}


def write_mei(score: Score) -> str:
    return document(_DocumentWriter(Edition(score)).root)


class _DocumentWriter:
    def __init__(self, edition: Edition) -> None:
        self.edition = edition
        self.layers = LayerWriter(edition)
        # What MEI keeps after a measure's staves, by the measure in which it starts.
        self.controls: dict[int, Element] = defaultdict(lambda: Element("controls"))
        self._gather_controls()
        self.root = Element("mei", xmlns="http://www.music-encoding.org/ns/mei", meiversion="5.0")
        self._heading()
        music = add(self.root, "music/body/mdiv/score")
        self._staves(self._changes(music, 0))
        section = add(music, "section")
        for passes, indices in groupby(range(len(edition.measures)), lambda n: edition.measures[n].passes):
            parent = add(section, "ending", n=",".join(map(str, passes))) if passes else section
            for index in indices:
                if index and (edition.measures[index].meter or edition.signature_in(-1, index)):
                    self._changes(parent, index)
                self._measure(parent, index)

    def _staff_number(self, part: int) -> int:
        return len(self.edition.staves) - part

    def _heading(self) -> None:
        description = add(self.root, "meiHead/fileDesc")
        titles = add(description, "titleStmt")
        add(titles, "title", self.edition.score.title)
        for key, tag in ("COM", "composer"), ("LYR", "lyricist"):
            if name := self.edition.reference(key):
                add(titles, tag, name)
        add(description, "pubStmt")

    def _changes(self, parent: Element, index: int) -> Element:
        """The meter and the top staff's signature, where a measure changes them."""
        definition = add(parent, "scoreDef")
        if signature := self.edition.signature_in(-1, index):
            _key_signature(definition, *signature)
        if meter := self.edition.measures[index].meter:
            add(definition, "meterSig", count=meter[0], unit=meter[1], sym=meter[2])
        return definition

    def _staves(self, definition: Element) -> None:
        edition = self.edition
        everybody = add(definition, "staffGrp")
        for parts in edition.players:
            group = add(everybody, "staffGrp", symbol="brace", bar__thru="true") if parts[1:] else everybody
            if parts[1:]:
                self._name(group, parts[0])
            for part in parts:
                staff = add(group, "staffDef", n=self._staff_number(part), lines=5)
                if not parts[1:]:
                    self._name(staff, part)
                add(staff, "clef", None, **clef_attributes(edition.clefs[part][0]))
                if edition.signatures[part][0] != edition.signatures[-1][0]:
                    _key_signature(staff, *edition.signatures[part][0])

    def _name(self, parent: Element, part: int) -> None:
        staff = self.edition.staves[part]
        for tag, text in ("label", staff.name), ("labelAbbr", staff.abbreviation):
            if text:
                add(parent, tag, text)

    def _measure(self, parent: Element, index: int) -> None:
        edition = self.edition
        printed, bar = edition.measures[index], edition.score.bars[index]
        measure = add(
            parent,
            "measure",
            n=printed.number,
            left="rptstart" * printed.starts_repeat,
            right="rptend" if printed.ends_repeat else _BAR_STYLES.get(printed.style),
            metcon="" if bar.meter and bar.meter.length == bar.end - bar.start else "false",
        )
        for part in reversed(range(len(edition.staves))):
            number = self._staff_number(part)
            self.layers.write(add(measure, "staff", n=number), part, index)
            for sound in (sound for sounds in edition.printed[part].bars[index].values() for sound in sounds):
                for tag, form in map(_ORNAMENTS.__getitem__, sorted(sound.signs & _ORNAMENTS.keys())):
                    add(
                        self.controls[index],
                        tag,
                        form=form,
                        staff=number,
                        startid="#" + identity(sound.events[0]),
                    )
        measure.extend(self.controls[index])

    def _gather_controls(self) -> None:
        edition, events = self.edition, self.edition.score.events
        for tick, tempo in edition.tempi.items():
            self._control("tempo", len(edition.staves) - 1, tick, midi__bpm=f"{tempo:g}")
        top = len(edition.staves) - 1
        for jump in edition.jumps:
            mark = self._control("repeatMark", top, jump.tick, closes=jump.closes, func=_JUMPS[jump.kind])
            mark.text = jump.text
        for printed, bar in zip(edition.measures, edition.score.bars, strict=True):
            if printed.times > 2 and not printed.passes:
                self._control("dir", top, bar.end, closes=True, place="above").text = f"{printed.times}×"
        for label in edition.labels:
            kind = "" if label.kind in ("words", "dynamic") else label.kind
            tag = _LABEL_TAGS.get(label.kind, "dir")
            self._control(tag, label.part, label.tick, place=label.placement, type=kind).text = label.text
        for tick, part, symbol in edition.chords:
            self._control("harm", part, tick, place="above").text = symbol.text if symbol else NO_CHORD.token
        for tick, part, figures in edition.figures:
            stack = add(self._control("harm", part, tick, place="below"), "fb")
            for figure in figures:
                add(stack, "f", "".join(figure).translate(_FIGURE_SIGNS))
        for part, start, end in edition.brackets:
            self._control("bracketSpan", part, start, end, func="analytical", type="phrase", lform="solid")
        for part, (start, end, name) in edition.hairpins:
            self._control("hairpin", part, start, end, form="cres" if name == "crescendo" else "dim")
        for first, last in edition.slurs:
            ends = {"startid": "#" + identity(first), "endid": "#" + identity(last)}
            staff = self._staff_number(events.part[first])
            add(self.controls[edition.bar_of(events.onset[first])], "slur", None, staff=staff, **ends)

    def _control(
        self,
        tag: str,
        part: int,
        tick: int,
        end: int | None = None,
        closes: bool = False,
        **attributes: object,
    ) -> Element:
        bar = self.edition.bar_of(tick, closes)
        if end is not None:
            last = self.edition.bar_of(end, closing=True)
            attributes["tstamp2"] = f"{last - bar}m+{self._stamp(last, end)}"
        staff, stamp = self._staff_number(part), self._stamp(bar, tick)
        return add(self.controls[bar], tag, None, staff=staff, tstamp=stamp, **attributes)

    def _stamp(self, index: int, tick: int) -> str:
        """MEI counts from 1, in the time signature's lower number, from a measure's first note."""
        score = self.edition.score
        return (
            f"{1 + (tick - score.bars[index].start) * self.edition.units[index] / (4 * score.resolution):.7g}"
        )


def _key_signature(parent: Element, sharps: int, mode: str) -> None:
    signature = f"{abs(sharps)}{'s' if sharps > 0 else 'f'}" if sharps else "0"
    add(parent, "keySig", sig=signature, mode=MODE_NAMES.get(mode, mode))
