"""Rhyming words anywhere in a verse, found without knowing where its lines end.

The rule is that of Van Kranenburg and Karsdorp (2014): two content words rhyme when they sound alike from
the last vowel that is not a schwa. A repeated word rhymes with itself, but of a repeated run of words only
the last does. The method NEAR also forgets a rhyme after FURTHEST words, and adds near rhymes (`running`).
"""

from functools import lru_cache
from itertools import count
from typing import NamedTuple

from humcad.analysis.lyrics.language import Language, language
from humcad.analysis.lyrics.words import Word, last_note_lines, read_words
from humcad.lookups import new_tuple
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


@lru_cache(maxsize=1024)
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
    rhymes = find_rhymes(score, verse, read_words(verse) if words is None else words, language(code))
    return {rhyme.line: rhyme.name for rhyme in rhymes}


def find_rhymes(
    score: Score, verse: Verse, words: list[Word], tongue: Language, method: str = NEAR
) -> list[Rhyme]:
    """In the order of the words. Where a stanza runs through several verses, its rhymes do too."""
    if verse.part is not None and len(score.verses) > 1 and len(score.performance) > 1:
        across = _rhymes_across_verses(score, verse.part, tongue, method).get(verse.track)
        if across is not None:
            found = (across.get((word.lines[-1], word.syllables[-1])) for word in words)
            return _placed(score, verse, words, {n: own for n, own in enumerate(found) if own})
    return _placed(score, verse, words, _named_classes(score, verse, words, tongue, method))


def _placed(
    score: Score, verse: Verse, words: list[Word], found: dict[int, tuple[str, float]]
) -> list[Rhyme]:
    chosen = sorted(found)
    lines = last_note_lines(score, verse, words, chosen)
    return [new_tuple(Rhyme, pair + found[pair[0]]) for pair in zip(chosen, lines, strict=True)]


@lru_cache(maxsize=4)
def _rhymes_across_verses(
    score: Score, part: int, tongue: Language, method: str
) -> dict[int, dict[tuple[int, str], tuple[str, float]]]:
    """By track, and the line and text of a word's last syllable. Empty if each stanza keeps to a verse."""
    from humcad.analysis.lyrics.sung_text import read_stanzas
    from humcad.score.melody import read_melody
    from humcad.score.sung_order import sung_order

    if sum(verse.part == part and bool(verse.lines) for verse in score.verses) < 2:
        return {}
    melody = read_melody(score, part)
    stanzas = read_stanzas(melody, sung_order(melody))
    if all(sung.verse is stanza[0].verse for stanza in stanzas for sung in stanza):
        return {}
    found: dict[int, dict[tuple[int, str], tuple[str, float]]] = {}
    taken = 0  # a spine may hold two stanzas, so their classes are named apart
    for stanza in stanzas:
        once = list(dict.fromkeys((sung.verse.track, sung.word) for sung in stanza))
        classes = _named_classes(score, stanza[0].verse, [word for _, word in once], tongue, method, taken)
        taken += len({name for name, _ in classes.values()})
        for number, (track, word) in enumerate(once):
            own = found.setdefault(track, {})
            if number in classes:
                own[word.lines[-1], word.syllables[-1]] = classes[number]
    return found


def _named_classes(
    score: Score, verse: Verse, words: list[Word], tongue: Language, method: str, first_name: int = 0
) -> dict[int, tuple[str, float]]:
    """The class and the score of each word that rhymes."""
    classes = exact_classes([word.text for word in words], tongue, FURTHEST if method == NEAR else len(words))
    scores: dict[int, float] = {}
    if method == NEAR and tongue.has_weights:
        from humcad.analysis.lyrics.running import with_near_rhymes

        classes, scores = with_near_rhymes(score, verse, words, tongue, classes)
    return {
        word: (name, scores.get(word, 1.0))
        for name, members in zip(map(class_name, count(first_name)), classes, strict=False)
        for word in members
    }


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
