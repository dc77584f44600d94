"""What a texture analysis gives and takes: labelled stretches of time, and the settings that shape them."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping
from types import MappingProxyType
from typing import NamedTuple

from humcad.humdrum.piece import DATA
from humcad.score.score import Score

MONOPHONIC = "monophonic"
HOMOPHONIC = "homophonic"
ACCOMPANIED = "melody-with-accompaniment"
POLYPHONIC = "polyphonic"  # independent voices, sung
CONTRAPUNTAL = "contrapuntal"  # independent voices, played
LABELS = (MONOPHONIC, HOMOPHONIC, ACCOMPANIED, POLYPHONIC, CONTRAPUNTAL)
UNLABELLED = "none"


class Stretch(NamedTuple):
    """Ticks `start` to `end` (exclusive). `confidence` is None where a spine gives the label without one."""

    start: int
    end: int
    label: str
    confidence: float | None


class Settings(NamedTuple):
    """`window` and `hop` are in crotchets, and `thresholds` by label. The method fills in the rest."""

    window: float | None = None
    hop: float | None = None
    thresholds: Mapping[str, float] = MappingProxyType({})


def data_lines(score: Score) -> dict[int, int]:
    """The last data line at each tick, in order of time: the one after any grace notes."""
    times = score.times
    return {times[n]: n for n, kind in enumerate(score.piece.kinds) if kind == DATA and times[n] < score.end}


def join(score: Score, frames: Iterable[tuple[int, str, float]]) -> list[Stretch]:
    """Stretches that cover the piece, from (start, label, confidence) frames in order.

    Each starts on a data line, so that a spine can hold it. Its confidence is the mean over its time.
    """
    ticks = [*data_lines(score), score.end]
    placed = {ticks[bisect_left(ticks, start)]: (label, confidence) for start, label, confidence in frames}
    placed.pop(score.end, None)
    runs: list[tuple[int, int, str, float]] = []
    start = 0
    for (label, confidence), end in zip(placed.values(), [*list(placed)[1:], score.end], strict=False):
        mass = confidence * (end - start)
        if runs and runs[-1][2] == label:
            runs[-1] = (runs[-1][0], end, label, runs[-1][3] + mass)
        else:
            runs.append((start, end, label, mass))
        start = end
    return [Stretch(start, end, label, round(mass / (end - start), 2)) for start, end, label, mass in runs]
