"""The forest of `--method paper`, grown as the shipped one is but without a fifth of the tune families."""

from commands import rows, trained
from topics.phrases_held_out import FOLDS

PAGE = "accuracy.md"
TOLERANCE = 0.01


def measure(corpora, work):
    songs = ("--groups", corpora / "songs/groups.tsv", *sorted(corpora.glob("songs/dutch-sung/*.krn")))
    forest = trained(work / "forest.npz", "--method", "paper", "--leaves", 2500, "--hold-out", FOLDS, *songs)
    for row in rows("cadeval", "--model", forest, "--fold", FOLDS, *songs):
        yield ("Dutch songs", row["lyrics"]), {"--method paper: F1": float(row["f1"])}
