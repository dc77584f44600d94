"""cadence: phrase ends in a melody, and cadence types in music of several voices."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Sequence
from functools import cached_property
from importlib import import_module
from typing import Any

from humcad.cli.filter import Filter
from humcad.cli.main import UsageError
from humcad.cli.options import add_shared, positive, probability
from humcad.cli.runner import run_filter
from humcad.humdrum.edit import Edit
from humcad.humdrum.errors import InputError
from humcad.score.melody import is_melody
from humcad.score.score import Score

Found = tuple[Filter[Any], Any]


class Cadence(Filter[Found]):
    """Hands each piece to the melodic or the harmonic reading, and loads only the one that is needed."""

    name = "cadence"
    purpose = "Add **cadence: a melody's phrase ends, or the cadence types of several voices."
    example = "rhyme song.krn | cadence --table"
    columns = ("bar", "beat", "cadence", "degree", "word", "probability", "key", "chords")

    def __init__(self, options: Namespace) -> None:
        super().__init__(options)
        if options.harmonic and (options.k or options.count):
            raise UsageError("-k and --count are for melodies, and do not go with --harmonic")
        if options.count and options.threshold is not None:
            raise UsageError("give --count or --threshold, not both")
        if options.model and options.method:
            raise UsageError("a model has its own method; give --model or --method, not both")
        self.task = None
        if options.model:
            from humcad.models.storage import load

            self.task = load(options.model, "phrases", "cadences").task
            _ = self.melodic if self.task == "phrases" else self.harmonic  # a damaged model fails at once

    @classmethod
    def add_options(cls, parser: ArgumentParser) -> None:
        add_shared(parser, "-k")
        add = parser.add_argument
        add("--harmonic", action="store_true", help="find cadence types, even in a single line")
        add("--threshold", type=probability, metavar="P", help="keep cadences at least this probable")
        add("--count", type=positive, metavar="N", help="find exactly N phrases in each melody")
        add("--method", choices=["paper"], metavar="paper", help="use the published method")
        add("--phrases", action="store_true", help="write the phrases into **kern as { }")
        add_shared(parser, "--lang", "--key", "--model", "--mark")

    @cached_property
    def melodic(self) -> Filter[Any]:
        from humcad.cli.melodic_cadence import MelodicCadence

        return MelodicCadence(self.options)

    @cached_property
    def harmonic(self) -> Filter[Any]:
        from humcad.cli.harmonic_cadence import HarmonicCadence

        return HarmonicCadence(self.options)

    def reading(self, score: Score) -> Filter[Any]:
        if self.options.k or (not self.options.harmonic and is_melody(score)):
            if self.task == "cadences":
                raise InputError("the model is for several voices, and this is a melody; add --harmonic")
            return self.melodic
        if self.task == "phrases" or self.options.count:
            option = "--count" if self.options.count else "the model"
            raise InputError(f"{option} is for melodies, and this has several voices; choose one with -k")
        return self.harmonic

    def analyse(self, score: Score) -> Found:
        return self.analyse_all([score])[0]

    def analyse_all(self, scores: Sequence[Score]) -> list[Found]:
        readings = list(map(self.reading, scores))
        results = {}
        for reading in dict.fromkeys(readings):
            own = [score for score, chosen in zip(scores, readings, strict=True) if chosen is reading]
            results[reading] = iter(reading.analyse_all(own))
            for message in reading.messages():
                self.notice(message)
        return [(reading, next(results[reading])) for reading in readings]

    def edit(self, score: Score, result: Found) -> Edit:
        return result[0].edit(score, result[1])

    def rows(self, score: Score, result: Found) -> Iterable[Sequence[object]]:
        return result[0].rows(score, result[1])


def run(argv: Sequence[str]) -> int:
    # Both readings need it, and in a pipe this is time that would be spent waiting for input.
    import_module("numpy")
    return run_filter(Cadence, argv)
