"""From named files or standard input to named, parsed pieces, with a message for each that fails."""

import os
import stat
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import BinaryIO, TypeVar

from humcad.cli.main import FAILURE, describe, say
from humcad.humdrum import limits
from humcad.humdrum.errors import InputError
from humcad.humdrum.piece import BYTE_ORDER_MARK, SEGMENT
from humcad.humdrum.stream import BATCH_BYTES, FIRST_BATCH_BYTES, Chunk, read_batches
from humcad.progress import progress
from humcad.score.score import Score

FOREIGN_SUFFIXES = (".xml", ".musicxml", ".mxl", ".abc", ".mid", ".midi")

Result = TypeVar("Result")


def piece_of_file(path: str, number: int) -> str:
    return path if number == 1 else f"{path}#{number}"


class Entry:
    """A piece of the input. `score` is None where it is unreadable, or nothing but comments."""

    def __init__(self, chunk: Chunk, path: str | None, number: int) -> None:
        self.chunk = chunk
        self.path = path
        self.number = number
        self.score: Score | None = None

    @property
    def segment(self) -> str | None:
        """The name on its segment line, if it has one."""
        text = self.chunk.text
        start = text.find(SEGMENT[:-1])
        if start >= 0:
            # Of several in the heading, the earlier ones are those of files without music.
            start = max(start, text.rfind(SEGMENT[:-1], 0, text.find("\n**") + 1))
        if start < 0 or text[:start].rstrip(BYTE_ORDER_MARK)[-1:] not in "\r\n":
            return None
        return text[start:].partition("\n")[0].partition("\r")[0].partition(":")[2].strip()

    @property
    def segment_line(self) -> str:
        """The line that would give it a name in a stream; empty if it has one."""
        if self.segment is not None or not self.chunk.text:
            return ""
        newline = "\r\n" if self.chunk.text.endswith("\r\n") else "\n"
        return f"{SEGMENT} {' '.join(self.name.splitlines())}{newline}"

    @property
    def name(self) -> str:
        """Its segment, else its file, else its title, else its number."""
        file = self.path and piece_of_file(self.path, self.number)
        return self.segment or file or (self.score and self.score.title) or str(self.number)


class Sources:
    """A command's input. `status` turns to 1 once anything has failed."""

    def __init__(self, command: str, paths: Sequence[str]) -> None:
        self.command = command
        self.paths = paths
        self.status = 0
        self._output = None
        with suppress(OSError):
            self._output = os.fstat(1) if stat.S_ISREG(os.fstat(1).st_mode) else None

    def batches(self, writes_at_end: bool = False) -> Iterator[list[Entry]]:
        """Every piece in order, in batches that hold no piece back while input is awaited.

        A progress bar would run through output that goes to the terminal meanwhile.
        """
        batch: list[Entry] = []
        size, enough = 0, FIRST_BATCH_BYTES
        several = len(self.paths) > 1 and (writes_at_end or not os.isatty(1))
        for path in progress(self.paths, "file") if several else self.paths or ["-"]:
            number = 0
            streaming = path == "-" or not os.path.isfile(path)
            for chunks in self._chunks(path):
                for chunk in chunks:
                    number += not chunk.continued
                    size += len(chunk.text)
                    batch.append(Entry(chunk, None if path == "-" else path, number))
                if streaming or size >= enough:
                    yield self._parsed(batch)
                    batch, size, enough = [], 0, min(2 * enough, BATCH_BYTES)
        if batch:
            yield self._parsed(batch)

    def scores(self) -> Iterator[tuple[Entry, Score]]:
        """The pieces that can be read, for a command that writes only when it has them all."""
        batches = self.batches(writes_at_end=True)
        return ((entry, entry.score) for batch in batches for entry in batch if entry.score)

    def attempt(
        self, work: Callable[[list[Entry], list[Score]], list[Result]], batch: list[Entry]
    ) -> dict[Entry, Result]:
        """The work's result for each piece of a batch on which it succeeds."""
        entries = [entry for entry in batch if entry.score]
        try:
            scores = [entry.score for entry in entries if entry.score]
            return dict(zip(entries, work(entries, scores) if entries else (), strict=True))
        except Exception as error:
            if len(entries) == 1:
                self.fail(entries[0], error)
                return {}
        # One by one, to find the piece at fault.
        return {entry: result for one in entries for entry, result in self.attempt(work, [one]).items()}

    def fail(self, entry: Entry, error: Exception) -> None:
        self.warn(entry, error)
        self.status = FAILURE

    def warn(self, entry: Entry, error: Exception) -> None:
        line = entry.chunk.line + ((error.line or 0) if isinstance(error, InputError) else 0)
        say(self.command, f"{entry.path or '<stdin>'}:{line}: {describe(error)}")

    def _chunks(self, path: str) -> Iterator[list[Chunk]]:
        try:
            with open(0 if path == "-" else path, "rb", buffering=0, closefd=path != "-") as file:
                # Reading what is being written, as in a second `cadence *.krn > all.krn`, might never end.
                if self._output and os.path.samestat(self._output, os.fstat(file.fileno())):
                    raise InputError("the input file is the output file")
                if path.lower().endswith(FOREIGN_SUFFIXES):
                    yield from self._converted(file, path)
                else:
                    yield from read_batches(file.fileno())
        except (OSError, InputError) as error:
            say(self.command, f"{path}: {error.strerror if isinstance(error, OSError) else error.cause}")
            self.status = FAILURE

    def _converted(self, file: BinaryIO, path: str) -> Iterator[list[Chunk]]:
        """A tune that fails leaves an empty chunk, so that the later ones keep their numbers."""
        from humcad.formats.convert import MOST_BYTES, conversions

        for number, convert in enumerate(conversions(file.read(MOST_BYTES + 1), path), 1):
            try:
                text, messages = convert()
            except Exception as error:
                text, messages, self.status = "", [describe(error)], FAILURE
            for message in messages:
                say(self.command, f"{piece_of_file(path, number)}: {message}")
            yield [Chunk(text, 1)]

    def _parsed(self, batch: list[Entry]) -> list[Entry]:
        for entry in batch:
            if entry.chunk.continued:
                continue
            try:
                if entry.chunk.oversize:
                    raise InputError(f"the piece is larger than {limits.PIECE_BYTES >> 20} MB")
                score = Score.from_text(entry.chunk.text)
            except Exception as error:
                self.fail(entry, error)
                continue
            if score.piece.blocks:
                entry.score = score
            for warning in score.warnings:
                self.warn(entry, warning)
        return batch
