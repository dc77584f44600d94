"""cadence on a melody: the scale degree on which each phrase ends."""

from collections.abc import Iterator, Sequence

from humcad.analysis.phrases.detect import Phrases, model_of, shipped_model
from humcad.analysis.phrases.line_ends import find_line_ends
from humcad.filters.base import Filter, Notation, chosen_melody
from humcad.filters.cadence.options import CadenceOptions
from humcad.humdrum.edit import Edit, Spine
from humcad.models.storage import Stored
from humcad.score.melody import Melody, has_phrase_marks, parts_of
from humcad.score.score import Score
from humcad.theory.pitch import pitch_class_name

PhrasedMelody = tuple[Melody, Phrases]


class MelodicCadenceFilter(Filter[CadenceOptions, PhrasedMelody]):
    """The half of `cadence` that takes melodies."""

    def __init__(self, options: CadenceOptions, model: Stored | None) -> None:
        super().__init__(options)
        self.model = model_of(model, str(options.model)) if model else shipped_model(options.method)

    def analyse_all(self, scores: Sequence[Score]) -> list[PhrasedMelody]:
        options = self.options
        melodies = [chosen_melody(score, self.options.k, self.options.key) for score in scores]
        found = find_line_ends(melodies, self.model, options.lang, options.threshold, options.count)
        for melody, phrases in zip(melodies, found, strict=True):
            if any(verse.goes_without_rhymes for verse in phrases.verses):
                self.notice("some lyrics are in no language that humcad knows; going on without their rhymes")
            if options.count and len(phrases.ends) < options.count:
                notes = len(melody.line)
                self.notice(f"--count {options.count}, but the melody has only {notes} notes", melody.score)
            if options.phrases and not options.replace and has_phrase_marks(melody):
                self.notice("a melody keeps the { } that it has; --replace overwrites them")
        return list(zip(melodies, found, strict=True))

    def edit(self, score: Score, result: PhrasedMelody) -> Edit:
        melody, (ends, probabilities, _) = result
        degrees = {melody.line[note]: melody.key[note].degree_name(melody.fifths[note]) for note in ends}
        if self.options.confidence:
            from humcad.analysis.confidence import with_confidence

            degrees = dict(zip(degrees, map(with_confidence, degrees.values(), probabilities), strict=True))
        spines = [self.spine(score, "cadence", degrees, melody.part)]
        return (
            self._with_marks(spines, melody, ends)
            if self.options.phrases or self.options.mark
            else Edit(spines)
        )

    def _with_marks(self, spines: list[Spine], melody: Melody, ends: list[int]) -> Edit:
        from humcad.score.marking import Tokens, colour, colour_again, mark_phrases

        tokens: Tokens = {}
        references = []
        if self.options.phrases and (self.options.replace or not has_phrase_marks(melody)):
            mark_phrases(melody, ends, tokens)
        if self.options.mark:
            struck = [melody.event[note] for note in ends]
            if self.options.replace:
                references = colour_again(melody.score, parts_of(melody), struck, "cadence", tokens)
            else:
                references = colour(melody.score, struck, "cadence", tokens)
        return Edit(spines, tokens, references)

    def rows(self, score: Score, result: PhrasedMelody) -> Iterator[Sequence[object]]:
        from humcad.analysis.phrases.last_words import last_words

        melody, (ends, probabilities, verses) = result
        words = last_words(melody, ends, verses)
        for note, probability, text in zip(ends, probabilities, words, strict=True):
            key = melody.key[note]
            degree = Notation(key.degree_name(melody.fifths[note]))
            yield (
                *score.position(melody.onset[note]),
                degree,
                degree,
                text,
                probability,
                key.name.rstrip(":"),
                None,
                Notation(pitch_class_name(melody.fifths[note])),
            )
