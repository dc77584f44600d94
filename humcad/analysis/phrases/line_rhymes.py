"""The rhyme letter of each verse line, and the place in the file where it stands."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from humcad.analysis.lyrics.languages import language_of
from humcad.analysis.lyrics.sung_text import SungWord
from humcad.analysis.lyrics.words import last_note_lines, read_words
from humcad.analysis.phrases.verse_lines import VerseLine, VerseLines
from humcad.score.melody import Melody
from humcad.score.score import Score
from humcad.score.verses import Verse


def texts_of(lines: Sequence[VerseLine]) -> list[list[str]]:
    return [[sung.word.text for sung in line.words] for line in lines]


def stanza_language(score: Score, lines: Sequence[VerseLine], forced: str | None) -> str | None:
    words = [sung for line in lines for sung in line.words]
    return language_of(score, words[0].verse, forced, [sung.word for sung in words]) if words else None


def scheme_of(song: VerseLines, language: str | None = None) -> list[str]:
    """The first stanza's letters, from its `**scheme` if it has one; "" for a line without any."""
    letters = _written_scheme(song)
    if not any(letters) and (code := stanza_language(song.melody.score, song.lines, language)):
        from humcad.analysis.lyrics.schemes import find_scheme  # numpy

        return [letter.name for letter in find_scheme(texts_of(song.lines), code)]
    return letters


def _written_scheme(song: VerseLines) -> list[str]:
    """For each line, the last letter beside it in the rightmost `**scheme` of its last word's verse."""
    melody, score = song.melody, song.melody.score
    spines: dict[int, list[tuple[int, str]]] = {}
    for verse in score.verses:
        tracks = [
            n for n in score.verse_analyses(verse) if score.piece.names[n] in ("scheme", "cdata-scheme")
        ]
        spines[verse.track] = score.piece.tokens(tracks[-1]) if tracks else []
    letters = []
    for line in song.lines:
        tokens = spines[line.words[-1].verse.track] if line.words else []
        found = []
        if tokens:
            last = line.words[-1]
            start = min(sung.word.lines[0] for sung in line.words if sung.verse is last.verse)
            closing = max(
                _closing_note(melody, line, last), bisect_right(melody.line, last.word.lines[-1]) - 1
            )
            stop = melody.line[closing + 1] if closing + 1 < len(melody.line) else len(score.times)
            inside = tokens[bisect_left(tokens, (start,)) : bisect_left(tokens, (stop,))]
            # The letter of the last word, though another line's may lie between it and an ending.
            found = inside[bisect_left(inside, (last.word.lines[0],)) :][:1] or inside[-1:]
        letters.append(found[0][1] if found else "")
    return letters


def letter_line(melody: Melody, line: VerseLine, is_last: bool) -> int:
    """The file's line for a verse line's letter: that of its last note, or of a word that begins on its tie.

    A stanza's last line stops with its own words where only other verses go on, as in a refrain.
    """
    score, last = melody.score, line.words[-1]
    end = max(melody.line[_closing_note(melody, line, last)], last.word.lines[0])
    if is_last and end > last.word.lines[-1]:
        [own] = last_note_lines(score, last.verse, [last.word], [0])
        if _others_go_on(score, last.verse, own, end):
            return own
    return end


def _closing_note(melody: Melody, line: VerseLine, last: SungWord) -> int:
    """The line's last note, unless it goes on with repeated words: then the last one of this word."""
    place = min(last.places[-1], line.places[-1]) - line.places.start
    verse, written = last.verse, last.word.lines[-1]
    later = range(bisect_right(verse.lines, written), len(verse.lines))
    stop = next(
        (verse.lines[n] for n in later if any(map(str.isalpha, verse.texts[n]))), len(melody.score.times)
    )
    for note in line.notes[place + 1 :]:
        if note < line.notes[place] or (melody.line[note] >= stop and note == line.notes[place] + 1):
            break
        place += 1
    return line.notes[place]


def _others_go_on(score: Score, verse: Verse, after: int, until: int) -> bool:
    others = (other for other in score.verses if other.part == verse.part and other is not verse)
    return any(bisect_left(other.lines, after + 1) < bisect_left(other.lines, until + 1) for other in others)


def lines_without_notes(verse: Verse) -> list[list[SungWord]]:
    """A verse that no part sings is divided by its `*pline` records alone."""
    lines: list[list[SungWord]] = [[] for _ in range(len(verse.plines) + 1)]
    for word in read_words(verse):
        lines[bisect_right(verse.plines, word.lines[0])].append(SungWord(word, verse, ()))
    return [line for line in lines if line]
