"""Words and the notes to which they are sung, whatever their case, accents and punctuation."""

from bisect import bisect_left
from collections.abc import Iterator

from humcad.analysis.lyrics.words import last_note_lines, read_words
from humcad.query.parsing.lexicon import fold
from humcad.query.search.passages import Passage
from humcad.query.search.scope import Scope
from humcad.query.search.sheet import Sheet
from humcad.query.tree import Lyric
from humcad.score.tokens import GRACE, REST
from humcad.score.verses import Verse


def find_words(scope: Scope, lyric: Lyric) -> list[Passage]:
    allowed = set(scope.pool)
    return [scope.melody(notes) for notes in _settings(scope.sheet, lyric) if allowed.issuperset(notes)]


def notes_sung_to(sheet: Sheet, lyric: Lyric) -> set[int]:
    return {note for notes in _settings(sheet, lyric) for note in notes}


def melismas(sheet: Sheet) -> Iterator[list[int]]:
    """The notes of each syllable that is sung to more than one."""
    for verse in sheet.score.verses:
        for _, first, last in _units(sheet, verse, syllables=True, melismas=True):
            notes = _notes(sheet, verse, first, last)
            if len({sheet.events.onset[n] for n in notes if n not in sheet.heads}) > 1:
                yield notes


def _settings(sheet: Sheet, lyric: Lyric) -> Iterator[list[int]]:
    """The notes of each place where the words are sung. Where they are divided makes no difference."""
    wanted = _letters(lyric.text)
    for verse in sheet.score.verses:
        units = _units(sheet, verse, lyric.syllable, sheet.notation.melismas)
        for start, (text, first, _) in enumerate(units):
            stop = start
            while (
                wanted.startswith(text)
                and len(text) < len(wanted)
                and " " in lyric.text
                and stop + 1 < len(units)
            ):
                stop += 1
                text += units[stop][0]
            if text == wanted and (notes := _notes(sheet, verse, first, units[stop][2])):
                yield notes


def _units(sheet: Sheet, verse: Verse, syllables: bool, melismas: bool) -> list[tuple[str, int, int]]:
    """The letters and the first and last line of each word or syllable."""
    words = read_words(verse)
    if syllables:
        words = [
            word._replace(text=text, lines=(line,))
            for word in words
            for text, line in zip(word.syllables, word.lines, strict=True)
        ]
    if melismas:
        lasts = last_note_lines(sheet.score, verse, words, range(len(words)))
    else:
        lasts = [word.lines[-1] for word in words]
    return [(_letters(word.text), word.lines[0], last) for word, last in zip(words, lasts, strict=True)]


def _notes(sheet: Sheet, verse: Verse, first: int, last: int) -> list[int]:
    events = sheet.events
    on_lines = range(bisect_left(events.line, first), bisect_left(events.line, last + 1))
    notes = [n for n in on_lines if events.part[n] == verse.part and not events.flags[n] & (REST | GRACE)]
    # Of two voices on a staff, the words go with those that start with them.
    layers = {events.layer[n] for n in notes if events.line[n] == events.line[notes[0]]}
    return [n for n in notes if events.layer[n] in layers]


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, fold(text)))
