import re

import pytest
from generated import song
from humlib import humlib
from support import EXAMPLES, humdrum, pipe, run, table, tokens

SONG = (EXAMPLES / "song.krn").read_text()
TUNE = re.sub(r"\t.*", "", SONG)
DEGREES = ["5", "2", "5", "1"]


def probabilities(text, options=""):
    return [row["probability"] for row in table(pipe(text, f"cadence --table --threshold 0 {options}"))]


@pytest.mark.parametrize("method", ["", " --method paper"])
@pytest.mark.parametrize(
    "before", [[], ["rhyme"], ["rhyme", "trigrams", "cadfeat"], ["trigrams --pitch", "cadfeat"]]
)
def test_every_pipe_finds_the_same(before, method):
    assert probabilities(pipe(SONG, *before), method) == probabilities(SONG, method)


@pytest.mark.parametrize(
    "text", [SONG, TUNE, re.sub(r"[,.]\n", "\n", SONG.replace("De", "de"))], ids=range(3)
)
def test_the_phrases_of_a_song_with_or_without_its_words(text):
    assert tokens(pipe(text, "cadence"), "cadence") == DEGREES


def test_the_table_says_where_and_on_what_word():
    rows = table(pipe(SONG, "cadence --table"))
    assert [(row["bar"], row["beat"], row["degree"], row["word"]) for row in rows] == [
        ("4", "1", "5", "vaart"),
        ("8", "1", "2", "paard"),
        ("12", "1", "5", "rood"),
        ("16", "1", "1", "boot"),
    ]
    assert rows[-1]["probability"] == "1"


def test_its_own_answer_is_no_evidence():
    told = SONG.replace("4b\tstil", "!! segment\n*\t*pline:2\n4b}\tstil").replace("4a\taan", "{4a\taan")
    assert probabilities(pipe(told, "cadence --count 9")) == probabilities(SONG)


def test_a_corrected_rhyme_makes_a_cadence_likelier():
    rhymed = pipe(SONG, "rhyme")
    corrected = re.sub(r"(\t(?:stil|jou))\t.*", r"\1\tz", rhymed)
    stil = 4
    assert float(probabilities(corrected)[stil]) > float(probabilities(rhymed)[stil])


def test_a_fermata_is_evidence():
    even = humdrum("**kern *M4/4 4c 4d 4e 4f =2 4g 4f 4e 4d; =3 4e 4f 4g 4a =4 4g 4f 4d 4c;")
    assert float(probabilities(even)[7]) > float(probabilities(even.replace(";", ""))[7])


def test_transposing_and_doubling_change_nothing():
    doubled = re.sub(r"^([24])", lambda value: str(int(value[1]) // 2), SONG, flags=re.M).replace(
        "3/4", "3/2"
    )
    assert probabilities(doubled) == probabilities(humlib(SONG, "transpose -b 17")) == probabilities(SONG)


def test_a_song_gives_the_same_alone_and_among_others():
    rows = table(pipe(song(1) + SONG + song(2), "cadence --table --threshold 0"))
    among = [float(row["probability"]) for row in rows if row["piece"].startswith("De molen")]
    assert among == pytest.approx(list(map(float, probabilities(SONG))), abs=2e-4)


@pytest.mark.parametrize("count", [1, 2, 8, 500])
def test_a_known_number_of_phrases(count):
    found = tokens(pipe(SONG, f"cadence --count {count}"), "cadence")
    assert len(found) == min(count, 44)
    assert found[-1] == "1"


def test_a_long_melody_is_read_without_seams():
    rows = table(pipe(song(3, lines=300, marks=False), "cadence --table"))
    right = [row for row in rows if (int(row["bar"]) % 2, row["beat"]) == (0, "3")]
    assert len(right) >= 0.95 * max(300, len(rows))


def test_every_verse_counts():
    second = "".join(line + line[line.index("\t") :] + "\n" for line in SONG.splitlines()[1:])
    assert probabilities(second) == probabilities(SONG)
    assert probabilities(second.replace("\tstil\n", "\tstil.\n")) != probabilities(SONG)


def test_phrases_are_written_round_ties():
    tied = pipe(humdrum("**kern 4c 4d [4e 4e] 4r"), "cadence --phrases --count 1")
    assert tokens(tied, "kern") == ["{4c", "4d", "[4e", "4e]}", "4r"]


def test_phrase_marks_stay_unless_replaced():
    marked = humdrum("**kern {4c 4d} {4e 4f}")
    assert tokens(pipe(marked, "cadence --phrases --count 1"), "kern") == ["{4c", "4d}", "{4e", "4f}"]
    assert tokens(pipe(marked, "cadence --phrases --count 1 --replace"), "kern") == ["{4c", "4d", "4e", "4f}"]


def test_mark_uses_a_free_signifier():
    marked = pipe(humdrum("**kern 4c@ 4d"), "cadence --mark --count 1 --cdata")
    assert tokens(marked, "kern") == ["4c@", "4di"]
    assert "**cdata-cadence" in marked
    assert "!!!RDF**kern: i = marked note" in marked


def test_one_voice_of_several():
    duet = humdrum("**kern *C: 2C 2G", "**kern *C: 2e 2d")
    assert pipe(duet, "cadence -k 1 --count 1") == humdrum(
        "**kern *C: 2C 2G", "**cadence * . 5", "**kern *C: 2e 2d"
    )
    assert run("cadence", "-k", 3, stdin=duet) == (
        duet,
        "cadence: <stdin>:1: -k 3, but the piece has 2 **kern spines\n",
        1,
    )


def test_lyrics_in_another_language_are_mentioned_once():
    latin = humdrum("**kern * 4c 4d 4e 2c", "**text *lang:LA a- -ve stel- -la")
    done = run("cadence", stdin=latin * 2)
    assert (done.status, done.err.count("\n")) == (0, 1)


@pytest.mark.parametrize(
    "options", ["--threshold 2", "--count 2 --threshold 0.5", "-k 1 --harmonic", "--lang xx"]
)
def test_wrong_usage(options):
    assert run("cadence", *options.split(), stdin=SONG)[::2] == ("", 2)


def test_replace_takes_the_earlier_colours_and_phrases_away():
    duet = humdrum("**kern 4c 4d 2e 4r 4r 4r 2r", "**kern 4r 4r 2r 4g 4a 4b 2cc")
    earlier = pipe(duet, "cadence --count 4 --mark --phrases")
    assert pipe(earlier, "cadence --count 1 --mark --phrases --replace") == pipe(
        duet, "cadence --count 1 --mark --phrases"
    )


def test_a_voice_keeps_its_words_when_an_instrument_doubles_it():
    song = humdrum("**kern 4r 4c 4d 2e", "**text . in the night", "**kern 4G 4c 4d 2e")
    assert table(pipe(song, "cadence --table"))[-1]["word"] == "night"
