"""The features of a frame: of each of its twelve pitch classes, of its time, and of its wider context.

Stored models depend on their order.
"""

from enum import IntEnum, auto
from typing import NamedTuple

import numpy as np

from humcad.analysis.harmony.pulse import NEAR, Places
from humcad.models.arrays import Array, Floats, Integers, changes, window_means, window_sums
from humcad.score.score import Score

_MOST_HELD_FRAMES = 64
_NO_NOTE = 999


class OfPitch(IntEnum):
    """Where several notes share a pitch class, the greatest value counts."""

    SOUNDING = 0  # for what share of the frame
    AT_START = auto()
    STRUCK = auto()
    STRUCK_LATER = auto()
    BASS = auto()  # as the frame begins
    LOWEST = auto()
    TOP = auto()
    LOWEST_OF_BEAT = auto()
    LOWEST_OF_GROUP = auto()
    NEAR_LOWEST = auto()
    DEPTH = auto()  # against the usual bass of the passage
    LENGTH = auto()
    HELD_OVER = auto()
    REACHED_BY_STEP = auto()
    FALLS_BY_STEP = auto()
    RISES_A_TONE = auto()
    RISES_A_SEMITONE = auto()
    LEFT_BY_LEAP = auto()
    REACHED_BY_LEAP = auto()
    DOUBLING = auto()
    SHARPNESS_IN_PASSAGE = auto()
    SHARPNESS_IN_FRAME = auto()


class OfTime(IntEnum):
    METERED = 0
    DOWNBEAT = auto()
    MID_BAR = auto()
    PLACE_IN_BAR = auto()
    COMPOUND = auto()
    DUPLE = auto()
    TRIPLE = auto()
    ON_SUBDIVISION = auto()
    FERMATA = auto()
    ON_BEAT = auto()
    LENGTH = auto()
    USUAL_LENGTH = auto()
    NOTES_AT_START = auto()
    NOTES_STRUCK = auto()
    NOTES_STRUCK_LATER = auto()
    SILENCE_AFTER = auto()
    NEAR_START = auto()
    NEAR_END = auto()
    BASS_HEIGHT = auto()
    TOP_HEIGHT = auto()
    BASS_MOTION = auto()
    TOP_MOTION = auto()
    PIECE_LENGTH = auto()
    PIECE_DENSITY = auto()


class OfContext(IntEnum):
    """Six pitch-class profiles, then the tonic that the signature and the key record name."""

    PIECE = 0
    BASS_OF_PIECE = auto()
    SECTION = auto()
    PASSAGE = auto()
    OPENING = auto()
    CLOSE = auto()
    SIGNATURE = auto()
    MAJOR_RECORD = auto()
    MINOR_RECORD = auto()


SHAPE_FEATURES = OfPitch.LOWEST_OF_BEAT + 1  # so many are seen across all twelve pitches at once
METER_FEATURES = slice(OfTime.METERED, OfTime.ON_SUBDIVISION + 1)
PIECE_FEATURES = slice(OfTime.PIECE_LENGTH, OfTime.PIECE_DENSITY + 1)
PROFILE_FEATURES = slice(OfContext.PIECE, OfContext.CLOSE + 1)
RECORD_FEATURES = slice(OfContext.MAJOR_RECORD, OfContext.MINOR_RECORD + 1)


class NoteArrays(NamedTuple):
    """Notes with ties joined, by onset. `start` and `end` are in beats, `fifths` is from the origin."""

    onset: Integers
    release: Integers
    start: Floats
    end: Floats
    midi: Integers
    fifths: Integers


