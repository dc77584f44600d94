"""A pronouncing dictionary that is searched in place, so that a run reads only the pages that it needs.

The file is UTF-8. Its first line holds, parted by tabs, the first word that begins in each block of BLOCK
bytes after it. Then come the sorted entries: a word, a tab, and its pronunciations parted by spaces.
"""

import mmap
from bisect import bisect_right

BLOCK = 4096


def mapped(path: str) -> mmap.mmap:
    with open(path, "rb") as file:
        return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)


class Lexicon:
    def __init__(self, path: str) -> None:
        self._data = mapped(path)
        self._start = self._data.find(b"\n")
        self._first_words = self._data[: self._start].split(b"\t")

    def find(self, word: str) -> list[str]:
        """The word's pronunciations, the usual one first; none for a word that is not listed."""
        key = word.encode("utf-8", "replace")
        start = self._start + BLOCK * max(bisect_right(self._first_words, key) - 1, 0)
        # A copy of the block is searched several times faster than the mapping itself.
        place = self._data[start : start + BLOCK + len(key) + 2].find(b"\n%b\t" % key)
        if place < 0:
            return []
        place += start + len(key) + 2
        return self._data[place : self._data.find(b"\n", place)].decode().split(" ")
