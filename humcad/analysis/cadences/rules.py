"""Which types of cadence a progression can be.

The network says where a phrase ends and prefers a type, but the chords have the last word, so that a
cadence never contradicts its `**harm`.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import islice

from humcad.analysis.harmony.chords import Chord, heard_before
from humcad.theory.cadences import possible_types
from humcad.theory.chords import DOMINANT
from humcad.theory.keys import Key
from humcad.theory.numerals import Numeral

_MOST_CHORDS_BACK = 6


def approach(chords: Sequence[Chord], final: int) -> list[int]:
    """The indices from the last chord with another root up to `final`; only that, where there is none."""
    root, way = chords[final].root, [final]
    for index in islice(heard_before(chords, final), 0 if root is None else _MOST_CHORDS_BACK):
        way.insert(0, index)
        if chords[index].root not in (root, None):
            return way
    return [final]


def types_at(chords: Sequence[Chord], final: int, root_on_top: bool) -> list[str]:
    """The types that fit an arrival on `chords[final]`, the textbook one first."""
    way = [chords[index] for index in approach(chords, final)]
    before, last = way[0], way[-1]
    if before is last or not before.numeral or not last.numeral:
        return []
    # After `V Ib I` the root position comes too late for a perfect cadence.
    direct = not any(chord.numeral and chord.numeral.inversion for chord in way[1:-1])
    return list(_types(before.key, before.numeral, last.key, last.numeral, root_on_top and direct))


@lru_cache(maxsize=4096)
def _types(key: Key, before: Numeral, last_key: Key, last: Numeral, root_on_top: bool) -> list[str]:
    first = before._replace(root=before.root + key.tonic - last_key.tonic)
    if before.root == DOMINANT:
        first = first._replace(target=key)  # a dominant stays one, though the key changes
    return possible_types(first, last, root_on_top)


def own_key(kind: str, before: Chord, last: Chord) -> Key:
    """The key in which two chords make a cadence of this type; where they make none, that of the last."""
    if not before.numeral or not last.numeral:
        return last.key
    if kind == "HC":
        tonic = last.tones[0] - DOMINANT if last.numeral.local_root == DOMINANT else last.key.tonic
    elif kind in ("DC", "EC"):
        tonic = before.tones[0] - DOMINANT if before.numeral.local_root == DOMINANT else last.key.tonic
    else:
        resolves = "IAC" in _types(before.key, before.numeral, last.key, last.numeral, True)
        tonic = last.tones[0] if kind == "PC" or resolves else last.key.tonic
    # A major chord closes a minor key too, so the chord's own third comes last.
    keys = (last.key, before.key, last.local_key, before.local_key)
    mode = "minor" if last.numeral.triad[0] < 0 else "major"
    return next((key for key in keys if (key.tonic - tonic) % 12 == 0), Key(tonic, mode))
