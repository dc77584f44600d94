"""Joining phrases into lists, and sharing out the parts and bars that a list names once."""

from humcad.query.parsing.ensembles import ANY_PART
from humcad.query.parsing.meaning import Description
from humcad.query.parsing.modifiers import at_positions
from humcad.query.tree import (
    SUNG,
    AllMusic,
    Beat,
    Between,
    ChordPattern,
    Condition,
    Conditions,
    Degree,
    Device,
    Either,
    Harmony,
    Having,
    Inside,
    IntervalPattern,
    Length,
    Link,
    Location,
    Note,
    Part,
    Pattern,
    Pitch,
    Ranked,
    Repeat,
    Run,
    Section,
    Succession,
    Together,
    Touching,
    Within,
    Without,
    WordsPattern,
    conditions_of,
    holds,
    subject,
)


def whole(item: Description) -> Pattern:
    conditions = item.places + item.times
    pattern = Together((item.pattern, item.pattern)) if item.together else item.pattern
    return Within(pattern, conditions) if conditions else pattern


def either(items: list[Description]) -> Description:
    if not items[1:]:
        return items[0]
    items, places, times = _share(_at_one_position(items), -1)
    return Description(
        Either(tuple(map(whole, items))), places, times, plural=any(item.plural for item in items)
    )


def _at_one_position(items: list[Description]) -> list[Description]:
    """ "The key and the cadence at the second pause" are both there."""
    *others, last = items
    positions = [each for each in conditions_of(last.pattern) if isinstance(each, Touching | Beat)]
    if not positions or any(conditions_of(each.pattern) or holds(each.pattern, Ranked) for each in others):
        return items
    return [*(each._replace(pattern=at_positions(each.pattern, tuple(positions))) for each in others), last]


def simultaneous(items: list[Description], order: int = 0) -> Description:
    if not items[1:]:
        return items[0]
    if len(items) == 2 and (sung := _sung_together(*items)):
        return sung
    found = subject(items[0].pattern)
    if order > 0 and items[0].pattern == Run("melody") and not items[2:]:
        # "A melody over broken chords" is where those are, and not each pairing of the two.
        return items[1]._replace(times=(*items[1].times, Inside(whole(items[0]))))
    if (
        isinstance(found, IntervalPattern)
        and not found.melodic
        and items[1].pattern == AllMusic()
        and not items[2:]
    ):
        # "The tenor forms a seventh with the bass."
        sides = Between((*items[0].places, ANY_PART)[0], items[1].places[0])
        return items[0]._replace(places=(sides,), times=items[0].times + items[1].times)
    is_one_note = isinstance(subject(items[1].pattern), Note) and not holds(items[1].pattern, Repeat)
    if is_one_note and items[0].pattern == ChordPattern() and not (items[0].places or order):
        items = [items[0]._replace(pattern=Harmony()), *items[1:]]  # the note may be one of its own
    elif items[1].pattern == ChordPattern() and not (items[1].places or order):
        items = [items[0], items[1]._replace(pattern=Harmony()), *items[2:]]
    if order > 0 and not items[1].places:  # "a suspension over the dominant"
        items = [items[0], items[1]._replace(pattern=as_chords(items[1].pattern)), *items[2:]]
    if order:
        # One part lies above another note by note.
        items = [
            item._replace(pattern=Note()) if isinstance(item.pattern, AllMusic) else item for item in items
        ]
    kept, _, times = _share(items, -1)
    items = [
        each._replace(places=item.places, together=False) for each, item in zip(kept, items, strict=True)
    ]
    return Description(Together(tuple(map(whole, items)), order), (), times)


def _sung_together(one: Description, other: Description) -> Description | None:
    """Words and the notes to which they are sung are one sound, and not two at once."""
    first, second = (subject(each.pattern) for each in (one, other))
    if isinstance(first, Note) and (second in (*SUNG, Device("slur")) or isinstance(second, WordsPattern)):
        return one._replace(times=(*one.times, Inside(whole(other), owns=True)))
    if (first in SUNG or isinstance(first, WordsPattern)) and isinstance(second, Note):
        return one._replace(pattern=Having(one.pattern, whole(other)))
    return None


