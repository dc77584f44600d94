"""The phrase network, trained as the shipped one is but without a fifth of the tune families."""

from statistics import fmean

from commands import rows, trained
from topics.phrases import evaluated

from humcad.evaluation.folds import fold_of
from humcad.training.groups import GroupTable
from humcad.training.phrases.recipe import prepare_corpus

PAGE = "accuracy.md"
TOLERANCE = 0.01
FOLDS = "3,4"
ROWS = {
    "Dutch songs": "dutch-sung",
    "Dutch played": "dutch-played",
    "Bach chorale": "chorales",
    "hymns": "hymns",
    "chansons": "chansons",
}


def held_out_model(corpora, work):
    """The model, the table of groups, and the labelled files of each kind."""
    files, groups = prepare_corpus(corpora, work / "phrases"), work / "phrases/groups.tsv"
    options = ("--scratch", "--groups", groups, "--hold-out", FOLDS)
    return trained(work / "phrases.npz", *options, *sum(files.values(), [])), groups, files


def measure(corpora, work):
    model, groups, files = held_out_model(corpora, work)
    table, held_out = GroupTable(groups), ("--model", model)
    files = {
        kind: [path for path in paths if str(fold_of(path.stem, table)) in FOLDS.split(",")]
        for kind, paths in files.items()
    }
    for row, kind in ROWS.items():
        yield from evaluated(row, *held_out, *files[kind])
        songs = rows("cadeval", "--errors", *held_out, *files[kind])
        yield row, {"wholly right": fmean(song["errors"] == "0" for song in songs)}
    for threshold in ("0.2", "0.9"):
        written, _, none = rows("cadeval", "--threshold", threshold, *held_out, *files["dutch-sung"])
        for name in ("precision", "recall"):
            yield threshold, {f"written: {name}": float(written[name]), f"none: {name}": float(none[name])}
