"""Saving pieces without harm to the files that they came from."""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from humcad.filters.errors import UsageError
from humcad.filters.fromkern.options import SUFFIXES
from humcad.formats.suffixes import FOREIGN_SUFFIXES
from humcad.humdrum.saving import replace_file

FORMATS = {suffix: name for name, suffixes in SUFFIXES.items() for suffix in suffixes}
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
        self._folders: dict[str, str] = {}

    def add(self, path: object) -> None:
        if isinstance(path, str | os.PathLike):
            self._known |= _identities(path, self._real_folder)

    def _real_folder(self, folder: str) -> str:
        """The files of a corpus have few folders, and resolving one takes a system call for each level."""
        if folder not in self._folders:
            self._folders[folder] = os.path.realpath(folder)
        return self._folders[folder]

    def include(self, other: "SourceFiles") -> None:
        """Once only, as every piece of a corpus brings the files of all."""
        if other not in self._included:
            self._included.add(other)
            self._known |= other._known

    def __contains__(self, path: Path) -> bool:
        return not self._known.isdisjoint(_identities(path, os.path.realpath))


def _identities(path: "str | os.PathLike[str]", real_folder: Callable[[str], str]) -> set[object]:
    with suppress(OSError):
        status = os.stat(path)
        folder, name = os.path.split(os.path.realpath(path) if os.path.islink(path) else path)
        # The time tells a file from a later one that has taken over its inode.
        return {(real_folder(folder), name), (status.st_dev, status.st_ino, status.st_mtime_ns)}
    return set()


def suffix_to_write(path: Path, protected: SourceFiles | None) -> str:
    """The suffix that says the file's format, also through a link; empty for Humdrum."""
    if protected and path in protected:
        raise UsageError(f"{path} is a source of these pieces; give another path, or replace=True")
    # The later tunes of a book are named like `book.abc#2`.
    suffixes = [re.sub(r"#\d+$", "", name.suffix.lower()) for name in (path.resolve(), path)]
    for suffix in suffixes:
        if suffix in _OTHER_SUFFIXES - FORMATS.keys():
            raise UsageError(f"{path}: {suffix} is another format; use .krn or one of {' '.join(FORMATS)}")
    return next((suffix for suffix in suffixes if suffix in FORMATS), "")


def save(path: Path, content: bytes) -> None:
    """A file is replaced whole or not at all."""
    if path.is_file():
        replace_file(path.resolve(), content)
    else:
        path.write_bytes(content)


def compressed(musicxml: bytes) -> bytes:
    """As an MXL file."""
    import io
    import zipfile

    container = '<container><rootfiles><rootfile full-path="score.musicxml"/></rootfiles></container>'
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("mimetype", "application/vnd.recordare.musicxml", zipfile.ZIP_STORED)
        archive.writestr("META-INF/container.xml", container)
        archive.writestr("score.musicxml", musicxml)
    return buffer.getvalue()
