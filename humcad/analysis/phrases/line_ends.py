"""The line ends that the phrase model gives a song: its own in a melody, and the poem's in several voices."""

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
    in_parts = [bool(melody.score.parts_with_lyrics) and not is_melody(melody.score) for melody in melodies]
    if threshold is not None or count or not any(in_parts):
        return find_phrases(melodies, model, language, threshold, count)
    from humcad.analysis.phrases.poem_lines import divide_poem, read_poem

    pairs = [
        (melody, read_poem(melody) if own else None) for melody, own in zip(melodies, in_parts, strict=True)
    ]
    plain = iter(find_phrases([melody for melody, poem in pairs if not poem], model, language))
    every_note = iter(find_phrases([melody for melody, poem in pairs if poem], model, language, 0.0))
    return [divide_poem(next(every_note), poem) if poem else next(plain) for _, poem in pairs]
