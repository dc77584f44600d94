"""The table of groups and weights with which the shipped phrase model is trained and scored.

python tests/benchmarks/phrase_groups.py SONGS > groups.tsv

SONGS holds groups.tsv, dutch-sung/, dutch-played/ and chorales/.
"""

import csv
import sys
from collections import Counter
from itertools import groupby, pairwise
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

from humcad.score.melody import read_melody
from humcad.score.score import Score

# Played tunes have longer phrases than songs, and more of them would cost accuracy on songs without words.
WEIGHTS = {"dutch-sung": 1, "dutch-played": 0.15, "chorales": 3}
# A family of n variants counts as n ** 0.7 tunes.
DAMPING = 0.3


def chorale_groups(paths):
    """Settings of one hymn share a title, or the first intervals of their soprano."""
    groups = {}
    first_with = {}
    for path in paths:
        score = Score.from_text(path.read_text(errors="replace"))
        pitches = [midi for midi, _ in groupby(read_melody(score, 3).midi)]
        groups[path.stem] = path.stem
        for sign in (score.title.lower()[:14], tuple(b - a for a, b in pairwise(pitches[:9]))):
            old, new = groups[path.stem], groups[first_with.setdefault(sign, path.stem)]
            groups = {name: new if group == old else group for name, group in groups.items()}
    return groups


def main():
    songs = Path(sys.argv[1])
    with open(songs / "groups.tsv") as file:
        groups = {row["id"]: row["group"] for row in csv.DictReader(file, dialect="excel-tab")}
    groups |= chorale_groups(sorted(songs.glob("chorales/*.krn")))
    print("id\tgroup\tweight")
    for folder, weight in WEIGHTS.items():
        names = sorted(path.stem for path in songs.glob(f"{folder}/*.krn"))
        sizes = Counter(groups[name] for name in names)
        shares = [sizes[groups[name]] ** -DAMPING for name in names]
        scale = weight * len(shares) / sum(shares)
        for name, share in zip(names, shares, strict=True):
            print(f"{name}\t{groups[name]}\t{share * scale:.3f}")


if __name__ == "__main__":
    main()
