"""harman: keys and Roman numerals."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator, Sequence

from humcad.analysis.harmony.chords import Chord, with_applied_sixths
from humcad.cli.filter import Filter
from humcad.cli.main import UsageError
from humcad.cli.options import add_shared
from humcad.cli.runner import run_filter
from humcad.humdrum.edit import Edit
from humcad.score.score import Score
from humcad.theory.keys import Key
from humcad.theory.numerals import chord_name


def chord_finder(
    method: str | None, model: str | None, six_fours: bool = False
) -> Callable[[Score, Key | None], list[Chord]]:
    """The analysis that `--method` and `--model` choose."""
    if method == "paper":
        if model or six_fours:
            raise UsageError("--method paper uses no model, and has no --six-fours")
        from humcad.analysis.harmony import harman_paper

        return harman_paper.analyse
    from humcad.analysis.harmony.learned import analyse
    from humcad.analysis.harmony.weights import load_network

    net = load_network("harmony", model)
    # A user's model keeps the user's way with six-fours.
    return lambda score, key: analyse(score, net, key, six_fours if six_fours or model else None)


class Harman(Filter[list[Chord]]):
    name = "harman"
    purpose = "Add **harm: the local keys, and a Roman numeral at each change of chord."
    example = "harman --table *.krn | cut -f5 | sort | uniq -c | sort -rn"
    columns = ("bar", "beat", "key", "numeral", "chord", "confidence")

    def __init__(self, options: Namespace) -> None:
        super().__init__(options)
        if options.romantext and options.table:
            raise UsageError("give --romantext or --table, not both")
        self.find_chords = chord_finder(options.method, options.model, options.six_fours)

    @classmethod
    def add_options(cls, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--method",
            choices=("learned", "paper"),
            metavar="NAME",
            help="learned (the default), or paper: templates in one key",
        )
        add_shared(parser, "--model", "--key")
        parser.add_argument(
            "--six-fours", action="store_true", help="write every cadential 6/4 as Ic, never as V"
        )
        parser.add_argument("--romantext", action="store_true", help="write RomanText instead of Humdrum")

    def analyse(self, score: Score) -> list[Chord]:
        return self.find_chords(score, self.options.key)

    def edit(self, score: Score, result: list[Chord]) -> Edit:
        keys = {
            chord.line: "*" + chord.key.name
            for number, chord in enumerate(result)
            if not number or chord.key != result[number - 1].key
        }
        return Edit([self.spine(score, "harm", {chord.line: chord.label for chord in result}, records=keys)])

    def rows(self, score: Score, result: list[Chord]) -> Iterator[Sequence[object]]:
        from humcad.cli.table import Notation

        for chord in with_applied_sixths(score, result):
            name = chord_name(chord.numeral, chord.key) if chord.numeral else None
            yield (
                *score.position(chord.start),
                chord.key.name[:-1],
                Notation(chord.label),
                name,
                chord.confidence,
            )

    @property
    def writes_humdrum(self) -> bool:
        return super().writes_humdrum and not self.options.romantext

    def report(self, name: str, score: Score, result: list[Chord]) -> str:
        if not self.options.romantext:
            return super().report(name, score, result)
        from humcad.formats.romantext.writing import write_romantext

        return write_romantext(name, score, with_applied_sixths(score, result))


def run(argv: Sequence[str]) -> int:
    return run_filter(Harman, argv)
