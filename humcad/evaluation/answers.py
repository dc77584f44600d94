"""The C@merata task's files, and its metric.

Counts are pooled over all passages. A passage is beat-correct when its bars and offsets are those of a gold
passage, and measure-correct when its bars are. Matching is one to one, and offsets are compared as written.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple
from xml.etree import ElementTree

from humcad.evaluation.metrics import Accuracy, precision_recall_f1
from humcad.humdrum.errors import InputError
from humcad.query.notation import Written

_PLACE = ("start_bar", "end_bar", "start_offset", "end_offset")


class Tally(NamedTuple):
    questions: int = 0
    gold: int = 0
    returned: int = 0
    beat_correct: int = 0
    measure_correct: int = 0

    def figures(self, correct: int) -> Accuracy:
        return precision_recall_f1(correct, self.returned, self.gold)


def read_task(data: bytes) -> ElementTree.Element:
    """A file of questions, with or without answers. The parser loads no outside entity."""
    try:
        root = ElementTree.fromstring(data)
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise InputError(f"not well-formed XML: {error}") from None
    if root.find("question") is None:
        raise InputError("not a C@merata file: it has no <question>")
    return root


def set_answer(question: ElementTree.Element, passages: Iterable[Written]) -> None:
    for old in question.findall("answer"):
        question.remove(old)
    answer = ElementTree.SubElement(question, "answer")
    for passage in passages:
        attributes: dict[str, str] = {}
        for side, point in zip(("start", "end"), passage, strict=True):
            beats, _, beat_type = point.meter.partition("/")
            values = {"beats": beats, "beat_type": beat_type, "divisions": point.divisions}
            values |= {"bar": point.bar, "offset": point.offset}
            attributes |= {f"{side}_{name}": str(value) for name, value in values.items()}
        ElementTree.SubElement(answer, "passage", attributes)


def write_task(root: ElementTree.Element) -> str:
    ElementTree.indent(root)
    return '<?xml version="1.0" encoding="utf-8"?>\n' + ElementTree.tostring(root, "unicode") + "\n"


def score_answers(gold: ElementTree.Element, runs: Sequence[ElementTree.Element]) -> dict[str, Tally]:
    """The tally of all the gold's questions under "all", then that of each category."""
    answers = {_number(question): _places(question) for run in runs for question in run.iter("question")}
    tallies = {"all": Tally()}
    for question in gold.iter("question"):
        expected, found = _places(question), answers.get(_number(question), [])
        beats = Counter(expected) & Counter(found)
        measures = Counter(place[:2] for place in expected) & Counter(place[:2] for place in found)
        counts = (1, len(expected), len(found), beats.total(), measures.total())
        for name in {"all", question.get("type", "all")}:
            tallies[name] = Tally(*map(int.__add__, tallies.get(name, Tally()), counts))
    return tallies


def _number(question: ElementTree.Element) -> str:
    return _plain(question.get("number", ""))


def _places(question: ElementTree.Element) -> list[tuple[str, ...]]:
    return [tuple(_plain(passage.get(name, "")) for name in _PLACE) for passage in question.iter("passage")]


def _plain(number: str) -> str:
    return number.strip().lstrip("0")
