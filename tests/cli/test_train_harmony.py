import pytest
from support import EXAMPLES, humdrum, pipe, run, table

CHORALE = (EXAMPLES / "chorale.krn").read_text()


@pytest.fixture(scope="module")
def labelled():
    return pipe(CHORALE, "harman", "cadence")


def test_harmony_is_scored_by_time(labelled):
    (row,) = table(pipe(labelled.replace("2.g;\tI", "2.g;\tIb"), "cadeval --task harmony"))
    assert (row["crotchets"], row["key"], row["root"]) == ("32", "1", "1")
    assert float(row["numeral"]) == pytest.approx(29 / 32, abs=1e-4)


def test_cadences_are_scored_by_type(labelled):
    rows = table(pipe(labelled.replace("\tDC", "\tHC"), "cadeval --task cadences"))
    scores = {row["cadence"]: (row["precision"], row["recall"]) for row in rows if row["chords"] == "harman"}
    assert scores == {"PAC": ("1", "1"), "HC": ("1", "0.5"), "DC": ("0", "0"), "any": ("1", "1")}


def test_unlabelled_pieces_are_refused():
    done = run("cadeval", "--task", "harmony", stdin=CHORALE)
    assert done.status == 1 and "**harm" in done.err


def test_a_users_convention_is_learned(labelled, tmp_path):
    pytest.importorskip("torch")
    own = labelled.replace("\tIc\t", "\tV\t") + humdrum("**kern 4c", "**harm I")
    assert run("cadtrain", "--task", "harmony", "-o", tmp_path / "m.npz", stdin=own).status == 0
    before, after = (
        table(pipe(CHORALE, "harman --table " + model)) for model in ("", f"--model {tmp_path}/m.npz")
    )
    assert "Ic" in [row["numeral"] for row in before]
    assert "Ic" not in [row["numeral"] for row in after]


def test_a_users_cadences_are_learned(labelled, tmp_path):
    pytest.importorskip("torch")
    own = labelled.replace(";", "").replace("\tHC", "\t.").replace("\tDC", "\t.")
    assert (
        run(
            "cadtrain", "--task", "cadences", "--scratch", "--epochs", 60, "-o", tmp_path / "m.npz", stdin=own
        ).status
        == 0
    )
    assert [row["cadence"] for row in table(pipe(own, f"cadence --table --model {tmp_path}/m.npz"))] == [
        "PAC"
    ] * 2
    assert "is for cadences" in run("harman", "--model", tmp_path / "m.npz").err


def test_renaissance_labels_are_not_taken_for_tonal_ones(labelled):
    done = run("cadeval", "--task", "cadences", stdin=labelled.replace("\tDC", "\tPHR"))
    assert done.status == 1 and "--task renaissance" in done.err
