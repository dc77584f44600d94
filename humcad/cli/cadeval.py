"""cadeval: how well a model, a method or a set of answers does."""

from collections.abc import Sequence

from humcad.cli.arguments import Command
from humcad.cli.main import output
from humcad.cli.sources import Sources
from humcad.filters.learning.options import EvaluateOptions
from humcad.filters.table import format_rows

COMMAND = Command(
    "cadeval",
    "Score a model against annotated **kern, cross-validate, or score answers.",
    "cadeval --folds 10 --groups families.tsv marked/*.krn",
)


def run(argv: Sequence[str]) -> int:
    options, files = COMMAND.parse(EvaluateOptions, argv)
    from humcad.filters.learning.tasks import evaluate

    sources = Sources(COMMAND.name, files)
    for row in evaluate(options, sources, sources.files(writes_at_end=True)):
        output(format_rows([row]))
    return sources.status
