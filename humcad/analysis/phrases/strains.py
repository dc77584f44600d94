"""A strain that is written twice is divided the same way twice, unless its words differ on that."""

import numpy as np

from humcad.analysis.phrases.cues import Column, NoteCues
from humcad.analysis.phrases.sequences import Songs, combine, group_by

STRAIN_BARS = 4
LEAST_NOTES = 8
# Two statements that are both this sure, in log-odds, may disagree. A model is so where it was corrected.
SURE = 3.0
_BASE = np.uint64(0x9E3779B97F4A7C15)
_INVERSE = np.uint64(pow(int(_BASE), -1, 1 << 64))


def first_statements(notes: NoteCues, songs: Songs) -> Column:
    """For each note in a strain that came before, the note in its place the first time; else itself.

    A strain is the same pitches and rhythm in the same places in the bar. Its statements do not overlap,
    so the bars of an ostinato are not all one.
    """
    gap = songs.shift(notes.onset, 1, notes.end) - notes.onset
    ticks, places = (np.rint(values * 5040).astype(np.int64) for values in (gap, notes.bars))
    # Without a meter, a bar is taken as four crotchets.
    clock = np.where(notes.beats > 0, places, np.rint(notes.onset * 1260).astype(np.int64))
    value = combine(combine(combine(notes.midi, ticks), clock % 5040 * (notes.beats > 0)), notes.fermata)
    elapsed = (songs.shift(clock, 1, clock + 5040) - clock).clip(0).cumsum()
    stop = elapsed.searchsorted(np.append(0, elapsed[:-1]) + STRAIN_BARS * 5040) + 1
    stop = np.maximum(stop, songs.note + LEAST_NOTES)
    start = (stop <= songs.last + 1).nonzero()[0]
    stop = stop[start]

    # A polynomial hash of the strain that begins at each note, from running sums that wrap round.
    powers, inverses = (np.full(len(value), base).cumprod() for base in (_BASE, _INVERSE))
    sums = np.append(np.uint64(0), (value.view(np.uint64) * powers).cumsum())
    hashes = combine(((sums[stop] - sums[start]) * inverses[start]).view(np.int64), songs.song[start])
    order = hashes.argsort(kind="stable")
    earlier, later = order[:-1], order[1:]
    again = (hashes[earlier] == hashes[later]) & (stop[earlier] <= start[later])
    earlier, later = earlier[again], later[again]

    back, reach = np.zeros((2, len(value)), np.intp)
    back[start[later]], reach[start[later]] = start[later] - start[earlier], stop[later]
    latest = np.maximum.accumulate(np.where(back > 0, songs.note, 0))
    first = songs.note - back[latest] * (songs.note < reach[latest])
    while (first[first] != first).any():
        first = first[first]
    return first


def divided_alike(odds: Column, notes: NoteCues, songs: Songs, breaks: Column) -> Column:
    """The log-odds, averaged over the statements of a strain whose words have the same `breaks`."""
    first = first_statements(notes, songs)
    first[songs.last] = songs.last
    alike = group_by(combine(first, breaks))
    ordered = odds[alike.order]
    most, least = (extreme.reduceat(ordered, alike.starts) for extreme in (np.maximum, np.minimum))
    mean = np.add.reduceat(ordered, alike.starts)[alike.of_note] / alike.size_of_note
    return np.where(((most > SURE) & (least < -SURE))[alike.of_note], odds, mean)
