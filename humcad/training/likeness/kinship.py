"""Fit the networks of cadindex --families, on the half of the Meertens families that fitted the likeness.

They learn from the shortlisted pairs of collections of many sizes. Some are set in even notes, like hymns,
some have tunes in another meter, and in some all tunes have one rhythm. The words of some pairs are hidden.
"""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.neural_network import MLPClassifier

from humcad.analysis.catalogue import likeness
from humcad.analysis.catalogue.alignment import Weights
from humcad.analysis.catalogue.evidence import PairEvidence, gather_evidence
from humcad.analysis.catalogue.kinship import in_context, log_odds
from humcad.analysis.catalogue.tunes import Collection, Tune
from humcad.models.arrays import Floats, Integers
from humcad.models.storage import Arrays, Stored, load, save
from humcad.training.corpora import recipe_paths
from humcad.training.likeness.recipe import families, is_assigned, is_fitted, marked_tune, quarter

# Collections of so many families, so many times.
PLAIN = {10_000: 1, 120: 3, 20: 15, 5: 60, 2: 200}
EVEN = {500: 1, 60: 4, 8: 20, 2: 60}
REBARRED = {400: 1, 8: 20, 2: 60}
LARGE_FAMILIES = {25: 1, 3: 6, 1: 20}
WITH_OUTSIDERS, IN_ONE_MOULD = 60, 90
WORDLESS = 0.35
# A small collection has far more relatives among its pairs than a user's need have.
FEWEST_STRANGERS, MOST_CAUTION = 150, 10
NETWORKS, HIDDEN, EPOCHS = 2, 24, 12
# Bars as the metric class and length of each note: 2/4, 3/4, 3/4 in long and short, and 6/8.
BARS = ([(0, 1), (1, 1)], [(0, 1), (1, 1), (1, 1)], [(0, 2), (1, 1)], [(0, 2), (2, 1), (1, 2), (2, 1)])
COMMON_TIME = [(0, 1), (2, 1), (1, 1), (2, 1)]

Family = Sequence[Tune]


class Example(NamedTuple):
    evidence: PairEvidence
    family: Integers

    @property
    def related(self) -> Floats:
        return self.family[self.evidence.pairs.first] == self.family[self.evidence.pairs.second]

    @property
    def weights(self) -> Floats:
        return np.where(self.related, 1, np.clip(FEWEST_STRANGERS / len(self.family), 1, MOST_CAUTION))


