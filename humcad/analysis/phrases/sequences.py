"""Array operations over songs that lie end to end in one array, and never reach across a song's edge."""

from typing import NamedTuple

import numpy as np

from humcad.analysis.phrases.cues import Column
from humcad.models.arrays import Floats

_SCRAMBLE = np.int64(0x2545F4914F6CDD1D)
_SALT = np.int64(0x61C8864680B583EB)


class Groups(NamedTuple):
    """A division of the notes. Group `n` is `order[starts[n]:starts[n + 1]]`."""

    order: Column
    starts: Column
    of_note: Column
    size_of_note: Column


def group_sums(rows: Floats, group: Column, count: int) -> Floats:
    """Each group's sum of rows of even width, which as complex numbers are half the work."""
    pairs = np.ascontiguousarray(rows).view(np.complex64)
    sums = np.zeros((count, pairs.shape[1]), np.complex64)
    for total, column in zip(sums.T, pairs.T, strict=True):
        np.add.at(total, group, column)
    return sums.view(np.float32)


def group_by(keys: Column) -> Groups:
    order = keys.argsort()
    return _runs(order, keys[order])


def _runs(order: Column, sorted_keys: Column) -> Groups:
    opens = np.ones(len(order) + 1, bool)
    np.not_equal(sorted_keys[1:], sorted_keys[:-1], out=opens[1:-1])
    bounds = opens.nonzero()[0]
    of_note = np.empty(len(order), np.intp)
    of_note[order] = opens[:-1].cumsum() - 1
    return Groups(order, bounds[:-1], of_note, (bounds[1:] - bounds[:-1]).take(of_note))


def combine(left: Column, right: Column) -> Column:
    """A hash of two integer columns."""
    mixed = (left + 1) * _SCRAMBLE
    return (mixed ^ (mixed >> 29)) + right


class Songs:
    """
    song         each note's song
    first, last  the first and last note of each note's song
    unique       a key that no other note has
    """

    def __init__(self, lengths: Column) -> None:
        self.lengths = lengths
        self.starts = lengths.cumsum() - lengths
        self.song = np.arange(len(lengths)).repeat(lengths)
        self.note = np.arange(len(self.song))
        self.unique = self.note + (1 << 62)
        self.first = self.starts[self.song]
        self.last = self.first + lengths[self.song] - 1
        self._salt = self.song * _SALT
        self._outside: dict[int, Column] = {}
        self._taps: dict[int, Column] = {}

    def shift(self, values: Column, by: int, beyond: "Column | float") -> Column:
        """The value `by` notes later, or `beyond` where the song has no such note."""
        if by not in self._outside:
            self._outside[by] = (
                self.note + by > self.last if by > 0 else self.note + by < self.first
            ).nonzero()[0]
        outside = self._outside[by]
        shifted = np.concatenate([values[by:], values[:by]], dtype=np.result_type(values, beyond))
        shifted[outside] = beyond[outside] if isinstance(beyond, np.ndarray) else beyond
        return shifted

    def total(self, values: Column) -> Column:
        return np.add.reduceat(values, self.starts, dtype=np.float64).repeat(self.lengths)

    def mean(self, values: Column) -> Column:
        return (np.add.reduceat(values, self.starts, dtype=np.float64) / self.lengths).repeat(self.lengths)

    def mean_rows(self, rows: Floats) -> Floats:
        """One row for each song."""
        sums: Floats = np.add.reduceat(rows, self.starts)
        sums /= self.lengths[:, None]
        return sums

    def median(self, values: Column) -> Column:
        return values[np.lexsort((values, self.song))[(self.first + self.last) // 2]]

    def running_count(self, flags: Column) -> Column:
        """How many of the song's notes are flagged, up to and including each."""
        count = flags.cumsum()
        return count - (count - flags)[self.first]

    def latest(self, flags: Column) -> Column:
        """The last flagged note at or before each, else the song's first note."""
        return np.maximum.accumulate(np.where(flags, self.note, self.first))

    def earliest(self, flags: Column) -> Column:
        """The first flagged note at or after each, else the song's last note."""
        return np.minimum.accumulate(np.where(flags, self.note, self.last)[::-1])[::-1]

    def taps(self, layer: int) -> Column:
        """The three notes that a convolution reads for each. Each layer reaches twice as far."""
        if layer not in self._taps:
            before, after = (self.shift(self.note, way << layer, -1) for way in (-1, 1))
            self._taps[layer] = np.column_stack([before, self.note, after])
        return self._taps[layer]

    def groups(self, keys: Column, among: "Column | None" = None) -> Groups:
        """The notes of one song that have the same key. A note that is not `among` those flagged is alone."""
        if among is not None:
            if not among.any():
                return Groups(self.note, self.note, self.note, np.ones_like(self.note))
            keys = np.where(among, keys, self.unique)
        # With each note's number in the low bits of its hash, a sort does the work of the slower argsort.
        bits = len(keys).bit_length()
        packed = (keys + self._salt) * _SCRAMBLE >> bits << bits | self.note
        packed.sort()
        return _runs(packed & (1 << bits) - 1, packed >> bits)

    def links(self, places: Column, distance: "Column | int") -> tuple[Column, Column]:
        """The note that lies exactly so much later, and the one so much earlier.

        `places` do not fall within a song. Of several notes in one place the last counts. -1 is no note.
        """
        keys = (self.song << 44) + places
        wanted = keys + distance
        later = keys.searchsorted(wanted, "right") - 1
        found = keys[later] == wanted
        found[:-1] &= keys[1:] != keys[:-1]
        sources = found.nonzero()[0]
        forward, backward = np.full((2, len(keys)), -1)
        forward[sources] = later[sources]
        backward[later[sources]] = sources
        return forward, backward
