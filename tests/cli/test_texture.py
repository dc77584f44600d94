import random
import re

import pytest
from support import humdrum, pipe, run, table, tokens

from humcad.analysis.texture.find import find_textures, textures_of
from humcad.humdrum.errors import InputError
from humcad.score.score import Score
from humcad.training.texture.invented import KINDS, alberti, canon, hymn, kern, solo

ACCOMPANIED = "melody-with-accompaniment"


def medley(*kinds, beats=4, bars=8):
    rng = random.Random(7)
    return kern([kind(rng, beats, bars) for kind in kinds], beats)


def found(text, method="motion"):
    score = Score.from_text(text)
    return [(*score.position(each.start), each.label) for each in find_textures(score, method)]


def one_spine(*records):
    return humdrum(" ".join(("**kern", *records)))


MEDLEY = medley(solo, hymn, alberti, canon)


@pytest.mark.parametrize("label, kind", [(label, kind) for label in KINDS for kind in KINDS[label]])
@pytest.mark.parametrize("beats", [3, 4])
def test_textbook_textures(label, kind, beats):
    rng = random.Random(7)
    scores = [Score.from_text(kern([kind(rng, beats, 8)], beats)) for _ in range(10)]
    right = [each for score in scores for each in find_textures(score) if each.label == label]
    # Voices with random rhythms often meet on every beat, like a chorale with passing notes.
    share = 0.6 if kind.__name__ == "free_voices" else 0.9
    assert sum(each.end - each.start for each in right) >= share * sum(score.end for score in scores)


def test_edges_fall_where_the_texture_changes():
    assert found(medley(solo, hymn, alberti, solo)) == [
        (1, 1, "monophonic"),
        (9, 1, "homophonic"),
        (17, 1, ACCOMPANIED),
        (25, 1, "monophonic"),
    ]


def test_an_edge_in_mid_bar():
    chords = "4c+e+g 4d+f+a 4c+e+g 4B+d+g"
    text = one_spine("*M4/4 =1 4c 4d 4e 4f =2 4g 4a 4g 4f =3 4e 4d 4c+e+g 4B+d+g =4", chords, "=5", chords)
    assert found(text) == [(1, 1, "monophonic"), (3, 3, "homophonic")]


def test_a_double_stop_is_no_change_but_a_closing_chord_is():
    bar = "4c 4d 4e 4f = "
    text = one_spine("*M4/4 =1", bar * 3, "2e+g 2f =", bar * 3, "1C+e+cc ==")
    assert found(text) == [(1, 1, "monophonic"), (8, 1, "homophonic")]


def test_voices_in_one_splitting_spine_read_as_in_four():
    lines = MEDLEY.splitlines(keepends=True)
    split = ["**kern\n*ICstr\n*^\n*^\t*^\n", *lines[2:-1], "*v\t*v\t*v\t*v\n*-\n"]
    assert found("".join(split)) == found(MEDLEY)


def test_transposing_or_doubling_changes_nothing():
    sharpened = re.sub(r"(?m)(?<=[0-9.])([a-gA-G]+)(?=\s)", r"\1#", MEDLEY)
    doubled = re.sub(r"(?<=\s)[0-9]+", lambda value: str(int(value[0]) // 2), MEDLEY).replace("M4/4", "M4/2")
    assert found(sharpened) == found(doubled) == found(MEDLEY)


@pytest.mark.parametrize(
    "name, label", [("*Ivox", "polyphonic"), ('*I"Altus', "polyphonic"), ("*Ipiano", "contrapuntal")]
)
def test_sung_counterpoint_is_polyphonic(name, label):
    assert found(medley(canon).replace("*ICstr", name)) == [(1, 1, label)]


@pytest.mark.parametrize("method", ["motion", "paper"])
@pytest.mark.parametrize(
    "spine, labels",
    [
        ("**kern", []),
        ("**kern 4r 2r", []),
        ("**text la", []),
        ("**kern *clefX 4c 4c", []),
        ("**kern 4c", ["monophonic"]),
        ("**kern 4c]", ["monophonic"]),
        ("**kern 8qd 4c 4e", ["monophonic"]),
        ("**kern 4c+e+g", ["homophonic"]),
    ],
)
def test_edge_pieces(spine, labels, method):
    assert tokens(pipe(humdrum(spine), f"texture --method {method}"), "texture") == labels


@pytest.mark.parametrize(
    "lower, upper, label",
    [
        ("4r 4r 4r 4r", "4c 4d 4e 4f", "monophonic"),
        ("4C 4D 4E 4F", "4c 4d 4e 4f", "homophonic"),
        ("1C . . .", "4c 4d 4e 4f", ACCOMPANIED),
        ("4C 4D 4E 4F", "2c . 2e .", "polyphonic"),
        ("4C+E 4D 4E 4F", "2c . 2e .", "none"),
    ],
)
def test_the_papers_four_tests(lower, upper, label):
    assert found(humdrum("**kern " + lower, "**kern " + upper), "paper") == [(1, 1, label)]


def test_options_shape_both_methods():
    def labels(options):
        return tokens(pipe(MEDLEY, "texture " + options), "texture")

    assert len(labels("--window 200")) == 1
    assert "homophonic" not in labels("--homophonic 1")
    assert labels("--method paper --monophonic 0") == ["monophonic"]
    assert len(labels("--method paper --window 1")) > len(labels("--method paper"))
    starts = [row["start"] for row in table(pipe(MEDLEY, "texture --method paper --hop 4 --table"))]
    assert {float(start) % 4 for start in starts} == {0}


@pytest.mark.parametrize("option", ["--window=0", "--hop=nan", "--hop=1/0", "--homophonic=2", "--window=x"])
def test_bad_numbers_are_wrong_usage(option):
    assert run("texture", option, stdin=MEDLEY).status == 2


def test_the_table_and_the_spine_agree():
    rows = table(pipe(MEDLEY, "texture --table"))
    written = tokens(pipe(MEDLEY, "texture --confidence"), "texture")
    assert written == [f"{row['texture']} {float(row['confidence']):.2f}" for row in rows]
    assert [rows[0][name] for name in ("bar", "last_bar", "start", "end", "confidence")] == [
        "1",
        "8",
        "0",
        "32",
        "1",
    ]


def test_a_spine_is_read_back_with_its_corrections():
    text = pipe(MEDLEY, "texture --confidence")
    assert textures_of(Score.from_text(text)) == find_textures(Score.from_text(MEDLEY))
    corrected = text.replace("monophonic 1.00", "Melody with accompaniment")
    assert textures_of(Score.from_text(corrected))[0][2:] == (ACCOMPANIED, None)
    assert tokens(pipe(corrected, "texture"), "texture")[0] == "monophonic"
    with pytest.raises(InputError, match="not a texture"):
        textures_of(Score.from_text(text.replace("monophonic", "thin")))
