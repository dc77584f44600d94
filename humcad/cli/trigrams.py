"""trigrams: the scale degrees of the three notes that end on each note."""

from argparse import ArgumentParser
from collections.abc import Iterator, Sequence

from humcad.analysis.phrases.trigrams import read_items, trigram_tokens
from humcad.cli.filter import Filter
from humcad.cli.options import add_shared
from humcad.cli.runner import run_filter
from humcad.humdrum.edit import Edit
from humcad.score.melody import Melody
from humcad.score.score import Score

Found = tuple[Melody, dict[int, str]]


class Trigrams(Filter[Found]):
    name = "trigrams"
    purpose = "Add **trigram: the scale degrees of the trigram that ends on each note."
    example = "trigrams --pitch --table *.krn | cut -f4 | sort | uniq -c | sort -rn"
    columns = ("bar", "beat", "trigram")

    @classmethod
    def add_options(cls, parser: ArgumentParser) -> None:
        parser.add_argument("--pitch", action="store_true", help="count a repeated pitch once")
        add_shared(parser, "-k", "--key")

    def analyse(self, score: Score) -> Found:
        melody = self.melody(score)
        return melody, trigram_tokens(melody, read_items(melody, self.options.pitch))

    def edit(self, score: Score, result: Found) -> Edit:
        melody, trigrams = result
        tokens = {melody.line[note]: trigram for note, trigram in trigrams.items()}
        return Edit([self.spine(score, "trigram", tokens, melody.part)])

    def rows(self, score: Score, result: Found) -> Iterator[Sequence[object]]:
        melody, trigrams = result
        return ((*score.position(melody.onset[note]), trigram) for note, trigram in trigrams.items())


def run(argv: Sequence[str]) -> int:
    return run_filter(Trigrams, argv)
