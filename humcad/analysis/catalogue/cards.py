"""What a song's card in the catalogue says, and the order of the cards, after Krohn.

Cadence tones are written as in the Hungarian catalogues: the final is 1, the notes above it 2, 3 and so on,
and the notes below it VII, VI, V. Accidentals count from the major scale on the final.
"""

from typing import NamedTuple

from humcad.analysis.phrases.verse_lines import VerseLines
from humcad.score.melody import Melody
from humcad.theory.pitch import SEMITONES, pitch_class_name

_BELOW = ("I", "II", "III", "IV", "V", "VI", "VII")
INCIPIT_NOTES = 10


class Tone(NamedTuple):
    """Staff steps and semitones above the final."""

    steps: int
    semitones: int

    @property
    def name(self) -> str:
        """
        >>> [Tone(*tone).name for tone in [(0, 0), (2, 3), (7, 12), (-1, -2), (-3, -5), (-10, -17)]]
        ['1', 'b3', '8', 'bVII', 'V', 'V,']
        """
        octave, degree = divmod(self.steps, 7)
        alter = self.semitones - 12 * octave - SEMITONES[degree]
        number = str(self.steps + 1) if octave >= 0 else _BELOW[degree] + "," * (-1 - octave)
        return "#" * alter + "b" * -alter + number


class Cadences(NamedTuple):
    """A tone for each phrase, the middle cadence, and the final as a pitch such as `Eb4`."""

    tones: list[Tone]
    main: Tone | None
    final: str

    @property
    def order(self) -> tuple[int, list[Tone]]:
        """By the number of phrases, then by each cadence tone in turn, from low to high."""
        return len(self.tones), self.tones


def read_cadences(song: VerseLines) -> Cadences:
    if not song.lines:
        return Cadences([], None, "")
    melody, final = song.melody, song.order.notes[-1]
    tones = [_tone(melody, line.notes[-1], final) for line in song.lines]
    name = pitch_class_name(melody.fifths[final], flat="b") + str(melody.step[final] // 7)
    return Cadences(tones, tones[_middle(song)] if len(tones) > 1 else None, name)


def ambitus(song: VerseLines) -> list[Tone]:
    """The lowest note and the highest."""
    melody, notes = song.melody, song.order.notes
    return [
        _tone(melody, extreme(notes, key=melody.midi.__getitem__), notes[-1])
        for extreme in (min, max)
        if notes
    ]


def degrees(melody: Melody, notes: list[int]) -> list[str]:
    """Scale degrees as `cadence` writes them, which count from the tonic."""
    return [melody.key[note].degree_name(melody.fifths[note]) for note in notes]


def meters(melody: Melody) -> list[str]:
    """Each meter once, in order of appearance."""
    return list(dict.fromkeys(bar.meter.name for bar in melody.score.bars if bar.meter))


def _tone(melody: Melody, note: int, final: int) -> Tone:
    return Tone(melody.step[note] - melody.step[final], melody.midi[note] - melody.midi[final])


def _middle(song: VerseLines) -> int:
    """The line that closes the first half. Of an odd number, the one that halves the time better."""
    order, lines = song.order, song.lines
    whole = order.onset[0] + order.end[-1]
    halves = (len(lines) // 2 - 1, (len(lines) - 1) // 2)
    return min(halves, key=lambda line: abs(2 * order.onset[lines[line].places.stop] - whole))
