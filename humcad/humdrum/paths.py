"""Spine paths: which spine stands in which column after a split, join, exchange, addition or end."""

from functools import lru_cache
from itertools import count
from typing import NamedTuple

from humcad.humdrum import limits
from humcad.humdrum.errors import InputError

PATH_TOKENS = frozenset(("*^", "*v", "*x", "*+", "*-"))


class Strand(NamedTuple):
    """One column's identity. A split keeps the layer on the left, and a join keeps the left strand."""

    track: int
    layer: int


Layout = tuple[Strand, ...]


@lru_cache(maxsize=1024)
def columns_of(layout: Layout, track: int) -> tuple[int, ...]:
    return tuple(column for column, strand in enumerate(layout) if strand.track == track)


def follow_paths(
    layout: Layout, row: list[str], names: list[str], line: int
) -> tuple[Layout, list[int | None]]:
    """The layout after a path record, and the column that each new column comes from.

    A spine opened by `*+` comes from None, and is appended to `names` without a name yet.
    """
    if row.count("*-") == len(row):
        return (), []
    origins = list(range(len(row)))
    exchanged = [column for column in origins if row[column] == "*x"]
    if len(exchanged) % 2:
        raise InputError("*x has no partner", line)
    for left, right in zip(exchanged[::2], exchanged[1::2], strict=True):
        origins[left], origins[right] = right, left

    strands: list[Strand] = []
    sources: list[int | None] = []
    taken = set(layout)
    for column, token in enumerate(row):
        strand = layout[origins[column]]
        if token == "*-":
            continue
        if token == "*v":
            if column and row[column - 1] == "*v":
                left_name, name = names[strands[-1].track], names[strand.track]
                if left_name != name:
                    raise InputError(f"*v joins **{left_name} with **{name}", line)
                continue
            if row[column + 1 : column + 2] != ["*v"]:
                raise InputError("*v has no neighbour to join", line)
        strands.append(strand)
        sources.append(origins[column])
        if token == "*^":
            layer = next(n for n in count() if Strand(strand.track, n) not in taken)
            strands.append(Strand(strand.track, layer))
            taken.add(strands[-1])
            sources.append(column)
        elif token == "*+":
            strands.append(Strand(len(names), 0))
            names.append("")
            sources.append(None)
    check_width(max(len(strands), len(names)), line)
    return tuple(strands), sources


def check_width(spines: int, line: int | None = None) -> None:
    if spines > limits.SPINES:
        raise InputError(f"more than {limits.SPINES:,} spines", line)
