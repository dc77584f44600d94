"""Cadences in several voices: learning from the types in `**cadence`, and agreement with them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product

from humcad.analysis.cadences.cadences import written_cadences
from humcad.analysis.cadences.network import MODEL
from humcad.analysis.finders import cadence_finder, chord_finder
from humcad.analysis.harmony.chords import written_chords
from humcad.evaluation.harmony import ANY_TYPE, matches
from humcad.evaluation.metrics import precision_recall_f1
from humcad.filters.learning.corpus import LabelledCorpus
from humcad.filters.learning.harmony import Scores, by_group, notice_unread, train_network
from humcad.filters.learning.options import EvaluateOptions, TrainOptions
from humcad.humdrum.errors import InputError
from humcad.score.score import Score
from humcad.theory.cadences import TYPES


def train(options: TrainOptions, corpus: LabelledCorpus) -> str:
    return train_network(options, corpus, _scores(corpus), MODEL, "cadence_training")


def evaluate(options: EvaluateOptions, corpus: LabelledCorpus) -> Iterator[Sequence[object]]:
    """From the notes alone, and again from the analyst's chords in the pieces that have them."""
    find_chords = chord_finder(options.method, None)
    find_cadences = cadence_finder(options.method, options.model)

    def count(score: Score) -> Counter[tuple[str, ...]]:
        counts: Counter[tuple[str, ...]] = Counter()
        for source, chords in (("harman", find_chords(score, None)), ("given", written_chords(score))):
            if chords:
                matched = matches(find_cadences(score, chords), written_cadences(score), score.resolution)
                counts.update({(source, *key): number for key, number in matched.items()})
        return counts

    totals = by_group(corpus, _scores(corpus), count)
    yield "group", "chords", "cadence", "labelled", "found", "precision", "recall", "f1"
    for (group, counts), source, kind in product(totals, ("harman", "given"), (*TYPES, ANY_TYPE)):
        right, found, labelled = (counts[source, kind, name] for name in ("right", "found", "labelled"))
        if found or labelled:
            yield group, source, kind, labelled, found, *precision_recall_f1(right, found, labelled)


def _scores(corpus: LabelledCorpus) -> Scores:
    def labelled(score: Score, _: object) -> Score | None:
        notice_unread(corpus, score)
        kinds = {cadence.type for cadence in written_cadences(score)}
        if kinds - set(TYPES):
            raise InputError("these are Renaissance cadences; use --task renaissance")
        return score if score.noteheads and kinds else None

    return corpus.labelled(labelled, "notes and **cadence types")
