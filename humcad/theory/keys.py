"""Keys and modes, scale degrees, and the Krumhansl-Schmuckler estimate of a key."""

import re
from collections.abc import Mapping
from functools import lru_cache
from math import fsum, sqrt
from operator import mul
from typing import NamedTuple

from humcad.theory.pitch import LETTERS, pitch_class_name, to_fifths

# How many fifths each mode's signature lies below that of the major key on the same tonic.
MODES = {"major": 0, "minor": 3, "ion": 0, "dor": 2, "phr": 4, "lyd": -1, "mix": 1, "aeo": 3, "loc": 5}
# The notes of each scale, in fifths above its tonic.
SCALES = {
    "major": range(-1, 6),
    "minor": (*range(-4, 4), 5),
    "natural minor": range(-4, 3),
    "harmonic minor": (-4, -3, -1, 0, 1, 2, 5),
    "melodic minor": (*range(-4, 4), 5),
    "dorian": range(-3, 4),
    "phrygian": range(-5, 2),
    "lydian": range(7),
    "mixolydian": range(-2, 5),
    "locrian": range(-6, 1),
    "pentatonic": range(5),
}
_KEY = re.compile(r"\*([a-gA-G])(#{0,2}|-{0,2})n?:(ion|dor|phr|lyd|mix|aeo|loc)?")

# Krumhansl and Kessler's probe-tone ratings, by semitones above the tonic.
_PROFILES = {
    "major": (6.35, 2.23, 3.48, 2.33, 4.38, 4.09, 2.52, 5.19, 2.39, 3.66, 2.29, 2.88),
    "minor": (6.33, 2.68, 3.52, 5.38, 2.60, 3.53, 2.54, 4.75, 3.98, 2.69, 3.34, 3.17),
}


class Key(NamedTuple):
    """`tonic` is a place on the line of fifths, and `mode` one of MODES."""

    tonic: int
    mode: str

    @property
    def is_minor(self) -> bool:
        """Whether the third above the tonic is minor."""
        return MODES[self.mode] > 1

    @property
    def name(self) -> str:
        """As in a key record, without its star: `G:`, `b-:`, `d:dor`."""
        letter = pitch_class_name(self.tonic)
        mode = "" if self.mode in ("major", "minor") else self.mode
        return f"{letter.lower() if self.is_minor else letter}:{mode}"

    def degree(self, fifths: int) -> tuple[int, int]:
        """A pitch's scale degree, 1 to 7, and its alteration from the mode's own (natural minor) scale."""
        above = fifths - self.tonic
        return above * 4 % 7 + 1, (above + MODES[self.mode] + 1) // 7

    def degree_name(self, fifths: int) -> str:
        """As humlib's `deg` writes it.

        >>> Key(0, "major").degree_name(-2), Key(3, "minor").degree_name(8)
        ('7-', '7+')
        """
        return _degree_name(self, fifths)


@lru_cache(maxsize=1024)
def _degree_name(key: Key, fifths: int) -> str:
    degree, alter = key.degree(fifths)
    return f"{degree}{'+' * alter}{'-' * -alter}"


@lru_cache(maxsize=1024)
def read_key(token: str) -> Key | None:
    """The key of a record such as `*G:` or `*d:dor`; None for any other token."""
    match = _KEY.fullmatch(token)
    if not match:
        return None
    letter, accidentals, mode = match.groups()
    tonic = to_fifths(LETTERS.index(letter.upper()), accidentals.count("#") - accidentals.count("-"))
    return Key(tonic, mode or ("major" if letter.isupper() else "minor"))


def alter_in_signature(step: int, sharps: int) -> int:
    """What a key signature of so many sharps, or flats below zero, does to a letter.

    >>> alter_in_signature(3, 1), alter_in_signature(6, -1), alter_in_signature(0, 1)
    (1, -1, 0)
    """
    return (sharps + 5 - to_fifths(step, 0)) // 7


def best_fitting_key(weights: Mapping[int, float]) -> Key:
    """The major or minor key whose profile correlates best with the time spent on each spelt pitch.

    The tonic is one of the pitches, so that it is spelt as in the score. With no pitches, C major.
    """
    classes = [0.0] * 12
    for fifths, weight in weights.items():
        classes[fifths * 7 % 12] += weight

    def fit(key: Key) -> float:
        tonic = key.tonic * 7 % 12
        return fsum(map(mul, classes[tonic:] + classes[:tonic], _standard_profile(key.mode)))

    tonics = sorted(weights, key=lambda fifths: -weights[fifths])
    return max((Key(tonic, mode) for tonic in tonics for mode in _PROFILES), key=fit, default=Key(0, "major"))


@lru_cache
def _standard_profile(mode: str) -> list[float]:
    mean = sum(_PROFILES[mode]) / 12
    centred = [rating - mean for rating in _PROFILES[mode]]
    norm = sqrt(sum(rating * rating for rating in centred))
    return [rating / norm for rating in centred]
