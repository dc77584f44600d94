"""Faults in labelled corpora, found by comparing the labels with the notes."""

from collections.abc import Sequence

import numpy as np

from humcad.analysis.harmony.chords import Chord
from humcad.analysis.harmony.features import OfPitch
from humcad.analysis.harmony.frames import Frames
from humcad.models.arrays import Array, changes, window_sums


def credibility(frames: Frames, chords: Sequence[Chord]) -> Array:
    """How far to trust each frame's label, from 0 to 1."""
    index = frames.chord_indices(chords)
    in_chord = np.zeros((len(chords), 12))
    for row, labelled in zip(in_chord, chords, strict=True):
        row[[(tone - frames.origin) % 12 for tone in labelled.tones] or slice(None)] = 1
    sounding = frames.pitches[:, :, OfPitch.SOUNDING].astype(float)
    fit = window_sums((sounding * in_chord[index]).sum(1), 12) / (window_sums(sounding.sum(1), 12) + 1e-6)
    # Where the labels fit few of the notes for bars on end, they have slipped against the score.
    aligned = np.clip((fit - 0.5) / 0.15, 0.02, 1)
    return aligned * _mode_is_credible(chords)[index] * (frames.tick >= chords[0].start)


def _mode_is_credible(chords: Sequence[Chord]) -> Array:
    """For each chord 1, or little in a stretch whose many tonic chords nearly all have the other mode."""
    stretch = np.cumsum(changes(np.array([chord.key.name for chord in chords]))) - 1
    thirds = [
        (numeral.triad[0] < 0) == key.is_minor if numeral and not numeral.root and not numeral.target else -1
        for key, numeral in ((chord.key, chord.numeral) for chord in chords)
    ]
    other, own = (np.bincount(stretch, np.array(thirds) == kind) for kind in (0, 1))
    return np.where(other > 8 + 2 * own, 0.1, 1)[stretch]
