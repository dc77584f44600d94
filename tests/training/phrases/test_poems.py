from support import humdrum

from humcad.score.melody import read_melody
from humcad.score.score import Score
from humcad.training.phrases.poems import ends_by_metre, ends_by_text


def sung(words):
    return read_melody(Score.from_text(humdrum("**kern" + " 4c" * len(words.split()), "**text " + words)))


def test_a_metre_gives_the_ends_of_lines_with_their_melismas():
    melody = sung("The mill is still . a- -bove the town")
    assert ends_by_metre(melody, [4, 4]) == [4, 8]
    assert ends_by_metre(melody, [5, 3]) == ends_by_metre(melody, [4, 5]) == []


def test_a_line_ends_wherever_its_last_words_are_sung():
    melody = sung("Un vent, un vent si dou- -ce, Sur les blez d'or, sur les blez d'or.")
    assert ends_by_text(melody, ["Un vent si douce,", "Sur les bles d'or."]) == [6, 10, 14]
    assert ends_by_text(melody, ["Un vent si douce,", "Dans la prairie."]) == []
