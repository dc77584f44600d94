"""Keys and numerals: learning from `**harm`, and agreement with it. Cadences share the training."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import numpy as np

from humcad.analysis.finders import chord_finder
from humcad.analysis.harmony.chords import unread_notice, written_chords
from humcad.analysis.harmony.network import MODEL
from humcad.evaluation.harmony import MEASURES, SIX_FOUR_COUNTS, agreement
from humcad.evaluation.metrics import precision_recall_f1
from humcad.filters.learning.corpus import LabelledCorpus
from humcad.filters.learning.options import EvaluateOptions, TrainOptions
from humcad.humdrum.errors import InputError
from humcad.models.weights import NetworkFiles
from humcad.score.score import Score

ALL = "all"
Scores = Iterator[tuple[str, Score]]


def train(options: TrainOptions, corpus: LabelledCorpus) -> str:
    return train_network(options, corpus, _scores(corpus), MODEL, "chord_training")


def train_network(
    options: TrainOptions, corpus: LabelledCorpus, scores: Scores, model: NetworkFiles, trainer: str
) -> str:
    """`trainer` names a module of training.harmony, which cannot be imported without PyTorch."""
    if not find_spec("torch"):
        raise InputError(
            f"--task {options.task} needs PyTorch: in humcad's folder, run pip install '.[train]'"
        )
    from humcad.training.harmony.descent import Plan, fresh_weights

    training = import_module(f"humcad.training.harmony.{trainer}")
    if options.scratch:
        start = fresh_weights(model.shapes, np.random.default_rng(options.seed))
    else:
        start = dict(model.load(options.model).weights)
    listed = ((score, corpus.groups[name]) for name, score in scores)
    examples = [training.read_example(score, listing) for score, listing in listed if listing.weight]
    if not examples:
        raise InputError(f"{options.groups} gives every piece the weight 0")
    model.save(options.o, training.fit(start, examples, Plan(options.epochs, options.scratch, options.seed)))
    return f"pieces: {len(examples):,}"


def evaluate(options: EvaluateOptions, corpus: LabelledCorpus) -> Iterator[Sequence[object]]:
    find_chords = chord_finder(options.method, options.model)

    def count(score: Score) -> Counter[str]:
        return agreement(find_chords(score, None), written_chords(score), score.resolution) + Counter(
            pieces=1
        )

    totals = by_group(corpus, _scores(corpus), count)
    yield "group", "pieces", "crotchets", *MEASURES, "six_four"
    for group, counts in totals:
        shares = (counts[measure] / (counts["time"] or 1) for measure in MEASURES)
        right, found, labelled = (counts[name] for name in SIX_FOUR_COUNTS)
        six_four = precision_recall_f1(right, found, labelled).f1 if found or labelled else None
        yield group, counts["pieces"], round(counts["time"]), *shares, six_four


def by_group(
    corpus: LabelledCorpus, scores: Scores, count: Callable[[Score], Counter[Any]]
) -> list[tuple[str, Counter[Any]]]:
    """The counts of each group, and then of all."""
    totals: dict[str, Counter[Any]] = defaultdict(Counter)
    for name, score in scores:
        counts = count(score)
        for group in {ALL, corpus.groups[name].group or ALL}:
            totals[group].update(counts)
    return sorted(totals.items(), key=lambda item: (item[0] == ALL, item[0]))


def notice_unread(corpus: LabelledCorpus, score: Score) -> None:
    if unread := unread_notice(score):
        corpus.warn(f"{score.title}: {unread}" if score.title else unread)


def _scores(corpus: LabelledCorpus) -> Scores:
    def labelled(score: Score, _: object) -> Score | None:
        notice_unread(corpus, score)
        return score if score.noteheads and any(chord.numeral for chord in written_chords(score)) else None

    return corpus.labelled(labelled, "notes and **harm numerals")
