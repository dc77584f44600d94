"""camerata --questions: a task file answered with the task's XML."""

import os
from xml.etree.ElementTree import Element

from humcad.evaluation.answers import set_answer, write_task
from humcad.filters.sources import STANDARD_INPUT, SourceReader
from humcad.humdrum.errors import InputError
from humcad.query import habits
from humcad.query.notation import Written, written
from humcad.query.parsing.errors import QueryError
from humcad.query.parsing.parser import parse
from humcad.query.search.evaluate import Search
from humcad.query.search.sheet import Sheet


def score_paths(task: Element, path: str) -> list[str | None]:
    """For each question of the task in this file, the score that it names, which lies beside it."""
    names = (question.get("music_file") for question in task.findall("question"))
    folder = os.path.dirname(path)
    return [os.path.join(folder or "." * (name == STANDARD_INPUT), name) if name else None for name in names]


def answer_questions(task: Element, path: str, reader: SourceReader, with_habits: bool) -> str:
    """The XML is always complete: a question that fails has an empty answer."""
    loaded: dict[str, Sheet | None] = {}
    for question, score in zip(task.findall("question"), score_paths(task, path), strict=True):
        where = f"{path}: question {question.get('number', '?')}"
        passages = []
        try:
            if not score:
                raise InputError("it names no music_file")
            if score not in loaded:
                entries = (entry for batch in reader.read([score]) for entry in batch)
                loaded = {score: next((Sheet(entry.score) for entry in entries if entry.score), None)}
            if not (sheet := loaded[score]):
                raise InputError(f"its score {question.get('music_file')} cannot be read")
            passages = _answer(question, sheet, with_habits, reader, where)
        except QueryError as error:
            reader.refuse(where, InputError(error.pointing(_text(question))))
        except Exception as error:
            reader.refuse(where, error)
        set_answer(question, passages)
    return write_task(task)


def _text(question: Element) -> str:
    return " ".join(question.findtext("text", "").split())


def _answer(
    question: Element, sheet: Sheet, with_habits: bool, reader: SourceReader, where: str
) -> list[Written]:
    divisions = question.get("divisions", "").strip()
    if not (divisions.isascii() and divisions.isdigit() and len(divisions) < 10 and int(divisions)):
        raise InputError(f"divisions={divisions!r} is not a whole number from 1")
    names = {staff.name for staff in sheet.staves}
    query = parse(_text(question), mend=True, names=names)
    for typed, read in query.corrections:
        reader.warn(f'{where}: read "{typed}" as "{read}"')
    if with_habits:
        return habits.answer(sheet, query.pattern, int(divisions))
    found = Search(sheet).answer(query.pattern)
    return list(dict.fromkeys(written(sheet, each.start, each.end, int(divisions)) for each in found))
