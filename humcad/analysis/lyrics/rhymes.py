"""Rhyming words anywhere in a verse, found without knowing where its lines end.

The rule is that of Van Kranenburg and Karsdorp (2014): two content words rhyme when they sound alike from
the last vowel that is not a schwa. A repeated word rhymes with itself, but of a repeated run of words only
the last does. The method NEAR also forgets a rhyme after FURTHEST words, and adds near rhymes (`running`).
"""

from collections.abc import Sequence
from typing import NamedTuple

from humcad.analysis.lyrics.language import Language, language
from humcad.analysis.lyrics.words import Word, last_note_lines, read_words
from humcad.score.score import Score
from humcad.score.verses import Verse

NEAR = "near"
PAPER = "paper"
FURTHEST = 150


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


def find_rhymes(
    score: Score, verse: Verse, words: list[Word], tongue: Language, method: str = NEAR
) -> list[Rhyme]:
    """In the order of the words."""
    classes = exact_classes([word.text for word in words], tongue, FURTHEST if method == NEAR else len(words))
    scores: dict[int, float] = {}
    if method == NEAR and tongue.has_weights:
        from humcad.analysis.lyrics.running import with_near_rhymes

        classes, scores = with_near_rhymes(score, verse, words, tongue, classes)
    names = {word: class_name(number) for number, members in enumerate(classes) for word in members}
    chosen = sorted(names)
    lines = last_note_lines(score, verse, words, chosen)
    return [Rhyme(n, line, names[n], scores.get(n, 1.0)) for n, line in zip(chosen, lines, strict=True)]


def exact_classes(texts: list[str], tongue: Language, furthest: int = FURTHEST) -> list[list[int]]:
    """The numbers of the words of each class, in order of first appearance."""
    content = [(number, rhyme) for number, rhyme in enumerate(map(tongue.rhyme, texts)) if rhyme]
    groups: list[list[int]] = []
    latest: dict[str, list[int]] = {}
    for place, (number, (rhyme, _)) in enumerate(content):
        group = latest.get(rhyme)
        if group and number - content[group[-1]][0] <= furthest:
            group.append(place)
        else:
            latest[rhyme] = group = [place]
            groups.append(group)

    sounds = [sound for _, (_, sound) in content] + [""]
    return [
        [content[place][0] for place in group]
        for group in groups
        if len(group) > 1 and len({(sounds[place], sounds[place + 1]) for place in group}) > 1
    ]
