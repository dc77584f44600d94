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
        key, data = word.encode("utf-8", "replace"), self._data
        start = self._start + BLOCK * (bisect_right(self._first_words, key, 1) - 1)
        opening = b"\n%b\t" % key
        # Halving is quicker than searching while much is left, and a copy is quicker to search than the map.
        for half in BLOCK // 2, BLOCK // 4:
            middle = data.find(b"\n", start + half)
            if 0 <= middle < len(data) - 1 and data[middle : middle + len(opening)] <= opening:
                start += half
        before, found, _ = data[start : start + BLOCK // 4 + len(opening)].partition(opening)
        if not found:
            return []
        start += len(before) + len(opening)
        return data[start : data.find(b"\n", start)].decode().split(" ")
