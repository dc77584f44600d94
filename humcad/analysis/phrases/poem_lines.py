"""Where the lines of a poem end, in music of several voices.

In a hymn, a Lied or a part-song a breath need not be a line end, so the poem is divided as a whole: by the
model's odds, by its capitals, and so that each line tends to be as long as one of the two before it.
"""

from collections import Counter
from collections.abc import Sequence
from functools import cache, partial
from itertools import pairwise
from math import inf, log
from operator import itemgetter
from typing import NamedTuple

from humcad.analysis.lyrics.sung_text import Stanza, read_stanzas
from humcad.analysis.phrases.detect import Phrases
from humcad.analysis.phrases.poem import repeats_words, statements
from humcad.score.melody import Melody
from humcad.score.sung_order import SungOrder, sung_order


class LineWeights(NamedTuple):
    """What a line gains or loses, in log odds.

    odds       the weight of the model's own, which count up to _SUREST
    capital    if the next word has one; `no_capital` if it has none in a text whose lines start with one
    no_stop    if its last word has no punctuation, in a text whose lines end with some
    same       for the length of one of the two lines before; `near` for one syllable more or less
    short      for each syllable under _SHORTEST; `long` for each over _LONGEST
    """

    odds: float
    capital: float
    no_capital: float
    no_stop: float
    line: float
    same: float
    near: float
    short: float
    long: float


# man/accuracy-lines.md says on which hymns and chansons these were chosen.
HYMN = LineWeights(
    odds=1, capital=1.5, no_capital=-3, no_stop=0, line=0, same=1.5, near=1, short=-0.3, long=-1
)
PART_SONG = LineWeights(
    odds=0.6, capital=2.5, no_capital=-1, no_stop=-1, line=-2.5, same=3, near=3, short=-1, long=-1
)
_SUREST = 6.0
_SHORTEST, _LONGEST = 6, 11
_PLAIN_END = 1.0  # log odds of the ends that show whether lines start with capitals
_OPENING_SIGNS = "[(\"'«“‘„¿¡"
_BEAM = 12
_MOST_WORDS = 30  # in a line

# To a place between words: by the last two lengths, the total and the state that it came from.
_Ways = dict[tuple[int, int], tuple[float, int, tuple[int, int]]]


class Poem(NamedTuple):
    """The first stanza. For each word, its first statement, and the share of stanzas with a capital there."""

    order: SungOrder
    stanza: Stanza
    origins: Sequence[int | None]
    capitals: list[float]
    weights: LineWeights


def read_poem(melody: Melody) -> Poem | None:
    order = sung_order(melody)
    stanzas = read_stanzas(melody, order)
    if not stanzas or not _is_sung_throughout(order, stanzas[0]):
        return None
    origins = next(statements(melody, stanzas)) or range(len(stanzas[0]))
    if repeats_words(melody, len(stanzas)):
        return Poem(order, stanzas[0], origins, _capitals(stanzas[:1]), PART_SONG)
    return Poem(order, stanzas[0], origins, _capitals(stanzas), HYMN)


def _capitals(stanzas: list[Stanza]) -> list[float]:
    """A name has its capital in one stanza, and a line in all that sing it."""
    counts = Counter(
        place
        for stanza in stanzas
        for place in {
            sung.places[0] for sung in stanza if sung.word.written.lstrip(_OPENING_SIGNS)[:1].isupper()
        }
    )
    spans = [range(stanza[0].places[0], stanza[-1].places[-1] + 1) for stanza in stanzas]
    return [counts[sung.places[0]] / sum(sung.places[0] in span for span in spans) for sung in stanzas[0]]


def _is_sung_throughout(order: SungOrder, stanza: Stanza) -> bool:
    """As against an incipit, or a text that breaks off."""
    return 4 * (stanza[-1].places[-1] - stanza[0].places[0]) > 3 * len(order.notes) - _MOST_WORDS


