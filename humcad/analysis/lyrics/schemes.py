"""The rhyme scheme of a verse: a letter for each of its lines."""

import re
from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import count
from typing import NamedTuple

from humcad.analysis.lyrics import stanza
from humcad.analysis.lyrics.language import language
from humcad.analysis.lyrics.near import Ending, ending, weights_of
from humcad.analysis.lyrics.rhymes import NEAR, class_name
from humcad.analysis.lyrics.sounds import rhyme_part

_VOWEL_LETTERS = re.compile("[aeiouyà-æè-ïò-öù-ü]+")


class LineEndings(NamedTuple):
    """What the scheme is decided from: each line's ending, and roughly how many syllables it has."""

    endings: list[Ending]
    lengths: list[int]


class Letter(NamedTuple):
    """A line's letter, and the probability of its surest partner, or 0 without one."""

    name: str
    score: float


def describe(lines: Sequence[Sequence[str]], code: str) -> LineEndings:
    """Each line is the plain texts of its words, and has at least one."""
    leaning = language(code).function_words
    return LineEndings(
        [ending(code, line[-1], line[-2] if line[-1] in leaning and len(line) > 1 else "") for line in lines],
        [len(_VOWEL_LETTERS.findall(" ".join(line))) for line in lines],
    )


def find_scheme(lines: Sequence[Sequence[str]], code: str, method: str = NEAR) -> list[Letter]:
    """Each line is the plain texts of its words. One without any has an empty name."""
    worded = [tuple(line) for line in lines if line]
    is_near = method == NEAR and len(worded) > 1
    groups, scores = (_near_groups if is_near else _exact_groups)(worded, code)
    # A line that is sung again keeps its letter, however far away.
    names: dict[Hashable, str] = {}
    first: dict[tuple[str, ...], str] = {}
    fresh = map(class_name, count())
    letters = []
    for line, group, score in zip(worded, groups, scores, strict=True):
        if line not in first:
            first[line] = names.get(group) or next(fresh)
        names.setdefault(group, first[line])
        letters.append(Letter(first[line], score))
    found = iter(letters)
    return [next(found) if line else Letter("", 0.0) for line in lines]


def _near_groups(lines: Sequence[Sequence[str]], code: str) -> tuple[Sequence[Hashable], list[float]]:
    endings, lengths = describe(lines, code)
    context = stanza.PairFeatures(endings, lengths, stanza.pair_scores(endings, weights_of(code)))
    chances = stanza.chances_of(context, stanza.shipped_network())
    groups = stanza.group(len(lines), chances)
    scores = [0.0] * len(lines)
    for (first, second), chance in chances.items():
        if groups[first] == groups[second]:
            scores[first], scores[second] = max(scores[first], chance), max(scores[second], chance)
    # A line that is left over takes an exact rhyme, as in plain `rhyme`, though strict poets would not.
    sizes = Counter(groups)
    rhymes = [language(code).rhyme(line[-1]) for line in lines]
    for first, second in sorted(chances, key=lambda pair: pair[1] - pair[0]):
        one, other = rhymes[first], rhymes[second]
        if one and other and one[0] == other[0] and sizes[groups[first]] == sizes[groups[second]] == 1:
            groups[second] = groups[first]
            sizes[groups[first]] = 2
            scores[first] = scores[second] = 1.0
    return groups, scores


def _exact_groups(lines: Sequence[Sequence[str]], code: str) -> tuple[Sequence[Hashable], list[float]]:
    rhymes = [rhyme_part(language(code).sound(line[-1])) or line[-1] for line in lines]
    counts = Counter(rhymes)
    return rhymes, [float(counts[rhyme] > 1) for rhyme in rhymes]
