"""A Renaissance cadence: its kind, its tone, and the voices that make it."""

from typing import NamedTuple

from humcad.theory.cadences import CADENCE_NAMES, RENAISSANCE_TYPES
from humcad.theory.pitch import pitch_class_name

TASK = "renaissance"  # of its model files
AUTHENTIC, CLAUSULA_VERA, PHRYGIAN, PLAGAL, EVADED = "AC", "CV", "PHR", "PC", "EC"
KIND_NAMES = {kind: CADENCE_NAMES[kind] for kind in RENAISSANCE_TYPES}
ROLES = ("cantizans", "tenorizans", "bassizans")


class Role(NamedTuple):
    """A part, and the notes of its formula as rows of the note table: from any suspension to the goal."""

    part: int
    notes: tuple[int, ...]


class Clausula(NamedTuple):
    """A cadence of one of KIND_NAMES, which arrives at `tick`, on `line`.

    fifths       its tone on the line of fifths; None for a written one where nothing sounds
    melody       the highest pitch at the arrival, likewise
    landini      whether the cantizans drops to the sixth degree before it rises to the goal
    probability  None for a written one that has none
    """

    tick: int
    line: int
    type: str
    probability: float | None
    fifths: int | None
    cantizans: Role | None = None
    tenorizans: Role | None = None
    bassizans: Role | None = None
    landini: bool = False
    melody: int | None = None

    @property
    def tone(self) -> str | None:
        """As `G` or `B-`."""
        return None if self.fifths is None else pitch_class_name(self.fifths)

    @property
    def roles(self) -> dict[str, Role]:
        voices = (self.cantizans, self.tenorizans, self.bassizans)
        return {name: role for name, role in zip(ROLES, voices, strict=True) if role}
