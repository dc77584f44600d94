import re

import numpy as np
import pytest
from humlib import humlib
from support import EXAMPLES, humdrum, pipe, run, table, tokens

from humcad.analysis.finders import chord_finder
from humcad.analysis.harmony import chunks
from humcad.analysis.harmony.network import MODEL
from humcad.score.score import Score

CHORALE = (EXAMPLES / "chorale.krn").read_text()


def analyse(text):
    return chord_finder()(Score.from_text(text), None)


def labels(text):
    return [chord.key.name + chord.label for chord in analyse(text)]


def without(text, pattern):
    return "".join(line for line in text.splitlines(True) if not re.match(pattern, line))


def test_the_chorale_modulates_against_its_key_record():
    rows = table(pipe(CHORALE, "harman --table"))
    bars = {
        bar: [row["key"] + ":" + row["numeral"] for row in rows if row["bar"] == bar] for bar in "01245678"
    }
    assert bars["0"] + bars["1"] == ["G:I", "G:Vb", "G:I", "G:Ib"]
    assert bars["2"][:3] == ["G:IV", "G:V7b/V", "G:V"]
    assert bars["4"][:4] == ["D:ii7b", "D:V", "D:V7", "D:I"]
    assert bars["7"][-2:] + bars["8"] == ["G:Ic", "G:V7", "G:I"]
    assert rows[1]["chord"] == "D/F#"
    assert all(0 <= float(row["confidence"]) <= 1 for row in rows)


def test_chromatic_chords():
    bass = "**kern *M4/4 =1 2C 2BB =2 2C 2F =3 2G 2GG =4 2C 2E- =5 2F 2AA- =6 2GG 2GG =7 1C"
    upper = (
        "**kern *M4/4 =1 2e-+2g+2cc 2f+2a-+2dd =2 2e-+2g+2cc 2f+2a-+2dd- =3 2e-+2g+2cc 2d+2f+2b "
        "=4 2e-+2g+2cc 2c+2g+2cc =5 2f+2a-+2cc 2e-+2f#+2cc =6 2e-+2g+2cc 2d+2g+2b =7 1e-+1g+1cc"
    )
    expected = "i viio7 i Nb ic V7 i ib iv Gn ic V i"
    assert labels(humdrum(bass, upper)) == ["c:" + label for label in expected.split()]


def test_the_input_is_kept_and_the_answer_is_not_read():
    once = pipe(CHORALE, "harman")
    kept = "".join(
        line.rpartition("\t")[0] + "\n" if "\t" in line else line for line in once.splitlines(True)
    )
    assert without(kept, r"(\*\t){3}\*\n") == CHORALE
    assert pipe(once.replace("\tVb\n", "\tiii\n"), "harman --replace") == once
    assert pipe(once, "harman").count("**harm") == 2


@pytest.mark.parametrize(("interval", "fifths"), [(6, 2), (11, -3), (-1, -7), (40, 0)])
def test_transposing_moves_only_the_keys(interval, fifths):
    moved = analyse(humlib(CHORALE, f"transpose -b {interval}"))
    assert [(c.key.tonic - fifths, c.numeral, c.confidence) for c in moved] == [
        (c.key.tonic, c.numeral, c.confidence) for c in analyse(CHORALE)
    ]


@pytest.mark.parametrize("missing", ["NOTHING", r"\*M", "=", r"\*M|="])
def test_doubled_note_values_change_nothing(missing):
    text = without(CHORALE, missing)
    doubled = re.sub(r"(?m)(^|\t)(\d)", lambda m: m[1] + str(int(m[2]) // 2), text).replace("*M4/4", "*M4/2")
    assert [chord[2:] for chord in analyse(doubled)] == [chord[2:] for chord in analyse(text)]


def test_bare_notes_are_enough():
    found = labels(without(CHORALE, r"\*[^*-]|=").replace(";", ""))
    assert found[:4] == ["G:I", "G:Vb", "G:I", "G:Ib"]
    assert found[-2:] == ["G:V7", "G:I"]


def test_a_wrong_key_record_is_overruled_and_the_option_binds():
    assert labels(CHORALE.replace("*G:", "*E-:"))[-1] == "G:I"
    rows = table(pipe(CHORALE, "harman --table --key C"))
    assert {row["key"] for row in rows} == {"C"}
    assert rows[-1]["chord"] == "G"


@pytest.mark.parametrize(
    "notes",
    [
        "4g 4a 4b 4a =2 4b 4a 2e =3 4e 4a 4b 4cc =4 4b 4a 2a =5 4e 4a 4cc 4b =6 4a 4a 2g",
        "4b 4b 4e 4g =2 4b 4a 2b =3 4e 4g 4b 4b =4 4a 4g 2e =5 4b 4b 4a 4b =6 4a 4a 2g",
    ],
)
def test_a_tune_without_a_key_record_keeps_its_home_key(notes):
    tune = humdrum(f"**kern *k[f#] *M4/4 =1 {notes} ==")
    assert labels(tune)[-1] == "G:I"
    assert [Score.from_text(text).home_key.name for text in (tune, pipe(tune, "harman"))] == ["G:", "G:"]


@pytest.mark.parametrize("method", ["learned", "paper"])
def test_edge_pieces(method):
    silent = ["**kern", "**kern 1r", "**text la", "**kern *clefX 4c 4d", "**kern 8qc"]
    sounding = [
        "**kern 4c",
        "**kern 1r 4c 1r",
        "**kern *M3/4 =1 [2.c =2 2.c] ==",
        "**kern 4c+2e . 4g",
        "**kern c d",
    ]
    out = pipe("".join(map(humdrum, silent + sounding)), f"harman --method {method}")
    counts = [len(tokens(piece, "harm")) for piece in re.split(r"(?m)^(?=\*\*)", out)[1:]]
    assert counts[: len(silent)] == [0] * len(silent)
    assert all(counts[len(silent) :]) and len(counts) == len(silent + sounding)


def test_a_long_piece_is_read_in_stretches_without_seams(monkeypatch):
    lines = CHORALE.splitlines(True)
    music = [line for line in lines if line[0] not in "*!"]
    text = "".join(["**kern\t" * 3 + "**kern\n", *music * 20, "*-\t" * 3 + "*-\n"])
    whole = analyse(text)
    monkeypatch.setattr(chunks, "FRAMES_AT_ONCE", 150)
    parts = analyse(text)
    assert [chord[:-1] for chord in parts] == [chord[:-1] for chord in whole]
    assert [c.confidence for c in parts] == pytest.approx([c.confidence for c in whole], abs=0.011)


def test_a_model_with_absurd_weights_is_refused(tmp_path):
    weights = MODEL.load().weights
    MODEL.save(tmp_path / "m", {**weights, "0.up": np.full_like(weights["0.up"], 6e4)})
    assert "damaged" in run("harman", "--model", tmp_path / "m", stdin=CHORALE).err


def test_romantext():
    assert "m0 b4 G: I\nm1 b2 V6 b3 I b4 I6\n" in pipe(CHORALE, "harman --romantext")


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["--romantext", "--table"], 2, "do not go together"),
        (["--method", "paper", "--model", "x"], 2, "no model"),
        (["--model", "missing.npz"], 1, "No such file"),
        (["--model", EXAMPLES / "chorale.krn"], 1, "not a humcad model"),
    ],
)
def test_refusals(arguments, status, message):
    done = run("harman", *arguments, stdin=CHORALE)
    assert done.status == status and message in done.err
