"""From paths, text and music21 scores to named pieces of Humdrum text."""

import errno
import io
import os
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, Literal, NamedTuple, Protocol, TypeAlias, cast

from humcad.filters.sources import FOREIGN_SUFFIXES, Entry
from humcad.humdrum import limits
from humcad.humdrum.errors import InputError
from humcad.humdrum.stream import Chunk, cut
from humcad.score.score import Score

if TYPE_CHECKING:
    from humcad.formats.convert import Converted


class Music21Stream(Protocol):
    """A music21 stream, named without importing music21."""

    isStream: bool


Source: TypeAlias = (
    "str | bytes | os.PathLike[str] | IO[str] | IO[bytes] | Music21Stream | Iterable[Source] | Items"
)
Errors = Literal["raise", "skip"]

_HUMDRUM_SUFFIXES = (".krn", ".hmd")


class HumcadWarning(UserWarning):
    """What a command would say on standard error before going on."""


class Item(NamedTuple):
    """A piece. `heading` is the segment line that it needs when it is written beside others."""

    name: str
    text: str
    heading: str


class Items:
    """Pieces that have been read, and can be read again into a new collection."""

    _items: Sequence[Item]


def warn(message: str) -> None:
    warnings.warn(message, HumcadWarning, stacklevel=2)


def refuse(place: str, error: InputError, errors: Errors, first_line: int = 1) -> None:
    """Raise the error with its place, or warn of it where bad pieces are skipped."""
    line = "" if error.line is None else f":{first_line + error.line}"
    message = f"{place}{line}: {error.cause}"
    if errors == "raise":
        raise InputError(message, error.line) from None
    warn(message)


def read_items(sources: Source, errors: Errors) -> Iterator[Item]:
    """Each piece is parsed once here, so that a bad one is found where it is read."""
    singles = list(_singles(sources))
    count = 0
    for source in singles:
        if isinstance(source, Item):
            count += 1
            yield source._replace(heading=Entry(Chunk(source.text, 1), source.name, 1).segment_line)
            continue
        path = str(source) if isinstance(source, Path) else None
        try:
            chunks = _chunks(source, path, errors)
        except InputError as error:
            refuse(path or "<input>", error, errors)
            continue
        for number, chunk in enumerate(chunks, 1):
            entry = Entry(chunk, path, number if path else count + 1)
            try:
                entry.score = Score.from_text(chunk.text)
            except InputError as error:
                refuse(path or "<input>", error, errors, chunk.line)
                continue
            for warning in entry.score.warnings:
                refuse(path or "<input>", warning, "skip", chunk.line)
            if entry.score.piece.blocks:
                count += 1
                yield Item(entry.name, chunk.text, entry.segment_line if len(singles) > 1 else "")


def _singles(source: Source) -> Iterator["Path | bytes | Music21Stream | Item"]:
    """Files, texts and scores, one by one. A string of one line is a path."""
    # A music21 score can only have been made if music21 is loaded already.
    streams = sys.modules.get("music21.stream")
    if isinstance(source, bytes):
        yield source
    elif isinstance(source, Items):
        yield from source._items
    elif isinstance(source, io.IOBase):
        content = source.read()
        yield content.encode("utf-8", "surrogateescape") if isinstance(content, str) else content
    elif isinstance(source, str) and ("\n" in source or "\r" in source or not source):
        yield source.encode("utf-8", "surrogateescape")
    elif isinstance(source, str | os.PathLike):
        yield from _files(Path(source).expanduser())
    elif streams and isinstance(source, streams.Stream):
        yield from source.scores if isinstance(source, streams.Opus) else [source]
    elif isinstance(source, Iterable):
        for each in source:
            yield from _singles(each)
    else:
        raise TypeError(f"cannot read a {type(source).__name__}; give a path, text or a music21 score")


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    suffixes = _HUMDRUM_SUFFIXES + FOREIGN_SUFFIXES
    found = sorted(each for each in path.rglob("[!.]*") if each.suffix.lower() in suffixes and each.is_file())
    if not found:
        raise FileNotFoundError(errno.ENOENT, "No scores in this folder", str(path))
    return found


def _chunks(source: "Path | bytes | Music21Stream", path: str | None, errors: Errors) -> list[Chunk]:
    if not isinstance(source, Path | bytes):
        from humcad.formats.convert import from_music21

        return [_converted(partial(from_music21, cast(Any, source)), path, errors)]
    data = source.read_bytes() if isinstance(source, Path) else source
    if (
        path.lower().endswith(FOREIGN_SUFFIXES)
        if path
        else data.lstrip(b"\xef\xbb\xbf \t\r\n")[:1] not in b"!*"
    ):
        from humcad.formats.convert import conversions

        return [_converted(convert, path, errors) for convert in conversions(data, path or "")]
    chunks = cut(data)
    if any(len(chunk.text) > limits.PIECE_BYTES or chunk.oversize for chunk in chunks):
        raise InputError(f"a piece is larger than {limits.PIECE_BYTES >> 20} MB")
    return chunks


def _converted(convert: "Callable[[], Converted]", path: str | None, errors: Errors) -> Chunk:
    """A tune that is skipped leaves an empty chunk, so that the later ones keep their numbers."""
    try:
        text, losses = convert()
    except InputError as error:
        refuse(path or "<input>", error, errors)
        return Chunk("", 1)
    for loss in losses:
        warn(f"{path or '<input>'}: {loss}")
    return Chunk(text, 1)
