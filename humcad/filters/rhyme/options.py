"""The options of `rhyme`, which rhyme(1) explains."""

from typing import Literal

from humcad.analysis.lyrics.rhymes import NEAR, PAPER
from humcad.filters.errors import UsageError
from humcad.filters.options import flag, option
from humcad.filters.values import (
    LANGUAGE,
    MODEL,
    PART,
    File,
    SpineOptions,
    one_of,
)


class RhymeOptions(SpineOptions):
    scheme: bool = flag("add **scheme instead: a letter for every line")
    phonemes: bool = flag("also add **IPA: each syllable's sounds")
    stress: bool = flag("also add **stress: 1 on a word's main stress, else 0")
    method: Literal["near", "paper"] = option(
        one_of(NEAR, PAPER), "NAME", "near (the default), or paper for exact rhyme only", default=NEAR
    )
    lang: str | None = LANGUAGE
    k: int | None = PART
    model: "File | None" = MODEL

    def check(self) -> None:
        super().check()
        if self.given("model") and not self.scheme:
            raise UsageError("--model finds the lines for --scheme; plain rhyme reads no lines")
