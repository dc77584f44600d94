"""Words and the notes to which they are sung, whatever their case, accents and punctuation."""

from bisect import bisect_left
from collections.abc import Iterator

from humcad.analysis.lyrics.words import last_note_lines, read_words
from humcad.query.parsing.lexicon import fold
from humcad.query.search.passages import Passage
from humcad.query.search.scope import Scope
from humcad.query.search.sheet import Sheet
from humcad.query.tree import Lyric, WordsPattern
from humcad.score.tokens import GRACE, REST
from humcad.score.verses import Verse


def find_words(scope: Scope, words: WordsPattern) -> list[Passage]:
    """Parts that have no text of their own go with that of the others."""
    lyric, allowed = words.lyric, set(scope.pool)
    if not has_text(scope):
        spans = (scope.melody(notes)[:2] for notes in _settings(scope.sheet, lyric))
        return [scope.stretch(*span)._replace(name=lyric.text) for span in spans]
    return [
        scope.melody(notes)._replace(name=lyric.text)
        for notes in _settings(scope.sheet, lyric)
        if allowed.issuperset(notes)
    ]


def has_text(scope: Scope) -> bool:
    return not scope.sheet.parts_of(scope.pool).isdisjoint(verse.part for verse in scope.sheet.score.verses)


def notes_sung_to(sheet: Sheet, lyric: Lyric) -> set[int]:
    return {note for notes in _settings(sheet, lyric) for note in notes}


def melismas(sheet: Sheet) -> Iterator[tuple[str, list[int]]]:
    """The text and notes of each syllable that is sung to more than one."""
    for verse in sheet.score.verses:
        words = {line: word.text for word in read_words(verse) for line in word.lines if word.lines[1:]}
        for text, first, last in units_of(sheet, verse, syllables=True, melismas=True):
            notes = notes_between(sheet, verse, first, last)
            if len({sheet.events.onset[n] for n in notes if n not in sheet.heads}) > 1:
                yield f"{text} ({words[first]})" if first in words else text, notes


def sung_units(scope: Scope, syllables: bool) -> Iterator[Passage]:
    """Every word or syllable of the first verse of each part."""
    sheet, allowed = scope.sheet, set(scope.pool)
    for verse in {verse.part: verse for verse in reversed(sheet.score.verses)}.values():
        for text, first, last in units_of(sheet, verse, syllables, melismas=True):
            if (notes := notes_between(sheet, verse, first, last)) and allowed.issuperset(notes):
                yield scope.melody(notes)._replace(name=text)


def notes_with_stress(sheet: Sheet, stressed: bool) -> set[int]:
    """The first notes of syllables. A word of one syllable has a stress unless it is a function word."""
    from humcad.analysis.lyrics.languages import function_words, language_of
    from humcad.analysis.lyrics.syllables import pronounce

    found: set[int] = set()
    for verse in sheet.score.verses:
        words = read_words(verse)
        written = tokens_beside(sheet, verse, "stress")
        if written is None and words and (code := language_of(sheet.score, verse, None, words)):
            written = {
                line: str(
                    int(sung.stressed and (bool(word.lines[1:]) or word.text not in function_words(code)))
                )
                for word in words
                for line, sung in zip(word.lines, pronounce(word, code), strict=True)
            }
        lines = [line for line, token in (written or {}).items() if (token != "0") == stressed]
        found.update(note for line in lines for note in notes_between(sheet, verse, line, line))
    return found


def tokens_beside(sheet: Sheet, verse: Verse, name: str) -> dict[int, str] | None:
    """The tokens of a verse's rightmost spine of an analysis, if it has one."""
    piece = sheet.score.piece
    tracks = [
        track
        for track in sheet.score.verse_analyses(verse)
        if piece.names[track].removeprefix("cdata-") == name
    ]
    return dict(piece.tokens(tracks[-1])) if tracks else None


def _settings(sheet: Sheet, lyric: Lyric) -> Iterator[list[int]]:
    """What is no word of the text may be a syllable."""
    found = list(_spelt_out(sheet, lyric))
    return iter(found) if found else _spelt_out(sheet, lyric._replace(syllable=True))


def _spelt_out(sheet: Sheet, lyric: Lyric) -> Iterator[list[int]]:
    """The notes of each place where the words are sung. Where they are divided makes no difference."""
    wanted = letters_of(lyric.text)
    for verse in sheet.score.verses:
        units = [
            (letters_of(text), first, last)
            for text, first, last in units_of(sheet, verse, lyric.syllable, sheet.notation.melismas)
        ]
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
            if text == wanted and (notes := notes_between(sheet, verse, first, units[stop][2])):
                yield notes


def units_of(sheet: Sheet, verse: Verse, syllables: bool, melismas: bool) -> list[tuple[str, int, int]]:
    """The text and the first and last line of each word or syllable."""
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
    return [(word.text, word.lines[0], last) for word, last in zip(words, lasts, strict=True)]


def notes_between(sheet: Sheet, verse: Verse, first: int, last: int) -> list[int]:
    events = sheet.events
    on_lines = range(bisect_left(events.line, first), bisect_left(events.line, last + 1))
    notes = [n for n in on_lines if events.part[n] == verse.part and not events.flags[n] & (REST | GRACE)]
    # Of two voices on a staff, the words go with those that start with them.
    layers = {events.layer[n] for n in notes if events.line[n] == events.line[notes[0]]}
    return [n for n in notes if events.layer[n] in layers]


def letters_of(text: str) -> str:
    return "".join(filter(str.isalnum, fold(text)))
