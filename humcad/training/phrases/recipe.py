"""Write the table of groups and weights with which cadtrain learns the shipped phrase network."""

from collections import Counter
from itertools import groupby, pairwise
from pathlib import Path

from humcad.score.melody import read_melody
from humcad.training.corpora import read_score, recipe_paths, write_lines
from humcad.training.groups import GroupTable

# Played tunes have longer phrases than songs, and more of them would cost accuracy on songs without words.
WEIGHTS = {"dutch-sung": 1, "dutch-played": 0.15, "chorales": 3}
# A family of n variants counts as n ** 0.7 tunes.
DAMPING = 0.3
SOPRANO = 3


def chorale_groups(paths: list[Path]) -> dict[str, str]:
    """Settings of one hymn share a title, or the first intervals of their soprano."""
    groups: dict[str, str] = {}
    first_with: dict[object, str] = {}
    for path in paths:
        score = read_score(path)
        pitches = [midi for midi, _ in groupby(read_melody(score, SOPRANO).midi)]
        groups[path.stem] = path.stem
        for sign in ((score.title or "").lower()[:14], tuple(b - a for a, b in pairwise(pitches[:9]))):
            old, new = groups[path.stem], groups[first_with.setdefault(sign, path.stem)]
            groups = {name: new if group == old else group for name, group in groups.items()}
    return groups


def write_groups(corpora: Path, table: Path) -> None:
    families = GroupTable(corpora / "songs/groups.tsv")
    hymns = chorale_groups(sorted(corpora.glob("songs/chorales/*.krn")))
    lines = ["id\tgroup\tweight"]
    for folder, weight in WEIGHTS.items():
        names = sorted(path.stem for path in corpora.glob(f"songs/{folder}/*.krn"))
        groups = {name: hymns.get(name) or families[name].group for name in names}
        sizes = Counter(groups.values())
        shares = {name: sizes[group] ** -DAMPING for name, group in groups.items()}
        scale = weight * len(shares) / sum(shares.values())
        lines += [f"{name}\t{groups[name]}\t{shares[name] * scale:.3f}" for name in names]
    write_lines(table, lines)


if __name__ == "__main__":
    write_groups(*recipe_paths(__doc__, "table"))
