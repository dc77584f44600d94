"""The lengths and numbers of bars, and moving barlines so that all staves share them."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

from humcad.formats.notation import (
    CROTCHET,
    Barring,
    Measure,
    NotatedChord,
    NotatedStaff,
    check_added,
    check_size,
)
from humcad.formats.values import plain_values


def bar_length(column: Sequence[Measure]) -> int:
    """A bar lasts as long as its longest voice. A whole-bar rest takes its length from the others."""
    played = 0
    rests = []
    for measure in column:
        for voice in measure.voices:
            if len(voice) == 1 and not voice[0].heads and not voice[0].onset:
                rests.append(voice[0].length)
            elif voice:
                played = max(played, max([chord.onset + chord.length for chord in voice]))
    full = column[0].full
    if played or not rests:
        return played or full or 4 * CROTCHET
    return (min(rests) if full and max(rests) > full else max(rests)) or full or 4 * CROTCHET


def columns(staves: Sequence[NotatedStaff]) -> Iterator[list[Measure]]:
    for index in range(max(len(staff.measures) for staff in staves)):
        yield [staff.measures[index] for staff in staves if index < len(staff.measures)]


def barline_times(measures: Sequence[Measure]) -> list[int]:
    """From the start to the end of a staff."""
    return [0, *accumulate(bar_length([measure]) for measure in measures)]


def align_by_time(staves: Sequence[NotatedStaff]) -> tuple[int, int]:
    """Give all staves the barlines of the most regular one, unless they have its bars with a slip in one.

    Returns how many staves had other barlines, and how many a slip.
    """
    times = [barline_times(staff.measures) for staff in staves]
    votes = Counter(time for own in times for time in own)

    def regularity(number: int) -> tuple[int, int]:
        pairs = zip(staves[number].measures, pairwise(times[number]), strict=True)
        full = sum(measure.full == stop - start for measure, (start, stop) in pairs)
        return full, sum(2 * votes[time] - len(staves) for time in times[number])

    model = max(range(len(staves)), key=regularity)
    slips = [number for number, own in enumerate(times) if _has_slip(own, times[model])]
    for number in slips:
        times[number] = times[model]
    grid = times[model] + [time for time in max(times, key=lambda own: own[-1]) if time > times[model][-1]]
    check_size(len(grid) * len(staves))
    moved = [number for number, own in enumerate(times) if own != grid[: len(own)]]
    check_added(sum(_crossings(staves[number].measures, times[number], grid) for number in moved))
    numbers = [measure.barring.number for measure in staves[model].measures]
    for number in moved:
        staves[number].measures = rebarred(staves[number].measures, times[number], grid)
        for measure, name in zip(staves[number].measures, numbers, strict=False):
            measure.barring.number = name
    return len(moved), len(slips)


def _has_slip(own: Sequence[int], model: Sequence[int]) -> bool:
    """Whether it has as many bars, mostly as long, but is out of step from an inner barline on."""
    if len(own) != len(model) or len(own) < 3 or own[-1] == model[-1] or own[-2] == model[-2]:
        return False
    drifts = [time - other for time, other in zip(own, model, strict=True)]
    return 2 * sum(before != after for before, after in pairwise(drifts)) < len(own)


def align_unequal_parts(staves: Sequence[NotatedStaff]) -> None:
    """Parts are lined up bar by bar, unless they are equally long and have different numbers of bars."""
    counts = {len(staff.measures) for staff in staves}
    if len(counts) > 1 and len({barline_times(staff.measures)[-1] for staff in staves}) == 1:
        align_by_time(staves)


def _crossings(measures: Sequence[Measure], times: Sequence[int], grid: Sequence[int]) -> int:
    """How many notes the grid's barlines would add."""
    return sum(
        max(len(chord.heads), 1)
        * (bisect_left(grid, start + chord.end) - bisect_right(grid, start + chord.onset))
        for measure, start in zip(measures, times, strict=False)
        for voice in measure.voices
        for chord in voice
        if chord.length
    )


