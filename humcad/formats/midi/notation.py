"""A MIDI file in the plain model: bars, staves, voices, ties and rests."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from humcad.formats import notation
from humcad.formats.midi.events import Recording, Track, read_recording
from humcad.formats.midi.lyrics import syllables
from humcad.formats.midi.rhythm import Grid, Timed, quantise
from humcad.formats.midi.spelling import likely_key, plainest, spell
from humcad.formats.notation import (
    CROTCHET,
    Barring,
    Head,
    KeySignature,
    Losses,
    Marking,
    Measure,
    NotatedChord,
    NotatedScore,
    NotatedStaff,
    check_added,
    check_size,
)
from humcad.formats.records import write_sheet
from humcad.formats.staves import read_sheet
from humcad.formats.values import beam, plain_values
from humcad.formats.voices import check_layers
from humcad.score.score import Score
from humcad.theory.keys import MODES, Key
from humcad.theory.pitch import from_fifths, midi_number

_MIDDLE_C = 60
# A part with chords that goes below F3 and above C5 is written on two staves.
_ONE_STAFF = (53, 72)
_FINEST = 16

# By onset, the number of each verse with its syllable.
_Words = dict[int, tuple[tuple[int, str], ...]]


class _MidiBar(NamedTuple):
    """`start` is before the first note in an upbeat, which begins at `begins`."""

    start: int
    begins: int
    stop: int
    meter: tuple[int, int]


class _MidiChord(NamedTuple):
    start: int
    stop: int
    pitches: list[tuple[int, int]]


class _MidiPart(NamedTuple):
    track: Track
    notes: list[Timed]
    words: _Words


def read_midi(data: bytes, losses: Losses) -> NotatedScore:
    recording = read_recording(data, losses)
    parts = []
    for track in recording.tracks or [Track("", False, [])]:
        notes = quantise(track.notes, Grid({one.start for one in track.notes}, recording.resolution), losses)
        parts.append(_MidiPart(track, notes, _words(track, notes, recording.resolution, losses)))
    bars = _bars(recording, [one for part in parts for one in part.notes])
    keys = _keys(recording, parts, bars)
    marks = [(time, KeySignature(_sharps(key), key.mode)) for time, key in keys.items()]
    staves = _staves(parts, bars, keys, [*marks, *_tempi(recording, bars)])
    return NotatedScore(list(recording.references.items()), staves, sure_of_key=True)


def _words(track: Track, notes: list[Timed], resolution: int, losses: Losses) -> _Words:
    onsets = sorted({one.start for one in notes})
    words: _Words = defaultdict(tuple)
    for number, verse in enumerate(track.verses, 1):
        lyrics = [(tick * CROTCHET // resolution, text) for tick, text in verse]
        for onset, syllable in syllables(lyrics, onsets, losses).items():
            words[onset] += ((number, syllable),)
    return words


def _staves(
    parts: list[_MidiPart], bars: list[_MidiBar], keys: dict[int, Key], marks: list[tuple[int, Marking]]
) -> list[NotatedStaff]:
    pitched = sorted({one for part in parts if not part.track.drums for one in part.notes})
    changes = sorted(keys)
    in_force = [_sharps(keys[changes[bisect_right(changes, one.start) - 1]]) for one in pitched]
    spelling = dict(zip(pitched, spell([one.midi for one in pitched], in_force), strict=True))
    staves = []
    for number, (track, notes, words) in enumerate(parts, 1):
        unsung = dict(words)
        for hand in [notes] if track.drums else _hands(notes):
            own = [pair for pair in marks if not (track.drums and isinstance(pair[1], KeySignature))]
            measures = _measures(
                bars, _voices(hand, {} if track.drums else spelling), own, unsung, track.drums
            )
            measures[0].marks.append(
                (0, notation.clef("X") if track.drums else notation.fitting_clef(measures))
            )
            staves.append(NotatedStaff(number, track.name, "", measures))
    return staves


def _time(tick: int, recording: Recording) -> int:
    return round(tick * _FINEST / recording.resolution) * CROTCHET // _FINEST


def _sharps(key: Key) -> int:
    return key.tonic - MODES[key.mode]


def _keys(recording: Recording, parts: list[_MidiPart], bars: list[_MidiBar]) -> dict[int, Key]:
    """Sequencers write C major when told nothing, and major for any signature, so the notes are asked too."""
    named = {_time(tick, recording): key for tick, key in sorted(recording.keys.items())}
    if set(named.values()) == {Key(0, "major")}:
        named = {}
    if 0 in named and named[0].is_minor:
        return named
    heard = plainest(_estimated_key(parts, bars, named))
    keys = {0: heard}
    for time, key in named.items():
        same = key.mode == "major" and (_sharps(key) - _sharps(heard)) % 12 == 0
        keys[time] = Key(_sharps(key) + MODES[heard.mode], heard.mode) if same else key
    return keys


def _estimated_key(parts: list[_MidiPart], bars: list[_MidiBar], named: dict[int, Key]) -> Key:
    """The key that any command would find in a draft, spelt by a rough guess and without empty bars."""
    parts = [part for part in parts if not part.track.drums]
    weights: Counter[int] = Counter()
    for part in parts:
        for one in part.notes:
            weights[one.midi] += _FINEST * (one.stop - one.start) // CROTCHET + 1
    if not weights:
        return Key(0, "major")
    marks: list[tuple[int, Marking]] = [(time, KeySignature(_sharps(key))) for time, key in named.items()]
    staves = _staves(parts, bars, {0: likely_key(weights)} | named, marks)
    kept = [
        index
        for index, column in enumerate(zip(*(staff.measures for staff in staves), strict=True))
        if any(one.marks or any(chord.heads for voice in one.voices for chord in voice) for one in column)
    ]
    for staff in staves:
        staff.measures = [staff.measures[index] for index in kept]
    return Score.from_text(write_sheet(read_sheet(NotatedScore([], staves)))).estimated_key


def _tempi(recording: Recording, bars: list[_MidiBar]) -> list[tuple[int, Marking]]:
    """The opening tempo, and any change of more than a tenth that holds at a barline."""
    ticks = sorted(recording.tempi)
    marks: list[tuple[int, Marking]] = []
    before = 0.0
    for bar in bars if ticks else ():
        place = bisect_right(ticks, bar.begins * recording.resolution // CROTCHET)
        if place and abs((speed := recording.tempi[ticks[place - 1]]) - before) > before / 10:
            marks.append((bar.begins, notation.tempo(round(speed) or 1)))
            before = speed
    return marks


def _bars(recording: Recording, notes: list[Timed]) -> list[_MidiBar]:
    """Silence before the first note is left out, which makes an upbeat of a first bar that starts late."""
    first = min((one.start for one in notes), default=0)
    last = max((one.stop for one in notes), default=CROTCHET)
    changes = sorted({_time(tick, recording): time for tick, time in recording.meters.items()}.items())
    changes.reverse()
    bars: list[_MidiBar] = []
    now, time = 0, (4, 4)
    while now < last:
        while changes and changes[-1][0] <= now:
            time = changes.pop()[1]
        length = 4 * time[0] * CROTCHET // time[1]
        stop = min(now + length, changes[-1][0]) if changes else now + length
        if stop > first:
            bars.append(_MidiBar(now, max(now, first - first % (CROTCHET // 2)), stop, time))
            check_size(len(bars) * len(recording.tracks))
        now = stop
    # Notation programs give an upbeat a short meter of its own.
    if len(bars) > 2 and bars[1].meter == bars[2].meter:
        full = bars[1].stop - bars[1].start
        if bars[0].stop - bars[0].start < full:
            bars[0] = bars[0]._replace(start=bars[0].stop - full, meter=bars[1].meter)
    return bars


def _hands(notes: list[Timed]) -> list[list[Timed]]:
    pitches = [one.midi for one in notes]
    together = len(notes) - len({one.start for one in notes})
    if together > len(notes) / 10 and min(pitches) < _ONE_STAFF[0] and max(pitches) > _ONE_STAFF[1]:
        return [[one for one in notes if (one.midi >= _MIDDLE_C) == upper] for upper in (True, False)]
    return [notes]


def _voices(notes: list[Timed], spelling: dict[Timed, int]) -> list[list[_MidiChord]]:
    """Notes that start and stop together are a chord, which goes to the first voice that is free."""
    chords: dict[tuple[int, int], list[tuple[int, int]]] = defaultdict(list)
    for one in sorted(notes, key=lambda one: (one.start, -one.midi)):
        letter, alter = from_fifths(spelling.get(one, (7 * one.midi + 1) % 12 - 1))
        octave = (one.midi - midi_number(letter, alter)) // 12
        chords[one.start, one.stop].append((7 * octave + letter, alter))
    voices: list[list[_MidiChord]] = []
    for (start, stop), pitches in chords.items():
        voice = next((voice for voice in voices if voice[-1].stop <= start), None)
        if voice is None:
            voices.append(voice := [])
            check_layers(len(voices))
        voice.append(_MidiChord(start, stop, pitches[::-1]))
    return voices


def _measures(
    bars: list[_MidiBar],
    voices: list[list[_MidiChord]],
    marks: list[tuple[int, Marking]],
    words: _Words,
    drums: bool,
) -> list[Measure]:
    """Takes the syllables that find a note out of `words`."""
    starts = [bar.start for bar in bars]
    held: dict[int, dict[int, list[_MidiChord]]] = defaultdict(lambda: defaultdict(list))
    tied = 0
    for number, voice in enumerate(voices):
        for chord in voice:
            first, last = bisect_right(starts, chord.start) - 1, bisect_right(starts, chord.stop - 1) - 1
            tied += (last - first) * len(chord.pitches)
            check_added(tied)
            for index in range(first, last + 1):
                held[index][number].append(chord)
    measures = []
    for index, bar in enumerate(bars):
        measure = Measure(Barring(str(index + (bars[0].begins == bars[0].start))))
        if not index or bar.meter != bars[index - 1].meter:
            measure.marks.append((0, notation.meter(*bar.meter)))
        if index in held:
            top, *others = held[index].values()
            measure.voices = [
                _written(bar, own, words, drums) for own in (list(_with_rests(top, bar)), *others)
            ]
        else:
            measure.voices = [[NotatedChord(0, bar.stop - bar.begins, [])]]
        measures.append(measure)
    for time, mark in marks:
        index = max(bisect_right(starts, time) - 1, 0)
        if time < bars[-1].stop:
            measures[index].marks.append((max(time - bars[index].begins, 0), mark))
    measures[-1].barring.right = "|!"
    return measures


def _written(bar: _MidiBar, chords: list[_MidiChord], words: _Words, drums: bool) -> list[NotatedChord]:
    """A voice's share of a bar, in plain values that are tied, and beamed by the beat."""
    beats, unit = bar.meter
    beat = 12 * CROTCHET // unit if beats % 3 == 0 and unit > 4 else max(4 * CROTCHET // unit, CROTCHET)
    groups: dict[int, list[NotatedChord]] = defaultdict(list)
    for chord in chords:
        start, stop = max(chord.start, bar.begins), min(chord.stop, bar.stop)
        for length in plain_values(start - bar.start, stop - bar.start):
            ties = (False, False) if drums else (start > chord.start, start + length < chord.stop)
            heads = [Head(*pitch, False, *ties, unpitched=drums) for pitch in chord.pitches]
            written = NotatedChord(start - bar.begins, length, [] if drums and start > chord.start else heads)
            if heads and start == chord.start and start in words:
                written.syllables = words.pop(start)
            groups[(start - bar.start) // beat].append(written)
            start += length
    for group in groups.values():
        beam(group)
    return [written for group in groups.values() for written in group]


def _with_rests(chords: list[_MidiChord], bar: _MidiBar) -> Iterator[_MidiChord]:
    now = bar.begins
    for chord in chords:
        if now < chord.start:
            yield _MidiChord(now, chord.start, [])
        yield chord
        now = chord.stop
    if now < bar.stop:
        yield _MidiChord(now, bar.stop, [])
