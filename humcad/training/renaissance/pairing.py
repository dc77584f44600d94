"""An analyst's Renaissance cadence, and which found one it means.

A label gives a stretch of time and a tone. Cadences and labels are paired one to one: a pair has the same
tone, and the cadence arrives within the stretch. In a table of verse lines the stretch runs from two bars
before the line's last to one after; for a `**cadence` token it is the token's moment, give or take a pulse.
"""

from collections.abc import Sequence
from typing import NamedTuple

from humcad.analysis.cadences.renaissance.clausula import AUTHENTIC, CLAUSULA_VERA, EVADED, Clausula

# A table of lines calls all three authentic.
AUTHENTIC_KINDS = (AUTHENTIC, CLAUSULA_VERA, EVADED)


class CadenceLabel(NamedTuple):
    """A cadence from tick `start` to before `stop`, most likely between the ticks of `likeliest`.

    name    the kind as the analyst calls it; empty where a line ends and nothing is said of its cadence
    kinds   the kinds of humcad that agree with that name
    cantizans, tenorizans  their parts, where known
    """

    start: int
    stop: int
    likeliest: range
    name: str = ""
    kinds: tuple[str, ...] = ()
    fifths: int | None = None
    cantizans: int | None = None
    tenorizans: int | None = None

    def admits(self, cadence: Clausula) -> bool:
        return self.start <= cadence.tick < self.stop and cadence.fifths == self.fifths


def pair(found: Sequence[Clausula], labels: Sequence[CadenceLabel]) -> dict[int, CadenceLabel]:
    """The label of each found cadence that has one. The earliest first gives the most pairs."""
    pairs: dict[int, CadenceLabel] = {}
    for label in sorted((label for label in labels if label.name), key=lambda label: label.stop):
        free = (n for n, cadence in enumerate(found) if n not in pairs and label.admits(cadence))
        if (first := next(free, None)) is not None:
            pairs[first] = label
    return pairs
