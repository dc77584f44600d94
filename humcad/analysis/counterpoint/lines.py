"""Each voice as one melodic line, and the pulse in which the lines move."""

from bisect import bisect_right
from math import floor, log2
from typing import NamedTuple

from humcad.score.score import Score

_SHORTER_THAN_PULSE = 0.42  # at most this share of the notes


class Line(NamedTuple):
    """The notes of a voice in order, with ties joined. Of a chord it has the highest note.

    note  each one's row in the score's note table
    """

    part: int
    note: list[int]
    onset: list[int]
    end: list[int]
    step: list[int]
    midi: list[int]

    def sounding_at(self, tick: int) -> int | None:
        place = bisect_right(self.onset, tick) - 1
        return place if place >= 0 and self.end[place] > tick else None

    def follows_rest(self, place: int) -> bool:
        return not place or self.end[place - 1] < self.onset[place]

    def precedes_rest(self, place: int) -> bool:
        return place + 1 == len(self.onset) or self.end[place] < self.onset[place + 1]


def read_lines(score: Score) -> list[Line]:
    """From the leftmost part on."""
    table, voice_of = score.note_table, score.voices.of_event
    voices: dict[tuple[int, int], dict[int, int]] = {}
    for row, (event, onset, midi) in enumerate(zip(table.event, table.onset, table.midi, strict=True)):
        rows = voices.setdefault(voice_of[event], {})
        if onset not in rows or midi > table.midi[rows[onset]]:
            rows[onset] = row
    columns = (table.onset, table.end, table.step, table.midi)
    return [
        Line(part, list(rows.values()), *([column[row] for row in rows.values()] for column in columns))
        for (part, _), rows in sorted(voices.items())
    ]


def chord_at(lines: list[Line], tick: int) -> list[tuple[Line, int]]:
    """The line and place of each note that sounds."""
    return [(line, place) for line in lines if (place := line.sounding_at(tick)) is not None]


def pulse_of(score: Score) -> float:
    """The ticks of what was the minim, whatever value the edition prints it as.

    It is the longest plain value that most notes reach, so it does not depend on the meter.
    """
    table = score.note_table
    lengths = sorted(map(int.__sub__, table.end, table.onset)) or [score.resolution]
    typical = lengths[int(len(lengths) * _SHORTER_THAN_PULSE)]
    return float(score.resolution * 2.0 ** floor(log2(typical / score.resolution)))


def syllables_of(score: Score) -> dict[tuple[int, int], str]:
    """By (part, tick), the syllable of each part's first verse that has words."""
    first = {verse.part: verse for verse in reversed(score.verses) if verse.lines}
    return {
        (part, score.times[line]): text
        for part, verse in first.items()
        if part is not None
        for line, text in zip(verse.lines, verse.texts, strict=True)
        if any(map(str.isalpha, text))
    }
