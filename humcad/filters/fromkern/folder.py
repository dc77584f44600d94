"""`--into`: a file for each piece, under a name that is safe and its own."""

import os
import re
import unicodedata
from pathlib import Path

from humcad.humdrum.errors import InputError
from humcad.humdrum.saving import replace_file

_LONGEST_NAME = 200  # in bytes


class OutputFolder:
    def __init__(self, path: str, suffix: str, replace: bool) -> None:
        self.path, self.suffix, self.replace = Path(path), suffix, replace
        self._counts: dict[str, int] = {}

    def save(self, name: str, content: bytes) -> None:
        self.path.mkdir(parents=True, exist_ok=True)
        path = self.path / (self._distinct(safe_stem(name)) + self.suffix)
        if os.path.lexists(path) and not self.replace:
            raise InputError(f"{path} exists; --replace overwrites it")
        replace_file(path, content)

    def _distinct(self, stem: str) -> str:
        """Some file systems ignore case."""
        name = stem
        while name.casefold() in self._counts:
            self._counts[stem.casefold()] += 1
            name = f"{stem}-{self._counts[stem.casefold()]}"
        self._counts[name.casefold()] = 1
        return name


def safe_stem(name: str) -> str:
    """
    >>> safe_stem("songs/hymns.abc#2"), safe_stem("../.."), safe_stem("Röslein: op. 3 $(x)")
    ('hymns-2', 'piece', 'Röslein-op.-3-x')
    """
    name = re.sub(r"(?s)^.*[/\\]|\.[A-Za-z]{3,8}(?=#\d+$|$)", "", unicodedata.normalize("NFC", name))
    stem = re.sub(r"[^\w.]+", "-", name).encode()[:_LONGEST_NAME].decode(errors="ignore")
    return stem.strip("-.") or "piece"
