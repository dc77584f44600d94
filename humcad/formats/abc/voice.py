"""One voice of an ABC tune: what is in force, the bars so far, and the music21 part that they make."""

from dataclasses import dataclass, field
from fractions import Fraction
from itertools import groupby

from music21 import bar as barline
from music21 import base, clef, meter, note, spanner, stream

from humcad.formats.abc.decorations import decorate
from humcad.formats.abc.fields import KeyField
from humcad.formats.building import Head, beam, fitting_clef, new_note, number_measures
from humcad.formats.sheet import Losses

_STYLES = {"||": "double", "|]": "final", "[|": "heavy-light", "[|]": "none"}


@dataclass
class AbcNote:
    """A note, chord or rest. It stays open to change, since ties and broken rhythms come after it.

    `grace` is "" or the brace that opened the grace notes, and `group` numbers its beam.
    """

    heads: list[Head]
    length: Fraction
    bar: int
    group: int
    grace: str = ""
    hidden: bool = False
    decorations: list[str] = field(default_factory=list)
    syllables: dict[int, str] = field(default_factory=dict)


@dataclass
class OpenBar:
    """`layers` are the overlays made with `&`, with the marks that stand between their notes."""

    layers: list[list[AbcNote | base.Music21Object]] = field(default_factory=lambda: [[]])
    has_notes: bool = False
    repeats_from: bool = False
    closing: str = ""
    passes: tuple[int, ...] = ()
    full: Fraction | None = None


class Voice:
    def __init__(self) -> None:
        self.name = ""
        self.unit: Fraction | None = None
        self.meter: meter.TimeSignature | None = None
        self.signature = KeyField(None, {})
        self.octaves = self.clef_octaves = 0
        self.bars = [OpenBar()]
        self.accidentals: dict[int, int] = {}
        self.last: AbcNote | None = None
        self.open_slurs: list[AbcNote | None] = []
        self.slurs: list[tuple[AbcNote, AbcNote]] = []
        self.singable: list[AbcNote] = []
        self.verse = 0
        self.in_word: dict[int, bool] = {}

    @property
    def bar_length(self) -> Fraction | None:
        return Fraction(4 * self.meter.numerator, self.meter.denominator) if self.meter else None

    def mark(self, mark: base.Music21Object | None) -> None:
        if mark is not None:
            self.bars[-1].layers[-1].append(mark)

    def add(self, item: AbcNote) -> None:
        bar = self.bars[-1]
        bar.layers[-1].append(item)
        bar.has_notes, bar.full = bar.has_notes or not item.grace, self.bar_length
        self.open_slurs = [start or item for start in self.open_slurs]
        if item.grace:
            return
        if item.heads:
            if self.verse:
                self.singable, self.verse = [], 0
            self.singable.append(item)
        self._tie_to(item)
        self.last = item

    def _tie_to(self, item: AbcNote) -> None:
        """A tie holds its pitch over a barline. One that finds no such pitch was meant as a slur."""
        last = self.last
        if last is None:
            return
        for place, head in enumerate(last.heads):
            if not head.tied_to:
                continue
            for other, held in enumerate(item.heads):
                if held.step == head.step and (held.alter == head.alter or not held.shown):
                    item.heads[other] = held._replace(alter=head.alter, tied_from=True)
                    break
            else:
                last.heads[place] = head._replace(tied_to=False)
                if len(last.heads) == len(item.heads) == 1:
                    self.slurs.append((last, item))

    def barline(self, sign: str) -> None:
        self.accidentals = {}
        if self.bars[-1].has_notes:
            passes = self.bars[-1].passes
            self.bars.append(OpenBar(passes=passes))
        # Barlines with nothing between them, as at the end of one line and the start of the next, are one.
        if sign != "|":
            self.bars[-1].passes = ()
            self.bars[-1].repeats_from |= sign.endswith(":")
            if len(self.bars) > 1 and not self.bars[-2].closing.startswith(":"):
                self.bars[-2].closing = sign

    def sing(self, syllables: list[str]) -> None:
        self.verse += 1
        place = 0
        bar = self.singable[0].bar - 1 if self.singable else 0
        for syllable in syllables:
            if syllable == "|":
                while place < len(self.singable) and self.singable[place].bar <= bar:
                    place += 1
                bar += 1
            elif place < len(self.singable):
                if syllable:
                    self.singable[place].syllables[self.verse] = syllable
                bar = self.singable[place].bar
                place += 1

    def part(self, losses: Losses) -> stream.Part:
        if len(self.bars) > 1 and not self.bars[-1].has_notes:
            self.bars[-2].layers[-1] += self.bars.pop().layers[0]
        contents = [one for bar in self.bars for layer in bar.layers for one in layer]
        if not any(isinstance(one, clef.Clef) for one in self.bars[0].layers[0]):
            steps = [head.step for one in contents if isinstance(one, AbcNote) for head in one.heads]
            self.bars[0].layers[0].insert(0, fitting_clef(steps))
        if self.last:
            self.last.heads = [head._replace(tied_to=False) for head in self.last.heads]
        made = {id(one): _element(one, losses) for one in contents if isinstance(one, AbcNote)}
        measures = [_measure(bar, made) for bar in self.bars]
        fills = [
            Fraction(measure.highestTime) / bar.full if bar.full else Fraction(1)
            for measure, bar in zip(measures, self.bars, strict=True)
        ]
        number_measures(measures, fills)
        part = stream.Part()
        part.partName, part.atSoundingPitch = self.name, False
        part.append(measures)
        for start, stop in self.slurs:
            part.coreInsert(0, spanner.Slur(made[id(start)], made[id(stop)]))
        before: list[stream.Measure] = []
        for passes, run in groupby(zip(self.bars, measures, strict=True), key=lambda pair: pair[0].passes):
            ending = [measure for _, measure in run] if passes else []
            # A last ending often has no double bar after it, and is then as long as the one before.
            if before and len(ending) > len(before) + 1:
                ending = ending[: len(before)]
            if ending:
                part.coreInsert(0, spanner.RepeatBracket(ending, number=list(passes)))
            before = ending
        part.coreElementsChanged()
        return part


