"""A score's instruments, measures, slurs, lyrics and directions, for the writers of MusicXML and MEI."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

from humcad.formats.edition.labels import PrintedLabel, analysis_labels, phrase_brackets
from humcad.formats.edition.repeats import jump_words, printed_repeats
from humcad.formats.edition.sounds import print_staves
from humcad.formats.edition.symbols import other_chord_words, printed_chords, printed_figures
from humcad.humdrum.errors import InputError
from humcad.score.dynamics import Marking, read_dynamics, read_words
from humcad.score.engraving import ClefSign, barline_signs, clef_signs, ending_passes, meter_symbols, tempi
from humcad.score.repeats import CODA, SEGNO, direction_kind
from humcad.score.score import Score
from humcad.score.signs import slurs
from humcad.score.staves import read_staves
from humcad.score.text import decode
from humcad.score.tokens import REST
from humcad.score.verses import Verse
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


class PrintedJump(NamedTuple):
    """D.C., Fine or the like. One that `closes` stands before its barline."""

    tick: int
    kind: str
    text: str
    closes: bool


class PrintedSyllable(NamedTuple):
    text: str
    continues: bool
    goes_on: bool


class Edition:
    """Parts count from the lowest staff, as in the score. `players` has each instrument's, from the top."""

    def __init__(self, score: Score) -> None:
        if not score.events.onset:
            raise InputError("the piece has no notes", score.piece.blocks[0].start)
        score, times, _ = printed_repeats(score)
        self.score = score
        self.staves = read_staves(score)
        from_top = reversed(range(len(score.parts)))
        self.players = [list(parts) for _, parts in groupby(from_top, lambda part: self.staves[part].player)]
        self.printed = print_staves(score)
        self.measures = list(_measures(score, times))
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
        words = [
            PrintedLabel(tick, part, "words", text)
            for part in range(len(score.parts))
            for tick, text in read_words(score, part)
        ]
        self.jumps = list(_jumps(score, [label.text for label in words]))
        self.labels = [
            *(
                PrintedLabel(mark.start, part, "dynamic", _ACCENTS.get(mark.name, mark.name))
                for part, mark in markings
                if mark.name not in HAIRPINS
            ),
            *(label for label in words if not direction_kind(label.text)),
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
    return lost + ["the order of the sections"] * (not printed_repeats(score).is_whole)


def _mode(key: Key | None, sharps: int) -> str:
    return key.mode if key and key.tonic - MODES[key.mode] == sharps else ""


def _jumps(score: Score, texts: list[str]) -> Iterator[PrintedJump]:
    """In the score's own words, where it prints any."""
    worded = {direction_kind(text): text for text in texts}
    for sign in score.repeat_signs.directions:
        closes = sign.time == score.end or (sign.time > 0 and sign.kind not in (SEGNO, CODA))
        yield PrintedJump(sign.time, sign.kind, worded.get(sign.kind) or jump_words(sign), closes)


def _measures(score: Score, times: dict[int, int]) -> Iterator[PrintedMeasure]:
    symbols = meter_symbols(score)
    passes, starts = ending_passes(score), set(score.repeat_signs.starts)
    before = None
    for bar in score.bars:
        meter = None
        if bar.meter and (not before or bar.meter != before.meter or bar.start in symbols):
            beats, _, unit = bar.meter.name.partition("/")
            if not unit.isdigit() or not int(unit):
                beats, unit = str(-(-bar.meter.length // score.resolution)), "4"
            meter = beats, unit, symbols.get(bar.start, "")
        is_ending = any(skip.end == bar.start for skip in score.skips) and not bar.offset  # 4b after 4a
        counts = bar.number != before.number or is_ending if before else not bar.offset
        style = barline_signs(bar.closing).style if bar.closing or bar is score.bars[-1] else "hidden"
        yield PrintedMeasure(
            bar.number,
            counts,
            meter,
            bar.start in starts,
            bar.end in times,
            style,
            passes.get(bar.start, ()),
            times.get(bar.end, 2),
        )
        before = bar


def _syllables(score: Score) -> dict[int, dict[int, PrintedSyllable]]:
    """By event, the syllable of each verse. It goes to the first voice that strikes a note with it."""
    events = score.events
    carriers: dict[tuple[int, int], int] = {}
    for event in sorted(range(len(events.line)), key=lambda n: bool(events.flags[n] & REST)):
        carriers.setdefault((events.part[event], events.line[event]), event)
    found: dict[int, dict[int, PrintedSyllable]] = defaultdict(dict)
    for part, verses in groupby(score.verses, lambda verse: verse.part):
        for number, verse in enumerate(verses, 1):
            for line, syllable in _hyphenation(score, verse):
                if (part or 0, line) in carriers:
                    found[carriers[part or 0, line]][number] = syllable
    return found


def _hyphenation(score: Score, verse: Verse) -> Iterator[tuple[int, PrintedSyllable]]:
    """As `lyrics.words` reads it: a hyphen on either side joins, and a compound's own is part of the text."""
    sung = [(line, text) for line, text in zip(verse.lines, verse.texts, strict=True) if text.strip("|%")]
    opens = [bool(re.match(r"-[^\s-]", text)) for _, text in sung]
    closes = [bool(re.search(r"[^\s-]-$", text)) for _, text in sung]
    marks_both_sides = any(opens[1:])
    seams = sorted({tick for passage in score.performance for tick in passage})
    sections = [bisect_right(seams, score.times[line]) for line, _ in sung]
    compounds = set()
    for n, (own, following) in enumerate(pairwise(sections)):
        if own == following and closes[n] and not opens[n + 1] and marks_both_sides:
            compounds.add(n)
        elif own == following and (closes[n] or sung[n][1][-1].isalpha()):
            closes[n] = opens[n + 1] = closes[n] or opens[n + 1]
    for n, (line, text) in enumerate(sung):
        bare = re.sub(r"^[-~](?=[^\s-])|(?<=[^\s-])[-_]$", "", text) + "-" * (n in compounds)
        yield line, PrintedSyllable(re.sub("~$", "-", bare), opens[n], closes[n] and n not in compounds)
