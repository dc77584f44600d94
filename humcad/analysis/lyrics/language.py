"""A language: a folder of data, read only as far as a run needs it. man/languages.md describes the files."""

import os
import re
from collections.abc import Callable
from functools import cache, cached_property, lru_cache
from typing import TYPE_CHECKING

from humcad.analysis.lyrics.lexicon import Lexicon
from humcad.analysis.lyrics.sounds import phonemes, rhyme_part, unstressed, with_one_stress

if TYPE_CHECKING:
    from humcad.analysis.lyrics.letters import LetterTrees

DATA = os.path.join(os.path.dirname(__file__), "data")
RULES = "rules.txt"
LEXICON = "words.lexicon"
TREES = "letters.trees"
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
    readings  a word's pronunciations, the likeliest first
    rhyme     a content word's (rhyme, sound), both free of stress; None for any other word
    """

    def __init__(self, code: str) -> None:
        self.code = code
        self._sections = read_sections(self.path(RULES))
        self.names = self.words("names")
        self.function_words = self.words("function words")
        self.readings: Callable[[str], list[str]] = lru_cache(CACHED_WORDS)(self._readings)
        self.rhyme: Callable[[str], tuple[str, str] | None] = lru_cache(CACHED_WORDS)(self._rhyme)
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
        text = self.rewrite("letters", text)
        if text in self.function_words:
            return True
        if self._listed(text):
            return False
        return any(each in self.function_words for each in (self.spelling(text), self._elision(text)[1]))

    def knows(self, text: str) -> bool:
        return bool(self._listed(self.spelling(self._elision(self.rewrite("letters", text))[1])))

    def spelling(self, text: str) -> str:
        """The first listed form on the way through the rules for old spellings, else the last form."""
        return self._spelling(text)

    @cached_property
    def _spelling(self) -> Callable[[str], str]:
        return lru_cache(256)(self._respell)

    def _respell(self, text: str) -> str:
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

    def _listed(self, text: str) -> list[str]:
        return self._table("pronunciations").get(text) or self._lexicon.find(text)

    def _elision(self, text: str) -> tuple[str, str]:
        """An elided word in front, such as `l'`, and the rest."""
        head, apostrophe, rest = text.partition("'")
        return (
            (head + apostrophe, rest)
            if rest and head + apostrophe in self._table("pronunciations")
            else ("", text)
        )

    def _readings(self, text: str) -> list[str]:
        text = self.rewrite("letters", text[-_LONGEST_WORD:])
        if listed := self._listed(text):
            return listed
        text = self.spelling(text)
        if listed := self._listed(text) or self._listed(text.replace("-", "")):
            return listed
        head, _, rest = text.rpartition("-")
        if not head:
            head, rest = self._elision(text)
        if head and rest:
            return [self.readings(head)[0] + reading for reading in self.readings(rest)]
        return self._derived(text) or [self._trees.pronounce(text)]

    def _derived(self, text: str) -> list[str]:
        """A listed word with a prefix or a suffix, or two listed words in one."""
        for suffix, sound in self._table("suffixes").items():
            stem = text.removesuffix(suffix)
            if _SHORTEST_PART <= len(stem) < len(text) and (listed := self._listed(stem)):
                return [self.rewrite("joins", f"{reading}+{sound[0]}").replace("+", "") for reading in listed]
        prefixes = self._table("prefixes")
        for cut in range(2, len(text) - _SHORTEST_PART + 1):
            head, rest = text[:cut], text[cut:]
            if head in prefixes:
                first = prefixes[head]
            else:
                first = self._listed(head) if min(cut, len(rest)) > _SHORTEST_PART else []
            if first and (listed := self._listed(rest)):
                return [with_one_stress(phonemes(first[0] + reading)) for reading in listed]
        return []

    def _rhyme(self, text: str) -> tuple[str, str] | None:
        if self.is_function_word(text):
            return None
        sound = self.rewrite("same sounds", unstressed(self.readings(text)[0]))
        return (rhyme_part(sound), sound) if sound else None
