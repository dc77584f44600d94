"""No word of a song is lost or sung twice, in endings, numbered stanzas and a Lied's repetitions."""

import pytest
from support import humdrum, pipe, table

from humcad.analysis.phrases.verse_lines import DETECTED, VerseLines
from humcad.score.melody import main_melody
from humcad.score.score import Score


def song(music):
    return pipe(f"X:1\nM:4/4\nL:1/4\nK:G\n{music}\n", "tokern")


def words(text):
    lines = VerseLines(main_melody(Score.from_text(text)), [], DETECTED).lines
    return " ".join(sung.word.text for line in lines for sung in line.words)


def test_an_upbeat_after_a_rest_only_leads_to_the_next_stanza():
    music = "D|:G A B A|G3 z|1 z3 D:|2 z4|]\nw:The wind is in the rye. And\nw:* rain is on the way."
    assert words(song(music)) == "the wind is in the rye"


def test_stanzas_that_are_numbered_on_after_the_repeat_are_sung_in_turn():
    music = "|:G A B A|G4:|\nw:1.~Wind is in the rye,\nw:2.~Rain is on the way,\n"
    music += "B c d B|G4|]\nw:3.~Sun will come at last."
    assert words(song(music)) == "wind is in the rye rain is on the way sun will come at last"


def test_a_second_ending_closes_on_the_second_line_of_text():
    music = "|:G A B c|1 d4:|2 G4||B c d B|G4|]\nw:Wind is in the rye, * Sun will come at last.\n"
    music += "w:Rain is on the * way,"
    rows = table(pipe(song(music), "cadence --table --threshold 0"))
    assert [row["word"] for row in rows if row["bar"] in "23"] == ["rye", "way"]


@pytest.mark.parametrize(
    ("sung", "poem"),
    [
        ("the stream runs yonder, runs under, runs home", "the stream runs yonder runs under runs home"),
        ("we go to the greenwood, to the greenwod, at dawn", "we go to the greenwood at dawn"),
    ],
)
def test_in_a_lied_a_word_that_is_only_like_another_is_new(sung, poem):
    count = len(sung.split())
    text = humdrum("**kern *Ipiano" + " 4C+4G" * count, "**kern *Ivox" + " 4g" * count, f"**text * {sung}")
    assert words(text) == poem
