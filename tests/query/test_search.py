"""What the search finds in small scores, as (start, end) in crotchets."""

import pytest
from querying import found, line
from support import EXAMPLES, humdrum

from humcad.query.search.parts import MissingPart

LULLABY = (EXAMPLES / "lullaby.krn").read_text(encoding="utf-8")
ANALYSED = humdrum(
    "**kern *M4/4 * =1 4C 4E 4F 4F# =2 4G 4G 4AA 4BB =3 2C; 2C",
    "**kern *M4/4 * =1 4e+4g 4c+4g 4d+4a 4c+4d =2 4c+4e 4B+4f 4c+4e 4d+4f+4g =3 2e+2g; 2e+2g",
    "**harm * *C: =1 I Ib iib V7b/V =2 Ic V7 vi V7b =3 I .",
    "**cadence * * =1 . . . . =2 . . DC . =3 IAC .",
    "**texture * * =1 homophonic . . . =2 contrapuntal . . . =3 homophonic .",
)


def test_order_matters():
    assert found(line("4c 4d 4r 4d 4c"), "C followed by D") == [(0, 2)]


def test_a_rest_or_another_voice_breaks_a_line():
    assert found(humdrum("**kern 4c 4r 4d", "**kern 4e 4d 4e"), "C then D") == []
    assert found(humdrum("**kern 4c 4r 4d", "**kern 4e 4d 4e"), "C then D in any voice") == [(0, 2)]


def test_a_tied_note_is_one_note_in_a_line_and_two_on_the_page():
    text = line("4e [4d 4d] 4c")
    assert found(text, "E D C") == [(0, 4)]
    assert (
        found(text, "D followed by D") == found(text, "melodic unison") == found(text, "repeated notes") == []
    )
    assert found(text, "crotchet D") == [(1, 2), (2, 3)]
    assert found(text, "crotchet tied to a crotchet") == found(text, "note lasting two beats") == [(1, 3)]


def staff(*records):
    return "".join(
        record.replace(" ", "\t").replace("+", " ") + "\n" for record in ("**kern", *records, "*-")
    )


def test_a_line_goes_on_where_it_changes_subspine():
    handed_over = staff("*^", "4c 2ryy", "4d .", "2ryy 4e", ". 4f", "*v *v", "4g")
    assert found(handed_over, "C D E F G") == found(handed_over, "rising scale") == [(0, 5)]
    assert found(handed_over.replace("2ryy\t4e", "2r\t4e"), "D E") == []
    split = staff("4cc", "*^", "2e 4dd", ". 4ee", "*v *v", "4ff")
    assert found(split, "C5 D5 E5 F5") == found(split, "three rising steps") == [(0, 4)]
    assert found(split, "falling sixth") == []


def test_a_voice_that_enters_does_not_go_on_from_the_tune():
    assert found(staff("4cc", "*^", "4dd 4e", "*v *v"), "C5 E4") == []
    assert found(staff("4f+4cc", "*^", "4dd 4e", "*v *v"), "F4 E4") == [(0, 2)]


def test_notes_that_are_not_printed_are_not_found():
    text = staff("*^", "4cT 8cyy", ". 8dyy", "*v *v", "[4e", "4e]yy")
    assert found(text, "D") == found(text, "unison") == []
    assert found(text, "C then E") == [(0, 3)]


def test_a_tied_highest_note_is_found_once():
    assert found(line("4c [4g 4g] 4e"), "highest note") == [(1, 3)]


def test_not_followed_by():
    text = line("=1 4c 4d 4c 4e =2 4d 4r 2c")
    assert found(text, "C that is not followed by D") == [(2, 3), (6, 8)]
    assert found(text, "D not preceded by C") == [(4, 5)]
    assert found(text, "E not followed by D in bar 1") == []


