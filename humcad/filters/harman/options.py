"""The options of `harman`, which harman(1) explains."""

from typing import Literal

from humcad.filters.errors import UsageError
from humcad.filters.options import flag, option
from humcad.filters.values import (
    KEY,
    MODEL,
    File,
    SpineOptions,
    one_of,
)


class HarmonyOptions(SpineOptions):
    method: Literal["learned", "paper"] | None = option(
        one_of("learned", "paper"), "NAME", "learned (the default), or paper: templates in one key"
    )
    model: "File | None" = MODEL
    key: str | None = KEY
    six_fours: bool = flag("write every cadential 6/4 as Ic, never as V")
    confidence: bool = flag("write a confidence, 0 to 1, after each numeral")

    def check(self) -> None:
        super().check()
        if self.method == "paper" and self.given("model", "six_fours", "confidence"):
            raise UsageError("--method paper uses no model, and has no --six-fours or --confidence")
