"""The line ends that the phrase model gives a song, as it is sung."""

from collections.abc import Sequence

from humcad.analysis.phrases.detect import Model, Phrases, find_phrases
from humcad.score.melody import Melody
from humcad.score.sung_order import sung_order


def find_line_ends(
    melodies: Sequence[Melody],
    model: "Model | None" = None,
    language: str | None = None,
    threshold: float | None = None,
    count: int | None = None,
) -> list[Phrases]:
    found = find_phrases(melodies, model, language, threshold, count)
    return [_closing_on_final(melody, phrases) for melody, phrases in zip(melodies, found, strict=True)]


def _closing_on_final(melody: Melody, phrases: Phrases) -> Phrases:
    if len(melody.score.performance) == 1 or not melody.line:
        return phrases
    notes = sung_order(melody).notes
    last = max(notes)
    kept = {end: chance for end, chance in zip(*phrases[:2], strict=True) if end <= last} | {notes[-1]: 1.0}
    return Phrases(sorted(kept), [kept[end] for end in sorted(kept)], phrases.verses)
