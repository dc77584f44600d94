"""What the phrase network may know of a verse, note by note."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, count, repeat
from struct import Struct
from typing import NamedTuple
from zlib import crc32

import numpy as np

from humcad.analysis.lyrics.languages import function_words
from humcad.analysis.phrases.cues import Column
from humcad.analysis.phrases.sequences import Songs
from humcad.analysis.phrases.sung import SungVerse
from humcad.score.melody import Melody, note_at

SILENT, SYLLABLE, MELISMA = range(3)
_LONGEST_MELISMA = 12  # after a longer gap the verse is taken to have paused
_VOWEL, _CONSONANT = "[aeiouyà-ÿœ]", "[^aeiouyà-ÿœ]"
_LAST_FULL_VOWEL = re.compile(f"(?:{_CONSONANT}{{0,2}}(e){_CONSONANT}|){_CONSONANT}*?((?:ji|{_VOWEL})+)")
_PUNCTUATION = {sign: rank for rank, signs in enumerate((",-–—/", ";:", ".!?…"), 1) for sign in signs}
_TRAITS = Struct("6q")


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
    traits = [bytes(_TRAITS.size)]
    sizes, syllable_notes = [1], [-1]
    rhymes: dict[int, int] = {}
    names: dict[str, int] = defaultdict(count(1).__next__)
    for (melody, verse), first in zip(readings, songs.starts.tolist(), strict=True):
        if verse:
            words, code, tokens = verse.words, verse.likely_language(), verse.rhymes()
            notes = _NoteOfLine(melody, first)
            texts, written, _, lines = zip(*words, strict=True)
            traits += map(_traits, texts, written, repeat(code))
            sizes += map(len, lines)
            syllable_notes += map(notes.__getitem__, chain.from_iterable(lines))
            rhymes.update(
                zip(map(notes.__getitem__, tokens), map(names.__getitem__, tokens.values()), strict=True)
            )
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
    function_word, text, suffix, _, punctuation, ending = table.take(word, axis=0).T
    capital = np.zeros(len(struck), bool)
    capital[note_of[counts.cumsum() - counts][table[:, 3] > 0]] = True
    # A rhyme that was typed on any note of a word counts at the word's end.
    rhyme_of_word = np.zeros(len(sizes), np.int64)
    rhyme_of_word[word[list(rhymes)]] = list(rhymes.values())
    return LyricCues(
        sung * np.where(struck > 0, SYLLABLE, MELISMA),
        ends_word,
        function_word,
        text,
        suffix,
        capital,
        punctuation * ends_word,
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


@lru_cache(maxsize=1 << 16)
def _traits(text: str, written: str, code: str | None) -> bytes:
    """Six numbers, packed, since joining bytes is far quicker than making an array of tuples."""
    function_word = 0 if code is None else 1 + (text in function_words(code))
    letters = text.replace("'", "")
    # The pattern reads backwards, so that it needs no search.
    vowel = _LAST_FULL_VOWEL.match(letters[::-1]) if function_word < 2 else None
    capital = punctuation = 0
    if written != text:
        capital = next(filter(str.isalpha, written), "").isupper()
        for sign in reversed(written):
            if sign.isalnum():
                break
            punctuation = max(punctuation, _PUNCTUATION.get(sign, 0))
    ending = _hash(f"{vowel[2]} {vowel[1]}") if vowel else 0
    word, suffix = _hash(f"{code} {letters}"), _hash(f"{code} -{letters[-2:]}")
    return _TRAITS.pack(function_word, word, suffix, capital, punctuation, ending)


def _hash(text: str) -> int:
    return crc32(text.encode("utf-8", "replace")) + 1
