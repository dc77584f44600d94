"""A piece as frames: what the harmony and cadence networks see, in training and in prediction.

A frame begins at an onset, and in running passages at most twice a beat. Its notes are described on the
circle of twelve fifths, counted from the piece's first note, so that a transposed piece has the very same
frames. Spelling comes in as each note's distance from its neighbours on the line of fifths.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from humcad.analysis.harmony.chords import Chord
from humcad.analysis.harmony.features import (
    FramedNotes,
    NoteArrays,
    context_features,
    pitch_features,
    time_features,
)
from humcad.analysis.harmony.pulse import NEAR, Places, Pulse
from humcad.humdrum.errors import InputError
from humcad.models.arrays import Array, Floats, Integers, changes
from humcad.score.score import Score
from humcad.score.tokens import FERMATA

MOST_FRAMES = 100_000
FRAMES_PER_GROUP = 3.6
_LEAST_SAVING = 0.85


class Frames(NamedTuple):
    """
    tick, line   where each frame begins
    beats        the same in beats; `length` is how long it lasts
    origin       the place on the line of fifths that pitch 0 stands for
    centre       the middle of the pitches round each frame, in fifths from the origin
    pitches      [frame, 12, OfPitch]
    times        [frame, OfTime]
    group        each frame's group: a beat, half a bar or a bar, from which keys are found
    context      [group, 12, OfContext]: the wider surroundings, signature and key record
    outer        [frame, 2]: the MIDI numbers of the lowest and highest note as the frame begins
    """

    tick: Integers
    line: Integers
    beats: Floats
    length: Floats
    origin: int
    centre: Floats
    pitches: Array
    times: Array
    group: Integers
    context: Array
    outer: Integers
    notes: NoteArrays

    @property
    def worth(self) -> Array:
        """How much each frame counts: its length against the usual one, within bounds."""
        length = np.maximum(self.length, NEAR)
        worth: Array = np.clip(length / np.sort(length)[len(length) // 2], 0.3, 4)
        return worth

    def chord_indices(self, chords: Sequence[Chord]) -> Array:
        """The index of each frame's chord. One that begins early in a frame counts from that frame."""
        early = self.tick + np.diff(self.tick, append=self.tick[-1]) // 3
        index: Array = np.maximum(np.searchsorted([chord.start for chord in chords], early, "right") - 1, 0)
        return index


def read_frames(score: Score) -> Frames:
    """The frames of a score that has notes."""
    events, chosen = score.events, np.array(score.noteheads)
    onset, duration, flags, line = (
        np.array(column)[chosen] for column in (events.onset, events.duration, events.flags, events.line)
    )
    pulse = Pulse(score, onset, onset + duration)
    origin, notes = _note_arrays(score, pulse)

    firsts = np.flatnonzero(changes(onset))
    firsts = firsts[_opens_frame(pulse.places(onset[firsts]))]
    if len(firsts) > MOST_FRAMES:
        raise InputError(f"more than {MOST_FRAMES:,} onsets to analyse; split the piece")
    tick = onset[firsts]
    places = pulse.places(tick)
    edges = np.append(places.beats, notes.end.max())
    group = _groups(places)
    framed = FramedNotes(notes, tick, edges)
    fermata = np.zeros(len(tick))
    fermata[np.searchsorted(tick, onset[flags & FERMATA > 0], "right") - 1] = 1
    pitches, times = pitch_features(framed, group), time_features(framed, places, fermata)
    length = np.diff(edges)
    context = context_features(score, origin, pitches, length, tick, group)
    return Frames(
        tick,
        line[firsts],
        places.beats,
        length,
        origin,
        framed.centre,
        pitches,
        times,
        group,
        context,
        framed.outer,
        notes,
    )


def _note_arrays(score: Score, pulse: Pulse) -> tuple[int, NoteArrays]:
    """The place of the lowest first note on the line of fifths, and the notes counted from it."""
    table = score.note_table
    columns = np.array((table.onset, table.end, table.midi, table.fifths))
    onset, release, midi, fifths = columns[:, np.lexsort(columns[[1, 2, 0]])]
    origin = int(fifths[0])
    return origin, NoteArrays(onset, release, pulse.beats(onset), pulse.beats(release), midi, fifths - origin)


def _opens_frame(places: Places) -> Array:
    """The first onset of each half beat; every onset in a piece that seldom moves faster."""
    opens = changes(np.floor(places.beats * np.where(places.compound, 3, 2) + NEAR))
    return opens if opens.mean() < _LEAST_SAVING else np.ones_like(opens)


def _groups(places: Places) -> Integers:
    """The level of the meter whose units come nearest to FRAMES_PER_GROUP frames."""
    per_bar = np.where(places.per_bar, places.per_bar, 4)
    half = np.where(per_bar % 2, per_bar, per_bar // 2)
    new_bar = changes(places.bar) | changes(np.floor(places.beats - places.in_bar + 0.5))
    levels = [new_bar | changes(np.floor(places.in_bar / span + NEAR)) for span in (1, half, per_bar)]
    opens = min(levels, key=lambda level: abs(np.log(level.mean() * FRAMES_PER_GROUP)))
    group: Integers = np.cumsum(opens) - 1
    return group
