import io
import re

import pandas
import pytest
from humlib import humlib
from support import EXAMPLES, humdrum, pipe, run, table

SONGS = EXAMPLES / "songs"
NAMES = sorted(path.name for path in SONGS.glob("*.krn"))


def tune(notes, title="tune"):
    return f"!!!OTL: {title}\n" + humdrum(f"**kern *M4/4 {notes}")


def card(text, command="cadindex"):
    (row,) = table(pipe(text, command))
    return row


def ranking(*arguments):
    done = run("cadindex", "--like", *arguments, cwd=SONGS)
    assert (done.status, done.err) == (0, "")
    return table(done.out)


def test_the_card_of_an_unmarked_song():
    assert card((SONGS / "ferry.krn").read_text()) == {
        "piece": "The ferryman",
        "title": "The ferryman",
        "phrases": "4",
        "cadences": "3 2 3 1",
        "main": "2",
        "syllables": "8 6 8 6",
        "scheme": "a b a b",
        "form": "A B A C",
        "final": "F4",
        "source": "detected",
        "key": "F",
        "meter": "4/4",
        "ambitus": "V 6",
        "incipit": "5 1 1 3 1 2 4 3 3 5",
    }


def test_tones_count_from_the_final_with_their_octave():
    row = card(tune("*C: {4dd} {4f} {4f#} {4c} {4c#} {4A} {4D} {4AA} {4ff} {4d}"))
    assert row["cadences"] == "8 b3 3 bVII VII V I V, b10 1"


def test_songs_go_by_phrase_count_then_by_each_tone_from_low_to_high():
    songs = {"a": "{4c} {4c} {4c}", "b": "{4ee} {4c}", "c": "{4e} {4c}", "d": "{4e-} {4c}", "e": "{4G} {4c}"}
    stream = "".join(tune(notes, title) for title, notes in songs.items())
    assert [row["piece"] for row in table(pipe(stream, "cadindex"))] == list("edcba")


@pytest.mark.parametrize(
    "notes, main",
    [("{4c}", ""), ("{4g} {1e} {1d} {1c}", "3"), ("{1g} {4e} {4c}", "5"), ("{4g} {4e} {1c}", "3")],
)
def test_the_main_cadence(notes, main):
    assert card(tune(notes))["main"] == main


@pytest.mark.parametrize(
    "second, name",
    [
        ("4c 4d 4e 4f 4g 2.e", "A"),
        ("8c 8c 4d 4e 4f 4g 2e", "A"),
        ("4c 4d 4e 4f 4d 2.c", "A'"),
        ("4g 4a 4b 4cc 4dd 2.b", "A'"),
        ("4a 4g 4a 4cc 4b 2.g", "B"),
    ],
)
def test_form(second, name):
    assert card(tune(f"{{4c 4d 4e 4f 4g 2.e}} {{{second}}}"))["form"] == "A " + name


def test_a_spine_counts_before_marks_and_detect_ignores_both():
    marked = tune("{4c 4d} {4e 4f 4g 4r} 1c")
    assert [card(marked)[name] for name in ("cadences", "source")] == ["2 5 1", "marks"]
    corrected = humdrum("**kern {4c 4d} {4e 4f 4g 4r} 1c", "**cadence . . 3 . . . 1")
    assert [card(corrected)[name] for name in ("cadences", "source")] == ["3 1", "spine"]
    plain = card(humdrum("**kern 4c 4d 4e 4f 4g 4r 1c"))
    assert card(corrected, "cadindex --detect") == plain


def test_a_corrected_scheme_and_a_line_without_words():
    spines = ["**kern {4c 4d} {4e 4f} {4g 4c}", "**text the cat . . a+old hat"]
    row = card(humdrum(*spines), "cadindex --lang en")
    assert (row["syllables"], row["scheme"]) == ("2 0 2", "a . a")
    assert card(humdrum(*spines, "**scheme . x . . . y"))["scheme"] == "x . y"


def test_titles_stay_text_in_a_table():
    out = pipe(tune("{4c}", '=1+1 "x"'), "cadindex")
    assert pandas.read_csv(io.StringIO(out), sep="\t")["title"][0] == '\'=1+1 "x"'


def test_a_bad_piece_is_reported_and_the_rest_are_listed():
    done = run("cadindex", "-k", 2, stdin=tune("{4c}") + humdrum("**kern {4C}", "**kern {4e}"))
    assert (done.status, [row["final"] for row in table(done.out)]) == (1, ["E4"])
    assert "-k 2" in done.err


@pytest.mark.parametrize("method", ["alignment", "cadences", "ngrams"])
def test_a_variant_comes_next_after_the_song_itself(method):
    rows = ranking("ferry.krn", "--method", method, *NAMES)
    assert [row["piece"] for row in rows[:2]] in (["ferry.krn", "boatman.krn"], ["boatman.krn", "ferry.krn"])
    likeness = [float(row["likeness"]) for row in rows]
    assert likeness == sorted(likeness, reverse=True) and likeness[0] == 1 and likeness[2] < likeness[1]
    assert [row["rank"] for row in rows] == list("12345")


def test_likeness_ignores_key_and_note_values(tmp_path):
    text = (SONGS / "ferry.krn").read_text()
    (tmp_path / "moved.krn").write_text(humlib(text, "transpose -t -m6"))
    doubled = re.sub(r"(?m)^[24]", lambda value: str(int(value[0]) // 2), text).replace("M4/4", "M4/2")
    (tmp_path / "doubled.krn").write_text(doubled)
    results = [
        [(row["piece"], row["likeness"]) for row in ranking(song, *NAMES)]
        for song in ("ferry.krn", tmp_path / "moved.krn", tmp_path / "doubled.krn")
    ]
    assert results[0] == results[1] == results[2]


def test_each_song_of_the_file_gets_its_ranking(tmp_path):
    (tmp_path / "two.krn").write_text((SONGS / "jig.krn").read_text() + (SONGS / "winter.krn").read_text())
    assert [row["piece"] for row in ranking(tmp_path / "two.krn", "--top", 1, *NAMES)] == [
        "jig.krn",
        "winter.krn",
    ]


@pytest.mark.parametrize("notes", ["4r", "4c", "4c 4c 4d"])
def test_tiny_pieces(notes, tmp_path):
    assert card(tune(notes))["phrases"] == ("0" if notes == "4r" else "1")
    (tmp_path / "tiny.krn").write_text(tune(notes))
    assert len(ranking("ferry.krn", tmp_path / "tiny.krn")) == 1
    done = run("cadindex", "--like", tmp_path / "tiny.krn", tmp_path / "tiny.krn")
    if notes == "4r":
        assert done.status == 1 and "has no notes" in done.err
    else:
        assert table(done.out)[0]["likeness"] == "1"


def test_an_empty_collection_gives_the_header():
    assert ranking("ferry.krn") == table(pipe("", "cadindex")) == []


def test_wrong_usage():
    assert run("cadindex", "--top", 3).status == run("cadindex", "--like", "-").status == 2
    assert run("cadindex", "--like", "missing.krn").status == 1
