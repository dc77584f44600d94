"""Tables 1 to 3 of van Kranenburg and Karsdorp (2014). As there, each figure is a mean over the folds."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby, product
from typing import NamedTuple

import numpy as np

from humcad.analysis.phrases.cues import Column
from humcad.analysis.phrases.features import GROUPS, NAMES
from humcad.evaluation.phrases import score
from humcad.progress import progress
from humcad.training.phrases.examples import PhraseExample
from humcad.training.phrases.forests import TrigramSet, predict_fold, read_trigrams

COLUMNS = ("table", "trigrams", "features", "class", "precision", "recall", "f1", "f1_sd", "support")


class Experiment(NamedTuple):
    table: int
    trigrams: str
    features: str
    names: tuple[str, ...]


def experiments(table: int) -> Iterator[Experiment]:
    if table < 3:
        yield from (Experiment(table, kind, "all", NAMES) for kind in ("note", "pitch"))
        return
    yield Experiment(3, "note", "all", NAMES)
    for group, names in GROUPS.items():
        yield Experiment(3, "note", f"all but {group}", tuple(name for name in NAMES if name not in names))
        yield Experiment(3, "note", group, names)


def run_tables(
    tables: Sequence[int], examples: Sequence[PhraseExample], tests: Sequence[Column], seed: int
) -> Iterator[tuple[object, ...]]:
    """The rows of these tables. `tests` tells, for each fold, which melodies are in it."""

    @cache
    def trigrams_of(kind: str) -> TrigramSet:
        return read_trigrams(examples, by_pitch=kind == "pitch")

    @cache
    def answers(kind: str, names: tuple[str, ...], single_labels: bool, fold: int) -> tuple[Column, Column]:
        trigrams = trigrams_of(kind)
        truth = trigrams.labels[tests[fold][trigrams.songs.song]] > 0
        return truth, predict_fold(trigrams, tests[fold], names, single_labels, seed) if len(truth) else truth

    runs = list(product((each for table in tables for each in experiments(table)), range(len(tests))))
    for (table, kind, features, names), folds in groupby(progress(runs, "forest"), lambda run: run[0]):
        results = [answers(kind, names, table == 1, fold) for _, fold in folds]
        for label in (True, False) if table < 3 else (True,):
            scores = np.array(
                [score(truth == label, found == label) for truth, found in results if len(truth)]
            )
            support = sum(int((truth == label).sum()) for truth, _ in results)
            name = "cadence" if label else "nocadence"
            yield (
                table,
                kind,
                features,
                name,
                *scores.mean(axis=0).tolist(),
                float(scores[:, 2].std()),
                support,
            )
