"""The one reader of sources: from files, bytes and music21 scores to named, parsed pieces.

What becomes of a problem is left to the fronts: a command says it and goes on, and Python raises or warns.
"""

import os
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any, BinaryIO, Protocol, TypeAlias, TypeVar, cast

from humcad.filters.base import Analyser, Result
from humcad.filters.errors import UsageError
from humcad.humdrum import limits
from humcad.humdrum.errors import InputError
from humcad.humdrum.lines import BYTE_ORDER_MARK
from humcad.humdrum.piece import SEGMENT
from humcad.humdrum.stream import BATCH_BYTES, FIRST_BATCH_BYTES, Chunk, cut, read_batches
from humcad.score.score import Score

if TYPE_CHECKING:
    from humcad.formats.convert import Converted

STANDARD_INPUT = "-"

Output = TypeVar("Output")


class Music21Stream(Protocol):
    """A music21 stream, named without importing music21."""

    isStream: bool


# A path, a file's content, or a score.
Source: TypeAlias = str | bytes | Music21Stream
Conversion: TypeAlias = "Callable[[], Converted]"


def path_of(source: Source) -> str | None:
    return source if isinstance(source, str) and source != STANDARD_INPUT else None


def piece_of_file(path: str, number: int) -> str:
    return path if number == 1 else f"{path}#{number}"


def is_foreign(source: Source) -> bool:
    """Whether it needs converting: a file by its suffix, and content by its first character."""
    if isinstance(source, bytes):
        return source.lstrip(b"\xef\xbb\xbf \t\r\n")[:1] not in b"!*"
    if not isinstance(source, str) or source == STANDARD_INPUT:
        return not isinstance(source, str)
    from humcad.formats.suffixes import FOREIGN_SUFFIXES  # which the later commands of a pipe do without

    return source.lower().endswith(FOREIGN_SUFFIXES)


class Entry:
    """A piece of the input. `score` is None where it is unreadable, or nothing but comments."""

    def __init__(self, chunk: Chunk, path: str | None, number: int, converted: bool = False) -> None:
        self.chunk = chunk
        self.path = path
        self.number = number
        self.converted = converted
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


