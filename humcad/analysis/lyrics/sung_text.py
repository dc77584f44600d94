"""The words of each stanza, in the order in which they are sung.

Two lines of text under a repeat are successive lines of one stanza if the rest of the song has fewer. They
are separate verses if it has as many, if they are numbered, or if the repeat is of the whole tune.
"""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from humcad.analysis.lyrics.words import Word, read_words
from humcad.score.bars import Span
from humcad.score.melody import Melody, parts_of
from humcad.score.sung_order import SungOrder, notes_in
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
Reading = list[tuple[Span, Verse | None]]


def read_stanzas(melody: Melody, order: SungOrder) -> list[Stanza]:
    """Each stanza that has words."""
    parts = parts_of(melody)
    verses = [verse for verse in melody.score.verses if verse.part in parts and verse.lines]
    if not verses or not order.notes:
        return []
    if verses[1:]:
        verses = _with_gaps_filled(verses)
    stanzas = (_words(melody, order, reading) for reading in readings(melody, order, verses))
    return [stanza for stanza in stanzas if stanza]


def _with_gaps_filled(verses: list[Verse]) -> list[Verse]:
    """A few words that were set on a lower line, where the first verse has a gap for them, are part of it."""
    first, others = verses[0], []
    for verse in verses[1:]:
        gap = bisect_left(first.lines, verse.lines[0])
        fits = 0 < gap < len(first.lines) and verse.lines[-1] < first.lines[gap] and verse.part == first.part
        if fits and _FEWEST_SYLLABLES <= len(verse.lines) < _LEAST_SHARE * len(first.lines):
            first = first._replace(
                lines=[*first.lines[:gap], *verse.lines, *first.lines[gap:]],
                texts=[*first.texts[:gap], *verse.texts, *first.texts[gap:]],
            )
        else:
            others.append(verse)
    return [first, *others]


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
    if last_way[-1] not in earlier_way and not texts[last_way[-1]] and texts[earlier_way[-1]]:
        # A last ending without words has those of the first, for as many notes as it has.
        ending = earlier_way[-1]
        spare = notes_in(melody, ending)[len(notes_in(melody, last_way[-1])) :]
        last_way[-1] = Span(ending.start, melody.onset[spare[0]] if spare else ending.end)
        counts[last_way[-1]], texts[last_way[-1]] = counts[ending], texts[ending]
    passes = Counter(last_way)
    longest = max(max(own) for own in counts.values())
    telling = [
        each for each in passes if max(counts[each]) >= min(max(_FEWEST_SYLLABLES, longest / 5), longest)
    ]
    once = [len(texts[each]) for each in telling if passes[each] == 1]
    count = max(once) if once else min((len(texts[each]) for each in telling), default=1)
    # With more texts than the repeats have room for, the rest of the song is a refrain, and shows nothing.
    crowded = [len(texts[each]) for each in telling if len(texts[each]) > passes[each] * count]
    count = max(count, *crowded, _highest_number(verses), 1)
    found = []
    for number in range(count):
        way = last_way if number == count - 1 else earlier_way
        found.append(_reading(way, texts, number, count))
    # A verse with only a few words of its own, such as a variant, is not lost.
    read = {verse.track for reading in found for _, verse in reading if verse}
    scraps = [n for n, verse in enumerate(verses) if verse.track not in read]
    return found + [
        [(stretch, verses[n]) for stretch in last_way]
        for n in scraps
        if sum(own[n] for own in counts.values()) >= _FEWEST_SYLLABLES
    ]


def _reading(way: list[Span], texts: dict[Span, list[Verse]], number: int, count: int) -> Reading:
    passes = Counter(way)
    turns: Counter[Span] = Counter()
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
        elif len(own) < count and reading and reading[-1][0].end < stretch.start and passes[stretch] == 1:
            verse = own[-1] if own else None  # a last ending, whose words stand in whichever line
        else:
            verse = own[number] if number < len(own) else None
        reading.append((stretch, verse))
        turns[stretch] += 1
    return reading


def _stretches(passages: list[Span], cuts: list[int]) -> list[Span]:
    """The passages, cut wherever any starts or ends, so that two stretches are the same or apart."""
    inside = (cuts[bisect_left(cuts, start) : bisect_right(cuts, end)] for start, end in passages)
    return [Span(*pair) for own in inside for pair in pairwise(own)]


def _within(melody: Melody, verse: Verse, stretch: Span) -> slice:
    time = melody.score.times.__getitem__
    return slice(
        bisect_left(verse.lines, stretch.start, key=time), bisect_left(verse.lines, stretch.end, key=time)
    )


def _is_sung(text: str) -> bool:
    return any(map(str.isalpha, text))


