"""rhyme: the rhyming words of each verse, their sounds, or the verse's rhyme scheme."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from humcad.analysis.lyrics.language import codes, language
from humcad.analysis.lyrics.languages import code_of, language_of
from humcad.analysis.lyrics.rhymes import Rhyme, find_rhymes, tokens_of
from humcad.analysis.lyrics.words import Word, read_words
from humcad.commands.filter import Filter
from humcad.commands.main import UsageError
from humcad.commands.options import add_shared
from humcad.commands.runner import run_filter
from humcad.humdrum.edit import Edit
from humcad.score.score import Score
from humcad.score.verses import Verse


class Rhymed(NamedTuple):
    verse: Verse
    language: str | None
    words: list[Word]
    rhymes: list[Rhyme]


class Rhymes(Filter[list[Rhymed]]):
    name = "rhyme"
    purpose = "Add **rhyme: a class name on the last note of each rhyming word."
    example = "rhyme song.krn | cadence"
    columns = ("verse",)

    @classmethod
    def add_options(cls, parser: ArgumentParser) -> None:
        add_shared(parser, "--lang")

    def analyse(self, score: Score) -> list[Rhymed]:
        found = []
        for verse in score.verses:
            words = read_words(verse)
            code = language_of(score, verse, self.options.lang, words)
            found.append(
                Rhymed(verse, code, words, find_rhymes(score, verse, words, language(code)) if code else [])
            )
        return found

    def edit(self, score: Score, result: list[Rhymed]) -> Edit:
        spines = [self.spine(score, "rhyme", tokens_of(each.rhymes), each.verse) for each in result]
        return Edit(spines or [self.spine(score, "rhyme", {})])


def run(argv: Sequence[str]) -> int:
    return run_filter(Rhymes, argv)
