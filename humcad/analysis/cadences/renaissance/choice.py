"""Which candidates are cadences, given their probabilities."""

from bisect import bisect_left, insort
from collections.abc import Sequence

from humcad.analysis.cadences.renaissance.candidates import Candidate, Polyphony
from humcad.analysis.cadences.renaissance.clausula import PHRYGIAN
from humcad.analysis.cadences.renaissance.naming import kind_of

THRESHOLD = 0.3
_PHRYGIAN_THRESHOLD = 0.15  # they are rare, and often lead straight on, so few look certain
_LEAST_PULSES_APART = 4


def choose(
    polyphony: Polyphony,
    candidates: Sequence[Candidate],
    chances: Sequence[float],
    threshold: float | None = None,
) -> list[int]:
    """The likeliest of each neighbourhood, in order. By default each section has one at its close, too."""
    likely = [n for n, chance in enumerate(chances) if round(chance, 2) >= _least(candidates[n], threshold)]
    closing = _closing(polyphony, candidates, chances) if threshold is None else []
    gap = _LEAST_PULSES_APART * polyphony.pulse
    chosen, ticks = set(closing), sorted(candidates[n].tick for n in closing)
    for n in sorted(likely, key=lambda n: -chances[n]):
        tick = candidates[n].tick
        place = bisect_left(ticks, tick)
        if all(abs(tick - other) >= gap for other in ticks[max(place - 1, 0) : place + 1]):
            insort(ticks, tick)
            chosen.add(n)
    return sorted(chosen)


def _least(candidate: Candidate, threshold: float | None) -> float:
    if threshold is not None:
        return threshold
    return _PHRYGIAN_THRESHOLD if kind_of(candidate) == PHRYGIAN else THRESHOLD


def _closing(polyphony: Polyphony, candidates: Sequence[Candidate], chances: Sequence[float]) -> list[int]:
    """For each close, the likeliest candidate that brings in its bass, else any note of its chord."""
    ticks = [candidate.tick for candidate in candidates]
    closing = []
    for close in polyphony.closes:
        for start in (close.start, close.first):
            near = range(bisect_left(ticks, start), bisect_left(ticks, close.end))
            if fitting := [n for n in near if close.fits(candidates[n])]:
                closing.append(max(fitting, key=chances.__getitem__))
                break
    return closing
