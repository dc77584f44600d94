"""A cadence in a piece, and the cadences that an analyst wrote in `**cadence`."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from humcad.analysis.cadences.rules import approach, own_key
from humcad.analysis.confidence import split_confidence
from humcad.analysis.harmony.chords import Chord
from humcad.score.cadence_spines import cadence_tracks, cadence_type, holds_degrees
from humcad.score.score import Score
from humcad.theory.cadences import AUTHENTIC, TYPES
from humcad.theory.chords import TONIC
from humcad.theory.keys import Key


class Cadence(NamedTuple):
    """A cadence whose final chord arrives at `tick`, on `line`. What is not known is None or empty.

    type    one of CADENCE_NAMES
    chords  the chord that leads to it and the final one, both read in `key`
    key     the key that it closes in, even where the numerals only tonicise that
    tone    the pitch class on which it closes, on the line of fifths: the root of the final chord
    melody  the pitch class on which the highest voice closes
    roles   in Renaissance music, the names of the parts with the cantizans, tenorizans and bassizans
    """

    tick: int
    line: int
    type: str
    probability: float | None = None
    chords: tuple[Chord, ...] = ()
    key: Key | None = None
    tone: int | None = None
    melody: int | None = None
    roles: tuple[str | None, ...] = (None, None, None)

    @property
    def degree(self) -> str | None:
        return self.key.degree_name(self.melody) if self.key and self.melody is not None else None

    def on_chords(self, chords: Sequence[Chord], final: int) -> "Cadence":
        """With the key, chords and tone of an arrival on `chords[final]`."""
        before, last = chords[approach(chords, final)[0]], chords[final]
        key = own_key(self.type, before, last)
        before, last = before.in_key(key), last.in_key(key)
        if self.type in AUTHENTIC and last.numeral and last.numeral.root == TONIC:
            last = last._replace(numeral=last.numeral._replace(target=None))  # `I`, even where iv follows
        return self._replace(chords=(before, last), key=key, tone=last.tones[0] if last.numeral else None)


def written_cadences(score: Score, chords: Sequence[Chord] = ()) -> list[Cadence]:
    """With `chords`, each tonal one has its key and progression.

    A subtype, as in `HC.SIM`, is passed over, and so is a spine of scale degrees.
    """
    starts = [chord.start for chord in chords]
    for track in reversed(cadence_tracks(score)):
        cadences = {}
        for line, token in [] if holds_degrees(score, track) else score.piece.tokens(track):
            if kind := cadence_type(token):
                cadence = Cadence(score.times[line], line, kind, split_confidence(token)[1])
                final = bisect_right(starts, cadence.tick) - 1
                cadences[cadence.tick] = (
                    cadence.on_chords(chords, final) if final >= 0 and kind in TYPES else cadence
                )
        if cadences:
            return list(cadences.values())
    return []


def keys_unlike_the_numerals(cadences: Sequence[Cadence], chords: Sequence[Chord]) -> dict[int, Key]:
    """By line, the key of each cadence whose numerals only tonicise it. In print the label has to name it."""
    starts = [chord.start for chord in chords]
    return {
        cadence.line: cadence.key
        for cadence in cadences
        if cadence.key and cadence.key != chords[bisect_right(starts, cadence.tick) - 1].key
    }
