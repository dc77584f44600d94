"""What a song's card in the catalogue says, and the order of the cards, after Krohn.

Cadence tones are written as in the Hungarian catalogues: the final is 1, the notes above it 2, 3 and so on,
and the notes below it VII, VI, V. Accidentals count from the major scale on the final.
"""

from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from humcad.analysis.lyrics.languages import language_of
from humcad.analysis.lyrics.words import read_words
from humcad.analysis.phrases.lines import phrase_end_lines
from humcad.score.melody import Melody, marked_phrase_ends, note_at
from humcad.score.verses import Verse
from humcad.theory.pitch import SEMITONES, pitch_class_name

_BELOW = ("I", "II", "III", "IV", "V", "VI", "VII")
_NO_LETTER = "."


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


def given_ends(melody: Melody) -> tuple[list[int], str] | None:
    """The phrase ends in the rightmost `**cadence`, else at `}`, and which it was. The last note is one."""
    score = melody.score
    if not melody.line:
        return None
    track = score.analysis("cadence", melody.part)
    ends = [] if track is None else [note_at(melody, line) for line, _ in score.piece.tokens(track)]
    source = "spine" if ends else "marks"
    ends = ends or marked_phrase_ends(melody)
    return (sorted({*ends, len(melody.line) - 1}), source) if ends else None


def read_cadences(melody: Melody, ends: Sequence[int]) -> Cadences:
    if not ends:
        return Cadences([], None, "")
    tones = [Tone(melody.step[end] - melody.step[-1], melody.midi[end] - melody.midi[-1]) for end in ends]
    final = pitch_class_name(melody.fifths[-1], flat="b") + str(melody.step[-1] // 7)
    main = tones[_middle(melody, ends)] if len(ends) > 1 else None
    return Cadences(tones, main, final)


def _middle(melody: Melody, ends: Sequence[int]) -> int:
    """The phrase that closes the first half. Of an odd number, the one that halves the time better."""
    whole = melody.onset[0] + melody.end[-1]
    halves = (len(ends) // 2 - 1, (len(ends) - 1) // 2)
    return min(halves, key=lambda phrase: abs(2 * melody.onset[ends[phrase] + 1] - whole))


def read_lines(melody: Melody, ends: Sequence[int], language: str | None) -> tuple[list[int], list[str]]:
    """The syllables and rhyme of each line of the first verse. Syllables that share a note count as one."""
    score = melody.score
    verses = ((verse, read_words(verse)) for verse in score.verses if verse.part == melody.part)
    verse, words = next((pair for pair in verses if pair[1]), (None, []))
    if verse is None or not ends:
        return [], []
    sung = sorted(score.times[line] for line in {line for word in words for line in word.lines})
    stops = [bisect_left(sung, melody.onset[end + 1]) for end in ends[:-1]] + [len(sung)]
    letters = _given_scheme(melody, ends, verse)
    if not any(letters):
        from humcad.analysis.lyrics.schemes import scheme_letters

        code = language_of(score, verse, language, words)
        letters = scheme_letters(words, phrase_end_lines(melody, ends, words), code)
    scheme = [letter or _NO_LETTER for letter in letters] if any(letters) else []
    return [stop - start for start, stop in zip([0, *stops], stops, strict=False)], scheme


def _given_scheme(melody: Melody, ends: Sequence[int], verse: Verse) -> list[str]:
    """The last letter that the verse's rightmost `**scheme` has in each phrase."""
    piece = melody.score.piece
    beside = melody.score.verse_analyses(verse)
    tracks = [track for track in beside if piece.names[track] in ("scheme", "cdata-scheme")]
    letters = [""] * len(ends)
    for line, letter in piece.tokens(tracks[-1]) if tracks else ():
        letters[bisect_left(ends, note_at(melody, line))] = letter
    return letters
