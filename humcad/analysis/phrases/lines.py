"""Where the lines of a verse end: at `*pline` records, else at `}`, else at the cadences."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence

from humcad.analysis.lyrics.words import Word, last_note_lines
from humcad.score.melody import Melody, last_lines, marked_phrase_ends, notes_on_lines, read_melody
from humcad.score.score import Score
from humcad.score.verses import Verse


class LineFinder:
    """Finds the phrases of many verses at once, since the cadence model is far quicker on a batch."""

    def __init__(self, verses: Iterable[tuple[Score, Verse]], language: str | None = None) -> None:
        parts = {(score, verse.part): None for score, verse in verses if not _has_own_lines(verse)}
        melodies = [read_melody(score, part) for score, part in parts]
        notes = list(map(_given_ends, melodies))
        if unmarked := [number for number, ends in enumerate(notes) if not ends]:
            from humcad.analysis.phrases.detect import find_phrases

            found = find_phrases([melodies[number] for number in unmarked], language=language)
            for number, phrases in zip(unmarked, found, strict=True):
                notes[number] = phrases.ends
        self._phrases = dict(zip(parts, zip(melodies, notes, strict=True), strict=True))

    def ends(self, score: Score, verse: Verse, words: list[Word]) -> list[int]:
        """The line in the file of each line's last note. Words after the last end make a line too."""
        if not words:
            return []
        last = len(words) - 1
        if _has_own_lines(verse):
            starts = [word.lines[0] for word in words]
            finals = sorted({bisect_left(starts, line) - 1 for line in verse.plines} - {-1} | {last})
            return last_note_lines(score, verse, words, finals)
        ends = phrase_end_lines(*self._phrases[score, verse.part], words)
        stop = bisect_left(ends, words[last].lines[0])
        [own] = last_note_lines(score, verse, words, [last])
        is_shared = stop < len(ends) and not _others_go_on(score, verse, own, ends[stop])
        return [*ends[:stop], ends[stop] if is_shared else own]


def phrase_end_lines(melody: Melody, notes: Sequence[int], words: list[Word]) -> list[int]:
    """The line of each phrase's last note, or of the last word that begins while that note is held."""
    starts = [0, *(word.lines[0] for word in words)]
    return [
        max(melody.line[note], starts[bisect_right(starts, last) - 1])
        for note, last in zip(notes, last_lines(melody, notes), strict=True)
    ]


def _has_own_lines(verse: Verse) -> bool:
    return bool(verse.plines) or verse.part is None


def _others_go_on(score: Score, verse: Verse, after: int, until: int) -> bool:
    others = (other for other in score.verses if other.part == verse.part and other is not verse)
    return any(bisect_left(other.lines, after + 1) < bisect_left(other.lines, until + 1) for other in others)


def _given_ends(melody: Melody) -> list[int]:
    """The notes that `}` marks, else those of the part's `**cadence`, else of the piece's."""
    score = melody.score
    if marked := marked_phrase_ends(melody):
        return marked
    for track in (score.analysis("cadence", melody.part), score.analysis("cadence")):
        if track is not None:
            return sorted(set(notes_on_lines(melody, [line for line, _ in score.piece.tokens(track)])) - {-1})
    return []
