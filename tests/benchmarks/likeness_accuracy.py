"""Measure cadindex --like, through the command: python likeness_accuracy.py CORPORA [QUERIES]

The queries are songs of the families that the weights were not fitted on, and the collection is every song.
"""

import random
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from likeness_corpus import families, is_fitted

sys.path.append(str(Path(__file__).parent.parent))
from support import run, table

TOP = 100
RUNS = (["ngrams"], ["cadences"], ["alignment"], ["cadences", "--detect"], ["alignment", "--detect"])


def stream(paths):
    return "".join(f"!!!!SEGMENT: {path.stem}\n{path.read_text(errors='surrogateescape')}" for path in paths)


def main(corpora, count=1000):
    by_path = families(corpora)
    family = {path.stem: group for path, group in by_path.items()}
    sizes = Counter(family.values())
    eligible = [path for path, group in by_path.items() if sizes[group] > 1 and not is_fitted(group)]
    queries = random.Random(0).sample(eligible, int(count))
    collection = stream(by_path)
    print(f"{len(queries)} of {len(eligible)} possible queries, {len(family)} songs")
    print("method", "nearest", "one of 10", f"MAP at {TOP}", sep="\t")
    with tempfile.NamedTemporaryFile("w", errors="surrogateescape") as file:
        print(stream(queries), file=file, end="", flush=True)
        for options in RUNS:
            done = run(
                "cadindex", "--like", file.name, "--top", TOP + 1, "--method", *options, stdin=collection
            )
            assert not done.status, done.err
            hits = defaultdict(list)
            for row in table(done.out):
                if row["piece"] != row["like"]:
                    hits[row["like"]].append(family[row["piece"]] == family[row["like"]])
            scores = [measures(found[:TOP], sizes[family[name]] - 1) for name, found in hits.items()]
            means = (f"{sum(column) / len(scores):.3f}" for column in zip(*scores, strict=True))
            print(" ".join(options), *means, sep="\t", flush=True)


def measures(hits, relatives):
    ranks = [rank for rank, hit in enumerate(hits, 1) if hit]
    return hits[0], any(hits[:10]), sum(n / rank for n, rank in enumerate(ranks, 1)) / relatives


if __name__ == "__main__":
    main(*sys.argv[1:])
