"""What the tonal and the Renaissance filter share: writing the cadences of several voices into a piece."""

from collections.abc import Collection, Sequence
from typing import TypeVar

from humcad.analysis.cadences.cadences import Cadence
from humcad.analysis.cadences.notes import phrased_parts, phrases
from humcad.analysis.confidence import with_confidence
from humcad.filters.base import Filter
from humcad.filters.cadence.options import CadenceOptions
from humcad.humdrum.edit import Edit
from humcad.score.marking import Tokens, add_sign, colour, colour_again, remove_phrase_marks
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

    def edit_with(self, score: Score, cadences: Sequence[Cadence], marked: Collection[int]) -> Edit:
        """`marked` are the noteheads that `--mark` colours."""
        options, every_part = self.options, set(range(len(score.parts)))
        tokens: Tokens = {}
        if options.phrases and cadences:
            kept = self._parts_to_keep(score)
            for part in every_part - kept:
                remove_phrase_marks(score, part, tokens)
            for note, opens, closes in phrases(score, cadences, kept):
                add_sign(score, note, tokens, "{" * opens, "}" * closes)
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
