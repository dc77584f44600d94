"""cadeval --gold: C@merata answers scored with the task's metric."""

import sys
from argparse import Namespace
from xml.etree.ElementTree import Element

from humcad.cli.main import output
from humcad.cli.table import format_rows
from humcad.evaluation.answers import read_task, score_answers
from humcad.humdrum.errors import InputError

_FIGURES = [f"{level}_{name}" for level in ("beat", "measure") for name in ("precision", "recall", "f")]


def evaluate(options: Namespace) -> int:
    """The files together are one run; a question that none of them answers has an empty answer."""
    tallies = score_answers(
        read_task_file(options.gold), [read_task_file(path) for path in options.files or ["-"]]
    )
    rows = [
        (name, *tally[:3], *tally.figures(tally.beat_correct), *tally.figures(tally.measure_correct))
        for name, tally in tallies.items()
    ]
    output(format_rows([("category", "questions", "gold", "returned", *_FIGURES), *rows]))
    return 0


def read_task_file(path: str) -> Element:
    try:
        if path == "-":
            return read_task(sys.stdin.buffer.read())
        with open(path, "rb") as file:
            return read_task(file.read())
    except InputError as error:
        raise InputError(f"{'<stdin>' if path == '-' else path}: {error.cause}") from None
