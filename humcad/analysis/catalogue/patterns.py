"""Short patterns that songs share, as tf-idf cosines: quick enough to compare one song with all others."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from humcad.analysis.catalogue.tunes import Collection
from humcad.models.arrays import Integers

# The song and the code of each occurrence of a pattern.
Patterns = tuple[Integers, Integers]
_CODE_BITS = 36


def _runs(songs: Collection, chosen: NDArray[np.bool_] | None, size: int, *values: Integers) -> Patterns:
    """Every run of `size` chosen notes within a song, coded by these values of its notes."""
    notes = slice(None) if chosen is None else np.flatnonzero(chosen)
    song = songs.song[notes]
    single = np.zeros(len(song), np.int64)
    for value in values:
        single = single * 101 + value[notes]
    return _runs_of(song, single, size)


def _runs_of(song: Integers, single: Integers, size: int) -> Patterns:
    count = max(len(song) - size + 1, 0)
    codes = np.zeros(count, np.int64)
    for shift in range(size):
        codes = codes * 1_000_003 + single[shift : shift + count]
    within = song[:count] == song[size - 1 :]
    return song[:count][within], codes[within]


def _steps_between(songs: Collection, chosen: NDArray[np.bool_], size: int) -> Patterns:
    intervals = np.zeros_like(songs.step)
    intervals[chosen] = np.diff(songs.step[chosen], prepend=0)
    firsts = np.flatnonzero(chosen)[np.diff(songs.song[chosen], prepend=-1) > 0]
    later = chosen.copy()
    later[firsts] = False
    return _runs(songs, later, size, intervals)


def _cadences(songs: Collection) -> Patterns:
    """Cadence tones above the final: by their number, in twos and threes, and with the phrase count."""
    last = (songs.starts + songs.sizes - 1)[songs.song]
    tone, closes = songs.step - songs.step[last], songs.closes > 0
    groups = [
        _runs(songs, closes, 1, tone, songs.phrase),
        _runs(songs, closes, 1, tone, songs.phrase, songs.phrase[last]),
        _runs(songs, closes, 1, tone, songs.phrase, songs.in_phrase),
        _runs(songs, closes, 2, tone),
        _runs(songs, closes, 3, tone),
    ]
    codes = [code * len(groups) + kind for kind, (_, code) in enumerate(groups)]
    return np.concatenate([song for song, _ in groups]), np.concatenate(codes)


def _quarter(songs: Collection) -> Integers:
    return 4 * songs.place // songs.sizes[songs.song]


KINDS: dict[str, Callable[[Collection], Patterns]] = {
    "ngrams": lambda s: _runs(s, s.place > 0, 5, s.pitch - s.before(s.pitch)),
    "cadences": _cadences,
    "turns": lambda s: _runs(s, s.leap != 0, 6, s.leap),
    "figures": lambda s: _runs(s, s.place > 0, 3, s.leap, s.slowing),
    "accents": lambda s: _runs(s, None, 3, s.step, s.metric < 2),
    "downbeats": lambda s: _runs(s, s.metric == 0, 3, s.step),
    "outline": lambda s: _steps_between(s, s.metric < 2, 4),
    "beats": lambda s: _runs(s, s.metric < 3, 4, s.step),
    "placed": lambda s: _runs(s, (s.leap != 0) | (s.place == 0), 3, s.step, _quarter(s)),
    "phrases": lambda s: _runs(s, None, 2, s.step, s.phrase),
    "rhythm": lambda s: _runs(s, None, 6, s.slowing, s.metric == 0),
}

# These outlast a change of meter, of mode, or of the octave in which the tonic is taken to lie.
OCTAVE_FREE: tuple[Callable[[Collection], Patterns], ...] = (
    lambda s: _runs(s, (s.leap != 0) | (s.place == 0), 5, s.step % 7),
    lambda s: _runs(s, s.place > 0, 4, s.leap),
    lambda s: _runs(s, (s.place > 0) & (s.place < 14), 3, s.leap, s.place // 5),
)


def letters(songs: Collection) -> Patterns:
    """Runs of letters in the words, which outlast changes of spelling better than whole words."""
    texts = [tune.words for tune in songs.tunes]
    song = np.repeat(np.arange(len(texts)), [len(text) for text in texts])
    return _runs_of(song, np.array([ord(letter) for text in texts for letter in text], np.int64), 5)


class PatternIndex:
    """For each pattern of one kind, the songs that have it."""

    def __init__(self, songs: Collection, kind: Callable[[Collection], Patterns]) -> None:
        self.count = len(songs.sizes)
        song, code = kind(songs)
        # Multiplying spreads the codes over the high bits, which then share one sort key with the song.
        hashed = (code * 0x5851F42D4C957F2D >> 64 - _CODE_BITS) & (1 << _CODE_BITS) - 1
        keys, repeats = np.unique(hashed * self.count + song, return_counts=True)
        codes, song = np.divmod(keys, self.count)
        self.bounds = np.append(np.flatnonzero(np.diff(codes, prepend=-1)), len(codes))
        holders = np.diff(self.bounds)
        weight = (1 + np.log(repeats)) * np.repeat(np.log1p(self.count / holders), holders)
        self.weight = (weight / np.sqrt(np.bincount(song, weight * weight))[song]).astype(np.float32)
        self.song = song.astype(np.int32)

    def cosines(self, song: int) -> NDArray[np.float64]:
        """The likeness of one song to every song."""
        own = np.flatnonzero(self.song == song)
        patterns = np.searchsorted(self.bounds, own, "right")
        sizes = self.bounds[patterns] - self.bounds[patterns - 1]
        shared = spans(self.bounds[patterns - 1], sizes)
        products = self.weight[shared] * np.repeat(self.weight[own], sizes)
        return np.bincount(self.song[shared], products, self.count).astype(float)


def spans(starts: Integers, sizes: Integers) -> Integers:
    """Ranges of indices, one after another."""
    indices: Integers = np.arange(sizes.sum()) + np.repeat(starts - np.cumsum(sizes) + sizes, sizes)
    return indices
