"""`cadindex --like`. The queries are of families that the weights were not fitted on."""

import random
from collections import Counter, defaultdict
from statistics import fmean

from commands import rows

from humcad.training.likeness.recipe import families, is_fitted

PAGE = "accuracy-index.md"
QUERIES, TOP = 1000, 100
RUNS = (
    ("ngrams", "not used"),
    *((method, phrases) for method in ("cadences", "alignment") for phrases in ("marked", "detected")),
)
COLUMNS = ("nearest is a relative", "a relative in the first 10", "mean average precision, first 100")


def stream(paths):
    return "".join(f"!!!!SEGMENT: {path.stem}\n{path.read_text(errors='surrogateescape')}" for path in paths)


def ranking_scores(hits, relatives):
    ranks = [rank for rank, hit in enumerate(hits, 1) if hit]
    return hits[0], any(hits[:10]), sum(n / rank for n, rank in enumerate(ranks, 1)) / relatives


def measure(corpora, work):
    by_path = families(corpora)
    family = {path.stem: group for path, group in by_path.items()}
    sizes = Counter(family.values())
    eligible = [path for path, group in by_path.items() if sizes[group] > 1 and not is_fitted(group)]
    queries, collection = work / "queries.krn", stream(by_path)
    queries.write_text(stream(random.Random(0).sample(eligible, QUERIES)), errors="surrogateescape")
    for method, phrases in RUNS:
        options = ["--others", "--top", TOP, "--method", method] + ["--detect"] * (phrases == "detected")
        hits = defaultdict(list)
        for row in rows("cadindex", "--like", queries, *options, stdin=collection):
            hits[row["like"]].append(family[row["piece"]] == family[row["like"]])
        scores = [ranking_scores(found, sizes[family[name]] - 1) for name, found in hits.items()]
        yield (method, phrases), dict(zip(COLUMNS, map(fmean, zip(*scores, strict=True)), strict=True))
