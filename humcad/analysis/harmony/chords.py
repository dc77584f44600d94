"""A chord in a piece, and the chords that an analyst wrote in `**harm`."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

from humcad.analysis.confidence import split_confidence
from humcad.score.score import Score
from humcad.theory.chords import SUBDOMINANT, TONIC
from humcad.theory.keys import Key, read_key
from humcad.theory.numerals import Numeral, is_readable, read_numeral, readings, spell

# Shares of the labels' chord tones that sound.
_CLEARLY_BETTER, _GOOD_FIT = 0.15, 0.75
_LABELS_TO_FIND_A_KEY = 16
_START = attrgetter("start")


class Chord(NamedTuple):
    """A chord from tick `start` to `end`, written on `line`.

    `numeral` is None for a rest or a label that is no numeral, and `confidence` where none is known.
    `after` is the tick from which the music jumps to it, if it opens a second ending or a coda.
    """

    start: int
    end: int
    line: int
    key: Key
    numeral: Numeral | None
    confidence: float | None = None
    after: int | None = None

    @property
    def label(self) -> str:
        return spell(self.numeral, self.key.is_minor) if self.numeral else "?"

    @property
    def root(self) -> int | None:
        """The root's place on the circle of fifths, on which enharmonic roots are one."""
        return (self.key.tonic + self.numeral.root) % 12 if self.numeral else None

    @property
    def tones(self) -> tuple[int, ...]:
        """The root, third, fifth and so on, as places on the line of fifths."""
        return tuple(self.key.tonic + tone for tone in self.numeral.tones) if self.numeral else ()

    @property
    def local_key(self) -> Key:
        """The key that the chord is applied to, else its own."""
        target = self.numeral and self.numeral.target
        return Key(self.key.tonic + target.tonic, target.mode) if target else self.key

    def in_key(self, key: Key) -> "Chord":
        """The same notes read in another key, where a foreign dominant becomes an applied chord."""
        numeral = self.numeral
        if not numeral or key == self.key:
            return self._replace(key=key)
        shift = (self.key.tonic - key.tonic + 6) % 12 - 6
        local = Key(self.local_key.tonic - self.key.tonic + shift, self.local_key.mode)
        root = numeral.root + shift
        diatonic = root in (TONIC, SUBDOMINANT) and numeral.seventh is None
        applied = numeral.is_dominant and local.tonic and not diatonic
        return self._replace(key=key, numeral=numeral._replace(root=root, target=local if applied else None))


class _HarmLabel(NamedTuple):
    line: int
    text: str
    confidence: float | None


def written_chords(score: Score) -> list[Chord]:
    """The chords of the rightmost `**harm`, with repetitions joined; none without that spine.

    Where projects mean different chords by one label, the notes decide.
    """
    track = score.analysis("harm")
    if track is None:
        return []
    by_time: dict[int, _HarmLabel] = {}
    for line, token in score.piece.tokens(track):
        # Of split spines the left one counts; a label on a grace note gives way to the next.
        if score.times[line] not in by_time or by_time[score.times[line]].line != line:
            by_time[score.times[line]] = _HarmLabel(line, *split_confidence(token))
    labels = list(by_time.values())
    sounding = sounding_pitches(score, list(by_time))
    records = [(line, key) for line, token in score.piece.tokens(track, "*") if (key := _typed_key(token))]
    unkeyed = bisect_left(labels, records[0][0], key=lambda label: label.line) if records else len(labels)
    keys = _missing_keys(score, labels[:unkeyed], sounding)
    keys += _in_force(records, labels[unkeyed:])
    chords = [
        Chord(score.times[line], score.end, line, key, _best_reading(text, key, pitches), confidence)
        for (line, text, confidence), key, pitches in zip(labels, keys, sounding, strict=True)
    ]
    return restated_after_skips(score, run_on(chords, score.end))


def sounding_pitches(score: Score, starts: Sequence[int]) -> list[set[int]]:
    """The spelt pitch classes that sound from each of these ticks until the next."""
    notes = score.note_table
    spans: list[set[int]] = [set() for _ in starts]
    filled: dict[int, int] = {}
    for onset, end, fifths in zip(notes.onset, notes.end, notes.fifths, strict=True):
        span = max(bisect_right(starts, onset) - 1, filled.get(fifths, 0))
        while span < len(starts) and starts[span] < end:
            spans[span].add(fifths)
            span = filled[fifths] = span + 1
    return spans


def _best_reading(text: str, key: Key, sounding: set[int]) -> Numeral | None:
    numerals = readings(text, key.is_minor)
    if len(numerals) < 2:
        return numerals[0] if numerals else None
    return max(numerals, key=lambda numeral: sum(key.tonic + tone in sounding for tone in numeral.tones))


def _in_force(records: list[tuple[int, Key]], labels: Sequence[_HarmLabel]) -> list[Key]:
    lines, keys = [line for line, _ in records], [plain_key(key) for _, key in records]
    return [keys[max(bisect_left(lines, label.line) - 1, 0)] for label in labels]


