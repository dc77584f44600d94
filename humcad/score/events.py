"""The notes and rests of a piece as flat arrays, and the exact time of every line.

Time is counted in ticks from the start of the piece, with as many ticks to the crotchet as keep it whole.
A token that cannot be read costs a warning: it keeps its time, or takes that which the other spines leave it.
"""

from bisect import bisect_left
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, chain, product
from math import lcm
from typing import Any, NamedTuple

from humcad.humdrum.errors import InputError
from humcad.humdrum.piece import DATA, Piece
from humcad.lookups import Memo, picker
from humcad.score.tokens import BAD_PITCH, BAD_VALUE, GRACE, UNMEASURED, read_token

# Holds 1024th notes, and triplets, quintuplets and septuplets of them, so most pieces are read once.
USUAL_RESOLUTION = 256 * 9 * 5 * 7
FINEST_RESOLUTION = 10**12
MOST_NOTES = 2_000_000
MOST_CROTCHETS = 1_000_000
_MOST_CACHED = 50_000
_FAULTY = -1  # in place of a token's ticks

# An event from its `duration` on.
Tail = tuple[Any, ...]
# A column with its part and layer.
Voice = tuple[int, int, int]


class Events(NamedTuple):
    """One entry for each notehead and rest, by line, then column, then place in the chord.

    Ties are not joined. `part` counts `**kern` spines from the left, from 0, and `layer` is the voice
    within one. `duration` is 0 for a grace note. See `pitch` for the pitches and `tokens` for the flags.
    """

    onset: Sequence[int]
    line: Sequence[int]
    column: Sequence[int]
    part: Sequence[int]
    layer: Sequence[int]
    duration: Sequence[int]
    midi: Sequence[int]
    step: Sequence[int]
    alter: Sequence[int]
    fifths: Sequence[int]
    flags: Sequence[int]
    text: Sequence[str]


class Timing(NamedTuple):
    """`times` has the tick of every line; a line that takes no time has that of the next one."""

    events: Events
    times: list[int]
    end: int
    resolution: int
    warnings: list[InputError]


class _TooCoarse(Exception):
    """A duration is not a whole number of ticks."""


class _Disagreement(InputError):
    """Two spines come to one line at different times."""


class _Tokens(dict[str, tuple[int, tuple[Tail, ...]]]):
    """Token to the ticks by which it moves its spine on, and the tail of each of its events.

    With `needs_values`, a token without a duration is a fault, and no unmeasured note or null token.
    """

    def __init__(self, resolution: int, needs_values: bool) -> None:
        self.resolution = resolution
        self.needs_values = needs_values
        self.single = Memo(self._single, _MOST_CACHED)

    def __missing__(self, token: str) -> tuple[int, tuple[Tail, ...]]:
        tails = []
        faulty = False
        for (top, bottom), midi, step, alter, fifths, flags, text in read_token(token) or read_token(
            "*" if self.needs_values else "."
        ):
            ticks, remainder = divmod(top * self.resolution, bottom)
            if flags & GRACE:
                ticks, flags = 0, flags & ~BAD_VALUE
            elif remainder:
                raise _TooCoarse
            elif flags & UNMEASURED and self.needs_values:
                flags ^= UNMEASURED | BAD_VALUE
            faulty |= bool(flags & (BAD_PITCH | BAD_VALUE))
            tails.append((ticks, midi, step, alter, fifths, flags, text))
        if len(self) > _MOST_CACHED:
            self.clear()
        self[token] = entry = (_FAULTY if faulty else _ticks_of(tails), tuple(tails))
        return entry

    def _single(self, token: str) -> Tail | None:
        """The tail of a sound token that has one note or rest."""
        ticks, tails = self[token]
        return tails[0] if ticks != _FAULTY and len(tails) == 1 else None

    def sure_ticks(self, token: str) -> int | None:
        """None where the token does not say how long it lasts."""
        ticks, tails = self[token] if token != "." else (0, ())
        return ticks if ticks != _FAULTY else None if tails[0][-2] & BAD_VALUE else _ticks_of(tails)


def _ticks_of(tails: Sequence[Tail]) -> int:
    for tail in tails:
        if tail[0]:
            return tail[0]
    return 0


_tokens_at = lru_cache(maxsize=8)(_Tokens)


def read_events(piece: Piece, parts: list[int]) -> Timing:
    """Read the `**kern` tracks `parts`, and check that their rhythms agree."""
    if len(piece.text) > MOST_NOTES:
        _check_count(piece, parts)
    try:
        return _read_exactly(piece, parts, needs_values=False)
    except _Disagreement as disagreement:
        # Among spines that count their time, a token without a duration is a slip.
        try:
            return _read_exactly(piece, parts, needs_values=True)
        except _Disagreement:
            raise InputError(disagreement.cause, disagreement.line) from None


