"""Which language a verse is in: from the file's tags, else from its words."""

import os
from collections import Counter
from functools import cache
from itertools import chain, islice

from humcad.analysis.lyrics.language import DATA, codes, language, read_sections
from humcad.analysis.lyrics.words import Word, read_words
from humcad.score.score import Score
from humcad.score.text import decode
from humcad.score.verses import Verse

_SAMPLE = 150
_FEW_WORDS = 8
_CLEAR_LEAD = 3
_TELLING_LENGTH = 4
_LOOKED_UP = 16
_LEAST_EVIDENCE = 0.35
_FOREIGN_ENDINGS = ("a", "i", "o", "u", "ae", "am", "as", "is", "os", "um", "us")
_NO_TAG = ("und", "unknown", "mul", "none")


def function_words(code: str) -> frozenset[str]:
    """In today's spelling. `language(code).is_function_word` also knows old spellings and elisions."""
    return language(code).function_words


def code_of(name: str) -> str | None:
    """The code for a tag such as `DE`, `ger`, `Deutsch` or `de-AT`; None for a language that humcad lacks."""
    name = "".join(letter if letter.isalpha() else " " for letter in name.lower())
    return next((code for part in name.split() for code in codes() if part in language(code).names), None)


def language_of(
    score: Score,
    verse: Verse,
    forced: str | None = None,
    words: list[Word] | None = None,
    quick: bool = False,
) -> str | None:
    """The verse's language code, or None for one that humcad lacks. `words` spares reading them again.

    With `quick`, frequent words decide even where they are not clear.
    """
    if forced:
        return code_of(forced)
    piece = score.piece
    tag = verse.language or decode(piece.reference("TXL") or piece.reference("TXO") or "")
    # A record that lists several languages does not say which one this verse is in.
    if tag and tag.lower() not in _NO_TAG and not any(sign in tag for sign in ",;/+&"):
        return code_of(tag)
    texts = [word.text for word in (read_words(verse) if words is None else words)[:_SAMPLE]]
    code = detect(texts, quick)
    if code is None and not quick and len(set(texts)) < _FEW_WORDS and len(score.verses) > 1:
        # A scrap of refrain is in the language of the verses round it.
        sung = chain.from_iterable(map(read_words, score.verses))
        return detect([word.text for word in islice(sung, _SAMPLE)])
    return code


def detect(texts: list[str], quick: bool = False) -> str | None:
    """Frequent words decide where they are clear; else the lexica have their say too."""
    distinct = dict.fromkeys(texts)  # in order, so that a tie falls the same way in every run
    votes = Counter(chain.from_iterable(filter(None, map(_frequent_words().get, distinct))))
    leader = max(votes, key=votes.__getitem__, default="")
    second, most = sorted([0, 0, *votes.values()])[-2:]
    if quick or (most >= second + _CLEAR_LEAD and most >= 1.5 * second and most >= len(distinct) / 5):
        return leader if leader in codes() else None
    if not distinct:
        return None
    # Any lexicon has most short words by chance.
    long = [text for text in distinct if len(text) >= _TELLING_LENGTH]
    telling = long[:_LOOKED_UP] or list(distinct)
    best, coverage = _best_known(telling, {code: 2 * votes[code] / len(distinct) for code in codes()})
    foreign = max((count for name, count in votes.items() if name not in codes()), default=0)
    # Frequent words vouch for a dialect or an old spelling that the lexicon hardly knows.
    lead = (votes[best] - foreign) / len(distinct)
    endings = [text for text in telling if text.endswith(_FOREIGN_ENDINGS)]
    # A lexicon's names pass for Italian or Latin words, so they count only where frequent words agree.
    strange = [text for text in endings if lead < 0 or not language(best).knows(text)]
    evidence = coverage + 3 * lead - 1.5 * len(strange) / len(telling)
    return best if evidence >= _LEAST_EVIDENCE else None


def _best_known(texts: list[str], bonus: dict[str, float]) -> tuple[str, float]:
    """The language whose share of known words is highest with its bonus, and that share."""
    shares: dict[str, float] = {}
    most = 0.0
    for code in sorted(bonus, key=bonus.__getitem__, reverse=True):
        known = len(texts)
        for text in texts:
            if known / len(texts) + bonus[code] < most:
                break  # it cannot catch up, and strange words are the slowest to look up
            known -= not language(code).knows(text)
        shares[code] = known / len(texts)
        most = max(most, shares[code] + bonus[code])
    best = max(bonus, key=lambda code: shares[code] + bonus[code])
    return best, shares[best]


@cache
def _frequent_words() -> dict[str, list[str]]:
    lists = {code: function_words(code) | language(code).words("common words") for code in codes()}
    for name, text in read_sections(os.path.join(DATA, "other-languages.txt")).items():
        lists[name] = frozenset(text.split())
    owners: dict[str, list[str]] = {}
    for name, words in lists.items():
        for word in words:
            if len(word) > 1:
                owners.setdefault(word, []).append(name)
    return owners
