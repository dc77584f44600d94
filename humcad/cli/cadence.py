"""The command `cadence`."""

from collections.abc import Sequence
from importlib import import_module

from humcad.cli.arguments import Command
from humcad.cli.runner import StreamArguments, run_filter
from humcad.filters.cadence.filter import CadenceFilter
from humcad.filters.cadence.options import CadenceOptions

COMMAND = Command(
    "cadence",
    "Add **cadence: a melody's phrase ends, or the cadence types of several voices.",
    "rhyme song.krn | cadence --table",
)


class CadenceArguments(CadenceOptions, StreamArguments):
    pass


def run(argv: Sequence[str]) -> int:
    arguments, files = COMMAND.parse(CadenceArguments, argv)
    # Both halves need it, and in a pipe this is time that would be spent waiting for input.
    import_module("numpy")
    return run_filter(CadenceFilter(arguments), arguments, files)
