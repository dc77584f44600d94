"""From the terms of a phrase to its pattern: one construct, then the modifiers, then places and times."""

from collections.abc import Sequence
from typing import NamedTuple

from humcad.query.parsing.constructs.harmonies import HARMONIES
from humcad.query.parsing.constructs.intervals import INTERVALS
from humcad.query.parsing.constructs.lines import LINES, RESTRUCK, SEVERAL
from humcad.query.parsing.constructs.relations import RELATIONS
from humcad.query.parsing.ensembles import in_parts, names_several
from humcad.query.parsing.modifiers import MODIFIERS
from humcad.query.parsing.rules import Rule
from humcad.query.parsing.terms import (
    AllParts,
    AtOnce,
    InIntervals,
    Repeated,
    When,
    Where,
    conditions,
)
from humcad.query.tree import (
    AllMusic,
    Bars,
    CadencePattern,
    Condition,
    Conditions,
    Degree,
    Each,
    Either,
    Having,
    InKey,
    Inside,
    IntervalPattern,
    Not,
    Note,
    Otherwise,
    Pattern,
    Ranked,
    Repeat,
    Restatement,
    Run,
    Section,
    Touching,
    Within,
)

# The first that leaves no term over is the meaning. The last takes none.
CONSTRUCTS = [*HARMONIES, *RELATIONS[:-1], *LINES, *INTERVALS, RELATIONS[-1]]
# These hold for the phrase as a whole, and a list may share them out.
_SHARED = Where | When | AtOnce
_PHRASE = Section("phrase")


class Description(NamedTuple):
    """A pattern with the places and times that a list may share out, and how it was worded.

    `is_all` says that its alternatives were joined by "and".
    """

    pattern: Pattern
    places: Conditions = ()
    times: Conditions = ()
    plural: bool = False
    together: bool = False
    is_all: bool = False


def could_be_taken(terms: Sequence[object]) -> bool:
    """Whether the types of these terms fit some construct, once the phrase is complete."""
    left = _unmodifying(terms)
    return any(not construct.leaves(left) for construct in CONSTRUCTS)


def meaning(terms: Sequence[object]) -> Description | None:
    """None where no construct and its modifiers take all the terms. Raises Mismatch."""
    own = _unmodifying(terms)
    fitting = (each for each in CONSTRUCTS if each.has_all_it_needs(terms) and not each.leaves(own))
    return next(filter(None, (_built(construct, terms) for construct in fitting)), None)


def _built(construct: Rule, terms: Sequence[object]) -> Description | None:
    if _unmodifying(construct.leaves(terms)) or not (built := construct.apply(terms)):
        return None
    pattern, left = built
    pattern, left = _with_own_key(pattern, left)
    for modifier in MODIFIERS:
        pattern, left = modifier.apply(left, pattern) or (pattern, left)
    places = [term for term in left if isinstance(term, Where)]
    times = [term for term in left if isinstance(term, When)]
    if not all(isinstance(term, _SHARED) for term in left) or (
        pattern == AllMusic() and not (places or times)
    ):
        return None
    together = any(isinstance(term, AtOnce) for term in left)
    if isinstance(pattern, Ranked) and [getattr(each.condition, "pattern", None) for each in times] == [
        _PHRASE
    ]:
        pattern, times = Each(pattern, "phrase"), []  # "the last notes of the lines"
    pattern, times = _bound_to_its_holder(pattern, times)
    if _is_one_note_of_two_parts(pattern, terms, places):
        pattern, together = IntervalPattern((1, 1), "perfect", melodic=False), False
    if isinstance(pattern, Ranked) and len(times) == 1 and (each := _listed(times[0].condition)):
        pattern, times = Either(tuple(Within(pattern, (one,)) for one in each)), []
    if any(isinstance(term, InIntervals) for term in terms):  # "in octaves" says how both parts play
        places = [each._replace(joint="and") if each.joint == "both" else each for each in places]
    placed, shared = in_parts(pattern, places, together)
    return Description(
        placed,
        shared,
        conditions(times),
        together=together
        and not (names_several(places) or any(isinstance(term, AllParts) for term in terms)),
    )


def _bound_to_its_holder(pattern: Pattern, times: list[When]) -> tuple[Pattern, list[When]]:
    """Notes "within a phrase" are in the same one. "The seventh of V7 falls" out of its chord."""
    for time in times:
        inside, others = time.condition, [each for each in times if each is not time]
        if not isinstance(inside, Inside) or inside.side:
            continue
        if inside.pattern in (_PHRASE, Section("bar")) and isinstance(
            pattern, Repeat | Run | IntervalPattern
        ):
            return Each(pattern, "match", holder=inside.pattern), others
        is_a_move = (
            isinstance(pattern, IntervalPattern) and pattern.melodic and "chord" in repr(pattern.origin)
        )
        if is_a_move and inside.owns:
            return Within(pattern, (Touching(Within(Note(), (inside,)), 1),)), others
    return pattern, times


def _is_one_note_of_two_parts(pattern: Pattern, terms: Sequence[object], places: list[Where]) -> bool:
    """As in "soprano and alto on the same note"."""
    are_several = names_several(places) or any(
        str(getattr(each.condition, "instrument", "")).endswith(" 2") for each in places
    )
    is_same = any(isinstance(each, Repeated) and each in ("same", "identical") for each in terms)
    return is_same and are_several and pattern == Repeat(Note(), SEVERAL, RESTRUCK)


def _listed(time: Condition) -> Conditions:
    """ "The last note of lines 1 and 3" is that of each, and so it is "of bars 2 and 4"."""
    if isinstance(time, Inside) and isinstance(time.pattern, Either):
        return tuple(time._replace(pattern=each) for each in time.pattern.items)
    return tuple(Bars((each,)) for each in time.ranges) if isinstance(time, Bars) and time.ranges[1:] else ()


def _with_own_key(pattern: Pattern, terms: list[object]) -> tuple[Pattern, list[object]]:
    """A cadence in D has that key, even where the music around it only touches on it."""
    for term in terms:
        time = term.condition if isinstance(term, When) else None
        key = time.condition if isinstance(time, Not) else time
        if isinstance(pattern, CadencePattern) and isinstance(key, InKey):
            keyed, others = pattern._replace(key=key), [each for each in terms if each is not term]
            return keyed if key is time else Having(pattern, keyed, "same", lacking=True), others
        if isinstance(pattern, Restatement) and isinstance(time, InKey) and isinstance(time.tonic, Degree):
            # A subject "in the dominant" starts a fifth higher, whether or not the key follows.
            shifts = ((time.tonic.number, 1), ((9 - time.tonic.number), -1))
            moved = (
                pattern._replace(interval=IntervalPattern((size, size), direction=way))
                for size, way in shifts
            )
            found = Otherwise(Within(pattern, (time,)), Either(tuple(moved)))
            return found, [each for each in terms if each is not term]
    return pattern, terms


def _unmodifying(terms: Sequence[object]) -> list[object]:
    """The terms that only a construct can take."""
    left = [term for term in terms if not isinstance(term, _SHARED)]
    for modifier in MODIFIERS:
        left = modifier.leaves(left) if left else left
    return left
