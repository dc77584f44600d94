"""The command `cadence`."""

import select
from collections.abc import Sequence
from contextlib import suppress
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
    tool = CadenceFilter(arguments)
    if not files and _input_is_late():
        tool.prepare()
    return run_filter(tool, arguments, files)


def _input_is_late() -> bool:
    """As it is behind `harman`, but not behind `rhyme` on one song."""
    with suppress(OSError):
        return not select.select([0], [], [], 0)[0]
    return False
