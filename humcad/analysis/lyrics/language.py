"""A language: a folder of data, read only as far as a run needs it. man/languages.md describes the files."""

import os
import re
from collections.abc import Callable
from functools import cache, cached_property, lru_cache
from typing import TYPE_CHECKING

from humcad.analysis.lyrics.lexicon import Lexicon
from humcad.analysis.lyrics.sounds import STRESS, is_vowel, phonemes, rhyme_part, unstressed, with_one_stress

if TYPE_CHECKING:
    from humcad.analysis.lyrics.letters import LetterTrees

DATA = os.path.join(os.path.dirname(__file__), "data")
RULES = "rules.txt"
LEXICON = "words.lexicon"
TREES = "letters.trees"
WEIGHTS = "near-rhyme.tsv"
CACHED_WORDS = 1 << 16
_LONGEST_WORD = 60
_SHORTEST_PART = 3

Rule = tuple[re.Pattern[str], str]


def read_sections(path: str) -> dict[str, str]:
    """The text under each `[[heading]]` of a file, less its comment lines."""
    with open(path, encoding="utf-8") as file:
        text = "".join(line for line in file if line[0] != "#")
    return dict(section.split("]]\n", 1) for section in ("\n" + text).split("\n[[")[1:])


@cache
def codes() -> list[str]:
    return sorted(name for name in os.listdir(DATA) if os.path.exists(os.path.join(DATA, name, RULES)))


@cache
def language(code: str) -> "Language":
    return Language(code)


