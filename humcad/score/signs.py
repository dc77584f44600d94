"""What is written on a note besides its pitch: articulations, ornaments, slurs, and its value as a symbol."""

from collections import Counter
from functools import lru_cache
from math import gcd
from typing import NamedTuple

from humcad.score.score import Score
from humcad.score.tokens import GRACE, read_value

ORNAMENTS = {
    "t": "trill",
    "T": "trill",
    "m": "upper mordent",
    "M": "upper mordent",
    "w": "lower mordent",
    "W": "lower mordent",
    "S": "turn",
    "$": "inverted turn",
    "O": "other ornament",
}
# Written on one note of a chord, these hold for all of it.
CHORD_SIGNS = {
    "'": "staccato",
    "`": "staccatissimo",
    "s": "staccatissimo",
    "~": "tenuto",
    "^": "accent",
    "^^": "strong accent",
    "z": "sforzando",
    ";": "fermata",
    "u": "down bow",
    "v": "up bow",
    "o": "harmonic",
    '"': "pizzicato",
    ",": "breath",
    ":": "arpeggiated",
    "H": "glissando",
}
_MOST_OPEN_SLURS = 8  # earlier ones were never closed


class Value(NamedTuple):
    """A note's symbol: crotchets before its dots, and 3 in a triplet, 5 in a quintuplet, else 0."""

    crotchets: float
    dots: int
    tuplet: int


def signs_of(score: Score, event: int) -> frozenset[str]:
    """The names, from ORNAMENTS and CHORD_SIGNS, of a note's signs."""
    events = score.events
    return _signs(events.text[event], score.piece.rows[events.line[event]][events.column[event]])


@lru_cache(maxsize=1 << 14)
def _signs(text: str, token: str) -> frozenset[str]:
    if "S" in text or "$" in text:
        # After a turn, the letter s only says that a neighbour is a semitone away.
        token = token.replace("s", "")
    own = [name for sign, name in ORNAMENTS.items() if sign in text]
    return frozenset(own + [name for sign, name in CHORD_SIGNS.items() if sign in token])


def written_value(score: Score, event: int) -> Value:
    events = score.events
    if events.flags[event] & GRACE:
        return value_of(*(read_value(events.text[event]) or (1, 2)))
    return value_of(events.duration[event], score.resolution)


@lru_cache(maxsize=4096)
def value_of(top: int, bottom: int) -> Value:
    """
    >>> value_of(3, 2), value_of(1, 3)
    (Value(crotchets=1.0, dots=1, tuplet=0), Value(crotchets=0.5, dots=0, tuplet=3))
    """
    common = gcd(top, bottom)
    top, bottom = top // common, bottom // common
    tuplet = bottom // (bottom & -bottom)
    crotchets = top * tuplet / (bottom << tuplet.bit_length() - 1)
    odd = top // (top & -top)
    dots = odd.bit_length() - 1 if not odd & (odd + 1) else 0
    return Value(crotchets / (2 - 0.5**dots), dots, tuplet if tuplet > 1 else 0)


def slurs(score: Score) -> list[tuple[int, int]]:
    """The first and last event of each slur. It may end in another voice of its staff."""
    events = score.events
    found = []
    opened: dict[int, list[int]] = {}
    for event, text in enumerate(events.text):
        if "(" not in text and ")" not in text:
            continue
        waiting = opened.setdefault(events.part[event], [])
        counts = Counter(text)
        for _ in range(counts[")"]):
            earlier = [each for each in waiting if events.line[each] < events.line[event]]
            own = [each for each in earlier if events.layer[each] == events.layer[event]]
            if earlier:
                found.append(((own or earlier)[-1], event))
                waiting.remove(found[-1][0])
        waiting += [event] * counts["("]
        del waiting[:-_MOST_OPEN_SLURS]
    return sorted(found)
