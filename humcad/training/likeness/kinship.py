"""Fit the network of cadindex --families, on the half of the Meertens families that fitted the likeness.

It learns from the shortlisted pairs of collections of many sizes, in some of which the words are hidden.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from sklearn.neural_network import MLPClassifier

from humcad.analysis.catalogue import likeness
from humcad.analysis.catalogue.alignment import Weights
from humcad.analysis.catalogue.evidence import Floats, gather_evidence
from humcad.analysis.catalogue.tunes import Collection, Tune
from humcad.models.storage import Arrays, Stored, load, save
from humcad.training.corpora import recipe_paths
from humcad.training.likeness.recipe import families, is_assigned, is_fitted, marked_tune

COLLECTIONS = {10_000: 1, 600: 1, 120: 4, 20: 25, 5: 100, 2: 300}  # so many families, so many times
WORDLESS = 0.35
NETWORKS, HIDDEN, EPOCHS = 3, 24, 15
Family = Sequence[Tune]


def collections(kin: Sequence[Family], rng: np.random.Generator) -> Iterator[list[Family]]:
    """The smallest collections have few of each family, as when somebody asks about two or three songs."""
    for size, times in COLLECTIONS.items():
        for _ in range(times):
            chosen = [kin[n] for n in rng.permutation(len(kin))[:size]]
            yield [[family[n] for n in rng.permutation(len(family))[:size]] for family in chosen]


def labelled_pairs(
    kin: Sequence[Family], weights: Weights, rng: np.random.Generator
) -> tuple[Floats, Floats]:
    family = np.repeat(np.arange(len(kin)), [len(tunes) for tunes in kin])
    evidence = gather_evidence(Collection([tune for tunes in kin for tune in tunes]), weights)
    words = evidence.of_words * (rng.random((len(evidence.of_words), 1)) > WORDLESS)
    return np.hstack([evidence.of_tunes, words]), family[evidence.pairs.first] == family[
        evidence.pairs.second
    ]


def fit(rows: Floats, related: Floats) -> Arrays:
    """The mean of a few networks, as one, with the scaling of the evidence folded into it."""
    mean, spread = rows.mean(axis=0), rows.std(axis=0)
    settings = {"alpha": 0.03, "batch_size": 256, "learning_rate_init": 0.003, "max_iter": EPOCHS}
    scaled = (rows - mean) / spread
    nets = [
        MLPClassifier((HIDDEN,), random_state=n, **settings).fit(scaled, related) for n in range(NETWORKS)
    ]
    hidden = np.hstack([net.coefs_[0] for net in nets]) / spread[:, None]
    network = {
        "hidden": hidden,
        "hidden_bias": np.concatenate([net.intercepts_[0] for net in nets]) - mean @ hidden,
        "output": np.concatenate([net.coefs_[1][:, 0] for net in nets]) / NETWORKS,
        "output_bias": np.mean([net.intercepts_[1] for net in nets], axis=0),
    }
    return {name: values.astype(np.float32) for name, values in network.items()}


def train(kin: Sequence[Family], weights: Weights) -> Arrays:
    rng = np.random.default_rng(0)
    rows, related = zip(*(labelled_pairs(each, weights, rng) for each in collections(kin, rng)), strict=True)
    return fit(np.vstack(rows), np.concatenate(related))


def main(corpora: Path, model: Path) -> None:
    kin: dict[str, list[Tune]] = {}
    for path, family in families(corpora).items():
        if is_fitted(family) and is_assigned(family):
            kin.setdefault(family, []).append(marked_tune(path))
    save(str(model), Stored("kinship", "network", train(list(kin.values()), load(likeness.MODEL).arrays)))


if __name__ == "__main__":
    main(*recipe_paths(__doc__, "model"))
