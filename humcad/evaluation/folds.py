"""Folds that keep the variants of one tune, or the copies of one work, together."""

from typing import TYPE_CHECKING
from zlib import crc32

if TYPE_CHECKING:
    from humcad.training.groups import GroupTable

FOLDS = 10


def fold_of(name: str, groups: "GroupTable", folds: int = FOLDS) -> int:
    """From 1. It depends on the group alone, so a piece has the same fold among any other files."""
    return crc32(groups.family(name).encode("utf-8", "replace")) % folds + 1
