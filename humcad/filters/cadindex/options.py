"""The options of `cadindex`, which cadindex(1) explains."""

from typing import Literal

from humcad.filters.cadindex.catalogue_options import CatalogueOptions
from humcad.filters.errors import UsageError
from humcad.filters.options import flag, option
from humcad.filters.values import (
    LANGUAGE,
    MODEL,
    PART,
    File,
    between,
    input_file,
    one_of,
    positive,
)

TIGHTNESS = option(between(0, 1), "P", "0 for loose families, 1 for copies only (default 0.5)")
TUNE_ONLY = flag("find families without regard to the words")


class IndexOptions(CatalogueOptions):
    """Each front adds `like`: a file for the command, and pieces in Python."""

    families: bool = flag("sort the songs into tune families")
    tightness: float | None = TIGHTNESS
    known: "File | None" = option(input_file, "TABLE", "keep these families, and propose one for other songs")
    tune_only: bool = TUNE_ONLY
    align: bool = flag("pair each song's notes with those of the first")
    others: bool = flag("leave each song out of its own ranking")
    top: int | None = option(positive, "N", "keep the N most alike")
    method: Literal["alignment", "cadences", "ngrams"] = option(
        one_of("alignment", "cadences", "ngrams"),
        "NAME",
        "alignment (default), cadences or ngrams",
        default="alignment",
    )
    detect: bool = flag("find the phrases, even where { } or **cadence has them")
    k: int | None = PART
    lang: str | None = LANGUAGE
    model: "File | None" = MODEL

    @property
    def ranks(self) -> bool:
        return bool(self.given("like"))

    def check(self) -> None:
        super().check()
        self.exclude("lines", "like", "families", "align")
        self.exclude("families", "like", "align")
        self.exclude("align", "field")
        if (given := self.given("method", "top", "others")) and not self.ranks:
            raise UsageError(f"{given[0]} goes with --like")
        if (given := self.given("tightness", "known", "tune_only")) and not self.families:
            raise UsageError(f"{given[0]} goes with --families")
