"""Agreement with an analyst's Renaissance cadences, paired one to one by tone and place."""

from collections import Counter
from collections.abc import Sequence

from humcad.analysis.cadences.renaissance.clausula import Clausula
from humcad.training.renaissance.pairing import CadenceLabel, pair

ANY_KIND = "any"


def count_agreement(found: Sequence[Clausula], labels: Sequence[CadenceLabel]) -> Counter[tuple[str, str]]:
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
