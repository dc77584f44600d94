"""The command `fromkern`."""

from collections.abc import Sequence
from itertools import islice

from humcad.cli.arguments import Command
from humcad.cli.main import output
from humcad.cli.sources import Sources
from humcad.filters.errors import UsageError
from humcad.filters.fromkern.filter import Exporter
from humcad.filters.fromkern.folder import OutputFolder
from humcad.filters.fromkern.options import SUFFIXES, ExportOptions
from humcad.filters.options import flag, option
from humcad.humdrum.errors import InputError

COMMAND = Command(
    "fromkern",
    "Write **kern and its analyses as MusicXML, MEI, RomanText or a table of notes.",
    "harman song.mxl | cadence | fromkern --onto song.mxl > analysed.musicxml",
)


class ExportArguments(ExportOptions):
    into: str | None = option(str, "FOLDER", "write a file for each piece")
    replace: bool = flag("overwrite files that are in that folder")

    def check(self) -> None:
        super().check()
        if self.into == "":
            raise UsageError("--into: the folder's name is empty")
        if self.replace and not self.into:
            raise UsageError("--replace goes with --into")


def run(argv: Sequence[str]) -> int:
    arguments, files = COMMAND.parse(ExportArguments, argv)
    tool, sources = Exporter(arguments), Sources(COMMAND.name, files)
    batches = sources.batches()
    if arguments.to == "notes" and not arguments.into:
        output(tool.header.decode())
    elif arguments.onto or not arguments.into:
        entries = (entry for batch in batches for entry in batch if entry.score)
        batches = iter([pieces := list(islice(entries, 2))])
        if pieces[1:]:
            raise UsageError(
                "--onto takes one piece" if arguments.onto else "several pieces need --into FOLDER"
            )
        if not pieces and not sources.status:
            raise InputError("there is no piece in the input")
    folder = (
        OutputFolder(arguments.into, SUFFIXES[arguments.to][0], arguments.replace) if arguments.into else None
    )
    for batch in batches:
        for entry, data in sources.analyse(tool, batch, tool.document).items():
            try:
                if folder:
                    folder.save(entry.name, tool.header + data)
                else:
                    output(data.decode("utf-8", "surrogateescape"))
            except InputError as error:
                sources.fail(entry, error)
    return sources.status
