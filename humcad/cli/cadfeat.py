"""cadfeat: the features from which the paper's classifier judges each trigram."""

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from humcad.analysis.phrases.features import GROUPS, NAMES, Table, features_of, format_tokens
from humcad.analysis.phrases.sung import sung_verses
from humcad.analysis.phrases.trigrams import read_items, trigram_tokens
from humcad.cli.filter import Filter
from humcad.cli.options import add_shared
from humcad.cli.runner import run_filter
from humcad.humdrum.edit import Edit
from humcad.humdrum.errors import InputError
from humcad.score.melody import Melody
from humcad.score.score import Score


class Described(NamedTuple):
    """`notes` has the melody note on which each trigram ends."""

    melody: Melody
    notes: list[int]
    table: Table


class Cadfeat(Filter[Described]):
    name = "cadfeat"
    purpose = "Add **cadfeat: the features of the trigram that ends on each note."
    example = "cadfeat --group contour --feature range,rest3 song.krn"

    def __init__(self, options: Namespace) -> None:
        super().__init__(options)
        wanted = {name for group in options.group for name in GROUPS[group]}.union(options.feature)
        self.features = [name for name in NAMES if name in wanted or not wanted]
        self.columns = ("bar", "beat", *self.features)

    @classmethod
    def add_options(cls, parser: ArgumentParser) -> None:
        for option, kind, known, text in (
            ("--group", "group", tuple(GROUPS), "only these groups: " + ", ".join(GROUPS)),
            ("--feature", "feature", NAMES, "only these features, such as range,leap"),
        ):
            names = _Names(kind, known)
            parser.add_argument(option, type=names, action="extend", default=[], metavar="NAMES", help=text)
        parser.add_argument("--pitch", action="store_true", help="count a repeated pitch once")
        add_shared(parser, "-k", "--key", "--lang")

    def analyse(self, score: Score) -> Described:
        melody = self.melody(score)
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
        return Described(melody, list(trigrams), {name: table[name] for name in self.features})

    def edit(self, score: Score, result: Described) -> Edit:
        melody, notes, table = result
        tokens = {melody.line[note]: token for note, token in zip(notes, format_tokens(table), strict=True)}
        return Edit([self.spine(score, "cadfeat", tokens, melody.part)])

    def rows(self, score: Score, result: Described) -> Iterator[Sequence[object]]:
        melody, notes, table = result
        for note, *values in zip(notes, *table.values(), strict=True):
            cells = (int(value) if isinstance(value, bool) else value for value in values)
            yield *score.position(melody.onset[note]), *cells


class _Names:
    """Reads a list of names with commas between them."""

    def __init__(self, kind: str, known: Sequence[str]) -> None:
        self.kind, self.known = kind, known

    def __call__(self, text: str) -> list[str]:
        names = text.lower().replace(",", " ").split()
        for name in names or [text]:
            if name not in self.known:
                raise ArgumentTypeError(f"no {self.kind} {name!r}; choose from {', '.join(self.known)}")
        return names


def _given_trigrams(melody: Melody) -> dict[int, str]:
    track = melody.score.analysis("trigram", melody.part)
    given = {} if track is None else dict(melody.score.piece.tokens(track))
    for line, token in given.items():
        if not re.fullmatch(r"[1-7][-+]* [1-7][-+]* [1-7][-+]*", token):
            raise InputError(f"{token[:40]!r} in **trigram is not three scale degrees", line)
    return given


def run(argv: Sequence[str]) -> int:
    return run_filter(Cadfeat, argv)
