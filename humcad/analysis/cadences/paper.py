"""The cadences of Collins (2014): pairs of numerals whose second falls on a strong beat.

That paper states the rule for perfect cadences and does not tell PAC from IAC. Here an authentic cadence
is a PAC when both chords are in root position, whatever the highest note, and the other types go by their
textbook pairs. There is no evaded cadence.
"""

from collections.abc import Sequence

from humcad.analysis.cadences.cadences import Cadence
from humcad.analysis.cadences.notes import closing_pitch
from humcad.analysis.harmony.chords import Chord, heard_before
from humcad.score.score import Score
from humcad.theory.cadences import textbook_type


def find_cadences(score: Score, chords: Sequence[Chord]) -> list[Cadence]:
    cadences = []
    for index, final in enumerate(chords[1:], 1):
        first = chords[next(heard_before(chords, index))].in_key(final.key).numeral
        kind = first and final.numeral and textbook_type(first, final.numeral)
        if kind and _on_strong_beat(score, final.start):
            cadences.append(
                Cadence(
                    final.start, final.line, kind, melody=closing_pitch(score, final.start, final)
                ).on_chords(chords, index)
            )
    return cadences


def _on_strong_beat(score: Score, tick: int) -> bool:
    """The first beat of a bar, and the middle one of four or more. Without a meter, any place will do."""
    bar = score.bar_at(tick)
    if not bar.meter:
        return True
    position, beats = (tick - bar.start + bar.offset) % bar.meter.length, bar.meter.length // bar.meter.beat
    return not position or (beats >= 4 and beats % 2 == 0 and 2 * position == bar.meter.length)
