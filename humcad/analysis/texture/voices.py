"""Whether a piece is sung, which decides between the labels polyphonic and contrapuntal."""

import re

from humcad.analysis.texture.stretches import CONTRAPUNTAL, POLYPHONIC
from humcad.score.score import Score

_VOICE = (
    r"""(?i)\*I(?:Cvox|["']? *(?:vo[xci]|sopr|mezzo|c?alt[ou]?s?\b|[ct]?tenor|bar[iy]ton|bass[ou]?s?\b|"""
    r"cant[ou]|superius|discant|contra(?:lto|tenor)?\b|quint[ou]|vagans|triplum|motetus|cho[ir]))"
)
_WIDEST_VOICE = 24


def counterpoint_label(score: Score) -> str:
    return POLYPHONIC if is_sung(score) else CONTRAPUNTAL


def is_sung(score: Score) -> bool:
    """Lyrics decide; then most of the parts' names; then whether each part keeps to a voice's compass."""
    piece = score.piece
    if any(piece.tokens(track) for track in piece.tracks("text", "silbe")):
        return True
    names = [[token for _, token in records if token[1] == "I" and token[3:]] for records in score.records]
    sung = [any(re.match(_VOICE, name) for name in part) for part in names if part]
    if sung:
        return 2 * sum(sung) > len(sung)
    events = score.events
    pitches: dict[int, set[int]] = {}
    for note in score.notes:
        pitches.setdefault(events.part[note], set()).add(events.midi[note])
    return all(max(part) - min(part) <= _WIDEST_VOICE for part in pitches.values())
