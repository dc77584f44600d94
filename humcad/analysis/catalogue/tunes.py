"""What the search for like songs keeps of each song, and a collection of them as flat arrays.

Nothing here changes when a song is transposed, or its note values are doubled with the meter.
"""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from humcad.analysis.phrases.verse_lines import VerseLines
from humcad.models.arrays import Integers
from humcad.theory.pitch import from_fifths, midi_number

MOST_NOTES = 500  # a longer melody is compared by its opening
_MOST_SUNG = 1200  # notes in which repeats are looked for
_MOST_LETTERS = 400
_OPENING, _SHORTEST_STRAIN, _LONGEST_ENDING = 4, 12, 10  # in notes
_WEIGHT_CLASSES = {1.0: 0, 0.5: 1, 0.25: 2, None: 4}
_WEAK = 3


class Tune(NamedTuple):
    """One row of `notes` each for semitones and steps above the tonic, metric class and phrase ends.

    `lengths` is the time from each note to the next, in units of the median. `words` are the letters of the
    first stanza.
    """

    notes: NDArray[np.int16]
    lengths: NDArray[np.float32]
    words: str = ""

    @property
    def identity(self) -> bytes:
        """The same for copies, whatever their keys, meters, phrases and words."""
        return (self.notes[0] - self.notes[0, :1]).tobytes() + self.lengths[:-1].tobytes()


def read_tune(song: VerseLines, with_words: bool = False) -> Tune:
    """The tune as it is sung, but with each strain once, so that it is no matter how repeats are written."""
    sung = range(min(len(song.order.notes), _MOST_SUNG))
    pitches = [song.melody.midi[song.order.notes[place]] for place in sung]
    tune = tune_at(song, without_repeats(list(zip(pitches, _ticks(song, sung), strict=True)))[:MOST_NOTES])
    if not with_words or not song.stanzas:
        return tune
    words = " ".join(sung.word.text for line in song.lines for sung in line.words)
    return tune._replace(words=words[:_MOST_LETTERS])


def tune_at(song: VerseLines, places: Sequence[int]) -> Tune:
    """These places of the sung order. The tonic is in the octave nearest to the middle of the melody."""
    if not places:
        return Tune(np.zeros((4, 0), np.int16), np.zeros(0, np.float32))
    melody, notes = song.melody, [song.order.notes[place] for place in places]
    steps = [melody.step[note] for note in notes]
    tonic_step, alter = from_fifths(melody.key[0].tonic)
    tonic_step += (sorted(steps)[len(steps) // 2] - tonic_step + 2) // 7 * 7
    tonic_midi = midi_number(tonic_step, alter)
    ends = {*song.sung_ends, places[-1]}
    rows = [
        [melody.midi[note] - tonic_midi for note in notes],
        [step - tonic_step for step in steps],
        [_WEIGHT_CLASSES.get(melody.score.beat_strength(melody.onset[note]), _WEAK) for note in notes],
        [place in ends for place in places],
    ]
    ticks = _ticks(song, places)
    median = sorted(ticks)[len(ticks) // 2]
    return Tune(np.array(rows, np.int16), np.array([length / median for length in ticks], np.float32))


def _ticks(song: VerseLines, places: Sequence[int]) -> list[int]:
    onsets = [*song.order.onset, *song.order.end[-1:]]
    return [max(onsets[place + 1] - onsets[place], 1) for place in places]


def without_repeats(notes: Sequence[Hashable]) -> list[int]:
    """The places that are left when each strain that is at once played again loses its first statement.

    The two statements may have different endings.

    >>> tune = "abcdefghijk1" "abcdefghijk2" "xyz"
    >>> "".join(tune[place] for place in without_repeats(tune))
    'abcdefghijk2xyz'
    """
    seen: dict[tuple[Hashable, ...], list[int]] = {}
    kept: list[int] = []
    since = 0
    for place in range(len(notes)):
        earlier = seen.setdefault(tuple(notes[place : place + _OPENING]), [])
        for start in earlier:
            size = place - start
            same = size - min(size // 4, _LONGEST_ENDING)
            is_strain = size >= _SHORTEST_STRAIN or 2 * size == len(notes)
            if start >= since and is_strain and notes[start : start + same] == notes[place : place + same]:
                del kept[-size:]
                since = place
                break
        earlier.append(place)
        kept.append(place)
    # A strain with a repeat inside it is found only once that is gone.
    return kept if len(kept) == len(notes) else [kept[n] for n in without_repeats([notes[n] for n in kept])]


class Collection:
    """Tunes end to end, with one entry for each note in every array but `sizes` and `starts`."""

    def __init__(self, tunes: Sequence[Tune]) -> None:
        self.tunes = tunes
        self.sizes: Integers = np.array([len(tune.lengths) for tune in tunes])
        self.starts: Integers = np.cumsum(self.sizes) - self.sizes
        self.song: Integers = np.repeat(np.arange(len(tunes)), self.sizes)
        self.place: Integers = np.arange(len(self.song)) - self.starts[self.song]
        self.pitch, self.step, self.metric, self.closes = np.hstack([tune.notes for tune in tunes]).astype(
            int
        )
        self.length = np.concatenate([tune.lengths for tune in tunes])
        self.leap: Integers = self.step - self.before(self.step)
        # Sixths of a doubling, so that no common ratio of note values lies on the edge of a class.
        self.log_length: Integers = np.rint(6 * np.log2(self.length)).astype(int)
        self.slowing: Integers = np.clip((self.log_length - self.before(self.log_length) + 3) // 6, -2, 2)
        phrase_ends = np.flatnonzero(self.closes)
        phrase = np.cumsum(self.closes) - self.closes
        self.to_cadence: Integers = phrase_ends[phrase] - np.arange(len(phrase))
        self.in_phrase: Integers = np.arange(len(phrase)) - np.append(0, phrase_ends + 1)[phrase]
        self.phrase: Integers = phrase - phrase[self.starts[self.song]]

    def before(self, values: Integers) -> Integers:
        """The value on the note before; a song's first note has its own."""
        return np.where(self.place > 0, np.roll(values, 1), values)
