"""The command `trigrams`."""

from collections.abc import Sequence

from humcad.cli.arguments import Command
from humcad.cli.runner import StreamArguments, run_filter
from humcad.filters.trigrams.filter import TrigramFilter
from humcad.filters.trigrams.options import TrigramOptions

COMMAND = Command(
    "trigrams",
    "Add **trigram: the scale degrees of the trigram that ends on each note.",
    "trigrams --pitch --table *.krn | cut -f4 | sort | uniq -c | sort -rn",
)


class TrigramArguments(TrigramOptions, StreamArguments):
    pass


def run(argv: Sequence[str]) -> int:
    arguments, files = COMMAND.parse(TrigramArguments, argv)
    return run_filter(TrigramFilter(arguments), arguments, files)
