"""Rhyming words anywhere in a verse, found without knowing where its lines end.

The rule is that of Van Kranenburg and Karsdorp (2014): two content words rhyme when they sound alike from
the last vowel that is not a schwa. A repeated word rhymes with itself, but of a repeated run of words only
the last does.
"""

from collections.abc import Sequence
from typing import NamedTuple

from humcad.analysis.lyrics.language import Language, language
from humcad.analysis.lyrics.words import Word, last_note_lines, read_words
from humcad.score.score import Score
from humcad.score.verses import Verse


class Rhyme(NamedTuple):
    """A word's number in its verse, the line of its last note, its class, and how well it rhymes, up to 1."""

    word: int
    line: int
    name: str
    score: float


def class_name(number: int) -> str:
    """
    >>> [class_name(number) for number in (0, 25, 26, 27, 702)]
    ['a', 'z', 'aa', 'ab', 'aaa']
    """
    return (class_name(number // 26 - 1) if number > 25 else "") + chr(ord("a") + number % 26)


def rhyme_tokens(
    score: Score, verse: Verse, code: str | None, words: list[Word] | None = None
) -> dict[int, str]:
    """What `rhyme` writes into `**rhyme`, by line. `words` spares reading them again."""
    if code is None:
        return {}
    return tokens_of(find_rhymes(score, verse, read_words(verse) if words is None else words, language(code)))


def tokens_of(rhymes: Sequence[Rhyme]) -> dict[int, str]:
    """Of words that end on one note, the last gives the token."""
    return {rhyme.line: rhyme.name for rhyme in rhymes}


def find_rhymes(score: Score, verse: Verse, words: list[Word], tongue: Language) -> list[Rhyme]:
    classes = exact_classes([word.text for word in words], tongue)
    names = {word: class_name(number) for number, members in enumerate(classes) for word in members}
    chosen = sorted(names)
    lines = last_note_lines(score, verse, words, chosen)
    return [Rhyme(word, line, names[word], 1.0) for word, line in zip(chosen, lines, strict=True)]


def exact_classes(texts: list[str], tongue: Language) -> list[list[int]]:
    """The numbers of the words of each class, in order of first appearance."""
    rhymes = list(map(tongue.rhyme, texts))
    groups: dict[str, list[int]] = {}
    for number, rhyme in enumerate(rhymes):
        if rhyme:
            groups.setdefault(rhyme[0], []).append(number)

    def context(number: int) -> object:
        following = tongue.readings(texts[number + 1])[0] if number + 1 < len(texts) else None
        return rhymes[number], following

    return [group for group in groups.values() if len(group) > 1 and len(set(map(context, group))) > 1]
