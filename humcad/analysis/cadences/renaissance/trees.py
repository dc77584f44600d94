"""The learned choice among candidates: boosted trees as plain arrays, and their model file."""

import os
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from humcad.analysis.cadences.renaissance.candidates import Candidate, Polyphony
from humcad.analysis.cadences.renaissance.clausula import EVADED, TASK
from humcad.analysis.cadences.renaissance.features import OF_ALL, OF_NOTES, Describer
from humcad.analysis.cadences.renaissance.naming import kind_of
from humcad.models import storage
from humcad.models.arrays import Array
from humcad.models.trees import sum_of_leaves

METHOD = "boosted-roles"
DEPTH = 5
BRANCHES = 2**DEPTH - 1
SHIPPED = os.path.join(os.path.dirname(__file__), "models", f"{TASK}.npz")


class Trees(NamedTuple):
    """Boosted trees, laid out as in `models/trees.py`.

    calibration  the slope, offset and ceiling that turn the sum of the leaves into a probability
    """

    feature: Array
    threshold: Array
    leaves: Array
    calibration: Array

    def log_odds(self, rows: Array) -> Array:
        return sum_of_leaves(self.feature, self.threshold, self.leaves, rows)

    def probabilities(self, rows: Array) -> Array:
        return calibrated(self.log_odds(rows), *self.calibration)


def calibrated(log_odds: Array, slope: Array, offset: Array, ceiling: Array) -> Array:
    chances: Array = ceiling * (1 + np.tanh((slope * log_odds + offset) / 2)) / 2
    return chances


class CandidateTable(NamedTuple):
    """
    rows        [candidate, feature]: those of the formulas, of their setting, and of the words
    sung        which candidates have words
    overlapped  which are whole, suspended formulas in a piece whose phrases overlap
    """

    rows: Array
    sung: Array
    overlapped: Array


def tabulate(polyphony: Polyphony, candidates: Sequence[Candidate]) -> CandidateTable:
    describer = Describer(polyphony, candidates)
    rows = np.zeros((len(candidates), OF_ALL), np.float32)
    sung = np.array([describer.has_words(candidate) for candidate in candidates], bool)
    for row, candidate, has_words in zip(rows, candidates, sung, strict=True):
        row[:OF_NOTES] = [
            *describer.of_formulas(candidate).values(),
            *describer.of_setting(candidate).values(),
        ]
        if has_words:
            row[OF_NOTES:] = list(describer.of_words(candidate).values())
    whole = np.array([each.has_suspension and kind_of(each) != EVADED for each in candidates], bool)
    return CandidateTable(rows, sung, whole & polyphony.phrases_overlap)


class ClausulaModel(NamedTuple):
    """Trees that read the formulas alone, all the notes, and the words too.

    In the labelled music the voices mostly end a line together. Where phrases overlap, a good cadence has
    other voices singing through it, so there the formulas alone can vouch for it.
    """

    formulas: Trees
    notes: Trees
    words: Trees

    def probabilities(self, table: CandidateTable) -> Array:
        chances = np.zeros(len(table.rows))
        for trees, chosen in zip(self, (table.overlapped, ~table.sung, table.sung), strict=True):
            chances[chosen] = np.maximum(chances[chosen], trees.probabilities(table.rows[chosen]))
        return chances

    def stored(self) -> storage.Stored:
        arrays = {
            f"{name}.{field}": array
            for name, trees in zip(self._fields, self, strict=True)
            for field, array in trees._asdict().items()
        }
        return storage.Stored(TASK, METHOD, arrays)


def load_model(path: str | None = None, stored: storage.Stored | None = None) -> ClausulaModel:
    """The shipped model, or that in a file. `stored` is the content of the file, if already read."""
    if not path:
        return _shipped()
    _, method, arrays = stored or storage.load(path, TASK)
    if method != METHOD:
        raise storage.damaged(path)
    return ClausulaModel(*(_read_trees(path, arrays, name) for name in ClausulaModel._fields))


@cache
def _shipped() -> ClausulaModel:
    return load_model(SHIPPED)


def _read_trees(path: str, arrays: storage.Arrays, name: str) -> Trees:
    count = arrays.get(f"{name}.feature", np.empty(0)).size // BRANCHES
    shapes = ((count, BRANCHES), (count, BRANCHES), (count, BRANCHES + 1), (3,))
    names = [f"{name}.{field}" for field in Trees._fields]
    storage.check_shapes(path, arrays, dict(zip(names, shapes, strict=True)))
    trees = Trees(*(arrays[each] for each in names))
    features_fit = count and 0 <= trees.feature.min() <= trees.feature.max() < OF_ALL
    if not features_fit or not 0 < trees.calibration[2] <= 1:
        raise storage.damaged(path)
    return trees._replace(feature=trees.feature.astype(np.intp))
