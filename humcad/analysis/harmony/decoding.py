"""From the network's classes to spelt keys and numerals."""

from functools import lru_cache

import numpy as np

from humcad.analysis.harmony.classes import FORMS
from humcad.analysis.harmony.frames import Frames
from humcad.models.arrays import Array, changes
from humcad.theory.chords import FLAT_SIXTH, MAJOR, MINOR
from humcad.theory.keys import Key
from humcad.theory.numerals import Numeral, usual_root

# The range of tonics that a key record can name: F double flat to B double sharp.
_FLATTEST_TONIC, _SHARPEST_TONIC = -15, 19


def spell_keys(frames: Frames, classes: Array) -> list[Key]:
    """Each frame's key, its tonic spelt as most of the notes in that stretch suggest."""
    firsts = np.flatnonzero(changes(classes)).tolist()
    keys: list[Key] = []
    for first, stop in zip(firsts, [*firsts[1:], len(classes)], strict=True):
        pitch, minor = divmod(int(classes[first]), 2)
        # The notes of a major key centre about two fifths above its tonic.
        usual = frames.centre[first:stop] - (0 if minor else 2)
        turns = np.sort(np.round((usual - pitch) / 12))
        tonic = frames.origin + pitch + 12 * int(turns[len(turns) // 2])
        while not _FLATTEST_TONIC <= tonic <= _SHARPEST_TONIC:
            tonic -= 12 if tonic > 0 else -12
        keys += [Key(tonic, "minor" if minor else "major")] * (stop - first)
    return keys


@lru_cache(maxsize=4096)
def numeral_of(chord: int, target: int) -> Numeral:
    """The numeral of a chord class and a target class, with its root spelt in the usual way."""
    root, number = divmod(chord, len(FORMS))
    form = FORMS[number]
    if form.named:
        return form._replace(root=FLAT_SIXTH)
    applied_to = None
    if target:
        pitch, minor = divmod(target - 1, 2)
        applied_to = Key(usual_root(pitch, MINOR if minor else MAJOR), "minor" if minor else "major")
    tonic = applied_to.tonic if applied_to else 0
    return form._replace(root=tonic + usual_root(root - tonic, form.triad), target=applied_to)
