"""How like one song each song of a collection is.

The default draws up a shortlist by shared patterns, cadence tones among them, aligns each song on it phrase
against phrase and note against note, and weighs both kinds of evidence together. The other methods are one
kind of pattern each.
"""

import os
from collections.abc import Sequence

import numpy as np

from humcad.analysis.catalogue.alignment import Aligner, Weights
from humcad.analysis.catalogue.patterns import KINDS, PatternIndex
from humcad.analysis.catalogue.tunes import Collection, Tune
from humcad.models.arrays import Floats, Integers
from humcad.models.storage import load

MODEL = os.path.join(os.path.dirname(__file__), "models", "likeness.npz")
SHORTLIST = 400
_CONTRAST = 3  # any two songs align in part, and this power brings strangers near 0


class LikenessSearch:
    """Songs are known by their place in `tunes`, and the first `candidates` of them can be found.

    `method` is `alignment`, or one of the KINDS of pattern.
    """

    def __init__(
        self, tunes: Sequence[Tune], method: str, candidates: int, weights: Weights | None = None
    ) -> None:
        self.songs = Collection(tunes)
        self.candidates = candidates
        self.indexes = [
            PatternIndex(self.songs, KINDS[kind]) for kind in ([method] if method in KINDS else KINDS)
        ]
        self.weights = weights or load(MODEL).arrays
        self.aligner = None if method in KINDS else Aligner(self.songs, self.weights)

    def likeness(self, song: int) -> Floats:
        """For each candidate, from 0, for nothing in common, to 1, for a copy. The song must have notes."""
        shared = self.shared_patterns(song)
        if not self.aligner:
            return np.minimum(shared[: self.candidates, 0] ** 2, 1)
        rough = shared @ self.weights["rough"]
        near = self.shortlist(song, rough, SHORTLIST)
        aligned = self.aligner.fill(song, near).best()
        fine = shared[near] @ self.weights["fine"] + aligned * (
            self.per_note(song, near) @ self.weights["aligned"]
        )
        fine = np.minimum(fine / (fine[0] or 1), 1) ** _CONTRAST
        # The rest follow the shortlist, in the order of their patterns.
        found = fine.min() * rough / (rough[near].min() or 1)
        found[near] = fine
        return found[: self.candidates]

    def shared_patterns(self, song: int) -> Floats:
        """A row for each song, with the root of its cosine for each kind of pattern."""
        return np.sqrt(np.array([index.cosines(song) for index in self.indexes])).T

    def shortlist(self, song: int, rough: Floats, size: int) -> Integers:
        """The song itself, then the nearest that have notes."""
        order = np.argsort(-rough[: self.candidates], kind="stable")
        return np.append(song, order[(order != song) & (self.songs.sizes[order] > 0)][:size])

    def per_note(self, song: int, others: Integers) -> Floats:
        """Ways to make up for length: a variant may lack a refrain, but a long match says more."""
        own, other = self.songs.sizes[song], self.songs.sizes[others]
        return 1 / np.column_stack(
            [np.minimum(own, other), np.maximum(own, other), 8 * (own * other) ** 0.25]
        )
