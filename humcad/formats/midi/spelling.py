"""Pitch spelling after Meredith's ps13: each nearby note votes as if it were the tonic."""

from collections import Counter
from collections.abc import Sequence

from humcad.theory.keys import MODES, Key, best_fitting_key

_BEFORE, _AFTER = 20, 30


def _spelt(midi: int, lowest: int) -> int:
    """The place of a pitch among the twelve fifths from `lowest` up."""
    return (7 * midi - lowest) % 12 + lowest


def likely_key(weights: Counter[int]) -> Key:
    """From the time spent on each MIDI pitch, and spelt with at most six sharps or five flats."""
    classes: Counter[int] = Counter()
    for midi, weight in weights.items():
        classes[_spelt(midi, 0)] += weight
    return plainest(best_fitting_key(classes))


def plainest(found: Key) -> Key:
    """The key, or its enharmonic twin."""
    return Key((found.tonic - MODES[found.mode] + 5) % 12 - 5 + MODES[found.mode], found.mode)


def spell(pitches: Sequence[int], signatures: Sequence[int]) -> list[int]:
    """The place on the line of fifths of each MIDI pitch, in order of onset, given its key signature.

    >>> spell([69, 71, 72, 68, 69], [0] * 5), spell([63, 65, 67, 68, 70], [-3] * 5)
    ([3, 5, 0, 8, 3], [-3, -1, 1, -4, -2])
    """
    nearby = Counter(midi % 12 for midi in pitches[:_AFTER])
    spelt = []
    for index, (midi, signature) in enumerate(zip(pitches, signatures, strict=True)):
        if index + _AFTER < len(pitches):
            nearby[pitches[index + _AFTER] % 12] += 1
        if index > _BEFORE:
            nearby[pitches[index - _BEFORE - 1] % 12] -= 1
        votes: Counter[int] = Counter()
        for tonic, count in nearby.items():
            # The harmonic chromatic scale runs from five fifths below the tonic to six above.
            votes[_spelt(midi, _spelt(tonic, signature - 3) - 5)] += count
        own = _spelt(midi, signature - 1)
        spelt.append(max(votes, key=lambda place: (votes[place], place == own)))
    return spelt
