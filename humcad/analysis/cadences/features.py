"""What the cadence network sees at each frame: the chords, the notes against them, and what returns."""

from collections.abc import Sequence

import numpy as np

from humcad.analysis.harmony.chords import Chord
from humcad.analysis.harmony.classes import FORMS, QUALITIES, QUALITY_OF_FORM, UNKNOWN, chord_class
from humcad.analysis.harmony.frames import (
    BASS,
    FERMATA_FEATURE,
    LOWEST_OF_BEAT,
    SOUNDING,
    STRUCK,
    STRUCK_LATER,
    TIME_FEATURES,
    TOP,
    Array,
    Frames,
    changes,
    window_sums,
)
from humcad.models.layers import turn

_AGAINST_KEY = [SOUNDING, BASS, TOP]
_AGAINST_ROOT = [SOUNDING, STRUCK, STRUCK_LATER, BASS, TOP, LOWEST_OF_BEAT]
_PATTERN_LENGTHS = (3, 6, 12)
_SECTION_FRAMES = 32
_CHORD_FEATURES = 4 * 12 + 2 * (len(QUALITIES) + 4) + 10
_RETURN_FEATURES = 10 * len(_PATTERN_LENGTHS) + 1
FEATURES = 12 * len(_AGAINST_KEY + _AGAINST_ROOT) + TIME_FEATURES + _CHORD_FEATURES + _RETURN_FEATURES + 22


def chord_at_frames(frames: Frames, chords: Sequence[Chord]) -> Array:
    """The index of each frame's chord. One that begins early in a frame counts from that frame."""
    early = frames.tick + np.diff(frames.tick, append=frames.tick[-1]) // 3
    index: Array = np.maximum(np.searchsorted([chord.start for chord in chords], early, "right") - 1, 0)
    return index


def describe(frames: Frames, chords: Sequence[Chord], sections: Sequence[int]) -> Array:
    """[frame, FEATURES]. `sections` are the ticks of repeat signs and double bars."""
    index = chord_at_frames(frames, chords)
    tonic = np.array([chord.key.tonic - frames.origin for chord in chords])
    root = tonic + np.array([chord.numeral.root if chord.numeral else 0 for chord in chords])
    times = frames.times.copy()
    # The labelled pieces have no fermatas, so a rule reads those.
    times[:, FERMATA_FEATURE] = 0
    columns = (
        times,
        turn(frames.pitches[:, :, _AGAINST_KEY], tonic[index]).reshape(len(index), -1),
        turn(frames.pitches[:, :, _AGAINST_ROOT], root[index]).reshape(len(index), -1),
        *_describe_chords(frames, chords, index, tonic, root),
        *_describe_voices(frames),
        *_describe_returns(frames, sections),
    )
    return np.column_stack(columns).astype(np.float32)


def _one_hot(values: Array, size: int) -> Array:
    hot: Array = values[:, None] == np.arange(size)
    return hot


def _describe_chords(
    frames: Frames, chords: Sequence[Chord], index: Array, tonic: Array, root: Array
) -> list[Array]:
    classes = np.array([chord_class(chord.numeral) for chord in chords])
    form = classes % len(FORMS)
    kind = (
        np.column_stack(
            (
                _one_hot(np.array(QUALITY_OF_FORM)[form], len(QUALITIES)),
                _one_hot(np.array([shape.inversion for shape in FORMS])[form], 4),
            )
        )
        * (classes != UNKNOWN)[:, None]
    )
    new_root = changes(root % 12)
    run = np.cumsum(new_root) - 1
    firsts = np.flatnonzero(new_root)
    before, after = np.maximum(firsts - 1, 0)[run], np.append(firsts[1:], len(root) - 1)[run]
    minor = np.array([chord.key.is_minor for chord in chords])
    applied = np.array([bool(chord.numeral and chord.numeral.target) for chord in chords])
    per_chord = np.column_stack(
        (
            *(_one_hot((other - root) % 12, 12) for other in (tonic, root[before], root[after], tonic[0])),
            kind,
            kind[before],
            minor,
            applied,
            tonic == tonic[0],
        )
    )
    opens = changes(run[index])
    stretch = np.cumsum(opens) - 1
    starts = frames.beats[opens]
    lengths = np.diff(starts, append=frames.beats[-1] + frames.length[-1])
    spans = (frames.beats - starts[stretch], lengths[stretch], lengths[np.maximum(stretch - 1, 0)])
    return [
        per_chord[index],
        changes((root % 12 * len(FORMS) + form)[index]),
        opens,
        changes((tonic * 2 + minor)[index]),
        np.log(window_sums(opens * 1.0, 8) + 1) / 2,
        *(np.log1p(np.clip(span, 0, 32)) / 1.5 for span in spans),
    ]


