"""The options of `cadence`, which cadence(1) explains."""

from typing import Literal

from humcad.filters.options import flag, option
from humcad.filters.values import (
    KEY,
    LANGUAGE,
    MARK,
    MODEL,
    PART,
    File,
    SpineOptions,
    between,
    one_of,
    positive,
)

MELODIC = ("k", "count", "lang")


class CadenceOptions(SpineOptions):
    k: int | None = PART
    harmonic: bool = flag("find cadence types, even in a single line")
    style: Literal["tonal", "renaissance"] | None = option(
        one_of("tonal", "renaissance"),
        "NAME",
        "tonal or renaissance; by default chosen for each piece",
    )
    threshold: float | None = option(between(0, 1), "P", "keep cadences at least this probable")
    count: int | None = option(positive, "N", "find exactly N phrases in each melody")
    method: Literal["paper"] | None = option(one_of("paper"), "paper", "use the published method")
    phrases: bool = flag("write the phrases into **kern as { }", edits=True)
    lang: str | None = LANGUAGE
    key: str | None = KEY
    model: "File | None" = MODEL
    mark: bool = MARK
    confidence: bool = flag("write the probability, 0 to 1, after each label")

    def check(self) -> None:
        super().check()
        self.exclude("harmonic", *MELODIC)
        self.exclude("style", *MELODIC)
        if self.style == "renaissance":
            self.exclude("style", "method")
        self.exclude("count", "threshold")
        self.exclude("model", "method")
