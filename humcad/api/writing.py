"""Saving pieces without harm to the files that they came from."""

import os
import re
from contextlib import suppress
from pathlib import Path

from humcad.filters.errors import UsageError
from humcad.filters.sources import FOREIGN_SUFFIXES

_OTHER_SUFFIXES = {
    *FOREIGN_SUFFIXES,
    *".mei .kar .rntxt .ly .mscz .mscx .sib .musx .cap .capx .nwc".split(),
    *".svg .html .htm .pdf .png .csv .tsv .json .xlsx .npz .zip .gz".split(),
}


class SourceFiles:
    """The files of one `read`, known under any name or link."""

    def __init__(self) -> None:
        self._known: set[object] = set()
        self._included: set[SourceFiles] = set()

    def add(self, path: object) -> None:
        if isinstance(path, str | os.PathLike):
            self._known |= _identities(path)

    def include(self, other: "SourceFiles") -> None:
        """Once only, as every piece of a corpus brings the files of all."""
        if other not in self._included:
            self._included.add(other)
            self._known |= other._known

    def __contains__(self, path: Path) -> bool:
        return not self._known.isdisjoint(_identities(path))


def _identities(path: "str | os.PathLike[str]") -> set[object]:
    with suppress(OSError):
        status = os.stat(path)
        # The time tells a file from a later one that has taken over its inode.
        return {os.path.realpath(path), (status.st_dev, status.st_ino, status.st_mtime_ns)}
    return set()


def save(text: str, path: Path, protected: SourceFiles | None) -> None:
    for name in (path, path.resolve()):
        # The later tunes of a book are named like `book.abc#2`.
        suffix = re.sub(r"#\d+$", "", name.suffix.lower())
        if suffix in _OTHER_SUFFIXES:
            raise UsageError(f"{path}: the pieces are Humdrum, and {suffix} is another format; use .krn")
    if protected and path in protected:
        raise UsageError(f"{path} is a source of these pieces; give another path, or replace=True")
    path.write_bytes(text.encode("utf-8", "surrogateescape"))
