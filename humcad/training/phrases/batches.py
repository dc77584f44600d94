"""The stream of batches from which the phrase network learns."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from humcad.analysis.phrases.cues import SUNG, Column
from humcad.analysis.phrases.network import Network
from humcad.analysis.phrases.readings import Readings, Windows, batch_of, by_size, windows_of
from humcad.analysis.phrases.sequences import Songs
from humcad.analysis.phrases.stages import Inputs
from humcad.models.arrays import Floats
from humcad.progress import progress
from humcad.training.phrases.masking import mask_cues, random_masks
from humcad.training.phrases.variants import Labelled, varied

NOTES_A_STEP = 3000
# Melodies without words, mostly played tunes, lose cues and are varied less often than songs.
WORDLESS_EXPOSED = 0.7


class Lesson(NamedTuple):
    """`done` is a share of the training. `is_sung` holds of each song, whatever cues it has lost."""

    done: float
    inputs: Inputs
    labels: Floats
    is_sung: Column


class TrainingSet(NamedTuple):
    """`labels` has each note's chance to end a phrase, and `shares` how often an epoch shows each melody."""

    readings: Readings
    labels: Column
    shares: Column

    @property
    def steps_per_epoch(self) -> float:
        return max(1, float(self._reading_shares() @ self.readings.lengths) / NOTES_A_STEP)

    def batches(
        self,
        epochs: float,
        network: Network,
        random: np.random.Generator,
        masked: float = 1,
        vary: bool = False,
    ) -> Iterator[Lesson]:
        """`masked` is the share of songs that may lose cues."""
        windows = windows_of(self.readings)
        share = self._reading_shares()[windows.reading] * min(epochs, 1)
        steps = [step for _ in range(max(round(epochs), 1)) for step in _epoch(windows, share, random)]
        for number, chosen in enumerate(progress(steps, "step")):
            notes, lyrics, lengths, note = batch_of(self.readings, windows, chosen)
            songs, labels = Songs(lengths), self.labels[note]
            has_words = songs.total(lyrics.sung)[songs.starts] > 0
            exposed = random.random(len(lengths)) < np.where(has_words, masked, min(masked, WORDLESS_EXPOSED))
            is_sung = has_words | (notes.voice[songs.starts] == SUNG)
            masks = random_masks(songs, labels, random, exposed[songs.song], has_words)
            melodies = Labelled(*mask_cues(notes, lyrics, songs, masks), songs, labels)
            notes, lyrics, songs, labels = varied(melodies, exposed, random) if vary else melodies
            inputs = network.inputs(notes, lyrics, songs)
            inputs.word[lyrics.suffix == 0] = 0
            yield Lesson(number / len(steps), inputs, labels.astype(np.float32), is_sung)

    def profiles(self, network: Network, random: np.random.Generator, most: int = 3000) -> Column:
        """Of the songs that have weight, or of a sample of them."""
        windows, found = windows_of(self.readings), []
        counted = (self.readings.is_first_verse & (self._reading_shares() > 0))[windows.reading].nonzero()[0]
        for chosen in by_size(windows, random.permutation(counted)[:most], 10 * NOTES_A_STEP):
            notes, lyrics, lengths, _ = batch_of(self.readings, windows, chosen)
            found.append(network.inputs(notes, lyrics, Songs(lengths)).evidence.profiles())
        return np.concatenate(found)

    def _reading_shares(self) -> Column:
        melody = self.readings.melody
        return (self.shares / np.bincount(melody, minlength=len(self.shares)).clip(1))[melody]


def _epoch(windows: Windows, share: Column, random: np.random.Generator) -> list[Column]:
    shown = np.arange(len(share)).repeat((share + random.random(len(share))).astype(np.intp))
    return [batch for batch in by_size(windows, random.permutation(shown), NOTES_A_STEP) if len(batch)]
