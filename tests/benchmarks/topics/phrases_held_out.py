"""Both phrase models, trained as the shipped ones are but without a fifth of the tune families."""

from commands import rows, trained
from topics.phrases import evaluated

from humcad.training.phrases.recipe import write_groups

PAGE = "accuracy.md"
TOLERANCE = 0.01
FOLDS = "3,4"
FOLDERS = {"Dutch songs": "dutch-sung", "Dutch played": "dutch-played", "Bach chorale": "chorales"}


def measure(corpora, work):
    groups = work / "phrases.tsv"
    write_groups(corpora, groups)
    songs = {row: sorted(corpora.glob(f"songs/{folder}/*.krn")) for row, folder in FOLDERS.items()}
    every = sorted(sum(songs.values(), []), key=lambda path: path.parent.name == "chorales")
    network = trained(work / "phrases.npz", "--scratch", "--groups", groups, "--hold-out", FOLDS, *every)
    held_out = ("--groups", groups, "--fold", FOLDS)
    for row, paths in songs.items():
        yield from evaluated(row, "--model", network, *held_out, *paths)
    sung = songs["Dutch songs"]
    for threshold in ("0.2", "0.9"):
        written, _, none = rows("cadeval", "--model", network, "--threshold", threshold, *held_out, *sung)
        for name in ("precision", "recall"):
            yield threshold, {f"written: {name}": float(written[name]), f"none: {name}": float(none[name])}
    pruned = ("--method", "paper", "--leaves", 2500, "--groups", corpora / "songs/groups.tsv")
    forest = trained(work / "forest.npz", *pruned, "--hold-out", FOLDS, *sung)
    for row in rows("cadeval", "--model", forest, *held_out, *sung):
        yield ("Dutch songs", row["lyrics"]), {"--method paper: F1": float(row["f1"])}
