"""camerata --questions: a task file answered with the task's XML."""

import os
from xml.etree.ElementTree import Element

from humcad.cli.main import FAILURE, output, say
from humcad.cli.sources import Sources
from humcad.evaluation.answers import set_answer, write_task
from humcad.filters.errors import describe
from humcad.filters.learning.answers import read_task_file
from humcad.humdrum.errors import InputError
from humcad.query import habits
from humcad.query.notation import Written, written
from humcad.query.parsing.errors import QueryError
from humcad.query.parsing.parser import parse
from humcad.query.search.evaluate import Search
from humcad.query.search.sheet import Sheet

_COMMAND = "camerata"


def answer_questions(path: str, with_habits: bool) -> int:
    """The XML is always complete: a question that fails has an empty answer."""
    task = read_task_file(Sources("camerata", [path]), path)
    status = 0
    loaded: dict[str, Sheet | None] = {}
    for question in task.findall("question"):
        where = f"{path}: question {question.get('number', '?')}"
        name = question.get("music_file", "")
        passages = []
        try:
            if name not in loaded:
                loaded = {name: _load(os.path.join(os.path.dirname(path), name)) if name else None}
            sheet = loaded[name]
            if not sheet:
                raise InputError(f"its score {name} cannot be read" if name else "it names no music_file")
            passages = _answer(question, sheet, with_habits, where)
        except Exception as error:
            text = _text(question)
            say(
                _COMMAND,
                f"{where}: {error.pointing(text) if isinstance(error, QueryError) else describe(error)}",
            )
            status = FAILURE
        set_answer(question, passages)
    output(write_task(task))
    return status


def _load(path: str) -> Sheet | None:
    # Joined to "." so that a score named "-" is not standard input.
    return next(
        (
            Sheet(score)
            for _, score in Sources(_COMMAND, [os.path.join(".", path) if path == "-" else path]).scores()
        ),
        None,
    )


def _text(question: Element) -> str:
    return " ".join(question.findtext("text", "").split())


def _answer(question: Element, sheet: Sheet, with_habits: bool, where: str) -> list[Written]:
    divisions = question.get("divisions", "").strip()
    if not (divisions.isascii() and divisions.isdigit() and len(divisions) < 10 and int(divisions)):
        raise InputError(f"divisions={divisions!r} is not a whole number from 1")
    names = {staff.name for staff in sheet.staves}
    query = parse(_text(question), mend=True, names=names)
    for typed, read in query.corrections:
        say(_COMMAND, f'{where}: read "{typed}" as "{read}"')
    if with_habits:
        return habits.answer(sheet, query.pattern, int(divisions))
    found = Search(sheet).answer(query.pattern)
    return list(dict.fromkeys(written(sheet, each.start, each.end, int(divisions)) for each in found))
