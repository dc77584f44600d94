"""The probability that two songs are of one tune family: a small network over the evidence on the pair."""

import os
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import expit

from humcad.analysis.catalogue import likeness
from humcad.analysis.catalogue.alignment import Weights
from humcad.analysis.catalogue.evidence import Evidence, Floats, Pairs, gather_evidence
from humcad.analysis.catalogue.tunes import Collection
from humcad.models.storage import load

MODEL = os.path.join(os.path.dirname(__file__), "models", "kinship.npz")
_MOST_BY_WORDS = 3.0  # in log odds; so that one hymn text does not join the many tunes that it is sung to


class Kinship(NamedTuple):
    """Symmetric matrices, with an entry for each pair of songs that was aligned."""

    probability: sparse.csr_array
    closeness: sparse.csr_array


def find_kinship(songs: Collection) -> Kinship:
    return weigh(gather_evidence(songs, load(likeness.MODEL).arrays), load(MODEL).arrays, len(songs.sizes))


def weigh(evidence: Evidence, network: Weights, count: int) -> Kinship:
    by_tunes = _log_odds(network, evidence.of_tunes, np.zeros_like(evidence.of_words))
    by_both = _log_odds(network, evidence.of_tunes, evidence.of_words)
    probability = expit(np.minimum(by_both, by_tunes + _MOST_BY_WORDS))
    return Kinship(*(_matrix(evidence.pairs, values, count) for values in (probability, evidence.closeness)))


def _log_odds(network: Weights, *evidence: Floats) -> Floats:
    hidden = np.maximum(np.hstack(evidence) @ network["hidden"] + network["hidden_bias"], 0)
    return hidden @ network["output"] + network["output_bias"]


def _matrix(pairs: Pairs, values: Floats, count: int) -> sparse.csr_array:
    places = np.concatenate(pairs), np.concatenate(pairs[::-1])
    return sparse.csr_array((np.tile(values, 2), places), (count, count))
