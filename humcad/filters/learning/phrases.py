"""Phrase ends: training, scoring and cross-validation."""

from collections.abc import Iterator, Sequence
from itertools import compress

import numpy as np

from humcad.analysis.phrases.cues import Column
from humcad.analysis.phrases.detect import chosen_model
from humcad.analysis.phrases.network import Network
from humcad.evaluation.folds import FOLDS, fold_of
from humcad.evaluation.phrases import Outcome, summarise, try_model
from humcad.filters.base import chosen_melody
from humcad.filters.learning.corpus import LabelledCorpus
from humcad.filters.learning.options import EvaluateOptions, LearningOptions, TrainOptions
from humcad.humdrum.errors import InputError
from humcad.models.storage import save
from humcad.progress import progress
from humcad.score.melody import is_melody, read_melody
from humcad.score.score import Score
from humcad.training.groups import Listing
from humcad.training.phrases import models
from humcad.training.phrases.examples import PhraseExample, read_example, with_lyrics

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
    else:
        outcomes = _outcomes(options, examples, tests)
        yield "lyrics", "precision", "recall", "f1", "inner_f1", "calibration", "ends"
        yield from ((lyrics, *summarise(each)) for lyrics, each in outcomes.items())


def _outcomes(
    options: EvaluateOptions, examples: Sequence[PhraseExample], tests: list[Column]
) -> dict[str, list[Outcome]]:
    ways = ("written", "bare", "none") if any(example.verses for example in examples) else ("none",)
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

    def read(score: Score, listing: Listing) -> list[PhraseExample]:
        tune = chosen_melody(score, options.k)
        voices = [(tune, listing.weight)]
        if lower_voices and not is_melody(score):
            others = (part for part in range(len(score.parts)) if part != tune.part)
            voices += [(read_melody(score, part), listing.weight * LOWER_VOICE_SHARE) for part in others]
        found = (read_example(voice, options.labels, options.lang, share) for voice, share in voices)
        return list(filter(None, found))

    wanted = f"phrase labels ({options.labels or '{ }, *pline or fermatas'})"
    return [(name, example) for name, examples in corpus.labelled(read, wanted) for example in examples]


def _recipe(options: LearningOptions) -> models.Recipe:
    if options.method or options.scratch:
        return models.Recipe(options.method, None, options.epochs, seed=options.seed)
    start = chosen_model(options.model, options.method)
    if not isinstance(start, Network):
        raise InputError(f"{options.model}: a forest cannot learn more; grow a new one with --method paper")
    return models.Recipe(None, start, options.epochs, seed=options.seed)
