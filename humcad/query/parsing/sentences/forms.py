"""The forms of sentence in `words/forms.txt`, and the ways in which some words fill one.

    word, two_words   these words, in any inflection     a|b     either
    @class            a phrase of `words/classes.txt`     a?      optional
    {slot}            one word or more, which have to be the kind of thing that the slot is called
    {slot's}          the same in the possessive
    ^                 the very start, so that the question asks whether something is so

An article before anything but a slot is passed over. A second slot or class of a kind ends in 2.
"""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from humcad.query.parsing.lexicon import entries
from humcad.query.parsing.scanner import Token, is_possessive, spelling

_ARTICLES = frozenset(("a", "an", "the", "its", "their", "any", "this"))
_ENDINGS = (("s", ""), ("es", ""), ("ed", ""), ("ed", "e"), ("ing", ""), ("ing", "e"), ("ies", "y"))


class Form(NamedTuple):
    """`rule` names the function that gives its meaning. A `paraphrase` says the same in other words."""

    rule: str
    elements: tuple[str, ...]
    paraphrase: str


class Filling(NamedTuple):
    """The words from `start` to `stop` that a slot or a class takes, and the value of a class's phrase."""

    start: int
    stop: int
    value: str = ""


Fillings = dict[str, Filling]


@cache
def forms() -> list[Form]:
    lines = ((rule, *line.partition(" => ")) for rule, line in entries("forms.txt"))
    return [Form(rule, tuple(pattern.split()), paraphrase) for rule, pattern, _, paraphrase in lines]


@cache
def _classes() -> dict[str, list[str]]:
    classes: dict[str, list[str]] = {}
    for name, line in entries("classes.txt"):
        classes.setdefault(name, []).append(line)
    return classes


@cache
def _phrases(element: str) -> dict[str, list[tuple[list[str], str]]]:
    """By their first words, the phrases that an element stands for: their other words, and their values."""
    phrases: dict[str, list[tuple[list[str], str]]] = {}
    for option in element.rstrip("?").split("|"):
        lines = _classes()[kind_of(option[1:])] if option[0] == "@" else [option.replace("_", " ")]
        for value, _, listed in (line.rpartition(" = ") for line in lines):
            for first, *others in map(str.split, listed.split(", ")):
                phrases.setdefault(first, []).append((others, value))
    return phrases


def kind_of(name: str) -> str:
    return name.removesuffix("'s").rstrip("23")


class Wording:
    """The words of a sentence, each with the stems that it may have."""

    def __init__(self, words: list[Token]) -> None:
        self.words = words
        self._stems = [
            _stems(spelling(word) + "s" * word.plural) | {spelling(word), word.text.lower()} for word in words
        ]
        self._all = set().union(*self._stems)

    def could_fill(self, form: Form) -> bool:
        needed = (each for each in form.elements if each[0] not in "{^" and each[-1] != "?")
        return all(not self._all.isdisjoint(_phrases(each)) for each in needed)

    def has(self, at: int, element: str) -> bool:
        return any(self._matches(element, at))

    def fillings(self, elements: tuple[str, ...], at: int) -> Iterator[tuple[Fillings, int]]:
        """Each way in which the words from a place on fill the elements, and where it stops."""
        if not elements:
            yield {}, at
            return
        element, others = elements[0], elements[1:]
        if element == "^":
            yield from self.fillings(others, at) if not at else ()
            return
        name = element.strip("{}@?")
        for filling in (
            self._slots(name, at, not others) if element[0] == "{" else self._literals(element, at)
        ):
            for fillings, stop in self.fillings(others, filling.stop):
                yield fillings | ({name: filling} if element[0] in "{@" else {}), stop

    def _slots(self, name: str, at: int, is_last: bool) -> Iterator[Filling]:
        stops = range(at + 1, len(self.words) + 1)
        for stop in reversed(stops) if is_last else stops:
            if not name.endswith("'s") or is_possessive(self.words[stop - 1]):
                yield Filling(at, stop)

    def _literals(self, element: str, at: int) -> Iterator[Filling]:
        yield from self._matches(element, at)
        if at < len(self.words) and self.words[at].value in _ARTICLES and self.words[at].kind == "word":
            yield from self._matches(element, at + 1)
        if element[-1] == "?":
            yield Filling(at, at)

    def _matches(self, element: str, at: int) -> list[Filling]:
        phrases, stems = _phrases(element), self._stems[at + 1 :]
        found = [
            Filling(at, at + 1 + len(others), value)
            for stem in (self._stems[at] if at < len(self.words) else ())
            for others, value in phrases.get(stem, ())
            if len(others) <= len(stems) and all(map(set.__contains__, stems, others))
        ]
        return sorted(set(found), reverse=True)


def _stems(word: str) -> set[str]:
    stems = {word[: -len(ending)] + added for ending, added in _ENDINGS if word.endswith(ending)}
    stems |= {stem[:-1] for stem in stems if stem[-2:] in ("pp", "nn", "rr")}
    return {word, *(stem for stem in stems if len(stem) > 2 or stem in ("go", "do"))}
