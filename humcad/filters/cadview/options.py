"""The options of `cadview`, which cadview(1) explains."""

from humcad.filters.options import Options, flag, option
from humcad.filters.values import (
    positive,
)

WIDTHS = range(400, 5001)


def _width(text: str) -> int:
    if positive(text) not in WIDTHS:
        raise ValueError(f"{text} is not from {WIDTHS[0]} to {WIDTHS[-1]}")
    return int(text)


class ViewOptions(Options):
    html: bool = flag("write the page even for one piece")
    width: int = option(_width, "N", "in pixels (default 1050)", default=1050)
