"""A piece's chords and cadences: those that are written, else those of a chosen analysis.

NumPy is imported only where a network runs.
"""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from humcad.analysis.cadences import paper as paper_cadences
from humcad.analysis.cadences.cadences import Cadence, written_cadences
from humcad.analysis.counterpoint.style import is_renaissance
from humcad.analysis.harmony import paper as paper_chords
from humcad.analysis.harmony.chords import Chord, written_chords
from humcad.score.score import Score
from humcad.theory.cadences import RENAISSANCE_TYPES, TYPES
from humcad.theory.keys import Key

if TYPE_CHECKING:
    from humcad.models.storage import Stored

ChordFinder = Callable[[Score, Key | None], list[Chord]]
CadenceFinder = Callable[[Score, Sequence[Chord]], list[Cadence]]


def chord_finder(method: str | None = None, model: str | None = None, six_fours: bool = False) -> ChordFinder:
    """The method `paper`, else the network in the file `model`, else the shipped one."""
    if method == "paper":
        return paper_chords.analyse
    from humcad.analysis.harmony import learned, network

    net = network.MODEL.load(model)
    return lambda score, key: learned.analyse(score, net, key, six_fours if six_fours or model else None)


def cadence_finder(
    method: str | None = None,
    model: str | None = None,
    threshold: float | None = None,
    stored: "Stored | None" = None,
) -> CadenceFinder:
    """Tonal cadences, chosen likewise. `stored` is the content of `model`, if already read."""
    if method == "paper":
        return paper_cadences.find_cadences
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
    written = written_cadences(score)
    kinds = {cadence.type for cadence in written}
    # Plagal and evaded cadences belong to both styles.
    if kinds - set(TYPES) or (kinds <= set(RENAISSANCE_TYPES) and is_renaissance(score)):
        return _renaissance_cadences(score, written)
    chords = chords_of(score) if chords is None else chords
    return written_cadences(score, chords) if written else cadence_finder()(score, chords)


def _renaissance_cadences(score: Score, written: list[Cadence]) -> list[Cadence]:
    from humcad.analysis.cadences.renaissance.clausula import ROLES
    from humcad.analysis.cadences.renaissance.find import describe_written, find_clausulae
    from humcad.analysis.counterpoint.parts import part_names

    labels, names = [(each.line, each.type, each.probability) for each in written], part_names(score)
    return [
        Cadence(
            *each[:4],
            key=score.home_key,
            tone=each.fifths,
            roles=tuple(names[each.roles[role].part] if role in each.roles else None for role in ROLES),
        )
        for each in (describe_written(score, labels) if labels else find_clausulae(score))
    ]
