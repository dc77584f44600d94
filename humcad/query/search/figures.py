"""Figures that repeat or regroup notes: sequences, ostinatos, hemiolas, the Alberti bass."""

from bisect import bisect_left
from collections.abc import Container, Iterable, Iterator
from itertools import chain, groupby, pairwise
from operator import eq

from humcad.query.search.passages import Passage, outermost
from humcad.query.search.scope import Scope

_SEQUENCE_UNITS = range(2, 17)
_OSTINATO_BARS = range(1, 9)
_MOST_NOTES_IN_A_HEMIOLA = 4


def alberti_bass(scope: Scope) -> Iterator[Passage]:
    """Groups of low, high, middle, high in equal notes, below the tune."""
    sheet = scope.sheet
    events = sheet.events
    top = len(sheet.score.parts) - 1
    for line in scope.timed.lines():
        groups: list[list[int]] = []
        for at in range(len(line) - 3 if events.part[line[0]] != top or not top or scope.is_placed else 0):
            notes = line[at : at + 4]
            low, high, middle, again = (events.step[n] for n in notes)
            bar, value = sheet.score.bar_at(events.onset[notes[0]]), events.duration[notes[0]]
            placed = (events.onset[notes[0]] - bar.start + bar.offset) % (2 * value) == 0
            if (
                low < middle < high == again
                and 2 < high - low < 10
                and placed
                and all(events.duration[n] == value for n in notes)
            ):
                if groups and groups[-1][-1] == line[at - 1]:
                    groups[-1] += notes
                elif not groups or groups[-1][-1] < notes[0]:
                    groups.append(notes)
        yield from map(scope.melody, groups)


def sequences(scope: Scope, shifts: Container[int]) -> Iterator[Passage]:
    """A figure repeated at once, in the same rhythm, up to a fifth away. A plain scale is none.

    One of two notes has to come three times.
    """
    step, onset = scope.sheet.events.step, scope.sheet.events.onset
    for line in _over_short_rests(scope.timed):
        found = []
        for unit in _SEQUENCE_UNITS:
            pairs = zip(line, line[unit:], strict=False)
            at = 0
            for (shift, _), run in groupby((step[b] - step[a], onset[b] - onset[a]) for a, b in pairs):
                size = len(list(run))
                if size >= (unit if unit > 2 else 2 * unit) and shift in shifts:
                    notes = line[at : at + size + unit]
                    moves = {step[b] - step[a] for a, b in pairwise(notes)}
                    found += [scope.melody(notes)] * (len(moves - {0}) > 1 and (unit > 2 or shift != 0))
                at += size
        yield from outermost(found)


def _over_short_rests(scope: Scope) -> Iterable[list[int]]:
    """The lines of each voice, joined where less than a bar lies between them."""
    sheet = scope.sheet
    voices: dict[object, list[list[int]]] = {}
    for line in scope.lines():
        own, start = voices.setdefault(sheet.voices[line[0]], []), sheet.events.onset[line[0]]
        if own and start - sheet.tone(own[-1][-1]).end < sheet.ticks(1, "bar", start):
            own[-1] += line
        else:
            own.append(line.copy())
    return chain.from_iterable(voices.values())


def ostinatos(scope: Scope) -> Iterator[Passage]:
    """A staff's bar, or group of bars, that has more than one pitch and is played three times running."""
    sheet = scope.sheet
    events = sheet.events
    staves: dict[int, list[list[int]]] = {
        part: [[] for _ in sheet.bars] for part in sheet.parts_of(scope.notes)
    }
    for n in scope.timed.notes:
        staves[events.part[n]][sheet.bar_index(events.onset[n])].append(n)
    for bars in staves.values():
        shapes = [
            [(events.onset[n] - bar.start, events.duration[n], events.midi[n]) for n in notes]
            for bar, notes in zip(sheet.bars, bars, strict=True)
        ]
        found = []
        for unit in _OSTINATO_BARS:
            at = 0
            for alike, run in groupby(map(eq, shapes, shapes[unit:])):
                size = len(list(run))
                if alike and size >= 2 * unit and bars[at]:
                    notes = [n for bar in bars[at : at + unit + size - size % unit] for n in bar]
                    chords = groupby(notes, events.onset.__getitem__)
                    if len({frozenset(events.midi[n] for n in chord) for _, chord in chords}) > 1:
                        found.append(scope.melody(notes))
                at += size
        yield from outermost(found)


def hemiolas(scope: Scope) -> Iterator[Passage]:
    """Two groups of three that a voice divides into three of two, by holding a note over the middle."""
    sheet = scope.sheet
    onset = sheet.events.onset
    for line in scope.lines():
        places = {onset[note]: at for at, note in enumerate(line)}
        free = 0
        for start, at in places.items():
            bar = sheet.score.bar_at(start)
            if start < free or not bar.meter or bar.meter.numerator not in (3, 6, 12):
                continue
            unit = bar.meter.length // bar.meter.numerator
            held = places.get(start + 2 * unit)
            on_the_beat = (start - bar.start + bar.offset) % (6 * unit) == 0
            if on_the_beat and held is not None and places.get(start + 4 * unit) == held + 1:
                last = bisect_left(line, start + 6 * unit, key=onset.__getitem__)
                passage = scope.melody(line[at:last])
                if passage.end == start + 6 * unit and last - at <= _MOST_NOTES_IN_A_HEMIOLA:
                    free = passage.end
                    yield passage
