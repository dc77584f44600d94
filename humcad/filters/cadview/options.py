"""The options of `cadview`, which cadview(1) explains."""

import re

from humcad.filters.options import Options, flag, option
from humcad.filters.values import File, between, input_file, one_of, positive

WIDTHS = range(400, 5001)


def _width(text: str) -> int:
    if positive(text) not in WIDTHS:
        raise ValueError(f"{text} is not from {WIDTHS[0]} to {WIDTHS[-1]}")
    return int(text)


def bar_range(text: str) -> tuple[int, int | None]:
    """
    >>> bar_range("17-32"), bar_range("5"), bar_range("9-")
    ((17, 32), (5, 5), (9, None))
    """
    match = re.fullmatch(r" *([0-9]{1,9}) *(?:([-–]) *([0-9]{0,9}))? *", text)
    if not match:
        raise ValueError(f"{text!r} is not a range of bars such as 17-32")
    first = int(match[1])
    last = int(match[3]) if match[3] else None if match[2] else first
    if last is not None and last < first:
        raise ValueError(f"{text} ends before it starts")
    return first, last


def _bars(text: str) -> str:
    bar_range(text)
    return text


class ViewOptions(Options):
    html: bool = flag("write the page even for one piece")
    width: int = option(_width, "N", "in pixels (default 1050)", default=1050)
    bars: str | int | None = option(_bars, "A-B", "draw only these bars, as in 17-32")
    inversions: str = option(
        one_of("figures", "letters"), "HOW", "figures (the default) or letters", default="figures"
    )
    doubt: float | None = option(
        between(0, 1), "P", "a label less likely than this is doubtful (default 0.7)"
    )
    read_only: bool = flag("a page to publish: without the Humdrum, and so without corrections")
    known: "File | None" = option(input_file, "TABLE", "keep these tune families")
    compare: bool = flag("set the tunes under each other, aligned with the first")

    def check(self) -> None:
        self.exclude("compare", "html", "bars", "inversions", "doubt", "read_only", "known")

    @property
    def asks_for_page(self) -> bool:
        return self.html or self.read_only or self.known is not None
