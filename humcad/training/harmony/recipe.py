"""Rebuild the shipped harmony and cadence models, and split the harmony corpora by work.

The folder gets the two models, lists of files (training.txt, and validation.txt, chorales.txt and dcml.txt,
which are held out), harmony.tsv with each piece's weight, and repertoires.tsv for figures by repertoire.

The first half of each model's members learn from the training works only, so that they can be measured.
The others learn from all.
"""

import re
from collections.abc import Callable
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar
from zlib import crc32

import numpy as np

from humcad.analysis.cadences import network as cadences
from humcad.analysis.cadences.cadences import written_cadences
from humcad.analysis.harmony import network as harmony
from humcad.analysis.harmony.chords import run_on, written_chords
from humcad.analysis.harmony.frames import read_frames
from humcad.analysis.harmony.six_fours import with_cadential_six_fours
from humcad.models.layers import Layers
from humcad.models.storage import Arrays
from humcad.models.weights import Ensemble, NetworkFiles, join_members, split_members
from humcad.training.corpora import read_score, recipe_paths, write_lines
from humcad.training.groups import GroupTable, Listing

if TYPE_CHECKING:
    from humcad.training.harmony.descent import Plan

_Example = TypeVar("_Example")

# The first pattern that matches a piece's name gives its repertoire, and its weight outside `dcml`.
REPERTOIRES = (
    ("abc|ABC", "Beethoven quartets", 1.2),
    ("bps|beethoven", "Beethoven sonatas", 1.5),
    ("haydn", "Haydn quartets", 1.3),
    ("tavern", "Mozart and Beethoven variations", 0.5),  # each is there twice
    ("chor|wir-bach", "Bach chorales", 4),
    ("wirwtc", "Bach preludes", 1.5),
    ("(wir-)?monteverdi|frescobaldi|kleine|peri|sweelinck", "before 1650", 1.5),
    ("wir-openscore|c_schumann|mahler|schubert|schumann_lieder", "songs", 1.5),
    ("bach|corelli|couperin|handel|pergolesi|scarlatti", "Baroque", 1),
    ("cpe|jc|kozeluh|mozart|pleyel|wf|wir", "other Classical", 1.5),
    ("", "Romantic and later", 1),
)
DCML_WEIGHT, DCML_COPY_WEIGHT = 0.65, 0.3


def write_split(corpora: Path, out: Path) -> dict[str, list[str]]:
    corpus = corpora / "harmony"
    works = GroupTable(corpus / "groups.tsv")
    validated, trained = (
        {works[path.stem].group for path in corpus.glob(f"augmentednet-{part}/*.krn")}
        for part in ("validation", "training")
    )
    lists: dict[str, list[str]] = {"training": [], "validation": [], "chorales": [], "dcml": []}
    roles, repertoires = ["id\tgroup\tweight"], ["id\tgroup"]
    for path in sorted(corpus.glob("*/*.krn")):
        folder, group = path.parent.name.removeprefix("augmentednet-"), works[path.stem].group
        drawn = group not in trained and crc32(group.encode()) % (6 if folder == "chorales" else 8) == 0
        lists[folder if group in validated or drawn else "training"].append(str(path))
        _, repertoire, weight = next(entry for entry in REPERTOIRES if re.match(entry[0], path.stem))
        if folder == "dcml":
            weight = DCML_COPY_WEIGHT if group in trained else DCML_WEIGHT
        roles.append(f"{path.stem}\t{group}\t{weight}")
        repertoires.append(f"{path.stem}\t{repertoire}")
    tables = {"harmony.tsv": roles, "repertoires.tsv": repertoires}
    for name, lines in (tables | {f"{name}.txt": paths for name, paths in lists.items()}).items():
        write_lines(out / name, lines)
    return lists


def measurable(model: Ensemble) -> Ensemble:
    """The members of a shipped model that never saw the held-out works."""
    return Ensemble(model.members[: len(model.members) // 2])


def _fit_members(
    files: NetworkFiles,
    size: int,
    fit: Callable[[Arrays, list[_Example], "Plan"], Arrays],
    examples: dict[str, _Example],
    training: set[str],
) -> Ensemble:
    from humcad.training.harmony.descent import Plan, fresh_weights

    members = []
    for seed in range(1, size + 1):
        start = join_members([fresh_weights(files.member_shapes, np.random.default_rng(seed))])
        seen = [example for path, example in examples.items() if seed > size // 2 or path in training]
        members += split_members(fit(start, seen, Plan(None, True, seed)))
    return Ensemble(list(map(Layers, members)))


def rebuild(corpora: Path, out: Path) -> None:
    from humcad.training.harmony import cadence_training, chord_training

    parts = write_split(corpora, out)
    paths, training = sorted(chain(*parts.values())), set(parts["training"])
    weights = GroupTable(out / "harmony.tsv")
    examples = {}
    for path in paths:
        score = read_score(Path(path))
        frames, chords = read_frames(score), written_chords(score)
        if Path(path).parent.name != "dcml":
            # DCML's analysts always mark the cadential six-four, and many others fold it into V.
            chords = run_on(with_cadential_six_fours(frames, chords), score.end)
        examples[path] = chord_training.make_example(frames, chords, 0, weights[path].weight)
    model = _fit_members(harmony.MODEL, harmony.MEMBERS, chord_training.fit, examples, training)
    harmony.MODEL.save(str(out / "harmony.npz"), model.weights)

    labelled = {
        path: cadence_training.read_example(score, Listing(), measurable(model))
        for path in paths
        if written_cadences(score := read_score(Path(path)))
    }
    model = _fit_members(cadences.MODEL, cadences.MEMBERS, cadence_training.fit, labelled, training)
    cadences.MODEL.save(str(out / "cadences.npz"), model.weights)


if __name__ == "__main__":
    rebuild(*recipe_paths(__doc__, "folder"))