def listed(items: list[Description], joined_by_and: bool) -> Description:
    """A list is a succession, but "trills and turns" are alternatives, and "together" means at once."""
    if not items[1:]:
        return items[0]
    plural = all(item.plural and not isinstance(item.pattern, Succession) for item in items)
    # As in "C in the violin and E in the viola", or "crotchets in one hand and quavers in the other".
    apart = joined_by_and and len({repr(item.places) for item in items if item.places}) == len(items)
    if any(item.together for item in items) or (apart and (not plural or all(map(_has_length, items)))):
        return simultaneous(items)
    if (joined_by_and and not all(map(_is_rhythm, items))) or (plural and not all(map(_is_rhythm, items))):
        return either(items)._replace(is_all=joined_by_and)
    return chain(items, [Link()] * (len(items) - 1))


def chain(items: list[Description], links: list[Link], named_last: int = -1) -> Description:
    if not items[1:]:
        return items[0]
    first = items[0].pattern
    if (
        named_last
        and isinstance(first, Ranked)
        and first.by == "order"
        and not any(holds(each.pattern, Ranked) for each in items[1:])
    ):
        # "The last V7 followed by I" is the last of all such pairs.
        found = chain([items[0]._replace(pattern=first.item), *items[1:]], links)
        return found._replace(pattern=first._replace(item=found.pattern))
    if any(isinstance(item.pattern, Harmony) for item in items):
        items = [item._replace(pattern=as_chords(item.pattern)) for item in items]
    named = [repr(item.places) for item in items]
    links = [
        link._replace(
            across=_is_anywhere(items[n + 1])
            or (bool(items[n].places and items[n + 1].places) and named[n] != named[n + 1])
        )
        for n, link in enumerate(links)
    ]
    items, places, times = _share(items, named_last)
    *earlier, last = map(whole, items)
    is_a_list = all(isinstance(subject(each), Note) and not getattr(each, "rest", False) for each in earlier)
    if (
        is_a_list and isinstance(last, Within) and all(map(_is_a_start, last.conditions))
    ):  # only the first can be there
        return Description(
            Within(Succession((*earlier, last.item), tuple(links)), last.conditions), places, times
        )
    return Description(Succession((*earlier, last), tuple(links)), places, times)


def _is_a_start(position: Condition) -> bool:
    return (
        isinstance(position, Touching)
        and position.side > 0
        and isinstance(subject(position.pattern), Section)
    )


def without(subject: Description, neighbour: Description, link: Link, before: bool) -> Description:
    """ "Not followed by", which shares out parts and bars as "followed by" does."""
    if isinstance(ranked := subject.pattern, Ranked) and not before:
        found = without(subject._replace(pattern=ranked.item), neighbour, link, before)
        return found._replace(pattern=ranked._replace(item=found.pattern))
    both = chain([neighbour, subject] if before else [subject, neighbour], [link], 0 if before else -1)
    assert isinstance(both.pattern, Succession)
    items = both.pattern.items[::-1] if before else both.pattern.items
    return both._replace(pattern=Without(items[0], items[1], both.pattern.links[0], before))


def _share(items: list[Description], at: int) -> tuple[list[Description], Conditions, Conditions]:
    """The items without the places and times that the last one names for all, and those."""
    source = items[at]
    others = [item for item in items if item is not source]
    places = () if any(item.places for item in others) else source.places
    times = () if any(item.times for item in others) else source.times
    bare = source._replace(places=source.places[len(places) :], times=source.times[len(times) :])
    return [bare if item is source else item for item in items], places, times


def _is_anywhere(item: Description) -> bool:
    return any(isinstance(place, Part) and place.instrument == "any" for place in item.places)


def _is_rhythm(item: Description) -> bool:
    return (not item.plural or isinstance(item.pattern, Succession)) and _has_length(item)


def _has_length(item: Description) -> bool:
    pattern = item.pattern
    while isinstance(pattern, Repeat | Succession):
        pattern = pattern.item if isinstance(pattern, Repeat) else pattern.items[0]
    return isinstance(pattern, Note) and (
        pattern.rest or any(isinstance(test, Length) for test in pattern.tests)
    )


def as_chords(pattern: Pattern) -> Pattern:
    """Beside a chord, "tonic" is a chord too, and so is the G7 of "Dm G7"."""
    if isinstance(pattern, Succession):
        return pattern._replace(items=tuple(map(as_chords, pattern.items)))
    if isinstance(pattern, Within | Ranked) and not any(
        isinstance(each, Location) for each in conditions_of(pattern)
    ):
        return pattern._replace(item=as_chords(pattern.item))
    if isinstance(pattern, Note) and len(pattern.tests) == 1:
        root = pattern.tests[0]
        if isinstance(root, Degree) and not root.solfa:
            return Harmony(root)
        if isinstance(root, Pitch) and root.octave == 7:
            return Harmony(root._replace(octave=None), "dominant", True)
    return pattern
