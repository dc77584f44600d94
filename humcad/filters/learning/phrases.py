"""Phrase ends: training, scoring and cross-validation."""

from collections.abc import Iterator, Sequence
from itertools import compress

import numpy as np

from humcad.analysis.phrases.cues import Column
from humcad.analysis.phrases.detect import chosen_model
from humcad.analysis.phrases.network import Network
from humcad.evaluation.folds import FOLDS, fold_of
from humcad.evaluation.phrases import Outcome, score, summarise, try_model
from humcad.filters.base import chosen_melody
from humcad.filters.learning.corpus import LabelledCorpus
from humcad.filters.learning.options import EvaluateOptions, LearningOptions, TrainOptions
from humcad.humdrum.errors import InputError
from humcad.models.storage import save
from humcad.progress import progress
from humcad.score.melody import Melody, read_melody
from humcad.score.monophony import is_melody
from humcad.score.score import Score
from humcad.training.groups import Listing
from humcad.training.phrases import models
from humcad.training.phrases.examples import (
    PhraseExample,
    label_kind,
    labelled_ends,
    read_example,
    with_lyrics,
)

LOWER_VOICE_SHARE = 0.1


def train(options: TrainOptions, corpus: LabelledCorpus) -> str:
    recipe = _recipe(options)._replace(leaves=options.leaves)
    named = _examples(options, corpus, lower_voices=not options.k)
    examples = [each for name, each in named if fold_of(name, corpus.groups) not in options.hold_out]
    if not any(example.share for example in examples):
        raise InputError("every melody is held out, or has no weight")
    save(options.o, models.train(examples, recipe).stored(), compress=bool(options.method))
    return f"melodies: {len(examples):,}, phrases: {sum(len(example.ends) for example in examples):,}"


def evaluate(options: EvaluateOptions, corpus: LabelledCorpus) -> Iterator[Sequence[object]]:
    names, examples = zip(*_examples(options, corpus), strict=True)
    folds = [fold_of(name, corpus.groups, options.folds or FOLDS) for name in names]
    tests = [np.equal(folds, fold) for fold in sorted(set(folds)) if fold in options.fold or not options.fold]
    if not tests:
        raise InputError("no melody is in the folds named")
    if (options.folds or options.paper_tables) and tests[0].all():
        raise InputError("every melody is in one fold, so none is left to learn from")
    if options.paper_tables:
        from humcad.evaluation.paper_tables import COLUMNS, run_tables

        yield COLUMNS
        yield from run_tables(options.paper_tables, examples, tests, options.seed)
    elif options.errors:
        outcomes = _outcomes(options, examples, tests, ["written"])["written"]
        tested = [(names[n], examples[n].melody) for test in tests for n in test.nonzero()[0]]
        yield from _error_rows(tested, outcomes)
    else:
        has_lyrics = any(example.verses for example in examples)
        ways = ["written", "bare", "none"] if has_lyrics else ["none"]
        by_way = _outcomes(options, examples, tests, ways)
        yield "lyrics", "precision", "recall", "f1", "inner_f1", "calibration", "ends"
        yield from ((way, *summarise(each)) for way, each in by_way.items())


def _error_rows(tested: list[tuple[str, Melody]], outcomes: list[Outcome]) -> Iterator[Sequence[object]]:
    def places(melody: Melody, wrong: Column) -> str:
        positions = (melody.score.position(melody.onset[note]) for note in wrong.nonzero()[0])
        return " ".join(f"m{bar}b{beat:.3g}" for bar, beat in positions)

    edges = np.cumsum([len(melody.line) for _, melody in tested])[:-1]
    truths, founds, *_ = (np.split(np.concatenate(column), edges) for column in zip(*outcomes, strict=True))
    rows = [
        (name, score(truth, found).f1, int((truth != found).sum()), int(truth.sum()))
        + (places(melody, truth & ~found), places(melody, found & ~truth))
        for (name, melody), truth, found in zip(tested, truths, founds, strict=True)
    ]
    yield "piece", "f1", "errors", "ends", "missed", "spurious"
    yield from sorted(rows, key=lambda row: (row[1], -row[2], row[0]))


def _outcomes(
    options: EvaluateOptions, examples: Sequence[PhraseExample], tests: list[Column], ways: list[str]
) -> dict[str, list[Outcome]]:
    outcomes: dict[str, list[Outcome]] = {way: [] for way in ways}
    model = chosen_model(options.model, options.method)
    for tested in progress(tests, "fold"):
        if options.folds:
            model = models.train(list(compress(examples, ~tested)), _recipe(options))
        for way in ways:
            shown = [with_lyrics(each, way) for each in compress(examples, tested)]
            outcomes[way].append(try_model(model, shown, options.threshold))
    return outcomes


def _examples(
    options: LearningOptions, corpus: LabelledCorpus, lower_voices: bool = False
) -> list[tuple[str, PhraseExample]]:
    """With `lower_voices`, the other labelled voices of a piece count too, for less than its tune."""

    def read(piece: Score, listing: Listing) -> list[PhraseExample]:
        tune = chosen_melody(piece, options.k)
        if not (kind := options.labels or label_kind(tune)):
            return []
        voices = [(tune, listing.weight)]
        if lower_voices and not is_melody(piece):
            others = (part for part in range(len(piece.parts)) if part != tune.part)
            voices += [(read_melody(piece, part), listing.weight * LOWER_VOICE_SHARE) for part in others]
        found = (read_example(voice, kind, options.lang, share) for voice, share in voices)
        return list(filter(None, found))

    wanted = f"phrase labels ({options.labels or '{ }, *pline, **cadence or fermatas'})"
    named = [(name, example) for name, examples in corpus.labelled(read, wanted) for example in examples]
    if not options.labels and (others := [name for name, example in named if _spine_differs(example)]):
        corpus.warn(
            f"in {len(set(others))}, such as {others[0]}, **cadence differs from the marks,"
            " which are followed; --labels spine follows it"
        )
    return named


def _spine_differs(example: PhraseExample) -> bool:
    return labelled_ends(example.melody, "spine") not in ([], example.ends)


def _recipe(options: LearningOptions) -> models.Recipe:
    if options.method or options.scratch:
        return models.Recipe(options.method, None, options.epochs, seed=options.seed)
    start = chosen_model(options.model, options.method)
    if not isinstance(start, Network):
        raise InputError(f"{options.model}: a forest cannot learn more; grow a new one with --method paper")
    return models.Recipe(None, start, options.epochs, seed=options.seed, forget=options.forget)
