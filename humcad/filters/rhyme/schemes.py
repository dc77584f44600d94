"""rhyme --scheme: a letter for every line of every stanza."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from humcad.analysis.lyrics.languages import language_of
from humcad.analysis.lyrics.schemes import Letter, find_scheme
from humcad.analysis.lyrics.sung_text import SungWord, read_stanzas
from humcad.analysis.lyrics.words import last_note_lines
from humcad.analysis.phrases.line_rhymes import letter_line, lines_without_notes, stanza_language, texts_of
from humcad.analysis.phrases.poem import spelling_key
from humcad.analysis.phrases.verse_lines import VerseLine, VerseLines, spine_ends, verse_lines
from humcad.filters.base import chosen_melody
from humcad.filters.rhyme.options import RhymeOptions
from humcad.filters.values import path_text
from humcad.score.melody import Melody, parts_of, read_melody
from humcad.score.score import Score
from humcad.score.sung_order import sung_order


class LineEnd(NamedTuple):
    """A line's last word, with the line in the file of its last note."""

    sung: SungWord
    line: int
    language: str
    letter: Letter


class SchemeFinder:
    def __init__(self, options: RhymeOptions) -> None:
        self.options = options
        self.model = None
        self.has_passed_over_model = False
        if path := path_text(options.model):
            from humcad.analysis.phrases.detect import load_model

            self.model = load_model(path)

    def line_ends(self, scores: Sequence[Score]) -> list[list[LineEnd]]:
        """For each piece, by voice and stanza. A voice that sings the tune's poem has the tune's lines."""
        found: dict[Score, list[LineEnd]] = {score: list(self._without_notes(score)) for score in scores}
        tunes = [chosen_melody(score, self.options.k) for score in scores if score.parts_with_lyrics]
        apart = []
        for song in self._songs(tunes):
            score, own = song.melody.score, self._stanzas(song)
            found[score] += [end for stanza in own for end in stanza]
            for part in sorted(score.parts_with_lyrics - parts_of(song.melody)) if not self.options.k else ():
                voice = read_melody(score, part)
                shared = None if spine_ends(voice) else _in_another_voice(song, own, voice)
                if shared:
                    found[score] += shared
                else:
                    apart.append(voice)
        for song in self._songs(apart):
            found[song.melody.score] += [end for stanza in self._stanzas(song) for end in stanza]
        return [sorted(found[score], key=lambda end: end.sung.verse.part or 0) for score in scores]

    def _songs(self, melodies: list[Melody]) -> list[VerseLines]:
        songs = verse_lines(melodies, self.model, self.options.lang)
        self.has_passed_over_model |= bool(self.model) and any(song.is_given for song in songs)
        return songs

    def _stanzas(self, song: VerseLines) -> list[list[LineEnd]]:
        return [list(self._stanza(song.melody, lines)) for lines in song.stanzas]

    def _stanza(self, melody: Melody, every_line: list[VerseLine]) -> Iterator[LineEnd]:
        lines = [line for line in every_line if line.words]
        if code := stanza_language(melody.score, lines, self.options.lang):
            for line, letter in zip(
                lines, find_scheme(texts_of(lines), code, self.options.method), strict=True
            ):
                yield LineEnd(line.words[-1], letter_line(melody, line, line is lines[-1]), code, letter)

    def _without_notes(self, score: Score) -> Iterator[LineEnd]:
        for verse in score.verses if not score.parts else ():
            lines = lines_without_notes(verse)
            if lines and (code := language_of(score, verse, self.options.lang)):
                texts = [[sung.word.text for sung in line] for line in lines]
                for line, letter in zip(lines, find_scheme(texts, code, self.options.method), strict=True):
                    yield LineEnd(line[-1], line[-1].word.lines[-1], code, letter)


def _in_another_voice(song: VerseLines, stanzas: list[list[LineEnd]], voice: Melody) -> list[LineEnd]:
    """The tune's letters on the same words, where this voice is nearest in time; none for another text."""
    order = sung_order(voice)
    ends = []
    for stanza, words in zip(stanzas, read_stanzas(voice, order), strict=False):
        places: dict[str, list[tuple[int, int]]] = {}
        for number, sung in enumerate(words):
            places.setdefault(spelling_key(sung.word.text), []).append((order.onset[sung.places[0]], number))
        taken = set()
        for end in stanza:
            time, same = (
                song.order.onset[end.sung.places[0]],
                places.get(spelling_key(end.sung.word.text), []),
            )
            at = bisect_left(same, (time,))
            near = [each for each in same[max(at - 1, 0) : at + 1] if each[1] not in taken]
            if near:
                _, number = min(near, key=lambda each: abs(each[0] - time))
                taken.add(number)
                sung = words[number]
                following = [
                    each.word
                    for each in words[number + 1 : number + 2]
                    if each.word.lines[0] >= sung.word.lines[-1]
                ]
                [line] = last_note_lines(voice.score, sung.verse, [sung.word, *following], [0])
                ends.append(end._replace(sung=sung, line=line))
    return ends if 2 * len(ends) > sum(map(len, stanzas)) else []
