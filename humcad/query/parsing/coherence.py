"""Readings that can match nothing in any score. They come from a misreading, so they are no answer."""

from humcad.query import tree

# These names take in other parts, or say which staff is meant.
_GROUPS = frozenset(
    ("strings", "woodwind", "brass", "accompaniment", "voice", "solo", "any", "continuo", "keyboard")
)
_PLACINGS = ("top", "bottom", "inner", "outer", "treble", "bass")


def incoherence(pattern: tree.Pattern) -> str | None:
    """Why a pattern makes no sense, if it makes none."""
    parts = {
        (each.instrument, each.number): each.text
        for each in tree.conditions_of(pattern)
        if isinstance(each, tree.Part) and each.instrument and each.instrument not in _GROUPS
        if not each.instrument.startswith(_PLACINGS)
    }
    if len(parts) > 1:
        one, other, *_ = parts.values()
        return f'nothing is in both "{one}" and "{other}"; say how the two belong together'
    return None
