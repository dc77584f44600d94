"""cadence on several voices: the type of each cadence, where its final chord arrives."""

from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence

from humcad.analysis.harmony.cadence_notes import arriving_notes, final_degree, phrases
from humcad.analysis.harmony.cadences import Cadence
from humcad.analysis.harmony.chords import chords_of, written_chords
from humcad.commands.filter import Filter
from humcad.commands.main import UsageError
from humcad.humdrum.edit import Edit
from humcad.score.keys import Key
from humcad.score.marking import Tokens, add_sign, colour
from humcad.score.score import Score


def cadence_finder(
    method: str | None, model: str | None, key: Key | None = None, threshold: float | None = None
) -> Callable[[Score], list[Cadence]]:
    """The analysis that the options choose. It follows a piece's `**harm` where there is one."""
    if method == "paper":
        if model:
            raise UsageError("--method paper uses no model")
        from humcad.analysis.harmony import cadence_paper, harman_paper

        return lambda score: cadence_paper.find_cadences(
            score, written_chords(score) or harman_paper.analyse(score, key)
        )
    from humcad.analysis.harmony.cadence_finding import find_cadences
    from humcad.analysis.harmony.weights import load_network

    net = load_network("cadences", model)
    return lambda score: find_cadences(score, chords_of(score, key), net, threshold)


class HarmonicCadence(Filter[list[Cadence]]):
    """Has no parser of its own: `cadence` hands it the options, and the pieces that are not melodies."""

    name = "cadence"
    columns = ("bar", "beat", "cadence", "degree", "word", "probability", "key", "chords")

    def __init__(self, options: Namespace) -> None:
        super().__init__(options)
        self.find_cadences = cadence_finder(options.method, options.model, options.key, options.threshold)

    def analyse(self, score: Score) -> list[Cadence]:
        return self.find_cadences(score)

    def edit(self, score: Score, result: list[Cadence]) -> Edit:
        tokens: Tokens = {}
        if self.options.phrases:
            for note, opens, closes in phrases(score, result):
                add_sign(score, note, tokens, "{" * opens, "}" * closes)
        references = (
            colour(score, arriving_notes(score, result), "cadence", tokens) if self.options.mark else []
        )
        spine = self.spine(score, "cadence", {cadence.line: cadence.type for cadence in result})
        return Edit([spine], tokens, references)

    def rows(self, score: Score, result: list[Cadence]) -> Iterator[Sequence[object]]:
        from humcad.commands.table import Notation

        for cadence in result:
            key = cadence.chords[-1].key
            labels = (
                chord.label if chord.key == key else chord.key.name + chord.label for chord in cadence.chords
            )
            yield (
                *score.position(cadence.tick),
                cadence.type,
                final_degree(score, cadence),
                None,
                cadence.probability,
                key.name[:-1],
                Notation(" ".join(labels)),
            )
