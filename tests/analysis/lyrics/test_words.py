import pytest
from support import humdrum

from humcad.analysis.lyrics.words import last_note_lines, read_words
from humcad.score.score import Score


def words_of(lyrics):
    notes = " ".join("4c" for _ in lyrics.split())
    return read_words(Score.from_text(humdrum(f"**kern {notes}", f"**text {lyrics}")).verses[0])


@pytest.mark.parametrize(
    ("lyrics", "texts"),
    [
        ("Gol- -den . mea- | -dows glow_ || % far", "golden meadows glow far"),
        ("gol- den mea- dows", "golden meadows"),
        ("gol -den mea -dows", "golden meadows"),
        ("half~ ~mast", "half-mast"),
        ("sau- -ve- moi", "sauve-moi"),
        ("sor- -row,- yet Jé- -sus- Christ", "sorrow yet jésus-christ"),
        ("ro- -sa+e+un gi- -glio_al- -to", "rosa e un giglio alto"),
        ("'t+Wa- -ter+'s nachts", "'t water 's nachts"),
        ("l’é- -toil[e] <bril- -le>", "l'étoile brille"),
        ("Tr&auml;u- -me/ f\\u3r e/- -te/- -s", "träume für étés"),
        ("gru\u0308n", "grün"),
        ("gr\udcfcn", "grün"),
        ("1.+Go+, home+* -- now—then", "go home now then"),
        ("- ' ,", ""),
    ],
)
def test_lyrics_as_corpora_write_them(lyrics, texts):
    assert " ".join(word.text for word in words_of(lyrics)) == texts


def test_a_word_keeps_its_written_form_syllables_and_lines():
    first, second = words_of("“Mor- . -gen,+ach+!")
    assert first == ("morgen", "“Morgen,", ("mor", "gen"), (1, 3))
    assert second == ("ach", "ach!", ("ach",), (3,))


def test_endless_hyphens_do_not_make_one_endless_word():
    assert max(len(word.syllables) for word in words_of("-la- " * 500)) < 50


def last_notes(*spines, verse=0):
    score = Score.from_text(humdrum(*spines))
    words = read_words(score.verses[verse])
    lines = last_note_lines(score, score.verses[verse], words, range(len(words)))
    return [score.piece.rows[line][0] for line in lines]


def test_a_word_ends_on_the_last_note_struck_in_its_melisma():
    assert last_notes("**kern 4c 4d [4e 4e] 8qf 4g 4a", "**text one . . . . two |") == ["[4e", "4a"]


def test_a_melisma_ends_at_a_rest_and_at_silence():
    assert last_notes("**kern 4c 4d 4r 4e 4f 4g 4a", "**text one . . . two % .") == ["4d", "4f"]


def test_a_verse_that_has_ended_is_no_melisma():
    assert last_notes("**kern 4c 4d =:|! 4e", "**text one two =:|! .") == ["4c", "4d"]
    spines = ("**kern 4c 4d 4e 4f", "**text one two la la", "**text three four . .")
    assert last_notes(*spines, verse=1) == ["4c", "4d"]


def test_verses_may_differ_in_their_melismas():
    assert last_notes("**kern 4c 4d 4e", "**text one . two", "**text a big three") == ["4d", "4e"]


def test_a_verse_number_is_no_punctuation_of_the_word_before_it():
    assert [word.written for word in words_of("we sing 1.+The 2) sun ,")] == ["we", "sing", "The", "sun,"]
