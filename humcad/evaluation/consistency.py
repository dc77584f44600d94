"""Where an analysis contradicts itself or the notes. These checks need no analyst, so any score will do.

They read the score afresh, and share no code with the decoding that they check.
"""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from humcad.analysis.cadences.cadences import Cadence
from humcad.analysis.harmony.chords import Chord, sounding_pitches
from humcad.score.score import Score
from humcad.theory.cadences import AUTHENTIC, supported_root


class Check(NamedTuple):
    """One of the rules, applied to the chord or cadence at `tick`."""

    rule: str
    tick: int
    passed: bool


def check_chords(score: Score, chords: Sequence[Chord]) -> Iterator[Check]:
    """A tone that does not sound may still be implied, so analysts too fail the first three at times."""
    for chord, spelt in zip(chords, sounding_pitches(score, [each.start for each in chords]), strict=True):
        if not chord.numeral or chord.numeral.named:
            continue
        sounding = {pitch % 12 for pitch in spelt}
        root, third = (tone % 12 for tone in chord.tones[:2])
        yield Check("root sounds", chord.start, root in sounding)
        yield Check("third sounds", chord.start, third in sounding)
        yield Check("bass sounds", chord.start, chord.tones[chord.numeral.inversion] % 12 in sounding)
        other_third = (2 * root + 1 - third) % 12
        yield Check("third not contradicted", chord.start, third in sounding or other_third not in sounding)


def check_cadences(chords: Sequence[Chord], cadences: Sequence[Cadence]) -> Iterator[Check]:
    starts = [chord.start for chord in chords]
    finals = [bisect_right(starts, cadence.chords[-1].start) - 1 for cadence in cadences]
    for cadence, final in zip(cadences, finals, strict=True):
        first, last = (chord.label for chord in cadence.chords)
        if cadence.type == "PAC":
            textbook = first in ("V", "V7") and last in ("I", "i") and cadence.degree == "1"
            yield Check("PAC is V I with the tonic on top", cadence.tick, textbook)
        if cadence.type in AUTHENTIC:
            yield Check("authentic cadence confirms its key", cadence.tick, chords[final].key == cadence.key)
        if cadence.type == "HC":
            yield Check("HC is on V", cadence.tick, last.rstrip("7bcd") == "V")
    for cadence, (earlier, later) in zip(cadences[1:], pairwise(finals), strict=True):
        between = chords[earlier : later + 1]
        roots = {each.numeral and (each.key.tonic + supported_root(each.numeral)) % 12 for each in between}
        is_another_ending = any(each.after for each in between[1:])
        yield Check("one label for one cadence", cadence.tick, len(roots) > 1 or is_another_ending)
