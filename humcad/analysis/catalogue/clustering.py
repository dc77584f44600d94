"""Songs into groups, by average linkage over the probabilities that pairs are related.

The average is a power mean: a family holds together by its close variants, even if its far ends are unlike.
"""

from collections.abc import Iterator

import numpy as np
from scipy import sparse
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import squareform

from humcad.analysis.catalogue.evidence import NEIGHBOURS
from humcad.models.arrays import Integers

POWER = 4
_NEXT_TO_NOTHING = 1e-12  # a pair that is judged unrelated stays apart from one that is not judged
_LARGEST_PART = 3000  # songs that are clustered in one full matrix


def cluster(probability: sparse.csr_array, tightness: float) -> Integers:
    """A number for each song's group. Two groups join if the mean over their pairs reaches `tightness`."""
    links, least = probability.power(POWER), tightness**POWER
    links.data = np.maximum(links.data, _NEXT_TO_NOTHING)
    fullness = links.sum(axis=1) / np.maximum(np.diff(links.indptr), NEIGHBOURS)
    groups = np.arange(links.shape[0])
    for songs in _parts(links, np.arange(len(groups)), least):
        known = links[songs][:, songs].toarray().astype(np.float32)
        # Songs whose shortlists are full of relatives have more; a relative in common stands in for them.
        implied = np.minimum(known @ known, 1) * np.outer(fullness[songs], fullness[songs])
        distances = squareform(1 - np.where(known > 0, known, implied), checks=False)
        labels = fcluster(linkage(distances, "average"), 1 - least, "distance")
        _, firsts, label = np.unique(labels, return_index=True, return_inverse=True)
        groups[songs] = songs[firsts][label]
    return groups


def _parts(links: sparse.csr_array, songs: Integers, least: float) -> Iterator[Integers]:
    """Sets of several songs that no link of this strength leaves. One that is too large loses weak links."""
    part = connected_components(links > least, directed=False)[1]
    for members in np.split(np.argsort(part, kind="stable"), np.cumsum(np.bincount(part))[:-1]):
        if len(members) > _LARGEST_PART:
            yield from _parts(links[members][:, members], songs[members], least + (1 - least) / 8 + 1e-4)
        elif len(members) > 1:
            yield songs[members]
