"""cadeval: how well a model, a method or a set of answers does."""

from argparse import ArgumentParser
from collections.abc import Sequence

from humcad.cli.labelled import add_learning_options, check_learning_options
from humcad.cli.main import UsageError
from humcad.cli.options import new_parser, numbers, positive


def parser() -> ArgumentParser:
    purpose = "Score a model against annotated **kern, cross-validate, or score answers."
    found = new_parser("cadeval", purpose, "cadeval --folds 10 --groups families.tsv marked/*.krn")
    add = found.add_argument
    add("--model", metavar="FILE", help="score this model, or go on from it")
    add("--folds", type=positive, metavar="N", help="cross-validate: train and score N times")
    add("--fold", type=numbers, default=[], metavar="N,N", help="score these folds only")
    add("--paper-tables", type=numbers, metavar="N", help="run the cadence paper's tables: 1,2,3")
    add("--gold", metavar="XML", help="score C@merata answer files against these")
    add_learning_options(found)
    return found


def run(argv: Sequence[str]) -> int:
    options = parser().parse_intermixed_args(argv)
    check_learning_options(options)
    if (options.gold or options.task != "phrases") and (
        options.folds or options.fold or options.paper_tables
    ):
        raise UsageError("--folds, --fold and --paper-tables are for phrases")
    if (options.scratch or options.epochs) and not options.folds:
        raise UsageError("--scratch and --epochs are for cross-validation; add --folds")
    if options.gold:
        from humcad.cli.eval_answers import evaluate
    elif options.task == "phrases":
        from humcad.cli.eval_phrases import evaluate
    else:
        from humcad.cli.eval_harmony import evaluate
    return evaluate(options)
