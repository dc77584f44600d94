"""Array operations over songs that lie end to end in one array, and never reach across a song's edge."""

from typing import NamedTuple

import numpy as np

from humcad.analysis.phrases.cues import Column

_SCRAMBLE = np.int64(0x2545F4914F6CDD1D)


class Groups(NamedTuple):
    """A division of the notes. Group `n` is `order[starts[n]:starts[n + 1]]`."""

    order: Column
    starts: Column
    of_note: Column
    size_of_note: Column

    @property
    def others(self) -> Column:
        """How many other notes share each note's group, but at least 1."""
        return np.maximum(self.size_of_note - 1, 1, dtype=np.float32)

    def sums(self, values: Column) -> Column:
        """Each group's sum of float32 rows of even width, which as complex numbers are half the work."""
        rows = values.take(self.order, axis=0).view(np.complex64)
        return np.add.reduceat(rows, self.starts).view(np.float32)


def group_by(keys: Column) -> Groups:
    order = keys.argsort()
    in_order = keys[order]
    opens = np.ones(len(keys), bool)
    opens[1:] = in_order[1:] != in_order[:-1]
    of_note = np.empty(len(keys), np.intp)
    of_note[order] = opens.cumsum() - 1
    return Groups(order, opens.nonzero()[0], of_note, np.bincount(of_note)[of_note])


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
        self._outside: dict[int, Column] = {}

    def shift(self, values: Column, by: int, beyond: Column | float) -> Column:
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
        return np.add.reduceat(values, self.starts, dtype=np.float64)[self.song]

    def mean(self, values: Column) -> Column:
        return self.total(values) / self.lengths[self.song]

    def median(self, values: Column) -> Column:
        return values[np.lexsort((values, self.song))[(self.first + self.last) // 2]]

    def running_count(self, flags: Column) -> Column:
        """How many of the song's notes are flagged, up to and including each."""
        count = flags.cumsum()
        return count - (count - flags)[self.first]

    def latest(self, flags: Column) -> Column:
        """The last flagged note at or before each, else the song's first note."""
        return np.maximum.accumulate(np.where(flags, self.note, self.first))

    def groups(self, keys: Column) -> Groups:
        """The notes of one song that have the same key."""
        return group_by(self.song << 40 | combine(keys, keys) & (1 << 40) - 1)

    def links(self, places: Column, distances: list[Column | int]) -> list[Column]:
        """For each distance, the note that lies exactly so much later and the one so much earlier.

        `places` do not fall within a song. Of several notes in one place the last counts. -1 is no note.
        """
        keys = (self.song << 44) + places
        counts = np.append(keys[1:] != keys[:-1], True)
        links = []
        for distance in distances:
            wanted = keys + distance
            later = keys.searchsorted(wanted, "right") - 1
            sources = (counts & (keys[later] == wanted)).nonzero()[0]
            forward, backward = np.full((2, len(keys)), -1)
            forward[sources] = later[sources]
            backward[later[sources]] = sources
            links += [forward, backward]
        return links
