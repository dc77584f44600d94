"""Fit the weights of cadindex --like, on half of the Meertens tune families.

Each step takes one song's shortlist, and raises its relatives above the rest (a softmax loss, by Adam).
An alignment's score is linear in the weights along its best path, so the gradient counts what it used.
"""

from pathlib import Path
from zlib import crc32

import numpy as np

from humcad.analysis.catalogue.alignment import DISTANCES, ROLES, Aligner, Table, note_classes
from humcad.analysis.catalogue.likeness import LikenessSearch
from humcad.analysis.catalogue.patterns import KINDS
from humcad.analysis.catalogue.tunes import Collection, Tune, read_tune
from humcad.analysis.phrases.cues import Column
from humcad.analysis.phrases.verse_lines import verse_lines
from humcad.models.storage import Arrays, Stored, save
from humcad.score.melody import main_melody
from humcad.training.corpora import read_score, recipe_paths
from humcad.training.groups import GroupTable
from humcad.training.optimisers import Adam

STEPS = 6000
BATCH = 8
CANDIDATES = 60
RATES = {"pitch": 0.02, "pair": 0.006, "streak": 0.02, "fine": 0.08, "aligned": 0.05, "rough": 0.15}


def families(corpora: Path) -> dict[Path, str]:
    table = GroupTable(corpora / "songs/groups.tsv")
    return {path: table[path.stem].group for path in sorted(corpora.glob("songs/dutch-*/*.krn"))}


def is_fitted(family: str) -> bool:
    """The other half of the families is kept to measure the search."""
    return crc32(family.encode()) % 2 == 0


def quarter(family: str) -> int:
    """0 or 1: each half is halved again, so that settings can be tried within the fitted one."""
    return crc32(family.encode()) // 2 % 2


def is_assigned(family: str) -> bool:
    """A song that is in no family is listed as a group of its own, but may have relatives."""
    return family.startswith("F")


def first_weights(tunes: list[Tune]) -> Arrays:
    classes = note_classes(Collection(tunes[:1]))[1]
    return {
        "pitch": np.tile([0.8, -0.6, -0.6, -0.5, -1.0, -0.2], (ROLES, ROLES, 1)),
        "pair": np.zeros((classes, classes)),
        "streak": np.array([0.6]),
        "fine": np.ones(len(KINDS)),
        "aligned": np.full(3, 6.0),
        "rough": np.full(len(KINDS), 3.0),
    }


def slopes(scores: Column, related: Column) -> Column:
    """The gradient of the loss, in which each relative competes with all the other songs."""
    odds = np.exp(scores - scores.max()) + 1e-30
    rivals = odds[~related].sum()
    losing = rivals / (odds[related] + rivals) / related.sum()
    found = odds / rivals * losing.sum()
    found[related] = -losing
    return found


def add_path(
    gradient: Arrays, slope: float, aligner: Aligner, song: int, table: Table, candidate: int
) -> None:
    shift, pairs = table.path(candidate)
    if pairs:
        own, other, in_streak = np.array(pairs).T
        ours, columns = own + aligner.songs.starts[song], other + table.starts[candidate] + 1
        left, right = aligner.classes[:, ours], aligner.classes[:, table.notes[columns]]
        distance = DISTANCES[abs(aligner.pitch[ours] - table.pitches[shift, columns])]
        np.add.at(gradient["pitch"], (left[0], right[0], distance), slope)
        np.add.at(gradient["pair"], (left, right), slope)
        gradient["streak"] += slope * in_streak.sum()


def add_song(
    gradient: Arrays, search: LikenessSearch, song: int, family: Column, rng: np.random.Generator
) -> None:
    weights = search.weights
    shared = search.shared_patterns(song)
    rough = shared @ weights["rough"]
    wide = search.shortlist(song, rough, 500)[1:]
    if (family[wide] != family[song]).all():
        return
    gradient["rough"] += slopes(rough[wide], family[wide] == family[song]) @ shared[wide]
    relatives = rng.permutation(wide[family[wide] == family[song]])[:6]
    near = np.append(relatives, wide[family[wide] != family[song]][:CANDIDATES])
    assert search.aligner
    table = search.aligner.fill(song, near)
    aligned, per_note = table.best(), search.per_note(song, near)
    factor = per_note @ weights["aligned"]
    slope = slopes(shared[near] @ weights["fine"] + aligned * factor, family[near] == family[song])
    gradient["fine"] += slope @ shared[near]
    gradient["aligned"] += slope * aligned @ per_note
    for n in np.flatnonzero(abs(slope) > 0.004).tolist():
        add_path(gradient, slope[n] * factor[n], search.aligner, song, table, n)


def fit(search: LikenessSearch, family: Column, queries: Column, steps: int = STEPS) -> Arrays:
    rng = np.random.default_rng(0)
    search.weights = weights = dict(search.weights)
    optimisers = {name: Adam(damping=0.3) for name in weights}
    updates = steps // BATCH
    for update in range(1, updates + 1):
        assert search.aligner
        search.aligner.take(weights)
        gradient = {name: np.zeros_like(values) for name, values in weights.items()}
        for song in rng.choice(queries, BATCH):
            add_song(gradient, search, song, family, rng)
        # Likeness is mutual, and rare roles learn from the common ones.
        gradient["pair"] += gradient["pair"].T
        pitch = gradient["pitch"] + gradient["pitch"].transpose(1, 0, 2)
        gradient["pitch"] = pitch + pitch.mean(axis=(0, 1))
        for name, slope in gradient.items():
            weights[name] -= RATES[name] * (1 - update / (updates + 1)) * optimisers[name].direction(slope)
        for name in ("rough", "fine", "aligned"):
            weights[name] = np.maximum(weights[name], 0)
    return {name: values.astype(np.float32) for name, values in weights.items()}


def marked_tune(path: Path) -> Tune:
    (song,) = verse_lines([main_melody(read_score(path))])
    return read_tune(song, with_words=True)


def main(corpora: Path, model: Path) -> None:
    songs = {path: family for path, family in families(corpora).items() if is_fitted(family)}
    tunes = list(map(marked_tune, songs))
    family = np.unique(list(songs.values()), return_inverse=True)[1]
    search = LikenessSearch(tunes, "alignment", len(tunes), first_weights(tunes))
    weights = fit(search, family, np.flatnonzero(np.bincount(family)[family] > 1))
    save(str(model), Stored("likeness", "alignment", weights))


if __name__ == "__main__":
    main(*recipe_paths(__doc__, "model"))
