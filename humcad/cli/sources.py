"""A command's input: the files named, else standard input, with a message for each problem."""

import os
import stat
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import BinaryIO

from humcad.cli.main import FAILURE, say
from humcad.filters.errors import describe
from humcad.filters.sources import STANDARD_INPUT, Entry, SourceReader
from humcad.humdrum.errors import InputError
from humcad.score.score import Score

_OWN_OUTPUT = "the input file is the output file"


class Sources(SourceReader):
    """`status` turns to 1 once anything has failed or been skipped."""

    unnamed = "<stdin>"

    def __init__(self, command: str, paths: Sequence[str]) -> None:
        super().__init__()
        self.command = command
        self.paths = paths or [STANDARD_INPUT]
        self.status = 0
        self._output = _output_file()
        protect_inputs(self.paths)

    def report(self, place: str, error: Exception) -> None:
        self.warn(f"{place}: {error.strerror if isinstance(error, OSError) else describe(error)}", True)

    def warn(self, message: str, skipped: bool = False) -> None:
        say(self.command, message)
        if skipped:
            self.status = FAILURE

    def open(self, path: str) -> BinaryIO:
        file = super().open(path)
        # Reading what is being written, as in a second `cadence *.krn > all.krn`, might never end.
        if self._output and os.path.samestat(self._output, os.fstat(file.fileno())):
            file.close()
            raise InputError(_OWN_OUTPUT)
        return file

    def files(self, writes_at_end: bool = False) -> Iterable[str]:
        """The paths, with a progress bar unless it would run through output on the terminal."""
        if len(self.paths) == 1 or (os.isatty(1) and not writes_at_end):
            return self.paths
        from humcad.progress import progress

        return progress(self.paths, "file")

    def batches(self, writes_at_end: bool = False) -> Iterator[list[Entry]]:
        return self.read(self.files(writes_at_end))

    def scores(self) -> Iterator[tuple[Entry, Score]]:
        """The pieces that can be read, for a command that writes only when it has them all."""
        batches = self.batches(writes_at_end=True)
        return ((entry, entry.score) for batch in batches for entry in batch if entry.score)


def protect_inputs(paths: Iterable[str]) -> None:
    """Stop before a byte is added to an input, as by `tokern a.xml b.xml >> b.xml`."""
    output = _output_file()
    for path in paths if output and output.st_size else ():
        with suppress(OSError):
            if output and os.path.samestat(output, os.stat(0 if path == STANDARD_INPUT else path)):
                raise InputError(f"{Sources.unnamed if path == STANDARD_INPUT else path}: {_OWN_OUTPUT}")


def _output_file() -> os.stat_result | None:
    with suppress(OSError):
        if stat.S_ISREG((output := os.fstat(1)).st_mode):
            return output
    return None
