"""Exercises in block chords, with and without a key record and a meter."""

import pytest
from support import humdrum

from humcad.analysis.finders import cadences_of, chords_of
from humcad.score.score import Score

PHRASES = {
    "PAC": "C e g cc, E c g cc, F c a cc, F d a dd, G e g cc, G d g b, C e g cc",
    "IAC": "C c e g, E c e g, F c f a, D d f a, G c e g, G B d g, C c e g",
    "HC": "C e g cc, BB d g dd, C c g ee, E c g cc, F c a cc, F d a dd, G d g b",
    "DC": "C c g ee, E c g gg, F c a ff, F d a ff, G c g ee, G B g dd, A c e cc",
    "PC": "C e g cc, GG d g b, AA c e cc, E e g b, F c a cc, F f a cc, C e g cc",
}


def exercise(phrases, key, metered):
    """Minims, and a semibreve at the end of each phrase."""
    tokens = ["**kern", key, "*M4/4" * metered]
    for phrase in phrases:
        chords = phrase.split(",")
        for number, chord in enumerate(chords):
            value = "1" if number == len(chords) - 1 and number % 2 == 0 else "2"
            tokens += ["=" * (metered and number % 2 == 0), "+".join(value + note for note in chord.split())]
    return Score.from_text(humdrum(" ".join(tokens)))


@pytest.mark.parametrize(
    ("key", "numerals", "notes"),
    [
        ("c:", "i Lt V i", "C e- g cc, AA- c f# cc, GG d g b, C e- g cc"),
        ("c:", "i Fr V i", "C e- g cc, AA- d f# cc, GG d g b, C e- g cc"),
        ("C:", "I Gn Ic V I", "C e g cc, AA- e- f# cc, GG e g cc, GG d g b, C e g cc"),
        ("C:", "I iii IV V I", "C e g cc, E e g b, F c f a, G B d g, C c e g"),
        ("C:", "I I+ IV V I", "C e g cc, C e g# cc, F f a cc, G d g b, C e g cc"),
        ("C:", "I Ib Ic I", "C e g cc, E e g cc, G e g cc, C e g cc"),
        ("C:", "I iv I", "C e g cc, FF f a- cc, C e g cc"),
        ("C:", "I vi IV I", "C e g cc, AA e a cc, FF f a cc, C e g cc"),
    ],
)
@pytest.mark.parametrize("metered", [False, True])
def test_progressions(key, numerals, notes, metered):
    for record in ("", "*" + key):
        chords = chords_of(exercise([notes], record, metered))
        assert [chord.key.name + chord.label for chord in chords] == [key + n for n in numerals.split()]


@pytest.mark.parametrize("first", PHRASES)
@pytest.mark.parametrize("second", ["PAC", "IAC"])
@pytest.mark.parametrize("metered", [False, True])
def test_a_held_chord_ends_its_phrase(first, second, metered):
    score = exercise([PHRASES[first], PHRASES[second]], "*C:", metered)
    found = [(cadence.tick / score.resolution, cadence.type) for cadence in cadences_of(score)]
    assert found == [(12, first), (28, second)]
