"""Who performs a piece, which decides between the labels polyphonic and contrapuntal."""

from humcad.analysis.texture.stretches import CONTRAPUNTAL, POLYPHONIC
from humcad.score.score import Score
from humcad.score.singers import instrument_records
from humcad.score.voices import Voice

_WIDEST_VOICE = 24


def counterpoint_label(score: Score) -> str:
    """With neither lyrics nor names, a piece is vocal in style if each line keeps to a voice's compass."""
    if score.sung_parts:
        return POLYPHONIC
    if any(map(instrument_records, score.records)):
        return CONTRAPUNTAL
    pitches: dict[Voice, set[int]] = {}
    for note in score.noteheads:
        pitches.setdefault(score.voices.of_event[note], set()).add(score.events.midi[note])
    singable = all(max(line) - min(line) <= _WIDEST_VOICE for line in pitches.values())
    return POLYPHONIC if singable else CONTRAPUNTAL
