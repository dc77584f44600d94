"""The line ends that the phrase model gives a song as it is sung.

Where the voices repeat words, a breath is no line end, so the poem is divided as a whole: by the model's
odds, by its capitals, and so that its lines tend to one length.
"""

from collections.abc import Sequence
from math import inf, log

from humcad.analysis.lyrics.sung_text import Stanza, read_stanzas
from humcad.analysis.phrases.detect import Model, Phrases, find_phrases
from humcad.analysis.phrases.poem import first_statements, repeats_words
from humcad.score.melody import Melody
from humcad.score.monophony import is_melody
from humcad.score.sung_order import SungOrder, sung_order

W = dict(odds=0.6, cap=2.5, nocap=-1.0, bias=0.0, near=1.5, far=4.0, short=2.0, stop=0.5, clip=5.0, again=0.0)
_USUAL_LENGTHS = range(5, 13)
_LONGEST_LINE = 24  # words


def find_line_ends(
    melodies: Sequence[Melody],
    model: "Model | None" = None,
    language: str | None = None,
    threshold: float | None = None,
    count: int | None = None,
) -> list[Phrases]:
    """As `find_phrases`. A `threshold` or a `count` asks for the model's own ends."""
    poems = (
        {}
        if threshold is not None or count
        else {n: own for n, melody in enumerate(melodies) if (own := _poem_of(melody))}
    )
    others = [melody for number, melody in enumerate(melodies) if number not in poems]
    plain = iter(find_phrases(others, model, language, threshold, count))
    every_note = iter(find_phrases([melodies[number] for number in poems], model, language, 0.0))
    return [
        _closing_on_final(
            melody, _divided(next(every_note), *poems[number]) if number in poems else next(plain)
        )
        for number, melody in enumerate(melodies)
    ]


def _poem_of(melody: Melody) -> tuple[SungOrder, Stanza] | None:
    if not melody.score.verses or is_melody(melody.score):
        return None
    order = sung_order(melody)
    stanzas = read_stanzas(melody, order)
    return (order, stanzas[0]) if repeats_words(melody, len(stanzas)) else None


def _closing_on_final(melody: Melody, phrases: Phrases) -> Phrases:
    if not melody.line or melody.score.performance == [(0, melody.score.end)]:
        return phrases
    notes = sung_order(melody).notes
    last = max(notes)
    kept = {end: chance for end, chance in zip(*phrases[:2], strict=True) if end <= last} | {notes[-1]: 1.0}
    return Phrases(sorted(kept), [kept[end] for end in sorted(kept)], phrases.verses)


def _divided(phrases: Phrases, order: SungOrder, stanza: Stanza) -> Phrases:
    """A line ends wherever the last word of one of the poem's lines is sung."""
    chance = dict(zip(*phrases[:2], strict=True))
    origins = first_statements(stanza)
    stops = [sung.places[0] for sung in stanza[1:]] + [len(order.notes)]
    closing: dict[int | None, list[int]] = {}
    for sung, origin, stop in zip(stanza, origins, stops, strict=True):
        notes = order.notes[sung.places[-1] : stop]
        likeliest = max((chance.get(note, 0.0) for note in notes), default=0.0)
        closing.setdefault(origin, []).extend(
            [note for note in notes if 2 * chance.get(note, 0.0) >= likeliest][-1:]
        )
    poem = [number for number, origin in enumerate(origins) if origin == number]
    odds = [[_log_odds(chance.get(note, 0.0)) for note in closing[word]] for word in poem]
    words = [stanza[word] for word in poem]
    lasts = _last_words(_merits(words, odds), _syllable_counts(words))
    ends = sorted({note for last in lasts for note in closing[poem[last]]} | {order.notes[-1]})
    return Phrases(ends, [chance.get(note, 0.0) for note in ends], phrases.verses)


def _log_odds(chance: float) -> float:
    return max(-W["clip"], min(W["clip"], log((chance + 1e-6) / (1 - chance + 1e-6))))


def _merits(words: Stanza, odds: list[list[float]]) -> list[float]:
    """What speaks for a line's end after each word. One that shares a note with the next ends none."""
    capitals = [sung.word.written.lstrip("[(\"'«“‘¿¡")[:1].isupper() for sung in words]
    # German nouns have capitals too, and some texts have none.
    trust = 0.0 if not any(capitals[1:]) else min(1.0, len(words) / (4 * sum(capitals))) ** 4
    merits = [
        W["odds"] * (sum(own) / len(own))
        + W["bias"]
        + W["stop"] * (not sung.word.written[-1].isalpha())
        + (trust * W["cap"] if is_capital else W["nocap"] * any(capitals[1:]))
        if own
        else -inf
        for sung, own, is_capital in zip(words, odds, capitals[1:], strict=False)
    ]
    return [*merits, 0.0]


def _syllable_counts(words: Stanza) -> list[int]:
    """From the start to the end of each word. Syllables that share a note count as one."""
    counts, total, latest = [], 0, -1
    for sung in words:
        total += len(set(sung.places) - {latest})
        latest = sung.places[-1]
        counts.append(total)
    return counts


def _last_words(merits: list[float], counts: list[int]) -> list[int]:
    return max((_division(merits, [0, *counts], usual) for usual in _USUAL_LENGTHS), key=lambda own: own[0])[
        1
    ]


def _division(merits: list[float], counts: list[int], usual: int) -> tuple[float, list[int]]:
    """The best division where lines usually have so many syllables, or one more for a feminine ending."""
    best = [(0.0, 0)]
    for stop, merit in enumerate(merits, 1):
        starts = range(max(stop - _LONGEST_LINE, 0), stop)
        total, start = max(
            (best[start][0] - _oddness(counts[stop] - counts[start], usual), start) for start in starts
        )
        best.append((total + merit, start))
    lasts = []
    stop = len(merits)
    while stop:
        lasts.append(stop - 1)
        stop = best[stop][1]
    return best[-1][0], lasts[::-1]


def _oddness(length: int, usual: int) -> float:
    away = max(usual - length, length - usual - 1, 0)
    if away < 2:
        return away * W["near"]
    return W["far"] + W["short"] * (length < 5) + max(length - 13, 0)