class SourceReader:
    """A front supplies `report` and `warn`. `unnamed` is what messages call input that has no path."""

    unnamed = "<input>"
    counts_losses = True
    batch_bytes = BATCH_BYTES

    def __init__(self) -> None:
        self.refusals = 0
        self._said: set[str] = set()

    def report(self, place: str, error: Exception) -> None:
        """A file or a piece is given up."""
        raise NotImplementedError

    def warn(self, message: str, skipped: bool = False) -> None:
        """The work goes on; `skipped` if without a token or a line of the input."""
        raise NotImplementedError

    def refuse(self, place: str, error: Exception) -> None:
        self.refusals += 1
        self.report(place, error)

    def open(self, path: str) -> BinaryIO:
        return open(0 if path == STANDARD_INPUT else path, "rb", closefd=path != STANDARD_INPUT)

    def read(self, sources: Iterable[Source]) -> Iterator[list[Entry]]:
        """Every piece in order, in batches that hold no piece back while input is awaited."""
        batch: list[Entry] = []
        size, enough = 0, FIRST_BATCH_BYTES
        for source in sources:
            number, path, foreign = 0, path_of(source), is_foreign(source)
            streaming = isinstance(source, str) and not (path and os.path.isfile(path))
            for chunks in self._converted(source) if foreign else self._cut(source, streaming):
                for chunk in chunks:
                    number += not chunk.continued
                    size += len(chunk.text)
                    batch.append(Entry(chunk, path, number, foreign))
                if streaming or size >= enough:
                    yield self._parsed(batch)
                    batch, size, enough = [], 0, min(2 * enough, self.batch_bytes)
        if batch:
            yield self._parsed(batch)

    def analyse(
        self,
        tool: Analyser[Any, Result],
        batch: list[Entry],
        finish: Callable[[str, Score, Result], Output],
        named: bool = True,
    ) -> dict[Entry, Output]:
        """What `finish` makes of each piece's name (if `named`), score and result. Notices are said."""

        def work(entries: list[Entry], scores: list[Score]) -> list[Output]:
            names = [entry.name if named else "" for entry in entries]
            return list(map(finish, names, scores, tool.analyse_all(scores)))

        done = self.attempt(work, batch)
        entry_of = {entry.score: entry for entry in batch}
        for message, about in dict.fromkeys(tool.notices):
            if about:
                self.warn(f"{self._place(entry_of[about])}: {message}")
            elif message not in self._said:
                self._said.add(message)
                self.warn(message)
        tool.notices.clear()
        return done

    def attempt(
        self, work: Callable[[list[Entry], list[Score]], list[Result]], batch: list[Entry]
    ) -> dict[Entry, Result]:
        """The work's result for each piece of a batch on which it succeeds."""
        entries = [entry for entry in batch if entry.score]
        try:
            scores = [entry.score for entry in entries if entry.score]
            return dict(zip(entries, work(entries, scores) if entries else (), strict=True))
        except UsageError:
            raise
        except Exception as error:
            if len(entries) == 1:
                self.fail(entries[0], error)
                return {}
        # One by one, to find the piece at fault.
        return {entry: result for one in entries for entry, result in self.attempt(work, [one]).items()}

    def fail(self, entry: Entry, error: Exception) -> None:
        self.refuse(self._place(entry, error), error)

    def conversions(self, source: Source) -> list[Conversion]:
        """For each piece of a foreign source, what `convert` needs."""
        from humcad.formats.convert import MOST_BYTES, conversions, from_music21

        if not isinstance(source, str | bytes):
            return [partial(from_music21, cast(Any, source))]
        try:
            if isinstance(source, bytes):
                return conversions(source, "")
            with self.open(source) as file:
                return conversions(file.read(MOST_BYTES + 1), source)
        except (OSError, InputError) as error:
            self.refuse(path_of(source) or self.unnamed, error)
            return []

    def convert(self, conversion: Conversion, source: Source, number: int) -> str:
        """A piece as **kern; empty if it fails, so that the later ones keep their numbers."""
        file = path_of(source) or self.unnamed
        try:
            text, losses = conversion()
        except Exception as error:
            line = error.line if isinstance(error, InputError) else None
            self.refuse(piece_of_file(file, number) if line is None else f"{file}:{line + 1}", error)
            return ""
        for loss in losses if self.counts_losses else ():
            self.warn(f"{piece_of_file(file, number)}: {loss}")
        return text

    def _converted(self, source: Source) -> Iterator[list[Chunk]]:
        for number, conversion in enumerate(self.conversions(source), 1):
            yield [Chunk(self.convert(conversion, source, number), 1)]

    def _cut(self, source: Source, streaming: bool) -> Iterator[list[Chunk]]:
        if isinstance(source, bytes):
            yield cut(source)
        elif isinstance(source, str):
            try:
                with self.open(source) as file:
                    yield from read_batches(file.fileno(), streaming, self.batch_bytes)
            except (OSError, InputError) as error:
                self.refuse(path_of(source) or self.unnamed, error)

    def _parsed(self, batch: list[Entry]) -> list[Entry]:
        for entry in batch:
            if entry.chunk.continued:
                continue
            try:
                if entry.chunk.oversize or len(entry.chunk.text) > limits.PIECE_BYTES:
                    raise InputError(f"the piece is larger than {limits.PIECE_BYTES >> 20} MB")
                score = Score.from_text(entry.chunk.text)
            except Exception as error:
                self.fail(entry, error)
                continue
            if score.piece.blocks:
                entry.score = score
            for warning in score.warnings:
                self.warn(f"{self._place(entry, warning)}: {warning.cause}", warning.skipped)
        return batch

    def _place(self, entry: Entry, error: Exception | None = None) -> str:
        """The lines of a converted piece are not those of its file, so it is named by its number."""
        file = entry.path or self.unnamed
        if entry.converted:
            return piece_of_file(file, entry.number)
        return f"{file}:{entry.chunk.line + ((error.line or 0) if isinstance(error, InputError) else 0)}"
