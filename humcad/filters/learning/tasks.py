"""From the options to the task's own file, which is imported only then."""

import os
from collections.abc import Iterable, Iterator, Sequence
from importlib import import_module

from humcad.filters.learning import answers
from humcad.filters.learning.corpus import LabelledCorpus
from humcad.filters.learning.options import EvaluateOptions, TrainOptions
from humcad.filters.sources import SourceReader
from humcad.humdrum.errors import InputError


def train(options: TrainOptions, reader: SourceReader, paths: Iterable[str]) -> str:
    """Write the model, and say what it learned from."""
    _check_output(options.o)
    corpus = LabelledCorpus(reader, paths, options.groups, whole=True)
    return import_module(f"{__package__}.{options.task}").train(options, corpus)


def evaluate(
    options: EvaluateOptions, reader: SourceReader, paths: Iterable[str]
) -> Iterator[Sequence[object]]:
    """The rows of a table, from its header on."""
    if options.gold:
        return answers.evaluate(options.gold, reader, paths)
    corpus = LabelledCorpus(reader, paths, options.groups, whole=False)
    return import_module(f"{__package__}.{options.task}").evaluate(options, corpus)


def _check_output(path: str) -> None:
    """Fail now rather than after the training; and `-o *.krn` must not cost the user a score."""
    folder = os.path.dirname(os.path.realpath(path))
    if not os.access(folder, os.W_OK) or (os.path.exists(path) and not os.path.isfile(path)):
        raise InputError(f"{path}: cannot write a file there")
    if os.path.exists(path) and os.path.getsize(path):
        with open(path, "rb") as file:
            start = file.read(64)
        if not (start.startswith(b"PK") and b"humcad_format" in start):
            raise InputError(f"{path}: this file is not a humcad model, so it is not overwritten")
