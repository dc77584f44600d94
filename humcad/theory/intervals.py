"""Spelt intervals, as the staff steps and semitones from the lower note to the upper.

An interval's quality depends only on how far the upper note lies from the lower on the line of fifths.
"""

QUALITIES = {
    "perfect": range(-1, 2),
    "major": range(2, 6),
    "minor": range(-5, -1),
    "augmented": range(6, 13),
    "diminished": range(-12, -5),
}
# In fifths. The fourth is here too: it is dissonant only above the bass.
CONSONANCES = frozenset((0, 1, -1, 3, -3, 4, -4))
PERFECT_CONSONANCES = frozenset((0, 1))
_NUMBER_NAMES: tuple[str, ...] = (
    "unison",
    "second",
    "third",
    "fourth",
    "fifth",
    "sixth",
    "seventh",
    "octave",
)
_NUMBER_NAMES += ("ninth", "tenth", "eleventh", "twelfth", "thirteenth", "fourteenth", "fifteenth")


def interval_fifths(steps: int, semitones: int) -> int:
    """
    >>> interval_fifths(4, 7), interval_fifths(3, 6), interval_fifths(4, 6), interval_fifths(9, 15)
    (1, 6, -6, -3)
    """
    return 7 * semitones - 12 * steps


def has_quality(steps: int, semitones: int, quality: str) -> bool:
    """`quality` is one of QUALITIES, `consonant` or `dissonant`."""
    fifths = interval_fifths(steps, semitones)
    if quality in QUALITIES:
        return fifths in QUALITIES[quality]
    return (fifths in CONSONANCES) == (quality == "consonant")


def can_be_perfect(number: int) -> bool:
    """Unisons, fourths, fifths and their compounds are perfect; the others are major or minor."""
    return number % 7 in (1, 4, 5)


def number_name(number: int) -> str:
    """
    >>> number_name(1), number_name(8), number_name(10), number_name(22)
    ('unison', 'octave', 'tenth', '22nd')
    """
    if number <= len(_NUMBER_NAMES):
        return _NUMBER_NAMES[number - 1]
    return f"{number}{ {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10 * (number > 20), 'th') }"


def interval_name(steps: int, semitones: int) -> str:
    """
    >>> interval_name(2, 4), interval_name(4, 6), interval_name(7, 12)
    ('major third', 'diminished fifth', 'perfect octave')
    """
    fifths = interval_fifths(steps, semitones)
    doubly = "doubly augmented" if fifths > 0 else "doubly diminished"
    quality = next((name for name, places in QUALITIES.items() if fifths in places), doubly)
    return f"{quality} {number_name(steps + 1)}"
