"""What Python may give as a source, and how it hears of problems."""

import errno
import io
import os
import re
import sys
import warnings
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import IO, Literal, NamedTuple, TypeAlias

from humcad.api.memory import keep
from humcad.api.writing import SourceFiles
from humcad.filters.sources import STANDARD_INPUT, Entry, Source, SourceReader
from humcad.formats.suffixes import FOREIGN_SUFFIXES
from humcad.humdrum.edit import Edit
from humcad.humdrum.errors import InputError
from humcad.humdrum.stream import Chunk
from humcad.score.score import Score

Readable: TypeAlias = "Source | os.PathLike[str] | IO[str] | IO[bytes] | Iterable[Readable] | Corpus"
Errors = Literal["raise", "skip"]

_SUFFIXES = (".krn", ".hmd", *FOREIGN_SUFFIXES)


class HumcadWarning(UserWarning):
    """What a command would say on standard error before going on."""


class PieceText(NamedTuple):
    """`heading` is the segment line that it needs beside others.

    `kept` is its score, or with an `edit` the one that it was written from, if there is room for that.
    """

    name: str
    text: str
    heading: str
    kept: Score | None = None
    edit: Edit | None = None

    def __reduce__(self) -> tuple[type["PieceText"], tuple[str, str, str]]:
        """A pickle goes without the score."""
        return PieceText, (self.name, self.text, self.heading)

    def entry(self) -> Entry:
        return Entry(Chunk(self.text, 1), self.name, 1)

    def score(self) -> Score:
        if not self.kept:
            return Score.from_text(self.text)
        return self.kept.edited(self.edit, self.text) if self.edit else self.kept


class Corpus:
    """Pieces that have been read, and can be read again into a new collection."""

    _pieces: Sequence[PieceText]
    _files: SourceFiles


class PythonReader(SourceReader):
    """Raises for a bad piece, or warns where such pieces are skipped."""

    def __init__(self, errors: Errors) -> None:
        super().__init__()
        self.errors = errors

    def report(self, place: str, error: Exception) -> None:
        if not isinstance(error, InputError):
            raise error
        if self.errors == "raise":
            raise InputError(f"{place}: {error.cause}", error.line) from None
        self.warn(f"{place}: {error.cause}")

    def warn(self, message: str, skipped: bool = False) -> None:
        warnings.warn(message, HumcadWarning, stacklevel=2)

    def pieces(self, readable: Readable, files: SourceFiles) -> list[PieceText]:
        """Each piece is parsed here, so that a bad one is found where it is read."""
        sources = list(_sources(readable, files))
        pieces: list[PieceText] = []
        for source in sources:
            pieces += self._pieces_of(source, len(pieces), is_alone=len(sources) == 1)
        return pieces

    def _pieces_of(self, source: Source | PieceText, before: int, is_alone: bool) -> Iterator[PieceText]:
        if isinstance(source, PieceText):
            yield source._replace(heading=source.entry().segment_line)
            return
        entries = (entry for batch in self.read([source]) for entry in batch if entry.score)
        for number, entry in enumerate(entries, before + 1):
            if not entry.path:
                entry.number = number
            text, heading = entry.chunk.text, "" if is_alone else entry.segment_line
            yield PieceText(entry.name, text, heading, entry.score and keep(entry.score, len(text)))


def _sources(source: Readable, files: SourceFiles) -> Iterator[Source | PieceText]:
    """Paths, contents and scores, one by one, with their files noted. A string of one line is a path."""
    # A music21 score can only have been made if music21 is loaded already.
    streams = sys.modules.get("music21.stream")
    if isinstance(source, bytes):
        yield source
    elif isinstance(source, Corpus):
        files.include(source._files)
        yield from source._pieces
    elif isinstance(source, io.IOBase):
        files.add(getattr(source, "name", None))
        content = source.read()
        yield _content(content) if isinstance(content, str) else content
    elif isinstance(source, str) and ("\n" in source or "\r" in source or not source):
        yield _content(source)
    elif isinstance(source, str | os.PathLike):
        for path in map(str, _files(Path(source).expanduser())):
            files.add(path)
            yield os.path.join(".", path) if path == STANDARD_INPUT else path
    elif streams and isinstance(source, streams.Stream):
        files.add(getattr(source.metadata, "filePath", None))
        yield from source.scores if isinstance(source, streams.Opus) else [source]
    elif isinstance(source, Iterable):
        for each in source:
            yield from _sources(each, files)
    else:
        raise TypeError(f"cannot read a {type(source).__name__}; give a path, text or a music21 score")


def declared_as_utf8(text: str) -> str:
    """XML that has been decoded is no longer in the encoding that it declares."""
    return re.sub(r"""\A(\ufeff?<\?xml[^>]*?encoding\s*=\s*["'])(?!(?i:utf-8))[\w.-]+""", r"\1UTF-8", text)


def _content(text: str) -> bytes:
    return declared_as_utf8(text).encode("utf-8", "surrogateescape")


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    found = sorted(
        each for each in path.rglob("[!.]*") if each.suffix.lower() in _SUFFIXES and each.is_file()
    )
    if not found:
        raise FileNotFoundError(errno.ENOENT, "No scores in this folder", str(path))
    return found
