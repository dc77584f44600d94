"""Keys, chords and cadences decided together: an authentic cadence confirms its key.

The keys are decoded again with the chords of such cadences held in their own key, so the modulation begins
where the evidence best allows. The cadences are then sought afresh, since they depend on the keys.
"""

from collections.abc import Sequence
from itertools import islice

import numpy as np

from humcad.analysis.cadences import network
from humcad.analysis.cadences.cadences import Cadence
from humcad.analysis.cadences.learned import cadences_in_frames
from humcad.analysis.cadences.rules import approach
from humcad.analysis.harmony import learned
from humcad.analysis.harmony.chords import Chord, heard_before, plain_key, restated_after_skips, run_on
from humcad.analysis.harmony.classes import key_class
from humcad.analysis.harmony.frames import Frames, read_frames
from humcad.models.viterbi import viterbi
from humcad.models.weights import FIRST_METHOD, Ensemble
from humcad.score.score import Score
from humcad.theory.cadences import AUTHENTIC
from humcad.theory.chords import DOMINANT, FLAT_SIXTH
from humcad.theory.keys import Key

_ROUNDS = 3
_DOMINANT_FORMS = 3  # Ic V V7


def analyse(score: Score, model: Ensemble, key: Key | None = None, six_fours: bool = False) -> list[Chord]:
    """The chords of a score. Cadences have no say under a bound `key`, or a model of release 0.1.0."""
    if not score.noteheads:
        return []
    frames = read_frames(score)
    harmonies = learned.analyse(frames, score.end, model, key, six_fours)
    if not key and model.method != FIRST_METHOD and _misses_home_key(score, harmonies.chords):
        return analyse(score, model, score.estimated_key, six_fours)
    chords = restated_after_skips(score, harmonies.chords)
    for _ in range(0 if key or model.method == FIRST_METHOD else _ROUNDS):
        cadences = cadences_in_frames(score, frames, chords, network.MODEL.load())
        authentic = [cadence for cadence in cadences if cadence.type in AUTHENTIC]
        tonics = {cadence.chords[-1].start: cadence.chords[-1] for cadence in authentic}
        held, found = _keys_of_cadences(chords, authentic), chords
        if any(chords[index].key != own for index, own in held.items()):
            chords = _modulated(frames, harmonies._replace(chords=chords), held)
        chords = run_on([tonics.get(chord.start, chord) for chord in chords], score.end)
        if chords == found:
            break
    return chords


def _misses_home_key(score: Score, chords: Sequence[Chord]) -> bool:
    """Of a tune without a key record, the model of the tonic is the better judge."""
    if score.written_keys() or not score.is_single_line:
        return False
    home = score.estimated_key
    return home == plain_key(home) and all(chord.key != home for chord in chords)


def _keys_of_cadences(chords: Sequence[Chord], cadences: Sequence[Cadence]) -> dict[int, Key]:
    """By index, the key of each chord of these cadences. Of two cadences, the earlier wins."""
    index = {chord.start: number for number, chord in enumerate(chords)}
    return {
        number: cadence.key
        for cadence in reversed(cadences)
        if cadence.key
        for number in _from_six_four(chords, approach(chords, index[cadence.chords[-1].start]), cadence.key)
    }


def _from_six_four(chords: Sequence[Chord], way: list[int], key: Key) -> list[int]:
    """A cadence opens with its six-four, where it has one."""
    dominant = chords[way[0]].root
    for count, number in enumerate(earlier := list(islice(heard_before(chords, way[0]), _DOMINANT_FORMS)), 1):
        if chords[number].in_key(key).label in ("Ic", "ic") and dominant == (key.tonic + DOMINANT) % 12:
            return earlier[:count] + way
        if chords[number].root != dominant:
            break
    return way


def _modulated(frames: Frames, harmonies: learned.Harmonies, held: dict[int, Key]) -> list[Chord]:
    chords = harmonies.chords
    keys = list(dict.fromkeys([*(chord.key for chord in chords), *held.values()]))
    classes = [key_class(key.tonic - frames.origin, key.is_minor) for key in keys]
    firsts = np.searchsorted(frames.tick, [chord.start for chord in chords])
    evidence = np.add.reduceat(harmonies.key_gains[:, classes], firsts, dtype=float)
    # A chord keeps its key or takes that of a cadence; a hair's preference keeps the spelling.
    gains = np.where([key in held.values() for key in keys], evidence, -np.inf)
    for number, chord in enumerate(chords):
        if number in held:
            gains[number] = -np.inf
        state = keys.index(held.get(number, chord.key))
        gains[number, state] = evidence[number, state] + 0.01
    path = viterbi(gains, harmonies.key_penalties[firsts].tolist())
    return [_as_written(chord.in_key(keys[state])) for chord, state in zip(chords, path, strict=True)]


def _as_written(chord: Chord) -> Chord:
    """The token of an augmented sixth does not give its root."""
    numeral = chord.numeral
    return chord._replace(numeral=numeral._replace(root=FLAT_SIXTH)) if numeral and numeral.named else chord