def test_places_in_a_bar():
    text = line("=1 4c 4d 4c 4e =2 4d 4r 2c")
    assert found(text, "last note of each bar") == [(3, 4), (6, 8)]
    assert found(text, "falling second starting in bar 1") == [(1, 3), (3, 5)]
    assert found(text, "falling second ending in bar 2") == [(3, 5)]


def test_a_leap_goes_either_way():
    assert found(line("4c 4cc 4c"), "octave leap") == [(0, 2), (1, 3)]


def test_intervals_are_spelt_and_of_any_width():
    text = humdrum("**kern 4C 4C 4C 4C", "**kern 4gg 4G 4F# 4G-")
    assert found(text, "nineteenth") == [(0, 1)]
    assert found(text, "perfect fifth") == [(1, 2)]
    assert found(text, "augmented fourth") == [(2, 3)]
    assert found(text, "tritone") == [(2, 3), (3, 4)]


def test_an_interval_in_a_single_line_is_melodic():
    assert found(line("4c 4f 4e"), "fourth") == [(0, 2)]
    assert found(line("4c 4f 4e"), "harmonic fourth") == []


def test_only_the_outer_notes_of_chords_move():
    assert found(line("4c+4e+4g 4d+4a+4b"), "rising fourth") == []
    assert found(line("4c+4e+4g 4d+4a+4b"), "rising second") == [(0, 2)]


def test_grace_notes_are_found_only_by_name():
    text = line("4c 8qa 4d")
    assert found(text, "A") == []
    assert found(text, "C then D") == [(0, 2)]
    assert found(text, "grace note followed by D") == [(1, 2)]


def test_two_bars_later_is_the_nearest_to_the_same_beat():
    text = line("=1 2c 2d =2 1g =3 2g 2g =4 2e 2g")
    assert found(text, "C followed two bars later by G") == [(0, 10)]
    assert found(text, "D followed three bars later by E") == [(2, 14)]
    assert found(text, "D followed exactly three bars later by E") == []


def test_runs_of_a_size_overlap_and_whole_runs_do_not():
    text = line("8c 8d 8e 8f 4g 8a 8b")
    assert found(text, "three quavers") == [(0, 1.5), (0.5, 2)]
    assert found(text, "exactly two quavers") == [(3, 4)]
    assert found(text, "two or more quavers") == [(0, 2), (3, 4)]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("I", [(0, 1), (8, 12)]),
        ("Ib", [(1, 2)]),
        ("tonic chord in bar 1", [(0, 1), (1, 2)]),
        ("V65", [(7, 8)]),
        ("dominant seventh", [(5, 6), (7, 8)]),
        ("secondary dominant", [(3, 4)]),
        ("V65/V", [(3, 4)]),
        ("cadential six-four followed by V7", [(4, 6)]),
        ("IIb", [(2, 3)]),
        ("Ib IIb", [(1, 3)]),
        ("Ib iib", [(1, 3)]),
        ("chord of A minor", [(6, 7)]),
        ("D7 chord", [(3, 4)]),
        ("interrupted cadence", [(4, 7)]),
        ("perfect cadence", [(7, 10)]),
        ("perfect authentic cadence", []),
        ("cadence in bar 3", [(7, 10)]),
        ("leading note in the bass", [(7, 8)]),
        ("raised fourth", [(3, 4)]),
        ("F in a V7", [(5, 6)]),
        ("polyphony", [(4, 8)]),
        ("homophony in bars 2-3", [(8, 12)]),
        ("minim in C major", [(8, 10), (10, 12)]),
        ("minim in G major", []),
    ],
)
def test_the_spines_of_an_analysis_are_read(query, expected):
    assert found(ANALYSED, query) == expected


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("Alberti bass", [(0, 8), (16, 20)]),
        ("rising scale of C major", [(14, 16)]),
        ("triplet", [(18, 19)]),
        ("slur", [(5, 6)]),
        ("melisma", [(5, 6)]),
        ('the word "begun"', [(23, 26)]),
        ('"The day is DONE"', [(3.5, 8)]),
        ('syllable "gun"', [(24, 26)]),
        ("crescendo", [(8, 16)]),
        ("minim in the left hand during a crescendo", [(8, 10)]),
        ("forte trill", [(16, 17.5)]),
        ("piano trill", []),
        ("dotted rhythm in the voice", [(2, 4)]),
        ("syncopated E in the voice", [(19, 21)]),
        ("G pedal", [(12, 16), (24, 28)]),
        ("fermata in all parts", [(28, 32)]),
        ("the second minim in the voice", [(12, 14)]),
    ],
)
def test_the_lullaby(query, expected):
    assert found(LULLABY, query) == expected


