"""What the tonal and the Renaissance filter share: writing the cadences of several voices into a piece."""

from collections.abc import Collection, Sequence
from typing import TypeVar

from humcad.analysis.cadences.cadences import Cadence
from humcad.analysis.cadences.notes import phrased_parts, phrases
from humcad.analysis.confidence import with_confidence
from humcad.filters.base import Filter
from humcad.filters.cadence.options import CadenceOptions
from humcad.humdrum.edit import Edit
from humcad.score.marking import Tokens, add_sign, colour, colour_again, mark_phrases, remove_phrase_marks
from humcad.score.melody import main_melody, parts_of
from humcad.score.score import Score

Found = TypeVar("Found")


class PolyphonicCadenceFilter(Filter[CadenceOptions, Found]):
    def notice_options(self, score: Score) -> None:
        if self.options.lang:
            self.notice("--lang is for melodies; the cadences of several voices do not depend on a language")
        if self.options.phrases and self._parts_to_keep(score):
            self.notice("a part keeps the { } that it has; --replace overwrites them")

    def _parts_to_keep(self, score: Score) -> set[int]:
        return set() if self.options.replace else phrased_parts(score)

    def _phrase_marks(self, score: Score, cadences: Sequence[Cadence]) -> Tokens:
        """A sung tune's marks are its verse lines to every later command, so it gets those."""
        from humcad.analysis.phrases.verse_lines import verse_lines

        tokens: Tokens = {}
        kept, tune = self._parts_to_keep(score), main_melody(score)
        if tune.part in score.parts_with_lyrics and kept.isdisjoint(parts_of(tune)):
            mark_phrases(tune, verse_lines([tune], detect=self.options.replace)[0].ends, tokens)
            kept |= parts_of(tune)
        for part in set(range(len(score.parts))) - kept:
            remove_phrase_marks(score, part, tokens)
        for note, opens, closes in phrases(score, cadences, kept):
            add_sign(score, note, tokens, "{" * opens, "}" * closes)
        return tokens

    def edit_with(self, score: Score, cadences: Sequence[Cadence], marked: Collection[int]) -> Edit:
        """`marked` are the noteheads that `--mark` colours."""
        options, every_part = self.options, set(range(len(score.parts)))
        tokens = self._phrase_marks(score, cadences) if options.phrases and cadences else {}
        references = []
        if options.mark and options.replace:
            references = colour_again(score, every_part, marked, "cadence", tokens)
        elif options.mark:
            references = colour(score, marked, "cadence", tokens)
        labels = {
            each.line: with_confidence(each.type, each.probability if options.confidence else None)
            for each in cadences
        }
        return Edit([self.spine(score, "cadence", labels)], tokens, references)
