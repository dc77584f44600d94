import re
import subprocess
import sys

import pytest
from support import EXAMPLES, ROOT, humdrum, pipe, run, table, tokens

SONG = (EXAMPLES / "song.krn").read_text(encoding="utf-8")
LIED = (EXAMPLES / "lied.krn").read_text(encoding="utf-8")
LATIN = humdrum("**kern 4c 4d 4e 4f 4g 4a", "**text Lux et pax in ter- -ra")
TWO_VERSES = humdrum(
    "**kern {4c 4d 4e} {4f 4g 4a} {4b 4cc}",
    "**text the long day has gone away . .",
    "**text a small stone lies by itself all alone",
)


def names(text):
    return next(line for line in text.splitlines() if line.startswith("**")).split("\t")


def test_a_class_stands_on_the_last_note_of_each_rhyming_word():
    text = pipe(humdrum("**kern 4c 4d 4e 4f 4g 4a", "**text de mo- -len do- -len ."), "rhyme --lang nl")
    assert text == humdrum("**kern 4c 4d 4e 4f 4g 4a", "**text de mo- -len do- -len .", "**rhyme . . a . . a")


def test_each_verse_gets_its_spines_on_its_right():
    added = ["**text", "**rhyme", "**IPA", "**stress"]
    assert names(pipe(TWO_VERSES, "rhyme --phonemes --stress")) == ["**kern", *added, *added]


def test_phonemes_and_stress_go_by_syllable():
    text = pipe(
        humdrum("**kern 4c 4d 4e 4f", "**text 't+Is ge- . -daan"), "rhyme --lang nl --phonemes --stress"
    )
    assert (tokens(text, "IPA"), tokens(text, "stress")) == (["ət ɪs", "xə", "daːn"], ["1", "0", "1"])


@pytest.mark.parametrize("options", ["", "--scheme"])
def test_a_piece_without_lyrics_gets_an_empty_spine(options):
    name = options[2:] or "rhyme"
    assert pipe(humdrum("**kern 4c 4d"), f"rhyme {options}") == humdrum("**kern 4c 4d", f"**{name} . .")


def test_lyrics_without_music_rhyme_too():
    lyrics = humdrum("**text *pline:1 the day *pline:2 went away")
    assert (
        tokens(pipe(lyrics, "rhyme"), "rhyme")
        == tokens(pipe(lyrics, "rhyme --scheme"), "scheme")
        == ["a", "a"]
    )
    assert [row["bar"] for row in table(pipe(lyrics, "rhyme --table"))] == ["", ""]


def test_plain_rhyme_does_not_read_the_phrases():
    assert tokens(pipe(LIED, "rhyme"), "rhyme") == tokens(pipe(re.sub("[{}]", "", LIED), "rhyme"), "rhyme")


def test_a_language_that_humcad_lacks_is_said_once_and_passes():
    out, err, status = run("rhyme", stdin=LATIN * 3)
    assert (status, err.count("\n"), out.count("**rhyme"), out.count("\ta\n")) == (0, 1, 3, 0)
    assert "language" in err


def test_an_unknown_language_option_is_wrong_usage():
    _, err, status = run("rhyme", "--lang", "xx", stdin=SONG)
    assert status == 2 and "de, en, fr, nl" in err


def test_the_paper_knows_exact_rhyme_only():
    assert tokens(pipe(LIED, "rhyme --scheme"), "scheme") == ["a", "b", "a", "b"]
    assert tokens(pipe(LIED, "rhyme --scheme --method paper"), "scheme") == ["a", "b", "c", "d"]


def test_schemes_go_verse_by_verse_and_stop_with_the_verse():
    rows = table(pipe(TWO_VERSES, "rhyme --scheme --table"))
    found = " ".join(f"{row['verse']}:{row['word']}:{row['rhyme']}" for row in rows)
    assert found == "1:day:a 1:away:a 2:stone:a 2:itself:b 2:alone:a"


@pytest.mark.parametrize(
    "spines",
    [
        ("**kern * 4c 4d [4e * 4e] 4r} {4f 4g}", "**text * the long day * . . went away"),
        ("**kern * 4c 4d [4e * 4e] 4r 4f 4g", "**text *pline:1 the long day *pline:2 . . went away"),
        ("**kern 4c 4d [4e 4e] 4r 4f 4g", "**text the long day . . went away", "**cadence . . 3 . . . 5"),
    ],
)
def test_lines_come_from_phrases_plines_or_cadences(spines):
    rows = [line.split("\t") for line in pipe(humdrum(*spines), "rhyme --scheme").splitlines()]
    assert [row[0].rstrip("}") for row in rows if row[2] == "a"] == ["[4e", "4g"]


def test_without_marks_the_lines_are_those_that_cadence_finds():
    direct, piped = (tokens(pipe(SONG, *first, "rhyme --scheme"), "scheme") for first in ([], ["cadence"]))
    assert direct == piped == ["a", "a", "b", "b"]


def test_the_table_lists_words_with_sounds_places_and_scores():
    first = next(row for row in table(pipe(LIED, "rhyme --table")) if row["word"] == "freude")
    assert 0.5 < float(first.pop("score")) < 1
    assert list(first.values()) == ["Am Brunnenrand", "1", "de", "2", "3", "freude", "ˈfʁɔɪ̯.də", "b"]


def test_k_chooses_the_voice():
    duet = humdrum("**kern 4C 4D", "**text day away", "**kern 4c 4d", "**text night light")
    assert names(pipe(duet, "rhyme -k 1")) == ["**kern", "**text", "**rhyme", "**kern", "**text"]


def test_a_song_with_unknown_words_does_not_import_numpy():
    command = [sys.executable, "-X", "importtime", ROOT / "bin" / "rhyme", "--phonemes"]
    done = subprocess.run(
        command, input=SONG.replace("paard", "knorvaard"), capture_output=True, encoding="utf-8"
    )
    assert "lyrics.letters" in done.stderr and "numpy" not in done.stderr


@pytest.mark.parametrize("held", ["[4g 4g]}", "2g} ."])
def test_a_word_under_a_held_note_stays_in_its_line(held):
    song = humdrum(f"**kern {{4c {held} {{4d {held}", "**text in the night and so bright")
    rows = table(pipe(song, "rhyme --scheme --lang en --table"))
    assert [(row["word"], row["rhyme"]) for row in rows] == [("night", "a"), ("bright", "a")]
    [card] = table(pipe(song, "cadindex --lang en"))
    assert (card["syllables"], card["scheme"]) == ("3 3", "a a")
