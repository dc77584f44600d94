"""rhyme: the rhyming words of each verse, their sounds, or the verse's rhyme scheme."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from humcad.analysis.lyrics.language import codes, language
from humcad.analysis.lyrics.languages import language_of
from humcad.analysis.lyrics.rhymes import find_rhymes
from humcad.analysis.lyrics.words import Word, words_of
from humcad.filters.base import Filter, chosen_part
from humcad.filters.rhyme.options import RhymeOptions
from humcad.humdrum.edit import Edit
from humcad.lookups import new_tuple
from humcad.score.score import Score
from humcad.score.verses import Verse


class ReadVerse(NamedTuple):
    """`number` counts lyric spines from the left, from 1. `language` is None where humcad lacks it."""

    number: int
    verse: Verse
    language: str | None
    words: list[Word]


class RhymeWord(NamedTuple):
    """A word that rhymes or ends a line, with its verse's track and the line of its last note."""

    track: int
    language: str
    word: Word
    line: int
    name: str
    score: float


class Rhymed(NamedTuple):
    verses: list[ReadVerse]
    words: list[RhymeWord]


class RhymeFilter(Filter[RhymeOptions, Rhymed]):
    name = "rhyme"

    def __init__(self, options: RhymeOptions) -> None:
        super().__init__(options)
        self.columns = ["verse", "language", "bar", "beat", "word", "phonemes", "rhyme", "score"]
        self.columns += ["IPA"] * options.phonemes + ["stress"] * options.stress
        if options.scheme:
            from humcad.filters.rhyme.schemes import SchemeFinder  # numpy, which plain rhyme does without

            self._schemes = SchemeFinder(options)
            self.gains_by_batches = True

    def analyse_all(self, scores: Sequence[Score]) -> list[Rhymed]:
        pieces = [self._verses(score) for score in scores]
        words = self._line_ends(scores) if self.options.scheme else map(self._rhymes, scores, pieces)
        return list(map(Rhymed, pieces, words))

    def _rhymes(self, score: Score, verses: list[ReadVerse]) -> list[RhymeWord]:
        return [
            new_tuple(RhymeWord, (verse.track, code, words[number], line, name, likeness))
            for _, verse, code, words in verses
            if code
            for number, line, name, likeness in find_rhymes(
                score, verse, words, language(code), self.options.method
            )
        ]

    def _line_ends(self, scores: Sequence[Score]) -> list[list[RhymeWord]]:
        found = self._schemes.line_ends(scores)
        if self._schemes.has_passed_over_model:
            self.notice(
                "songs with **cadence, { } or *pline keep their lines; the model divides only the others"
            )
        return [
            [RhymeWord(sung.verse.track, code, sung.word, line, *letter) for sung, line, code, letter in ends]
            for ends in found
        ]

    def _verses(self, score: Score) -> list[ReadVerse]:
        """The verses that the options choose."""
        part = chosen_part(score, self.options.k)
        found = []
        for number, verse in enumerate(score.verses, 1):
            if part in (None, verse.part):
                words = words_of(score, verse)
                code = language_of(score, verse, self.options.lang, words) if words else None
                if words and not code:
                    self.notice(
                        f"lyrics in a language other than {', '.join(codes())} get no rhymes; see --lang"
                    )
                found.append(ReadVerse(number, verse, code, words))
        return found

    def edit(self, score: Score, result: Rhymed) -> Edit:
        if not result.verses:
            part = chosen_part(score, self.options.k)
            return Edit([self.spine(score, name, {}, part) for name in self._spine_tokens([], None, {})])
        names: dict[int, dict[int, str]] = {}
        for rhyme in result.words:
            names.setdefault(rhyme.track, {})[rhyme.line] = rhyme.name
        return Edit(
            [
                self.spine(score, name, tokens, verse)
                for _, verse, code, words in result.verses
                for name, tokens in self._spine_tokens(words, code, names.get(verse.track, {})).items()
            ]
        )

    def _spine_tokens(
        self, words: list[Word], code: str | None, rhymes: dict[int, str]
    ) -> dict[str, dict[int, str]]:
        """The tokens of each spine to add, by its name."""
        options = self.options
        columns = {"scheme" if options.scheme else "rhyme": rhymes}
        if options.phonemes or options.stress:
            from humcad.analysis.lyrics.syllables import sung_by_line

            sung = sung_by_line(words, code) if code else {}
            if options.phonemes:
                columns["IPA"] = {line: each.phonemes for line, each in sung.items() if each.phonemes}
            if options.stress:
                columns["stress"] = {line: str(int(each.stressed)) for line, each in sung.items()}
        return columns

    def rows(self, score: Score, result: Rhymed) -> Iterator[Sequence[object]]:
        from humcad.analysis.lyrics.syllables import pronounce, transcription

        numbers = {each.verse.track: each.number for each in result.verses}
        for track, code, word, line, name, likeness in result.words:
            if track not in numbers:
                continue
            bar, beat = score.position(score.times[line]) if score.parts else (None, None)
            row = [numbers[track], code, bar, beat, word.text, transcription(word, code), name, likeness]
            if self.options.phonemes:
                row.append(" ".join(sung.phonemes or "." for sung in pronounce(word, code)))
            if self.options.stress:
                row.append(" ".join(str(int(sung.stressed)) for sung in pronounce(word, code)))
            yield row
