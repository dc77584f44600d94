"""A single line of struck notes: a song, or one voice of a score."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from humcad.score.monophony import is_melody
from humcad.score.notes import NoteTable, tabulate_notes
from humcad.score.score import Score
from humcad.score.tokens import BAD_PITCH, FERMATA, PHRASE_END, PHRASE_START, REST
from humcad.theory.keys import Key


class Melody(NamedTuple):
    """One entry for each struck note, with its ties joined, and without rests or grace notes.

    part        the part that has most of the notes; one with lyrics comes first
    event       the notehead that is struck, as an index into the score's events
    last_event  the notehead where its tie ends
    end         the tick at which it stops sounding
    fermata     whether a fermata stands on it, or on a rest after it
    key         its written key, else the home key
    """

    score: Score
    part: int
    event: list[int]
    last_event: list[int]
    line: list[int]
    onset: list[int]
    end: list[int]
    midi: list[int]
    step: list[int]
    fifths: list[int]
    fermata: list[bool]
    key: list[Key]


def main_part(score: Score) -> int | None:
    """The part to take as the tune of several voices: the highest with lyrics, else the highest."""
    if is_melody(score):
        return None
    playing = {score.events.part[note] for note in score.noteheads}
    return max(playing & score.parts_with_lyrics or playing)


def read_melody(score: Score, part: int | None = None, key: Key | None = None) -> Melody:
    """The melody of one part, or of all parts together. A chord gives its top note. `key` binds."""
    events = score.events
    notes = score.noteheads
    if len(score.parts) > 1 and part is not None:
        notes = [n for n in notes if events.part[n] == part]
    if part is None and len(score.parts) > 1:
        counts = Counter(events.part[n] for n in notes)
        part = max(counts, key=lambda each: (each in score.parts_with_lyrics, counts[each], each), default=0)
    part = part or 0
    if not score.is_single_line and not score.one_at_a_time(notes):
        notes = _top_line(score, notes, part)

    table = score.note_table if notes is score.noteheads else _notes_among(score, notes)
    fermata = [False] * len(table.event)
    for note in _notes_at_or_before(score, table.line, notes, part, FERMATA):
        fermata[note] = True
    return Melody(
        score,
        part,
        table.event,
        table.last_event,
        table.line,
        table.onset,
        _ends(score, table, part),
        table.midi,
        table.step,
        table.fifths,
        fermata,
        [key] * len(table.event) if key else _keys(score, part, table.onset),
    )


def main_melody(score: Score) -> Melody:
    """The melody whose lines are the piece's: the only one, or that of the `main_part`."""
    return read_melody(score, main_part(score))


def marked_phrase_ends(melody: Melody) -> list[int]:
    """The notes that end the phrases marked with `{ }`: the last one struck before each `}`."""
    return _notes_at_or_before(melody.score, melody.line, melody.event, melody.part, PHRASE_END)


def ends_before_plines(melody: Melody) -> list[int]:
    """The notes before the `*pline` records of the first verse that has any."""
    own = (verse.plines for verse in melody.score.verses if verse.plines and verse.part == melody.part)
    return sorted(set(notes_on_lines(melody, next(own, []))) - {-1})


def parts_of(melody: Melody) -> set[int]:
    """More than one where the tune passes from staff to staff."""
    return {melody.part, *map(melody.score.events.part.__getitem__, melody.event)}


def has_phrase_marks(melody: Melody) -> bool:
    events, parts = melody.score.events, parts_of(melody)
    pairs = zip(events.flags, events.part, strict=True)
    return any(flags & (PHRASE_START | PHRASE_END) and part in parts for flags, part in pairs)


def notes_on_lines(melody: Melody, lines: Sequence[int]) -> list[int]:
    """The note that was struck last at or before each line; -1 before the first."""
    return [bisect_right(melody.line, line) - 1 for line in lines]


def note_at(melody: Melody, line: int) -> int:
    """The note that sounds, or last sounded, at a line's time. A grace note's line gives its main note."""
    return max(bisect_right(melody.onset, melody.score.times[line]) - 1, 0)


def last_lines(melody: Melody, notes: Sequence[int]) -> list[int]:
    """The last line of the piece that each of these notes sounds through, before another is struck."""
    onsets = [*melody.onset[1:], melody.score.end]
    return [bisect_left(melody.score.times, min(melody.end[note], onsets[note])) - 1 for note in notes]


def _notes_at_or_before(score: Score, lines: list[int], notes: list[int], part: int, flag: int) -> list[int]:
    """The melody notes to which a sign belongs, whether it stands on a chord, a tie's end or a rest."""
    if not score.flags_used & flag:
        return []
    events = score.events
    signed = [n for n, flags in enumerate(events.flags) if flags & flag]
    own = set(notes)
    marked = {
        bisect_right(lines, events.line[n]) - 1
        for n in signed
        if n in own or (events.part[n] == part and (not events.layer[n] or not events.flags[n] & REST))
    }
    return sorted(marked - {-1})


def _ends(score: Score, table: NoteTable, part: int) -> list[int]:
    """A note of unknown pitch gives its time to the note before, since it is no rest to end a phrase."""
    if not score.flags_used & BAD_PITCH:
        return table.end
    events, ends = score.events, list(table.end)
    for n, flags in enumerate(events.flags):
        if flags & BAD_PITCH and events.part[n] == part:
            before = bisect_right(table.onset, events.onset[n]) - 1
            if before >= 0 and ends[before] == events.onset[n]:
                ends[before] = min([ends[before] + events.duration[n], *table.onset[before + 1 : before + 2]])
    return ends


def _notes_among(score: Score, noteheads: list[int]) -> NoteTable:
    """The score's notes, as far as each is on these noteheads: a line may take up a note that is held."""
    first = score.ties.first
    struck: list[int] = []
    last: list[int] = []
    for n in noteheads:
        if n in first and last and first[n] == first.get(last[-1], last[-1]):
            last[-1] = n
        else:
            struck.append(n)
            last.append(n)
    return tabulate_notes(score.events, struck, last)


def _top_line(score: Score, notes: list[int], part: int) -> list[int]:
    """At each onset the top note of the main voice; another voice only while the main one is silent."""
    events = score.events

    def rank(note: int) -> tuple[bool, int, int]:
        return events.part[note] == part, events.part[note], -events.layer[note]

    line: list[int] = []
    for time, group in groupby(notes, events.onset.__getitem__):
        best = max(group, key=lambda note: (rank(note), events.midi[note]))
        held = line and events.onset[line[-1]] + events.duration[line[-1]] > time
        if not held or rank(best) >= rank(line[-1]):
            line.append(best)
    return line


def _keys(score: Score, part: int, onsets: list[int]) -> list[Key]:
    written = score.keys(part)
    keys = [written[0][1]] * len(onsets)
    if len(written) == 1:
        return keys
    firsts = [bisect_left(onsets, time) for time, _ in written] + [len(onsets)]
    for (_, key), first, stop in zip(written, firsts, firsts[1:], strict=False):
        keys[first:stop] = [key] * (stop - first)
    return keys
