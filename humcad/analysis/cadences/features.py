"""What the cadence network sees at each frame: the chords, the notes against them, and what returns."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from humcad.analysis.cadences.rules import types_at
from humcad.analysis.harmony.chords import Chord
from humcad.analysis.harmony.classes import FORMS, QUALITIES, QUALITY_OF_FORM, UNKNOWN, chord_class
from humcad.analysis.harmony.features import OfPitch, OfTime
from humcad.analysis.harmony.frames import Frames
from humcad.models.arrays import Array, changes, one_hot, window_means, window_sums
from humcad.models.layers import turn
from humcad.theory.cadences import TYPES

_AGAINST_KEY = [OfPitch.SOUNDING, OfPitch.BASS, OfPitch.TOP]
_AGAINST_ROOT = [
    OfPitch.SOUNDING,
    OfPitch.STRUCK,
    OfPitch.STRUCK_LATER,
    OfPitch.BASS,
    OfPitch.TOP,
    OfPitch.LOWEST_OF_BEAT,
]
_PATTERN_LENGTHS = (3, 6, 12)
_SECTION_FRAMES = 32
_VOICE_LEADING = [OfPitch.FALLS_BY_STEP, OfPitch.RISES_A_SEMITONE, OfPitch.LENGTH, OfPitch.HELD_OVER]
# The columns of `named_features`, on whose order stored models depend, and those that release 0.1.0 had.
FEATURES, FIRST_FEATURES = 370, 277


def describe(frames: Frames, chords: Sequence[Chord], sections: Sequence[int]) -> Array:
    """[frame, FEATURES]. `sections` are the ticks of repeat signs and double bars."""
    columns = named_features(frames, chords, sections).values()
    return np.concatenate([each.reshape(len(each), -1) for each in columns], axis=1, dtype=np.float32)


def named_features(frames: Frames, chords: Sequence[Chord], sections: Sequence[int]) -> dict[str, Array]:
    index = frames.chord_indices(chords)
    tonic = np.array([chord.key.tonic - frames.origin for chord in chords])
    root = tonic + np.array([chord.numeral.root if chord.numeral else 0 for chord in chords])
    times = frames.times.copy()
    # The labelled pieces have no fermatas, so a rule reads those.
    times[:, OfTime.FERMATA] = 0
    return {
        "time": times,
        "pitches from tonic": turn(frames.pitches[:, :, _AGAINST_KEY], tonic[index]).reshape(len(index), -1),
        "pitches from root": turn(frames.pitches[:, :, _AGAINST_ROOT], root[index]).reshape(len(index), -1),
        **_chord_features(frames, chords, index, tonic, root),
        **_voice_features(frames, "bass", frames.outer[:, 0]),
        **_voice_features(frames, "top", frames.outer[:, 1]),
        **_place_features(frames),
        **_return_features(frames, sections),
        "voice leading": turn(frames.pitches[:, :, _VOICE_LEADING], root[index]).reshape(len(index), -1),
        **_arrival_features(frames, chords, index, root[index]),
        **_contrast_features(frames),
    }


def _arrival_features(frames: Frames, chords: Sequence[Chord], index: Array, root: Array) -> dict[str, Array]:
    """How the root was reached, and how near like arrivals are: a codetta repeats its cadence."""
    possible = [types_at(chords, final, True) for final in range(len(chords))]
    fits = np.array([[kind in types for types in possible] for kind in TYPES]).T[index]
    opens = changes(root % 12)
    last_frame = np.maximum(np.flatnonzero(opens) - 1, 0)[np.cumsum(opens) - 1]
    features = {"possible types": fits}
    for name, voice in (("bass", OfPitch.BASS), ("top", OfPitch.TOP)):
        features[f"{name} before the root"] = turn(frames.pitches[last_frame, :, voice, None], root)[:, :, 0]
    on_top = frames.pitches[np.arange(len(root)), root % 12, OfPitch.TOP] > 0
    for kind, arrives in (("PAC", opens & on_top), ("IAC", opens), ("HC", opens)):
        beats = frames.beats[arrives & fits[:, TYPES.index(kind)]]
        padded = np.concatenate(([-np.inf], beats, [np.inf]))
        since = frames.beats - padded[np.searchsorted(beats, frames.beats)]
        until = padded[np.searchsorted(beats, frames.beats, "right") + 1] - frames.beats
        features[f"{kind} pattern just before"] = np.exp(-since / 8)
        features[f"{kind} pattern just after"] = np.exp(-until / 8)
    return features


def _contrast_features(frames: Frames) -> dict[str, Array]:
    """A new phrase often brings a new texture: what follows each frame, less what precedes it."""
    times, here = frames.times, np.arange(len(frames.tick))
    traits = {
        "pace": times[:, OfTime.LENGTH] - times[:, OfTime.NOTES_STRUCK_LATER],
        "thickness": times[:, OfTime.NOTES_AT_START],
        "register": times[:, OfTime.TOP_HEIGHT],
    }
    features = {}
    for (name, trait), reach in product(traits.items(), (2, 5, 12)):
        means = window_means(trait, reach)
        after, before = (means[np.clip(here + side * (reach + 1), 0, here[-1])] for side in (1, -1))
        features[f"contrast of {name} over {reach}"] = 2 * (after - before)
    return features


def _chord_features(
    frames: Frames, chords: Sequence[Chord], index: Array, tonic: Array, root: Array
) -> dict[str, Array]:
    classes = np.array([chord_class(chord.numeral) for chord in chords])
    form, known = classes % len(FORMS), (classes != UNKNOWN)[:, None]
    quality = one_hot(np.array(QUALITY_OF_FORM)[form], len(QUALITIES)) * known
    inversion = one_hot(np.array([shape.inversion for shape in FORMS])[form], 4) * known
    new_root = changes(root % 12)
    run = np.cumsum(new_root) - 1
    firsts = np.flatnonzero(new_root)
    before, after = np.maximum(firsts - 1, 0)[run], np.append(firsts[1:], len(root) - 1)[run]
    minor = np.array([chord.key.is_minor for chord in chords])
    of_chords = {
        "tonic from root": one_hot((tonic - root) % 12, 12),
        "last root from root": one_hot((root[before] - root) % 12, 12),
        "next root from root": one_hot((root[after] - root) % 12, 12),
        "first tonic from root": one_hot((tonic[0] - root) % 12, 12),
        "quality": quality,
        "inversion": inversion,
        "last quality": quality[before],
        "last inversion": inversion[before],
        "minor key": minor,
        "applied": np.array([bool(chord.numeral and chord.numeral.target) for chord in chords]),
        "on first tonic": tonic == tonic[0],
    }
    opens = changes(run[index])
    stretch = np.cumsum(opens) - 1
    starts = frames.beats[opens]
    lengths = np.diff(starts, append=frames.beats[-1] + frames.length[-1])
    spans = {
        "time on root": frames.beats - starts[stretch],
        "length of root": lengths[stretch],
        "length of last root": lengths[np.maximum(stretch - 1, 0)],
    }
    return {
        **{name: values[index] for name, values in of_chords.items()},
        "new chord": changes((root % 12 * len(FORMS) + form)[index]),
        "new root": opens,
        "new key": changes((tonic * 2 + minor)[index]),
        "harmonic rhythm": np.log(window_sums(opens * 1.0, 8) + 1) / 2,
        **{name: np.log1p(np.clip(span, 0, 32)) / 1.5 for name, span in spans.items()},
    }


def _voice_features(frames: Frames, name: str, voice: Array) -> dict[str, Array]:
    """The rhythm and motion of an outer voice."""
    notes = frames.notes
    frame = np.searchsorted(frames.tick, notes.onset, "right") - 1
    struck = (notes.onset == frames.tick[frame]) & (notes.midi == voice[frame])
    held = np.zeros(len(voice))
    held[frame[struck]] = (notes.end - notes.start)[struck]
    next_struck = np.minimum.accumulate(np.where(held > 0, frames.beats, np.inf)[::-1])[::-1]
    wait = np.append(next_struck[1:], np.inf) - frames.beats
    step = np.diff(voice, prepend=voice[0])
    return {
        f"{name} struck": held > 0,
        f"{name} length": np.log1p(2 * np.clip(held, 0, 8)) / 1.5,
        f"{name} wait": np.log1p(2 * np.clip(wait, 0, 8)) / 1.5,
        f"{name} height": np.clip((voice - window_means(voice, 10)) / 6, -2, 2),
        f"{name} steps down": (step < 0) & (step > -3),
        f"{name} steps up": (step > 0) & (step < 3),
        f"{name} leaps an octave": abs(step) == 12,
        f"{name} leaps a fourth or fifth": (abs(step) == 5) | (abs(step) == 7),
    }


def _place_features(frames: Frames) -> dict[str, Array]:
    count = len(frames.tick)
    density = np.bincount(np.searchsorted(frames.tick, frames.notes.onset, "right") - 1, minlength=count)
    return {
        "density": np.log((density + 1) / (window_means(density, 12) + 1)),
        "bar of four": one_hot(np.cumsum(frames.times[:, OfTime.DOWNBEAT] > 0) % 4, 4),
        "place in piece": np.arange(count) / count,
    }


def _earlier_and_later(symbols: Array, length: int) -> tuple[Array, Array, Array]:
    """For the pattern from each frame on: its first, previous and next start, else the frame itself."""
    padded = np.append(symbols, -1 - np.arange(length))
    pattern = np.zeros(len(symbols), np.int64)
    for place in range(length):
        pattern = pattern * 1_000_003 + padded[place : place + len(symbols)]
    order = np.argsort(pattern, kind="stable")
    new = changes(pattern[order])
    first, (previous, following) = np.empty_like(order), np.tile(np.arange(len(order)), (2, 1))
    first[order] = order[new][np.cumsum(new) - 1]
    again = np.flatnonzero(~new)
    previous[order[again]], following[order[again - 1]] = order[again - 1], order[again]
    return first, previous, following


def _return_features(frames: Frames, sections: Sequence[int]) -> dict[str, Array]:
    """A phrase has often ended where earlier music starts again, or where a repetition breaks off."""
    top = frames.outer[:, 1]
    here = np.arange(len(top))
    rhythm = np.round(frames.length * 12).astype(np.int64) * 1000
    step = np.diff(top, append=top[-1])
    tune = rhythm + (top - frames.notes.midi[0]) % 12
    contour = rhythm + np.sign(step) * (1 + (abs(step) > 2) + (abs(step) > 5))
    features = {}
    for length in _PATTERN_LENGTHS:
        for name, symbols in ((f"tune of {length}", tune), (f"contour of {length}", contour)):
            first, previous, following = _earlier_and_later(symbols, length)
            features[f"{name} came before"] = previous < here
            features[f"{name} comes again"] = following > here
            features[f"{name} opened the piece"] = (first < 3) & (previous < here)
            for side, other in (("before", previous), ("after", following)):
                distance = abs(frames.beats[other] - frames.beats)
                features[f"{name} close {side}"] = (other != here) * np.exp(-distance / 16)
    # Where repeats are written out, a long return stands for the repeat sign.
    first, previous, _ = _earlier_and_later(tune, _SECTION_FRAMES)
    returning = here - previous >= _SECTION_FRAMES // 2
    section = returning & (changes(returning) | (first == 0))
    after_sign = np.searchsorted(frames.tick, sections)
    section[after_sign[after_sign < len(top)]] = True
    return features | {"new section": section}
