"""The options of `texture`, which texture(1) explains."""

from typing import Literal

from humcad.filters.options import flag, option
from humcad.filters.values import (
    SpineOptions,
    between,
    one_of,
)

_CROTCHETS = between(1 / 16, 256)
_THRESHOLD = option(between(0, 1), "X", "this label's threshold, 0 to 1; higher is stricter")


class TextureOptions(SpineOptions):
    method: Literal["motion", "paper"] = option(
        one_of("motion", "paper"), "NAME", "motion (default) or paper", default="motion"
    )
    confidence: bool = flag("write a confidence, 0 to 1, after each label")
    window: float | None = option(_CROTCHETS, "N", "crotchets of context (4 beats; paper: 4)")
    hop: float | None = option(_CROTCHETS, "N", "crotchets between possible edges (a beat; paper: 1)")
    monophonic: float | None = _THRESHOLD
    homophonic: float | None = _THRESHOLD
    accompanied: float | None = _THRESHOLD