def _describe_voices(frames: Frames) -> list[Array]:
    """The rhythm and motion of the outer voices, and how the density differs before and after."""
    notes, count = frames.notes, len(frames.tick)
    frame = np.searchsorted(frames.tick, notes.onset, "right") - 1
    columns = []
    for voice in frames.outer.T:
        struck = (notes.onset == frames.tick[frame]) & (notes.midi == voice[frame])
        held = np.zeros(count)
        held[frame[struck]] = (notes.end - notes.start)[struck]
        next_struck = np.minimum.accumulate(np.where(held > 0, frames.beats, np.inf)[::-1])[::-1]
        wait = np.append(next_struck[1:], np.inf) - frames.beats
        step = np.diff(voice, prepend=voice[0])
        columns += [
            held > 0,
            np.log1p(2 * np.clip(held, 0, 8)) / 1.5,
            np.log1p(2 * np.clip(wait, 0, 8)) / 1.5,
            np.clip((voice - window_sums(voice, 10) / window_sums(np.ones(count), 10)) / 6, -2, 2),
            (step < 0) & (step > -3),
            (step > 0) & (step < 3),
            abs(step) == 12,
            np.isin(abs(step), (5, 7)),
        ]
    density = np.bincount(frame, minlength=count)
    columns.append(np.log((density + 1) / (window_sums(density, 12) / window_sums(np.ones(count), 12) + 1)))
    bar = np.cumsum(frames.times[:, 1] > 0)
    return [*columns, _one_hot(bar % 4, 4), np.arange(count) / count]


def _earlier_and_later(symbols: Array, length: int) -> tuple[Array, Array, Array]:
    """For the pattern from each frame on: its first, previous and next start, else the frame itself."""
    padded = np.append(symbols, -1 - np.arange(length))
    pattern = np.zeros(len(symbols), np.int64)
    for place in range(length):
        pattern = pattern * 1_000_003 + padded[place : place + len(symbols)]
    order = np.argsort(pattern, kind="stable")
    new = changes(pattern[order])
    first, previous, following = np.empty((3, len(symbols)), np.int64)
    first[order] = order[new][np.cumsum(new) - 1]
    previous[order] = np.where(new, order, np.roll(order, 1))
    following[order] = np.where(np.roll(new, -1), order, np.roll(order, -1))
    return first, previous, following


def _describe_returns(frames: Frames, sections: Sequence[int]) -> list[Array]:
    """A phrase has often ended where earlier music starts again, or where a repetition breaks off."""
    top = frames.outer[:, 1]
    here = np.arange(len(top))
    rhythm = np.round(frames.length * 12).astype(np.int64) * 1000
    step = np.diff(top, append=top[-1])
    tune = rhythm + (top - frames.notes.midi[0]) % 12
    contour = rhythm + np.sign(step) * (1 + (abs(step) > 2) + (abs(step) > 5))
    columns = []
    for length in _PATTERN_LENGTHS:
        for symbols in (tune, contour):
            first, previous, following = _earlier_and_later(symbols, length)
            columns += [previous < here, following > here, (first < 3) & (previous < here)]
            for other in (previous, following):
                columns.append((other != here) * np.exp(-abs(frames.beats[other] - frames.beats) / 16))
    # Where repeats are written out, a long return stands for the repeat sign.
    first, previous, _ = _earlier_and_later(tune, _SECTION_FRAMES)
    returning = here - previous >= _SECTION_FRAMES // 2
    section = returning & (changes(returning) | (first == 0))
    after_sign = np.searchsorted(frames.tick, sections)
    section[after_sign[after_sign < len(top)]] = True
    return [*columns, section]
