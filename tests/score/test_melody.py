import pytest
from support import humdrum

from humcad.score.marking import add_sign
from humcad.score.melody import ends_before_plines, is_melody, marked_phrase_ends, read_melody
from humcad.score.score import Score
from humcad.score.text import decode_syllables


def melody(*spines):
    return read_melody(Score.from_text(humdrum(*spines)))


def test_ties_are_joined_and_graces_and_rests_left_out():
    tune = melody("**kern [4c 4c_ 4c] 8qd 4r 4e")
    assert tune.midi == [60, 64]
    assert tune.end[0] == 3 * tune.score.resolution


def test_a_phrase_mark_on_a_rest_or_tie_belongs_to_the_last_note_struck():
    assert marked_phrase_ends(melody("**kern {4c 4d 4r} {4e [4f 4f]} {8qa 4g}")) == [1, 3, 4]


def test_a_pline_ends_the_line_before_it():
    assert ends_before_plines(melody("**kern * 4c 4d * 4e", "**text *pline:1 a b *pline:2 c")) == [1]


def test_a_chord_now_and_then_leaves_a_melody():
    score = Score.from_text(humdrum("**kern 4c 4d 4c+e 4f"))
    assert is_melody(score)
    assert read_melody(score).midi == [60, 62, 64, 65]


def test_voices_in_turn_are_a_melody_and_voices_together_are_not():
    assert is_melody(Score.from_text(humdrum("**kern 4c 4r", "**kern 4r 4e")))
    assert not is_melody(Score.from_text(humdrum("**kern 4c 4d", "**kern 4e 4f")))


@pytest.mark.parametrize(
    ("key", "degrees"),
    [("*G:", "5 7- 3"), ("*d:dor", "1 3 6"), ("*d:", "1 3 6+"), ("*B-:", "3 5 1+")],
)
def test_degrees_follow_the_key_and_its_mode(key, degrees):
    tune = melody(f"**kern {key} 4d 4f 4b")
    assert " ".join(map(tune.key[0].degree_name, tune.fifths)) == degrees


def test_an_absent_key_is_estimated():
    assert melody("**kern 2d 4f# 4a 4g 4e 4c# 2d").key[0].name == "D:"


@pytest.mark.parametrize("token", ["müde", "mu\u0308de", "m&uuml;de", "m\\u3de", "m\udcfcde"])
def test_every_spelling_of_an_accent_reads_alike(token):
    assert decode_syllables([token]) == ["müde"]


def test_of_strophes_in_sub_spines_the_first_is_read():
    text = "**kern\t**text\n*\t*^\n4c\tmo-\twa-\n4d\t-len\t-ter\n*\t*v\t*v\n4e\tzo\n*-\t*-\n"
    assert Score.from_text(text).verses[0].texts == ["mo-", "-len", "zo"]


@pytest.mark.parametrize(
    ("spine", "pitches"),
    [
        ("**kern *clefX 4c 4c *clefG2 4d 4e *clefX 4f", [62, 64]),
        ("**kern *Isdrum *clefG2 4c *Ixylo 4d", [62]),
        ("**kern *ICidio *Iglock 4c 4d", [60, 62]),
    ],
)
def test_only_unpitched_percussion_is_left_out(spine, pitches):
    assert melody(spine).midi == pitches


def test_a_stray_byte_spoils_no_other_syllable():
    assert decode_syllables(["grün", "f\udcfcr"]) == ["grün", "für"]


def test_bars_are_those_of_the_kern_spine():
    score = Score.from_text(humdrum("**dynam p = f", "**kern 4c =7 4d"))
    assert [bar.number for bar in score.bars] == [6, 7]


def test_a_sign_keeps_to_its_note_whatever_space_parts_a_chord():
    changed = {}
    add_sign(Score.from_text("**kern\n4c\xa04e  4g\n*-\n"), 1, changed, after="@")
    assert changed == {(1, 0): "4c\xa04e@  4g"}
