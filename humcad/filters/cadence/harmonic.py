"""cadence on several voices: the type of each cadence, where its final chord arrives."""

from collections.abc import Iterator, Sequence

from humcad.analysis.cadences.cadences import Cadence
from humcad.analysis.cadences.notes import arriving_notes, final_degree, phrased_parts, phrases
from humcad.analysis.confidence import with_confidence
from humcad.analysis.finders import cadence_finder, chord_finder
from humcad.analysis.harmony.chords import unread_notice, written_chords
from humcad.filters.base import Filter, Notation
from humcad.filters.cadence.options import CadenceOptions
from humcad.filters.errors import UsageError
from humcad.filters.values import path_text, typed_key
from humcad.humdrum.edit import Edit
from humcad.models.storage import Stored
from humcad.score.marking import Tokens, add_sign, colour, colour_again, remove_phrase_marks
from humcad.score.score import Score
from humcad.theory.pitch import pitch_class_name


class HarmonicCadenceFilter(Filter[CadenceOptions, list[Cadence]]):
    """The half of `cadence` that takes several voices."""

    def __init__(self, options: CadenceOptions, model: Stored | None) -> None:
        super().__init__(options)
        if options.method == "paper" and options.threshold is not None:
            raise UsageError("on several voices, --method paper has no --threshold")
        self.key = typed_key(options.key)
        self.find_cadences = cadence_finder(
            options.method, path_text(options.model), options.threshold, model
        )

    def analyse(self, score: Score) -> list[Cadence]:
        chords = written_chords(score)
        if chords and self.key and any(chord.key != self.key for chord in chords):
            self.notice("the chords of **harm keep their own keys; harman --key analyses them afresh")
        chords = chords or chord_finder(self.options.method)(score, self.key)
        if self.options.lang:
            self.notice("--lang is for melodies; the cadences of several voices do not depend on lyrics")
        if unread := unread_notice(score):
            self.notice(unread, score)
        if self.options.phrases and self._parts_to_keep(score):
            self.notice("a part keeps the { } that it has; --replace overwrites them")
        return self.find_cadences(score, chords)

    def _parts_to_keep(self, score: Score) -> set[int]:
        return set() if self.options.replace else phrased_parts(score)

    def edit(self, score: Score, result: list[Cadence]) -> Edit:
        tokens: Tokens = {}
        if self.options.phrases and result:
            kept = self._parts_to_keep(score)
            for part in set(range(len(score.parts))) - kept:
                remove_phrase_marks(score, part, tokens)
            for note, opens, closes in phrases(score, result, kept):
                add_sign(score, note, tokens, "{" * opens, "}" * closes)
        references = []
        if self.options.mark:
            arriving = arriving_notes(score, result)
            if self.options.replace:
                references = colour_again(score, set(range(len(score.parts))), arriving, "cadence", tokens)
            else:
                references = colour(score, arriving, "cadence", tokens)
        labels = {
            each.line: with_confidence(each.type, each.probability) if self.options.confidence else each.type
            for each in result
        }
        spine = self.spine(score, "cadence", labels)
        return Edit([spine], tokens, references)

    def rows(self, score: Score, result: list[Cadence]) -> Iterator[Sequence[object]]:
        for cadence in result:
            yield (
                *score.position(cadence.tick),
                cadence.type,
                final_degree(score, cadence),
                None,
                cadence.probability,
                cadence.key and cadence.key.name.rstrip(":"),
                Notation(" ".join(chord.label for chord in cadence.chords)) or None,
                None if cadence.tone is None else pitch_class_name(cadence.tone),
                *cadence.roles,
            )
