"""The rhyme scheme of a verse: a letter for each of its lines."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from humcad.analysis.lyrics import stanza
from humcad.analysis.lyrics.language import language
from humcad.analysis.lyrics.near import Ending, ending, weights_of
from humcad.analysis.lyrics.rhymes import NEAR, Rhyme, class_name
from humcad.analysis.lyrics.sounds import rhyme_part
from humcad.analysis.lyrics.words import Word

_VOWEL_LETTERS = re.compile("[aeiouyà-æè-ïò-öù-ü]+")


class LineEndings(NamedTuple):
    """What the scheme is decided from: each line's ending, and roughly how many syllables it has."""

    endings: list[Ending]
    lengths: list[int]


def describe(lines: Sequence[Sequence[str]], code: str) -> LineEndings:
    """Each line is the plain texts of its words, and has at least one."""
    leaning = language(code).function_words
    return LineEndings(
        [ending(code, line[-1], line[-2] if line[-1] in leaning and len(line) > 1 else "") for line in lines],
        [len(_VOWEL_LETTERS.findall(" ".join(line))) for line in lines],
    )


def find_scheme(words: Sequence[Word], ends: Sequence[int], code: str, method: str = NEAR) -> list[Rhyme]:
    """The last word of each line that has words. `ends` holds the line in the file of each line's last note.

    A word belongs to the line in which it begins. Its score is that of its surest partner, or 0 without one.
    """
    starts = [word.lines[0] for word in words]
    stops = [bisect_right(starts, end) for end in ends]
    spans = [
        (start, stop, end) for start, stop, end in zip([0, *stops], stops, ends, strict=False) if stop > start
    ]
    lines = [[word.text for word in words[start:stop]] for start, stop, _ in spans]
    groups, scores = (
        _near_groups(lines, code) if method == NEAR and len(lines) > 1 else _exact_groups(lines, code)
    )
    names = {group: class_name(number) for number, group in enumerate(dict.fromkeys(groups))}
    return [
        Rhyme(stop - 1, end, names[group], score)
        for (_, stop, end), group, score in zip(spans, groups, scores, strict=True)
    ]


def _near_groups(lines: list[list[str]], code: str) -> tuple[Sequence[Hashable], list[float]]:
    endings, lengths = describe(lines, code)
    context = stanza.PairFeatures(endings, lengths, stanza.pair_scores(endings, weights_of(code)))
    chances = stanza.chances_of(context, stanza.shipped_network())
    groups = stanza.group(len(lines), chances)
    scores = [0.0] * len(lines)
    for (first, second), chance in chances.items():
        if groups[first] == groups[second]:
            scores[first], scores[second] = max(scores[first], chance), max(scores[second], chance)
    return groups, scores


def _exact_groups(lines: list[list[str]], code: str) -> tuple[Sequence[Hashable], list[float]]:
    rhymes = [rhyme_part(language(code).sound(line[-1])) or line[-1] for line in lines]
    counts = Counter(rhymes)
    return rhymes, [float(counts[rhyme] > 1) for rhyme in rhymes]


def scheme_letters(words: Sequence[Word], ends: Sequence[int], code: str | None) -> list[str]:
    """A letter for each of the `ends`; an empty string for a line without words, or without a language."""
    letters = {rhyme.line: rhyme.name for rhyme in find_scheme(words, ends, code)} if code else {}
    return [letters.pop(end, "") for end in ends]
