"""Split the harmony corpora by work, for cadtrain and cadeval.

    python tests/benchmarks/harmony_split.py CORPORA/harmony OUT

OUT gets lists of files (training.txt, and validation.txt, chorales.txt and dcml.txt, which are held out),
harmony.tsv with each piece's weight and style, and repertoires.tsv for figures by repertoire.
"""

import csv
import re
import sys
from pathlib import Path
from zlib import crc32

# The first pattern that matches a piece's name gives its repertoire, and its weight outside `dcml`.
REPERTOIRES = (
    ("abc|ABC", "Beethoven quartets", 1.2),
    ("bps|beethoven", "Beethoven sonatas", 1.5),
    ("haydn", "Haydn quartets", 1.3),
    ("tavern", "Mozart and Beethoven variations", 0.5),  # each is there twice
    ("chor|wir-bach", "Bach chorales", 3),
    ("wirwtc", "Bach preludes", 1.5),
    ("(wir-)?monteverdi|frescobaldi|kleine|peri|sweelinck", "before 1650", 1.5),
    ("wir-openscore|c_schumann|mahler|schubert|schumann_lieder", "songs", 1.5),
    ("bach|corelli|couperin|handel|pergolesi|scarlatti", "Baroque", 1),
    ("cpe|jc|kozeluh|mozart|pleyel|wf|wir", "other Classical", 1.5),
    ("", "Romantic and later", 1),
)
DCML_WEIGHT, DCML_COPY_WEIGHT, DCML_STYLE = 0.65, 0.3, 1


def main(corpus, out):
    with open(corpus / "groups.tsv") as file:
        work = {row["id"]: row["group"] for row in csv.DictReader(file, dialect="excel-tab")}
    validated, trained = (
        {work[path.stem] for path in corpus.glob(f"augmentednet-{part}/*.krn")}
        for part in ("validation", "training")
    )
    lists = {"training": [], "validation": [], "chorales": [], "dcml": []}
    roles, repertoires = ["id\tgroup\tweight\tstyle"], ["id\tgroup"]
    for path in sorted(corpus.glob("*/*.krn")):
        folder, group = path.parent.name.removeprefix("augmentednet-"), work[path.stem]
        drawn = group not in trained and crc32(group.encode()) % (6 if folder == "chorales" else 8) == 0
        lists[folder if group in validated or drawn else "training"].append(str(path))
        _, repertoire, weight = next(entry for entry in REPERTOIRES if re.match(entry[0], path.stem))
        if folder == "dcml":
            weight = DCML_COPY_WEIGHT if group in trained else DCML_WEIGHT
        roles.append(f"{path.stem}\t{group}\t{weight}\t{DCML_STYLE if folder == 'dcml' else 0}")
        repertoires.append(f"{path.stem}\t{repertoire}")
    out.mkdir(parents=True, exist_ok=True)
    tables = {"harmony.tsv": roles, "repertoires.tsv": repertoires}
    for name, lines in (tables | {f"{name}.txt": paths for name, paths in lists.items()}).items():
        (out / name).write_text("".join(line + "\n" for line in lines))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