def test_voice_leading():
    text = humdrum("**kern *M4/4 =1 4C 4D 4C 4G =2 2C . 2C", "**kern *M4/4 =1 4g 4a 4cc 4f =2 4f 4e 2e")
    assert found(text, "parallel fifths") == [(0, 2)]
    assert found(text, "contrary motion") == [(1, 3), (2, 4)]


def test_a_suspension_is_prepared_and_has_its_figures():
    prepared = humdrum("**kern *M4/4 =1 2C 2D =2 1C .", "**kern *M4/4 =1 2e [2f =2 2f] 2e")
    assert found(prepared, "4-3 suspension") == [(4, 8)]
    assert found(prepared.replace("2D", "2G"), "4-3 suspension") == [(4, 8)]  # by the seventh of V7
    assert found(prepared.replace("2D", "2E"), "suspension") == []
    assert found(prepared, "7-6 suspension") == []


def test_notes_outside_the_harmony():
    text = humdrum(
        "**kern *M4/4 * 1C . . . . .", "**kern *M4/4 * 8c 8d 8e 8f 4e 4g", "**harm * *C: I . . . . ."
    )
    assert found(text, "passing note") == [(0.5, 1)]
    assert found(text, "upper neighbor") == [(1.5, 2)]


ORCHESTRA = humdrum(
    '**kern *I"Violoncellos *clefF4 * 4C 4r 4r 4r',
    '**kern *I"E♭+Horn *clefG2 *ITrd5c9 4r 4e- 4r 4r',
    '**kern *I"Oboe *clefG2 * 4r 4r 4cc 4r',
    '**kern *I"Oboe *clefG2 * 4r 4r 4r 4cc',
)


@pytest.mark.parametrize(
    ("query", "start"),
    [
        ("note in the cello", 0),
        ("note in the bass", 0),
        ("note in the strings", 0),
        ("note in the Horn", 1),
        ("note in the horn in E flat", 1),
        ("Eb4", 1),
        ("written C5 in the horn", 1),
        ("note in the second oboe", 2),
        ("note in Oboe I", 3),
        ("note in the top part", 3),
    ],
)
def test_parts_are_found_by_any_of_their_names(query, start):
    assert found(ORCHESTRA, query) == [(start, start + 1)]


@pytest.mark.parametrize("part", ["flute", "third oboe", "left hand", "soprano"])
def test_a_missing_part_is_named_with_those_there_are(part):
    with pytest.raises(
        MissingPart, match=f'no part "{part}"; its parts are "Oboe 1", "Oboe 2", "E♭ Horn", "Violoncellos"'
    ):
        found(ORCHESTRA, "C in the " + part)


def test_the_clef_in_force_counts():
    assert found(humdrum("**kern *clefF4 4c *clefC4 4c *clefGv2 4c"), "C in the tenor clef") == [(1, 2)]


def test_transposing_a_piece_moves_no_interval_or_degree():
    in_c, in_e = line("*C: 4c 4e 4g 4B 1c"), line("*E: 4e 4g# 4b 4d# 1e")
    for query in ("rising major third", "leading note then tonic", "do mi sol", "major arpeggio"):
        assert found(in_c, query) == found(in_e, query) != []
