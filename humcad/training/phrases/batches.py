"""The stream of batches from which the phrase network learns."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from humcad.analysis.phrases.cues import Column
from humcad.analysis.phrases.evidence import gather_evidence
from humcad.analysis.phrases.network import Inputs, prepare
from humcad.analysis.phrases.readings import Readings, Windows, batch_of, by_size, windows_of
from humcad.analysis.phrases.sequences import Songs
from humcad.models.lstm import Floats
from humcad.progress import progress
from humcad.training.phrases.masking import mask_cues, random_masks

NOTES_A_STEP = 3000


class TrainingSet(NamedTuple):
    """`labels` has each note's chance to end a phrase, and `shares` how often an epoch shows each melody."""

    readings: Readings
    labels: Column
    shares: Column

    @property
    def steps_per_epoch(self) -> float:
        return max(1, float(self._reading_shares() @ self.readings.lengths) / NOTES_A_STEP)

    def batches(
        self, epochs: float, vocabulary: Column, random: np.random.Generator, masked: float = 1
    ) -> Iterator[tuple[float, Inputs, Floats]]:
        """The share of the work that is done, the inputs and the labels. `masked` songs may lose cues."""
        windows = windows_of(self.readings)
        share = self._reading_shares()[windows.reading] * min(epochs, 1)
        steps = [step for _ in range(max(round(epochs), 1)) for step in _epoch(windows, share, random)]
        for number, chosen in enumerate(progress(steps, "step")):
            notes, lyrics, lengths, note = batch_of(self.readings, windows, chosen)
            songs = Songs(lengths)
            masks = random_masks(songs, self.labels[note], random, masked)
            inputs = prepare(*mask_cues(notes, lyrics, songs, masks), lengths, vocabulary)
            inputs.word[masks.vocabulary] = 0
            yield number / len(steps), inputs, self.labels[note].astype(np.float32)

    def profiles(self, random: np.random.Generator, most: int = 3000) -> Column:
        """Of the songs that have weight, or of a sample of them."""
        windows, found = windows_of(self.readings), []
        first_verses = np.diff(self.readings.melody, prepend=-1) > 0
        counted = (first_verses & (self._reading_shares() > 0))[windows.reading].nonzero()[0]
        for chosen in by_size(windows, random.permutation(counted)[:most], 10 * NOTES_A_STEP):
            notes, lyrics, lengths, _ = batch_of(self.readings, windows, chosen)
            found.append(gather_evidence(notes, lyrics, Songs(lengths)).profiles(Songs(lengths)))
        return np.concatenate(found)

    def _reading_shares(self) -> Column:
        melody = self.readings.melody
        return (self.shares / np.bincount(melody, minlength=len(self.shares)).clip(1))[melody]


def _epoch(windows: Windows, share: Column, random: np.random.Generator) -> list[Column]:
    """Batches of windows of about one length, since a step takes as long as its longest."""
    shown = np.arange(len(share)).repeat((share + random.random(len(share))).astype(np.intp))
    order = shown[np.argsort(windows.lengths[shown] * random.uniform(0.75, 1.25, len(shown)))]
    batches = [batch for batch in by_size(windows, order, NOTES_A_STEP) if len(batch)]
    return [batches[number] for number in random.permutation(len(batches))]