def rebarred(tune: Tune, bar: Sequence[tuple[int, int]]) -> Tune:
    """The tune's pitches in the rhythm of this bar. Each phrase ends on a long downbeat."""
    ends = np.flatnonzero(tune.notes[3])
    places = np.arange(len(tune.lengths))
    metric, lengths = np.array(bar)[(places - ends[np.searchsorted(ends, places)]) % len(bar)].T
    lengths[ends] += 1
    notes = tune.notes.copy()
    notes[2] = metric
    return Tune(notes, (lengths / np.sort(lengths)[len(lengths) // 2]).astype(np.float32), tune.words)


def collections(kin: Sequence[Family], rng: np.random.Generator) -> Iterator[list[Family]]:
    def drawn(source: Sequence[Family], sizes: dict[int, int]) -> Iterator[list[Family]]:
        for size, times in sizes.items():
            for _ in range(times):
                yield [source[n] for n in rng.permutation(len(source))[:size]]

    def few(chosen: list[Family]) -> list[Family]:
        """As when somebody asks about two or three songs."""
        return [[family[n] for n in rng.permutation(len(family))[: len(chosen)]] for family in chosen]

    def at_times_rebarred(tune: Tune) -> Tune:
        return rebarred(tune, BARS[rng.integers(len(BARS))]) if rng.random() < 0.3 else tune

    yield from map(few, drawn(kin, PLAIN))
    yield from drawn([family for family in kin if len(family) > 5], LARGE_FAMILIES)
    yield from ([family[:2]] for family in kin[::5] if len(family) > 1)
    for chosen in map(few, drawn(kin, EVEN)):
        yield [[rebarred(tune, COMMON_TIME) for tune in family] for family in chosen]
    for chosen in map(few, drawn(kin, REBARRED)):
        yield [list(map(at_times_rebarred, family)) for family in chosen]


def in_mould(tune: Tune, mould: Tune) -> Tune:
    """The tune's pitches with the rhythm and the phrases of the mould."""
    pitches = np.take(tune.notes[:2], np.arange(len(mould.lengths)), axis=1, mode="wrap")
    return mould._replace(notes=np.vstack([pitches, mould.notes[2:]]))


def varied(tune: Tune, rng: np.random.Generator, share: float) -> Tune:
    """With about this share of its pitches taken from elsewhere in it."""
    places = np.arange(len(tune.lengths))
    taken = np.where(rng.random(len(places)) < share, rng.permutation(places), places)
    return tune._replace(notes=np.vstack([tune.notes[:2, taken], tune.notes[2:]]))


def misleading(kin: Sequence[Family], rng: np.random.Generator) -> Iterator[list[Family]]:
    """A large family beside a few strangers, and strangers that share all but their pitches."""

    def some(count: int) -> list[Tune]:
        return [kin[n][0] for n in rng.permutation(len(kin))[:count]]

    large = [family for family in kin if len(family) > 3]
    for _ in range(WITH_OUTSIDERS):
        family = large[rng.integers(len(large))]
        strangers = [tune for tune in some(int(rng.integers(1, 4))) if tune is not family[0]]
        yield [family, *([in_mould(tune, family[0]) if rng.random() < 0.5 else tune] for tune in strangers)]
    for _ in range(IN_ONE_MOULD):
        mould, *tunes = some(rng.choice([3, 3, 4, 4, 6, 10, 25]))
        mould = mould._replace(words=mould.words * (rng.random() < 0.5))
        disorder = rng.choice([0, 0, 1])
        models = [varied(in_mould(tune, mould), rng, disorder) for tune in tunes]
        sizes = rng.choice([1, 1, 1, 1, 2, 3, 6], len(models))
        yield [
            [varied(model, rng, 0.12) for _ in range(size)] for model, size in zip(models, sizes, strict=True)
        ]


def examples(drawn: Iterable[list[Family]], weights: Weights) -> Iterator[Example]:
    for chosen in drawn:
        evidence = gather_evidence(Collection([tune for tunes in chosen for tune in tunes]), weights)
        if len(evidence.closeness):
            yield Example(evidence, np.repeat(np.arange(len(chosen)), [len(tunes) for tunes in chosen]))


def fit(name: str, rows: Floats, labelled: Sequence[Example]) -> Arrays:
    """The mean of a few networks, as one, with the scaling of the rows folded into it."""
    related = np.concatenate([example.related for example in labelled])
    weights = np.concatenate([example.weights for example in labelled])
    mean, spread = rows.mean(axis=0), rows.std(axis=0)
    settings = {"alpha": 0.03, "batch_size": 512, "learning_rate_init": 0.004, "max_iter": EPOCHS}
    nets = [MLPClassifier((HIDDEN,), random_state=seed, **settings) for seed in range(NETWORKS)]
    for net in nets:
        net.fit((rows - mean) / spread, related, sample_weight=weights)
    hidden = np.hstack([net.coefs_[0] for net in nets]) / spread[:, None]
    network = {
        "hidden": hidden,
        "hidden_bias": np.concatenate([net.intercepts_[0] for net in nets]) - mean @ hidden,
        "output": np.concatenate([net.coefs_[1][:, 0] for net in nets]) / NETWORKS,
        "output_bias": np.mean([net.intercepts_[1] for net in nets], axis=0),
    }
    return {f"{name}.{part}": values.astype(np.float32) for part, values in network.items()}


def train(labelled: Sequence[Example]) -> Arrays:
    networks = fit("alone", np.vstack([evidence.of_tunes for evidence, _ in labelled]), labelled)
    context = np.vstack(
        [
            in_context(evidence, log_odds(networks, "alone", evidence.of_tunes), len(family))
            for evidence, family in labelled
        ]
    )
    words = np.vstack([evidence.of_words for evidence, _ in labelled])
    words *= np.random.default_rng(0).random((len(words), 1)) > WORDLESS
    return networks | fit("again", np.hstack([context, words]), labelled)


def main(corpora: Path, model: Path) -> None:
    quarters: list[dict[str, list[Tune]]] = [{}, {}]
    for path, family in families(corpora).items():
        if is_fitted(family) and is_assigned(family):
            quarters[quarter(family)].setdefault(family, []).append(marked_tune(path))
    weights = load(likeness.MODEL).arrays
    labelled = [
        example
        for kin in quarters
        for draw in (collections, misleading)
        for example in examples(draw(list(kin.values()), np.random.default_rng(0)), weights)
    ]
    save(str(model), Stored("kinship", "network", train(labelled)))


if __name__ == "__main__":
    main(*recipe_paths(__doc__, "model"))
