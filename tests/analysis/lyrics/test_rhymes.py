import pytest
from support import humdrum

from humcad.analysis.lyrics.language import language
from humcad.analysis.lyrics.rhymes import FURTHEST, NEAR, PAPER, find_rhymes
from humcad.analysis.lyrics.words import read_words
from humcad.score.score import Score


def rhymes(code, lyrics, method=NEAR):
    """A `.` in the lyrics is a rest."""
    notes = " ".join("4r" if token == "." else "4c" for token in lyrics.split())
    score = Score.from_text(humdrum(f"**kern {notes}", f"**text {lyrics}"))
    words = read_words(score.verses[0])
    found = find_rhymes(score, score.verses[0], words, language(code), method)
    return " ".join(f"{words[rhyme.word].text}:{rhyme.name}" for rhyme in found)


def test_words_rhyme_from_the_last_vowel_that_is_not_a_schwa():
    assert rhymes("nl", "kinderen lopen hinderen kopen leren") == "kinderen:a lopen:b hinderen:a kopen:b"


def test_function_words_do_not_rhyme():
    assert rhymes("nl", "mijn wijn en de pen van de man") == ""


def test_of_a_repeated_phrase_only_the_last_word_rhymes():
    assert rhymes("nl", "zag een groot schip varen zag een groot schip varen") == "varen:a varen:a"


def test_old_spellings_and_a_dropped_n_rhyme_with_new_ones():
    assert (
        rhymes("nl", "ghegaen tijt leve maan wijd geven") == "ghegaen:a tijt:b leve:c maan:a wijd:b geven:c"
    )


def test_dutch_rhymes_do_not_hang_on_punctuation():
    written, bare = (
        "'t Schip woond' op d'aard, Beloond! Een paard.",
        "t schip woond op daard beloond een paard",
    )
    assert rhymes("nl", written).replace("'", "") == rhymes("nl", bare) == "woond:a daard:b beloond:a paard:b"


def test_a_rhyme_is_forgotten_in_a_long_text_except_by_the_paper():
    lyrics = f"boom {'de ' * FURTHEST} droom"
    assert (rhymes("nl", lyrics), rhymes("nl", lyrics, PAPER)) == ("", "boom:a droom:a")


@pytest.mark.parametrize(
    ("code", "lyrics", "expected"),
    [
        ("de", "voll von Freude fern vom Leide", "freude:a leide:a"),
        ("en", "all my love time will prove", "love:a prove:a"),
        ("en", "wait for me . down by the sea", "me:a sea:a"),
        ("de", "bleib bei mir, ich warte hier", "mir:a hier:a"),
    ],
)
def test_near_rhymes_and_function_words_before_a_pause_are_not_the_papers(code, lyrics, expected):
    assert rhymes(code, lyrics) == expected
    assert rhymes(code, lyrics, PAPER) == ""


def test_a_function_word_inside_a_line_is_no_rhyme():
    assert rhymes("en", "take me down to the sea") == ""


def test_the_french_mute_e_may_be_sung_or_not():
    assert rhymes("fr", "la lu- -ne dort sur la dun'") == "lune:a dun':a"