def divide_poem(phrases: Phrases, poem: Poem) -> Phrases:
    """`phrases` has every note. A line ends wherever the last word of one of the poem's lines is sung.

    A repetition of that word ends none in the middle of a new line.
    """
    order, stanza, origins, capitals, weights = poem
    chance = dict(zip(*phrases[:2], strict=True))
    stops = [sung.places[0] for sung in stanza[1:]] + [len(order.notes)]
    closing: dict[int | None, list[int]] = {}
    for sung, origin, stop in zip(stanza, origins, stops, strict=True):
        notes = order.notes[sung.places[-1] : stop]
        likeliest = max((chance.get(note, 0.0) for note in notes), default=0.0)
        closing.setdefault(origin, []).extend(
            [note for note in notes if 2 * chance.get(note, 0.0) >= likeliest][-1:]
        )
    firsts = [number for number, origin in enumerate(origins) if origin == number]
    words = [stanza[word] for word in firsts]
    chances = [[chance.get(note, 0.0) for note in closing[word]] for word in firsts]
    merits = _merits(words, chances, [capitals[word] for word in firsts[1:]], weights)
    lasts = _last_words(merits, _syllables_before(words), weights)
    inside = {
        note
        for before, last in pairwise([-1, *lasts])
        for note in order.notes[words[before + 1].places[0] : words[last].places[-1]]
    }
    closes = [closing[firsts[last]] for last in lasts]
    again = {note for own in closes for note in own[1:]} - inside
    ends = sorted({*(note for own in closes for note in own[:1]), *again, order.notes[-1]})
    return Phrases(ends, [chance.get(note, 0.0) for note in ends], phrases.verses)


def _merits(
    words: Stanza, chances: list[list[float]], capitals: list[float], weights: LineWeights
) -> list[float]:
    """What speaks for a line's end after each word. One that shares a note with the next ends none."""
    odds = [sum(map(_log_odds, own)) / len(own) if own else -inf for own in chances[:-1]]
    stops = [float(not sung.word.written.rstrip("'’")[-1:].isalpha()) for sung in words[:-1]]
    # German nouns have capitals too, and some editions give lines neither a capital nor a stop.
    by_capitals, by_stops = (_at_plain_ends(signs, odds) for signs in (capitals, stops))
    gain = weights.capital * min(1.0, len(words) / (4 * sum(capitals) or 1)) ** 4 * by_capitals
    loss, unstopped = weights.no_capital * by_capitals**4, weights.no_stop * by_stops**2
    merits = [
        weights.odds * own + capital * gain + (1 - capital) * loss + (1 - stop) * unstopped
        for own, capital, stop in zip(odds, capitals, stops, strict=True)
    ]
    return [*merits, 0.0]


def _at_plain_ends(signs: list[float], odds: list[float]) -> float:
    """How often the ends of which the model is sure have this sign."""
    plain = [sign for sign, own in zip(signs, odds, strict=True) if own > _PLAIN_END]
    return sum(plain) / max(len(plain), 1)


def _log_odds(chance: float) -> float:
    return max(-_SUREST, min(_SUREST, log((chance + 1e-6) / (1 - chance + 1e-6))))


def _syllables_before(words: Stanza) -> list[int]:
    """Before each word, and in all. Syllables that share a note count as one."""
    counts, latest = [0], -1
    for sung in words:
        counts.append(counts[-1] + len(set(sung.places) - {latest}))
        latest = sung.places[-1]
    return counts


def _last_words(merits: list[float], counts: list[int], weights: LineWeights) -> list[int]:
    """The best division, by a beam search whose state is where the last two lines began."""
    length_merit = cache(partial(_length_merit, weights=weights))
    beams: list[_Ways] = [{(0, 0): (0.0, 0, (0, 0))}]
    latest = 0
    for stop, merit in enumerate(merits, 1):
        ways: _Ways = {}
        floor = -inf  # what a way needs to enter the beam
        starts = range(min(max(stop - _MOST_WORDS, 0), latest), stop) if merit > -inf else range(0)
        for start in reversed(starts):
            length = counts[stop] - counts[start]
            most = length_merit(length, (length, length))
            for before, (total, _, _) in reversed(beams[start].items()):
                if total + merit + most < floor:
                    break
                way = total + merit + length_merit(length, before), start, before
                if way[0] >= floor:
                    ways[before[1], length] = max(way, ways.get((before[1], length), way))
            if len(ways) > _BEAM:
                ways = _best(ways)
                floor = next(iter(ways.values()))[0]
        beams.append(_best(ways))
        latest = stop if ways else latest
    lasts = []
    stop, state = len(merits), max(beams[-1], key=beams[-1].__getitem__)
    while stop:
        lasts.append(stop - 1)
        _, stop, state = beams[stop][state]
    return lasts[::-1]


def _best(ways: _Ways) -> _Ways:
    """As many as the beam holds, the very best last."""
    return dict(sorted(ways.items(), key=itemgetter(1))[-_BEAM:])


def _length_merit(length: int, before: tuple[int, int], weights: LineWeights) -> float:
    """Highest after lines of the same length."""
    away = min(abs(length - before[0]), abs(length - before[1]))
    likeness = weights.same if away == 0 else weights.near if away == 1 or not before[1] else 0.0
    return (
        weights.line
        + likeness
        + weights.short * max(_SHORTEST - length, 0)
        + weights.long * max(length - _LONGEST, 0)
    )
