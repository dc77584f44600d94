"""What the search for like songs keeps of each song, and a collection of them as flat arrays.

Nothing here changes when a song is transposed, or its note values are doubled with the meter.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from humcad.score.melody import Melody
from humcad.theory.pitch import from_fifths, midi_number

Integers = NDArray[np.int64]

MOST_NOTES = 500  # a longer melody is compared by its opening
_WEIGHT_CLASSES = {1.0: 0, 0.5: 1, 0.25: 2, None: 4}
_WEAK = 3


class Tune(NamedTuple):
    """One row of `notes` each for semitones and steps above the tonic, metric class and phrase ends.

    `lengths` is the time from each note to the next, in units of the median.
    """

    notes: NDArray[np.int16]
    lengths: NDArray[np.float32]


def read_tune(melody: Melody, ends: Sequence[int]) -> Tune:
    """The tonic is that of the opening key, in the octave nearest to the middle of the melody."""
    midi, step, onset = (values[:MOST_NOTES] for values in (melody.midi, melody.step, melody.onset))
    if not midi:
        return Tune(np.zeros((4, 0), np.int16), np.zeros(0, np.float32))
    tonic_step, alter = from_fifths(melody.key[0].tonic)
    octave = (sorted(step)[len(step) // 2] - tonic_step + 2) // 7
    tonic_midi = midi_number(7 * octave + tonic_step, alter)
    last = set(ends)
    notes = [
        [pitch - tonic_midi for pitch in midi],
        [place - tonic_step - 7 * octave for place in step],
        [_WEIGHT_CLASSES.get(weight, _WEAK) for weight in map(melody.score.beat_strength, onset)],
        [n in last for n in range(len(midi) - 1)] + [True],
    ]
    ticks = [
        stop - start for start, stop in zip(onset, [*onset[1:], melody.end[len(onset) - 1]], strict=True)
    ]
    median = sorted(ticks)[len(ticks) // 2]
    return Tune(np.array(notes, np.int16), np.array([length / median for length in ticks], np.float32))


class Collection:
    """Tunes end to end, with one entry for each note in every array but `sizes` and `starts`."""

    def __init__(self, tunes: Sequence[Tune]) -> None:
        self.sizes: Integers = np.array([len(tune.lengths) for tune in tunes])
        self.starts: Integers = np.cumsum(self.sizes) - self.sizes
        self.song: Integers = np.repeat(np.arange(len(tunes)), self.sizes)
        self.place: Integers = np.arange(len(self.song)) - self.starts[self.song]
        self.pitch, self.step, self.metric, self.closes = np.hstack([tune.notes for tune in tunes]).astype(
            int
        )
        self.length = np.concatenate([tune.lengths for tune in tunes])
        self.leap: Integers = self.step - self.before(self.step)
        # Sixths of a doubling, so that no common ratio of note values lies on the edge of a class.
        self.log_length: Integers = np.rint(6 * np.log2(self.length)).astype(int)
        self.slowing: Integers = np.clip((self.log_length - self.before(self.log_length) + 3) // 6, -2, 2)
        phrase_ends = np.flatnonzero(self.closes)
        phrase = np.cumsum(self.closes) - self.closes
        self.to_cadence: Integers = phrase_ends[phrase] - np.arange(len(phrase))
        self.in_phrase: Integers = np.arange(len(phrase)) - np.append(0, phrase_ends + 1)[phrase]
        self.phrase: Integers = phrase - phrase[self.starts[self.song]]

    def before(self, values: Integers) -> Integers:
        """The value on the note before; a song's first note has its own."""
        return np.where(self.place > 0, np.roll(values, 1), values)
