"""cadeval on phrase ends: scoring, cross-validation and the paper's tables."""

from argparse import Namespace
from collections.abc import Iterator
from itertools import compress

import numpy as np

from humcad.analysis.phrases.cues import Column
from humcad.analysis.phrases.detect import chosen_model
from humcad.cli.labelled import read_labelled, read_recipe
from humcad.cli.main import UsageError, output
from humcad.cli.table import format_rows
from humcad.evaluation.folds import FOLDS
from humcad.evaluation.phrases import Outcome, summarise, try_model
from humcad.humdrum.errors import InputError
from humcad.progress import progress
from humcad.training.phrases.examples import PhraseExample, with_lyrics
from humcad.training.phrases.models import train


def evaluate(options: Namespace) -> int:
    count = options.folds or FOLDS
    if count < 2 or max(options.fold, default=0) > count:
        raise UsageError("--folds is at least 2, and --fold at most the number of folds")
    if max(options.paper_tables or [0]) > 3:
        raise UsageError("the paper has tables 1, 2 and 3")
    if options.paper_tables and (options.model or options.scratch or options.epochs):
        raise UsageError("--paper-tables grows its own forests, without --model, --scratch or --epochs")
    examples, folds, status = read_labelled("cadeval", options, count)
    tests = [np.equal(folds, fold) for fold in sorted(set(folds)) if fold in options.fold or not options.fold]
    if not tests:
        raise InputError("no melody is in the folds named")
    if (options.folds or options.paper_tables) and tests[0].all():
        raise InputError("every melody is in one fold, so none is left to learn from")
    if options.paper_tables:
        from humcad.evaluation.paper_tables import COLUMNS, run_tables

        output(format_rows([COLUMNS]))
        for row in run_tables(options.paper_tables, examples, tests, options.seed):
            output(format_rows([row]))
    else:
        header = ("lyrics", "precision", "recall", "f1", "inner_f1", "calibration", "ends")
        output(format_rows([header, *_scores(options, examples, tests)]))
    return status


def _scores(
    options: Namespace, examples: list[PhraseExample], tests: list[Column]
) -> Iterator[tuple[object, ...]]:
    ways = ("written", "bare", "none") if any(example.verses for example in examples) else ("none",)
    outcomes: dict[str, list[Outcome]] = {way: [] for way in ways}
    recipe = read_recipe(options) if options.folds else None
    if not recipe:
        model = chosen_model(options.model, options.method)
    for tested in progress(tests, "fold"):
        if recipe:
            model = train(list(compress(examples, ~tested)), recipe)
        for way in ways:
            outcomes[way].append(
                try_model(model, [with_lyrics(each, way) for each in compress(examples, tested)])
            )
    return ((way, *summarise(outcomes[way])) for way in ways)
