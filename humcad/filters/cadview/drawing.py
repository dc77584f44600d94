"""One piece, engraved as the options of `cadview` ask."""

from typing import NamedTuple

from humcad.filters.cadview.options import ViewOptions, bar_range
from humcad.filters.sources import Entry
from humcad.rendering.annotations import DOUBT, Annotations, Style, read_annotations
from humcad.rendering.engraver import Engraver
from humcad.rendering.excerpt import excerpt
from humcad.rendering.picture import Layout, lay_out
from humcad.score.score import Score


class Drawing(NamedTuple):
    """`score` is what was drawn: the `whole` piece, or with --bars the excerpt."""

    whole: Score
    score: Score
    notes: Annotations
    layouts: list[Layout]


class Drawer:
    def __init__(self, options: ViewOptions) -> None:
        self.bars = None if options.bars is None else bar_range(str(options.bars))
        self.style = Style(options.inversions == "figures", DOUBT if options.doubt is None else options.doubt)

    def draw(self, whole: Score, engraver: Engraver, widths: list[int]) -> Drawing:
        score = excerpt(whole, *self.bars) if self.bars else whole
        notes = read_annotations(score, self.style)
        return Drawing(whole, score, notes, lay_out(score, notes, engraver, widths))


def has_only_comments(entry: Entry) -> bool:
    lines = entry.chunk.text.lstrip("\ufeff").splitlines()
    return not entry.converted and all(line.startswith("!!") or not line.strip() for line in lines)
