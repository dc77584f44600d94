"""The home key of a piece that does not name it."""

from collections import Counter

from humcad.score.notes import NoteTable
from humcad.theory.keys import Key, best_fitting_key


def estimate_home_key(notes: NoteTable, sharps: int | None) -> Key:
    """The major or minor key of the signature, if there is one and the notes bear it out.

    Its tonic must be the last bass note, the tonic that best fits the time spent on each pitch, or the first
    bass note, in that order. Otherwise the best fit counts.
    """
    weights: Counter[int] = Counter()
    for fifths, onset, end in zip(notes.fifths, notes.onset, notes.end, strict=True):
        weights[fifths] += end - onset
    fitting = best_fitting_key(weights)
    if sharps is None or not weights:
        return fitting
    every = range(len(notes.event))
    last = min(every, key=lambda n: (-notes.end[n], notes.midi[n]))
    first = min(every, key=lambda n: (notes.onset[n], notes.midi[n]))
    keys = {sharps: Key(sharps, "major"), sharps + 3: Key(sharps + 3, "minor")}
    tonics = (notes.fifths[last], fitting.tonic, notes.fifths[first])
    return next((keys[tonic] for tonic in tonics if tonic in keys), fitting)
