"""What it means to name several parts: "flute and oboe in octaves", "a rest in both hands"."""

from humcad.query import tree
from humcad.query.parsing.rules import Mismatch
from humcad.query.parsing.terms import Where, conditions
from humcad.query.tree import AnyOf, Between, Conditions, Either, Hand, Part, Pattern, Together, Within

# These take the notes of all the parts named as one whole.
_SPREAD = tree.ChordPattern | tree.Harmony | tree.CadencePattern | tree.TexturePattern
ANY_PART = Part("any part", "any")
_KEYBOARDS = ("piano", "harpsichord", "organ", "keyboard")


def in_parts(pattern: Pattern, places: list[Where], together: bool) -> tuple[Pattern, Conditions]:
    """The pattern and its places. Two parts lie on either side of an interval, and "both" play at once."""
    named = conditions(places)
    if not places:
        return pattern, ()
    if all(map(_is_the_melody, named)):
        pattern = tree.rewritten(pattern, tree.as_melodic)  # though its staff has chords too
    if _relates_two_voices(pattern):
        return _between(pattern, places)
    if len(named) > 1 and sum(isinstance(place, Part | Hand) for place in named) > 1:
        return _two_parts(pattern, places)
    parts, joint = _several(places[0], together), places[0].joint
    apart = tuple(Within(pattern, (part,)) for part in parts)
    if parts and joint == "or" and isinstance(pattern, tree.ChordPattern):
        return Either(apart), named
    if parts and isinstance(pattern, tree.Ranked | tree.Fact) and joint != "or":
        return Either(apart), named
    at_once = parts and (joint == "both" or together) and not isinstance(pattern, _SPREAD)
    return Together(apart) if at_once else pattern, named


def names_several(places: list[Where]) -> bool:
    return bool(places) and (isinstance(places[0].condition, Between) or bool(_several(places[0], True)))


def _is_the_melody(place: tree.Condition) -> bool:
    return isinstance(place, Part) and place.text.lower() in ("melody", "tune")


def _two_parts(pattern: Pattern, places: list[Where]) -> tuple[Pattern, Conditions]:
    """As in "the right hand of the piano", one name narrows the other, and "the melody" is then any."""
    kept = [each for each in conditions(places) if not _is_the_melody(each)]
    if pattern == tree.AllMusic() and len(kept) < len(places):
        raise Mismatch(places[0], 'which part has {} cannot be asked; try "the melody passes to ..."')
    if pattern == tree.AllMusic() and all(isinstance(each, Part) for each in kept):
        raise Mismatch(places[1], "{} is a second part; say what the two do")
    return pattern, tuple(kept) or conditions(places[:1])


def _relates_two_voices(pattern: Pattern) -> bool:
    found = tree.subject(pattern)
    if isinstance(found, tree.Device):
        return found.name == "voice crossing"
    return isinstance(found, tree.Motion | tree.Doubling) or (
        isinstance(found, tree.IntervalPattern) and not found.melodic
    )


def _between(pattern: Pattern, places: list[Where]) -> tuple[Pattern, Conditions]:
    if any(isinstance(each.condition, Hand) for each in places):
        places = [each for each in places if getattr(each.condition, "instrument", None) not in _KEYBOARDS]
    named, subject = conditions(places), tree.subject(pattern)
    parts = _several(places[0], together=False)
    if len(named) == 2 and not any(isinstance(each, tree.Clef | Between) for each in named):
        return pattern, (Between(*named),)
    if isinstance(subject, tree.Doubling) and subject.by_any and isinstance(named[0], Part | Hand):
        return pattern, (Between(named[0], ANY_PART), *named[1:])
    if isinstance(subject, tree.IntervalPattern) and getattr(named[0], "instrument", None) == "any":
        return tree.Each(pattern, "part"), named[1:]
    if parts and places[0].joint == "or":
        return Either(tuple(Within(pattern, (part,)) for part in parts)), named
    if len(parts) == 2:
        return pattern, (Between(*parts), *named[1:])
    return pattern, named


def _several(place: Where, together: bool) -> Conditions:
    named = place.condition
    if (
        isinstance(named, Part)
        and (place.joint == "both" or together and named.text.endswith("s"))
        and named.instrument
        and not named.number
    ):
        desks = () if named.instrument in ("outer", "inner", "strings", "bass") else (1, 2)
        return tuple(named._replace(text=f"{named.text} {number}", number=number) for number in desks)
    is_list = isinstance(named, AnyOf) and all(isinstance(each, Part | Hand) for each in named.options)
    return named.options if isinstance(named, AnyOf) and is_list else ()
