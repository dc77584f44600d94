"""Local alignment of one song with many at once, with learned scores.

Two notes score by their distance in pitch, given their metric weights and whether they close a phrase, and
by their lengths, intervals and places in phrase and song. Pairs in a row earn a bonus. Each
song is tried in two transpositions. All candidates lie end to end in one row of the table, each after a
column of its own that starts it afresh.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from humcad.analysis.catalogue.patterns import spans
from humcad.analysis.catalogue.tunes import Collection
from humcad.models.arrays import Integers

Weights = Mapping[str, NDArray[np.float32]]

ROLES = 10  # five metric classes, on a cadence or not
REACH = 24  # semitones either side of the tonic that are told apart
# The class of each distance in semitones: same, semitone, tone, third, further, octave.
DISTANCES = np.array([0, 1, 2, 3, 3, 4, 4, 4, 4, 4, 4, 4, 5] + [4] * (3 * REACH - 12))
_DIFFERENCES = 2 * len(DISTANCES) - 1
SCALE = 256  # scores are whole numbers, so that their sums are exact
SKIP = 5  # the cost of skipping a note, in 256ths
_WINDOWS = np.arange(2 * REACH + 1)[:, None] + np.arange(25)  # a pitch profile under each shift
_SONG_APART = 1 << 21  # more than any song can score or skip


def note_classes(songs: Collection) -> tuple[NDArray[np.uint8], int]:
    """For each quality but pitch, the class of each note, numbered on through all qualities; their count."""
    size = songs.sizes[songs.song]
    late = np.where(songs.place == size - 1, 9, 1 + 8 * songs.place // size)
    opening = np.where(songs.in_phrase < 2, songs.in_phrase, 2 + (songs.in_phrase > songs.to_cadence))
    qualities = [
        (songs.metric + 5 * songs.closes, ROLES),
        (np.clip(songs.leap, -4, 4) + 4, 9),
        (np.clip(np.roll(songs.leap, -1), -4, 4) + 4, 9),
        (np.clip((songs.log_length + 1) // 3, -3, 4) + 3, 8),
        (songs.slowing + 2, 5),
        (songs.step % 7, 7),
        (np.where(songs.place == 0, 0, late), 10),
        (np.where(songs.to_cadence < 2, 4 + songs.to_cadence, opening), 6),
        (np.minimum(songs.phrase, 5), 6),
    ]
    firsts = np.cumsum([0] + [count for _, count in qualities])
    classes = [
        (values + first).astype(np.uint8) for (values, _), first in zip(qualities, firsts, strict=False)
    ]
    return np.array(classes), int(firsts[-1])


class Table(NamedTuple):
    """A filled table. Axes: the song's notes after a row of zeros, the transposition, the columns."""

    scores: NDArray[np.int32]
    paired: NDArray[np.int32]  # the best score that ends by pairing the cell's two notes
    streak: int  # the bonus for a pair that follows a pair
    starts: Integers  # each candidate's fresh column
    notes: Integers  # the note of each column
    pitches: Integers  # and its pitch in each transposition

    def best(self) -> NDArray[np.float64]:
        """Each candidate's score."""
        return np.maximum.reduceat(self.scores.max(axis=(0, 1)), self.starts) / SCALE

    def path(self, candidate: int) -> tuple[int, list["Pair"]]:
        """A candidate's better transposition, and the pairs of notes on its best path, in order."""
        start, stop = [*self.starts.tolist(), len(self.notes)][candidate : candidate + 2]
        block = self.scores[:, :, start:stop]
        row, shift, column = map(int, np.unravel_index(block.argmax(), block.shape))
        cells, paired = block[:, shift], self.paired[:, shift, start:stop]
        pairs = []
        in_streak = False
        while in_streak or cells[row, column] > 0:
            if in_streak or cells[row, column] == paired[row, column]:
                row, column = row - 1, column - 1
                in_streak = bool(paired[row, column] + self.streak > cells[row, column])
                pairs.append(Pair(row, column, in_streak))
            elif cells[row, column] == cells[row - 1, column] - SKIP:
                row -= 1
            else:
                column -= 1
        return shift, pairs[::-1]


class Pair(NamedTuple):
    """The places of two notes in their songs, and whether the pair earned the bonus for pairs in a row."""

    own: int
    other: int
    in_streak: bool


