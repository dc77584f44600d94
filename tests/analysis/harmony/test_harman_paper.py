from support import humdrum

from humcad.analysis.cadences import paper as cadence_paper
from humcad.analysis.harmony import paper
from humcad.analysis.harmony.chords import written_chords
from humcad.score.score import Score
from humcad.theory.keys import Key


def labels(*spines):
    return [chord.label for chord in paper.analyse(Score.from_text(humdrum(*spines)), Key(0, "major"))]


def test_a_held_note_belongs_to_several_minimal_segments():
    segments = paper.minimal_segments(Score.from_text(humdrum("**kern 2C . 4r", "**kern 4e 4g 4r")), 0)
    assert [[pitch for pitch, count in enumerate(s.counts) if count] for s in segments] == [[0, 4], [0, 1]]


def test_an_arpeggio_is_one_chord():
    assert labels("**kern 8c 8e 8g 8cc 2B+2d+2f+2g") == ["I", "V7b"]


def test_inversions_of_one_chord_are_joined_as_the_paper_reports():
    assert labels("**kern 4C 4E 2G", "**kern 4e+4g 4c+4g 2B+2d") == ["I", "V"]


def test_a_diminished_seventh_is_named_by_its_resolution():
    assert labels("**kern 2F+2A-+2B+2d 2E+2G+2c") == ["viioD7c", "Ib"]


def test_cadences_are_pairs_on_strong_beats():
    kern = "**kern *M4/4 =1 4c 4c 4c 4c =2 4c 4c 4c 4c =3 4c 4c 4c 4c"
    score = Score.from_text(humdrum(kern, "**harm *C: =1 V I V . =2 I V7 vi IV =3 I Vb I ."))
    found = cadence_paper.find_cadences(score, written_chords(score))
    assert [(c.tick // score.resolution, c.type) for c in found] == [
        (2, "HC"),
        (4, "PAC"),
        (6, "DC"),
        (8, "PC"),
        (10, "IAC"),
    ]
