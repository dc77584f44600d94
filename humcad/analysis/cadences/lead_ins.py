"""A piece as the cadence network should hear it: a second ending follows its strain, and not the first.

The end of the strain is written out again before each such place, which costs far less than all the repeats.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from humcad.analysis.harmony.chords import Chord
from humcad.analysis.harmony.features import NoteArrays
from humcad.analysis.harmony.frames import Frames
from humcad.models.arrays import Integers, changes

_LEAD_IN_FRAMES = 48


class Heard(NamedTuple):
    """`sections` are the ticks of repeat signs and double bars. `written` is each written frame's place."""

    frames: Frames
    chords: Sequence[Chord]
    sections: Sequence[int]
    written: "Integers | slice"


def with_lead_ins(frames: Frames, chords: Sequence[Chord], sections: Sequence[int]) -> Heard:
    jumps = [np.searchsorted(frames.tick, (each.after, each.start)).tolist() for each in chords if each.after]
    jumps = [(leaves, lands) for leaves, lands in jumps if 0 < leaves < lands < len(frames.tick)]
    if not jumps:
        return Heard(frames, chords, sections, slice(None))
    bounds = [0]
    for leaves, lands in jumps:
        bounds += [lands, max(leaves - _LEAD_IN_FRAMES, 0), leaves, lands]
    runs = list(zip(bounds[::2], [*bounds[1::2], len(frames.tick)], strict=True))
    order = np.concatenate([np.arange(*run) for run in runs])
    is_written = np.repeat(np.arange(len(runs)) % 2 == 0, [stop - first for first, stop in runs])

    ticks = np.append(frames.tick, max(chords[-1].end, frames.tick[-1] + 1))
    beats = np.append(frames.beats, frames.beats[-1] + frames.length[-1])
    new_ticks, new_beats = (
        times[0] + np.append(0, np.diff(times)[order].cumsum()) for times in (ticks, beats)
    )
    notes, heard, signs = [], [], []
    at, starts = 0, [each.start for each in chords]
    for first, stop in runs:
        start, end = ticks[first], ticks[stop]
        shift, later = int(new_ticks[at] - start), new_beats[at] - beats[first]
        struck = slice(*np.searchsorted(frames.notes.onset, (start, end)))
        own = NoteArrays._make(column[struck] for column in frames.notes)
        notes.append((own.onset + shift, own.release + shift, own.start + later, own.end + later, *own[4:]))
        sounding = chords[max(bisect_right(starts, start) - 1, 0) : bisect_left(starts, end)]
        heard += [each._replace(start=max(each.start, start) + shift, after=None) for each in sounding]
        signs += [
            sign + shift for sign in sections[bisect_right(sections, start) : bisect_right(sections, end)]
        ]
        at += stop - first
    unfolded = frames._replace(
        **{name: getattr(frames, name)[order] for name in ("line", "length", "pitches", "times", "outer")},
        tick=new_ticks[:-1],
        beats=new_beats[:-1],
        group=np.cumsum(changes(frames.group[order])) - 1,
        notes=NoteArrays(*map(np.concatenate, zip(*notes, strict=True))),
    )
    return Heard(unfolded, heard, signs, np.flatnonzero(is_written))
