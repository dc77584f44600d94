import re

import numpy as np
import pytest
from generated import song
from support import EXAMPLES, ROOT, pipe, run, table

from humcad.filters.errors import UsageError
from humcad.filters.learning.options import EvaluateOptions, TrainOptions


def odd_song(seed):
    """Its phrases end one note after the long one, where no shipped model would put them."""
    return re.sub(r"}\n(=\d+)\n{(4.)\n", r"\n\1\n\2}\n{", song(seed))


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("songs")
    for seed in range(60):
        (folder / f"{seed}.krn").write_text(odd_song(seed))
    return sorted(folder.iterdir())


def f1(*arguments):
    done = run("cadeval", *arguments, stdin="".join(map(odd_song, range(100, 110))))
    assert done.status == 0, done.err
    return float(table(done.out)[0]["f1"])


@pytest.mark.parametrize(
    "options", ["--epochs 60", "--epochs 60 --forget", "--epochs 60 --scratch", "--method paper --leaves 20"]
)
def test_a_model_learns_the_users_own_phrasing(corpus, tmp_path, options):
    assert run("cadtrain", "-o", tmp_path / "model", *options.split(), *corpus[:20]).status == 0
    assert f1("--model", tmp_path / "model") > 0.9 > 0.6 > f1()


def test_the_seed_decides_the_model(corpus, tmp_path):
    for name, seed in (("a", 1), ("b", 1), ("c", 2)):
        run("cadtrain", "-o", tmp_path / name, "--epochs", 10, "--seed", seed, *corpus[:5])
    a, b, c = (np.load(tmp_path / name)["convolving"] for name in "abc")
    assert (a == b).all()
    assert (a != c).any()


def test_fermatas_are_labels_where_there_are_no_marks(tmp_path):
    text = song(1).replace("{", "").replace("}", ";") + song(2, marks=False)
    done = run("cadtrain", "-o", tmp_path / "model", "--epochs", 1, stdin=text)
    assert "left out 1 without" in done.err
    assert "melodies: 1, phrases: 4" in done.err


def test_nothing_to_learn_from_writes_nothing(tmp_path):
    done = run("cadtrain", "-o", tmp_path / "model", stdin=song(1, marks=False))
    assert (done.status, list(tmp_path.iterdir())) == (1, [])


def test_a_score_named_as_the_output_is_not_overwritten(corpus):
    before = corpus[0].read_text()
    assert run("cadtrain", "-o", *corpus).status == 1
    assert corpus[0].read_text() == before


@pytest.mark.parametrize("method", ["--epochs 1", "--method paper"])
def test_a_damaged_model_gets_a_clear_error(corpus, tmp_path, method):
    run("cadtrain", "-o", tmp_path / "good", *method.split(), *corpus[:3])
    arrays = dict(np.load(tmp_path / "good"))
    (tmp_path / "cut").write_bytes((tmp_path / "good").read_bytes()[:900])
    name = "left" if "paper" in method else "mixing"
    np.savez(
        tmp_path / "altered", **{**arrays, name: arrays[name] * 0 if name == "left" else arrays[name][:1]}
    )
    for path in (tmp_path / "cut", tmp_path / "altered.npz", corpus[0]):
        assert run("cadence", "--model", path, stdin=song(1)) == (
            "",
            f"cadence: {path}: not a humcad model, or a damaged one\n",
            1,
        )


def test_scores_count_exact_notes():
    marked = pipe(song(1, marks=False), "cadence --phrases")
    one_more = marked.replace("\t.\n=2", "}\t.\n=2", 1)
    row = table(pipe(one_more, "cadeval"))[0]
    assert (row["precision"], row["recall"], row["ends"]) == ("1", "0.8", "5")


def test_a_family_stays_in_one_fold(corpus, tmp_path):
    groups = tmp_path / "groups.tsv"
    groups.write_text("id\tgroup\n" + "".join(f"{path.stem}\tone\n" for path in corpus))
    assert "one fold" in run("cadeval", "--folds", 3, "--groups", groups, *corpus).err
    assert float(table(run("cadeval", "--folds", 3, "--method", "paper", *corpus).out)[0]["f1"]) > 0.9


def test_the_papers_tables(corpus):
    rows = table(run("cadeval", "--paper-tables", "1,2,3", "--fold", 1, *corpus).out)
    assert [row["table"] for row in rows] == ["1"] * 4 + ["2"] * 4 + ["3"] * 15
    scores = {row["features"]: float(row["f1"]) for row in rows if row["table"] == "3"}
    assert scores["rhythmic"] > 0.9 > scores["contour"]


def test_too_little_to_learn_from_is_said_plainly():
    done = run("cadeval", "--paper-tables", 1, stdin=song(1) + "**kern\n{4c}\n*-\n")
    assert (done.status, "too short" in done.err) == (1, True)


def test_the_groups_may_come_down_a_pipe(corpus):
    groups = "id\tgroup\n" + "".join(f"{path.stem}\t{path.stem}\n" for path in corpus[:3])
    assert run("cadeval", "--groups", "/dev/stdin", *corpus[:3], stdin=groups) == run("cadeval", *corpus[:3])


