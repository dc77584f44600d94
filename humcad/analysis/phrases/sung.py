"""The verses that a melody sings, with their rhymes."""

from functools import cached_property

from humcad.analysis.lyrics.languages import language_of
from humcad.analysis.lyrics.words import words_of
from humcad.score.melody import Melody, parts_of
from humcad.score.score import Score
from humcad.score.verses import Verse


class SungVerse:
    """A verse, of which only the words are read before they are asked for."""

    def __init__(self, score: Score, verse: Verse, forced: str | None) -> None:
        self.words = words_of(score, verse)
        self._source = score, verse, forced
        names = score.piece.names
        given = [track for track in score.verse_analyses(verse) if names[track] in ("rhyme", "cdata-rhyme")]
        self._rhyme_track = given[-1] if given else None

    @cached_property
    def language(self) -> str | None:
        """None for one that humcad lacks."""
        return language_of(*self._source, self.words)

    def likely_language(self) -> str | None:
        """A quick guess, which is enough to tell the function words."""
        return language_of(*self._source, self.words, quick=True)

    def rhymes(self) -> dict[int, str]:
        """By line, the tokens of the rightmost `**rhyme` beside the verse, else what `rhyme` would write."""
        score, verse, _ = self._source
        if self._rhyme_track is None:
            from humcad.analysis.lyrics.rhymes import rhyme_tokens  # which `rhyme | cadence` loads only once

            return rhyme_tokens(score, verse, self.language, self.words)
        return dict(zip(*score.piece.spine(self._rhyme_track), strict=True))

    @property
    def goes_without_rhymes(self) -> bool:
        return self._rhyme_track is None and self.language is None


def sung_verses(melody: Melody, language: str | None = None) -> list[SungVerse]:
    """Every verse with words."""
    score = melody.score
    if not score.verses:
        return []
    parts = parts_of(melody) if len(score.parts) > 1 else {melody.part}
    verses = (SungVerse(score, verse, language) for verse in score.verses if verse.part in parts)
    return [verse for verse in verses if verse.words]
