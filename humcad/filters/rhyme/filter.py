"""rhyme: the rhyming words of each verse, their sounds, or the verse's rhyme scheme."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from humcad.analysis.lyrics.language import codes, language
from humcad.analysis.lyrics.languages import language_of
from humcad.analysis.lyrics.rhymes import Rhyme, find_rhymes, tokens_of
from humcad.analysis.lyrics.words import Word, read_words
from humcad.filters.base import Filter, chosen_part
from humcad.filters.rhyme.options import RhymeOptions
from humcad.humdrum.edit import Edit
from humcad.score.score import Score
from humcad.score.verses import Verse


class RhymedVerse(NamedTuple):
    """`number` counts lyric spines from the left, from 1. `language` is None where humcad lacks it."""

    number: int
    verse: Verse
    language: str | None
    words: list[Word]
    rhymes: list[Rhyme]


class RhymeFilter(Filter[RhymeOptions, list[RhymedVerse]]):
    name = "rhyme"

    def __init__(self, options: RhymeOptions) -> None:
        super().__init__(options)
        self.columns = ["verse", "language", "bar", "beat", "word", "phonemes", "rhyme", "score"]
        self.columns += ["IPA"] * options.phonemes + ["stress"] * options.stress

    def analyse_all(self, scores: Sequence[Score]) -> list[list[RhymedVerse]]:
        pieces = [self._verses(score) for score in scores]
        known = [
            (score, each) for score, own in zip(scores, pieces, strict=True) for each in own if each.language
        ]
        method = self.options.method
        if self.options.scheme:
            # These load numpy, which plain rhyme does without.
            from humcad.analysis.lyrics.schemes import find_scheme
            from humcad.analysis.phrases.lines import LineFinder

            finder = LineFinder(((score, each.verse) for score, each in known), self.options.lang)
        for score, (_, verse, code, words, rhymes) in known:
            assert code
            if self.options.scheme:
                rhymes += find_scheme(words, finder.ends(score, verse, words), code, method)
            else:
                rhymes += find_rhymes(score, verse, words, language(code), method)
        return pieces

    def _verses(self, score: Score) -> list[RhymedVerse]:
        """The verses that the options choose, as yet without rhymes."""
        part = chosen_part(score, self.options.k)
        found = []
        for number, verse in enumerate(score.verses, 1):
            if part in (None, verse.part):
                words = read_words(verse)
                code = language_of(score, verse, self.options.lang, words) if words else None
                if words and not code:
                    self.notice(
                        f"lyrics in a language other than {', '.join(codes())} get no rhymes; see --lang"
                    )
                found.append(RhymedVerse(number, verse, code, words, []))
        return found

    def edit(self, score: Score, result: list[RhymedVerse]) -> Edit:
        if not result:
            part = chosen_part(score, self.options.k)
            return Edit([self.spine(score, name, {}, part) for name in self._spine_tokens([], None, [])])
        return Edit(
            [
                self.spine(score, name, tokens, each.verse)
                for each in result
                for name, tokens in self._spine_tokens(each.words, each.language, each.rhymes).items()
            ]
        )

    def _spine_tokens(
        self, words: list[Word], code: str | None, rhymes: list[Rhyme]
    ) -> dict[str, dict[int, str]]:
        """The tokens of each spine to add, by its name."""
        options = self.options
        columns = {"scheme" if options.scheme else "rhyme": tokens_of(rhymes)}
        if options.phonemes or options.stress:
            from humcad.analysis.lyrics.syllables import sung_by_line

            sung = sung_by_line(words, code) if code else {}
            if options.phonemes:
                columns["IPA"] = {line: each.phonemes for line, each in sung.items() if each.phonemes}
            if options.stress:
                columns["stress"] = {line: str(int(each.stressed)) for line, each in sung.items()}
        return columns

    def rows(self, score: Score, result: list[RhymedVerse]) -> Iterator[Sequence[object]]:
        from humcad.analysis.lyrics.syllables import pronounce, transcription

        for number, _, code, words, rhymes in result:
            for rhyme in rhymes:
                assert code
                word = words[rhyme.word]
                bar, beat = score.position(score.times[rhyme.line]) if score.parts else (None, None)
                row = [number, code, bar, beat, word.text, transcription(word, code), rhyme.name, rhyme.score]
                if self.options.phonemes:
                    row.append(" ".join(sung.phonemes or "." for sung in pronounce(word, code)))
                if self.options.stress:
                    row.append(" ".join(str(int(sung.stressed)) for sung in pronounce(word, code)))
                yield row