class FramedNotes:
    """One entry for each note in each frame in which it sounds. `edges` bound the frames, in beats.

    For each frame, `centre` is the middle of the pitches round it, in fifths, and `outer` has the MIDI
    numbers of its lowest and highest note as it begins.
    """

    def __init__(self, notes: NoteArrays, tick: Integers, edges: Floats) -> None:
        self.notes, self.edges, self.count = notes, edges, len(tick)
        first = np.searchsorted(tick, notes.onset, "right") - 1
        spans = np.minimum(np.searchsorted(tick, notes.release) - first, _MOST_HELD_FRAMES)
        self.note = note = np.repeat(np.arange(len(first)), spans)
        self.frame = frame = np.arange(len(note)) - np.repeat(np.cumsum(spans) - spans - first, spans)
        self.midi, self.fifths, self.end = notes.midi[note], notes.fifths[note], notes.end[note]
        begin, stop = edges[frame], edges[frame + 1]
        sounded = np.maximum(np.minimum(self.end, stop) - np.maximum(notes.start[note], begin), NEAR)
        self.share = np.minimum(sounded / np.clip(stop - begin, NEAR, 1), 1)
        self.at_start, self.struck = notes.onset[note] <= tick[frame], notes.onset[note] == tick[frame]
        self.weight, self.moment = self.total(self.share), self.total(self.share * self.fifths)
        self.centre = window_sums(self.moment, 12) / np.maximum(window_sums(self.weight, 12), NEAR)
        bass, top = (
            sign * self.lowest(frame[self.at_start], sign * self.midi[self.at_start]) for sign in (1, -1)
        )
        middle = round(float(self.midi.mean()))
        self.outer = np.where(bass[:, None] == _NO_NOTE, middle, np.stack((bass, top), axis=1))

    def total(self, values: Array) -> Array:
        return np.bincount(self.frame, values, self.count)

    def lowest(self, unit: Integers, heights: Integers) -> Integers:
        found = np.full(self.count, _NO_NOTE)
        np.minimum.at(found, unit, heights)
        return found


def _steps(notes: NoteArrays) -> tuple[Array, Array, Array, Array]:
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


def pitch_features(framed: FramedNotes, group: Integers) -> Array:
    """[frame, 12, OfPitch]"""
    frame, midi, fifths, at_start = framed.frame, framed.midi, framed.fifths, framed.at_start
    bass, top = framed.outer[frame].T
    low = framed.lowest(frame, midi)
    usual_low = window_means(np.minimum(low, midi.max()), 8)
    beat = (np.cumsum(changes(np.floor(framed.edges[:-1] + NEAR))) - 1)[frame]
    length = np.maximum(framed.end - framed.notes.start[framed.note], 0)
    reached, falls, tone_up, semitone_up = (step[framed.note] for step in _steps(framed.notes))
    of_notes = {
        OfPitch.SOUNDING: framed.share,
        OfPitch.AT_START: at_start,
        OfPitch.STRUCK: framed.struck,
        OfPitch.STRUCK_LATER: ~at_start,
        OfPitch.BASS: at_start & (midi == bass),
        OfPitch.LOWEST: midi == low[frame],
        OfPitch.TOP: at_start & (midi == top),
        OfPitch.LOWEST_OF_BEAT: midi == framed.lowest(beat, midi)[beat],
        OfPitch.LOWEST_OF_GROUP: midi == framed.lowest(group[frame], midi)[group[frame]],
        OfPitch.NEAR_LOWEST: np.exp((low[frame] - midi) / 10),
        OfPitch.DEPTH: np.clip((usual_low[frame] - midi + 10) / 14, 0, 1.5),
        OfPitch.LENGTH: np.minimum(np.log1p(2 * length) / 2, 1.5),
        OfPitch.HELD_OVER: framed.end > framed.edges[frame + 1] + NEAR,
        OfPitch.REACHED_BY_STEP: reached,
        OfPitch.FALLS_BY_STEP: falls,
        OfPitch.RISES_A_TONE: tone_up,
        OfPitch.RISES_A_SEMITONE: semitone_up,
        OfPitch.LEFT_BY_LEAP: ~(falls | tone_up | semitone_up),
        OfPitch.REACHED_BY_LEAP: ~reached,
    }
    cell = frame * 12 + fifths % 12
    rows = np.zeros((len(OfPitch), framed.count * 12), np.float32)
    for feature, values in of_notes.items():
        np.maximum.at(rows[feature], cell, values.astype(np.float32))
    rows[OfPitch.DOUBLING] = np.minimum(np.bincount(cell, framed.share, framed.count * 12), 4) / 2
    rows[OfPitch.SHARPNESS_IN_PASSAGE, cell] = np.clip((fifths - framed.centre[frame]) / 5, -2, 2)
    middle = framed.moment[frame] / framed.weight[frame]
    rows[OfPitch.SHARPNESS_IN_FRAME, cell] = np.clip((fifths - middle) / 4, -2, 2)
    return np.ascontiguousarray(rows.T).reshape(framed.count, 12, -1)


