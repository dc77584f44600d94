"""What it means to name several parts: "flute and oboe in octaves", "a rest in both hands"."""

from humcad.query.parsing.terms import Terms
from humcad.query.tree import (
    AllMusic,
    AnyOf,
    Between,
    CadencePattern,
    ChordPattern,
    Conditions,
    Device,
    Either,
    Hand,
    Harmony,
    Interval,
    Motion,
    Part,
    Pattern,
    TexturePattern,
    Together,
    Within,
)


def in_parts(pattern: Pattern, terms: Terms) -> tuple[Pattern, Conditions]:
    """The pattern and its places. Two parts lie on either side of an interval, and "both" play at once."""
    joint = next((term.joint for term in terms.left if term.slot == "place"), "")
    places = terms.take_all("place")
    pairs = (
        isinstance(pattern, Motion)
        or (isinstance(pattern, Interval) and not pattern.melodic)
        or (isinstance(pattern, Device) and pattern.name == "voice crossing")
    )
    if pairs and len(places) == 2 and all(isinstance(place, Part) for place in places):
        return pattern, (Between(*places),)
    parts = _several(places[0], joint) if places else ()
    if not parts:
        return pattern, places
    apart = tuple(Within(pattern, (part,)) for part in parts)
    spread = isinstance(pattern, ChordPattern | Harmony | CadencePattern | TexturePattern | AllMusic)
    if joint == "or":
        return Either(apart) if pairs or isinstance(pattern, ChordPattern) else pattern, places
    if pairs and len(parts) == 2:
        return pattern, (Between(*parts), *places[1:])
    return Together(apart) if joint == "both" and not spread else pattern, places


def _several(place: object, joint: str) -> Conditions:
    if isinstance(place, Part) and joint == "both" and place.instrument and not place.number:
        desks = () if place.instrument == "outer" else (1, 2)
        return tuple(place._replace(text=f"{place.text} {number}", number=number) for number in desks)
    is_list = isinstance(place, AnyOf) and all(isinstance(each, Part | Hand) for each in place.options)
    return place.options if isinstance(place, AnyOf) and is_list else ()
