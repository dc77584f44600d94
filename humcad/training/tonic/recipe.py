"""Teach the home key model the editors' keys."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

import numpy as np
import torch
from sklearn.ensemble import HistGradientBoostingClassifier
from torch.nn.functional import cross_entropy

from humcad.models.storage import Arrays, Stored, save
from humcad.models.trees import sum_of_leaves
from humcad.score.score import Score
from humcad.score.tonic import (
    FROM_EACH_TONIC,
    MODE_CLASSES,
    SIGNATURE_WEIGHT,
    TREES,
    likeliest_tonics,
    network_logits,
    network_rows,
    tree_rows,
)
from humcad.score.tonic_cues import TonicCues, read_tonic_cues
from humcad.theory.keys import MODES, Key, read_key
from humcad.training.boosting import FittedTree, full_trees
from humcad.training.corpora import read_score, recipe_paths
from humcad.training.groups import GroupTable

FOLDERS = ("songs/dutch-*", "songs/french-1865", "songs/chorales", "harmony/dcml", "harmony/augmentednet-*")
FOLDS = 5
HIDDEN = 128
EPOCHS = 12
BATCH = 128
DROPOUT = 0.25
DEPTH = 7
WITHOUT_SIGNATURE = 0.4
# Files that come from MIDI or from a hasty typist say "no sharps or flats" whatever their key.
FALSE_SIGNATURE = 0.03
# Few Dutch dances are modal, unlike those of other countries. These shares are learned in a mode as well.
RECAST = {("major", "mix"): 0.1, ("major", "dor"): 0.05, ("minor", "dor"): 0.3, ("minor", "phr"): 0.05}


class LabelledKey(NamedTuple):
    """`tonic` is a pitch class, and `mode` a place in MODE_CLASSES."""

    cues: TonicCues
    sharps: int | None
    tonic: int
    mode: int


def labelled_files(corpora: Path) -> dict[Path, int]:
    """Each with its fold for cross-validation, which keeps a tune family or a work together."""
    tables = {name: GroupTable(corpora / name / "groups.tsv") for name in ("songs", "harmony")}
    return {
        path: crc32(tables[folder.partition("/")[0]].family(path.stem).encode()) % FOLDS
        for folder in FOLDERS
        for path in sorted(corpora.glob(folder + "/*.krn"))
    }


def editors_key(score: Score) -> Key:
    """The first key record of any spine. `home_key` would let the model judge between an analyst's keys."""
    records = (token for track in score.piece.order for _, token in score.piece.tokens(track, "*"))
    return next(filter(None, map(read_key, records)))


def example(score: Score) -> LabelledKey:
    key = editors_key(score)
    mode = key.mode if key.mode in MODE_CLASSES else "minor" if key.is_minor else "major"
    cues = read_tonic_cues(score.note_table, score.bars, score.resolution, score.performance_end)
    return LabelledKey(cues, score.first_signature, key.tonic * 7 % 12, MODE_CLASSES.index(mode))


def examples_of(path: Path) -> list[LabelledKey]:
    """The piece, and some played tunes that end on their tonic in other modes too."""
    score = read_score(path)
    own, key = example(score), editors_key(score)
    if path.parent.name != "dutch-played" or own.cues.landmarks[0] != own.tonic:
        return [own]
    random = np.random.default_rng(crc32(path.stem.encode()))
    modes = [new for (old, new), share in RECAST.items() if old == key.mode and random.random() < share]
    return [own, *(_recast(score, Key(key.tonic, mode)) for mode in modes)]


def _recast(score: Score, key: Key) -> LabelledKey:
    """With the second, third, sixth and seventh degrees of this mode, and its signature."""
    notes, sharps = score.note_table, key.tonic - MODES[key.mode]
    midi = [
        pitch + (key.tonic - 4 <= fifths < sharps - 1) - (sharps + 5 < fifths <= key.tonic + 5)
        for pitch, fifths in zip(notes.midi, notes.fifths, strict=True)
    ]
    cues = read_tonic_cues(notes._replace(midi=midi), score.bars, score.resolution, score.performance_end)
    return LabelledKey(cues, sharps, key.tonic * 7 % 12, MODE_CLASSES.index(key.mode))


