"""Teach the home key network the editors' keys, without a fifth of the tune families and works."""

from pathlib import Path
from zlib import crc32

import numpy as np
import torch
from torch.nn.functional import cross_entropy, dropout

from humcad.models.storage import Arrays, Stored, save
from humcad.score.score import Score
from humcad.score.tonic import FROM_EACH_TONIC, MODE_CLASSES, read_tonic_cues, signature_profile
from humcad.theory.keys import Key, read_key
from humcad.training.corpora import read_score, recipe_paths
from humcad.training.groups import GroupTable

FOLDERS = ("songs/dutch-*", "songs/french-1865", "songs/chorales", "harmony/dcml", "harmony/augmentednet-*")
HIDDEN = 128
EPOCHS = 12
BATCH = 128
DROPOUT = 0.2
WITHOUT_SIGNATURE = 0.4
# Files that come from MIDI or from a hasty typist say "no sharps or flats" whatever their key.
FALSE_SIGNATURE = 0.03


def labelled_files(corpora: Path, held_out: bool) -> list[Path]:
    tables = {name: GroupTable(corpora / name / "groups.tsv") for name in ("songs", "harmony")}
    return [
        path
        for folder in FOLDERS
        for path in sorted(corpora.glob(folder + "/*.krn"))
        if (crc32(tables[folder.partition("/")[0]].family(path.stem).encode()) % 5 == 0) == held_out
    ]


def editors_key(score: Score) -> Key:
    """The first key record of any spine. `home_key` would let the model judge between an analyst's keys."""
    records = (token for track in score.piece.order for _, token in score.piece.tokens(track, "*"))
    return next(filter(None, map(read_key, records)))


def example(score: Score) -> tuple[object, ...]:
    key = editors_key(score)
    mode = key.mode if key.mode in MODE_CLASSES else "minor" if key.is_minor else "major"
    signature = signature_profile(score.first_signature)
    cues = read_tonic_cues(score.note_table, score.bars, score.resolution, score.end)
    return *cues, signature, key.tonic * 7 % 12, MODE_CLASSES.index(mode)


def disguised(signatures: torch.Tensor) -> torch.Tensor:
    lot = torch.rand(len(signatures), 1, 1)
    false = torch.eye(12)[torch.randint(12, (len(signatures), 1))]
    return torch.where(lot < FALSE_SIGNATURE, false, signatures) * (lot < 1 - WITHOUT_SIGNATURE)


def fit(examples: list[tuple[object, ...]]) -> Arrays:
    torch.manual_seed(1)
    profiles, manner, signatures, tonics, modes = (
        torch.tensor(np.array(each)) for each in zip(*examples, strict=True)
    )
    shapes = {
        "profiles": (12 * profiles.shape[1] + 12, HIDDEN),
        "manner": (manner.shape[1], HIDDEN),
        "bias": (HIDDEN,),
        "output": (HIDDEN, 1 + len(MODE_CLASSES)),
    }
    weights = {name: (0.05 * torch.randn(shape)).requires_grad_() for name, shape in shapes.items()}
    batches = [batch for _ in range(EPOCHS) for batch in torch.randperm(len(examples)).split(BATCH)]
    optimiser = torch.optim.AdamW(weights.values(), weight_decay=0.1)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.01, total_steps=len(batches))
    for batch in batches:
        cues = torch.cat([dropout(profiles[batch], DROPOUT), disguised(signatures[batch])], 1)
        seen = cues[:, :, FROM_EACH_TONIC].transpose(1, 2).flatten(2)
        hidden = seen @ weights["profiles"] + (manner[batch] @ weights["manner"] + weights["bias"])[:, None]
        logits = hidden.relu() @ weights["output"]
        at_tonic = logits[torch.arange(len(batch)), tonics[batch], 1:]
        optimiser.zero_grad()
        (cross_entropy(logits[..., 0], tonics[batch]) + cross_entropy(at_tonic, modes[batch]) / 2).backward()
        optimiser.step()
        schedule.step()
    return {name: values.detach().numpy() for name, values in weights.items()}


def main(corpora: Path, model: Path) -> None:
    scores = map(read_score, labelled_files(corpora, held_out=False))
    save(str(model), Stored("tonic", "profiles", fit(list(map(example, scores)))), compress=False)


if __name__ == "__main__":
    main(*recipe_paths(__doc__, "model"))
