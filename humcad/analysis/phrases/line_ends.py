"""The line ends that the phrase model gives a song: its own in a melody, and the poem's in several voices."""

from bisect import bisect_left
from collections.abc import Sequence

from humcad.analysis.phrases.detect import Model, Phrases, find_phrases
from humcad.score.melody import Melody
from humcad.score.monophony import is_melody


def find_line_ends(
    melodies: Sequence[Melody],
    model: "Model | None" = None,
    language: str | None = None,
    threshold: float | None = None,
    count: int | None = None,
) -> list[Phrases]:
    """As `find_phrases`. A `threshold` or a `count` asks for the model's own ends."""
    if threshold is not None or count:
        return find_phrases(melodies, model, language, threshold, count)
    poems = {}
    for number, melody in enumerate(melodies):
        if melody.score.parts_with_lyrics and not is_melody(melody.score):
            from humcad.analysis.phrases.poem_lines import divide_poem, read_poem

            if poem := read_poem(melody):
                poems[number] = poem
    others = [melody for number, melody in enumerate(melodies) if number not in poems]
    plain = map(_with_endings_closed, others, find_phrases(others, model, language))
    every_note = iter(find_phrases([melodies[number] for number in poems], model, language, 0.0))
    return [
        divide_poem(next(every_note), poems[n]) if n in poems else next(plain) for n in range(len(melodies))
    ]


def _with_endings_closed(melody: Melody, phrases: Phrases) -> Phrases:
    """The model reads the notes as written, where two endings stand side by side and it closes only one."""
    spans = melody.score.performance
    if len(spans) < 3 or not melody.onset:
        return phrases
    chances = dict(zip(phrases.ends, phrases.probabilities, strict=True))
    for before, again, after in zip(spans, spans[1:], spans[2:], strict=False):
        if not again.start < again.end < before.end <= after.start:
            continue
        length = before.end - again.end
        first, second = (
            range(bisect_left(melody.onset, start), bisect_left(melody.onset, start + length))
            for start in (again.end, after.start)
        )
        found = [chances[note] for note in (*first, *second) if note in chances]
        has_closed = first.start - 1 in chances
        for ending in (first, second) if found and not has_closed else ():
            if ending and chances.keys().isdisjoint(ending):
                chances[max(ending, key=lambda note: (_time_to_next(melody, note), note))] = max(found)
    return Phrases(sorted(chances), [chances[note] for note in sorted(chances)], phrases.verses)


def _time_to_next(melody: Melody, note: int) -> int:
    following = melody.onset[note + 1] if note + 1 < len(melody.onset) else melody.end[note]
    return following - melody.onset[note]
