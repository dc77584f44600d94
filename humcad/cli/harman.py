"""The command `harman`."""

from collections.abc import Sequence
from itertools import islice

from humcad.cli.arguments import Command
from humcad.cli.main import output
from humcad.cli.runner import StreamArguments, run_filter
from humcad.cli.sources import Sources
from humcad.filters.errors import UsageError
from humcad.filters.harman.filter import HarmonyFilter
from humcad.filters.harman.options import HarmonyOptions
from humcad.filters.options import flag

COMMAND = Command(
    "harman",
    "Add **harm: the local keys, and a Roman numeral at each change of chord.",
    "harman --table *.krn | cut -f5 | sort | uniq -c | sort -rn",
)


class HarmonyArguments(HarmonyOptions, StreamArguments):
    romantext: bool = flag("write RomanText instead of Humdrum")

    def check(self) -> None:
        super().check()
        self.exclude("romantext", "table", *self.editing())


def run(argv: Sequence[str]) -> int:
    arguments, files = COMMAND.parse(HarmonyArguments, argv)
    tool = HarmonyFilter(arguments)
    return _write_romantext(tool, files) if arguments.romantext else run_filter(tool, arguments, files)


def _write_romantext(tool: HarmonyFilter, files: Sequence[str]) -> int:
    sources = Sources(tool.name, files)
    pieces = [entry for entry, _ in islice(sources.scores(), 2)]
    if len(pieces) > 1:
        raise UsageError("a RomanText file holds one piece, and there are several; give each its own run")
    output("".join(sources.analyse(tool, pieces, tool.romantext).values()))
    return sources.status
