"""What the phrase network may know of a verse, note by note."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import chain, count
from struct import Struct
from typing import NamedTuple
from zlib import crc32

import numpy as np

from humcad.analysis.lyrics.languages import function_words
from humcad.analysis.phrases.cues import Column
from humcad.analysis.phrases.sequences import Songs
from humcad.analysis.phrases.sung import SungVerse
from humcad.lookups import Memo
from humcad.score.melody import Melody, note_at

SILENT, SYLLABLE, MELISMA = range(3)
_LONGEST_MELISMA = 12  # after a longer gap the verse is taken to have paused
# A class with œ in it takes long to compile.
_VOWEL, _CONSONANT = "[aeiouyà-ÿ]|œ", "(?:(?!œ)[^aeiouyà-ÿ])"
_LAST_FULL_VOWEL = f"(?:{_CONSONANT}{{0,2}}(e){_CONSONANT}|){_CONSONANT}*?((?:ji|{_VOWEL})+)"
_PUNCTUATION = {sign: rank for rank, signs in enumerate((",-–—/", ";:", ".!?…"), 1) for sign in signs}
_TRAITS = Struct("4q")
_MOST_WORDS = 1 << 16


class LyricCues(NamedTuple):
    """One entry for each note, 0 where it does not apply. Texts are given as hashes.

    function_word  1 for a content word and 2 for a function word, in a language that humcad has
    suffix         the word's last two letters
    capital        on the word's first note; the next three stand on its last
    ending         the last full vowel as spelt, which finds assonance and the rhymes of any language
    """

    sung: Column
    ends_word: Column
    function_word: Column
    word: Column
    suffix: Column
    capital: Column
    punctuation: Column
    ending: Column
    rhyme: Column


def read_lyric_cues(readings: Sequence[tuple[Melody, SungVerse | None]]) -> LyricCues:
    """The cues of these verses, one after the other, each as long as its melody."""
    songs = Songs(np.array([len(melody.line) for melody, _ in readings]))
    traits, signs = [bytes(_TRAITS.size)], bytearray(1)
    sizes, syllable_notes = [1], [-1]
    rhyme_notes: list[int] = []
    rhymes: list[int] = []
    names: dict[str, int] = defaultdict(count(1).__next__)
    for (melody, verse), first in zip(readings, songs.starts.tolist(), strict=True):
        if verse:
            tokens, note_on = verse.rhymes(), _NoteOfLine(melody, first).__getitem__
            texts, written, _, lines = zip(*verse.words, strict=True)
            traits += map(_traits_in(verse.likely_language()).__getitem__, texts)
            signs.extend(map(_SIGNS.__getitem__, written))
            sizes += map(len, lines)
            syllable_notes += map(note_on, chain.from_iterable(lines))
            rhyme_notes += map(note_on, tokens)
            rhymes += map(names.__getitem__, tokens.values())
    if len(sizes) == 1:
        none, never = np.zeros_like(songs.note), np.zeros(len(songs.note), bool)
        return LyricCues(none, never, none, none, none, never, none, none, none)

    note_of = np.fromiter(syllable_notes, np.intp)
    counts = np.fromiter(sizes, np.intp)
    word_of = np.arange(len(counts)).repeat(counts)
    struck = np.zeros(len(songs.note), np.intp)
    struck[note_of[1:]] = np.arange(1, len(note_of))
    syllable = np.maximum.accumulate(struck)
    begins = note_of[syllable]
    stops = np.minimum(np.append(note_of, len(struck))[syllable + 1], songs.last + 1)
    stops = np.where(stops - begins > _LONGEST_MELISMA, begins + 1, stops)
    sung = (begins >= songs.first) & (songs.note < stops)
    word = word_of[syllable] * sung
    in_last_syllable = sung & (np.append(word_of, -1)[syllable + 1] != word)
    ends_word = in_last_syllable & (songs.note + 1 == stops)

    table = np.frombuffer(b"".join(traits), np.int64).reshape(len(traits), -1)
    function_word, text, suffix, ending = table.T.take(word, axis=1)
    punctuation, has_capital = np.divmod(np.frombuffer(signs, np.uint8), 2)
    capital = np.zeros(len(struck), bool)
    capital[note_of[counts.cumsum() - counts][has_capital > 0]] = True
    # A rhyme that was typed on any note of a word counts at the word's end.
    rhyme_of_word = np.zeros(len(sizes), np.int64)
    rhyme_of_word[word[rhyme_notes]] = rhymes
    return LyricCues(
        sung * np.where(struck > 0, SYLLABLE, MELISMA),
        ends_word,
        function_word,
        text,
        suffix,
        capital,
        punctuation[word] * ends_word,
        ending * ends_word,
        rhyme_of_word[word] * ends_word,
    )


class _NoteOfLine(dict[int, int]):
    """A line's note, counted from `first`."""

    def __init__(self, melody: Melody, first: int) -> None:
        super().__init__(zip(melody.line, count(first)))
        self.melody, self.first = melody, first

    def __missing__(self, line: int) -> int:
        return self.first + note_at(self.melody, line)


@cache
def _traits_in(code: str | None) -> Memo[str, bytes]:
    """Four numbers for a word's text, packed: joining bytes is far quicker than an array of tuples."""
    functional, start = function_words(code) if code else frozenset(), crc32(f"{code} ".encode())
    # The pattern reads backwards, so that it needs no search.
    last_full_vowel = re.compile(_LAST_FULL_VOWEL).match
    suffixes = Memo[str, int](lambda letters: crc32(f"-{letters}".encode("utf-8", "replace"), start) + 1)

    def traits(text: str) -> bytes:
        letters = text.replace("'", "")
        word, suffix = crc32(letters.encode("utf-8", "replace"), start) + 1, suffixes[letters[-2:]]
        if text in functional:
            return _TRAITS.pack(2, word, suffix, 0)
        vowel = last_full_vowel(letters[::-1])
        ending = crc32(f"{vowel[2]} {vowel[1]}".encode()) + 1 if vowel else 0
        return _TRAITS.pack(code is not None, word, suffix, ending)

    return Memo(traits, _MOST_WORDS)


def _signs(written: str) -> int:
    """1 for a capital, and twice the rank of the strongest punctuation after the word."""
    if written.isalpha():
        return written[0].isupper()
    punctuation = 0
    for sign in reversed(written):
        if sign.isalnum():
            break
        punctuation = max(punctuation, _PUNCTUATION.get(sign, 0))
    return next(filter(str.isalpha, written), "").isupper() + 2 * punctuation


_SIGNS = Memo(_signs, _MOST_WORDS)
