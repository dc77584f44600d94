"""Near rhyme in running text, where most likenesses are chance and nobody says where the lines end.

A pair must be much surer here than in a scheme, unless both words stand before a pause. Before a pause a
function word may rhyme too: `me`, `thee`.
"""

from bisect import bisect_left
from functools import lru_cache
from math import exp

from humcad.analysis.lyrics.language import CACHED_WORDS, Language
from humcad.analysis.lyrics.near import ending, log_odds, weights_of
from humcad.analysis.lyrics.phonetics import skeleton
from humcad.analysis.lyrics.words import Word
from humcad.score.score import Score
from humcad.score.tokens import FERMATA, REST
from humcad.score.verses import Verse

_FURTHEST = 24
_CLOSEST = 2
# The least log odds, by how many of the two words stand before a pause.
_LEAST_ODDS = (1.0, 0.0, -1.5)
_STOPS = frozenset(".,;:!?…—–/")


def with_near_rhymes(
    score: Score, verse: Verse, words: list[Word], tongue: Language, exact: list[list[int]]
) -> tuple[list[list[int]], dict[int, float]]:
    """The exact classes with near rhymes added, and the probability of each added word.

    Two exact classes never merge, so that near rhymes cannot chain unlike sounds together.
    """
    code = tongue.code
    class_of = {number: members for members in exact for number in members}
    scores: dict[int, float] = {}
    pauses = _pauses(score, verse, words)
    earlier: dict[tuple[str, ...], list[int]] = {}
    links = []
    for number, word in enumerate(words):
        if not tongue.rhyme(word.text) and not pauses[number]:
            continue
        others = set()
        for key in _keys(code, word.text):
            alike = earlier.setdefault(key, [])
            others.update(alike[bisect_left(alike, number - _FURTHEST) :])
            alike.append(number)
        for other in others:
            is_new = other not in class_of or number not in class_of
            if is_new and number - other >= _CLOSEST and words[other].text != word.text:
                odds = _odds(code, words[other].text, word.text)
                if odds >= _LEAST_ODDS[pauses[other] + pauses[number]]:
                    links.append((-odds, other, number))
    classes = list(exact)
    for against, first, second in sorted(links):
        members = class_of.get(first) or class_of.get(second) or []
        if not members:
            classes.append(members)
        for number in (first, second):
            if number not in class_of:
                class_of[number] = members
                members.append(number)
                scores[number] = 1 / (1 + exp(against))
    return sorted(classes, key=min), scores


@lru_cache(CACHED_WORDS)
def _odds(code: str, first: str, second: str) -> float:
    return log_odds(ending(code, first), ending(code, second), weights_of(code))


@lru_cache(CACHED_WORDS)
def _keys(code: str, text: str) -> set[tuple[str, ...]]:
    """Only words that share a key are worth scoring."""
    own = ending(code, text)
    return {(own.vowel, own.rest)} | {
        (skeleton(tail.coda if tail.shape == "d" else tail.rest),) for tail in own.tails
    }


def _pauses(score: Score, verse: Verse, words: list[Word]) -> list[bool]:
    """Whether punctuation, a rest, a fermata or the verse's end follows each word."""
    events = score.events
    signs = [
        line + bool(flags & FERMATA and not flags & REST)
        for line, part, layer, flags in zip(events.line, events.part, events.layer, events.flags, strict=True)
        if flags & (REST | FERMATA) and part == verse.part and not layer
    ]
    return [
        not _STOPS.isdisjoint(word.written[-3:])
        or bisect_left(signs, word.lines[-1] + 1) < bisect_left(signs, following.lines[0] + 1)
        for word, following in zip(words, words[1:], strict=False)
    ] + [True]
