"""The probability that two songs are of one tune family.

One small network judges each pair of tunes alone. A second judges it again with its words, and beside the
other pairs that the two songs are in: a likeness says less if a song is as like many that are unlike each
other, as happens in a repertoire of one style.
"""

import os
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import expit

from humcad.analysis.catalogue import likeness
from humcad.analysis.catalogue.alignment import Weights
from humcad.analysis.catalogue.evidence import (
    PairEvidence,
    Pairs,
    common_notes,
    gather_evidence,
    ranks,
)
from humcad.analysis.catalogue.tunes import Collection
from humcad.models.arrays import Floats, Integers
from humcad.models.storage import load

MODEL = os.path.join(os.path.dirname(__file__), "models", "kinship.npz")
_SURE, _MOST_COUNTED = 12, 20  # in log odds, and in songs
# What else may add to the log odds of the tunes alone, so that it never joins tunes that are plainly unlike.
_MOST_BY_CONTEXT, _MOST_BY_WORDS = 1.5, 5.0
# Strangers of one rhythm and form align well, so a pair also loses log odds for too few pitches in common.
_ENOUGH_IN_COMMON, _COST_OF_LACK, _HOPELESS = 0.65, 25, -4


class Kinship(NamedTuple):
    """Symmetric matrices, with an entry for each pair of songs that was aligned."""

    probability: sparse.csr_array
    closeness: sparse.csr_array


def find_kinship(songs: Collection) -> Kinship:
    count, networks = len(songs.sizes), load(MODEL).arrays
    evidence = gather_evidence(songs, load(likeness.MODEL).arrays)
    alone = log_odds(networks, "alone", evidence.of_tunes)
    again = log_odds(networks, "again", np.hstack([in_context(evidence, alone, count), evidence.of_words]))
    odds = np.minimum(again, alone + _MOST_BY_CONTEXT + _MOST_BY_WORDS * evidence.of_words[:, 1])
    possible = np.flatnonzero(odds > _HOPELESS)
    common = common_notes(songs, Pairs(*(each[possible] for each in evidence.pairs)))
    odds[possible] -= _COST_OF_LACK * np.maximum(_ENOUGH_IN_COMMON - common, 0)
    return Kinship(*(_matrix(evidence.pairs, values, count) for values in (expit(odds), evidence.closeness)))


def log_odds(networks: Weights, name: str, rows: Floats) -> Floats:
    hidden = np.maximum(rows @ networks[f"{name}.hidden"] + networks[f"{name}.hidden_bias"], 0)
    return hidden @ networks[f"{name}.output"] + networks[f"{name}.output_bias"]


def in_context(evidence: PairEvidence, alone: Floats, count: int) -> Floats:
    """For each pair: its log odds alone, and how they stand among those of each of its songs."""
    first, second = evidence.pairs
    alone = np.clip(alone, -_SURE, _SURE)
    song, odds = np.concatenate(evidence.pairs), np.tile(alone, 2)
    rank, listed = ranks(song, odds), np.bincount(song, minlength=count)[song]

    def at_rank(wanted: Integers | int) -> Floats:
        sums = np.bincount(song, odds * (rank == np.minimum(wanted, listed - 1)), count)
        return np.asarray(sums, dtype=float)[song]

    links = _matrix(evidence.pairs, expit(alone), count)
    in_common = np.tile(links[first].multiply(links[second]).sum(axis=1), 2)
    others = np.maximum(links.sum(axis=1)[song] - expit(odds), 0)
    of_each = [
        np.log1p(np.minimum(rank, _MOST_COUNTED)),
        np.where(rank, at_rank(0), at_rank(1)),
        at_rank(listed // 3),
        at_rank(3 * listed // 4),
        np.log1p(np.minimum(others, _MOST_COUNTED)),
        in_common / (others + 0.3),
    ]
    lower_and_higher = (np.sort(values.reshape(2, -1), axis=0).T for values in of_each)
    return np.column_stack([alone, *lower_and_higher, evidence.closeness, evidence.of_tunes[:, -3:]])


def _matrix(pairs: Pairs, values: Floats, count: int) -> sparse.csr_array:
    places = np.concatenate(pairs), np.concatenate(pairs[::-1])
    return sparse.csr_array((np.tile(values, 2), places), (count, count))
