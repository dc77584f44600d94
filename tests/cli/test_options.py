"""No option is silently ignored."""

import shlex

import pytest
from support import EXAMPLES, humdrum, pipe, run, table

CHORALE, LIED = ((EXAMPLES / name).read_text() for name in ("chorale.krn", "lied.krn"))


@pytest.mark.parametrize(
    "line",
    [
        *(f"cadence --table --{option}" for option in ("mark", "phrases", "cdata", "replace")),
        *(f"{command} --table --cdata" for command in ("rhyme", "trigrams", "cadfeat", "harman", "texture")),
        "cadence --harmonic --lang de",
        "cadence --method paper --threshold 0.5",
        "cadence --method paper --threshold 0 --table",
        "cadence -k 1 -k 2",
        "harman --romantext --replace",
        "harman --romantext --table",
        "camerata G -c --cdata",
        "camerata G -l --replace",
        "camerata G --table --mark",
        "camerata G --explain -k 1",
        "camerata G --explain --table",
        "cadindex --method alignment",
    ],
)
def test_an_option_that_cannot_be_honoured_is_wrong_usage(line):
    done = run(*line.split(), stdin=CHORALE)
    assert (done.status, done.out, done.err.count("\n")) == (2, "", 1)
    assert "internal" not in done.err


@pytest.mark.parametrize(
    "line",
    ["texture --table --confidence", "trigrams --table -s", "camerata G -c --table", "rhyme -k 1 -k 1"],
)
def test_an_option_that_asks_for_what_happens_anyway_is_accepted(line):
    assert run(*line.split(), stdin=CHORALE)[1:] == ("", 0)


def test_an_option_that_a_piece_has_no_use_for_gets_a_message():
    short = run("cadence", "--count", 9, stdin=humdrum("**kern 4c 4d 4e"))
    assert short.err == "cadence: <stdin>:1: --count 9, but the melody has only 3 notes\n"
    assert "--lang is for melodies" in run("cadence", "--lang", "de", stdin=CHORALE * 2).err
    assert "keep their own keys" in run("cadence", "--key", "F", stdin=pipe(CHORALE, "harman")).err


def test_how_many_gives_way_to_an_option_for_the_spine():
    assert "**cdata-camerata" in run(*shlex.split("camerata --cdata 'how many minims'"), stdin=CHORALE).out


def test_the_rhyme_table_has_the_sounds_and_stresses_last():
    plain = table(pipe(LIED, "rhyme --scheme --table"))[0]
    full = table(pipe(LIED, "rhyme --scheme --table --stress --phonemes"))[0]
    assert list(full.items()) == [*plain.items(), ("IPA", "fʁɔɪ̯ də"), ("stress", "1 0")]


def test_romantext_is_for_one_piece():
    path = EXAMPLES / "chorale.krn"
    for done in run("harman", "--romantext", path, path), run("harman", "--romantext", stdin=CHORALE * 2):
        assert (done.status, done.out) == (2, "")
