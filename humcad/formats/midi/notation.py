"""A MIDI file as a music21 score: bars, staves, voices, ties and rests."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from music21 import base, clef, layout, metadata, meter, note, stream, tempo

from humcad.formats.midi.events import Performance, Track, read_performance
from humcad.formats.midi.rhythm import Grid, Timed, quantise
from humcad.formats.midi.spelling import likely_key, spell
from humcad.formats.old.building import Head, beam, check_size, fitting_clef, new_key, new_note
from humcad.formats.old.sheet import Losses
from humcad.formats.old.voices import plain_values
from humcad.theory.keys import MODES, Key, read_key
from humcad.theory.pitch import from_fifths, midi_number

_MIDDLE_C = 60
# A part with chords that goes below F3 and above C5 is written on two staves.
_ONE_STAFF = (53, 72)
_FINEST = 16


class _MidiBar(NamedTuple):
    """`start` is before the first note in an upbeat, which begins at `begins`."""

    start: Fraction
    begins: Fraction
    stop: Fraction
    meter: tuple[int, int]


class _MidiChord(NamedTuple):
    start: Fraction
    stop: Fraction
    heads: list[Head]


def read_midi(data: bytes, losses: Losses) -> stream.Score:
    performance = read_performance(data, losses)
    tracks = performance.tracks or [Track("", False, [])]
    grids = [Grid({one.start for one in track.notes}, performance.resolution) for track in tracks]
    timed = [quantise(track.notes, grid, losses) for track, grid in zip(tracks, grids, strict=True)]
    pitched = sorted(
        {one for track, own in zip(tracks, timed, strict=True) if not track.drums for one in own}
    )
    keys = _keys(performance, pitched)
    changes = sorted(keys)
    in_force = [keys[changes[bisect_right(changes, one.start) - 1]] for one in pitched]
    places = spell([one.midi for one in pitched], [key.tonic - MODES[key.mode] for key in in_force])
    spelling = dict(zip(pitched, places, strict=True))
    bars = _bars(performance, [one for own in timed for one in own])

    score = stream.Score()
    score.metadata = metadata.Metadata(title=performance.title)
    for track, own, grid in zip(tracks, timed, grids, strict=True):
        words = _syllables([(grid.onset(tick), text) for tick, text in track.lyrics])
        hands = [own] if track.drums else _hands(own)
        parts = [stream.PartStaff() if len(hands) > 1 else stream.Part() for _ in hands]
        for part, hand in zip(parts, hands, strict=True):
            voices = _voices(hand, {} if track.drums else spelling)
            steps = [head.step for voice in voices for chord in voice for head in chord.heads]
            marks: list[tuple[Fraction, base.Music21Object]] = [
                (Fraction(0), clef.PercussionClef() if track.drums else fitting_clef(steps))
            ]
            marks += [] if track.drums else [(time, new_key(key)) for time, key in keys.items()]
            marks += _tempi(performance, bars)
            part.partName = track.name
            part.append(_measures(bars, voices, marks, words, track.drums))
            score.insert(0, part)
        if len(parts) > 1:
            score.insert(0, layout.StaffGroup(parts))
        if words:
            losses["syllable with no note"] += len(words)
    return score


def _time(tick: int, performance: Performance) -> Fraction:
    return Fraction(round(tick * _FINEST / performance.resolution), _FINEST)


def _keys(performance: Performance, notes: list[Timed]) -> dict[Fraction, Key]:
    """Sequencers write C major when told nothing, and major for any signature, so the notes are asked too."""
    weights: Counter[int] = Counter()
    for one in notes:
        weights[one.midi] += round(_FINEST * (one.stop - one.start))
    heard = likely_key(weights)
    keys = {Fraction(0): heard}
    if set(performance.keys.values()) != {"C"}:
        for tick, name in sorted(performance.keys.items()):
            tonic = name[0] + name[1:].rstrip("m").replace("b", "-")
            key = read_key(f"*{tonic.lower() if name.endswith('m') else tonic}:") or heard
            same = (key.tonic - MODES[key.mode] - heard.tonic + MODES[heard.mode]) % 12 == 0
            if same and key.mode == "major" and heard.is_minor:
                key = Key(key.tonic + 3, "minor")
            keys[_time(tick, performance)] = key
    return keys


def _tempi(performance: Performance, bars: list[_MidiBar]) -> list[tuple[Fraction, base.Music21Object]]:
    """The opening tempo, and any change of more than a tenth that holds at a barline."""
    ticks = sorted(performance.tempi)
    marks: list[tuple[Fraction, base.Music21Object]] = []
    before = 0.0
    for bar in bars:
        place = bisect_right(ticks, bar.begins * performance.resolution)
        if place and abs((speed := performance.tempi[ticks[place - 1]]) - before) > before / 10:
            marks.append((bar.begins, tempo.MetronomeMark(numberSounding=round(speed) or 1)))
            before = speed
    return marks


def _bars(performance: Performance, notes: list[Timed]) -> list[_MidiBar]:
    """Silence before the first note is left out, which makes an upbeat of a first bar that starts late."""
    first = min((one.start for one in notes), default=Fraction(0))
    last = max((one.stop for one in notes), default=Fraction(1))
    changes = sorted({_time(tick, performance): time for tick, time in performance.meters.items()}.items())
    changes.reverse()
    bars: list[_MidiBar] = []
    now, time = Fraction(0), (4, 4)
    while now < last:
        while changes and changes[-1][0] <= now:
            time = changes.pop()[1]
        stop = min([now + Fraction(4 * time[0], time[1]), *(change for change, _ in changes[-1:])])
        if stop > first:
            bars.append(_MidiBar(now, max(now, Fraction(int(first * 2), 2)), stop, time))
            check_size(len(bars) * len(performance.tracks))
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
    chords: dict[tuple[Fraction, Fraction], list[Head]] = defaultdict(list)
    for one in sorted(notes, key=lambda one: (one.start, -one.midi)):
        letter, alter = from_fifths(spelling.get(one, (7 * one.midi + 1) % 12 - 1))
        octave = (one.midi - midi_number(letter, alter)) // 12
        chords[one.start, one.stop].insert(0, Head(7 * octave + letter, alter))
    voices: list[list[_MidiChord]] = []
    for (start, stop), heads in chords.items():
        voice = next((voice for voice in voices if voice[-1].stop <= start), None)
        if voice is None:
            voices.append(voice := [])
        voice.append(_MidiChord(start, stop, heads))
    return voices


def _syllables(lyrics: list[tuple[Fraction, str]]) -> dict[Fraction, str]:
    """A word goes on after a hyphen or, where words end with a space, after a syllable that has none."""
    texts = [text.replace("/", " ").replace("\\", " ") for _, text in lyrics]
    spaced = sum(text != text.strip() for text in texts) > len(texts) / 4
    found: dict[Fraction, str] = {}
    in_word = False
    for (time, _), text, following in zip(lyrics, texts, [*texts[1:], " "], strict=False):
        if word := text.strip().strip("-"):
            apart = text[-1].isspace() or following[:1].isspace()
            goes_on = text.rstrip().endswith("-") or (spaced and not apart)
            found[time] = f"{found.get(time, '')} {'-' * in_word}{word}{'-' * goes_on}".strip()
            in_word = goes_on
    return found


def _measures(
    bars: list[_MidiBar],
    voices: list[list[_MidiChord]],
    marks: list[tuple[Fraction, base.Music21Object]],
    words: dict[Fraction, str],
    drums: bool,
) -> list[stream.Measure]:
    """Takes the syllables that find a note out of `words`."""
    starts = [bar.start for bar in bars]
    held: list[dict[int, list[_MidiChord]]] = [defaultdict(list) for _ in bars]
    for number, voice in enumerate(voices):
        for chord in voice:
            index = bisect_right(starts, chord.start) - 1
            while index < len(bars) and starts[index] < chord.stop:
                held[index][number].append(chord)
                index += 1
    measures = []
    for index, bar in enumerate(bars):
        measure = stream.Measure(number=index + (bars[0].begins == bars[0].start))
        if not index or bar.meter != bars[index - 1].meter:
            measure.coreInsert(0, meter.TimeSignature("{}/{}".format(*bar.meter)))
        for number, chords in enumerate(held[index].values() or [[]]):
            holder = stream.Voice(id=str(number)) if number else measure
            _fill(holder, bar, chords, words, drums)
            if number:
                measure.coreInsert(0, holder)
        measures.append(measure)
    for time, mark in marks:
        index = max(bisect_right(starts, time) - 1, 0)
        if time < bars[-1].stop:
            measures[index].coreInsert(max(time - bars[index].begins, Fraction(0)), mark)
    for measure in measures:
        measure.coreElementsChanged()
    measures[-1].rightBarline = "final"
    return measures


def _fill(
    holder: stream.Measure | stream.Voice,
    bar: _MidiBar,
    chords: list[_MidiChord],
    words: dict[Fraction, str],
    drums: bool,
) -> None:
    beats, unit = bar.meter
    beat = Fraction(12, unit) if beats % 3 == 0 and unit > 4 else max(Fraction(4, unit), Fraction(1))
    groups: dict[int, list[note.GeneralNote]] = defaultdict(list)
    for chord in _with_rests(chords, bar) if isinstance(holder, stream.Measure) else chords:
        start, stop = max(chord.start, bar.begins), min(chord.stop, bar.stop)
        for length in plain_values(start - bar.start, stop - bar.start):
            ties = {"tied_from": start > chord.start, "tied_to": start + length < chord.stop}
            element = new_note([head._replace(**ties) for head in chord.heads], length, drums)
            if chord.heads and start == chord.start and start in words:
                element.lyrics.append(note.Lyric(words.pop(start), applyRaw=True))
            holder.coreInsert(start - bar.begins, element)
            groups[(start - bar.start) // beat].append(element)
            start += length
    holder.coreElementsChanged()
    for group in groups.values():
        beam(group)


def _with_rests(chords: list[_MidiChord], bar: _MidiBar) -> Iterator[_MidiChord]:
    now = bar.begins
    for chord in chords:
        if now < chord.start:
            yield _MidiChord(now, chord.start, [])
        yield chord
        now = chord.stop
    if now < bar.stop:
        yield _MidiChord(now, bar.stop, [])
