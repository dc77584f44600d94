"""A score's instruments, measures, slurs, lyrics and directions, for the writers of MusicXML and MEI."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

from humcad.formats.edition.labels import PrintedLabel, analysis_labels, phrase_brackets
from humcad.formats.edition.sounds import print_staves
from humcad.formats.edition.symbols import other_chord_words, printed_chords, printed_figures
from humcad.humdrum.errors import InputError
from humcad.score.dynamics import Marking, read_dynamics, read_words
from humcad.score.engraving import ClefSign, barline_signs, clef_signs, ending_passes, meter_symbols, tempi
from humcad.score.score import Score
from humcad.score.signs import slurs
from humcad.score.staves import read_staves
from humcad.score.text import decode
from humcad.score.tokens import REST
from humcad.theory.keys import MODES, Key

HAIRPINS = ("crescendo", "diminuendo")
_ACCENTS = {"sforzando": "sf", "fortepiano": "fp"}
_USUAL_CLEFS = {"treble": ClefSign("G", 2), "bass": ClefSign("F", 4)}
_WRITTEN_SPINES = {"kern", "text", "silbe", "dynam", "dyn", "harm", "cadence", "texture", "rhyme", "scheme"}
_WRITTEN_SPINES |= {"mxhm", "fb"}


class PrintedMeasure(NamedTuple):
    """A bar's signs. `counts` is False for an upbeat or the second half of a divided bar.

    meter    the beats, their unit and any symbol, where the meter changes
    passes   in an ending, the turns that play it
    times    how often a strain that ends here is played
    """

    number: int
    counts: bool
    meter: tuple[str, str, str] | None
    starts_repeat: bool
    ends_repeat: bool
    style: str
    passes: tuple[int, ...]
    times: int


class PrintedSyllable(NamedTuple):
    text: str
    continues: bool
    goes_on: bool


class Edition:
    """Parts count from the lowest staff, as in the score. `players` has each instrument's, from the top."""

    def __init__(self, score: Score) -> None:
        if not score.events.onset:
            raise InputError("the piece has no notes", score.piece.blocks[0].start)
        self.score = score
        self.staves = read_staves(score)
        from_top = reversed(range(len(score.parts)))
        self.players = [list(parts) for _, parts in groupby(from_top, lambda part: self.staves[part].player)]
        self.printed = print_staves(score)
        self.measures = list(_measures(score))
        # The lower number of the time signature in force in each measure.
        units = (measure.meter and int(measure.meter[1]) for measure in self.measures)
        self.units = list(accumulate(units, lambda before, unit: unit or before, initial=4))[1:]
        self.clefs = [self._clefs(part) for part in range(len(score.parts))]
        self.signatures = [self._signatures(part) for part in range(len(score.parts))]
        self.tempi = tempi(score)
        self.slurs = slurs(score)
        self.syllables = _syllables(score)
        self.brackets = phrase_brackets(score)
        self.chords = printed_chords(score)
        self.figures = printed_figures(score)
        markings = [(top, mark) for top, *_ in self.players for mark in self._dynamics(top)]
        self.hairpins = [(part, mark) for part, mark in markings if mark.name in HAIRPINS]
        self.labels = [
            *(
                PrintedLabel(mark.start, part, "dynamic", _ACCENTS.get(mark.name, mark.name))
                for part, mark in markings
                if mark.name not in HAIRPINS
            ),
            *(
                PrintedLabel(tick, part, "words", text)
                for part in range(len(score.parts))
                for tick, text in read_words(score, part)
            ),
            *other_chord_words(score),
            *analysis_labels(score),
        ]

    def reference(self, key: str) -> str:
        return decode(self.score.piece.reference(key) or "")

    def bar_of(self, tick: int, closing: bool = False) -> int:
        """With `closing`, a barline belongs to the bar that it ends."""
        return max(bisect_right(self.score.bar_starts, tick - closing) - 1, 0)

    def signature_in(self, part: int, bar: int) -> tuple[int, str] | None:
        """The sharps and mode that a bar changes to. A change in mid-bar is printed at its start."""
        start, end = self.score.bars[bar][:2]
        return next(
            (each for tick, each in self.signatures[part].items() if start <= tick < max(end, 1)), None
        )

    def _dynamics(self, part: int) -> list[Marking]:
        """A hairpin that the score has as a word stays a word, and fp has its own p."""
        worded = {tick for own in range(len(self.staves)) for tick, _ in read_words(self.score, own)}
        markings = read_dynamics(self.score, self.staves, self.staves[part].player)
        sudden = {mark.start for mark in markings if mark.name == "fortepiano"}
        return [
            mark
            for mark in markings
            if mark.start not in (worded if mark.name in HAIRPINS else sudden if mark.name == "p" else ())
        ]

    def _clefs(self, part: int) -> dict[int, ClefSign]:
        usual = _USUAL_CLEFS.get(self.staves[part].clefs[0][1], _USUAL_CLEFS["treble"])
        return {0: usual} | clef_signs(self.score, part)

    def _signatures(self, part: int) -> dict[int, tuple[int, str]]:
        """By tick, the sharps, and the mode if a key record agrees with them."""
        score = self.score
        sharps = {0: 0} | {score.times[line]: count for line, count in score.signatures[part]}
        keys = dict(score.written_keys(part))
        return {tick: (count, _mode(keys.get(tick), count)) for tick, count in sharps.items()}


