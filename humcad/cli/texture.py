"""texture: where a piece is a single line, chords, a tune with accompaniment or independent voices."""

from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable, Iterator, Sequence

from humcad.analysis.texture.find import METHODS, find_textures
from humcad.analysis.texture.spine import texture_tokens
from humcad.analysis.texture.stretches import ACCOMPANIED, HOMOPHONIC, MONOPHONIC, Settings, Stretch
from humcad.cli.filter import Filter
from humcad.cli.runner import run_filter
from humcad.humdrum.edit import Edit
from humcad.score.score import Score

_THRESHOLDS = {"monophonic": MONOPHONIC, "homophonic": HOMOPHONIC, "accompanied": ACCOMPANIED}


def _number(least: float, most: float) -> Callable[[str], float]:
    def number(text: str) -> float:
        top, _, bottom = text.partition("/")
        numerator, denominator = float(top), float(bottom or 1)
        if not denominator or not least * denominator <= numerator <= most * denominator:
            raise ArgumentTypeError(f"{text!r} is not a number from {least:g} to {most:g}")
        return numerator / denominator

    return number


class Texture(Filter[list[Stretch]]):
    name = "texture"
    purpose = (
        "Add **texture where each texture begins: monophonic, homophonic,\n"
        "melody-with-accompaniment, polyphonic (sung) or contrapuntal (played)."
    )
    example = "texture --table sonata.krn"
    columns = ("bar", "beat", "texture", "confidence", "last_bar", "start", "end")

    @classmethod
    def add_options(cls, parser: ArgumentParser) -> None:
        add = parser.add_argument
        crotchets, share = _number(1 / 16, 256), _number(0, 1)
        add("--method", choices=METHODS, default=METHODS[0], metavar="NAME", help="motion (default) or paper")
        add("--confidence", action="store_true", help="write a confidence, 0 to 1, after each label")
        add("--window", type=crotchets, metavar="N", help="crotchets of context (4 beats; paper: 4)")
        add("--hop", type=crotchets, metavar="N", help="crotchets between possible edges (a beat; paper: 1)")
        for option in _THRESHOLDS:
            add(
                "--" + option,
                type=share,
                metavar="X",
                help="this label's threshold, 0 to 1; higher is stricter",
            )

    def analyse(self, score: Score) -> list[Stretch]:
        options = vars(self.options)
        thresholds = {
            label: options[name] for name, label in _THRESHOLDS.items() if options[name] is not None
        }
        return find_textures(
            score, options["method"], Settings(options["window"], options["hop"], thresholds)
        )

    def edit(self, score: Score, result: list[Stretch]) -> Edit:
        return Edit([self.spine(score, "texture", texture_tokens(score, result, self.options.confidence))])

    def rows(self, score: Score, result: list[Stretch]) -> Iterator[Sequence[object]]:
        for start, end, label, confidence in result:
            crotchets = (start / score.resolution, end / score.resolution)
            yield *score.position(start), label, confidence, score.bar_at(end - 1).number, *crotchets


def run(argv: Sequence[str]) -> int:
    return run_filter(Texture, argv)
