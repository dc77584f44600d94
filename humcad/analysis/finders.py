"""A piece's chords and cadences: those that are written, else those of a chosen analysis.

Each analysis is imported only when it is chosen, since start-up is most of a short run.
"""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from humcad.analysis.cadences.cadences import Cadence, written_cadences
from humcad.analysis.harmony.chords import Chord, written_chords
from humcad.score.score import Score
from humcad.theory.keys import Key

if TYPE_CHECKING:
    from humcad.models.storage import Stored

ChordFinder = Callable[[Score, Key | None], list[Chord]]
CadenceFinder = Callable[[Score, Sequence[Chord]], list[Cadence]]


def chord_finder(method: str | None = None, model: str | None = None, six_fours: bool = False) -> ChordFinder:
    """The method `paper`, else the network in the file `model`, else the shipped one."""
    if method == "paper":
        from humcad.analysis.harmony import paper

        return paper.analyse
    from humcad.analysis.cadences import joint
    from humcad.analysis.harmony import network

    net = network.MODEL.load(model)
    return lambda score, key: joint.analyse(score, net, key, six_fours)


def cadence_finder(
    method: str | None = None,
    model: str | None = None,
    threshold: float | None = None,
    stored: "Stored | None" = None,
) -> CadenceFinder:
    """Tonal cadences, chosen likewise. `stored` is the content of `model`, if already read."""
    if method == "paper":
        from humcad.analysis.cadences import paper

        return paper.find_cadences
    from humcad.analysis.cadences import learned, network

    net = network.MODEL.load(model, stored)
    return lambda score, chords: learned.find_cadences(score, chords, net, threshold)


def chords_of(score: Score) -> list[Chord]:
    """From the rightmost `**harm`, else from the default analysis."""
    return written_chords(score) or chord_finder()(score, None)


def cadences_of(score: Score, chords: list[Chord] | None = None) -> list[Cadence]:
    """From the rightmost `**cadence` that holds types, else from the default analysis for its style.

    `chords` spares finding those of `chords_of` again.
    """
    from humcad.analysis.cadences.renaissance.find import as_cadences, clausulae_of, has_clausulae

    if has_clausulae(score):
        return as_cadences(score, clausulae_of(score))
    chords = chords_of(score) if chords is None else chords
    return written_cadences(score, chords) or cadence_finder()(score, chords)
