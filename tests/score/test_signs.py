"""Signs, staves and dynamics: what queries read from the page besides notes."""

from support import humdrum

from humcad.score.dynamics import read_dynamics
from humcad.score.score import Score
from humcad.score.signs import signs_of, slurs, written_value
from humcad.score.staves import read_staves


def score(*spines):
    return Score.from_text(humdrum(*spines))


def test_a_chord_shares_its_articulation_but_not_its_ornament():
    chord = score("**kern 4c'+4eT 4dSs")
    assert [signs_of(chord, event) for event in range(3)] == [{"staccato"}, {"staccato", "trill"}, {"turn"}]


def test_written_values():
    notes = score("**kern 4..c 12c 20c 0c 16qc 8%3c")
    expected = [(1, 2, 0), (0.5, 0, 3), (0.25, 0, 5), (8, 0, 0), (0.25, 0, 0), (1, 1, 0)]
    assert [written_value(notes, event) for event in range(6)] == expected


def test_slurs_nest_and_meet():
    assert slurs(score("**kern ((4c 4d) (4e) 4f) 4g) (4a")) == [(0, 1), (0, 2), (2, 3)]


def test_two_staves_without_names_are_a_keyboard_and_a_singer_is_not():
    staves = read_staves(score("**kern 4C", "**kern 4e", "**kern 4g", "**text la"))
    assert [(staff.hand, staff.player, staff.sung) for staff in staves] == [
        ("left", 0, False),
        ("right", 0, False),
        ("", 2, True),
    ]
    assert [staff.clefs for staff in staves] == [[(0, "bass")], [(0, "treble")], [(0, "treble")]]


def test_a_level_lasts_to_the_next_and_a_hairpin_to_its_end():
    piece = score("**kern 4c 4c 4c 4c 4c 4c", "**dynam p+< . [ sf > fp")
    markings = read_dynamics(piece, read_staves(piece), 0)
    assert [(start // piece.resolution, end // piece.resolution, name) for start, end, name in markings] == [
        (0, 2, "crescendo"),
        (0, 5, "p"),
        (3, 3, "sforzando"),
        (4, 5, "diminuendo"),
        (5, 5, "fortepiano"),
        (5, 6, "p"),
    ]
