"""Fitting the trees to labels that only say roughly where a cadence is.

Each label takes the candidate that fits it best, first by its roles and then with the help of a first model.
That model also picks the cadence of each line that has no label. The probabilities are calibrated on pieces
that the trees did not see.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from humcad.analysis.cadences.renaissance.candidates import Candidate, Polyphony
from humcad.analysis.cadences.renaissance.choice import choose
from humcad.analysis.cadences.renaissance.clausula import PLAGAL, Clausula
from humcad.analysis.cadences.renaissance.features import OF_FORMULAS, OF_NOTES
from humcad.analysis.cadences.renaissance.naming import clausula_of
from humcad.analysis.cadences.renaissance.trees import (
    DEPTH,
    CandidateTable,
    ClausulaModel,
    Trees,
    calibrated,
    tabulate,
)
from humcad.humdrum.errors import InputError
from humcad.models.arrays import Array
from humcad.score.score import Score
from humcad.training.boosting import FittedTree, full_trees
from humcad.training.renaissance.pairing import CadenceLabel, pair

_TREES = 200
_FIRST_TREES = 60
_RATE = 0.045
_CALIBRATION_FOLDS = 3
_FEWEST_CADENCES = 10
_FEWEST_TO_CALIBRATE = 100
_FAINTEST = 0.02
_LEAST_AT_A_LINE_END = 0.15
_UNCALIBRATED = np.array([1.0, 0.0, 1.0])
_UNKNOWN = -1


class LabelledPolyphony(NamedTuple):
    polyphony: Polyphony
    candidates: list[Candidate]
    clausulae: list[Clausula]
    table: CandidateTable
    labels: list[CadenceLabel]

    @classmethod
    def of(cls, score: Score, labels: list[CadenceLabel]) -> "LabelledPolyphony":
        polyphony = Polyphony(score)
        candidates = polyphony.candidates()
        clausulae = [clausula_of(polyphony, candidate, None) for candidate in candidates]
        return cls(polyphony, candidates, clausulae, tabulate(polyphony, candidates), labels)

    @property
    def has_cadences(self) -> bool:
        return any(label.name for label in self.labels)


def fit(pieces: Sequence[LabelledPolyphony], seed: int = 1) -> ClausulaModel:
    targets = [_targets(piece, None) for piece in pieces]
    if sum(int((own == 1).sum()) for own in targets) < _FEWEST_CADENCES:
        raise InputError(f"fewer than {_FEWEST_CADENCES} labelled cadences fit the counterpoint; label more")
    first = _fit_all(pieces, targets, seed, _FIRST_TREES)
    targets = [_targets(piece, first.probabilities(piece.table)) for piece in pieces]
    model = _fit_all(pieces, targets, seed, _TREES)
    if sum(bool(label.name) for piece in pieces for label in piece.labels) < _FEWEST_TO_CALIBRATE:
        return model
    calibrations = _calibrations(pieces, targets, seed)
    return ClausulaModel(*(t._replace(calibration=c) for t, c in zip(model, calibrations, strict=True)))


def _targets(piece: LabelledPolyphony, chances: Array | None) -> Array:
    """For each candidate 1, 0 or _UNKNOWN."""
    ticks = np.array([candidate.tick for candidate in piece.candidates])
    targets = np.full(len(ticks), 0 if piece.has_cadences or chances is not None else _UNKNOWN)
    for label in (label for label in piece.labels if not label.name):
        near = np.flatnonzero((ticks >= label.start) & (ticks < label.stop))
        targets[near[targets[near] != 1]] = _UNKNOWN
        if chances is not None and len(near) and chances[near].max() > _LEAST_AT_A_LINE_END:
            targets[near[chances[near].argmax()]] = 1
    for label in (label for label in piece.labels if label.name):
        fits = {
            n: _fit_to(label, clausula)
            + (piece.candidates[n].has_suspension if chances is None else np.log(chances[n] + 1e-4))
            for n, clausula in enumerate(piece.clausulae)
            if label.admits(clausula)
        }
        if fits:
            targets[max(fits, key=fits.__getitem__)] = 1
    return targets


def _fit_to(label: CadenceLabel, clausula: Clausula) -> float:
    cantizans, tenorizans = (role and role.part for role in (clausula.cantizans, clausula.tenorizans))
    return (
        2 * (cantizans == label.cantizans)
        + (tenorizans == label.tenorizans)
        + 2 * ((clausula.type == PLAGAL) == (PLAGAL in label.kinds))
        + 1.5 * (clausula.tick in label.likeliest)
    )


def _fit_all(
    pieces: Sequence[LabelledPolyphony], targets: Sequence[Array], seed: int, count: int
) -> ClausulaModel:
    """Where too few cadences have words, the trees for the notes serve for those too."""
    rows = np.vstack([piece.table.rows for piece in pieces])
    wanted = np.concatenate(targets)
    known = wanted != _UNKNOWN
    sung = known & np.concatenate([piece.table.sung for piece in pieces])
    formulas, notes = (_boost(rows[known, :n], wanted[known], seed, count) for n in (OF_FORMULAS, OF_NOTES))
    if wanted[sung].sum() < max(_FEWEST_CADENCES, wanted[known].sum() / 4):
        return ClausulaModel(formulas, notes, notes)
    return ClausulaModel(formulas, notes, _boost(rows[sung], wanted[sung], seed, count))


def _boost(rows: Array, wanted: Array, seed: int, count: int) -> Trees:
    from sklearn.ensemble import GradientBoostingClassifier

    if len(set(wanted.tolist())) < 2:
        raise InputError("the labels leave no candidates to tell apart; give more pieces")
    rate = _RATE * _TREES / count
    booster = GradientBoostingClassifier(
        n_estimators=count,
        learning_rate=rate,
        max_depth=DEPTH,
        max_features=10,
        subsample=0.6,
        min_samples_leaf=5,
        init="zero",
        random_state=seed % 2**32,
    ).fit(rows, wanted)
    trees = (
        FittedTree(
            own.children_left, own.children_right, own.feature, own.threshold, rate * own.value[:, 0, 0]
        )
        for own in (each.tree_ for (each,) in booster.estimators_)
    )
    return Trees(*full_trees(trees, DEPTH), _UNCALIBRATED)


def _calibrations(pieces: Sequence[LabelledPolyphony], targets: Sequence[Array], seed: int) -> list[Array]:
    """For each set of trees, from the cadences that it finds in unseen pieces and whether they match."""
    if sum(piece.has_cadences for piece in pieces) < 2 * _CALIBRATION_FOLDS:
        return [_UNCALIBRATED] * 3
    order = sorted(range(len(pieces)), key=lambda n: pieces[n].has_cadences)
    outcomes: list[list[tuple[float, bool]]] = [[], [], []]
    for fold in range(_CALIBRATION_FOLDS):
        unseen = order[fold::_CALIBRATION_FOLDS]
        seen = sorted(set(order) - set(unseen))
        model = _fit_all([pieces[n] for n in seen], [targets[n] for n in seen], seed, _TREES)
        for piece in (pieces[n] for n in unseen if pieces[n].has_cadences):
            usable = model if piece.table.sung.any() else model._replace(words=model.notes)
            for own, trees in zip(outcomes, usable, strict=True):
                own += _outcomes(piece, trees)
    return [_calibration(*np.array(own).T) for own in outcomes]


def _outcomes(piece: LabelledPolyphony, trees: Trees) -> list[tuple[float, bool]]:
    """The likeliest are paired first, so that a faint neighbour takes no label from them."""
    odds, chances = trees.log_odds(piece.table.rows), trees.probabilities(piece.table.rows).tolist()
    chosen = sorted(choose(piece.polyphony, piece.candidates, chances, _FAINTEST), key=lambda n: -odds[n])
    pairs = pair([piece.clausulae[n] for n in chosen], piece.labels)
    return [(odds[n], place in pairs) for place, n in enumerate(chosen)]


def _calibration(odds: Array, right: Array) -> Array:
    """The likeliest point of a grid. The ceiling allows for the clear cadences that analysts leave out."""
    axes = (np.arange(0.4, 1.7, 0.1), np.arange(-1.5, 1.6, 0.15), np.arange(0.7, 1.001, 0.02))
    grid = np.stack(np.meshgrid(*axes), -1).reshape(-1, 3).round(2)

    def likelihood(point: Array) -> float:
        chances = calibrated(odds, *point).clip(1e-6, 1 - 1e-6)
        return float(np.log(np.where(right, chances, 1 - chances)).sum())

    best: Array = max(grid, key=likelihood)
    return best
