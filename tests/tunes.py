"""Invented tunes and their variants."""

from support import humdrum

from humcad.analysis.catalogue.tunes import read_tune
from humcad.analysis.phrases.verse_lines import MARKS, VerseLines
from humcad.score.melody import read_melody
from humcad.score.score import Score

PITCHES = ["G", "A", "B", "c", "d", "e", "f", "g", "a"]


def tune(notes):
    melody = read_melody(Score.from_text(humdrum("**kern *C: *M4/4 " + " ".join(notes))))
    return read_tune(VerseLines(melody, range(7, len(notes), 8), MARKS))


def random_notes(rng, count):
    return [rng.choice("448") + rng.choice(PITCHES) for _ in range(count)]


def varied(rng, notes, changes):
    """With other pitches on so many notes."""
    notes = list(notes)
    for place in rng.sample(range(len(notes)), changes):
        notes[place] = notes[place][0] + rng.choice([each for each in PITCHES if each != notes[place][1:]])
    return notes
