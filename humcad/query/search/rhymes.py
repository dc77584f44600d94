"""Rhyming words: at the ends of lines, or anywhere in a verse."""

from collections import Counter
from collections.abc import Iterator

from humcad.analysis.lyrics.languages import language_of
from humcad.analysis.lyrics.rhymes import rhyme_tokens
from humcad.analysis.lyrics.schemes import find_scheme
from humcad.analysis.phrases.line_rhymes import stanza_language, texts_of
from humcad.analysis.phrases.verse_lines import VerseLine
from humcad.query.search.lyrics import letters_of, notes_between, tokens_beside, units_of
from humcad.query.search.passages import Passage, events_of
from humcad.query.search.scope import Scope
from humcad.query.search.sheet import Sheet
from humcad.query.tree import Lyric


def line_rhymes(scope: Scope) -> Iterator[Passage]:
    """The last words of the lines that rhyme, unless the piece has `**rhyme`."""
    sheet, allowed = scope.sheet, set(scope.pool)
    if any(tokens_beside(sheet, verse, "rhyme") is not None for verse in sheet.score.verses):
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


def rhyming_words(scope: Scope, lyrics: list[Lyric]) -> Iterator[Passage]:
    """Those that have a class of rhyme; with `lyrics`, the others in the classes of those words."""
    sheet, allowed, given = scope.sheet, set(scope.pool), {letters_of(each.text) for each in lyrics}
    for verse in sheet.score.verses:
        classes = tokens_beside(sheet, verse, "rhyme")
        if classes is None:
            classes = rhyme_tokens(sheet.score, verse, language_of(sheet.score, verse))
        words = [
            (text, first, last, classes[last])
            for text, first, last in units_of(sheet, verse, False, True)
            if last in classes
        ]
        # A word that is only repeated is no rhyme.
        different = Counter(name for _, name in {(text, name) for text, _, _, name in words})
        wanted = {
            name
            for text, _, _, name in words
            if different[name] > 1 and (not given or letters_of(text) in given)
        }
        found = [
            (letters_of(text) in given, scope.melody(notes)._replace(name=f"{text} ({name})"))
            for text, first, last, name in words
            if name in wanted and (notes := notes_between(sheet, verse, first, last))
        ]
        for is_given, word in _at_line_ends(sheet, found) if given else found:
            if not is_given and allowed >= events_of([word]):
                yield word


def _at_line_ends(sheet: Sheet, words: list[tuple[bool, Passage]]) -> list[tuple[bool, Passage]]:
    """Where a word that is asked about ends a line, and so do others, those are its rhymes."""
    ends = {sheet.verse_lines.melody.end[last] for last in sheet.verse_lines.ends}
    last_words = [each for each in words if each[1].end in ends]
    return last_words if len({is_given for is_given, _ in last_words}) > 1 else words


def rhyme_schemes(scope: Scope) -> list[Passage]:
    """One for each stanza, over the whole song."""
    whole = scope.stretch(0, scope.sheet.score.end)
    return [whole._replace(name=" ".join(letter for _, letter in stanza)) for stanza in _schemes(scope.sheet)]


def _schemes(sheet: Sheet) -> Iterator[list[tuple[VerseLine, str]]]:
    for stanza in sheet.verse_lines.stanzas:
        lines = [line for line in stanza if line.words]
        if code := stanza_language(sheet.score, lines, None):
            yield [
                (line, letter.name)
                for line, letter in zip(lines, find_scheme(texts_of(lines), code), strict=True)
            ]
