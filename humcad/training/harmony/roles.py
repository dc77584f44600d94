"""How much each training piece counts, and in whose conventions it is labelled."""

import csv
from typing import NamedTuple

from humcad.analysis.harmony.network import STYLES
from humcad.humdrum.errors import InputError
from humcad.training.folds import piece_id

MOST_WEIGHT = 100


class Role(NamedTuple):
    """Style 0 is the one that prediction uses; the others teach without imposing their conventions."""

    weight: float = 1.0
    style: int = 0


def read_roles(path: str | None) -> dict[str, Role]:
    """By id, from the columns `weight` and `style` of a table of groups, where it has them."""
    if path is None:
        return {}
    roles = {}
    with open(path, encoding="utf-8-sig", errors="replace", newline="") as file:
        for number, row in enumerate(csv.DictReader(file, dialect="excel-tab", restval=""), 2):
            cells = {name.strip().lower(): cell.strip() for name, cell in row.items() if name}
            try:
                role = Role(float(cells.get("weight") or 1), int(cells.get("style") or 0))
            except ValueError:
                role = None
            if not role or not 0 <= role.weight <= MOST_WEIGHT or not 0 <= role.style < STYLES:
                raise InputError(
                    f"{path}:{number}: a weight is 0 to {MOST_WEIGHT}, and a style 0 to {STYLES - 1}"
                )
            roles[piece_id(cells.get("id", ""))] = role
    return roles
