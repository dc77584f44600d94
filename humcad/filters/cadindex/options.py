"""The options of `cadindex`, which cadindex(1) explains."""

from typing import Literal

from humcad.filters.errors import UsageError
from humcad.filters.options import Options, flag, option
from humcad.filters.values import (
    LANGUAGE,
    MODEL,
    PART,
    File,
    one_of,
    positive,
)


class IndexOptions(Options):
    """Each front adds `like`: a file for the command, and pieces in Python."""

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
        if self.given("method", "top") and not self.ranks:
            raise UsageError("--method and --top go with --like")
