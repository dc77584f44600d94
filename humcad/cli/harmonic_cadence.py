"""cadence on several voices: the type of each cadence, where its final chord arrives."""

from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence

from humcad.analysis.cadences.cadences import Cadence
from humcad.analysis.cadences.notes import arriving_notes, final_degree, phrased_parts, phrases
from humcad.analysis.harmony.chords import Chord, unread_labels, written_chords
from humcad.cli.filter import Filter
from humcad.cli.harman import chord_finder
from humcad.cli.main import UsageError
from humcad.humdrum.edit import Edit
from humcad.score.marking import Tokens, add_sign, colour, colour_again, remove_phrase_marks
from humcad.score.score import Score


def cadence_finder(
    method: str | None, model: str | None, threshold: float | None = None
) -> Callable[[Score, Sequence[Chord]], list[Cadence]]:
    """The analysis that `--method`, `--model` and `--threshold` choose."""
    if method == "paper":
        if model or threshold is not None:
            raise UsageError("on several voices, --method paper has no model and no threshold")
        from humcad.analysis.cadences import paper as cadence_paper

        return cadence_paper.find_cadences
    from humcad.analysis.cadences.finding import find_cadences
    from humcad.analysis.harmony.weights import load_network

    net = load_network("cadences", model)
    return lambda score, chords: find_cadences(score, chords, net, threshold)


class HarmonicCadence(Filter[list[Cadence]]):
    """Has no parser of its own: `cadence` hands it the options, and the pieces that are not melodies."""

    name = "cadence"
    columns = ("bar", "beat", "cadence", "degree", "word", "probability", "key", "chords")

    def __init__(self, options: Namespace) -> None:
        super().__init__(options)
        self.find_cadences = cadence_finder(options.method, options.model, options.threshold)

    def analyse(self, score: Score) -> list[Cadence]:
        chords = written_chords(score) or chord_finder(self.options.method, None)(score, self.options.key)
        if unread := unread_labels(score):
            self.notice(
                f"{unread[0]} in **harm is no numeral, so no chord is known there; see humcad-harm(5)"
            )
        if self.options.phrases and self._parts_to_keep(score):
            self.notice("a part keeps the { } that it has; --replace overwrites them")
        return self.find_cadences(score, chords)

    def _parts_to_keep(self, score: Score) -> set[int]:
        return set() if self.options.replace else phrased_parts(score)

    def edit(self, score: Score, result: list[Cadence]) -> Edit:
        tokens: Tokens = {}
        if self.options.phrases and result:
            kept = self._parts_to_keep(score)
            for part in set(range(len(score.parts))) - kept:
                remove_phrase_marks(score, part, tokens)
            for note, opens, closes in phrases(score, result, kept):
                add_sign(score, note, tokens, "{" * opens, "}" * closes)
        references = []
        if self.options.mark:
            arriving = arriving_notes(score, result)
            if self.options.replace:
                references = colour_again(score, set(range(len(score.parts))), arriving, "cadence", tokens)
            else:
                references = colour(score, arriving, "cadence", tokens)
        spine = self.spine(score, "cadence", {cadence.line: cadence.type for cadence in result})
        return Edit([spine], tokens, references)

    def rows(self, score: Score, result: list[Cadence]) -> Iterator[Sequence[object]]:
        from humcad.cli.table import Notation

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
