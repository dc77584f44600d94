"""A chord in a piece, and the chords that an analyst wrote in `**harm`."""

from bisect import bisect_left
from itertools import groupby
from typing import NamedTuple

from humcad.score.score import Score
from humcad.theory.keys import Key, read_key
from humcad.theory.numerals import Numeral, is_blank, read_numeral, spell


class Chord(NamedTuple):
    """A chord from tick `start` to `end`, written on `line`.

    `numeral` is None for a rest or a label that is no numeral, and `confidence` is None for an analyst's.
    """

    start: int
    end: int
    line: int
    key: Key
    numeral: Numeral | None
    confidence: float | None = None

    @property
    def label(self) -> str:
        return spell(self.numeral, self.key.is_minor) if self.numeral else "?"

    @property
    def tones(self) -> tuple[int, ...]:
        """The root, third, fifth and so on, as places on the line of fifths."""
        return tuple(self.key.tonic + tone for tone in self.numeral.tones) if self.numeral else ()

    def numeral_in(self, key: Key) -> Numeral | None:
        """The same notes, counted from another tonic."""
        return self.numeral and self.numeral._replace(root=self.numeral.root + self.key.tonic - key.tonic)


def written_chords(score: Score) -> list[Chord]:
    """The chords of the rightmost `**harm`, with repetitions joined; none without that spine.

    Until the spine gives a key, the score's key record counts, else the estimated key.
    """
    track = score.analysis("harm")
    if track is None:
        return []
    piece = score.piece
    keys = [(line, key) for line, token in piece.tokens(track, "*") if (key := _typed_key(token))]
    tokens = piece.tokens(track)
    if tokens and (not keys or keys[0][0] > tokens[0][0]):
        keys = _keys_of_notes(score, keys[0][0] if keys else len(piece.rows)) + keys
    chords: list[Chord] = []
    current = 0
    for line, token in tokens:
        while current + 1 < len(keys) and keys[current + 1][0] < line:
            current += 1
        key = plain_key(keys[current][1])
        chord = Chord(score.times[line], score.end, line, key, read_numeral(token, key.is_minor))
        if chords and chords[-1].start == chord.start:
            # Of split spines the left one counts; a label on a grace note gives way to the next.
            if chords[-1].line == line:
                continue
            chords.pop()
        chords.append(chord)
    return run_on(chords, score.end)


def unread_labels(score: Score) -> list[str]:
    """The tokens of the rightmost `**harm` that are no numeral, rest or `?`."""
    track = score.analysis("harm")
    tokens = () if track is None else score.piece.tokens(track)
    return [token for _, token in tokens if not read_numeral(token, False) and not is_blank(token)]


def with_applied_sixths(score: Score, chords: list[Chord]) -> list[Chord]:
    """With each augmented sixth on the notes that spell it, which its `**harm` token does not give."""
    events, notes = score.events, score.noteheads
    placed = []
    for chord in chords:
        if chord.numeral and chord.numeral.named:
            first = bisect_left(notes, score.bar_at(chord.start).start, key=events.onset.__getitem__)
            stop = bisect_left(notes, chord.end, key=events.onset.__getitem__)
            sounding = {
                events.fifths[note] - chord.key.tonic
                for note in notes[first:stop]
                if events.onset[note] + events.duration[note] > chord.start
            }
            roots = [root for root in sorted(sounding) if root + 10 in sounding and root + 4 in sounding]
            if roots and not {tone % 12 for tone in chord.numeral.tones} <= {tone % 12 for tone in sounding}:
                target = Key(roots[0] + 4, "major") if roots[0] != chord.numeral.root else None
                chord = chord._replace(numeral=chord.numeral._replace(root=roots[0], target=target))
        placed.append(chord)
    return placed


def run_on(chords: list[Chord], end: int) -> list[Chord]:
    """Without repetitions, each chord lasting until the next begins, and the last until `end`."""
    chords = [next(run) for _, run in groupby(chords, lambda chord: (chord.key, chord.numeral))]
    ends = [chord.start for chord in chords[1:]] + [end]
    return [chord._replace(end=end) for chord, end in zip(chords, ends, strict=False)]


def plain_key(key: Key) -> Key:
    """Numerals know only major and minor, so a mode goes by its third."""
    return Key(key.tonic, "minor" if key.is_minor else "major")


def _typed_key(token: str) -> Key | None:
    """People who correct an analysis also type `*Bb:` for `*B-:`."""
    return read_key(token[:2] + token[2:].replace("b", "-"))


def _keys_of_notes(score: Score, before: int) -> list[tuple[int, Key]]:
    found = {
        line: key
        for records in score.records
        for line, token in records
        if line < before and (key := read_key(token))
    }
    return sorted(found.items()) or [(0, score.estimated_key)]
