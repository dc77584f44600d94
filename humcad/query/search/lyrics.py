"""Words and the notes to which they are sung, whatever their case, accents and punctuation."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from humcad.analysis.lyrics.words import last_note_lines, read_words
from humcad.query.parsing.lexicon import fold
from humcad.query.search.passages import Passage
from humcad.query.search.scope import Scope
from humcad.query.search.sheet import Sheet
from humcad.query.tree import Lyric, Words
from humcad.score.tokens import GRACE, REST
from humcad.score.verses import Verse

if TYPE_CHECKING:
    from humcad.analysis.phrases.verse_lines import VerseLine


def find_words(scope: Scope, words: Words) -> list[Passage]:
    lyric, allowed = words.lyric, set(scope.pool)
    return [
        scope.melody(notes)._replace(name=lyric.text)
        for notes in _settings(scope.sheet, lyric)
        if allowed.issuperset(notes)
    ]


def notes_sung_to(sheet: Sheet, lyric: Lyric) -> set[int]:
    return {note for notes in _settings(sheet, lyric) for note in notes}


def melismas(sheet: Sheet) -> Iterator[tuple[str, list[int]]]:
    """The text and notes of each syllable that is sung to more than one."""
    for verse in sheet.score.verses:
        for text, first, last in _units(sheet, verse, syllables=True, melismas=True):
            notes = _notes(sheet, verse, first, last)
            if len({sheet.events.onset[n] for n in notes if n not in sheet.heads}) > 1:
                yield text, notes


def sung_units(scope: Scope, syllables: bool) -> Iterator[Passage]:
    """Every word or syllable of the first verse of each part."""
    sheet, allowed = scope.sheet, set(scope.pool)
    for verse in {verse.part: verse for verse in reversed(sheet.score.verses)}.values():
        for text, first, last in _units(sheet, verse, syllables, melismas=True):
            if (notes := _notes(sheet, verse, first, last)) and allowed.issuperset(notes):
                yield scope.melody(notes)._replace(name=text)


def notes_with_stress(sheet: Sheet, stressed: bool) -> set[int]:
    """The first notes of syllables. A word of one syllable has a stress unless it is a function word."""
    from humcad.analysis.lyrics.languages import function_words, language_of
    from humcad.analysis.lyrics.syllables import pronounce

    found = set()
    for verse in sheet.score.verses:
        words = read_words(verse)
        written = _beside(sheet, verse, "stress")
        if written is None and words and (code := language_of(sheet.score, verse, None, words)):
            written = {
                line: str(
                    int(sung.stressed and (bool(word.lines[1:]) or word.text not in function_words(code)))
                )
                for word in words
                for line, sung in zip(word.lines, pronounce(word, code), strict=True)
            }
        lines = [line for line, token in (written or {}).items() if (token != "0") == stressed]
        found.update(note for line in lines for note in _notes(sheet, verse, line, line))
    return found


def rhyming_words(scope: Scope, lyrics: list[Lyric]) -> Iterator[Passage]:
    """Those that have a class of rhyme; with `lyrics`, the others in the classes of those words."""
    from humcad.analysis.lyrics.languages import language_of
    from humcad.analysis.lyrics.rhymes import rhyme_tokens

    sheet, allowed, given = scope.sheet, set(scope.pool), {_letters(each.text) for each in lyrics}
    for verse in sheet.score.verses:
        classes = _beside(sheet, verse, "rhyme")
        if classes is None:
            classes = rhyme_tokens(sheet.score, verse, language_of(sheet.score, verse))
        words = [
            (text, first, last, classes[last])
            for text, first, last in _units(sheet, verse, False, True)
            if last in classes
        ]
        # A word that is only repeated is no rhyme.
        different = Counter(name for _, name in {(text, name) for text, _, _, name in words})
        wanted = {
            name
            for text, _, _, name in words
            if different[name] > 1 and (not given or _letters(text) in given)
        }
        for text, first, last, name in words:
            notes = _notes(sheet, verse, first, last)
            if name in wanted and _letters(text) not in given and notes and allowed.issuperset(notes):
                yield scope.melody(notes)._replace(name=f"{text} ({name})")


def line_rhymes(scope: Scope) -> Iterator[Passage]:
    """The last words of the lines that rhyme, unless the piece has `**rhyme`."""
    sheet, allowed = scope.sheet, set(scope.pool)
    if any(_beside(sheet, verse, "rhyme") is not None for verse in sheet.score.verses):
        yield from rhyming_words(scope, [])
        return
    for stanza in _schemes(sheet):
        letters = Counter(letter for _, letter in stanza)
        for line, letter in stanza:
            last = line.words[-1]
            notes = [
                sheet.verse_lines.melody.event[note] for note in line.notes[last.places[0] - line.places[0] :]
            ]
            if letters[letter] > 1 and allowed.issuperset(notes):
                yield scope.melody(notes)._replace(name=f"{last.word.text} ({letter})")


def rhyme_schemes(scope: Scope) -> list[Passage]:
    """One for each stanza, over the whole song."""
    whole = scope.stretch(0, scope.sheet.score.end)
    return [whole._replace(name=" ".join(letter for _, letter in stanza)) for stanza in _schemes(scope.sheet)]


def _schemes(sheet: Sheet) -> Iterator[list[tuple["VerseLine", str]]]:
    from humcad.analysis.lyrics.schemes import find_scheme
    from humcad.analysis.phrases.line_rhymes import stanza_language, texts_of

    for stanza in sheet.verse_lines.stanzas:
        lines = [line for line in stanza if line.words]
        if code := stanza_language(sheet.score, lines, None):
            yield [
                (line, letter.name)
                for line, letter in zip(lines, find_scheme(texts_of(lines), code), strict=True)
            ]


def _beside(sheet: Sheet, verse: Verse, name: str) -> dict[int, str] | None:
    """The tokens of a verse's rightmost spine of an analysis, if it has one."""
    piece = sheet.score.piece
    tracks = [
        track
        for track in sheet.score.verse_analyses(verse)
        if piece.names[track].removeprefix("cdata-") == name
    ]
    return dict(piece.tokens(tracks[-1])) if tracks else None


def _settings(sheet: Sheet, lyric: Lyric) -> Iterator[list[int]]:
    """The notes of each place where the words are sung. Where they are divided makes no difference."""
    wanted = _letters(lyric.text)
    for verse in sheet.score.verses:
        units = [
            (_letters(text), *lines)
            for text, *lines in _units(sheet, verse, lyric.syllable, sheet.notation.melismas)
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
            if text == wanted and (notes := _notes(sheet, verse, first, units[stop][2])):
                yield notes


def _units(sheet: Sheet, verse: Verse, syllables: bool, melismas: bool) -> list[tuple[str, int, int]]:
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


def _notes(sheet: Sheet, verse: Verse, first: int, last: int) -> list[int]:
    events = sheet.events
    on_lines = range(bisect_left(events.line, first), bisect_left(events.line, last + 1))
    notes = [n for n in on_lines if events.part[n] == verse.part and not events.flags[n] & (REST | GRACE)]
    # Of two voices on a staff, the words go with those that start with them.
    layers = {events.layer[n] for n in notes if events.line[n] == events.line[notes[0]]}
    return [n for n in notes if events.layer[n] in layers]


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, fold(text)))
