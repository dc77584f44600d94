"""A piece as frames: what the harmony and cadence networks see, in training and in prediction.

A frame begins at an onset, and in running passages at most twice a beat. Its notes are described on the
circle of twelve fifths, counted from the piece's first note, so that a transposed piece has the very same
frames. Spelling comes in as each note's distance from its neighbours on the line of fifths.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from humcad.analysis.harmony.pulse import Floats, Ints, Places, Pulse
from humcad.humdrum.errors import InputError
from humcad.score.score import Score
from humcad.score.tokens import FERMATA, TIED_FROM

Array = NDArray[Any]

NOTE_FEATURES = 22
SHAPE_FEATURES = 8  # the first note features, which the networks see across all twelve pitches at once
SOUNDING, AT_START, STRUCK, STRUCK_LATER, BASS, LOWEST, TOP, LOWEST_OF_BEAT = range(SHAPE_FEATURES)
TIME_FEATURES = 24
METER_FEATURES = slice(0, 8)
FERMATA_FEATURE = 8
PIECE_FEATURES = slice(-2, None)
CONTEXT_FEATURES = 9
SIGNATURE, HINT_MAJOR, HINT_MINOR = 6, 7, 8

MOST_FRAMES = 100_000
FRAMES_PER_GROUP = 3.6
_LEAST_SAVING = 0.85
_MOST_HELD_FRAMES = 64
_NEAR = 1e-6


class Notes(NamedTuple):
    """Notes with ties joined, by onset. `start` and `end` are in beats, `fifths` is from the origin."""

    onset: Ints
    release: Ints
    start: Floats
    end: Floats
    midi: Ints
    fifths: Ints


class Frames(NamedTuple):
    """
    tick, line   where each frame begins
    beats        the same in beats; `length` is how long it lasts
    origin       the place on the line of fifths that pitch 0 stands for
    centre       the middle of the pitches round each frame, in fifths from the origin
    pitches      [frame, 12, NOTE_FEATURES]
    times        [frame, TIME_FEATURES]
    group        each frame's group: a beat, half a bar or a bar, from which keys are found
    context      [group, 12, CONTEXT_FEATURES]: the wider surroundings, signature and key record
    outer        [frame, 2]: the MIDI numbers of the lowest and highest note as the frame begins
    """

    tick: Ints
    line: Ints
    beats: Floats
    length: Floats
    origin: int
    centre: Floats
    pitches: Array
    times: Array
    group: Ints
    context: Array
    outer: Ints
    notes: Notes

    @property
    def worth(self) -> Array:
        """How much each frame counts: its length against the usual one, within bounds."""
        length = np.maximum(self.length, _NEAR)
        worth: Array = np.clip(length / np.sort(length)[len(length) // 2], 0.3, 4)
        return worth


def read_frames(score: Score) -> Frames:
    """The frames of a score that has notes."""
    events, chosen = score.events, np.array(score.notes)
    onset, duration, midi, fifths, flags, line = (
        np.array(column)[chosen]
        for column in (events.onset, events.duration, events.midi, events.fifths, events.flags, events.line)
    )
    origin = int(fifths[np.lexsort((midi, onset))[0]])
    pulse = Pulse(score, onset, onset + duration)
    notes = _join_ties(pulse, onset, onset + duration, midi, fifths - origin, flags)

    firsts = np.flatnonzero(changes(onset))
    firsts = firsts[_opens_frame(pulse.places(onset[firsts]))]
    if len(firsts) > MOST_FRAMES:
        raise InputError(f"more than {MOST_FRAMES:,} onsets to analyse; split the piece")
    tick = onset[firsts]
    places = pulse.places(tick)
    edges = np.append(places.beats, notes.end.max())
    group = _groups(places)
    pitches, centre, outer, voices = _describe_pitches(notes, tick, edges, group)
    fermata = np.zeros(len(tick))
    fermata[np.searchsorted(tick, onset[flags & FERMATA > 0], "right") - 1] = 1
    times = _describe_times(places, edges, fermata, outer, voices, float(notes.midi.mean()))
    length = np.diff(edges)
    context = _describe_context(score, origin, pitches, length, tick, group)
    return Frames(
        tick, line[firsts], places.beats, length, origin, centre, pitches, times, group, context, outer, notes
    )


def changes(values: Array) -> NDArray[np.bool_]:
    """True at the first of each run of equal values."""
    return np.concatenate(([True], values[1:] != values[:-1]))


def window_sums(values: Array, reach: int) -> Array:
    """Sums along the first axis, over `reach` entries to either side."""
    sums = np.concatenate((np.zeros_like(values[:1]), np.cumsum(values, axis=0)))
    index = np.arange(len(values))
    total: Array = sums[np.minimum(index + reach + 1, len(values))] - sums[np.maximum(index - reach, 0)]
    return total


def _join_ties(pulse: Pulse, onset: Ints, release: Ints, midi: Ints, fifths: Ints, flags: Ints) -> Notes:
    order = np.lexsort((release, onset, midi))
    onset, release, midi, fifths, flags = (column[order] for column in (onset, release, midi, fifths, flags))
    held = (flags & TIED_FROM > 0) & ~changes(midi) & (onset <= np.roll(release, 1))
    heads = np.flatnonzero(~held)
    release = np.maximum.reduceat(release, heads)
    order = np.lexsort((midi[heads], onset[heads]))
    heads, release = heads[order], release[order]
    onset = onset[heads]
    return Notes(onset, release, pulse.beats(onset), pulse.beats(release), midi[heads], fifths[heads])


def _opens_frame(places: Places) -> NDArray[np.bool_]:
    """The first onset of each half beat; every onset in a piece that seldom moves faster."""
    opens = changes(np.floor(places.beats * np.where(places.compound, 3, 2) + _NEAR))
    return opens if opens.mean() < _LEAST_SAVING else np.ones_like(opens)


def _groups(places: Places) -> Ints:
    """The level of the meter whose units come nearest to FRAMES_PER_GROUP frames."""
    per_bar = np.where(places.per_bar, places.per_bar, 4)
    half = np.where(per_bar % 2, per_bar, per_bar // 2)
    new_bar = changes(places.bar) | changes(np.floor(places.beats - places.in_bar + 0.5))
    levels = [new_bar | changes(np.floor(places.in_bar / span + _NEAR)) for span in (1, half, per_bar)]
    opens = min(levels, key=lambda level: abs(np.log(level.mean() * FRAMES_PER_GROUP)))
    group: Ints = np.cumsum(opens) - 1
    return group


def _steps(notes: Notes) -> tuple[Array, Array, Array, Array]:
    """Whether a step leads to each note, and whether a step down, a tone up or a semitone up follows."""
    ticks = np.sort(np.concatenate((notes.onset, notes.release)))
    ticks = ticks[changes(ticks)]
    begins, stops = np.searchsorted(ticks, notes.onset), np.searchsorted(ticks, notes.release)
    pitch = notes.midi - notes.midi.min() + 2
    struck, released = np.zeros((2, len(ticks), pitch.max() + 3), bool)
    struck[begins, pitch] = released[stops, pitch] = True
    reached = np.any([released[begins, pitch + step] for step in (-2, -1, 1, 2)], axis=0)
    falls = struck[stops, pitch - 1] | struck[stops, pitch - 2]
    return reached, falls, struck[stops, pitch + 2], struck[stops, pitch + 1]


def _describe_pitches(
    notes: Notes, tick: Ints, edges: Floats, group: Ints
) -> tuple[Array, Array, Ints, Array]:
    count = len(tick)
    first = np.searchsorted(tick, notes.onset, "right") - 1
    spans = np.minimum(np.searchsorted(tick, notes.release) - first, _MOST_HELD_FRAMES)
    # One entry for each note in each frame in which it sounds.
    note = np.repeat(np.arange(len(first)), spans)
    frame = np.arange(len(note)) - np.repeat(np.cumsum(spans) - spans - first, spans)
    midi, fifths, start, end = notes.midi[note], notes.fifths[note], notes.start[note], notes.end[note]
    begin, stop = edges[frame], edges[frame + 1]
    sounded = np.maximum(np.minimum(end, stop) - np.maximum(start, begin), _NEAR)
    share = np.minimum(sounded / np.clip(stop - begin, _NEAR, 1), 1)
    at_start, struck = notes.onset[note] <= tick[frame], notes.onset[note] == tick[frame]

    def lowest(unit: Ints, heights: Ints) -> Ints:
        found = np.full(count, 999)
        np.minimum.at(found, unit, heights)
        return found

    bass = lowest(frame[at_start], midi[at_start])
    top = -lowest(frame[at_start], -midi[at_start])
    low = lowest(frame, midi)
    beat = (np.cumsum(changes(np.floor(edges[:-1] + _NEAR))) - 1)[frame]
    weight, moment = np.bincount(frame, share, count), np.bincount(frame, share * fifths, count)
    centre = window_sums(moment, 12) / np.maximum(window_sums(weight, 12), _NEAR)
    floor = window_sums(np.minimum(low, midi.max()), 8) / window_sums(np.ones(count), 8)
    reached, falls, tone_up, semitone_up = (step[note] for step in _steps(notes))
    highest = (
        share,
        at_start,
        struck,
        ~at_start,
        at_start & (midi == bass[frame]),
        midi == low[frame],
        at_start & (midi == top[frame]),
        midi == lowest(beat, midi)[beat],
        midi == lowest(group[frame], midi)[group[frame]],
        np.exp((low[frame] - midi) / 10),
        np.clip((floor[frame] - midi + 10) / 14, 0, 1.5),
        np.minimum(np.log1p(2 * np.maximum(end - start, 0)) / 2, 1.5),
        end > stop + _NEAR,
        reached,
        falls,
        tone_up,
        semitone_up,
        ~(falls | tone_up | semitone_up),
        ~reached,
    )
    cell = frame * 12 + fifths % 12
    pitches = np.zeros((NOTE_FEATURES, count * 12), np.float32)
    for row, values in zip(pitches, highest, strict=False):
        np.maximum.at(row, cell, values.astype(np.float32))
    pitches[-3] = np.minimum(np.bincount(cell, share, count * 12), 4) / 2
    pitches[-2, cell] = np.clip((fifths - centre[frame]) / 5, -2, 2)
    pitches[-1, cell] = np.clip((fifths - moment[frame] / weight[frame]) / 4, -2, 2)
    silent = bass == 999
    outer = np.where(silent[:, None], round(float(midi.mean())), np.stack((bass, top), axis=1))
    last_release = np.zeros(count)
    np.maximum.at(last_release, frame, end)
    voices = np.stack(
        (
            *(np.log1p(np.bincount(frame, kind, count)) / 1.5 for kind in (at_start, struck, ~at_start)),
            np.minimum(np.log1p(2 * np.maximum(edges[1:] - last_release, 0)), 2),
        )
    )
    return np.ascontiguousarray(pitches.T).reshape(count, 12, -1), centre, outer, voices


def _describe_times(
    places: Places, edges: Floats, fermata: Array, outer: Ints, voices: Array, middle: float
) -> Array:
    def falls_on(span: Array | float) -> Array:
        on: Array = (places.in_bar / span + _NEAR) % 1 < 2 * _NEAR
        return on

    count = len(fermata)
    metered = places.per_bar > 0
    per_bar = np.maximum(places.per_bar, 1)
    length = np.maximum(np.diff(edges), _NEAR)
    index = np.arange(count)
    meter = (
        metered,
        places.in_bar < _NEAR,
        falls_on(per_bar / 2) & (per_bar % 2 == 0),
        places.in_bar / per_bar,
        places.compound,
        per_bar == 2,
        per_bar == 3,
        falls_on(np.where(places.compound, 1 / 3, 1 / 2)),
    )
    bass, top = outer.T
    rest = (
        fermata,
        falls_on(1),
        np.clip(np.log2(length) / 2, -2, 2),
        np.clip(np.log2(window_sums(length, 16) / window_sums(np.ones(count), 16)), -2, 2),
        *voices,
        np.exp(-index / 3),
        np.exp((index + 1 - count) / 3),
        np.clip((bass - middle + 10) / 12, -3, 3),
        np.clip((top - middle - 10) / 12, -3, 3),
        np.clip(np.diff(bass, prepend=bass[0]) / 8, -2, 2),
        np.clip(np.diff(top, prepend=top[0]) / 8, -2, 2),
        np.full(count, np.clip(np.log(count / 400) / 2, -1, 1)),
        np.full(count, voices[1].mean() - 0.8) * 2,
    )
    return np.stack([feature * metered for feature in meter] + list(rest), axis=1).astype(np.float32)


def _describe_context(
    score: Score, origin: int, pitches: Array, length: Floats, tick: Ints, group: Ints
) -> Array:
    firsts = np.flatnonzero(changes(group))
    timed = np.clip(length, _NEAR, 2)[:, None]
    sounding = np.add.reduceat(pitches[:, :, SOUNDING] * timed, firsts)
    bass = np.add.reduceat(pitches[:, :, BASS] * timed, firsts)
    profiles = (
        sounding.sum(0),
        bass.sum(0),
        window_sums(sounding, 40),
        window_sums(sounding, 10),
        sounding[:4].sum(0),
        sounding[-1] + 2 * bass[-1],
    )
    context = np.zeros((len(firsts), 12, CONTEXT_FEATURES), np.float32)
    for feature, profile in enumerate(profiles):
        context[:, :, feature] = profile / np.maximum(profile.max(-1, keepdims=True), _NEAR)
    signatures = {
        score.times[line]: token.count("#") - token.count("-")
        for records in score.records[::-1]
        for line, token in records
        if token.startswith("*k[")
    }
    keys = score.written_keys()
    for records in (
        [(time, sharps, SIGNATURE) for time, sharps in sorted(signatures.items())],
        [(time, key.tonic, HINT_MINOR if key.is_minor else HINT_MAJOR) for time, key in keys],
    ):
        if records:
            times, tonics, features = np.array(records).T
            latest = np.maximum(np.searchsorted(times, tick[firsts], "right") - 1, 0)
            context[np.arange(len(firsts)), (tonics[latest] - origin) % 12, features[latest]] = 1
    return context
