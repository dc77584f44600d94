"""Prepare what cadtrain needs, besides the songs, to learn the shipped phrase network.

The folder gets hymns/ and chansons/, with `{ }` round the lines of their poems, and groups.tsv, with the
group and weight of every piece.
"""

import csv
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from itertools import groupby, pairwise
from pathlib import Path

from humcad.formats.convert import conversions
from humcad.humdrum.edit import Edit, write
from humcad.score.marking import Tokens, add_sign
from humcad.score.melody import Melody, main_part, read_melody
from humcad.score.score import Score
from humcad.training.corpora import read_score, recipe_paths, write_lines
from humcad.training.groups import GroupTable
from humcad.training.phrases.poems import ends_by_metre, ends_by_text

# Played tunes have longer phrases than songs, and more of them would cost accuracy on songs without words.
WEIGHTS = {"dutch-sung": 1, "dutch-played": 0.7, "chorales": 3, "hymns": 5, "chansons": 1.5}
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


def _rows(table: Path) -> Iterator[dict[str, str]]:
    return csv.DictReader(table.read_text("utf-8").splitlines(), dialect="excel-tab")


def _write_marked(path: Path, score: Score, find_ends: Callable[[Melody], list[int]]) -> None:
    melody = read_melody(score, main_part(score))
    tokens: Tokens = {}
    for before, end in pairwise([-1, *find_ends(melody)]):
        add_sign(score, melody.event[before + 1], tokens, before="{")
        add_sign(score, melody.last_event[end], tokens, after="}")
    if tokens:
        write_lines(path, write(score.piece, Edit([], tokens, [])).splitlines())


def write_hymns(corpora: Path, folder: Path) -> None:
    for row in _rows(corpora / "hymns/metres.tsv"):
        path, metre = corpora / "hymns" / row["file"], list(map(int, row["metre"].split()))
        score = Score.from_text(conversions(path.read_bytes(), path.name)[0]().text)
        _write_marked(folder / f"{path.stem}.krn", score, partial(ends_by_metre, metre=metre))


def write_chansons(corpora: Path, folder: Path) -> None:
    poems = defaultdict(list)
    for row in _rows(corpora / "renaissance/chansons.tsv"):
        poems[row["piece"]].append(row["text"])
    for path in sorted(corpora.glob("renaissance/chansons/*.krn")):
        _write_marked(folder / path.name, read_score(path), partial(ends_by_text, lines=poems[path.stem]))


def prepare_corpus(corpora: Path, out: Path) -> dict[str, list[Path]]:
    """Write the folder, and give the files of each kind."""
    write_hymns(corpora, out / "hymns")
    write_chansons(corpora, out / "chansons")
    files = {
        kind: sorted([*corpora.glob(f"songs/{kind}/*.krn"), *out.glob(f"{kind}/*.krn")]) for kind in WEIGHTS
    }
    families = GroupTable(corpora / "songs/groups.tsv")
    # A hymn's file is named after its words, and then its tune.
    tunes = {path.stem: path.stem.split("-")[:2][-1] for path in files["hymns"]} | chorale_groups(
        files["chorales"]
    )
    lines = ["id	group	weight"]
    for kind, paths in files.items():
        groups = {path.stem: tunes.get(path.stem) or families.family(path.stem) for path in paths}
        sizes = Counter(groups.values())
        shares = {name: sizes[group] ** -DAMPING for name, group in groups.items()}
        scale = WEIGHTS[kind] * len(shares) / sum(shares.values())
        lines += [f"{name}	{group}	{shares[name] * scale:.3f}" for name, group in groups.items()]
    write_lines(out / "groups.tsv", lines)
    return files


if __name__ == "__main__":
    prepare_corpus(*recipe_paths(__doc__, "folder"))
