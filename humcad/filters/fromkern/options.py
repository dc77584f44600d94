"""The options of `fromkern`."""

from humcad.filters.errors import UsageError
from humcad.filters.options import Options, option
from humcad.filters.values import File, input_file, one_of

# The first suffix of each format is the one that files are given.
SUFFIXES = {
    "musicxml": (".musicxml", ".xml", ".mxl"),
    "mei": (".mei",),
    "romantext": (".rntxt",),
    "notes": (".tsv",),
}


class ExportOptions(Options):
    to: str = option(
        one_of(*SUFFIXES), "FORMAT", "musicxml (the default), mei, romantext or notes", default="musicxml"
    )
    onto: "File | None" = option(input_file, "SCORE", "put the analyses into this MusicXML score")

    def check(self) -> None:
        if self.onto and self.to != "musicxml":
            raise UsageError(f"--onto writes MusicXML, and does not go with --to {self.to}")
        super().check()
