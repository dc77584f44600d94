"""Trigrams of notes, or of pitches, in which a repeated pitch is one item.

After van Kranenburg and Karsdorp (2014), section 3. Trigram `n` is made of items `n` to `n + 2`.
"""

from typing import NamedTuple

from humcad.score.melody import Melody


class TrigramItem(NamedTuple):
    """The first and last melody note of a trigram's item; they differ only for a repeated pitch."""

    first: int
    last: int


def read_items(melody: Melody, by_pitch: bool = False) -> list[TrigramItem]:
    items: list[TrigramItem] = []
    for note, midi in enumerate(melody.midi):
        if by_pitch and items and midi == melody.midi[note - 1]:
            items[-1] = TrigramItem(items[-1].first, note)
        else:
            items.append(TrigramItem(note, note))
    return items


def degree_names(melody: Melody, items: list[TrigramItem]) -> list[str]:
    return [melody.key[first].degree_name(melody.fifths[first]) for first, _ in items]


def trigram_tokens(melody: Melody, items: list[TrigramItem]) -> dict[int, str]:
    """Each trigram's scale degrees, by the melody note on which it ends."""
    names = degree_names(melody, items)
    return {items[n].last: " ".join(names[n - 2 : n + 1]) for n in range(2, len(items))}