def _element(item: AbcNote, losses: Losses) -> note.GeneralNote:
    element = new_note(item.heads, item.length)
    if item.grace:
        element = element.getGrace()
        element.duration.slash = "/" in item.grace  # type: ignore[attr-defined]
    if item.hidden:
        element.style.hideObjectOnPrint = True
    for name in item.decorations:
        decorate(element, name, losses)
    for verse, syllable in item.syllables.items():
        element.lyrics.append(note.Lyric(syllable, verse, applyRaw=True))
    return element


def _measure(bar: OpenBar, made: dict[int, note.GeneralNote]) -> stream.Measure:
    measure = stream.Measure()
    for number, layer in enumerate(bar.layers):
        holder = stream.Voice(id=str(number)) if number else measure
        now = Fraction(0)
        for one in layer:
            if isinstance(one, AbcNote):
                holder.coreInsert(now, made[id(one)])
                now += 0 if one.grace else one.length
            else:
                holder.coreInsert(now, one)
        holder.coreElementsChanged()
        if number:
            measure.insert(0, holder)
        items = [one for one in layer if isinstance(one, AbcNote)]
        for graces in (False, True):
            chosen = (item for item in items if bool(item.grace) == graces)
            for _, group in groupby(chosen, key=lambda item: item.group):
                beam([made[id(item)] for item in group])
    if bar.repeats_from:
        measure.leftBarline = barline.Repeat("start")
    if bar.closing.startswith(":"):
        measure.rightBarline = barline.Repeat("end")
    elif bar.closing in _STYLES:
        measure.rightBarline = barline.Barline(_STYLES[bar.closing])
    return measure
