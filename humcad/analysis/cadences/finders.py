"""The choice of a cadence analysis. NumPy is imported only where a network runs."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from humcad.analysis.cadences import paper
from humcad.analysis.cadences.cadences import Cadence, written_cadences
from humcad.analysis.harmony.chords import Chord
from humcad.analysis.harmony.finders import chords_of
from humcad.score.score import Score

if TYPE_CHECKING:
    from humcad.models.storage import Stored

CadenceFinder = Callable[[Score, Sequence[Chord]], list[Cadence]]


def cadence_finder(
    method: str | None = None,
    model: str | None = None,
    threshold: float | None = None,
    stored: "Stored | None" = None,
) -> CadenceFinder:
    """The method `paper`, else the network in the file `model`, else the shipped one."""
    if method == "paper":
        return paper.find_cadences
    from humcad.analysis.cadences import learned, network

    net = network.MODEL.load(model, stored)
    return lambda score, chords: learned.find_cadences(score, chords, net, threshold)


def cadences_of(score: Score, chords: list[Chord] | None = None) -> list[Cadence]:
    """From the rightmost `**cadence` that holds types, else from the default analysis.

    `chords` spares finding those of `chords_of` again.
    """
    return written_cadences(score) or cadence_finder()(score, chords_of(score) if chords is None else chords)