def left_out(score: Score) -> list[str]:
    """The spines that a printed score cannot show, and an order of sections that its signs do not give."""
    names = (name.removeprefix("cdata-") for name in score.piece.names)
    lost = ["**" + name for name in dict.fromkeys(names) if name not in _WRITTEN_SPINES]
    signs = score.repeat_signs
    jumps = {passage.end for passage in score.performance[:-1]}.difference(signs.ends)
    is_unsigned = bool(jumps) and not (signs.endings or signs.directions)
    has_ending_in_mid_bar = not {tick for tick, _ in signs.endings} <= {*score.bar_starts, score.end}
    return lost + ["the order of the sections"] * (is_unsigned or has_ending_in_mid_bar)


def _mode(key: Key | None, sharps: int) -> str:
    return key.mode if key and key.tonic - MODES[key.mode] == sharps else ""


def _measures(score: Score) -> Iterator[PrintedMeasure]:
    symbols = meter_symbols(score)
    passes = ending_passes(score)
    returns: dict[int, Counter[int]] = defaultdict(Counter)
    for passage, following in pairwise(score.performance):
        returns[passage.end][following.start] += 1
    piece, before = score.piece, None
    opening = barline_signs(piece.rows[score.bars[0].line][0] if score.bars[0].line else "")
    for bar in score.bars:
        closing = barline_signs(bar.closing)
        meter = None
        if bar.meter and (not before or bar.meter != before.meter or bar.start in symbols):
            beats, _, unit = bar.meter.name.partition("/")
            if not unit.isdigit() or not int(unit):
                beats, unit = str(-(-bar.meter.length // score.resolution)), "4"
            meter = beats, unit, symbols.get(bar.start, "")
        counts = bar.number != before.number if before else not bar.offset
        style = closing.style if bar.closing or bar is score.bars[-1] else "hidden"
        yield PrintedMeasure(
            bar.number,
            counts,
            meter,
            opening.starts_repeat,
            closing.ends_repeat,
            style,
            passes.get(bar.start, ()),
            max(returns[bar.end].values(), default=1) + 1,
        )
        before, opening = bar, closing


def _syllables(score: Score) -> dict[int, dict[int, PrintedSyllable]]:
    """By event, the syllable of each verse. It goes to the first voice that strikes a note with it."""
    events = score.events
    carriers: dict[tuple[int, int], int] = {}
    for event in sorted(range(len(events.line)), key=lambda n: bool(events.flags[n] & REST)):
        carriers.setdefault((events.part[event], events.line[event]), event)
    found: dict[int, dict[int, PrintedSyllable]] = defaultdict(dict)
    for part, verses in groupby(score.verses, lambda verse: verse.part):
        for number, verse in enumerate(verses, 1):
            for line, text in zip(verse.lines, verse.texts, strict=True):
                bare = re.sub(r"^[-~](?=[^\s-])|(?<=[^\s-])[-_]$", "", text)
                if (part or 0, line) in carriers and bare.strip("|%"):
                    syllable = PrintedSyllable(
                        bare, text[0] in "-~" and text != "-", text[1:].endswith(("-", "~"))
                    )
                    found[carriers[part or 0, line]][number] = syllable
    return found
