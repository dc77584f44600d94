"""A collection in order of likeness to a song."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from humcad.analysis.catalogue.likeness import LikenessSearch
from humcad.analysis.catalogue.tunes import Tune

_DECIMALS = 9  # so that rounding errors do not order equally alike tunes


class RankedTune(NamedTuple):
    number: int
    likeness: float


def rankings(
    collection: Sequence[Tune], queries: Sequence[Tune], method: str, top: int | None = None
) -> Iterator[list[RankedTune]]:
    """For each query, the `top` most alike tunes by their place in the collection, which settles ties."""
    if not collection:
        yield from ([] for _ in queries)
        return
    search = LikenessSearch([*collection, *queries], method, candidates=len(collection))
    for query in range(len(collection), len(collection) + len(queries)):
        likeness = search.likeness(query).round(_DECIMALS)
        order = (-likeness).argsort(kind="stable")[:top].tolist()
        yield [RankedTune(number, float(likeness[number])) for number in order]
