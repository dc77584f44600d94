"""How much each training piece counts, and in whose conventions it is labelled."""

from typing import NamedTuple

from humcad.analysis.harmony.network import STYLES
from humcad.evaluation.folds import read_numbers, read_weights


class Role(NamedTuple):
    """Style 0 is the one that prediction uses; the others teach without imposing their conventions."""

    weight: float = 1.0
    style: int = 0


def read_roles(path: str | None) -> dict[str, Role]:
    """By id, from the columns `weight` and `style` of a table of groups, where it has them."""
    weights, styles = read_weights(path), read_numbers(path, "style", STYLES - 1)
    return {name: Role(weights.get(name, 1), int(styles.get(name, 0))) for name in weights | styles}
