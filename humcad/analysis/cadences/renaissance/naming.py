"""The kind, tone and roles of a candidate."""

from humcad.analysis.cadences.renaissance.candidates import Candidate, Formula, Polyphony
from humcad.analysis.cadences.renaissance.clausula import (
    AUTHENTIC,
    CLAUSULA_VERA,
    EVADED,
    PHRYGIAN,
    PLAGAL,
    Clausula,
    Role,
)
from humcad.score.score import Score


def kind_of(candidate: Candidate) -> str:
    """A cadence is evaded unless the cantizans arrives with the bassizans or, lacking one, the tenorizans."""
    cantizans, tenorizans, bassizans = candidate.cantizans, candidate.tenorizans, candidate.bassizans
    if candidate.plagal:
        return PLAGAL
    if cantizans and not cantizans.complete:
        return EVADED
    if candidate.is_phrygian:
        return PHRYGIAN
    if bassizans and bassizans.complete:
        return AUTHENTIC
    deceives = bassizans is not None and bassizans.motion.goal is not None
    return CLAUSULA_VERA if tenorizans and tenorizans.complete and not deceives else EVADED


def tone_of(score: Score, candidate: Candidate) -> int:
    """On the line of fifths, as a voice that arrives spells it."""
    places = [(f.motion.line, place) for f in candidate.formulas for place in (f.motion.goal, f.first)]
    rows = (line.note[n] for line, n in places if n is not None and line.step[n] % 7 == candidate.letter)
    return score.note_table.fifths[next(rows)]


def clausula_of(polyphony: Polyphony, candidate: Candidate, probability: float | None) -> Clausula:
    score = polyphony.score
    kind = kind_of(candidate)
    formulas = (
        candidate.cantizans,
        candidate.tenorizans,
        None if kind == CLAUSULA_VERA else candidate.bassizans,
    )
    cantizans, tenorizans, bassizans = (formula and _role(formula) for formula in formulas)
    arrivals = [m.line.note[m.goal] for m in candidate.motions if m.goal is not None and m.goal != m.last]
    return Clausula(
        candidate.tick,
        score.note_table.line[arrivals[0]],
        kind,
        probability,
        tone_of(score, candidate),
        cantizans,
        tenorizans,
        bassizans,
        candidate.cantizans is not None and is_landini(candidate.cantizans),
        polyphony.outer_pitches(candidate.tick)[1],
    )


def is_landini(cantizans: Formula) -> bool:
    return cantizans.complete and cantizans.motion.steps == 2


def _role(formula: Formula) -> Role:
    motion = formula.motion
    last = motion.last if motion.goal is None else motion.goal
    return Role(motion.line.part, tuple(motion.line.note[formula.first : last + 1]))
