"""The options of `cadfeat`, which cadfeat(1) explains."""

from collections.abc import Callable, Collection, Sequence

from humcad.analysis.phrases.features import GROUPS, NAMES
from humcad.filters.options import flag, option
from humcad.filters.values import (
    KEY,
    LANGUAGE,
    PART,
    SpineOptions,
)


def _names(kind: str, known: Collection[str]) -> Callable[[str], list[str]]:
    """A reader of names with commas between them."""

    def read(text: str) -> list[str]:
        names = text.lower().replace(",", " ").split()
        for name in names or [text]:
            if name not in known:
                raise ValueError(f"no {kind} {name!r}; choose from {', '.join(known)}")
        return names

    return read


class FeatureOptions(SpineOptions):
    group: Sequence[str] = option(
        _names("group", GROUPS), "NAMES", "only these groups: " + ", ".join(GROUPS), default=(), repeats=True
    )
    feature: Sequence[str] = option(
        _names("feature", NAMES), "NAMES", "only these features, such as range,leap", default=(), repeats=True
    )
    pitch: bool = flag("count a repeated pitch once")
    k: int | None = PART
    key: str | None = KEY
    lang: str | None = LANGUAGE
