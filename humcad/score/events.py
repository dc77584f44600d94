"""The notes and rests of a piece as flat arrays, and the exact time of every line.

Time is counted in ticks from the start of the piece, with as many ticks to the crotchet as keep it whole.
"""

from collections.abc import Sequence
from functools import lru_cache
from math import lcm
from typing import Any, NamedTuple

from humcad.humdrum.errors import InputError
from humcad.humdrum.piece import DATA, Piece
from humcad.score.tokens import GRACE, read_token

# Holds 1024th notes, and triplets, quintuplets and septuplets of them, so most pieces are read once.
USUAL_RESOLUTION = 256 * 9 * 5 * 7
FINEST_RESOLUTION = 10**12
MOST_NOTES = 2_000_000
MOST_CROTCHETS = 1_000_000
_MOST_CACHED = 50_000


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


class _Tokens(dict[str, tuple[int, tuple[tuple[Any, ...], ...]]]):
    """Token to the ticks by which it moves its spine on, and the tail of each of its events."""

    def __init__(self, resolution: int) -> None:
        self.resolution = resolution

    def __missing__(self, token: str) -> tuple[int, tuple[tuple[Any, ...], ...]]:
        tails = []
        for symbol in read_token(token):
            ticks, remainder = divmod(symbol.value[0] * self.resolution, symbol.value[1])
            if symbol.flags & GRACE:
                ticks = 0
            elif remainder:
                raise _TooCoarse
            tails.append((ticks, *symbol[1:]))
        if len(self) > _MOST_CACHED:
            self.clear()
        self[token] = entry = (next((tail[0] for tail in tails if tail[0]), 0), tuple(tails))
        return entry


_tokens_at = lru_cache(maxsize=8)(_Tokens)


def read_events(piece: Piece, parts: list[int]) -> Timing:
    """Read the `**kern` tracks `parts`, and check that their rhythms agree."""
    try:
        return _read(piece, parts, USUAL_RESOLUTION)
    except _TooCoarse:
        return _read(piece, parts, _resolution_for(piece, parts))


def _read(piece: Piece, parts: list[int], resolution: int) -> Timing:
    tokens = _tokens_at(resolution)
    rows, kinds = piece.rows, piece.kinds
    part_of = {track: part for part, track in enumerate(parts)}
    found: list[tuple[Any, ...]] = []
    times = [-1] * len(rows)
    unstruck: list[int] = []
    warnings: list[InputError] = []
    ends: list[int] = []  # when the note in each column ends; -1 before the first note of an added spine
    now = end = line = 0
    try:
        for start, stop, layout, sources in piece.blocks:
            voices = [
                (n, part_of[track], layer) for n, (track, layer) in enumerate(layout) if track in part_of
            ]
            if ends:
                warnings += _uneven_joins(rows[start - 1], ends, start - 1)
                ends = [-1 if source is None else ends[source] for source in sources]
            else:
                ends = [0] * len(layout)
            for line in range(start, stop):
                if kinds[line] != DATA:
                    if kinds[line] == "=" and len(layout) > 1:
                        _check_barline(rows[line], voices)
                    continue
                row = rows[line]
                time = -1
                count = len(found)
                for column, part, layer in voices:
                    token = row[column]
                    if token == ".":
                        continue
                    ticks, tails = tokens[token]
                    for tail in tails:
                        found.append((line, column, part, layer) + tail)
                    if ticks:
                        at = ends[column]
                        if at < 0:
                            at = min((tick for tick in ends if tick > now), default=now) if time < 0 else time
                        if time < 0 and at >= now:
                            time = at
                        elif at != time:
                            raise _disagreement(column, at, max(time, now), resolution)
                        ends[column] = at + ticks
                if time >= 0:
                    now = times[line] = time
                elif len(found) == count:
                    unstruck.append(line)
                if count > MOST_NOTES:
                    raise InputError(f"more than {MOST_NOTES:,} notes in one piece")
            end = max(end, *ends)
    except InputError as error:
        raise InputError(error.cause, line) from None
    if end > MOST_CROTCHETS * resolution:
        raise InputError(f"the piece lasts more than {MOST_CROTCHETS:,} crotchets", line)

    _fill_times(piece, times, unstruck, end)
    columns: list[Any] = list(zip(*found, strict=True)) or [()] * (len(Events._fields) - 1)
    return Timing(
        Events(list(map(times.__getitem__, columns[0])), *columns), times, end, resolution, warnings
    )


def _fill_times(piece: Piece, times: list[int], unstruck: list[int], end: int) -> None:
    """Lines of null tokens share out the time between their neighbours; other lines take no time."""
    runs: dict[int, list[int]] = {}
    if unstruck:
        before = -1
        waiting = set(unstruck)
        for line, time in enumerate(times):
            if time >= 0:
                before = line
            elif piece.kinds[line] == "=":
                before = -1
            elif before >= 0 and line in waiting:
                runs.setdefault(before, []).append(line)
    following = end
    for line in range(len(times) - 1, -1, -1):
        time = times[line]
        if time < 0:
            times[line] = following
            continue
        if line in runs:
            run = runs[line]
            share = following - time
            after = 0
            for between in range(line + 1, run[-1] + 1):
                times[between] = time + share * (after + 1) // (len(run) + 1)
                after += between == run[after]
        following = time


def _check_barline(row: list[str], voices: list[tuple[int, int, int]]) -> None:
    for column, _, _ in voices:
        if row[column][0] not in "=.":
            raise InputError(f"{row[column]!r} stands in a barline record")


def _uneven_joins(row: list[str], ends: list[int], line: int) -> list[InputError]:
    joined = (n for n in range(1, len(row)) if row[n - 1] == row[n] == "*v")
    if any(ends[n - 1] != ends[n] for n in joined):
        return [InputError("voices that end at different times are joined; following the left one", line)]
    return []


def _disagreement(column: int, at: int, time: int, resolution: int) -> InputError:
    from fractions import Fraction

    return InputError(
        f"rhythms disagree: spine {column + 1} is at {Fraction(at, resolution)} crotchets, "
        f"another at {Fraction(time, resolution)}"
    )


def _resolution_for(piece: Piece, parts: list[int]) -> int:
    resolution = 48
    seen = set()
    for track in parts:
        for line, token in piece.tokens(track):
            if token not in seen:
                seen.add(token)
                try:
                    values = [symbol.value for symbol in read_token(token) if not symbol.flags & GRACE]
                except InputError as error:
                    raise InputError(error.cause, line) from None
                resolution = lcm(resolution, *(bottom for _, bottom in values))
                if resolution > FINEST_RESOLUTION:
                    raise InputError(
                        f"durations need more than {FINEST_RESOLUTION:,} parts to a crotchet", line
                    )
    return resolution
