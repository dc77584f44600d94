"""The notes that belong to cadences: those that arrive, and those that open and close phrases."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence

from humcad.analysis.cadences.cadences import Cadence
from humcad.analysis.harmony.chords import Chord
from humcad.score.score import Score
from humcad.score.tokens import PHRASE_END, PHRASE_START

_NOTES_NEARBY = 128


def arriving_notes(score: Score, cadences: Sequence[Cadence]) -> list[int]:
    """The notes written where the final chords arrive."""
    notes, onset = score.noteheads, score.events.onset.__getitem__
    return [
        note
        for cadence in cadences
        for note in notes[
            bisect_left(notes, cadence.tick, key=onset) : bisect_right(notes, cadence.tick, key=onset)
        ]
    ]


def closing_pitch(score: Score, tick: int, final: Chord) -> int | None:
    """The pitch class of the highest note at an arrival, or its resolution if it is an appoggiatura."""
    events, notes = score.events, score.noteheads
    onset, midi, fifths = events.onset, events.midi, events.fifths
    stop = bisect_right(notes, tick, key=onset.__getitem__)
    sounding = (n for n in notes[max(stop - _NOTES_NEARBY, 0) : stop] if onset[n] + events.duration[n] > tick)
    top = max(sounding, key=midi.__getitem__, default=None)
    if top is None:
        return None
    tones = {tone % 12: tone for tone in final.tones}
    if fifths[top] % 12 not in tones:
        end = onset[top] + events.duration[top]
        following = (n for n in notes[stop : stop + _NOTES_NEARBY] if end <= onset[n] < final.end)
        top = next((n for n in following if abs(midi[n] - midi[top]) <= 2 and fifths[n] % 12 in tones), top)
    return tones.get(fifths[top] % 12, fifths[top])


def phrased_parts(score: Score) -> set[int]:
    events = score.events
    return {
        part
        for part, flags in zip(events.part, events.flags, strict=True)
        if flags & (PHRASE_START | PHRASE_END)
    }


def phrases(score: Score, cadences: Sequence[Cadence], kept: set[int]) -> Iterator[tuple[int, bool, bool]]:
    """(note, opens a phrase, closes one) in the first voice of each part that is not `kept`.

    A phrase closes on the part's last note at or before the arrival, and an evaded cadence closes none.
    """
    events = score.events
    ticks = [cadence.tick for cadence in cadences if cadence.type != "EC"]
    voices: dict[int, dict[int, int]] = {}
    for note in score.noteheads if ticks else ():
        if not events.layer[note] and events.part[note] not in kept:
            voices.setdefault(events.part[note], {}).setdefault(events.onset[note], note)
    for voice in voices.values():
        phrase_notes: dict[int, list[int]] = {}
        number = 0
        for onset, note in voice.items():
            if note not in score.ties.first:
                # What follows the last cadence still belongs to its phrase.
                number = min(bisect_left(ticks, onset), len(ticks) - 1)
            phrase_notes.setdefault(number, []).append(note)
        for first, *rest in phrase_notes.values():
            yield first, True, not rest
            if rest:
                yield rest[-1], False, True
