"""Which language a verse is in: from the file's tags, else from its words."""

import os
from collections import Counter
from functools import cache
from itertools import chain

from humcad.analysis.lyrics.language import DATA, codes, language, read_sections
from humcad.analysis.lyrics.words import Word, read_words
from humcad.score.score import Score
from humcad.score.text import decode
from humcad.score.verses import Verse

_SAMPLE = 150
_CLEAR_LEAD = 3
_LEAST_EVIDENCE = 0.4
_FOREIGN_COVERAGE = 0.75
_NO_TAG = ("und", "unknown", "mul", "none")


def function_words(code: str) -> frozenset[str]:
    """In today's spelling. `language(code).is_function_word` also knows old spellings and elisions."""
    return language(code).function_words


def code_of(name: str) -> str | None:
    """The code for a tag such as `DE`, `ger`, `Deutsch` or `de-AT`; None for a language that humcad lacks."""
    name = "".join(letter if letter.isalpha() else " " for letter in name.lower())
    return next((code for part in name.split() for code in codes() if part in language(code).names), None)


def language_of(
    score: Score, verse: Verse, forced: str | None = None, words: list[Word] | None = None
) -> str | None:
    """The verse's language code, or None for one that humcad lacks. `words` spares reading them again."""
    if forced:
        return code_of(forced)
    piece = score.piece
    tag = verse.language or decode(piece.reference("TXL") or piece.reference("TXO") or "")
    # A record that lists several languages does not say which one this verse is in.
    if tag and tag.lower() not in _NO_TAG and not any(sign in tag for sign in ",;/+&"):
        return code_of(tag)
    return detect([word.text for word in (read_words(verse) if words is None else words)[:_SAMPLE]])


def detect(texts: list[str]) -> str | None:
    """Frequent words decide where they are clear; else the lexica have their say too."""
    distinct = set(texts)
    owners = _frequent_words()
    votes = Counter(chain.from_iterable(map(owners.__getitem__, owners.keys() & distinct)))
    (leader, most), (_, second), *_ = votes.most_common(2) + [("", 0)] * 2
    if most >= second + _CLEAR_LEAD and most >= 1.5 * second and most >= len(distinct) / 5:
        return leader if leader in codes() else None
    if not distinct:
        return None
    coverage = {code: _coverage(code, distinct) for code in codes()}
    evidence = {code: coverage[code] + 1.5 * votes[code] / len(distinct) for code in codes()}
    best = max(evidence, key=evidence.__getitem__)
    foreign = max((count for name, count in votes.items() if name not in evidence), default=0)
    if foreign > votes[best] and coverage[best] < _FOREIGN_COVERAGE + (foreign - votes[best]) / len(distinct):
        return None
    return best if evidence[best] >= _LEAST_EVIDENCE else None


def _coverage(code: str, texts: set[str]) -> float:
    """The share of letters that stand in known words, since any lexicon has most short words by chance."""
    return sum(len(text) for text in texts if language(code).knows(text)) / sum(map(len, texts))


@cache
def _frequent_words() -> dict[str, list[str]]:
    lists = {code: function_words(code) | language(code).words("common words") for code in codes()}
    for name, text in read_sections(os.path.join(DATA, "other-languages.txt")).items():
        lists[name] = frozenset(text.split())
    owners: dict[str, list[str]] = {}
    for name, words in lists.items():
        for word in words:
            owners.setdefault(word, []).append(name)
    return owners