def time_features(framed: FramedNotes, places: Places, fermata: Array) -> Array:
    """[frame, OfTime]"""

    def falls_on(span: Array | float) -> Array:
        on: Array = (places.in_bar / span + NEAR) % 1 < 2 * NEAR
        return on

    count, middle = framed.count, float(framed.notes.midi.mean())
    per_bar = np.maximum(places.per_bar, 1)
    length = np.maximum(np.diff(framed.edges), NEAR)
    index = np.arange(count)
    bass, top = framed.outer.T
    last_release = np.zeros(count)
    np.maximum.at(last_release, framed.frame, framed.end)
    struck = np.log1p(framed.total(framed.struck)) / 1.5
    features = {
        OfTime.METERED: places.per_bar > 0,
        OfTime.DOWNBEAT: places.in_bar < NEAR,
        OfTime.MID_BAR: falls_on(per_bar / 2) & (per_bar % 2 == 0),
        OfTime.PLACE_IN_BAR: places.in_bar / per_bar,
        OfTime.COMPOUND: places.compound,
        OfTime.DUPLE: per_bar == 2,
        OfTime.TRIPLE: per_bar == 3,
        OfTime.ON_SUBDIVISION: falls_on(np.where(places.compound, 1 / 3, 1 / 2)),
        OfTime.FERMATA: fermata,
        OfTime.ON_BEAT: falls_on(1),
        OfTime.LENGTH: np.clip(np.log2(length) / 2, -2, 2),
        OfTime.USUAL_LENGTH: np.clip(np.log2(window_means(length, 16)), -2, 2),
        OfTime.NOTES_AT_START: np.log1p(framed.total(framed.at_start)) / 1.5,
        OfTime.NOTES_STRUCK: struck,
        OfTime.NOTES_STRUCK_LATER: np.log1p(framed.total(~framed.at_start)) / 1.5,
        OfTime.SILENCE_AFTER: np.minimum(np.log1p(2 * np.maximum(framed.edges[1:] - last_release, 0)), 2),
        OfTime.NEAR_START: np.exp(-index / 3),
        OfTime.NEAR_END: np.exp((index + 1 - count) / 3),
        OfTime.BASS_HEIGHT: np.clip((bass - middle + 10) / 12, -3, 3),
        OfTime.TOP_HEIGHT: np.clip((top - middle - 10) / 12, -3, 3),
        OfTime.BASS_MOTION: np.clip(np.diff(bass, prepend=bass[0]) / 8, -2, 2),
        OfTime.TOP_MOTION: np.clip(np.diff(top, prepend=top[0]) / 8, -2, 2),
        OfTime.PIECE_LENGTH: np.full(count, np.clip(np.log(count / 400) / 2, -1, 1)),
        OfTime.PIECE_DENSITY: np.full(count, 2 * (struck.mean() - 0.8)),
    }
    times = np.stack([features[feature] for feature in OfTime], axis=1).astype(np.float32)
    times[places.per_bar == 0, METER_FEATURES] = 0
    return times


def context_features(
    score: Score, origin: int, pitches: Array, length: Floats, tick: Integers, group: Integers
) -> Array:
    """[group, 12, OfContext]"""
    firsts = np.flatnonzero(changes(group))
    timed = np.clip(length, NEAR, 2)[:, None]
    sounding = np.add.reduceat(pitches[:, :, OfPitch.SOUNDING] * timed, firsts)
    bass = np.add.reduceat(pitches[:, :, OfPitch.BASS] * timed, firsts)
    profiles = {
        OfContext.PIECE: sounding.sum(0),
        OfContext.BASS_OF_PIECE: bass.sum(0),
        OfContext.SECTION: window_sums(sounding, 40),
        OfContext.PASSAGE: window_sums(sounding, 10),
        OfContext.OPENING: sounding[:4].sum(0),
        OfContext.CLOSE: sounding[-1] + 2 * bass[-1],
    }
    context = np.zeros((len(firsts), 12, len(OfContext)), np.float32)
    for feature, profile in profiles.items():
        context[:, :, feature] = profile / np.maximum(profile.max(-1, keepdims=True), NEAR)
    signatures = {
        score.times[line]: token.count("#") - token.count("-")
        for records in score.records[::-1]
        for line, token in records
        if token.startswith("*k[")
    }
    for records in (
        [(time, sharps, OfContext.SIGNATURE) for time, sharps in sorted(signatures.items())],
        [(time, key.tonic, OfContext.MAJOR_RECORD + key.is_minor) for time, key in score.written_keys()],
    ):
        if records:
            times, tonics, features = np.array(records).T
            latest = np.maximum(np.searchsorted(times, tick[firsts], "right") - 1, 0)
            context[np.arange(len(firsts)), (tonics[latest] - origin) % 12, features[latest]] = 1
    return context
