"""harman: keys and Roman numerals."""

from collections.abc import Iterator, Sequence

from humcad.analysis.confidence import with_confidence
from humcad.analysis.finders import chord_finder
from humcad.analysis.harmony.chords import Chord, heard_before, with_applied_sixths
from humcad.filters.base import Filter, Notation
from humcad.filters.harman.options import HarmonyOptions
from humcad.filters.values import path_text, typed_key
from humcad.humdrum.edit import Edit
from humcad.score.score import Score
from humcad.theory.numerals import chord_name


class HarmonyFilter(Filter[HarmonyOptions, list[Chord]]):
    name = "harman"
    columns = ("bar", "beat", "key", "numeral", "chord", "confidence")

    def __init__(self, options: HarmonyOptions) -> None:
        super().__init__(options)
        self.key = typed_key(options.key)
        self.find_chords = chord_finder(options.method, path_text(options.model), options.six_fours)

    def analyse(self, score: Score) -> list[Chord]:
        return self.find_chords(score, self.key)

    def edit(self, score: Score, result: list[Chord]) -> Edit:
        keys = {
            chord.line: "*" + chord.key.name
            for number, chord in enumerate(result)
            if not number
            or chord.key != result[number - 1].key
            or (chord.after and chord.key != result[next(heard_before(result, number))].key)
        }
        labels = {
            chord.line: with_confidence(chord.label, chord.confidence if self.options.confidence else None)
            for chord in result
        }
        return Edit([self.spine(score, "harm", labels, records=keys)])

    def rows(self, score: Score, result: list[Chord]) -> Iterator[Sequence[object]]:
        for chord in with_applied_sixths(score, result):
            name = chord_name(chord.numeral, chord.key) if chord.numeral else None
            yield (
                *score.position(chord.start),
                chord.key.name[:-1],
                Notation(chord.label),
                name,
                chord.confidence,
            )

    def romantext(self, name: str, score: Score, result: list[Chord]) -> str:
        from humcad.formats.romantext.writing import write_romantext

        return write_romantext(name, score, with_applied_sixths(score, result))