def _check_count(piece: Piece, parts: list[int]) -> None:
    count = 0
    for track in parts:
        for line, token in piece.tokens(track):
            count += len(token.split())
            if count > MOST_NOTES:
                raise InputError(f"more than {MOST_NOTES:,} notes in one piece", line)


def _read_exactly(piece: Piece, parts: list[int], needs_values: bool) -> Timing:
    try:
        return _read(piece, parts, _tokens_at(USUAL_RESOLUTION, needs_values))
    except _TooCoarse:
        return _read(piece, parts, _tokens_at(_resolution_for(piece, parts), needs_values))


def _read(piece: Piece, parts: list[int], tokens: _Tokens) -> Timing:
    is_one_voice = len(parts) == len(piece.blocks) == 1 and not piece.mixed_barlines
    timing = (is_one_voice and _read_tune(piece, parts[0], tokens)) or _read_voices(piece, parts, tokens)
    if timing.end > MOST_CROTCHETS * timing.resolution:
        raise InputError(f"the piece lasts more than {MOST_CROTCHETS:,} crotchets", piece.blocks[-1].stop - 1)
    return timing


def _read_tune(piece: Piece, column: int, tokens: _Tokens) -> Timing | None:
    """Where each data line has one event, time is a running sum and the column is read whole."""
    ((lines, columns),) = piece.tables(DATA)
    tails = list(map(tokens.single.__getitem__, columns[column]))
    if not lines or not all(tails):
        return None
    fields = list(zip(*tails, strict=True))
    onsets = [0, *accumulate(fields[0])]
    times = picker([0, *accumulate(piece.is_data[:-1])])(onsets)
    end, zeros = onsets.pop(), [0] * len(lines)
    events = Events(onsets, lines, [column] * len(lines), zeros, zeros, *fields)
    return Timing(events, times, end, tokens.resolution, [])


def _read_voices(piece: Piece, parts: list[int], tokens: _Tokens) -> Timing:
    resolution = tokens.resolution
    part_of = {track: part for part, track in enumerate(parts)}
    # Each event's fields from `line` on, all in one list, from which a slice takes a column.
    found: list[Any] = []
    width = len(Events._fields) - 1
    times = [-1] * len(piece.kinds)
    warnings: list[InputError] = []
    ends: list[int] = []  # when the note in each column ends; -1 before the first note of an added spine
    now = end = 0
    for (start, stop, layout, sources), (lines, columns) in zip(
        piece.blocks, piece.tables(DATA), strict=True
    ):
        voices = [(n, part_of[track], layer) for n, (track, layer) in enumerate(layout) if track in part_of]
        if ends:
            warnings += _uneven_joins(piece.row(start - 1), ends, start - 1)
            ends = [-1 if source is None else ends[source] for source in sources]
        else:
            ends = [0] * len(layout)
        if piece.mixed_barlines:
            warnings += _strays_in_barlines(piece, voices, start, stop)
        cells = chain.from_iterable(zip(*[columns[n] for n, _, _ in voices], strict=True))
        for (line, voice), token in zip(product(lines, voices), cells, strict=True):
            if token == ".":
                continue
            column = voice[0]
            ticks, tails = tokens[token]
            if ticks < 0:
                warnings.append(InputError(_fault(token, tails), line, skipped=True))
                sure = tokens.sure_ticks(token)
                if sure is None:
                    clocks = {n: ends[n] for n, _, _ in voices if ends[n] >= 0}
                    sure = _ticks_left(piece, range(line, stop), column, clocks, tokens)
                tails = _timed(tails, sure)
                ticks = _ticks_of(tails)
            for tail in tails:
                found.append(line)
                found += voice
                found += tail
            if ticks:
                at = ends[column]
                if at < now or (times[line] >= 0 and at != now):
                    if at >= 0:
                        raise _disagreement(column, at, now, resolution, line)
                    at = now if times[line] >= 0 else min((tick for tick in ends if tick > now), default=now)
                now = times[line] = at
                ends[column] = at + ticks
        end = max(end, *ends)

    fields = [found[n::width] for n in range(width)]
    times = _filled_times(piece, times, fields[0], end)
    return Timing(Events([times[line] for line in fields[0]], *fields), times, end, resolution, warnings)


