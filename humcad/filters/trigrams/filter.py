"""trigrams: the scale degrees of the three notes that end on each note."""

from collections.abc import Iterator, Sequence

from humcad.analysis.phrases.trigrams import read_items, trigram_tokens
from humcad.filters.base import Filter, chosen_melody
from humcad.filters.trigrams.options import TrigramOptions
from humcad.humdrum.edit import Edit
from humcad.score.melody import Melody
from humcad.score.score import Score

MelodyTrigrams = tuple[Melody, dict[int, str]]


class TrigramFilter(Filter[TrigramOptions, MelodyTrigrams]):
    name = "trigrams"
    columns = ("bar", "beat", "trigram")

    def analyse(self, score: Score) -> MelodyTrigrams:
        melody = chosen_melody(score, self.options.k, self.options.key)
        return melody, trigram_tokens(melody, read_items(melody, self.options.pitch))

    def edit(self, score: Score, result: MelodyTrigrams) -> Edit:
        melody, trigrams = result
        tokens = {melody.line[note]: trigram for note, trigram in trigrams.items()}
        return Edit([self.spine(score, "trigram", tokens, melody.part)])

    def rows(self, score: Score, result: MelodyTrigrams) -> Iterator[Sequence[object]]:
        melody, trigrams = result
        return ((*score.position(melody.onset[note]), trigram) for note, trigram in trigrams.items())
