"""A language: a folder of data, read only as far as a run needs it. man/languages.md describes the files."""

import os
import re
from collections.abc import Callable
from functools import cache, lru_cache
from typing import TYPE_CHECKING, TypeAlias

from humcad.analysis.lyrics.sounds import STRESS, is_vowel, phonemes, rhyme_part, unstressed, with_one_stress
from humcad.lookups import Memo, cached_property

if TYPE_CHECKING:
    from humcad.analysis.lyrics.letters import LetterTrees
    from humcad.analysis.lyrics.lexicon import Lexicon

DATA = os.path.join(os.path.dirname(__file__), "data")
RULES = "rules.txt"
LEXICON = "words.lexicon"
TREES = "letters.trees"
WEIGHTS = "near-rhyme.tsv"
CACHED_WORDS = 1 << 16
_LONGEST_WORD = 60
_SHORTEST_PART = 3

# A pattern's `search` and `sub`, and the replacement.
Rule: TypeAlias = "tuple[Callable[[str], object], Callable[..., str], str]"


def read_sections(path: str) -> dict[str, str]:
    """The text under each `[[heading]]` of a file, less its comment lines."""
    with open(path, encoding="utf-8") as file:
        text = "".join([line for line in file if line[0] != "#"])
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
    rhyme        a content word's (rhyme, sound), both free of stress; None for any other word
    """

    def __init__(self, code: str) -> None:
        self.code = code
        self._sections = read_sections(self.path(RULES))
        self.has_weights = os.path.exists(self.path(WEIGHTS))
        self.function_words = self.words("function words")
        self.names = self.words("names")
        self.weak_words = self.words("weak words")
        self.rhyme = Memo(self._rhyme, CACHED_WORDS).__getitem__
        self._readings = lru_cache(CACHED_WORDS)(self._read)
        self._spelling = lru_cache(CACHED_WORDS)(self._respell)
        self._listed = lru_cache(CACHED_WORDS)(self._look_up)
        self._rules = Memo(self._read_rules)

    def path(self, name: str) -> str:
        return os.path.join(DATA, self.code, name)

    def words(self, section: str) -> frozenset[str]:
        return frozenset(self._sections.get(section, "").split())

    def rewrite(self, section: str, text: str) -> str:
        """The text after all the rules of a section, in order."""
        for search, substitute, replacement in self._rules[section]:
            if search(text):
                text = substitute(replacement, text)
        return text

    def is_function_word(self, text: str) -> bool:
        """Also in an old spelling, or behind an elided word: `ghy`, `qu'il`."""
        return self._is_function_word(self._letters(text))

    def readings(self, text: str) -> list[str]:
        """A word's pronunciations, the likeliest first."""
        return self._readings(self._letters(text))

    def sound(self, text: str) -> str:
        """The usual pronunciation, without stress or the differences that rhyme ignores."""
        return self._sound(self.readings(text))

    def knows(self, text: str) -> bool:
        """Whether the word is listed in some spelling, or made of listed words."""
        text = self._spelling(self._elision(self._letters(text))[1])
        return bool(self._listed(text) or self._shortened(text) or self._derived(text))

    def _letters(self, text: str) -> str:
        return self.rewrite("letters", text[-_LONGEST_WORD:])

    def _is_function_word(self, letters: str) -> bool:
        known = self.function_words
        return self._elision(letters)[1] in known or self._spelling(letters) in known

    def _sound(self, readings: list[str]) -> str:
        return self.rewrite("same sounds", unstressed(readings[0]))

    def _respell(self, text: str) -> str:
        """The first listed form on the way through the old spellings or after a guess, else the last one."""
        listed = self._listed
        if listed(text):
            return text
        for search, substitute, replacement in self._rules["old spellings"]:
            if search(text) and listed(text := substitute(replacement, text)):
                return text
        for search, substitute, replacement in self._rules["guesses"]:
            if search(text) and listed(guess := substitute(replacement, text)):
                return guess
        return text

    @cached_property
    def _lexicon(self) -> "Lexicon":
        from humcad.analysis.lyrics.lexicon import Lexicon

        return Lexicon(self.path(LEXICON))

    @cached_property
    def _trees(self) -> "LetterTrees":
        from humcad.analysis.lyrics.letters import LetterTrees

        return LetterTrees.load(self.path(TREES))

    @cached_property
    def _pronunciations(self) -> dict[str, list[str]]:
        return {word: readings for word, *readings in self._lines("pronunciations")}

    @cached_property
    def _prefixes(self) -> dict[str, list[str]]:
        return {prefix: sounds for prefix, *sounds in self._lines("prefixes")}

    @cached_property
    def _suffixes(self) -> dict[str, list[str]]:
        return {suffix: sounds for suffix, *sounds in self._lines("suffixes")}

    def _read_rules(self, section: str) -> list[Rule]:
        rules = [(re.compile(pattern), "".join(new)) for pattern, _, *new in self._lines(section)]
        return [(pattern.search, pattern.sub, replacement) for pattern, replacement in rules]

    def _lines(self, section: str) -> list[list[str]]:
        return [line.split() for line in self._sections.get(section, "").splitlines() if line.strip()]

    def _look_up(self, text: str) -> list[str]:
        return self._pronunciations.get(text) or self._lexicon.find(text)

    def _elision(self, text: str) -> tuple[str, str]:
        """An elided word in front, such as `l'`, and the rest."""
        head, apostrophe, rest = text.partition("'")
        return (head + apostrophe, rest) if rest and head + apostrophe in self._pronunciations else ("", text)

    def _read(self, letters: str) -> list[str]:
        text = self._spelling(letters)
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
        for _, substitute, replacement in self._rules["shortenings"]:
            for reading in self._listed(substitute(replacement, text, 1)):
                before, schwa, after = reading.rpartition("ə")
                if schwa and not any(map(is_vowel, phonemes(after))):
                    return self._joined(before, [after])
        return []

    def _derived(self, text: str) -> list[str]:
        """A listed word with a prefix or a suffix, or two listed words in one."""
        suffixes, prefixes = self._suffixes, self._prefixes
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
        prefixes = self._prefixes
        for prefix, sound in prefixes.items() if text.startswith(tuple(prefixes)) else ():
            if STRESS in sound[0] and text.startswith(prefix) and len(text) > len(prefix) + _SHORTEST_PART:
                return self._joined(sound[0], [self._trees.pronounce(text[len(prefix) :])])[0]
        return self._trees.pronounce(text)

    def _rhyme(self, text: str) -> tuple[str, str] | None:
        letters = self._letters(text)
        if self._is_function_word(letters):
            return None
        sound = self._sound(self._readings(letters))
        return (rhyme_part(sound), sound) if sound else None
