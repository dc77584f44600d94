"""C@merata answers, scored with the task's metric."""

from collections.abc import Iterable, Iterator, Sequence
from xml.etree.ElementTree import Element

from humcad.evaluation.answers import read_task, score_answers
from humcad.filters.sources import SourceReader, path_of
from humcad.humdrum.errors import InputError

_FIGURES = [f"{level}_{name}" for level in ("beat", "measure") for name in ("precision", "recall", "f")]


def evaluate(gold: str, reader: SourceReader, paths: Iterable[str]) -> Iterator[Sequence[object]]:
    """The files together are one run; a question that none of them answers has an empty answer."""
    tallies = score_answers(read_task_file(reader, gold), [read_task_file(reader, path) for path in paths])
    yield "category", "questions", "gold", "returned", *_FIGURES
    for name, tally in tallies.items():
        yield name, *tally[:3], *tally.figures(tally.beat_correct), *tally.figures(tally.measure_correct)


def read_task_file(reader: SourceReader, path: str) -> Element:
    try:
        with reader.open(path) as file:
            return read_task(file.read())
    except InputError as error:
        raise InputError(f"{path_of(path) or reader.unnamed}: {error.cause}") from None
