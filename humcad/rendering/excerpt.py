"""Some bars of a piece as a piece of their own, with the clefs, keys and labels that are in force there."""

import re
from bisect import bisect_left
from itertools import groupby
from math import gcd

from humcad.humdrum.errors import InputError
from humcad.humdrum.paths import Layout
from humcad.humdrum.piece import DATA, GLOBAL
from humcad.score.score import Score
from humcad.score.tokens import REST
from humcad.theory.pitch import kern_pitch

# The kinds of interpretation that hold until the next of their kind.
_LASTING = re.compile(
    r"\*(?:(?P<clef>clef)|(?P<signature>k\[)|(?P<key>[A-Ga-g?][-#n]*:)|(?P<meter>M[^M])|(?P<sign>met\()"
    r"|(?P<staff>staff)|(?P<part>part)|(?P<name>I\")|(?P<abbreviation>I')|(?P<transposition>ITr)"
    r"|(?P<code>I[a-z])|(?P<octave>X?(?:8|15)[vbm]a)|(?P<query>query:)|(?P<matched>matched:))"
)
_LASTING_LABELS = ("harm", "texture", "cdata-harm", "cdata-texture")


def excerpt(score: Score, first: int, last: int | None) -> Score:
    """Bars `first` to `last`, by their written numbers; where numbers recur, the first such passage."""
    piece = score.piece
    start, stop = _lines_of_bars(score, first, last)
    layouts = {line: block.layout for block in piece.blocks for line in range(*block[:2])}
    rows = {line: list(piece.rows[line]) for line in range(start, stop)}
    opening = next((line for line in rows if piece.kinds[line] == DATA), start)
    _restate(score, opening, layouts[opening], rows[opening])
    records = _heading(score, start, layouts[start])
    for line, row in rows.items():
        if line < opening and piece.kinds[line] == "*":
            records.append("\t".join("*" if _LASTING.match(token) else token for token in row))
        elif piece.kinds[line] != GLOBAL:
            records.append("\t".join(row))
        elif piece.lines[line].startswith("!!"):
            records.append(piece.lines[line])
    if stop in layouts:
        records.append("\t".join(["*-"] * len(layouts[stop])))
    elsewhere = (piece.lines[n] for n in range(len(piece.lines)) if n not in rows and not piece.rows[n])
    # The tempo is printed only over the first bar.
    references = [
        line
        for line in elsewhere
        if line.startswith("!!!") and not (line.startswith("!!!OMD") and score.times[start])
    ]
    return Score.from_text("".join(record + "\n" for record in references + records))


def _lines_of_bars(score: Score, first: int, last: int | None) -> tuple[int, int]:
    """From the opening barline, up to and with the closing one."""
    piece = score.piece
    runs = groupby(score.bars, lambda bar: first <= bar.number and (last is None or bar.number <= last))
    bars = next((list(run) for inside, run in runs if inside), None)
    if not bars:
        numbers = [bar.number for bar in score.bars]
        cause = f"--bars, but the piece has only bars {min(numbers)} to {max(numbers)}"
        raise InputError(cause, piece.blocks[0].start)
    start = max(bars[0].line or bisect_left(score.times, bars[0].start), piece.blocks[0].start + 1)
    if not bars[0].start:
        start = piece.blocks[0].start + 1
    end = piece.blocks[-1].stop
    later = range(bisect_left(score.times, bars[-1].end), end) if bars[-1].end < score.end else ()
    closing = next((line for line in later if piece.kinds[line] in ("=", DATA)), end)
    return start, closing + (closing < end and piece.kinds[closing] == "=")


def _heading(score: Score, start: int, layout: Layout) -> list[str]:
    """The names and the lasting interpretations, then the splits that lead to this layout."""
    piece = score.piece
    runs = [(track, len(list(run))) for track, run in groupby(strand.track for strand in layout)]
    tracks = [track for track, _ in runs]
    states = [_in_force(score, track, start) for track in tracks]
    rows = [["**" + piece.names[track] for track in tracks]]
    rows += [
        [state.get(kind, "*") for state in states]
        for kind in _LASTING.groupindex
        if any(kind in state for state in states)
    ]
    for width in range(1, max(count for _, count in runs)):
        rows.append(
            [
                token
                for _, count in runs
                for token in (["*"] * (width - 1) + ["*^"] if count > width else ["*"] * count)
            ]
        )
    return ["\t".join(row) for row in rows]


def _in_force(score: Score, track: int, start: int) -> dict[str | None, str]:
    """The lasting interpretations at the first note from that line on."""
    state: dict[str | None, str] = {}
    times: dict[str | None, int] = {}
    for line, token in score.piece.tokens(track, "*"):
        kind = _LASTING.match(token)
        if kind and (score.times[line] <= score.times[start] or kind["matched"]):
            state[kind.lastgroup], times[kind.lastgroup] = token, score.times[line]
    if times.get("sign", 0) < times.get("meter", 0):
        state.pop("sign", None)
    if state.get("octave", "").startswith("*X"):
        del state["octave"]
    return state


def _restate(score: Score, line: int, layout: Layout, row: list[str]) -> None:
    """Fill the first record's null tokens with the notes that are held and the labels that still apply."""
    events, time = score.events, score.times[line]
    held: dict[tuple[int, int], list[str]] = {}
    for event in range(bisect_left(events.line, line)):
        if (left := events.onset[event] + events.duration[event] - time) > 0:
            common = gcd(4 * score.resolution, left)
            value = f"{4 * score.resolution // common}%{left // common}".removesuffix("%1")
            silent = events.flags[event] & REST or not events.midi[event]
            sound = "r" if silent else kern_pitch(events.step[event], events.alter[event]) + "]"
            held.setdefault((score.parts[events.part[event]], events.layer[event]), []).append(value + sound)
    for column, strand in enumerate(layout):
        if row[column] != ".":
            continue
        if score.piece.names[strand.track] in _LASTING_LABELS:
            earlier = [token for own, token in score.piece.tokens(strand.track) if own < line]
            row[column] = earlier[-1] if earlier else "."
        else:
            row[column] = " ".join(held.get(strand, "."))
