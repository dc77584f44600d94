"""A cadence in a piece, and the cadences that an analyst wrote in `**cadence`."""

from typing import NamedTuple

from humcad.analysis.harmony.chords import Chord
from humcad.score.score import Score
from humcad.theory.cadences import TYPES


class Cadence(NamedTuple):
    """A cadence of one of TYPES, whose final chord arrives at `tick`, on `line`.

    `chords` are the last few up to that one. They and `probability` are absent from an analyst's cadence.
    """

    tick: int
    line: int
    type: str
    probability: float | None = None
    chords: tuple[Chord, ...] = ()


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
