"""The cadences of a Renaissance piece: found, or described where somebody wrote their kinds.

NumPy is imported only where the trees run.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from humcad.analysis.cadences.cadences import Cadence, written_cadences
from humcad.analysis.cadences.renaissance.candidates import Candidate, Polyphony
from humcad.analysis.cadences.renaissance.choice import choose
from humcad.analysis.cadences.renaissance.clausula import KIND_NAMES, ROLES, Clausula
from humcad.analysis.cadences.renaissance.naming import clausula_of, kind_of
from humcad.analysis.counterpoint.parts import part_names
from humcad.analysis.counterpoint.style import is_renaissance
from humcad.score.score import Score
from humcad.theory.cadences import TYPES
from humcad.theory.keys import Key

if TYPE_CHECKING:
    from humcad.analysis.cadences.renaissance.trees import ClausulaModel


def find_clausulae(
    score: Score, threshold: float | None = None, model: "ClausulaModel | None" = None
) -> list[Clausula]:
    """From the notes and words alone, by the shipped model unless another is given."""
    polyphony = Polyphony(score)
    candidates = polyphony.candidates()
    if not candidates:
        return []
    from humcad.analysis.cadences.renaissance.trees import load_model, tabulate

    chances = (model or load_model()).probabilities(tabulate(polyphony, candidates)).tolist()
    chosen = choose(polyphony, candidates, chances, threshold)
    return [clausula_of(polyphony, candidates[n], round(chances[n], 2)) for n in chosen]


def has_clausulae(score: Score) -> bool:
    """Whether the piece's cadences are Renaissance ones: by the kinds in `**cadence`, else by its style."""
    kinds = {cadence.type for cadence in written_cadences(score)}
    if kinds - set(TYPES):
        return True
    return kinds <= KIND_NAMES.keys() and is_renaissance(score)


def clausulae_of(score: Score) -> list[Clausula]:
    """Those of the rightmost `**cadence` that holds kinds, else those found."""
    written = [(cadence.line, cadence.type, cadence.probability) for cadence in written_cadences(score)]
    return describe_written(score, written) if written else find_clausulae(score)


def as_cadences(score: Score, clausulae: Sequence[Clausula], key: Key | None = None) -> list[Cadence]:
    """In the form that all styles share. Their key is the piece's, since a cadence's tone makes no key."""
    names = part_names(score) if clausulae else []
    return [
        Cadence(
            *clausula[:4],
            key=key or score.home_key,
            tone=clausula.fifths,
            melody=clausula.melody,
            roles=tuple(names[roles[role].part] if role in roles else None for role in ROLES),
        )
        for clausula in clausulae
        for roles in [clausula.roles]
    ]


def describe_written(score: Score, written: Sequence[tuple[int, str, float | None]]) -> list[Clausula]:
    """The tones and roles that the notes give to (line, kind, probability) labels. The kinds stay.

    Where no voices make a cadence, the tone is that of the bass.
    """
    polyphony = Polyphony(score)
    described = []
    for line, kind, probability in written:
        tick = score.times[line]
        candidate = max(polyphony.candidates_at(tick), key=lambda each: _fit(each, kind), default=None)
        if candidate:
            described.append(clausula_of(polyphony, candidate, probability)._replace(line=line, type=kind))
        else:
            bass, top = polyphony.outer_pitches(tick)
            described.append(Clausula(tick, line, kind, probability, bass, melody=top))
    return described


def _fit(candidate: Candidate, kind: str) -> tuple[bool, bool, int]:
    complete = sum(formula.complete for formula in candidate.formulas)
    return kind_of(candidate) == kind, candidate.has_suspension, complete
