"""Agreement with an analyst's Renaissance cadences.

A label gives a stretch of time and a tone. Cadences and labels are paired one to one: a pair has the same
tone, and the cadence arrives within the stretch. In a table of verse lines the stretch runs from two bars
before the line's last to one after; for a `**cadence` token it is the token's moment, give or take a pulse.
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from humcad.analysis.cadences.renaissance.clausula import AUTHENTIC, CLAUSULA_VERA, EVADED, Clausula

ANY_KIND = "any"
# A table of lines calls all three authentic.
AUTHENTIC_KINDS = (AUTHENTIC, CLAUSULA_VERA, EVADED)


class Label(NamedTuple):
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


def pair(found: Sequence[Clausula], labels: Sequence[Label]) -> dict[int, Label]:
    """The label of each found cadence that has one. The earliest first gives the most pairs."""
    pairs: dict[int, Label] = {}
    for label in sorted((label for label in labels if label.name), key=lambda label: label.stop):
        free = (n for n, cadence in enumerate(found) if n not in pairs and label.admits(cadence))
        if (first := next(free, None)) is not None:
            pairs[first] = label
    return pairs


def count_agreement(found: Sequence[Clausula], labels: Sequence[Label]) -> Counter[tuple[str, str]]:
    """By the label's name and for ANY_KIND: labelled, matched, of the same kind, and so on."""
    counts: Counter[tuple[str, str]] = Counter({(ANY_KIND, "found"): len(found)})
    counts.update((name, "labelled") for label in labels if label.name for name in (label.name, ANY_KIND))
    for n, label in pair(found, labels).items():
        roles = {role: voice.part for role, voice in found[n].roles.items()}
        for name in (label.name, ANY_KIND):
            counts[name, "matched"] += 1
            counts[name, "kind"] += found[n].type in label.kinds
            for role, part in (("cantizans", label.cantizans), ("tenorizans", label.tenorizans)):
                counts[name, f"named {role}"] += part is not None
                counts[name, role] += part is not None and roles.get(role) == part
    return counts
