"""The options of `trigrams`, which trigrams(1) explains."""

from humcad.filters.options import flag
from humcad.filters.values import (
    KEY,
    PART,
    SpineOptions,
)


class TrigramOptions(SpineOptions):
    pitch: bool = flag("count a repeated pitch once")
    k: int | None = PART
    key: str | None = KEY
