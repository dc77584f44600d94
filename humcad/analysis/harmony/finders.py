"""The choice of a harmonic analysis. NumPy is imported only where a network runs."""

from collections.abc import Callable

from humcad.analysis.harmony import paper
from humcad.analysis.harmony.chords import Chord, written_chords
from humcad.score.score import Score
from humcad.theory.keys import Key

ChordFinder = Callable[[Score, Key | None], list[Chord]]


def chord_finder(method: str | None = None, model: str | None = None, six_fours: bool = False) -> ChordFinder:
    """The method `paper`, else the network in the file `model`, else the shipped one."""
    if method == "paper":
        return paper.analyse
    from humcad.analysis.harmony import learned, network

    net = network.MODEL.load(model)
    # A user's model keeps the user's way with six-fours.
    return lambda score, key: learned.analyse(score, net, key, six_fours if six_fours or model else None)


def chords_of(score: Score) -> list[Chord]:
    """From the rightmost `**harm`, else from the default analysis."""
    return written_chords(score) or chord_finder()(score, None)
