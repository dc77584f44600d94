"""One voice of an ABC tune: what is in force, the bars so far, and the measures that they make."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby

from humcad.formats.abc.fields import KeyField
from humcad.formats.notation import CROTCHET, Barring, Marking, Measure, NotatedChord, Setting, fitting_clef
from humcad.formats.values import beam, recip

_STYLES = {"||": "||", "|]": "|!", "[|": "!|", "[|]": "-"}


@dataclass(slots=True)
class AbcNote(NotatedChord):
    """It gets its onset last, since a broken rhythm changes the note before it.

    `group` numbers its beam, and `marks` stand at its onset.
    """

    bar: int = 0
    group: int = 0
    marks: tuple[Marking, ...] = ()


@dataclass
class OpenBar:
    """`layers` are the overlays made with `&`, with the marks that stand between their notes."""

    layers: list[list[AbcNote | Marking]] = field(default_factory=lambda: [[]])
    barring: Barring = field(default_factory=Barring)
    has_notes: bool = False
    full: int = 0


class AbcVoice:
    def __init__(self) -> None:
        self.name = self.abbreviation = ""
        self.unit = 0
        self.beats = self.bar_length = 0
        self.signature = KeyField(None, {})
        self.octaves = self.clef_octaves = 0
        self.is_percussion = False
        self.bars = [OpenBar()]
        self.accidentals: dict[int, int] = {}
        # The last note of each overlay, to which the next may be tied.
        self.lasts: dict[int, AbcNote] = {}
        self.open_slurs: list[AbcNote | None] = []
        self.singable: list[AbcNote] = []
        self.verse = 0
        self.is_sung = False
        self.in_word: dict[int, bool] = {}

    @property
    def last(self) -> AbcNote | None:
        return self.lasts.get(len(self.bars[-1].layers))

    def mark(self, mark: Marking | None) -> None:
        if mark is not None:
            self.bars[-1].layers[-1].append(mark)

    def add(self, item: AbcNote) -> None:
        bar = self.bars[-1]
        bar.layers[-1].append(item)
        if self.open_slurs:
            self.open_slurs = [start or item for start in self.open_slurs]
        if item.grace:
            return
        bar.has_notes, bar.full = True, self.bar_length
        if item.heads:
            if self.is_sung:
                self.singable, self.verse, self.is_sung = [], 0, False
            self.singable.append(item)
        if last := self.lasts.get(len(bar.layers)):
            _tie(last, item)
        self.lasts[len(bar.layers)] = item

    def barline(self, sign: str) -> None:
        self.accidentals = {}
        if self.bars[-1].has_notes:
            self.bars.append(OpenBar(barring=Barring(passes=self.bars[-1].barring.passes)))
        # Barlines with nothing between them, as at the end of one line and the start of the next, are one.
        if sign != "|":
            opened = self.bars[-1].barring
            opened.passes = ()
            if sign.endswith(":"):
                opened.left = "!|:"
            if len(self.bars) > 1 and ":" not in (closed := self.bars[-2].barring).right:
                closed.right = ":|!" if sign.startswith(":") else _STYLES.get(sign, "")
                if "|" in sign:
                    closed.times = max(len(sign) - len(sign.lstrip(":")), 1) + 1

    def aligned(self, entries: list[str]) -> Iterator[tuple[AbcNote | None, str]]:
        """Each entry of a w: or s: line with its note, if there is one. `|` moves to the next bar."""
        self.is_sung = True
        place = 0
        bar = self.singable[0].bar - 1 if self.singable else 0
        for entry in entries:
            if entry == "|":
                while place < len(self.singable) and self.singable[place].bar <= bar:
                    place += 1
                bar += 1
            elif place < len(self.singable):
                if entry:
                    yield self.singable[place], entry
                bar = self.singable[place].bar
                place += 1
            elif entry:
                yield None, entry

    def measures(self) -> list[Measure]:
        if len(self.bars) > 1 and not self.bars[-1].has_notes:
            self.bars[-2].layers[0] += self.bars.pop().layers[0]
        for last in self.lasts.values():
            for head in last.heads:
                head.tied_to = False
        measures = list(map(_measure, self.bars))
        opening = measures[0].marks
        if not any(isinstance(mark, Setting) and mark.kind == "clef" and not time for time, mark in opening):
            opening.insert(0, (0, fitting_clef(measures)))
        before = 0
        for passes, run in groupby([measure.barring for measure in measures], key=lambda bar: bar.passes):
            ending = list(run) if passes else []
            # A last ending often has no double bar after it, and is then as long as the one before.
            if before and len(ending) > before + 1:
                for bar in ending[before:]:
                    bar.passes = ()
            before = len(ending)
        return measures


def slur(first: NotatedChord, last: NotatedChord) -> None:
    first.spans += "("
    last.spans += ")"


def _tie(last: AbcNote, item: AbcNote) -> None:
    """A tie holds its pitch over a barline. One that finds no such pitch was meant as a slur."""
    for head in last.heads:
        if not head.tied_to:
            continue
        for held in item.heads if item.bar <= last.bar + 1 else ():
            if held.step == head.step and (held.alter == head.alter or not held.shown) and not held.tied_from:
                held.alter, held.tied_from = head.alter, True
                break
        else:
            head.tied_to = False
            if len(last.heads) == len(item.heads) == 1:
                slur(last, item)


def _measure(bar: OpenBar) -> Measure:
    measure = Measure(bar.barring, full=bar.full)
    for layer in bar.layers:
        now = 0
        notes: list[AbcNote] = []
        for one in layer:
            if isinstance(one, AbcNote):
                one.onset = now
                notes.append(one)
                if one.marks:
                    measure.marks += [(now, mark) for mark in one.marks]
                now += 0 if one.grace else one.length
            else:
                measure.marks.append((now, one))
        graces = [one for one in notes if one.grace]
        for chosen in (graces, [one for one in notes if not one.grace]) if graces else (notes,):
            for _, group in groupby(chosen, key=lambda item: item.group):
                beam(list(group))
        for grace in graces:
            value = recip(grace.length or CROTCHET // 2)
            grace.grace, grace.length = value + ("q" if "/" in grace.grace else "qq"), 0
        measure.voices.append(list(notes))
    return measure