def _missing_keys(score: Score, labels: Sequence[_HarmLabel], sounding: Sequence[set[int]]) -> list[Key]:
    """The keys of labels before the spine's first key record: the score's, unless the notes say otherwise.

    An excerpt that `myank` cuts keeps the key record of `**kern`, and loses that of `**harm`.
    """
    if not labels:
        return []
    written = {line: key for own in score.records for line, token in own if (key := read_key(token))}
    keys = _in_force(sorted(written.items()) or [(0, score.estimated_key)], labels)

    def fit(guess: Sequence[Key]) -> float:
        found = [
            key.tonic + tone in pitches
            for label, key, pitches in zip(labels[:_LABELS_TO_FIND_A_KEY], guess, sounding, strict=False)
            if (numeral := read_numeral(label.text, key.is_minor))
            for tone in numeral.tones
        ]
        return sum(found) / max(len(found), 1)

    own = fit(keys)
    if own > 1 - _CLEARLY_BETTER:
        return keys
    others = ([Key(tonic, mode)] * len(labels) for tonic in range(-7, 11) for mode in ("major", "minor"))
    best = max(others, key=fit)
    return best if fit(best) >= max(own + _CLEARLY_BETTER, _GOOD_FIT) else keys


def unread_labels(score: Score) -> list[tuple[int, str]]:
    """The (line, token) of each label of the rightmost `**harm` that is no numeral, rest or `?`."""
    track = score.analysis("harm")
    tokens = () if track is None else score.piece.tokens(track)
    return [(line, token) for line, token in tokens if not is_readable(token)]


def unread_notice(score: Score) -> str | None:
    """What every command that reads the chords tells the user about labels that it cannot read."""
    unread = unread_labels(score)
    if not unread:
        return None
    line, token = unread[0]
    more = f", nor at {len(unread) - 1} more" if unread[1:] else ""
    bar = score.position(score.times[line])[0]
    return (
        f"{token} in **harm is no numeral, so no chord is known there (bar {bar}){more}; see humcad-harm(5)"
    )


def with_applied_sixths(score: Score, chords: list[Chord]) -> list[Chord]:
    """With each augmented sixth on the notes that spell it, which its `**harm` token does not give."""
    if not any(chord.numeral and chord.numeral.named for chord in chords):
        return chords
    placed = []
    for chord, pitches in zip(
        chords, sounding_pitches(score, [chord.start for chord in chords]), strict=True
    ):
        if chord.numeral and chord.numeral.named:
            sounding = {fifths - chord.key.tonic for fifths in pitches}
            roots = [root for root in sorted(sounding) if root + 10 in sounding and root + 4 in sounding]
            if roots and not {tone % 12 for tone in chord.numeral.tones} <= {tone % 12 for tone in sounding}:
                target = Key(roots[0] + 4, "major") if roots[0] != chord.numeral.root else None
                chord = chord._replace(numeral=chord.numeral._replace(root=roots[0], target=target))
        placed.append(chord)
    return placed


def run_on(chords: list[Chord], end: int) -> list[Chord]:
    """Without repetitions, each chord lasting until the next begins, and the last until `end`."""
    chords = chords[:1] + [
        each
        for before, each in pairwise(chords)
        if each.after or each.numeral != before.numeral or each.key != before.key
    ]
    ends = [chord.start for chord in chords[1:]] + [end]
    return [
        each if each.end == end else each._replace(end=end) for each, end in zip(chords, ends, strict=False)
    ]


def restated_after_skips(score: Score, chords: list[Chord]) -> list[Chord]:
    """A second ending opens with a chord of its own, even where the first ending closed on the same."""
    chords, events, notes = chords.copy(), score.events, score.noteheads
    for leaves, lands in score.skips:
        first = bisect_left(notes, lands, key=events.onset.__getitem__)
        if first == len(notes) or not chords or chords[0].start >= leaves:
            continue
        start, at = events.onset[notes[first]], bisect_left(chords, lands, key=_START)
        if at == len(chords) or chords[at].start > start:
            held, left = chords[at - 1], chords[bisect_left(chords, leaves, key=_START) - 1]
            # Without a label, either goes on: that of the line above, or that from which the music jumps.
            sounding = sounding_pitches(score, [start, held.end])[0] if left.tones != held.tones else set()
            restated = max((held, left), key=lambda chord: _fit(chord, sounding))
            if not restated.numeral:
                continue
            chords[at - 1 : at] = (
                held._replace(end=start),
                restated._replace(start=start, end=held.end, line=events.line[notes[first]]),
            )
        chords[at] = chords[at]._replace(after=leaves)
    return chords


def _fit(chord: Chord, sounding: set[int]) -> int:
    return -len(sounding.symmetric_difference(chord.tones)) if sounding else 0


def heard_before(chords: Sequence[Chord], index: int) -> Iterator[int]:
    """The indices of the chords that lead to one, the latest first."""
    while index > 0:
        after = chords[index].after
        index = bisect_left(chords, after, hi=index, key=_START) - 1 if after else index - 1
        yield index


def plain_key(key: Key) -> Key:
    """Numerals know only major and minor, so a mode goes by its third."""
    return Key(key.tonic, "minor" if key.is_minor else "major")


def _typed_key(token: str) -> Key | None:
    """People who correct an analysis also type `*Bb:` for `*B-:`."""
    return read_key(token[:2] + token[2:].replace("b", "-"))
