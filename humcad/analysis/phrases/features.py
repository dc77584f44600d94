"""The features of a trigram, after van Kranenburg and Karsdorp (2014), section 4.

A feature that the piece cannot give, such as beat strength without a meter, is None. The item of a pitch
trigram takes its beat strength and stress from its first note, its rest from its last, and lasts as long as
all its notes.
"""

from collections.abc import Mapping, Sequence

from humcad.analysis.lyrics.syllables import sung_by_line
from humcad.analysis.phrases.sung import SungVerse
from humcad.analysis.phrases.trigrams import TrigramItem, degree_names
from humcad.score.melody import Melody, note_at

Value = int | float | str | None
Table = Mapping[str, Sequence[Value]]

# Intervals are counted in scale steps.
LARGE = 4
SMALL = 2


def _each(name: str) -> tuple[str, ...]:
    return f"{name}1", f"{name}2", f"{name}3"


_SHORT_LONG = ("shortlong1", "shortlong2")
GROUPS = {
    "pitch": (*_each("degree"), "range", "contrast"),
    "contour": ("leap", "up1", "up2", "up", "down1", "down2", "down", "largesmall", "turn"),
    "rhythmic": (*_each("strength"), "minstrength", *_each("rest"), *_SHORT_LONG, "meter"),
    "textual": (*_each("rhyme"), *_each("stress"), *_each("distance")),
    "narmour": (*_each("strength"), *_each("rest"), *_SHORT_LONG, "largesmall", "turn"),
    "contextual": ("rest3", *_each("distance")),
    "rest": _each("rest"),
}
NAMES = tuple(dict.fromkeys(name for names in GROUPS.values() for name in names))


def features_of(
    melody: Melody,
    items: list[TrigramItem],
    verses: Sequence[SungVerse],
    degrees: Sequence[Sequence[str]] = (),
) -> dict[str, Sequence[Value]]:
    """Each feature's value for each trigram, in the order of NAMES. The first verse gives the text.

    `degrees` has each trigram's three scale degrees, where they are not to be worked out.
    """
    if not degrees:
        names = degree_names(melody, items)
        degrees = list(zip(names, names[1:], names[2:], strict=False))
    table = {**_pitch(melody, items, degrees), **_rhythm(melody, items), **_text(melody, items, verses)}
    return {name: table[name] for name in NAMES}


def _by_item(name: str, values: Sequence[Value]) -> Table:
    return dict(zip(_each(name), (values[:-2], values[1:-1], values[2:]), strict=True))


def _pitch(melody: Melody, items: list[TrigramItem], degrees: Sequence[Sequence[str]]) -> Table:
    midi = [melody.midi[first] for first, _ in items]
    steps = [melody.step[first] for first, _ in items]
    moves = [(b - a, c - b) for a, b, c in zip(midi, midi[1:], midi[2:], strict=False)]
    spans = [(b - a, c - b) for a, b, c in zip(steps, steps[1:], steps[2:], strict=False)]
    return {
        **{name: [trigram[n] for trigram in degrees] for n, name in enumerate(_each("degree"))},
        "range": [max(abs(a), abs(b), abs(a + b)) for a, b in spans],
        "contrast": [not int(a[0]) % 2 == int(b[0]) % 2 == int(c[0]) % 2 for a, b, c in degrees],
        "leap": [abs(a) > 1 or abs(b) > 1 for a, b in spans],
        "up1": [a > 0 for a, _ in moves],
        "up2": [b > 0 for _, b in moves],
        "up": [a > 0 < b for a, b in moves],
        "down1": [a < 0 for a, _ in moves],
        "down2": [b < 0 for _, b in moves],
        "down": [a < 0 > b for a, b in moves],
        "largesmall": [abs(a) >= LARGE and abs(b) <= SMALL for a, b in spans],
        "turn": [a * b <= 0 and a != b for a, b in moves],
    }


def _rhythm(melody: Melody, items: list[TrigramItem]) -> Table:
    score, onset, end = melody.score, melody.onset, melody.end
    strengths = [score.beat_strength(onset[first]) for first, _ in items]
    meters = [score.bar_at(onset[first]).meter for first, _ in items[:-2]]
    lengths = [sum(end[first : last + 1]) - sum(onset[first : last + 1]) for first, last in items]
    longer = [b > a for a, b in zip(lengths, lengths[1:], strict=False)]
    return {
        **_by_item("strength", strengths),
        "minstrength": [
            min(a, b, c) if a and b and c else None
            for a, b, c in zip(strengths, strengths[1:], strengths[2:], strict=False)
        ],
        **_by_item("rest", [last + 1 == len(onset) or end[last] < onset[last + 1] for _, last in items]),
        "shortlong1": longer[:-1],
        "shortlong2": longer[1:],
        "meter": [meter and meter.name for meter in meters],
    }


def _text(melody: Melody, items: list[TrigramItem], verses: Sequence[SungVerse]) -> Table:
    rhymes: set[int] = set()
    stressed: set[int] = set()
    for verse in verses[:1]:
        rhymes = {note_at(melody, line) for line in verse.rhymes()}
        syllables = sung_by_line(verse.words, verse.language) if verse.language else {}
        stressed = {note_at(melody, line) for line, syllable in syllables.items() if syllable.stressed}
    rhyming, distances = [], []
    latest = 0
    for first, last in items:
        rhyming.append(not rhymes.isdisjoint(range(first, last + 1)))
        latest = last if rhyming[-1] else latest
        distances.append(last - latest)
    return {
        **_by_item("rhyme", rhyming),
        **_by_item("stress", [first in stressed for first, _ in items]),
        **_by_item("distance", distances),
    }


def format_tokens(table: Table) -> list[str]:
    """A `**cadfeat` token for each trigram.

    >>> format_tokens({"range": [4], "leap": [True], "strength1": [0.25], "meter": [None]})
    ['range=4 leap=1 strength1=0.25 meter=none']
    """
    columns = []
    for name, values in table.items():
        written = {value: f"{name}={_format_value(value)}" for value in set(values)}
        columns.append(map(written.__getitem__, values))
    return list(map(" ".join, zip(*columns, strict=True)))


def _format_value(value: Value) -> str:
    if isinstance(value, float):
        return f"{value:g}"
    return "none" if value is None else value if isinstance(value, str) else str(int(value))
