"""Homorhythm against counterpoint, in Renaissance polyphony and wherever most voices have words."""

from typing import NamedTuple

from humcad.analysis.counterpoint.lines import pulse_of, read_lines
from humcad.analysis.counterpoint.style import is_renaissance, singable_lines
from humcad.analysis.texture.cue_weights import WITH_WORDS, WITHOUT_WORDS
from humcad.analysis.texture.cues import Moment, read_moments
from humcad.score.score import Score


class PartWriting(NamedTuple):
    """`odds` has the log odds of homorhythm at each tick where a note is struck. Most may have words."""

    pulse: float
    odds: dict[int, float]
    has_words: bool


def read_part_writing(score: Score) -> PartWriting | None:
    """None for other music."""
    if score.is_single_line:
        return None
    is_choral = 2 * len(score.parts_with_lyrics) > len(score.parts) > 1 and bool(singable_lines(score))
    if not is_choral and not is_renaissance(score):
        return None
    pulse = pulse_of(score)
    moments = list(read_moments(score, read_lines(score), pulse))
    has_words = 2 * sum(bool(moment.of_words) for moment in moments) > len(moments)
    return PartWriting(pulse, {moment.tick: _log_odds(moment) for moment in moments}, has_words)


def _log_odds(moment: Moment) -> float:
    weights = WITH_WORDS if moment.of_words else WITHOUT_WORDS
    cues = moment.of_notes | moment.of_words
    return weights["bias"] + sum(weights[name] * value for name, value in cues.items())
