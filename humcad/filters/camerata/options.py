"""The options of `camerata`, which camerata(1) explains."""

from humcad.filters.options import flag, operand
from humcad.filters.values import (
    MARK,
    PART,
    SpineOptions,
)


class QueryOptions(SpineOptions):
    query: str = operand("such as 'two quavers then a minim G' or 'half cadence'", kw_only=False)
    count: bool = flag("write each piece's name and number of matches", short="-c")
    k: int | None = PART
    mark: bool = MARK
