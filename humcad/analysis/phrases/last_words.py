"""The word on which each written phrase ends."""

from bisect import bisect_left
from collections.abc import Sequence

from humcad.analysis.phrases.sung import SungVerse
from humcad.score.melody import Melody, note_at


def last_words(melody: Melody, ends: list[int], verses: Sequence[SungVerse]) -> list[str | None]:
    """That of the first line that is sung to it, else the first verse's; None for a phrase without one."""
    score, words = melody.score, verses[0].words if verses else []
    starts, nexts = [score.times[word.lines[0]] for word in words], [*melody.onset[1:], score.end + 1]
    sung = _as_sung(melody, ends) if verses[1:] and score.performance[1:] else {}
    found = []
    for before, note in zip([-1, *ends], ends, strict=False):
        word = bisect_left(starts, nexts[note]) - 1
        is_sung = word >= 0 and note_at(melody, words[word].lines[-1]) > before
        found.append(sung.get(note) or (words[word].text if is_sung else None))
    return found


def _as_sung(melody: Melody, ends: list[int]) -> dict[int, str]:
    """By the note that ends a phrase. A second ending has the words of the second line of text."""
    from humcad.analysis.phrases.verse_lines import DETECTED, VerseLines

    found: dict[int, str] = {}
    for stanza in VerseLines(melody, ends, DETECTED).stanzas:
        for line in stanza:
            word, end = line.words[-1].word if line.words else None, line.notes[-1]
            if word and bisect_left(ends, note_at(melody, word.lines[-1])) == bisect_left(ends, end):
                found.setdefault(end, word.text)
    return found