@pytest.mark.parametrize("task", ["phrases", "harmony"])
@pytest.mark.parametrize("bad", ["missing.krn", "broken.krn", "."])
def test_unreadable_input_leaves_the_old_model(tmp_path, task, bad):
    if task == "harmony":
        pytest.importorskip("torch")
    (tmp_path / "good.krn").write_text("**kern\t**harm\n*C:\t*C:\n{4c\tI\n4d}\tV\n*-\t*-\n")
    (tmp_path / "broken.krn").write_text("4c\n4d\n")
    np.savez(tmp_path / "old.npz", humcad_format=1)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    done = run("cadtrain", "--task", task, "-o", "old.npz", "good.krn", bad, cwd=tmp_path)
    assert (done.status, "no model is written" in done.err) == (1, True)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize("task", ["phrases", "harmony", "cadences"])
def test_a_table_that_lists_no_piece_is_refused(tmp_path, task):
    (tmp_path / "groups.tsv").write_text("id\tgroup\nother\tone\n")
    piece = "**kern\t**harm\t**cadence\n*C:\t*C:\t*\n{4d\tV\t.\n4c}\tI\tPAC\n*-\t*-\t*-\n"
    done = run("cadeval", "--task", task, "--groups", tmp_path / "groups.tsv", stdin=piece)
    assert (done.status, done.out, "no id matches" in done.err) == (1, "", True)


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        *((EvaluateOptions, {"gold": "g", name: 1}) for name in ("model", "groups", "seed", "k", "fold")),
        (EvaluateOptions, {"gold": "g", "task": "harmony"}),
        *((EvaluateOptions, {name: 1}) for name in ("seed", "epochs", "scratch", "folds")),
        *((EvaluateOptions, {"task": "harmony", name: 1}) for name in ("seed", "fold", "threshold", "k")),
        (EvaluateOptions, {"paper_tables": 1, "model": "m"}),
        (TrainOptions, {"o": "m", "leaves": 9}),
        (TrainOptions, {"o": "m", "task": "cadences", "hold_out": 1}),
        (TrainOptions, {"o": "m", "task": "cadences", "method": "paper"}),
        (TrainOptions, {}),
    ],
)
def test_no_option_is_ignored(kind, options):
    with pytest.raises(UsageError):
        kind(**options)


def test_the_threshold_trades_recall_for_precision():
    low, high = (table(pipe(song(1), f"cadeval --threshold {p}"))[0] for p in (0, 1))
    assert (low["recall"], high["precision"]) == ("1", "1")
    assert float(low["precision"]) < 0.5 > float(high["recall"])


def with_spine(text, moved=False):
    """The song without marks, and with its phrase ends in **cadence; `moved` leaves the marks of another."""
    lines = []
    for line, marked in zip(text.splitlines(), (moved or text).splitlines(), strict=True):
        token = "1" if "}" in line else {"*": "*", "=": line, "!": "!"}.get(line[0], ".")
        token = {"**kern": "**cadence", "*-": "*-"}.get(line, token)
        kern = marked if moved else re.sub("[{}]", "", line)
        lines.append(line if line.startswith("!!") else f"{kern}\t{token}")
    return "\n".join(lines) + "\n"


def test_corrections_in_the_spine_stick_and_other_songs_keep_their_lines(tmp_path):
    corrected = "".join(with_spine(odd_song(seed)) for seed in range(3))
    assert all(row["errors"] != "0" for row in table(pipe(corrected, "cadeval --errors")))
    pipe(corrected, f"cadtrain -o {tmp_path}/m")
    assert [row["errors"] for row in table(pipe(corrected, f"cadeval --errors --model {tmp_path}/m"))] == [
        "0"
    ] * 3
    others = "".join((EXAMPLES / name).read_text() for name in ("song.krn", "lied.krn"))
    assert pipe(others, f"cadence --model {tmp_path}/m") == pipe(others, "cadence")


def test_marks_come_before_a_spine_that_differs_unless_it_is_named():
    both = with_spine(odd_song(1), moved=song(1))
    by_marks, by_spine = run("cadeval", stdin=both), run("cadeval", "--labels", "spine", stdin=both)
    assert (by_marks.out, by_spine.out) == (pipe(song(1), "cadeval"), pipe(odd_song(1), "cadeval"))
    assert ("--labels spine" in by_marks.err, by_spine.err) == (True, "")


def test_errors_are_listed_worst_first():
    right = pipe(song(1, marks=False), "cadence --phrases")
    wrong = right.replace("\t.\n=2", "}\t.\n=2", 1)
    rows = table(pipe(f"!!!!SEGMENT: right\n{right}!!!!SEGMENT: wrong\n{wrong}", "cadeval --errors"))
    assert [(row["piece"], row["errors"], row["missed"][:3], row["spurious"]) for row in rows] == [
        ("wrong", "1", "m1b", ""),
        ("right", "0", "", ""),
    ]


def test_a_model_of_the_first_release_can_learn_more(tmp_path):
    start = ROOT / "tests/models/stored/format1-network.npz"
    before = f1("--model", start)
    pipe("".join(map(odd_song, range(5))), f"cadtrain --model {start} -o {tmp_path}/m --epochs 60")
    assert f1("--model", tmp_path / "m") > before + 0.1
