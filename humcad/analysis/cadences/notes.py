"""The notes that belong to cadences: those that arrive, and those that open and close phrases."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence

from humcad.analysis.cadences.cadences import Cadence
from humcad.score.score import Score
from humcad.score.tokens import PHRASE_END, PHRASE_START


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


def final_degree(score: Score, cadence: Cadence) -> str | None:
    """The scale degree of the highest note that sounds at the arrival."""
    events, notes = score.events, score.noteheads
    start = score.bar_at(cadence.tick).start
    first = bisect_left(notes, start, key=events.onset.__getitem__)
    stop = bisect_right(notes, cadence.tick, key=events.onset.__getitem__)
    sounding = (
        note for note in notes[first:stop] if events.onset[note] + events.duration[note] > cadence.tick
    )
    top = max(sounding, key=events.midi.__getitem__, default=None)
    return None if top is None else cadence.chords[-1].key.degree_name(events.fifths[top])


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
