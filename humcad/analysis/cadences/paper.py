"""The paper's cadences: pairs of numerals whose second falls on a strong beat.

The paper states the rule for perfect cadences and does not tell PAC from IAC. Here an authentic cadence
is a PAC when both chords are in root position, whatever the highest note, and the other types go by their
textbook pairs. There is no evaded cadence.
"""

from collections.abc import Sequence
from itertools import pairwise

from humcad.analysis.cadences.cadences import Cadence
from humcad.analysis.harmony.chords import Chord
from humcad.score.score import Score
from humcad.theory.numerals import MAJOR, Numeral


def find_cadences(score: Score, chords: Sequence[Chord]) -> list[Cadence]:
    cadences = []
    for before, final in pairwise(chords):
        if before.numeral and final.numeral and _on_strong_beat(score, final.start):
            first = before.numeral._replace(root=before.numeral.root + before.key.tonic - final.key.tonic)
            if kind := _type(first, final.numeral):
                cadences.append(Cadence(final.start, final.line, kind, None, (before, final)))
    return cadences


def _on_strong_beat(score: Score, tick: int) -> bool:
    """The first beat of a bar, and the middle one of four or more. Without a meter, any place will do."""
    bar = score.bar_at(tick)
    if not bar.meter:
        return True
    position, beats = (tick - bar.start + bar.offset) % bar.meter.length, bar.meter.length // bar.meter.beat
    return not position or (beats >= 4 and beats % 2 == 0 and 2 * position == bar.meter.length)


def _type(first: Numeral, second: Numeral) -> str | None:
    if second.seventh is not None or second.named:
        return None
    if first.root == 1 and first.triad == MAJOR:
        if second.root == 0 and second.inversion < 2:
            return "IAC" if first.inversion or second.inversion else "PAC"
        return "DC" if second.root in (3, -4) else None
    if first.root == -1 and second.root == 0 and not first.inversion and not second.inversion:
        return "PC"
    ends_on_dominant = second.root == 1 and second.triad == MAJOR and not second.inversion
    return "HC" if ends_on_dominant and first.root in (0, 2, -1) else None
