"""The words of each stanza, in the order in which they are sung.

Two lines of text under a repeat are successive lines of one stanza if the rest of the song has fewer. They
are separate verses if it has as many, if they are numbered, or if the repeat is of the whole tune.
"""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from humcad.analysis.lyrics.words import Word, read_words
from humcad.score.melody import Melody, parts_of
from humcad.score.performance import Passage
from humcad.score.sung_order import SungOrder
from humcad.score.verses import Verse

_LEAST_SHARE = 0.4  # of the fullest text's syllables; fewer are a variant or an overhang, and no line of text
_FEWEST_SYLLABLES = 4  # a shorter stretch, such as an ending or an upbeat, says nothing of the stanzas


class SungWord(NamedTuple):
    """A word with the lines of its syllables as written, and the verse in which its last one stands.

    places  for each syllable, its note's place in the sung order
    """

    word: Word
    verse: Verse
    places: tuple[int, ...]


Stanza = list[SungWord]
Reading = list[tuple[Passage, Verse | None]]


def read_stanzas(melody: Melody, order: SungOrder) -> list[Stanza]:
    """Each stanza that has words."""
    parts = parts_of(melody)
    verses = [verse for verse in melody.score.verses if verse.part in parts and verse.lines]
    if not verses or not order.notes:
        return []
    stanzas = (_words(melody, order, reading) for reading in readings(melody, order, verses))
    return [stanza for stanza in stanzas if stanza]


def readings(melody: Melody, order: SungOrder, verses: list[Verse]) -> list[Reading]:
    """For each stanza, the verse that it takes in each stretch of the sung order."""
    if len(order.passages) == 1:
        return [[(order.passages[0], verse)] for verse in verses]
    cuts = sorted({time for passage in order.passages + order.earlier for time in passage})
    last_way, earlier_way = (_stretches(way, cuts) for way in (order.passages, order.earlier))
    counts = {
        stretch: [sum(map(_is_sung, verse.texts[_within(melody, verse, stretch)])) for verse in verses]
        for stretch in {*last_way, *earlier_way}
    }
    texts = {
        stretch: [verse for verse, count in zip(verses, own, strict=True) if count > _LEAST_SHARE * max(own)]
        for stretch, own in counts.items()
    }
    passes = Counter(last_way)
    longest = max(max(own) for own in counts.values())
    telling = [
        each for each in passes if max(counts[each]) >= min(max(_FEWEST_SYLLABLES, longest / 5), longest)
    ]
    once = [len(texts[each]) for each in telling if passes[each] == 1]
    count = max(once) if once else min((len(texts[each]) for each in telling), default=1)
    count = max(count, _highest_number(verses), 1)
    found = []
    for number in range(count):
        way = last_way if number == count - 1 else earlier_way
        found.append(_reading(way, texts, number, count))
    return found


def _reading(way: list[Passage], texts: dict[Passage, list[Verse]], number: int, count: int) -> Reading:
    passes = Counter(way)
    turns: Counter[Passage] = Counter()
    reading: Reading = []
    for stretch in way:
        own = texts[stretch]
        before = reading[-1][1] if reading else None
        if passes[stretch] > 1 and len(own) > count:
            each = min(passes[stretch], -(-len(own) // count))
            place = number * each + turns[stretch] % each
            verse = own[place] if place < len(own) else before
        elif len(own) != count and before in own:
            verse = before
        elif len(own) > count and len(own) % count == 0:
            verse = own[number * len(own) // count]
        elif len(own) < count and reading and reading[-1][0].end != stretch.start and passes[stretch] == 1:
            verse = own[-1] if own else None  # a last ending, whose words stand in whichever line
        else:
            verse = own[number] if number < len(own) else None
        reading.append((stretch, verse))
        turns[stretch] += 1
    return reading


def _stretches(passages: list[Passage], cuts: list[int]) -> list[Passage]:
    """The passages, cut wherever any starts or ends, so that two stretches are the same or apart."""
    inside = (cuts[bisect_left(cuts, start) : bisect_right(cuts, end)] for start, end in passages)
    return [Passage(*pair) for own in inside for pair in pairwise(own)]


def _within(melody: Melody, verse: Verse, stretch: Passage) -> slice:
    time = melody.score.times.__getitem__
    return slice(
        bisect_left(verse.lines, stretch.start, key=time), bisect_left(verse.lines, stretch.end, key=time)
    )


def _is_sung(text: str) -> bool:
    return any(map(str.isalpha, text))


def _highest_number(verses: list[Verse]) -> int:
    """How many verses open with a number of their own: `1. The`, `2. And`."""
    return len({match[1] for verse in verses if (match := re.match(r"([0-9]+)[.)]", verse.texts[0]))})


def _words(melody: Melody, order: SungOrder, reading: Reading) -> Stanza:
    """The syllables are joined afresh, since a word may run on into an ending."""
    times = melody.score.times
    syllables: list[tuple[Verse, int, int]] = []
    texts: list[str] = []
    clock = 0
    for stretch, verse in reading:
        if verse:
            inside = _within(melody, verse, stretch)
            texts += verse.texts[inside]
            for line in verse.lines[inside]:
                place = bisect_right(order.onset, clock + times[line] - stretch.start) - 1
                syllables.append((verse, line, max(place, 0)))
        clock += stretch.end - stretch.start
    if not syllables:
        return []
    verses, lines, places = zip(*syllables, strict=True)
    return [
        SungWord(
            Word(text, written, parts, tuple([lines[n] for n in own])),
            verses[own[-1]],
            tuple([places[n] for n in own]),
        )
        for text, written, parts, own in read_words(
            verses[0]._replace(lines=list(range(len(texts))), texts=texts)
        )
    ]
