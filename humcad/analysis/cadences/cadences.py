"""A piece's cadences: an analyst's where its `**cadence` holds types, else found from its chords."""

from typing import NamedTuple

from humcad.analysis.harmony.chords import Chord, chords_of
from humcad.score.score import Score

TYPES = ("PAC", "IAC", "HC", "DC", "PC", "EC")


class Cadence(NamedTuple):
    """A cadence of one of TYPES, whose final chord arrives at `tick`, on `line`.

    `chords` are the last few up to that one. They and `probability` are absent from an analyst's cadence.
    """

    tick: int
    line: int
    type: str
    probability: float | None = None
    chords: tuple[Chord, ...] = ()


def cadences_of(score: Score, chords: list[Chord] | None = None) -> list[Cadence]:
    """From the rightmost `**cadence` that holds types, else from the default analysis.

    `chords` spares finding those of `chords_of` again.
    """
    cadences = written_cadences(score)
    if cadences or not score.notes:
        return cadences
    from humcad.analysis.cadences.finding import find_cadences
    from humcad.analysis.harmony.weights import load_network

    return find_cadences(score, chords_of(score) if chords is None else chords, load_network("cadences"))


def written_cadences(score: Score) -> list[Cadence]:
    """A subtype, as in `HC.SIM`, is passed over, and so is a spine of scale degrees."""
    for track in reversed(score.piece.tracks("cadence", "cdata-cadence")):
        cadences = {
            score.times[line]: Cadence(score.times[line], line, kind)
            for line, token in score.piece.tokens(track)
            if (kind := token.partition(".")[0].strip(";()[]?").upper()) in TYPES
        }
        if cadences:
            return list(cadences.values())
    return []