def _highest_number(verses: list[Verse]) -> int:
    """How many verses open with a number of their own: `1. The`, `2. And`.

    None do if the next number comes later in the music, which is then written out for the whole poem.
    """
    count = len({match[1] for verse in verses if (match := re.match(r"([0-9]+)[.)]", verse.texts[0]))})
    following = (f"{count + 1}.", f"{count + 1})")
    goes_on = count > 1 and any(text.startswith(following) for text in verses[0].texts[1:])
    return 0 if goes_on else count


def _syllables(melody: Melody, reading: Reading) -> Iterator[tuple[Verse, int, int]]:
    """Each syllable's verse, its number there, and the tick at which it is sung."""
    times = melody.score.times
    clock = 0
    upbeats: dict[int, int] = {}
    for number, (stretch, verse) in enumerate(reading):
        before = reading[number - 1][1] if number else None
        following = reading[number + 1] if number + 1 < len(reading) else None
        taken = _taken(melody, stretch, verse, before, following) if verse else []
        for own, within, shift in taken:
            stop = min(within.stop, upbeats.get(own.track, within.stop))
            for syllable in range(within.start, stop if stop > within.start else within.stop):
                yield own, syllable, clock + times[own.lines[syllable]] - stretch.start + shift
        # An upbeat that was sung before the repeat is not sung again after it.
        upbeats = {own.track: within.start for own, within, _ in taken[-1:] if own is not verse}
        clock += stretch.end - stretch.start


def _taken(
    melody: Melody,
    stretch: Span,
    verse: Verse,
    before: Verse | None,
    following: tuple[Span, Verse | None] | None,
) -> list[tuple[Verse, slice, int]]:
    """A stretch's syllables, with other text lines' at its edges, and the ticks by which each run moves."""
    times, own = melody.score.times, _within(melody, verse, stretch)
    taken = [(verse, own, 0)]
    if own.start == own.stop or (
        before in (None, verse) and (not following or following[1] in (None, verse))
    ):
        return taken
    first, last = times[verse.lines[own.start]], times[verse.lines[own.stop - 1]]
    if before and before is not verse:
        # The text line before runs on into a second ending, or has the opening words for both.
        taken.insert(0, (before, _within(melody, before, Span(stretch.start, first)), 0))
        shared = _within(melody, before, Span(last + 1, stretch.end))
        if shared.stop - shared.start >= _FEWEST_SYLLABLES:
            return [*taken, (before, shared, 0)]
    target, other = following or (stretch, None)
    if other and other is not verse and target.start < stretch.end:
        # The next text line's upbeat stands before the repeat sign, or else under the song's first upbeat.
        upbeat, shift = _within(melody, other, Span(last + 1, stretch.end)), 0
        opening = _within(melody, other, Span(0, target.start))
        if upbeat.start == upbeat.stop and 0 < opening.stop < _FEWEST_SYLLABLES:
            shift = stretch.end - target.start
            upbeat = opening if times[other.lines[0]] + shift > last else upbeat
        if _is_upbeat(other, upbeat, _within(melody, other, target)):
            taken.append((other, upbeat, shift))
    return taken


def _is_upbeat(verse: Verse, upbeat: slice, strain: slice) -> bool:
    """As against the text line's own last syllables, on notes that the other sings as a melisma."""
    texts = verse.texts[upbeat]
    if not texts or texts[0].startswith("-") or not (texts[-1][-1].isalpha() or texts[-1].endswith("-")):
        return False
    return upbeat.stop <= strain.start or upbeat.start >= strain.stop or texts[0][0].isupper()


def _words(melody: Melody, order: SungOrder, reading: Reading) -> Stanza:
    """The syllables are joined afresh, since a word may run on into an ending."""
    syllables: list[tuple[Verse, int, int]] = []
    texts: list[str] = []
    for verse, number, time in _syllables(melody, reading):
        text, line = verse.texts[number], verse.lines[number]
        is_open = bool(texts) and texts[-1].endswith("-")
        is_seam = bool(texts) and (
            syllables[-1][0] is not verse or verse.lines[number - 1] != syllables[-1][1]
        )
        # Editors repeat a word's hyphen in an ending, as `- re`, or leave it out.
        if is_open and (is_seam or text.lstrip("-").startswith(" ")):
            text = "-" + text.lstrip("- ")
        elif is_seam and text.startswith("-") and any("-" in each[-1:] for each in texts[-8:]):
            continue  # the rest of a word that the jump has left behind
        texts.append(text)
        place = bisect_right(order.onset, time) - 1
        syllables.append((verse, line, max(place, syllables[-1][2] if syllables else 0)))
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
