"""cadence on Renaissance polyphony: the kind and tone of each cadence, and the parts that make it."""

from collections.abc import Iterator, Sequence

from humcad.analysis.cadences.notes import phrased_parts, phrases
from humcad.analysis.cadences.renaissance.clausula import Clausula
from humcad.analysis.cadences.renaissance.find import as_cadences, find_clausulae
from humcad.analysis.cadences.renaissance.trees import load_model
from humcad.analysis.confidence import with_confidence
from humcad.filters.base import Filter, Notation
from humcad.filters.cadence.options import CadenceOptions
from humcad.filters.values import path_text, typed_key
from humcad.humdrum.edit import Edit
from humcad.models.storage import Stored
from humcad.score.marking import Tokens, add_sign, colour, colour_again, remove_phrase_marks
from humcad.score.score import Score
from humcad.theory.pitch import pitch_class_name


class RenaissanceCadenceFilter(Filter[CadenceOptions, list[Clausula]]):
    """The half of `cadence` that reads voices, not chords."""

    def __init__(self, options: CadenceOptions, model: Stored | None) -> None:
        super().__init__(options)
        self.key = typed_key(options.key)
        self.model = load_model(path_text(options.model), model)

    def analyse(self, score: Score) -> list[Clausula]:
        if self.options.lang:
            self.notice("--lang is for melodies; the cadences of several voices do not depend on a language")
        if self.options.phrases and self._parts_to_keep(score):
            self.notice("a part keeps the { } that it has; --replace overwrites them")
        return find_clausulae(score, self.options.threshold, self.model)

    def _parts_to_keep(self, score: Score) -> set[int]:
        return set() if self.options.replace else phrased_parts(score)

    def edit(self, score: Score, result: list[Clausula]) -> Edit:
        tokens: Tokens = {}
        every_part = set(range(len(score.parts)))
        if self.options.phrases and result:
            kept = self._parts_to_keep(score)
            for part in every_part - kept:
                remove_phrase_marks(score, part, tokens)
            for note, opens, closes in phrases(score, as_cadences(score, result), kept):
                add_sign(score, note, tokens, "{" * opens, "}" * closes)
        references = []
        if self.options.mark and self.options.replace:
            references = colour_again(score, every_part, _noteheads(score, result), "cadence", tokens)
        elif self.options.mark:
            references = colour(score, _noteheads(score, result), "cadence", tokens)
        labels = {
            each.line: with_confidence(each.type, each.probability if self.options.confidence else None)
            for each in result
        }
        return Edit([self.spine(score, "cadence", labels)], tokens, references)

    def rows(self, score: Score, result: list[Clausula]) -> Iterator[Sequence[object]]:
        for cadence in as_cadences(score, result, self.key):
            yield (
                *score.position(cadence.tick),
                cadence.type,
                cadence.degree and Notation(cadence.degree),
                None,
                cadence.probability,
                cadence.key and cadence.key.name.rstrip(":"),
                None,
                None if cadence.tone is None else pitch_class_name(cadence.tone),
                *cadence.roles,
            )


def _noteheads(score: Score, cadences: list[Clausula]) -> set[int]:
    """Of the notes that have a role, with those to which they are tied."""
    rows = {row for cadence in cadences for role in cadence.roles.values() for row in role.notes}
    heads = set()
    for row in rows:
        head: int | None = score.note_table.event[row]
        while head is not None:
            heads.add(head)
            head = score.ties.following.get(head)
    return heads
