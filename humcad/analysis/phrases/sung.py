"""The verses that a melody sings, with their rhymes."""

from typing import NamedTuple

from humcad.analysis.lyrics.languages import language_of
from humcad.analysis.lyrics.rhymes import rhyme_tokens
from humcad.analysis.lyrics.words import Word, read_words
from humcad.score.melody import Melody


class SungVerse(NamedTuple):
    """`language` is None for one that humcad lacks, and `rhymes` has the `**rhyme` tokens by line."""

    words: list[Word]
    language: str | None
    rhymes: dict[int, str]


def sung_verses(melody: Melody, language: str | None = None) -> list[SungVerse]:
    """Every verse with words. Its rhymes are those of the rightmost `**rhyme` beside it, else found anew."""
    score = melody.score
    names = score.piece.names
    found = []
    for verse in score.verses:
        words = read_words(verse) if verse.part == melody.part else None
        if words:
            code = language_of(score, verse, language, words)
            given = [
                track for track in score.verse_analyses(verse) if names[track] in ("rhyme", "cdata-rhyme")
            ]
            rhymes = dict(score.piece.tokens(given[-1])) if given else rhyme_tokens(score, verse, code, words)
            found.append(SungVerse(words, code, rhymes))
    return found
