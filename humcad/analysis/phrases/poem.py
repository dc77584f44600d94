"""The poem of a part-song or a Lied, whose voices sing words and whole lines more than once.

A repetition goes back some way in the text and catches up with it again, perhaps after false starts. Words
that come back without catching up, as a refrain does, belong to the poem, and so does a line that comes back
with a new word. A hymn is left as it is sung, since its metre counts every line.
"""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from functools import lru_cache
from os.path import commonprefix
from typing import NamedTuple

from humcad.analysis.lyrics.sung_text import Stanza
from humcad.analysis.phrases.hymns import is_hymn
from humcad.score.melody import Melody
from humcad.score.monophony import is_keyboard, is_melody

_FURTHEST = 100  # syllables that a repetition may go back
_NEARBY = 12  # within so many, it need not catch up
_SHORTEST_LINE = 6  # syllables, of a refrain and of what stands between its statements
_LONGEST_SCRAP = 3  # syllables after the last repetition that only close it, as in a last ending
# Against a gain of 1 for each syllable that is sung again.
_GOING_BACK = 0.9
_GOING_BACK_AGAIN = 1.4
_SKIPPING = 5.0
_VARIANT = 1.5
_NOT_CATCHING_UP = 4.0
_HOPELESS = 3.0  # a way is given up so far behind the best, or behind nothing
_LONGEST_CLAUSE = 16  # words, on average, in a text with punctuation


class Spelling(NamedTuple):
    """The letters that a word needs to count as new, and how alike two spellings of one word are at least."""

    shortest_new: int
    same_word: float


# Old part-books spell a word afresh each time; a Lied has only slips and elisions.
_FREE, _MODERN = Spelling(4, 0.6), Spelling(3, 0.85)

# For each word, where the poem has it: at itself, at an earlier word, or None for a stray repeat.
Origins = list[int | None]


def repeats_words(melody: Melody, stanzas: int) -> bool:
    """Whether this is a voice of a piece whose poem must be told from its repetitions."""
    return stanzas > 0 and not is_melody(melody.score) and not is_hymn(melody, stanzas)


def statements(melody: Melody, stanzas: list[Stanza]) -> Iterator[Origins | None]:
    """For each stanza its first statements, or None where the poem is all that is sung."""
    if repeats_words(melody, len(stanzas)):
        score = melody.score
        is_lied = any(is_keyboard(score, part) for part in range(len(score.parts)))
        return (first_statements(stanza, _MODERN if is_lied else _FREE) for stanza in stanzas)
    if len(stanzas) == 1 and not is_melody(melody.score):
        return map(_with_last_line_once, stanzas)
    return (None for _ in stanzas)


def _with_last_line_once(stanza: Stanza) -> Origins | None:
    """A hymn of one stanza cannot be told from a part-song, which often closes by repeating a line."""
    origins = first_statements(stanza)
    closing = 1 + max(number for number, origin in enumerate(origins) if origin == number)
    if sum(len(sung.word.syllables) for sung in stanza[closing:]) < _SHORTEST_LINE:
        return None
    return [*range(closing), *origins[closing:]]


@lru_cache(maxsize=1 << 14)
def spelling_key(text: str) -> str:
    """What two spellings share: no accents, doubled letters or signs.

    >>> spelling_key("derrière"), spelling_key("mary")
    ('deriere', 'mari')
    """
    letters = re.sub(r"[\W\u0300-\u036f]", "", unicodedata.normalize("NFD", text))
    return re.sub(r"(.)\1+", r"\1", letters.replace("y", "i").replace("z", "s"))


