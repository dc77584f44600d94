"""Time in beats, so that nothing learned depends on the note values in which a piece is written."""

from typing import NamedTuple

import numpy as np

from humcad.models.arrays import Array, Floats, Integers
from humcad.score.score import Score

ONSETS_PER_BEAT = 2.2
NEAR = 1e-6  # beats that differ by less are the same


class Places(NamedTuple):
    """Where some ticks lie in the meter.

    beats      since the piece began, whole on every beat
    in_bar     beats since the bar began
    bar        the bar's index
    per_bar    beats in that bar's meter; 0 without a meter
    compound   whether the beat divides in three
    """

    beats: Floats
    in_bar: Floats
    bar: Integers
    per_bar: Integers
    compound: Array


class Pulse:
    """The beats of a piece: its meter's, else a pulse estimated from the notes' onsets and ends."""

    def __init__(self, score: Score, onsets: Integers, ends: Integers) -> None:
        bars = score.bars
        free_beat = 0 if all(bar.meter for bar in bars) else _free_beat(onsets, ends)
        self.starts = np.array([bar.start for bar in bars])
        self.beat = np.array([bar.meter.beat if bar.meter else free_beat for bar in bars])
        self.per_bar = np.array([bar.meter.length // bar.meter.beat if bar.meter else 0 for bar in bars])
        self.compound = np.array([bool(bar.meter and bar.meter.is_compound) for bar in bars])
        self.offset = np.array([bar.offset for bar in bars])
        lengths = np.array([bar.end - bar.start for bar in bars])
        if not bars[0].line and lengths[0] > 2 * self.beat[0] * max(self.per_bar[0], 2):
            opening = onsets < lengths[0]
            self.offset[0] = self._upbeat(onsets[opening], ends[opening])
        first = self.offset % self.beat / self.beat
        spans = np.ceil(first + lengths / self.beat)
        # A bar that a repeat sign splits within a beat goes on in that beat.
        spans[:-1] -= (first[1:] > 0) & (spans[:-1] > first[:-1] + lengths[:-1] / self.beat[:-1])
        self.opening = np.cumsum(spans) - spans + first

    def _upbeat(self, onsets: Integers, ends: Integers) -> int:
        """Without barlines: the shift that puts most sound on the strong beats."""
        beat, per_bar = int(self.beat[0]), min(max(int(self.per_bar[0]), 1), 16)
        parts = 3 if self.compound[0] else 2
        lengths = (ends - onsets) / beat

        def fit(shift: int) -> float:
            shifted = onsets + shift
            return float(lengths @ ((shifted % beat == 0) * 1.0 + (shifted % (beat * per_bar) == 0)))

        return max((beat * step // parts for step in range(parts * per_bar)), key=fit)

    def beats(self, ticks: Integers) -> Floats:
        bar = np.searchsorted(self.starts, ticks, "right") - 1
        beats: Floats = self.opening[bar] + (ticks - self.starts[bar]) / self.beat[bar]
        return beats

    def places(self, ticks: Integers) -> Places:
        bar = np.searchsorted(self.starts, ticks, "right") - 1
        into, per_bar = ticks - self.starts[bar] + self.offset[bar], self.per_bar[bar]
        in_bar = np.where(per_bar, into % np.maximum(per_bar * self.beat[bar], 1), into) / self.beat[bar]
        return Places(self.beats(ticks), in_bar, bar, per_bar, self.compound[bar])


def _free_beat(onsets: Integers, ends: Integers) -> int:
    """The commonest step from onset to onset, doubled until it holds as many onsets as beats usually do."""
    ticks = np.sort(np.append(onsets, ends.max()))
    steps = np.diff(ticks)
    steps = steps[steps > 0]
    values, counts = np.unique(steps, return_counts=True)
    step = int(values[np.argmax(counts)])
    # A frame lasts half a beat, and where most onsets are whole chords each needs its own.
    most = 1 if len(onsets) >= 3 * len(steps) else 4
    return step << min(max(round(np.log2(ONSETS_PER_BEAT * steps.mean() / step)), 0), most)
