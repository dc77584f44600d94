"""Who performs a piece, which decides between the labels polyphonic and contrapuntal."""

import re

from humcad.analysis.texture.stretches import CONTRAPUNTAL, POLYPHONIC
from humcad.score.score import Score
from humcad.score.verses import LYRIC_SPINES

_VOICE = (
    r"""(?i)\*I(?:Cvox|["']? *(?:vo[xci]|sopr|mezzo|c?alt[ou]?s?\b|[ct]?tenor|bar[iy]ton|bass[ou]?s?\b|"""
    r"cant[ou]|superius|discant|contra(?:lto|tenor)?\b|quint[ou]|vagans|triplum|motetus|cho[ir]))"
)
_WIDEST_VOICE = 24


def singers(score: Score) -> int:
    """How many parts have lyrics or the name of a voice. Among instruments, a name such as Bass is none."""
    piece = score.piece
    worded = {score.owners[track] for track in piece.tracks(*LYRIC_SPINES) if piece.tokens(track)}
    names = _names(score)
    named = {part for part, tokens in names.items() if any(re.match(_VOICE, token) for token in tokens)}
    return len(worded | named) if 2 * len(named) > len(names) else len(worded)


def counterpoint_label(score: Score) -> str:
    """With neither lyrics nor names, a piece counts as sung if each line keeps to a voice's compass."""
    if singers(score):
        return POLYPHONIC
    if _names(score):
        return CONTRAPUNTAL
    events = score.events
    pitches: dict[tuple[int, int], set[int]] = {}
    for note in score.notes:
        pitches.setdefault((events.part[note], events.layer[note]), set()).add(events.midi[note])
    return (
        POLYPHONIC
        if all(max(line) - min(line) <= _WIDEST_VOICE for line in pitches.values())
        else CONTRAPUNTAL
    )


def _names(score: Score) -> dict[int, list[str]]:
    names: dict[int, list[str]] = {}
    for part, records in enumerate(score.records):
        for _, token in records:
            if token[1] == "I" and token[3:] and not token.startswith("*ITr"):
                names.setdefault(part, []).append(token)
    return names
