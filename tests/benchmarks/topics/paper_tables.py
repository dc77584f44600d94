"""The experiments of van Kranenburg and Karsdorp (2014), with folds by song and by family."""

from commands import rows

PAGE = "accuracy.md"
TOLERANCE = 0.01


def measure(corpora, work):
    songs = sorted(corpora.glob("songs/dutch-sung/NLB07[0-4]*.krn"))
    for folds, options in (("song", []), ("family", ["--groups", corpora / "songs/groups.tsv"])):
        for row in rows("cadeval", "--paper-tables", "1,2,3", *options, *songs):
            group = row["features"].removeprefix("all but ")
            if row["table"] != "3" and row["class"] == "cadence":
                figures = {"precision": row["precision"], "recall": row["recall"], "F1": row["f1"]}
                yield (
                    (row["table"], row["trigrams"], f"by {folds}"),
                    {k: float(v) for k, v in figures.items()},
                )
            elif group != "all":
                yield (
                    (group, "alone" if group == row["features"] else "left out"),
                    {f"by {folds}": float(row["f1"])},
                )
