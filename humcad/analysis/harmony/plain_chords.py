"""Where the notes leave no doubt about a chord, they overrule the network.

It learned from real music, in which notes are often foreign or implied, and would otherwise read `iii`
as `Ib`, or an Italian sixth as a German one, in the block chords of a hymn or an exercise.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np

from humcad.analysis.harmony.chords import Chord
from humcad.analysis.harmony.classes import CHORDS, FORMS
from humcad.analysis.harmony.features import OfPitch
from humcad.analysis.harmony.frames import Frames
from humcad.models.arrays import Array
from humcad.models.layers import turn
from humcad.theory.chords import AUGMENTED_SIXTHS, MAJOR, MINOR, MINOR_SEVENTH

_CHORDAL_SHARE = 0.8
_BITS = 1 << np.arange(12)


def is_chordal(frames: Frames) -> bool:
    """Whether three or more pitch classes sound nearly throughout, as in a hymn."""
    return bool((frames.pitches[:, :, OfPitch.AT_START].sum(1) >= 3).mean() >= _CHORDAL_SHARE)


def block_frames(frames: Frames) -> Array:
    """In chordal writing, the frames in which all notes are struck together and none follows."""
    pitches = frames.pitches
    together = (pitches[:, :, OfPitch.STRUCK] == pitches[:, :, OfPitch.AT_START]) & (
        pitches[:, :, OfPitch.STRUCK_LATER] == 0
    )
    blocks: Array = together.all(1) & is_chordal(frames)
    return blocks


@cache
def _classes_by_notes() -> dict[tuple[int, int], list[int]]:
    """(pitch classes as bits, bass), counted from the tonic, to the chord classes that have just those."""
    found: dict[tuple[int, int], list[int]] = {}
    for number in range(CHORDS):
        root, form = divmod(number, len(FORMS))
        numeral = FORMS[form]._replace(root=root)
        classes = found.setdefault((sum(1 << tone % 12 for tone in numeral.tones), numeral.bass % 12), [])
        classes.append(number)
        # An Italian sixth sounds like a dominant seventh without its fifth, and a six-four may count as V.
        if numeral.named == "Lt":
            classes.append(root * len(FORMS) + FORMS.index(FORMS[0]._replace(seventh=MINOR_SEVENTH)))
        if not root and numeral.inversion == 2 and numeral.triad in (MAJOR, MINOR) and not numeral.seventh:
            classes.append(len(FORMS))
    return found


def bind_block_chords(frames: Frames, tonic: Array, logits: Array) -> list[int]:
    """Leave each whole chord among block chords only the classes that have its notes and its bass.

    Returns the frames so bound.
    """
    blocks = block_frames(frames)
    amid = blocks & np.append(blocks[1:], True) & np.append(True, blocks[:-1]) & (frames.worth >= 1)
    chosen = np.flatnonzero(amid)
    sounding = turn(frames.pitches[:, :, [OfPitch.AT_START, OfPitch.BASS]][chosen], tonic[chosen])
    notes, basses = (sounding[:, :, 0] > 0) @ _BITS, sounding[:, :, 1].argmax(1)
    bound = []
    for frame, bits, bass in zip(chosen.tolist(), notes.tolist(), basses.tolist(), strict=True):
        if classes := _classes_by_notes().get((bits, bass)):
            kept = logits[frame, classes]
            logits[frame] = -np.inf
            logits[frame, classes] = kept
            bound.append(frame)
    return bound


def with_sounding_sixths(frames: Frames, chords: Sequence[Chord]) -> list[Chord]:
    """An augmented sixth whose own fourth note never sounds is named after the notes that do."""
    named = []
    for chord in chords:
        if chord.numeral and chord.numeral.named:
            first, stop = np.searchsorted(frames.tick, (chord.start, chord.end))
            sounding = frames.pitches[first:stop, :, OfPitch.SOUNDING].sum(0) > 0
            whole = [
                name
                for name in (chord.numeral.named, "Gn", "Fr", "Lt")
                if sounding[(np.array(AUGMENTED_SIXTHS[name]) + chord.key.tonic - frames.origin) % 12].all()
            ]
            if whole:
                chord = chord._replace(numeral=chord.numeral._replace(named=whole[0]))
        named.append(chord)
    return named
