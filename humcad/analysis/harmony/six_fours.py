"""The cadential six-four as a chord of its own, where an analysis has counted it as part of V."""

from collections.abc import Sequence

import numpy as np

from humcad.analysis.harmony.chords import Chord
from humcad.analysis.harmony.features import OfPitch
from humcad.analysis.harmony.frames import Frames
from humcad.models.arrays import Array
from humcad.theory.chords import DOMINANT, MAJOR, MINOR, MINOR_SEVENTH
from humcad.theory.numerals import Numeral

_DOMINANTS = (Numeral(DOMINANT), Numeral(DOMINANT, seventh=MINOR_SEVENTH))


def with_cadential_six_fours(frames: Frames, chords: Sequence[Chord]) -> list[Chord]:
    bounds = np.searchsorted(frames.tick, [*(chord.start for chord in chords), chords[-1].end]).tolist()
    spelt = []
    for chord, first, stop in zip(chords, bounds, bounds[1:], strict=False):
        if chord.numeral in _DOMINANTS and stop > first:
            pitches = np.roll(frames.pitches[first:stop], frames.origin - chord.key.tonic, axis=1)
            found = _six_four(pitches, frames.beats[first:stop], frames.length[first:stop])
            if found:
                count, triad = found
                end = int(frames.tick[first + count]) if first + count < stop else chord.end
                spelt.append(chord._replace(end=end, numeral=Numeral(0, triad, inversion=2)))
                chord = chord._replace(
                    start=end, after=None, line=int(frames.line[min(first + count, stop - 1)])
                )
        if chord.end > chord.start:
            spelt.append(chord)
    return spelt


def _six_four(pitches: Array, beats: Array, length: Array) -> tuple[int, tuple[int, int]] | None:
    """How many frames open with the tonic triad over the dominant, and that triad. Pitch 0 is the tonic."""
    sounding = pitches[:, :, OfPitch.SOUNDING].astype(float)
    surplus = (sounding[:, [0, 4, 9]].sum(1) - sounding[:, [2, 5, 11]].sum(1)) * length
    # It resolves on a beat if it lasts that long, and where the tonic's notes have gained most.
    resolves = np.append((beats[1:] % 1 == 0) | (beats[1:] - beats[0] < 1), True)
    count = int(np.argmax(np.cumsum(surplus) * resolves)) + 1
    time = length[:count].sum()
    shares = length[:count] @ sounding[:count] / max(time, 1e-6)
    third = max(shares[4], shares[9])
    tonic_triad = min(shares[0], third) >= 0.2 and shares[0] + third > 2.5 * shares[[2, 5, 11]].sum()
    if time < 0.5 or not tonic_triad or not pitches[0, 1, OfPitch.LOWEST]:
        return None
    return count, MAJOR if shares[4] >= shares[9] else MINOR
