"""cadfeat: the features from which the paper's classifier judges each trigram."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from humcad.analysis.phrases.features import GROUPS, NAMES, Table, features_of, format_tokens
from humcad.analysis.phrases.sung import sung_verses
from humcad.analysis.phrases.trigrams import read_items, trigram_tokens
from humcad.filters.base import Filter, chosen_melody
from humcad.filters.cadfeat.options import FeatureOptions
from humcad.humdrum.edit import Edit
from humcad.humdrum.errors import InputError
from humcad.score.melody import Melody
from humcad.score.score import Score


class TrigramFeatures(NamedTuple):
    """`notes` has the melody note on which each trigram ends."""

    melody: Melody
    notes: list[int]
    table: Table


class FeatureFilter(Filter[FeatureOptions, TrigramFeatures]):
    name = "cadfeat"

    def __init__(self, options: FeatureOptions) -> None:
        super().__init__(options)
        wanted = {name for group in options.group for name in GROUPS[group]}.union(options.feature)
        self.features = [name for name in NAMES if name in wanted or not wanted]
        self.columns = ("bar", "beat", *self.features)

    def analyse(self, score: Score) -> TrigramFeatures:
        melody = chosen_melody(score, self.options.k, self.options.key)
        given = _given_trigrams(melody)
        items = read_items(melody, self.options.pitch)
        if given and not self.options.pitch:
            kinds = items, read_items(melody, by_pitch=True)
            items = min(
                kinds, key=lambda kind: len(given.keys() ^ {melody.line[last] for _, last in kind[2:]})
            )
        trigrams = trigram_tokens(melody, items)
        if not self.options.key and all(melody.line[note] in given for note in trigrams):
            trigrams = {note: given[melody.line[note]] for note in trigrams}
        degrees = [trigram.split() for trigram in trigrams.values()]
        table = features_of(melody, items, sung_verses(melody, self.options.lang), degrees)
        return TrigramFeatures(melody, list(trigrams), {name: table[name] for name in self.features})

    def edit(self, score: Score, result: TrigramFeatures) -> Edit:
        melody, notes, table = result
        tokens = {melody.line[note]: token for note, token in zip(notes, format_tokens(table), strict=True)}
        return Edit([self.spine(score, "cadfeat", tokens, melody.part)])

    def rows(self, score: Score, result: TrigramFeatures) -> Iterator[Sequence[object]]:
        melody, notes, table = result
        for note, *values in zip(notes, *table.values(), strict=True):
            cells = (int(value) if isinstance(value, bool) else value for value in values)
            yield *score.position(melody.onset[note]), *cells


def _given_trigrams(melody: Melody) -> dict[int, str]:
    track = melody.score.analysis("trigram", melody.part)
    given = {} if track is None else dict(melody.score.piece.tokens(track))
    for line, token in given.items():
        if not re.fullmatch(r"[1-7][-+]* [1-7][-+]* [1-7][-+]*", token):
            raise InputError(f"{token[:40]!r} in **trigram is not three scale degrees", line)
    return given
