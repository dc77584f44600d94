"""The vocabulary: phrases and the terminals that they stand for, numbers in words, and near misses."""

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from operator import itemgetter

_UNITS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_IRREGULAR = {"one": "first", "two": "second", "three": "third", "five": "fifth", "eight": "eighth"}
_IRREGULAR |= {"nine": "ninth", "twelve": "twelfth"}

CARDINALS = {word: n for n, word in enumerate(_UNITS.split())}
CARDINALS |= {word: 10 * n for n, word in enumerate(_TENS.split(), 2)} | {"hundred": 100}
ORDINALS = {
    _IRREGULAR.get(word, word[:-1] + "ieth" if word[-1] == "y" else word + "th"): n
    for word, n in CARDINALS.items()
    if n
}

Entry = tuple[str, str]
Phrases = dict[str, Entry]
LONGEST_PHRASE = 5
_RIVALS = 3
_VERBS = ("link", "verb", "direction", "leap", "step", "change", "dynamic")


def ordinal(number: int) -> str:
    """
    >>> ordinal(2), ordinal(12), ordinal(21)
    ('2nd', '12th', '21st')
    """
    last = 0 if 10 < number % 100 < 14 else number % 10
    return f"{number}{ {1: 'st', 2: 'nd', 3: 'rd'}.get(last, 'th') }"


def entries(name: str) -> Iterator[tuple[str, str]]:
    """Each line of a file of words, with the [heading] under which it stands."""
    heading = ""
    with open(os.path.join(os.path.dirname(__file__), "words", name), encoding="utf-8") as file:
        for line in file.read().splitlines():
            if line.startswith("["):
                heading = line[1:-1]
            elif line and not line.startswith("#"):
                yield heading, line


def _read(name: str) -> Phrases:
    phrases: Phrases = {}
    for kind, line in entries(name):
        value, _, listed = line.rpartition(" = ")
        phrases |= {phrase: (kind, value or phrase) for phrase in listed.split(", ")}
    return phrases


@cache
def instruments() -> Phrases:
    return _read("instruments.txt")


@cache
def phrases() -> Phrases:
    """Each phrase with the kind and value of its terminal."""
    return instruments() | _read("grammar.txt") | _read("music.txt") | _read("settings.txt")


@cache
def known_words() -> frozenset[str]:
    return frozenset([*" ".join(phrases()).split(), *CARDINALS, *ORDINALS])


def fold(text: str) -> str:
    """Lower case without accents."""
    if text.isascii():
        return text.lower()
    import unicodedata

    return "".join(
        each for each in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(each)
    )


def singular(word: str) -> str:
    """The known word of which this is the plural, else the word itself."""
    known = known_words()
    if word.endswith("s") and word not in known:
        for stem in (
            word[:-2] if word.endswith("sses") else "",
            word[:-1],
            word[:-2] if word.endswith("es") else "",
            word[:-3] + "y",
        ):
            if len(stem) > 1 and stem in known:
                return stem
    return word


def verb_of(word: str) -> str:
    """The known verb of which an unknown word is a participle, else the word itself."""
    stem = word.removesuffix("ing") if word.endswith("ing") else word.removesuffix("ed")
    if stem == word or word in known_words():
        return word
    verbs = (each for each in (stem, stem + "e", stem[:-1]) if len(each) > 2 and each in known_words())
    return next((each for each in verbs if phrases().get(each, ("",))[0] in _VERBS), word)


def longest_phrase(words: Sequence[str], table: Phrases) -> tuple[int, Entry | None]:
    """How many of the first words make a phrase, and its entry."""
    for size in range(min(len(words), LONGEST_PHRASE), 0, -1):
        if entry := table.get(" ".join(words[:size])):
            return size, entry
    return 0, None


@lru_cache(maxsize=256)
def slips_for(word: str) -> tuple[str, ...]:
    """What an unknown word may be a slip for: known words with its first letter, or two of them."""
    known = known_words()
    alike = [each for each in known if each[0] == word[0] and abs(len(each) - len(word)) < 4]
    stems = _nearest(word[:-1], alike) if word.endswith("s") and len(word) > 4 else []
    ranked = sorted(_nearest(word, alike) + [(slips, stem + "s") for slips, stem in stems], key=itemgetter(0))
    halves = [(word[:n], word[n:]) for n in range(2, min(len(word), 30) - 1)]
    split = [
        " ".join(pair) for pair in halves if all(each.rstrip("s") in known or each in known for each in pair)
    ]
    return (*[each for slips, each in ranked if _is_evident(word, slips)][:_RIVALS], *split[:1])


def _nearest(word: str, among: Iterable[str]) -> list[tuple[int, str]]:
    """The words most like this one, each with its distance in slips of the hand, the likeliest first."""
    word = word[:40]
    letters = set(word)
    plausible = [each for each in among if len(each) > 1 and len(letters.symmetric_difference(each)) < 7]
    ranked = sorted(
        (_distance(word, each), -len(each), sorted(each) != sorted(word), each) for each in plausible
    )
    return [(rank[0], rank[-1]) for rank in ranked[:8]]


def _is_evident(word: str, distance: int) -> bool:
    """Whether a word so near a known one can only be a slip."""
    return distance <= (0 if len(word) < 3 else 1 if len(word) < 9 else 2)


def _distance(one: str, other: str) -> int:
    """Letters added, dropped, changed or swapped."""
    earlier: list[int] = []
    above = list(range(len(other) + 1))
    for i, letter in enumerate(one):
        row = [i + 1]
        for j, rival in enumerate(other):
            cost = min(above[j + 1] + 1, row[j] + 1, above[j] + (letter != rival))
            if i and j and letter == other[j - 1] and rival == one[i - 1]:
                cost = min(cost, earlier[j - 1] + 1)
            row.append(cost)
        earlier, above = above, row
    return above[-1]
