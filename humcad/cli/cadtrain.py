"""cadtrain: a model learned from annotated **kern."""

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from humcad.cli.labelled import add_learning_options, check_learning_options, read_labelled, read_recipe
from humcad.cli.main import UsageError, say
from humcad.cli.options import new_parser, numbers, positive
from humcad.evaluation.folds import FOLDS
from humcad.humdrum.errors import InputError


def parser() -> ArgumentParser:
    purpose = "Learn phrase ends, harmony or cadences from annotated **kern."
    example = "cadtrain -o mine.npz marked/*.krn && cadence --model mine.npz song.krn"
    found = new_parser("cadtrain", purpose, example, "-o MODEL [FILE...]")
    add = found.add_argument
    add("-o", dest="output", required=True, metavar="MODEL", help="the model file to write")
    add("--model", metavar="FILE", help="go on from this model")
    add_learning_options(found)
    add("--hold-out", type=numbers, default=[], metavar="N,N", help=f"leave out these of {FOLDS} folds")
    add("--leaves", type=positive, metavar="N", help="prune the paper's trees to N leaves")
    return found


def run(argv: Sequence[str]) -> int:
    options = parser().parse_intermixed_args(argv)
    check_learning_options(options)
    if options.leaves and (not options.method or options.leaves < 2):
        raise UsageError("--leaves is for --method paper, and at least 2")
    if options.hold_out and (max(options.hold_out) > FOLDS or options.task != "phrases"):
        raise UsageError(f"--hold-out is for --task phrases, and at most {FOLDS}")
    _check_output(options.output)
    if options.task == "phrases":
        return _train_phrases(options)
    from humcad.cli.train_harmony import train

    return train(options)


def _check_output(path: str) -> None:
    """Fail now rather than after the training; and `-o *.krn` must not cost the user a score."""
    folder = os.path.dirname(os.path.realpath(path))
    if not os.access(folder, os.W_OK) or (os.path.exists(path) and not os.path.isfile(path)):
        raise InputError(f"{path}: cannot write a file there")
    if os.path.exists(path) and os.path.getsize(path):
        with open(path, "rb") as file:
            start = file.read(64)
        if b"humcad_format" not in start:
            raise InputError(f"{path}: this file is not a humcad model, so it is not overwritten")


def _train_phrases(options: Namespace) -> int:
    from humcad.models.storage import save
    from humcad.training.phrases.models import train

    recipe = read_recipe(options)._replace(leaves=options.leaves)
    examples, folds, status = read_labelled("cadtrain", options, FOLDS, lower_voices=True)
    examples = [
        example for example, fold in zip(examples, folds, strict=True) if fold not in options.hold_out
    ]
    if not any(example.share for example in examples):
        raise InputError("every melody is held out, or has no weight")
    save(options.output, train(examples, recipe).stored(), compress=bool(options.method))
    phrases = sum(len(example.ends) for example in examples)
    say("cadtrain", f"wrote {options.output} (melodies: {len(examples):,}, phrases: {phrases:,})")
    return status