def first_statements(stanza: Stanza, spelling: Spelling = _FREE) -> Origins:
    keys = [spelling_key(syllable) for sung in stanza for syllable in sung.word.syllables]
    word_of = [number for number, sung in enumerate(stanza) for _ in sung.word.syllables]
    closes = _clause_ends(stanza)
    poem: list[int] = []  # syllables
    origins: Origins = []
    at = 0
    while at < len(keys):
        reach = poem[-_FURTHEST:]
        if refrain := _refrain(stanza, keys, word_of, at, reach):
            origins += range(word_of[at], word_of[at + refrain - 1] + 1)
            poem += range(at, at + refrain)
            at += refrain
            continue
        copied = _repetition(keys, word_of, closes, at, reach, spelling)
        # A line may end in a refrain's words, and the refrain that follows does not make them a repetition.
        for stop in range(at + 1, at + min(len(copied), _LONGEST_SCRAP + 1)):
            if _refrain(stanza, keys, word_of, stop, reach):
                copied = _repetition(keys[:stop], word_of[:stop], closes, at, reach, spelling)
                break
        if 0 < len(copied) <= _LONGEST_SCRAP and _opens_line(stanza, word_of[at], word_of[reach[copied[0]]]):
            copied = []
        # One syllable, as in "Thee the", is too little to tell a repetition by, unless it is spelt the same.
        if len(copied) == 1 and stanza[word_of[at]].word.text != stanza[word_of[reach[copied[0]]]].word.text:
            copied = []
        if not copied and len(keys) - at <= _LONGEST_SCRAP and origins and origins[-1] != len(origins) - 1:
            copied = [-1] * (len(keys) - at) if keys[-1] == keys[poem[-1]] else []
        for place in copied:
            if _ends_word(word_of, at):
                is_whole = place >= 0 and _ends_word(word_of, reach[place])
                origins.append(word_of[reach[place]] if is_whole else None)
            at += 1
        if not copied:
            origins.append(word_of[at])
            length = len(stanza[word_of[at]].word.syllables)
            poem += range(at, at + length)
            at += length
    return _at_first_hearing(origins, [spelling_key(sung.word.text) for sung in stanza])


def _clause_ends(stanza: Stanza) -> list[bool]:
    """For each word, whether a stop, a capital or nothing follows it. Without stops, any word may end one."""
    words = [sung.word.written for sung in stanza]
    stops = [not word[-1:].isalpha() for word in words]
    if sum(stops) * _LONGEST_CLAUSE < len(words):
        return [True] * len(words)
    return [stop or after[:1].isupper() for stop, after in zip(stops, words[1:], strict=False)] + [True]


def _refrain(stanza: Stanza, keys: list[str], word_of: list[int], start: int, reach: list[int]) -> int:
    """How many syllables from `start` bring back an earlier line whole, and leave out the lines since."""

    def is_between_lines(syllable: int) -> bool:
        if syllable in (0, len(keys)):
            return True
        before = stanza[word_of[syllable - 1]].word.written
        return _ends_word(word_of, syllable - 1) and not before[-1:].isalpha()

    if not is_between_lines(start):
        return 0
    poem = [keys[syllable] for syllable in reach]
    for first in reversed([place for place, key in enumerate(poem) if key == keys[start]]):
        size = len(commonprefix([poem[first:], keys[start : start + _FURTHEST]]))
        line, since = poem[first : first + size], poem[first + size :]
        if size < _SHORTEST_LINE:
            continue
        following = keys[start + size : start + size + _FURTHEST]
        ahead = [key for key in following if key not in line][:_SHORTEST_LINE]
        goes_on = 2 * sum(key in since for key in ahead) > len(ahead)
        is_whole = all(map(is_between_lines, (reach[first], reach[first + size - 1] + 1, start + size)))
        return size * (is_whole and len(since) >= _SHORTEST_LINE and not goes_on)
    return 0


def _at_first_hearing(origins: Origins, words: list[str]) -> Origins:
    """New words that go on from a repetition, just as its first statement went on, were new there already.

    They were mistaken for a repetition of their rhyme, or of a word further back.

    >>> _at_first_hearing([0, 1, 2, 0, 1, 2, 6], "riant dit en criant dit en criant".split())
    [0, 1, 2, 3, 1, 2, 3]
    """
    for at in range(1, len(origins)):
        before = origins[at - 1]
        if origins[at] is not None and before is not None and before < at - 1:
            first = before + 1
            if origins[at] == at and origins[first] != first and words[first] == words[at]:
                origins[first] = origins[at] = first
            elif (origin := origins[at]) is not None:
                origins[at] = origins[origin]
    return origins


def _opens_line(stanza: Stanza, word: int, origin: int) -> bool:
    """A word that gains a capital starts a line with the last word of the one before."""
    return stanza[word].word.written[0].isupper() and stanza[origin].word.written[0].islower()


def _ends_word(word_of: list[int], syllable: int) -> bool:
    return syllable < 0 or syllable + 1 == len(word_of) or word_of[syllable + 1] != word_of[syllable]


