"""Queries about several parts at once, and figures with names of their own."""

import pytest
from querying import found, line
from support import humdrum

from humcad.query.parsing.parser import parse

TRIO = humdrum(
    '**kern *I"Viola *M4/4 =1 4c 4r 4a 4c',
    '**kern *I"Violin+2 *M4/4 =1 4e 4r 4f 4r',
    '**kern *I"Violin+1 *M4/4 =1 4g 4r 4r 4g+4b',
)


@pytest.mark.parametrize(
    ("query", "starts"),
    [
        ("viola above violin 2", [2]),
        ("violin 2 lower than the viola", [2]),
        ("violin 2 crosses the viola", [2]),
        ("rest in both violins", [1]),
        ("rest in the violins", [1, 2, 3]),
        ("C in the viola and E in violin 2", [0]),
        ("third between violin 1 and violin 2", [0]),
        ("harmonic third in violin 1 or violin 2", [3]),
        ("widest harmonic interval", [3]),
        ("highest note in each part", [2, 2, 3]),
        ("highest note in every part", [2, 2, 3]),
    ],
)
def test_several_parts(query, starts):
    assert found(TRIO, query) == [(start, start + 1) for start in starts]


def test_slurred_notes_share_one_slur():
    assert found(line("(4c 4d) (4e 4f 4g)"), "three slurred crotchets") == [(2, 5)]
    assert found(line("(4c 4d) (4e 4f 4g)"), "slurred D E") == []


def test_the_members_of_a_chord():
    text = humdrum("**kern * 4C 4E", "**kern * 4e 4e", "**kern * 4g 4cc", "**harm *C: I Ib")
    assert found(text, "doubled third") == found(text, "third of the chord in the bass") == [(1, 2)]
    assert found(text, "doubled root") == []


def test_a_hemiola_holds_a_note_over_the_middle():
    waltz = "**kern *M3/4 =1 2.c =2 2d [4e =3 4e] 2f =4 2g 4a =5 4a 2b"
    assert found(humdrum(waltz), "hemiola") == [(3, 9)]
    assert found(humdrum("**kern *M6/8 =1 4.c 4.d =2 4e 4f 4g"), "hemiola") == [(3, 6)]
    assert found(line("=1 2c 2d =2 2e 2f"), "hemiola") == []


def test_an_ostinato_comes_three_times_and_is_no_pedal():
    assert found(line("= 1e" + " = 2c 2d = 2G 2r" * 3 + " = 1e"), "ostinato") == [(4, 26)]
    assert found(line("= 2c 2d " * 2), "ostinato") == found(line("= 2c 2c " * 4), "ostinato") == []


def test_bars_are_found_as_bars():
    text = line("=1 2cT 2dT =2 2e 2r =3 1c")
    assert found(text, "how many bars have a trill") == [(0, 4)]
    assert found(text, "bars without C") == found(text, "which bar has a minim then a rest") == [(4, 8)]
    assert found(text, "measures with no rests") == [(0, 4), (8, 12)]
    assert found(text, "measures with no rests in measures 1-2") == [(0, 4)]


def test_a_grace_note_does_not_follow_itself():
    text = line("8qd 4c 8qd 8qe 8qf 4g")
    assert found(text, "two grace notes") == found(text, "grace D then grace E") == [(1, 1)]
    assert found(text, "grace E then grace D") == found(text, "grace D then grace F") == []


def test_the_next_note_is_compared_with_the_last():
    text = line("4c 4c 4d 4c 4B")
    assert found(text, "C followed by the same note") == [(0, 2)]
    assert found(text, "C followed by a higher note") == [(1, 3)]
    assert found(text, "C after a higher note") == [(2, 4)]


def test_a_quaver_triplet_is_the_group():
    text = line("12c 12d 12e 4f")
    assert found(text, "quaver triplet") == found(text, "triplet of quavers") == [(0, 1)]
    assert len(found(text, "triplet quaver")) == len(found(text, "quaver triplets")) == 3


def test_a_level_is_read_beside_an_accent():
    text = humdrum("**kern 4c 4d 4e 4f", "**dynam f pv f mfp")
    assert found(text, "piano note") == [(1, 2), (3, 4)]


NAMES = ("Violoncello e Cembalo", "Grand Piano", "Bb Clarinet 1", "Soprano", "Soprano Solo", "Oboe 1,2")
BAND = humdrum(
    *(
        f'**kern *I"{name.replace(" ", "+")}' + " 4r" * at + " 4c" + " 4r" * (5 - at)
        for at, name in enumerate(NAMES)
    )
)


@pytest.mark.parametrize("name", NAMES[:-1])
def test_a_part_is_found_by_its_name_in_the_score(name):
    assert found(BAND, "C in the " + name) == [(NAMES.index(name), NAMES.index(name) + 1)]


def test_a_name_needs_no_quotes_where_the_score_is_known():
    assert parse("C in the Oboe 1,2", names=NAMES) == parse('C in the "Oboe 1,2"')
