"""A numeral's root, third and bass must sound in its span, or be plainly implied.

A tone is implied where hardly anything foreign to the chord sounds. A root must then have sounded just
before, and a third must not be contradicted by the other third.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from humcad.analysis.harmony.classes import CHORDS, FORMS
from humcad.analysis.harmony.features import OfPitch
from humcad.analysis.harmony.frames import Frames
from humcad.analysis.harmony.pulse import NEAR
from humcad.models.arrays import Array, changes
from humcad.models.layers import turn
from humcad.theory.chords import MAJOR, MINOR, MINOR_SEVENTH, SUBDOMINANT

_MOST_FOREIGN = 0.3  # of the time that pitch classes sound
_RECENT_BEATS = 2
_ROUNDS = 4


class _Tones(NamedTuple):
    """For each chord class, pitch classes counted from the tonic; `foreign` is [class, 12]."""

    root: Array
    third: Array
    other_third: Array
    seventh: Array
    other_seventh: Array
    bass: Array
    foreign: Array


@cache
def _tones() -> _Tones:
    rows, foreign = [], np.ones((len(FORMS), 12))
    for form, outside in zip(FORMS, foreign, strict=True):
        third = form.tones[-1] if form.named else form.triad[0]
        other = third if form.named else MAJOR[0] + MINOR[0] - third
        sevenths = (0, 0) if form.seventh is None else (form.seventh, MINOR_SEVENTH)
        rows.append((0, third, other, *sevenths, form.bass))
        # A fourth is the third's suspension.
        outside[[tone % 12 for tone in (*form.tones, SUBDOMINANT)]] = 0
    root, form_of = np.divmod(np.arange(CHORDS), len(FORMS))
    columns = (np.array(rows)[form_of].T + root) % 12
    return _Tones._make((*columns, turn(foreign[form_of, :, None], -root)[:, :, 0]))


def _is_supported(sounding: Array, recent: Array, span: Array, chord: Array) -> Array:
    """For pairs of a span and a chord class. `sounding` and `recent` are [span, 12], from the tonic."""
    tones = _tones()
    root, third, other_third, seventh, other_seventh, bass = (
        sounding[span, tone[chord]] > 0 for tone in tones[:-1]
    )
    plain = (sounding[span] * tones.foreign[chord]).sum(-1) <= _MOST_FOREIGN * sounding[span].sum(-1)
    root = root | (plain & third & recent[span, tones.root[chord]])
    bass = bass | (root & (tones.bass[chord] == tones.root[chord]))
    supported: Array = root & bass & (third | (plain & ~other_third)) & (seventh | ~other_seventh)
    return supported


def keep_to_the_notes(frames: Frames, key: Array, chord: Array, chances: Array) -> Array:
    """A chord that the notes do not bear out gives way to the likeliest that they do, or to a neighbour."""
    timed = frames.pitches[:, :, OfPitch.SOUNDING] * np.clip(frames.length, NEAR, 1)[:, None]
    so_far: Array = np.cumsum(np.vstack((np.zeros(12), timed > 0)), axis=0)
    worth = frames.worth
    for remaining in reversed(range(_ROUNDS)):
        firsts = np.flatnonzero(changes(key) | changes(chord))
        earlier = np.searchsorted(frames.beats, frames.beats[firsts] - _RECENT_BEATS)
        sounding, recent = (
            turn(values[:, :, None], key[firsts] // 2)[:, :, 0]
            for values in (np.add.reduceat(timed, firsts), so_far[firsts] > so_far[earlier])
        )
        failed = np.flatnonzero(~_is_supported(sounding, recent, np.arange(len(firsts)), chord[firsts]))
        if not len(failed):
            break
        bounds = np.append(firsts, len(chord))
        for span in failed.tolist():
            first, stop = bounds[span : span + 2]
            allowed = _is_supported(sounding, recent, np.array(span), np.arange(CHORDS))
            # The chord that follows may yet fail too, so the last round does not lean on it.
            for neighbour in (first - 1, stop) if remaining else (first - 1,):
                if 0 <= neighbour < len(chord) and key[neighbour] == key[first]:
                    allowed[chord[neighbour]] = True
            chord[first:stop] = np.argmax(worth[first:stop] @ chances[first:stop] * allowed)
    return chord
