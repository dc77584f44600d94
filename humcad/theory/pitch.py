"""Spelt pitch.

A `step` counts staff positions: 28 is middle C, 29 the D above. `alter` is +1 for each sharp.
`fifths` places a spelt pitch class on the line of fifths: F is -1, C 0, G 1, F sharp 6, B flat -2.
"""

LETTERS = "CDEFGAB"
SEMITONES = (0, 2, 4, 5, 7, 9, 11)
FIFTHS = (0, 2, 4, -1, 1, 3, 5)


def midi_number(step: int, alter: int) -> int:
    return 12 * (step // 7 + 1) + SEMITONES[step % 7] + alter


def to_fifths(step: int, alter: int) -> int:
    return FIFTHS[step % 7] + 7 * alter


def from_fifths(fifths: int) -> tuple[int, int]:
    """The letter (0 for C) and alteration of a place on the line of fifths."""
    return fifths * 4 % 7, (fifths + 1) // 7


def kern_pitch(step: int, alter: int) -> str:
    """
    >>> kern_pitch(28, 0), kern_pitch(38, 1), kern_pitch(20, -1)
    ('c', 'ff#', 'BB-')
    """
    octave, letter = divmod(step, 7)
    name = LETTERS[letter].lower() * (octave - 3) if octave > 3 else LETTERS[letter] * (4 - octave)
    return name + "#" * alter + "-" * -alter


def pitch_class_name(fifths: int, flat: str = "-") -> str:
    """
    >>> pitch_class_name(-2), pitch_class_name(6), pitch_class_name(-3, flat="b")
    ('B-', 'F#', 'Eb')
    """
    letter, alter = from_fifths(fifths)
    return LETTERS[letter] + "#" * alter + flat * -alter
