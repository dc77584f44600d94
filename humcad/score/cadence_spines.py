"""Whether a `**cadence` spine holds a melody's line ends or the cadence types of several voices.

Scale degrees open with a digit, and types are those that humcad knows or open with two capitals. The spine
holds degrees if they outnumber the types. Any other label, such as a typed `x`, goes with the rest.
With neither, it holds line ends in a melody, and in several voices only if it has one mark throughout.
"""

import re

from humcad.score.monophony import is_melody
from humcad.score.score import Score
from humcad.theory.cadences import CADENCE_NAMES


def cadence_tracks(score: Score) -> list[int]:
    return score.piece.tracks("cadence", "cdata-cadence")


def cadence_type(token: str) -> str | None:
    """The known type that a token names, whatever its subtype, case or probability.

    >>> cadence_type("HC.SIM"), cadence_type("(pac) 0.93"), cadence_type("5")
    ('HC', 'PAC', None)
    """
    name = re.split("[. ]", token)[0].strip(";()[]?").upper()
    return name if name in CADENCE_NAMES else None


def holds_degrees(score: Score, track: int) -> bool:
    tokens = [token for _, token in score.piece.tokens(track)]
    others = [token for token in tokens if not token[0].isdigit()]
    degrees = len(tokens) - len(others)
    types = sum(bool(cadence_type(token) or re.match("[A-Z]{2}", token)) for token in others)
    return degrees > types if degrees or types else len(set(others)) == 1 or is_melody(score)