def rebarred(measures: Sequence[Measure], times: Sequence[int], grid: Sequence[int]) -> list[Measure]:
    """Measures whose barlines are at `times`, with those of `grid` instead. Notes over a barline are tied."""
    made = [Measure() for start in grid[:-1] if start < times[-1]]

    def place(time: int) -> int:
        return max(min(bisect_right(grid, time), len(made)) - 1, 0)

    for measure, (start, stop) in zip(measures, pairwise(times), strict=True):
        first, last = place(start), place(stop - 1)
        old = measure.barring
        for index in range(first, last + 1):
            if grid[index] >= start:
                made[index].full, made[index].barring.passes = measure.full, old.passes
        if grid[first] == start:
            made[first].barring = replace(old, right="")
        if min(grid[last + 1], times[-1]) == stop:
            made[last].barring.right, made[last].barring.times = old.right, old.times
        for time, mark in measure.marks:
            index = min(place(start + time), last)
            made[index].marks.append((start + time - grid[index], mark))
        for number, voice in enumerate(measure.voices):
            for chord in voice:
                chord.onset += start
                for index, piece in over_barlines(chord, grid, min(place(chord.onset), last)):
                    voices = made[min(index, last)].voices
                    voices += [[] for _ in range(number + 1 - len(voices))]
                    voices[number].append(piece)
    return made


def over_barlines(chord: NotatedChord, grid: Sequence[int], index: int) -> Iterator[tuple[int, NotatedChord]]:
    """The bar and the tied pieces of a chord that starts in bar `index`, timed from the start of the grid."""
    start, stop = chord.onset, chord.end
    if stop <= grid[index + 1]:
        chord.onset -= grid[index]
        yield index, chord
        return
    while start < stop and index + 1 < len(grid):
        for length in plain_values(start - grid[index], min(stop, grid[index + 1]) - grid[index]):
            first, last = start == chord.onset, start + length == stop
            heads = [
                replace(head, tied_from=head.tied_from or not first, tied_to=head.tied_to or not last)
                for head in chord.heads
            ]
            piece = replace(chord, dots=0, beams="") if first else NotatedChord(0, 0, [], hidden=chord.hidden)
            piece.onset, piece.length, piece.heads = start - grid[index], length, heads
            yield index, piece
            start += length
        index += 1


def divide_bars(staves: Sequence[NotatedStaff], inner: dict[int, dict[int, Barring]]) -> None:
    """Cut bars at the barlines inside them, given by bar and time. `right` is drawn before `left`."""
    grids = {}
    for index, column in enumerate(columns(staves) if inner else ()):
        if index in inner:
            length = bar_length(column)
            grids[index] = [0, *sorted(time for time in inner[index] if 0 < time < length), length]
    check_size(sum(map(len, grids.values())) * len(staves))
    own = ((one.measures[at : at + 1], grid) for one in staves for at, grid in grids.items())
    check_added(sum(_crossings(measure, [0], grid) for measure, grid in own))
    for staff in staves if grids else ():
        divided = []
        for index, measure in enumerate(staff.measures):
            if index not in grids:
                divided.append(measure)
                continue
            grid = grids[index]
            pieces = rebarred([measure], [0, grid[-1]], grid)
            for (before, after), time in zip(pairwise(pieces), grid[1:], strict=False):
                sign = inner[index][time]
                before.barring.right, before.barring.times = sign.right, sign.times
                after.barring.left = sign.left
            divided += pieces
        staff.measures = divided


def number_bars(staves: Sequence[NotatedStaff]) -> None:
    """An upbeat is bar 0, and the rest of a bar that a repeat sign divides has no number."""
    bars = list(columns(staves))
    number, unfinished = 1, 0
    for index, column in enumerate(bars):
        length = bar_length(column)
        full = column[0].full or length
        name = ""
        if unfinished and unfinished + length <= full:
            unfinished = (unfinished + length) % full
        else:
            number -= not index and len(bars) > 1 and length < full
            name, number = str(number), number + 1
            unfinished = length if index and length < full else 0
        for measure in column:
            measure.barring.number = name


def sound_together(
    pairs: Sequence[tuple[NotatedChord, NotatedChord]], voices: list[list[NotatedChord]]
) -> None:
    """The two chords of a tremolo both sound throughout it. In one voice they become one chord."""
    homes = {id(chord): number for number, voice in enumerate(voices) for chord in voice}
    merged = set()
    for first, second in pairs:
        if first.end != second.onset or not first.length or id(first) in merged:
            continue
        first.length += second.length
        second.onset, second.length = first.onset, first.length
        first.beams = second.beams = ""
        if homes.get(id(first)) == homes.get(id(second)):
            pitches = {(head.step, head.alter) for head in first.heads}
            first.heads += [head for head in second.heads if (head.step, head.alter) not in pitches]
            first.heads.sort(key=lambda head: head.step)
            first.spans, first.signs = first.spans + second.spans, first.signs + second.signs
            first.syllables = first.syllables or second.syllables
            merged.add(id(second))
    for voice in voices:
        voice[:] = [chord for chord in voice if id(chord) not in merged]
