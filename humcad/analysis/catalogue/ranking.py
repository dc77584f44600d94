"""A collection in order of likeness to a song."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from humcad.analysis.catalogue.likeness import LikenessSearch
from humcad.analysis.catalogue.tunes import Tune

_DECIMALS = 9  # so that rounding errors do not order equally alike tunes


class RankedTune(NamedTuple):
    number: int
    likeness: float


def rankings(
    collection: Sequence[Tune],
    queries: Sequence[Tune],
    method: str,
    top: int | None = None,
    left_out: Sequence[Sequence[int]] = (),
) -> Iterator[list[RankedTune]]:
    """For each query, the `top` most alike tunes by their place in the collection, which settles ties.

    `left_out` has, for each query, the places that its ranking passes over.
    """
    if not collection:
        yield from ([] for _ in queries)
        return
    search = LikenessSearch([*collection, *queries], method, candidates=len(collection))
    copies = defaultdict(list)
    for number, tune in enumerate(collection):
        copies[tune.identity].append(number)
    for query, tune in enumerate(queries):
        likeness = search.likeness(len(collection) + query).round(_DECIMALS)
        likeness[copies[tune.identity]] = 1
        order = (-likeness).argsort(kind="stable")
        kept = order[~np.isin(order, left_out[query])] if left_out else order
        yield [RankedTune(number, float(likeness[number])) for number in kept[:top].tolist()]