# A way through the poem as a linked list: the place of the latest syllable, and the way before it.
_Way = tuple[int, "_Way"] | None
_States = dict[int, tuple[float, _Way]]


def _repetition(
    keys: list[str], word_of: list[int], closes: list[bool], start: int, reach: list[int], spelling: Spelling
) -> list[int]:
    """The places in `reach` of the syllables from `start`, as far as they repeat it; -1 for a new one."""
    poem = [keys[syllable] for syllable in reach]
    if keys[start] not in poem:
        return []
    places: dict[str, list[int]] = {}
    for place, syllable in enumerate(reach):
        if _ends_word(word_of, syllable - 1):
            places.setdefault(keys[syllable], []).append(place)
    # The best gain and way for each place in the poem that is to come next.
    states: _States = {place + 1: (1 - _GOING_BACK, (place, None)) for place in places.get(keys[start], ())}
    best: tuple[float, _Way] = 0.0, None
    for at in range(start, len(keys)):
        if _ends_word(word_of, at - 1):
            word = keys[at : bisect_right(word_of, word_of[at], at)]
            most = max((gain for gain, _ in states.values()), default=0)
            # The first word must be the very same, or a rhyme would pass for one.
            likeliest = [place for place, (gain, _) in states.items() if gain > most - 1 and at > start]
            if _is_new(word, poem, likeliest, spelling):
                break
        if at > start:
            states = _step(
                states, keys[at], poem, places.get(keys[at], []) if _ends_word(word_of, at - 1) else []
            )
        if _ends_word(word_of, at):
            # A repetition ends on a syllable of the poem, or it would swallow new words.
            stops = {place: own for place, own in states.items() if _likeness(keys[at], poem[place - 1]) >= 0}
            caught_up = stops.get(len(poem), (0.0, None))
            if caught_up[0] > 0:
                best = caught_up
                break
            cost = _VARIANT if at + 1 == len(keys) else _NOT_CATCHING_UP
            # Old words that run on into new ones belong to the poem, as where two lines open alike.
            for place, (gain, way) in stops.items() if closes[word_of[at]] else ():
                if place > len(poem) - _NEARBY and gain - cost > best[0]:
                    best = gain - cost, way
        if not states or max(gain for gain, _ in states.values()) < best[0] - _HOPELESS:
            break
    copied = []
    way = best[1]
    while way:
        place, way = way
        copied.append(place)
    return copied[::-1]


def _is_new(word: list[str], poem: list[str], expected: Iterable[int], spelling: Spelling) -> bool:
    """Whether these syllables are nowhere in the poem, nor a spelling of those at a place `expected`."""
    letters = "".join(word)
    places = (place for place, syllable in enumerate(poem) if syllable[:1] == letters[:1])
    if len(letters) < spelling.shortest_new or any(
        "".join(poem[n : n + len(letters)]).startswith(letters) for n in places
    ):
        return False
    runs = ["".join(poem[place : place + len(word)]) for place in expected]
    # One that starts otherwise is a rhyme.
    return not get_close_matches(
        letters, [run for run in runs if run[:1] == letters[:1]], 1, spelling.same_word
    )


def _likeness(sung: str, written: str) -> float:
    """A syllable may be spelt otherwise the second time, or have a consonant of its neighbour's."""
    if sung == written:
        return 1.0
    return 0.0 if sung[:2] == written[:2] or sung[-2:] == written[-2:] else -_VARIANT


def _step(states: _States, key: str, poem: list[str], word_starts: list[int]) -> _States:
    """The states after one more syllable: the next, an added one, one after a gap, or a word elsewhere."""
    moves: list[tuple[int, float, _Way]] = []
    for place, (gain, way) in states.items():
        moves.append((place, gain - _VARIANT, (-1, way)))
        if place < len(poem):
            moves.append((place + 1, gain + _likeness(key, poem[place]), (place, way)))
        if place + 1 < len(poem) and key == poem[place + 1]:
            moves.append((place + 2, gain + 1 - _VARIANT, (place + 1, way)))
        for target in word_starts if gain > 0 else ():
            cost = _GOING_BACK_AGAIN if target < place else _SKIPPING
            moves.append((target + 1, gain + 1 - cost, (target, way)))
    moves.sort(key=lambda move: move[1])
    least = max(moves[-1][1] - _HOPELESS, -_VARIANT)
    return {place: (gain, way) for place, gain, way in moves if gain > least}
