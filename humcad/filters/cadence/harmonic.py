"""cadence on several voices: the type of each cadence, where its final chord arrives."""

from collections.abc import Iterator, Sequence

from humcad.analysis.cadences.cadences import Cadence
from humcad.analysis.cadences.notes import arriving_notes
from humcad.analysis.finders import cadence_finder, chord_finder
from humcad.analysis.harmony.chords import unread_notice, written_chords
from humcad.filters.base import Notation
from humcad.filters.cadence.options import CadenceOptions
from humcad.filters.cadence.polyphonic import PolyphonicCadenceFilter
from humcad.filters.errors import UsageError
from humcad.filters.values import path_text, typed_key
from humcad.humdrum.edit import Edit
from humcad.models.storage import Stored
from humcad.score.score import Score
from humcad.theory.pitch import pitch_class_name


class HarmonicCadenceFilter(PolyphonicCadenceFilter[list[Cadence]]):
    """The half of `cadence` that takes tonal music of several voices."""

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
        self.notice_options(score)
        if unread := unread_notice(score):
            self.notice(unread, score)
        return self.find_cadences(score, chords)

    def edit(self, score: Score, result: list[Cadence]) -> Edit:
        return self.edit_with(score, result, arriving_notes(score, result))

    def rows(self, score: Score, result: list[Cadence]) -> Iterator[Sequence[object]]:
        for cadence in result:
            yield (
                *score.position(cadence.tick),
                cadence.type,
                cadence.degree,
                None,
                cadence.probability,
                cadence.key and cadence.key.name.rstrip(":"),
                Notation(" ".join(chord.label for chord in cadence.chords)) or None,
                None if cadence.tone is None else pitch_class_name(cadence.tone),
                *cadence.roles,
            )
