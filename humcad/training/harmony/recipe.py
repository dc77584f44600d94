"""Split the harmony corpora by work, for cadtrain and cadeval.

The folder gets lists of files (training.txt, and validation.txt, chorales.txt and dcml.txt, which are held
out), harmony.tsv with each piece's weight and style, and repertoires.tsv for figures by repertoire.
"""

import re
from pathlib import Path
from zlib import crc32

from humcad.training.corpora import recipe_paths, write_lines
from humcad.training.groups import GroupTable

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


def write_split(corpora: Path, out: Path) -> None:
    corpus = corpora / "harmony"
    works = GroupTable(corpus / "groups.tsv")
    validated, trained = (
        {works[path.stem].group for path in corpus.glob(f"augmentednet-{part}/*.krn")}
        for part in ("validation", "training")
    )
    lists: dict[str, list[str]] = {"training": [], "validation": [], "chorales": [], "dcml": []}
    roles, repertoires = ["id\tgroup\tweight\tstyle"], ["id\tgroup"]
    for path in sorted(corpus.glob("*/*.krn")):
        folder, group = path.parent.name.removeprefix("augmentednet-"), works[path.stem].group
        drawn = group not in trained and crc32(group.encode()) % (6 if folder == "chorales" else 8) == 0
        lists[folder if group in validated or drawn else "training"].append(str(path))
        _, repertoire, weight = next(entry for entry in REPERTOIRES if re.match(entry[0], path.stem))
        if folder == "dcml":
            weight = DCML_COPY_WEIGHT if group in trained else DCML_WEIGHT
        roles.append(f"{path.stem}\t{group}\t{weight}\t{DCML_STYLE if folder == 'dcml' else 0}")
        repertoires.append(f"{path.stem}\t{repertoire}")
    tables = {"harmony.tsv": roles, "repertoires.tsv": repertoires}
    for name, lines in (tables | {f"{name}.txt": paths for name, paths in lists.items()}).items():
        write_lines(out / name, lines)


if __name__ == "__main__":
    write_split(*recipe_paths(__doc__, "folder"))
