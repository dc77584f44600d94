"""The cadences of a Renaissance piece: found, or described where somebody wrote their kinds."""

from typing import TYPE_CHECKING

from humcad.analysis.cadences.renaissance.candidates import Candidate, Polyphony
from humcad.analysis.cadences.renaissance.clausula import Clausula
from humcad.analysis.cadences.renaissance.naming import clausula_of, kind_of
from humcad.score.score import Score

if TYPE_CHECKING:
    from humcad.models.storage import Stored

TASK = "renaissance"


def find_clausulae(
    score: Score, threshold: float | None = None, model: "Stored | None" = None
) -> list[Clausula]:
    """Those whose cantizans is suspended."""
    candidates = {
        c.tick: c for c in Polyphony(score).candidates() if c.cantizans and c.cantizans.is_suspended
    }
    return [clausula_of(score, candidate, None) for candidate in candidates.values()]


def describe_written(score: Score, written: list[tuple[int, str, float | None]]) -> list[Clausula]:
    """The tones and roles that the notes give to (line, kind, probability) labels. The kinds stay."""
    polyphony = Polyphony(score)
    described = []
    for line, kind, probability in written:
        tick = score.times[line]
        if candidate := candidate_for(polyphony, tick, kind):
            described.append(clausula_of(score, candidate, probability)._replace(line=line, type=kind))
        else:
            described.append(Clausula(tick, line, kind, probability, _bass_at(polyphony, tick)))
    return described


def candidate_for(polyphony: Polyphony, tick: int, kind: str) -> Candidate | None:
    """The candidate that a label at this tick most likely means."""

    def fit(candidate: Candidate) -> tuple[bool, bool, int]:
        formulas = [f for f in (candidate.cantizans, candidate.tenorizans, candidate.bassizans) if f]
        suspended = any(formula.is_suspended for formula in formulas)
        return kind_of(candidate) == kind, suspended, sum(formula.complete for formula in formulas)

    return max(polyphony.candidates_at(tick), key=fit, default=None)


def _bass_at(polyphony: Polyphony, tick: int) -> int | None:
    table = polyphony.score.note_table
    rows = [line.note[place] for line in polyphony.lines if (place := line.sounding_at(tick)) is not None]
    return table.fifths[min(rows, key=table.midi.__getitem__)] if rows else None
