"""The command `camerata`."""

from collections.abc import Sequence
from functools import partial

from humcad.cli.arguments import Command
from humcad.cli.main import USAGE, output, say
from humcad.cli.runner import StreamArguments, run_filter, table_rows
from humcad.cli.sources import Sources, protect_inputs
from humcad.filters.camerata.filter import QueryAnswer, QueryFilter, explain_query
from humcad.filters.camerata.options import QueryOptions
from humcad.filters.errors import UsageError
from humcad.filters.options import flag, option
from humcad.filters.values import input_file
from humcad.score.score import Score

COMMAND = Command(
    "camerata",
    "Add **camerata: the passages that match a query in English.",
    "camerata --table 'rising sixth followed by a rest in the soprano' *.krn",
    "QUERY [FILE...]",
)


class QueryArguments(QueryOptions, StreamArguments):
    list: bool = flag("write the names of the pieces that match", short="-l")
    explain: bool = flag("say how the query is read, and search nothing")
    questions: str | None = option(input_file, "XML", "answer a C@merata task file, with the task's habits")
    no_habits: bool = flag("answer it as any other query is answered")

    def check(self) -> None:
        super().check()
        if self.questions and self.given(*self.declared.keys() - {"questions", "no_habits"}):
            raise UsageError("--questions takes its queries and scores from the file, and writes XML only")
        if self.no_habits and not self.questions:
            raise UsageError("--no-habits is for --questions; other queries have no such habits")
        self.exclude("explain", *(name for name in self.declared if name not in ("explain", "query")))
        self.exclude("count", "list", *self.editing())
        self.exclude("list", "table", *self.editing())


def run(argv: Sequence[str]) -> int:
    arguments, files = COMMAND.parse(QueryArguments, argv)
    if arguments.questions:
        return _answer_questions(arguments.questions, not arguments.no_habits)
    tool = QueryFilter(arguments, bool(arguments.given("table", "list", *arguments.editing())))
    tool.presumes &= not arguments.list
    if arguments.explain:
        output(explain_query(arguments.query))
        return 0
    report = _name_if_found if arguments.list else partial(table_rows, tool) if tool.counts else None
    if tool.names:
        arguments.table = True
    status = run_filter(tool, arguments, files, report)
    if not arguments.list and (message := tool.why_empty):
        say(COMMAND.name, message)
    return USAGE if tool.misunderstood else status


def _answer_questions(path: str, with_habits: bool) -> int:
    from humcad.filters.camerata.questions import answer_questions, score_paths
    from humcad.filters.learning.answers import read_task_file

    sources = Sources(COMMAND.name, [path])
    task = read_task_file(sources, path)
    protect_inputs(filter(None, score_paths(task, path)))
    output(answer_questions(task, path, sources, with_habits))
    return sources.status


def _name_if_found(name: str, score: Score, answer: QueryAnswer) -> str:
    return name + "\n" if answer.passages else ""
