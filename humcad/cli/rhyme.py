"""The command `rhyme`."""

from collections.abc import Sequence

from humcad.cli.arguments import Command
from humcad.cli.runner import StreamArguments, run_filter
from humcad.filters.rhyme.filter import RhymeFilter
from humcad.filters.rhyme.options import RhymeOptions

COMMAND = Command(
    "rhyme",
    "Add **rhyme: a class name on the last note of each rhyming word.",
    "rhyme --scheme --table *.krn | cut -f1,6,8",
)


class RhymeArguments(RhymeOptions, StreamArguments):
    pass


def run(argv: Sequence[str]) -> int:
    arguments, files = COMMAND.parse(RhymeArguments, argv)
    return run_filter(RhymeFilter(arguments), arguments, files)
