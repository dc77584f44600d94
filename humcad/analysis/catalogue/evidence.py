"""The pairs of songs in a collection that may be related, and the evidence on each pair.

Each song is aligned with a fixed number of others, which an index of patterns proposes. The index lists only
so many songs for each pattern, so that the work grows in step with the collection.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy import sparse

from humcad.analysis.catalogue.alignment import SCALE, Aligner, Table, Weights
from humcad.analysis.catalogue.patterns import KINDS, OCTAVE_FREE, PatternIndex, letters
from humcad.analysis.catalogue.tunes import Collection
from humcad.models.arrays import Floats, Integers
from humcad.progress import progress

NEIGHBOURS = 20  # by the tune
NEIGHBOURS_BY_WORDS = 3
_PROPOSED = 60  # by the index; their patterns are then compared in full
_MOST_HOLDERS = 150
_LARGE_COLLECTION = 2500
_SONGS_AT_ONCE, _PAIRS_AT_ONCE, _ALIGNED_AT_ONCE = 256, 8192, 48
_OCTAVE_FREE_SHARE = 0.5  # of the mean weight of the other patterns
_OPENINGS = (10, 24)  # notes


class Pairs(NamedTuple):
    """Each pair once, in the order of `first`, which is the lower number."""

    first: Integers
    second: Integers


class PairEvidence(NamedTuple):
    """A row for each of the `pairs`. `closeness` is by the alignment alone, and about 1 for a copy."""

    pairs: Pairs
    closeness: Floats
    of_tunes: Floats
    of_words: Floats


def gather_evidence(songs: Collection, weights: Weights) -> PairEvidence:
    """The songs must have notes."""
    search = PairSearch(songs, weights)
    pairs, shared = search.shortlist()
    aligned = search.alignments(pairs)
    # Patterns are weighed by their rarity, which says more in a large collection.
    scale = np.full(len(shared), np.log(min(len(songs.sizes), _LARGE_COLLECTION)))
    # Tunes in even notes, such as hymns, agree in rhythm and meter whether they are related or not.
    evenness = np.bincount(songs.song, songs.slowing == 0) / songs.sizes
    of_tunes = np.column_stack([shared, aligned, *np.sort(evenness[np.array(pairs)], axis=0), scale])
    return PairEvidence(pairs, aligned[:, 0], of_tunes, search.shared_words(pairs))


class PairSearch:
    def __init__(self, songs: Collection, weights: Weights) -> None:
        self.songs = songs
        self.aligner = Aligner(songs, weights)
        self.patterns = [_vectors(PatternIndex(songs, kind)) for kind in (*KINDS.values(), *OCTAVE_FREE)]
        self.words = _vectors(PatternIndex(songs, letters))
        rough = weights["rough"]
        self.shares = np.append(rough, np.full(len(OCTAVE_FREE), _OCTAVE_FREE_SHARE * rough.mean()))

    def shortlist(self) -> tuple[Pairs, Floats]:
        """The pairs that are worth aligning, with their `shared_patterns`."""
        count = len(self.songs.sizes)
        weighted = [
            vectors * np.sqrt(share) for vectors, share in zip(self.patterns, self.shares, strict=True)
        ]
        song, other = _nearest(sparse.hstack(weighted, "csr", np.float32), _PROPOSED)
        by_words = _nearest(self.words, NEIGHBOURS_BY_WORDS)
        ends = np.hstack([(song, other), by_words])
        keys, pair = np.unique(ends.min(axis=0) * count + ends.max(axis=0), return_inverse=True)
        shared = self.shared_patterns(Pairs(*np.divmod(keys, count)))
        rough = (shared @ self.shares)[pair[: len(song)]]
        kept = np.union1d(pair[: len(song)][ranks(song, rough) < NEIGHBOURS], pair[len(song) :])
        return Pairs(*np.divmod(keys[kept], count)), shared[kept]

    def shared_patterns(self, pairs: Pairs) -> Floats:
        """A row for each pair, with the root of its cosine for each kind of pattern."""
        return np.sqrt(np.column_stack([_cosines(vectors, pairs) for vectors in self.patterns]))

    def shared_words(self, pairs: Pairs) -> Floats:
        """Whether both songs have words, and the root of their cosine."""
        has_words = np.diff(self.words.indptr) > 0
        both = has_words[pairs.first] & has_words[pairs.second]
        return np.column_stack([both, np.sqrt(_cosines(self.words, pairs))])

    def alignments(self, pairs: Pairs) -> Floats:
        """A row for each pair. First is its score as a share of what the better song scores with itself."""
        sizes = self.songs.sizes
        bounds = np.searchsorted(pairs.first, np.arange(len(sizes) + 1)).tolist()
        found: list[Floats] = [np.zeros((1 + len(_OPENINGS), 0))]
        for song in progress(range(len(sizes)), "song"):
            start, stop = bounds[song : song + 2]
            for first, last in pairwise([*range(start, stop, _ALIGNED_AT_ONCE), stop]):
                found.append(self._align(song, pairs.second[first:last]))
        score, *openings = np.hstack(found)
        shorter, longer = np.sort(sizes[np.array(pairs)], axis=0)
        least, most = np.sort(np.maximum(self.aligner.with_themselves(), 1)[np.array(pairs)], axis=0)
        # Against the shorter song, a refrain or a repeat that only the longer has costs nothing.
        shares = [score / size for size in (most, least, shorter, longer, np.sqrt(shorter * longer))]
        return np.column_stack([*shares, *np.log([shorter, longer, 1 + score]), *openings])

    def _align(self, song: int, others: Integers) -> Floats:
        """The second transposition is tried only where the first makes the tonics differ."""
        first, second = self.aligner.transpositions(song, others)
        again = np.flatnonzero(first % 12)
        table = self.aligner.fill(
            song, np.append(others, others[again]), np.append(first, second[again])[None]
        )
        found, retried = np.split(_read_table(table), [len(others)], axis=1)
        found[:, again] = np.where(retried[0] > found[0, again], retried, found[:, again])
        return found


def common_notes(songs: Collection, pairs: Pairs) -> Floats:
    """The share of the shorter tune whose steps are in the other, in order, under the best transposition."""
    steps = [(tune.notes[1] % 7).tolist() for tune in songs.tunes]
    places = [
        [sum(1 << n for n, step in enumerate(own) if step == each) for each in range(7)] for own in steps
    ]
    counts = np.bincount(songs.song * 7 + songs.step % 7, minlength=7 * len(steps)).reshape(-1, 7)
    fits = [np.minimum(np.roll(counts[pairs.first], -n, 1), counts[pairs.second]).sum(1) for n in range(7)]
    shares = []
    for first, second, best in zip(*(each.tolist() for each in (*pairs, np.argmax(fits, 0))), strict=True):
        size, other = len(steps[first]), steps[second]
        common = max(_longest_common(places[first][n:] + places[first][:n], size, other) for n in {0, best})
        shares.append(common / min(size, len(other)))
    return np.array(shares)


def _longest_common(places: list[int], size: int, other: list[int]) -> int:
    """The length of the longest common subsequence, with a bit for each note of the first tune.

    >>> _longest_common([0b101, 0b010], 3, [1, 1, 0])
    2
    """
    row = whole = (1 << size) - 1
    for step in other:
        matched = row & places[step]
        row = (row + matched | row - matched) & whole
    return size - row.bit_count()


def ranks(song: Integers, values: Floats) -> Integers:
    """The rank of each value among those of its song, from 0 for the highest."""
    order = np.lexsort((-values, song))
    found = np.empty_like(order)
    found[order] = np.arange(len(order)) - np.searchsorted(song[order], song[order])
    return found


def _vectors(index: PatternIndex) -> sparse.csr_array:
    """A row for each song, and a column for each pattern."""
    shape = index.count, len(index.bounds) - 1
    return sparse.csc_array((index.weight, index.song, index.bounds.astype(np.int32)), shape).tocsr()


def _nearest(vectors: sparse.csr_array, count: int) -> Integers:
    """Two rows: songs, and those with which they share most. A pattern lists where it weighs most."""
    holders = vectors.T.tocsr()
    for pattern in np.flatnonzero(np.diff(holders.indptr) > _MOST_HOLDERS):
        weights = holders.data[holders.indptr[pattern] : holders.indptr[pattern + 1]]
        weights[np.argpartition(-weights, _MOST_HOLDERS)[_MOST_HOLDERS:]] = 0
    holders.eliminate_zeros()
    found = []
    for start in range(0, vectors.shape[0], _SONGS_AT_ONCE):
        block = vectors[start : start + _SONGS_AT_ONCE] @ holders
        for song, (first, stop) in enumerate(pairwise(block.indptr), start):
            others, shared = block.indices[first:stop], block.data[first:stop]
            if len(others) > count + 1:
                others = others[np.argpartition(-shared, count + 1)[: count + 1]]
            found.append(others[others != song])
    songs = np.repeat(np.arange(len(found)), [len(others) for others in found])
    return np.array([songs, np.concatenate(found)], np.int64)


def _cosines(vectors: sparse.csr_array, pairs: Pairs) -> Floats:
    cosines = np.zeros(len(pairs.first), np.float32)
    for start in range(0, len(cosines), _PAIRS_AT_ONCE):
        some = slice(start, start + _PAIRS_AT_ONCE)
        cosines[some] = vectors[pairs.first[some]].multiply(vectors[pairs.second[some]]).sum(axis=1)
    return cosines


def _read_table(table: Table) -> Floats:
    """A column for each candidate: its score, and those of the two songs' openings."""
    scores, sizes = table.scores[:, 0], np.diff(table.starts, append=len(table.notes)) - 1
    openings = [
        scores[min(notes, len(scores) - 1), table.starts + np.minimum(notes, sizes)] / (notes * SCALE)
        for notes in _OPENINGS
    ]
    return np.array([table.best(), *openings])
