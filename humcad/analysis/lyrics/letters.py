"""Pronouncing a word that no lexicon lists: a decision tree for each letter, on a sliding window.

The word is read from its end, where the rhyme is. Besides five letters to either side, a tree sees what the
letters on its right have just become, and so keeps a word to one main stress.

The file has three lines of UTF-8 (the alphabet, the labels, each tree's root), padded to a multiple of four
bytes, and then one little-endian 32-bit number a node. A leaf is `label << 6 | LEAF`. A question is
`jump << 16 | value << 6 | feature`, with or without EQUALS. If the feature is at most the value, or with
EQUALS equals it, the next node follows; else it lies `jump` nodes further on.
"""

import unicodedata
from collections.abc import Sequence

from humcad.analysis.lyrics.lexicon import mapped
from humcad.analysis.lyrics.sounds import STRESS, is_vowel, phonemes, with_one_stress

REACH = 5
LEAF = 31
EQUALS = 32
VOWEL_LETTERS = frozenset("aeiouyàáâäæèéêëìíîïòóôöœùúûüÿ")

# The labels of the next three letters and of the next sounded one; the vowels and the stress so far.
History = tuple[int, int, int, int, int, int]
NO_HISTORY: History = (0, 0, 0, 0, 0, 0)


class Window:
    """The features of a letter. Training and prediction both use it. Label 0 is silence."""

    def __init__(self, alphabet: str, labels: Sequence[str]) -> None:
        self.labels = labels
        self.codes = {letter: code for code, letter in enumerate(alphabet, 1)}
        self._vowels: dict[int, int] = {}

    def letters(self, word: str) -> list[list[int]]:
        """For each letter, the letters round it, and how many letters and runs of vowels come before."""
        padded = [0] * REACH + [self.codes[letter] for letter in word] + [0] * REACH
        rows = []
        runs, in_run = 0, False
        for place, letter in enumerate(word):
            runs += in_run and letter not in VOWEL_LETTERS
            in_run = letter in VOWEL_LETTERS
            rows.append(
                [*padded[place : place + 2 * REACH + 1], runs, place, padded[REACH], padded[REACH + 1]]
            )
        return rows

    def after(self, history: History, label: int) -> History:
        first, second, _, sounded, vowels, stressed = history
        if label not in self._vowels:
            self._vowels[label] = sum(map(is_vowel, phonemes(self.labels[label])))
        stressed |= STRESS in self.labels[label]
        return label, first, second, label or sounded, vowels + self._vowels[label], stressed


class LetterTrees:
    def __init__(self, data: bytes | memoryview, header: Sequence[str]) -> None:
        alphabet, labels, roots = header
        self._window = Window(alphabet, labels.split("\t"))
        self._roots = [0, *map(int, roots.split())]
        self._nodes = memoryview(data).cast("I")

    @classmethod
    def load(cls, path: str) -> "LetterTrees":
        data = mapped(path)
        header = [data.readline().decode().removesuffix("\n") for _ in range(3)]
        return cls(memoryview(data)[data.tell() :], header)

    def pronounce(self, word: str) -> str:
        """A letter outside the alphabet loses its accent, or else is silent."""
        window, nodes = self._window, self._nodes
        if not window.codes.keys() >= set(word):
            bases = (each if each in window.codes else unicodedata.normalize("NFD", each)[0] for each in word)
            word = "".join(letter for letter in bases if letter in window.codes)
        history = NO_HISTORY
        sounds = ""
        for features in reversed(window.letters(word)):
            features += history
            place = self._roots[features[REACH]]
            node = nodes[place]
            while (feature := node & 31) != LEAF:
                value = node >> 6 & 1023
                holds = features[feature] == value if node & EQUALS else features[feature] <= value
                place += 1 if holds else node >> 16
                node = nodes[place]
            history = window.after(history, node >> 6)
            sounds = window.labels[node >> 6] + sounds
        return sounds if sounds.count(STRESS) == 1 else with_one_stress(phonemes(sounds))
