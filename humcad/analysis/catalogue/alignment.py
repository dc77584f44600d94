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
from humcad.analysis.catalogue.tunes import Collection, Integers

Weights = Mapping[str, NDArray[np.float32]]

ROLES = 10  # five metric classes, on a cadence or not
REACH = 24  # semitones either side of the tonic that are told apart
# The class of each distance in semitones: same, semitone, tone, third, further, octave.
DISTANCES = np.array([0, 1, 2, 3, 3, 4, 4, 4, 4, 4, 4, 4, 5] + [4] * (3 * REACH - 12))
SCALE = 256  # scores are whole numbers, so that their sums are exact
SKIP = 5  # the cost of skipping a note, in 256ths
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
    starts: Integers  # each candidate's fresh column
    notes: Integers  # the note of each column
    pitches: Integers  # and its pitch in each transposition

    def best(self) -> NDArray[np.float64]:
        """Each candidate's score."""
        return np.maximum.reduceat(self.scores.max(axis=(0, 1)), self.starts) / SCALE


class Aligner:
    def __init__(self, songs: Collection) -> None:
        self.songs = songs
        self.classes, self.class_count = note_classes(songs)
        self.pitch = np.clip(songs.pitch, -REACH, REACH)
        width = 2 * REACH + 1
        time = np.minimum(songs.length, 2)
        profiles = np.bincount(songs.song * width + self.pitch + REACH, time, len(songs.sizes) * width)
        self.profiles = np.sqrt(profiles.reshape(-1, width))

    def transpositions(self, song: int, others: Integers) -> Integers:
        """The shift that best fits each other song's pitches to the song's, and a second choice.

        That is the best shift that makes the tonics agree, unless the first already does.
        """
        shifts = np.arange(-12, 13)
        padded = np.pad(self.profiles[song], 12)
        fits = self.profiles[others] @ np.lib.stride_tricks.sliding_window_view(padded, 2 * REACH + 1).T
        fits = np.round(fits, 6)
        first = fits.argmax(axis=1)
        fits += np.outer(shifts[first] % 12 != 0, shifts % 12 == 0) * fits.max()
        fits[np.arange(len(others)), first] = -1
        return shifts[np.array([first, fits.argmax(axis=1)])]

    def fill(self, song: int, others: Integers, weights: Weights) -> Table:
        """Align songs that have notes."""
        songs, classes = self.songs, self.classes
        own = np.arange(songs.sizes[song]) + songs.starts[song]
        widths = songs.sizes[others] + 1
        starts = np.cumsum(widths) - widths
        notes = spans(songs.starts[others] - 1, widths)
        pitches = self.pitch[notes] + np.repeat(self.transpositions(song, others), widths, axis=1)

        present = np.zeros((self.class_count, len(notes)), np.float32)
        present[classes[:, notes], np.arange(len(notes))] = 1
        context = (np.rint(weights["pair"] * SCALE)[classes[:, own]].sum(axis=0) @ present).astype(np.int32)
        context[:, starts] = -_SONG_APART
        by_distance = _whole(weights["pitch"])[:, :, DISTANCES]
        by_difference = np.concatenate([by_distance[:, :, :0:-1], by_distance], axis=2)
        cells = classes[0, notes].astype(int) * by_difference.shape[2] + pitches + len(DISTANCES) - 1 - REACH

        # With this ramp added, a running maximum is the best way to skip notes, and stays within a song.
        ramp = (
            SKIP * np.arange(len(notes)) + np.repeat(np.arange(len(others)) * _SONG_APART, widths)
        ).astype(np.int32)
        scores, paired = np.zeros((2, len(own) + 1, 2, len(notes)), np.int32)
        paired[0] = paired[:, :, 0] = -_SONG_APART
        streak = _whole(weights["streak"])
        for row, note in enumerate(own):
            above, now = scores[row], scores[row + 1]
            gain = by_difference[classes[0, note]].ravel()[REACH - self.pitch[note] :].take(cells)
            gain += context[row]
            np.add(np.maximum(above, paired[row] + streak)[:, :-1], gain[:, 1:], out=paired[row + 1, :, 1:])
            np.maximum(paired[row + 1], above - SKIP, out=now)
            np.maximum(now, 0, out=now)
            now += ramp
            np.maximum.accumulate(now, axis=1, out=now)
            now -= ramp
        return Table(scores, paired, starts, notes, pitches)


def _whole(values: NDArray[np.float32]) -> NDArray[np.int32]:
    return np.rint(values * SCALE).astype(np.int32)