def fit(examples: Sequence[LabelledKey]) -> Arrays:
    network = fit_network(examples)
    return network | fit_trees(examples, network)


def _disguised(rows: torch.Tensor) -> torch.Tensor:
    """With dropout, and the signature, which is the last row, sometimes hidden or false."""
    lot = torch.rand(len(rows), 1)
    false = SIGNATURE_WEIGHT * torch.eye(12)[torch.randint(12, (len(rows),))]
    seen = rows * (torch.rand(rows.shape) > DROPOUT) / (1 - DROPOUT)
    seen[:, -1] = torch.where(lot < FALSE_SIGNATURE, false, rows[:, -1]) * (lot < 1 - WITHOUT_SIGNATURE)
    return seen


def fit_network(examples: Sequence[LabelledKey]) -> Arrays:
    torch.manual_seed(1)
    columns = [(network_rows(cues, sharps), cues.manner, *key) for cues, sharps, *key in examples]
    rows, manner, tonics, modes = (torch.tensor(np.array(each)) for each in zip(*columns, strict=True))
    shapes = {
        "profiles": (12 * rows.shape[1], HIDDEN),
        "manner": (manner.shape[1], HIDDEN),
        "gate": (manner.shape[1], HIDDEN),
        "bias": (HIDDEN,),
        "output": (HIDDEN, 1 + len(MODE_CLASSES)),
    }
    weights = {name: (0.04 * torch.randn(shape)).requires_grad_() for name, shape in shapes.items()}
    batches = [batch for _ in range(EPOCHS) for batch in torch.randperm(len(examples)).split(BATCH)]
    optimiser = torch.optim.AdamW(weights.values(), weight_decay=0.1)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.006, total_steps=len(batches))
    for batch in batches:
        seen = _disguised(rows[batch])[:, :, FROM_EACH_TONIC].transpose(1, 2).flatten(2)
        own = manner[batch, None]
        hidden = (seen @ weights["profiles"] + (own @ weights["manner"] + weights["bias"])).relu()
        logits = hidden * (1 + (own @ weights["gate"]).tanh()) @ weights["output"]
        at_tonic = logits[torch.arange(len(batch)), tonics[batch], 1:]
        optimiser.zero_grad()
        (cross_entropy(logits[..., 0], tonics[batch]) + cross_entropy(at_tonic, modes[batch]) / 2).backward()
        optimiser.step()
        schedule.step()
    return {name: values.detach().numpy() for name, values in weights.items()}


def fit_trees(examples: Sequence[LabelledKey], network: Arrays) -> Arrays:
    """They learn which of the network's likeliest tonics is the editor's."""
    rows, wanted = [], []
    for cues, sharps, tonic, _ in examples:
        if sharps is not None and cues.is_one_voice:
            tonics = likeliest_tonics(network_logits(network, cues, sharps))
            rows.append(tree_rows(cues, sharps, tonics))
            wanted.append(tonics == tonic)
    booster = HistGradientBoostingClassifier(
        max_iter=200,
        learning_rate=0.07,
        max_depth=DEPTH,
        max_features=0.2,
        max_bins=31,
        l2_regularization=5,
        early_stopping=False,
        random_state=1,
    ).fit(np.vstack(rows), np.concatenate(wanted))
    # The booster has no public way to its trees, so the copy is checked against its answers.
    fields = "left", "right", "feature_idx", "num_threshold", "value"
    trees = full_trees(
        (FittedTree(*(own.nodes[name] for name in fields)) for (own,) in booster._predictors), DEPTH
    )
    sample = np.vstack(rows[:100])
    if np.median(abs(np.diff(sum_of_leaves(*trees, sample) - booster.decision_function(sample)))) > 1e-3:
        raise RuntimeError("this version of scikit-learn lays out its trees otherwise")
    return dict(zip(TREES, trees, strict=True))


def save_model(path: Path, arrays: Arrays) -> None:
    save(str(path), Stored("tonic", "gated-profiles", arrays), compress=False)


def main(corpora: Path, model: Path) -> None:
    save_model(model, fit([each for path in labelled_files(corpora) for each in examples_of(path)]))


if __name__ == "__main__":
    main(*recipe_paths(__doc__, "model"))