class Language:
    """
    has_weights  whether near rhyme was learned from poems in this language
    readings     a word's pronunciations, the likeliest first
    rhyme        a content word's (rhyme, sound), both free of stress; None for any other word
    """

    def __init__(self, code: str) -> None:
        self.code = code
        self._sections = read_sections(self.path(RULES))
        self.has_weights = os.path.exists(self.path(WEIGHTS))
        self.names = self.words("names")
        self.function_words = self.words("function words")
        self.weak_words = self.words("weak words")
        self.readings: Callable[[str], list[str]] = lru_cache(CACHED_WORDS)(self._readings)
        self.rhyme: Callable[[str], tuple[str, str] | None] = lru_cache(CACHED_WORDS)(self._rhyme)
        self._letters = lru_cache(256)(lambda text: self.rewrite("letters", text[-_LONGEST_WORD:]))
        self._spelling = lru_cache(CACHED_WORDS)(self._respell)
        self._listed = lru_cache(CACHED_WORDS)(self._look_up)
        self._rules: dict[str, list[Rule]] = {}
        self._tables: dict[str, dict[str, list[str]]] = {}

    def path(self, name: str) -> str:
        return os.path.join(DATA, self.code, name)

    def words(self, section: str) -> frozenset[str]:
        return frozenset(self._sections.get(section, "").split())

    def rewrite(self, section: str, text: str) -> str:
        """The text after all the rules of a section, in order."""
        for pattern, replacement in self.rules(section):
            if pattern.search(text):
                text = pattern.sub(replacement, text)
        return text

    def rules(self, section: str) -> list[Rule]:
        if section not in self._rules:
            lines = self._lines(section)
            self._rules[section] = [(re.compile(pattern), "".join(new)) for pattern, _, *new in lines]
        return self._rules[section]

    def is_function_word(self, text: str) -> bool:
        """Also in an old spelling, or behind an elided word: `ghy`, `qu'il`."""
        text = self._letters(text)
        return self._elision(text)[1] in self.function_words or self._spelling(text) in self.function_words

    def sound(self, text: str) -> str:
        """The usual pronunciation, without stress or the differences that rhyme ignores."""
        return self.rewrite("same sounds", unstressed(self.readings(text)[0]))

    def knows(self, text: str) -> bool:
        """Whether the word is listed in some spelling, or made of listed words."""
        text = self._spelling(self._elision(self._letters(text))[1])
        return bool(self._listed(text) or self._shortened(text) or self._derived(text))

    def _respell(self, text: str) -> str:
        """The first listed form on the way through the old spellings or after a guess, else the last one."""
        if self._listed(text):
            return text
        for pattern, replacement in self.rules("old spellings"):
            if pattern.search(text) and self._listed(text := pattern.sub(replacement, text)):
                return text
        for pattern, replacement in self.rules("guesses"):
            if pattern.search(text) and self._listed(guess := pattern.sub(replacement, text)):
                return guess
        return text

    @cached_property
    def _lexicon(self) -> Lexicon:
        return Lexicon(self.path(LEXICON))

    @cached_property
    def _trees(self) -> "LetterTrees":
        from humcad.analysis.lyrics.letters import LetterTrees

        return LetterTrees.load(self.path(TREES))

    def _table(self, section: str) -> dict[str, list[str]]:
        if section not in self._tables:
            self._tables[section] = {word: readings for word, *readings in self._lines(section)}
        return self._tables[section]

    def _lines(self, section: str) -> list[list[str]]:
        return [line.split() for line in self._sections.get(section, "").splitlines() if line.strip()]

    def _look_up(self, text: str) -> list[str]:
        return self._table("pronunciations").get(text) or self._lexicon.find(text)

    def _elision(self, text: str) -> tuple[str, str]:
        """An elided word in front, such as `l'`, and the rest."""
        head, apostrophe, rest = text.partition("'")
        is_elided = rest and head + apostrophe in self._table("pronunciations")
        return (head + apostrophe, rest) if is_elided else ("", text)

    def _readings(self, text: str) -> list[str]:
        text = self._letters(text)
        if listed := self._listed(text):
            return listed
        text = self._spelling(text)
        if listed := self._listed(text) or self._listed(text.replace("-", "")):
            return listed
        head, _, rest = text.rpartition("-")
        if not head:
            head, rest = self._elision(text)
        if head and rest:
            return [self.readings(head)[0] + reading for reading in self.readings(rest)]
        return self._shortened(text) or self._derived(text) or [self._guessed(text)]

    def _shortened(self, text: str) -> list[str]:
        """A listed word that verse has shortened by its last schwa: `ziehn`, `Aug'`."""
        for pattern, replacement in self.rules("shortenings"):
            for reading in self._listed(pattern.sub(replacement, text, 1)):
                before, schwa, after = reading.rpartition("ə")
                if schwa and not any(map(is_vowel, phonemes(after))):
                    return self._joined(before, [after])
        return []

    def _derived(self, text: str) -> list[str]:
        """A listed word with a prefix or a suffix, or two listed words in one."""
        suffixes, prefixes = self._table("suffixes"), self._table("prefixes")
        for suffix, sound in suffixes.items() if text.endswith(tuple(suffixes)) else ():
            stem = text.removesuffix(suffix)
            if _SHORTEST_PART <= len(stem) < len(text) and (listed := self._listed(stem)):
                return [self._joined(reading, sound)[0] for reading in listed]
        for prefix, sound in prefixes.items() if text.startswith(tuple(prefixes)) else ():
            rest = text.removeprefix(prefix)
            if _SHORTEST_PART <= len(rest) < len(text) and (listed := self._listed(rest)):
                return self._joined(sound[0], listed)
        for cut in range(_SHORTEST_PART + 1, len(text) - _SHORTEST_PART):
            head, rest = text[:cut], text[cut:]
            is_prefix = head[:-1] in prefixes
            if not is_prefix and (listed := self._listed(rest)) and (first := self._listed(head)):
                return self._joined(first[0], listed)
        return []

    def _joined(self, first: str, seconds: list[str]) -> list[str]:
        joined = (self.rewrite("joins", f"{first}+{second}").replace("+", "") for second in seconds)
        return [with_one_stress(phonemes(sounds)) for sounds in joined]

    def _guessed(self, text: str) -> str:
        """The trees read from the end, and may spend the stress before they meet a prefix that takes it."""
        for prefix, sound in self._table("prefixes").items():
            if STRESS in sound[0] and text.startswith(prefix) and len(text) > len(prefix) + _SHORTEST_PART:
                return self._joined(sound[0], [self._trees.pronounce(text[len(prefix) :])])[0]
        return self._trees.pronounce(text)

    def _rhyme(self, text: str) -> tuple[str, str] | None:
        if self.is_function_word(text):
            return None
        sound = self.sound(text)
        return (rhyme_part(sound), sound) if sound else None