def _filled_times(piece: Piece, times: list[int], struck: list[int], end: int) -> list[int]:
    """Lines of null tokens share out the time between their neighbours; other lines take no time."""
    following = end
    filled = [following := time if time >= 0 else following for time in reversed(times)]
    filled.reverse()
    if len(times) - times.count(-1) < len(piece.lines_of(DATA)):
        for line, run in _null_runs(piece, times, struck).items():
            time, share = times[line], filled[line + 1] - times[line]
            after = 0
            for between in range(line + 1, run[-1] + 1):
                filled[between] = time + share * (after + 1) // (len(run) + 1)
                after += between == run[after]
    return filled


def _null_runs(piece: Piece, times: list[int], struck: list[int]) -> dict[int, list[int]]:
    """By timed line, the data lines without events that follow it in its bar."""
    runs: dict[int, list[int]] = {}
    waiting = set(piece.lines_of(DATA)).difference(struck)
    before = -1
    for line, time in enumerate(times) if waiting else ():
        if time >= 0:
            before = line
        elif piece.kinds[line] == "=":
            before = -1
        elif before >= 0 and line in waiting:
            runs.setdefault(before, []).append(line)
    return runs


def _fault(token: str, tails: tuple[Tail, ...]) -> str:
    if token[0] in "*=!":
        return f"{token[:40]!r} stands in a data record, and is skipped"
    if any(tail[-2] & BAD_PITCH for tail in tails):
        return f"{token[:40]!r} is not a **kern note; its pitch is left unknown"
    return f"{token[:40]!r} has no usable duration; its time is inferred"


def _ticks_left(
    piece: Piece, lines: range, column: int, clocks: dict[int, int], tokens: _Tokens
) -> int | None:
    """The length of the token that opens these lines: what brings its spine level when it next meets another.

    `clocks` has the tick that each spine has reached, which for those on the left is past this line.
    """
    if column not in clocks:
        return None
    for line in lines:
        if piece.kinds[line] != DATA:
            continue
        row = piece.rows[line]
        moves = {n: tokens.sure_ticks(row[n]) for n in clocks if line > lines.start or n > column}
        if moves.get(column, 0) != 0:
            if met := [n for n, ticks in moves.items() if ticks and n != column]:
                return max(clocks[met[0]] - clocks[column], 0)
            if moves[column] is None:
                return None
        for n, ticks in moves.items():
            if ticks is None:
                del clocks[n]
            else:
                clocks[n] += ticks
    own = clocks.pop(column)
    return min((tick - own for tick in clocks.values() if tick >= own), default=None)


def _timed(tails: tuple[Tail, ...], ticks: int | None) -> tuple[Tail, ...]:
    """With nothing to go by, a note is a crotchet, as in chant. What gets no time is left out."""
    timed = (tail if ticks is None or not tail[-2] & BAD_VALUE else (ticks, *tail[1:]) for tail in tails)
    return tuple(tail for tail in timed if tail[0] or tail[-2] & GRACE)


def _strays_in_barlines(piece: Piece, voices: list[Voice], start: int, stop: int) -> list[InputError]:
    mixed = piece.mixed_barlines
    return [
        InputError(f"{token[:40]!r} stands in a barline record, and is skipped", line, skipped=True)
        for line in mixed[bisect_left(mixed, start) : bisect_left(mixed, stop)]
        for column, _, _ in voices
        if (token := piece.rows[line][column])[0] not in "=."
    ]


def _uneven_joins(row: list[str], ends: list[int], line: int) -> list[InputError]:
    joined = (n for n in range(1, len(row)) if row[n - 1] == row[n] == "*v")
    if any(ends[n - 1] != ends[n] for n in joined):
        return [InputError("voices that end at different times are joined; following the left one", line)]
    return []


def _disagreement(column: int, at: int, time: int, resolution: int, line: int) -> InputError:
    from fractions import Fraction

    return _Disagreement(
        f"rhythms disagree: spine {column + 1} is at {Fraction(at, resolution)} crotchets, "
        f"another at {Fraction(time, resolution)}",
        line,
    )


def _resolution_for(piece: Piece, parts: list[int]) -> int:
    resolution = 48
    seen = set()
    for track in parts:
        for line, token in piece.tokens(track):
            if token not in seen:
                seen.add(token)
                values = [symbol.value for symbol in read_token(token) if not symbol.flags & GRACE]
                resolution = lcm(resolution, *(bottom for _, bottom in values))
                if resolution > FINEST_RESOLUTION:
                    raise InputError(
                        f"durations need more than {FINEST_RESOLUTION:,} parts to a crotchet", line
                    )
    return resolution
