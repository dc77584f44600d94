"""Melodies as the network reads them: once with each verse, and a long one in overlapping windows."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from humcad.analysis.phrases.cues import Column, NoteCues, read_note_cues
from humcad.analysis.phrases.lyric_cues import LyricCues, read_lyric_cues
from humcad.analysis.phrases.network import Network
from humcad.analysis.phrases.sequences import Songs
from humcad.analysis.phrases.stages import sigmoid
from humcad.analysis.phrases.strains import divided_alike
from humcad.analysis.phrases.sung import SungVerse
from humcad.models.arrays import Floats, changes
from humcad.score.melody import Melody

# The notes in a window, for training and for an LSTM. Convolutions answer for a melody whole, up to a limit,
# since they take the start of a window for the start of a phrase.
WINDOW, _WHOLE = 400, 20_000
_MARGIN = 50
_NOTES_AT_ONCE = 6000


class Readings(NamedTuple):
    """Each reading has its melody's number, its first entry in `notes`, and so many entries of `lyrics`."""

    notes: NoteCues
    lyrics: LyricCues
    melody: Column
    firsts: Column
    lengths: Column

    @property
    def is_first_verse(self) -> Column:
        return changes(self.melody)


class Windows(NamedTuple):
    """Stretches of readings: where each starts in the lyrics and in the notes, and its length."""

    reading: Column
    in_lyrics: Column
    in_notes: Column
    lengths: Column


class Batch(NamedTuple):
    """`note` is each entry's place among all the notes."""

    notes: NoteCues
    lyrics: LyricCues
    lengths: Column
    note: Column


def read(melodies: Sequence[Melody], verses: Sequence[Sequence[SungVerse]]) -> Readings:
    """No melody may be empty."""
    pairs = [(number, verse) for number, sung in enumerate(verses) for verse in sung or [None]]  # type: ignore[list-item]
    lengths = np.array([len(melody.line) for melody in melodies])
    melody = np.array([number for number, _ in pairs])
    lyrics = read_lyric_cues([(melodies[number], verse) for number, verse in pairs])
    return Readings(
        read_note_cues(melodies), lyrics, melody, (lengths.cumsum() - lengths)[melody], lengths[melody]
    )


def windows_of(readings: Readings, size: int = WINDOW) -> Windows:
    lengths = readings.lengths
    spare = np.maximum(lengths - size, 0)
    counts = 1 - (-spare // (size - 2 * _MARGIN))
    reading = np.arange(len(lengths)).repeat(counts)
    offsets = _ranges(counts * 0, counts) * spare[reading] // np.maximum(counts - 1, 1)[reading]
    starts = lengths.cumsum() - lengths
    return Windows(
        reading,
        starts[reading] + offsets,
        readings.firsts[reading] + offsets,
        lengths.clip(0, size)[reading],
    )


def batch_of(readings: Readings, windows: Windows, chosen: Column) -> Batch:
    lengths = windows.lengths[chosen]
    note, sung = _ranges(windows.in_notes[chosen], lengths), _ranges(windows.in_lyrics[chosen], lengths)
    return Batch(
        NoteCues(*(cue[note] for cue in readings.notes)),
        LyricCues(*(cue[sung] for cue in readings.lyrics)),
        lengths,
        note,
    )


def by_size(windows: Windows, order: Column, notes: int) -> Iterator[Column]:
    """The windows in this order, in runs of about so many notes."""
    run = (windows.lengths[order].cumsum() - 1) // notes
    return iter(np.split(order, np.flatnonzero(np.diff(run)) + 1))


def probabilities(network: Network, readings: Readings) -> Floats:
    """For each note, from the mean log-odds of the verses that sing it and the windows that see round it."""
    size = WINDOW if network.has_lstm else _WHOLE
    windows = windows_of(readings, size)
    total, weights = np.zeros((2, len(readings.notes.onset)))
    breaks = np.zeros(len(total), np.int64)
    for chosen in by_size(windows, windows.lengths.argsort(kind="stable"), _NOTES_AT_ONCE):
        notes, lyrics, lengths, note = batch_of(readings, windows, chosen)
        songs = Songs(lengths)
        weight = np.where(lyrics.sung > 0, 1.0, 0.01)
        if lengths[-1] == size:
            weight *= ((np.minimum(songs.note - songs.first, songs.last - songs.note) + 1) / _MARGIN) ** 4
        np.add.at(total, note, weight * network.odds(network.inputs(notes, lyrics, songs)))
        np.add.at(weights, note, weight)
        np.add.at(breaks, note, _word_breaks(lyrics, songs))
    songs = Songs(readings.lengths[readings.is_first_verse])
    return sigmoid(divided_alike(total / weights, readings.notes, songs, breaks))


def _word_breaks(lyrics: LyricCues, songs: Songs) -> Column:
    """What the words say of a break after each note, as one number that can be summed over verses."""
    signs = lyrics.ends_word, lyrics.punctuation > 0, songs.shift(lyrics.capital, 1, 0), lyrics.rhyme > 0
    places = [sign.astype(np.int64) << 12 * place for place, sign in enumerate(signs)]
    return np.add.reduce(places)


def _ranges(starts: Column, lengths: Column) -> Column:
    return np.arange(lengths.sum()) + (starts - lengths.cumsum() + lengths).repeat(lengths)
