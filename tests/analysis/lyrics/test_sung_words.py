"""No word that is sung is lost from the poem."""

import pytest
from support import humdrum

import humcad


def poem(*spines):
    return " ".join(line["text"] for line in humcad.read(humdrum(*spines)).lines if line["text"])


def lied(*verses):
    count = len(verses[0].split())
    return poem(
        "**kern" + " 4C+4G" * count, "**kern" + " 4g" * count, *("**text " + verse for verse in verses)
    )


def test_a_last_ending_without_words_has_those_of_the_first():
    tune = (
        "**kern *M2/4 *>[I,A,A1,A,A2] *>I 4c =1!|: *>A 4d 4e =2 4f 4g =3 4a 4d =4 *>A1 4c 4c =5:|! *>A2 2c =="
    )
    words = "**text * * * The =1!|: * wind blew =2 o- -ver =3 the mead- =4 * -ow. The =5:|! * . =="
    assert poem(tune, words) == "The wind blew over the meadow."


def test_words_on_a_lower_line_fill_the_gap_that_is_left_for_them():
    first = "The wind blew o- -ver . . . . and took the leaves a- -way with him"
    stray = ". . . . . all the brown fields . . . . . . . ."
    assert lied(first, stray) == "The wind blew over all the brown fields and took the leaves away with him"


@pytest.mark.parametrize(
    "words",
    [
        "If you want gold, then pass me by, if you want pearls, then pass me by, but stay for love.",
        "She wept and she walked and she sang all night,",
    ],
)
def test_a_line_that_comes_back_with_a_new_word_is_no_repetition(words):
    assert lied(words) == words
