"""cadence on Renaissance polyphony: the kind and tone of each cadence, and the parts that make it."""

from collections.abc import Iterator, Sequence

from humcad.analysis.cadences.cadences import Cadence
from humcad.analysis.cadences.renaissance.clausula import Clausula
from humcad.analysis.cadences.renaissance.find import as_cadences, find_clausulae
from humcad.analysis.cadences.renaissance.trees import load_model
from humcad.filters.base import Notation
from humcad.filters.cadence.options import CadenceOptions
from humcad.filters.cadence.polyphonic import PolyphonicCadenceFilter
from humcad.filters.values import path_text, typed_key
from humcad.humdrum.edit import Edit
from humcad.models.storage import Stored
from humcad.score.score import Score
from humcad.theory.pitch import pitch_class_name


class RenaissanceCadenceFilter(PolyphonicCadenceFilter[list[Clausula]]):
    """The half of `cadence` that reads voices, not chords."""

    def __init__(self, options: CadenceOptions, model: Stored | None) -> None:
        super().__init__(options)
        self.key = typed_key(options.key)
        self.model = load_model(path_text(options.model), model)

    def analyse(self, score: Score) -> list[Clausula]:
        self.notice_options(score)
        return find_clausulae(score, self.options.threshold, self.model)

    def edit(self, score: Score, result: list[Clausula]) -> Edit:
        return self.edit_with(score, [Cadence(*each[:4]) for each in result], _noteheads(score, result))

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