class Aligner:
    def __init__(self, songs: Collection, weights: Weights) -> None:
        self.songs = songs
        self.take(weights)
        self.classes, self.class_count = note_classes(songs)
        self.pitch = np.clip(songs.pitch, -REACH, REACH)
        width = 2 * REACH + 1
        time = np.minimum(songs.length, 2)
        profiles = np.bincount(songs.song * width + self.pitch + REACH, time, len(songs.sizes) * width)
        self.profiles = np.sqrt(profiles.reshape(-1, width))

    def take(self, weights: Weights) -> None:
        """Score by these weights from now on."""
        self.pair = np.rint(weights["pair"] * SCALE).astype(np.float32)
        self.streak = int(_whole(weights["streak"])[0])
        by_distance = _whole(weights["pitch"])[:, :, DISTANCES]
        self.by_difference = np.concatenate([by_distance[:, :, :0:-1], by_distance], axis=2).reshape(
            ROLES, -1
        )

    def transpositions(self, song: int, others: Integers) -> Integers:
        """The shift that best fits each other song's pitches to the song's, and a second choice.

        That is the best shift that makes the tonics agree, unless the first already does.
        """
        shifts = np.arange(-12, 13)
        padded = np.concatenate([np.zeros(12), self.profiles[song], np.zeros(12)])
        fits = self.profiles[others] @ padded[_WINDOWS]
        fits = np.round(fits, 6)
        first = fits.argmax(axis=1)
        fits += np.outer(shifts[first] % 12 != 0, shifts % 12 == 0) * fits.max()
        fits[np.arange(len(others)), first] = -1
        return shifts[np.array([first, fits.argmax(axis=1)])]

    def with_themselves(self) -> NDArray[np.float64]:
        """What each song scores when each of its notes is paired with itself."""
        roles = self.classes[0].astype(int)
        scores = self.by_difference[roles, roles * _DIFFERENCES + len(DISTANCES) - 1] + float(self.streak)
        for quality in self.classes:
            scores += self.pair[quality, self.classes].sum(axis=0)
        return np.bincount(self.songs.song, scores, len(self.songs.sizes)) / SCALE

    def fill(self, song: int, others: Integers, shifts: Integers | None = None) -> Table:
        """Align songs that have notes, in each row of `shifts`, or else in both `transpositions`."""
        songs, classes = self.songs, self.classes
        shifts = self.transpositions(song, others) if shifts is None else shifts
        own = np.arange(songs.sizes[song]) + songs.starts[song]
        widths = songs.sizes[others] + 1
        starts = np.cumsum(widths) - widths
        notes = spans(songs.starts[others] - 1, widths)
        pitches = self.pitch[notes] + np.repeat(shifts, widths, axis=1)

        context = (self.pair[classes[:, own]].sum(axis=0) @ self._present(notes).T).astype(np.int32)
        context[:, starts] = -_SONG_APART
        cells = classes[0, notes].astype(int) * _DIFFERENCES + pitches + len(DISTANCES) - 1 - REACH

        # With this ramp added, a running maximum is the best way to skip notes, and stays within a song.
        ramp = (
            SKIP * np.arange(len(notes)) + np.repeat(np.arange(len(others)) * _SONG_APART, widths)
        ).astype(np.int32)
        scores, paired = np.zeros((2, len(own) + 1, len(shifts), len(notes)), np.int32)
        paired[0] = paired[:, :, 0] = -_SONG_APART
        streak, skip, floor = (np.full_like(scores[0], value) for value in (self.streak, SKIP, 0))
        spare, gain = np.empty_like(floor), np.empty_like(floor)
        for row, (role, pitch) in enumerate(
            zip(classes[0, own].tolist(), self.pitch[own].tolist(), strict=True)
        ):
            above, now = scores[row], scores[row + 1]
            self.by_difference[role, REACH - pitch :].take(cells, out=gain, mode="clip")
            gain += context[row]
            np.maximum(np.add(paired[row], streak, out=spare), above, out=spare)
            np.add(spare[:, :-1], gain[:, 1:], out=paired[row + 1, :, 1:])
            np.maximum(np.subtract(above, skip, out=spare), paired[row + 1], out=spare)
            np.maximum(spare, floor, out=spare)
            spare += ramp
            np.maximum.accumulate(spare, axis=1, out=now)
            now -= ramp
        return Table(scores, paired, self.streak, starts, notes, pitches)

    def _present(self, notes: Integers) -> NDArray[np.float32]:
        """A row for each note, with a 1 for each of its classes."""
        present = np.zeros((len(notes), self.class_count), np.float32)
        present[np.arange(len(notes)), self.classes[:, notes]] = 1
        return present


def _whole(values: NDArray[np.float32]) -> NDArray[np.int32]:
    return np.rint(values * SCALE).astype(np.int32)
