"""The home key of a piece that does not name it."""

from collections import Counter

from humcad.score.notes import NoteTable
from humcad.theory.keys import Key, best_fitting_key


def profile_key(notes: NoteTable) -> Key:
    """The Krumhansl-Schmuckler key, from the time spent on each pitch."""
    weights: Counter[int] = Counter()
    for fifths, onset, end in zip(notes.fifths, notes.onset, notes.end, strict=True):
        weights[fifths] += end - onset
    return best_fitting_key(weights)


def estimate_home_key(notes: NoteTable, sharps: int | None) -> Key:
    """The major or minor key of the signature that the notes bear out, else the profile's key.

    The evidence for a tonic is the last bass note, then the profile, then the first bass note. Where the first
    two agree against the signature, as in modal music, they count.
    """
    fitting = profile_key(notes)
    if sharps is None or not notes.event:
        return fitting
    every = range(len(notes.event))
    last = notes.fifths[min(every, key=lambda n: (-notes.end[n], notes.midi[n]))]
    first = notes.fifths[min(every, key=lambda n: (notes.onset[n], notes.midi[n]))]
    keys = {sharps: Key(sharps, "major"), sharps + 3: Key(sharps + 3, "minor")}
    tonics = (last,) if last == fitting.tonic else (last, fitting.tonic, first)
    return next((keys[tonic] for tonic in tonics if tonic in keys), fitting)
