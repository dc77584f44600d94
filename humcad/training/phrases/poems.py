"""Phrase ends from a poem's known lines: a hymn's from its metre, and a chanson's from its text."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import accumulate

from humcad.analysis.lyrics.words import Word, read_words
from humcad.analysis.phrases.sung import sung_verses
from humcad.score.melody import Melody, note_at
from humcad.score.verses import Verse

LEAST_LIKENESS = 0.8
_ENDING_LETTERS = 10


def ends_by_metre(melody: Melody, metre: Sequence[int]) -> list[int]:
    """From the first verse that has just these syllables, with a word ending each line; else none."""
    for verse in sung_verses(melody):
        totals = list(accumulate(len(word.lines) for word in verse.words))
        if totals[-1] == sum(metre) and set(accumulate(metre)) <= set(totals):
            return [_last_note(melody, verse.words, totals.index(total)) for total in accumulate(metre)]
    return []


def ends_by_text(melody: Melody, lines: Sequence[str]) -> list[int]:
    """Wherever the first verse sings the end of a line, again or not. None if a line is not sung at all."""
    verses = [verse.words for verse in sung_verses(melody)]
    ends = set()
    for line in lines:
        tokens = line.split()
        ending = _letters(read_words(Verse(0, 0, list(range(len(tokens))), tokens, None, [])))
        found = [_places_of(ending[-_ENDING_LETTERS:], words) for words in verses]
        if not any(found):
            return []
        # A second ending sings the last syllables again, straight after the first.
        again = [n + 1 for n in found[0] for word in verses[0][n + 1 : n + 2] if _is_tail(word, ending)]
        ends |= {_last_note(melody, verses[0], word) for word in found[0] + again}
    return sorted(ends)


def _places_of(ending: str, words: list[Word]) -> list[int]:
    """The words with which these letters end. Spellings differ a little between the poem and the parts."""
    sung = (_letters(words[: word + 1])[-len(ending) :] for word in range(len(words)))
    likeness = [0.0, *(SequenceMatcher(None, ending, letters).ratio() for letters in sung), 0.0]
    return [n for n in range(len(words)) if likeness[n + 1] >= max(LEAST_LIKENESS, *likeness[n : n + 3])]


def _is_tail(word: Word, letters: str) -> bool:
    return not word.written[-1].isalpha() and letters.endswith(word.text)


def _letters(words: list[Word]) -> str:
    return "".join(filter(str.isalpha, "".join(word.text for word in words)))


def _last_note(melody: Melody, words: list[Word], word: int) -> int:
    """The end of the word's melisma: the note before the next word, or before a rest."""
    note = note_at(melody, words[word].lines[-1])
    stop = note_at(melody, words[word + 1].lines[0]) if word + 1 < len(words) else len(melody.onset)
    while note + 1 < stop and melody.end[note] >= melody.onset[note + 1]:
        note += 1
    return note
