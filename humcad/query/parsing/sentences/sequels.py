"""One thing as seen from another: the next, the way to it, and the time before or after it."""

from humcad.query import tree
from humcad.query.parsing.joining import as_chords
from humcad.query.parsing.sentences.slots import PIECE, Parts, inside, unplaced, within
from humcad.query.tree import (
    Device,
    Note,
    Pattern,
    Section,
    Within,
)

_ITEMS = {"note": Note(), "chord": tree.Harmony(), "rest": Note(rest=True), "cadence": tree.CadencePattern()}
_ITEMS |= {name: Device(name) for name in ("word", "syllable")}
_ITEMS |= {name: Section(name) for name in ("bar", "phrase")}


def nearest(side: str, any: Pattern, item: str = "") -> Pattern | None:
    anchor, subject = any, tree.subject(any)
    is_marked = item == "bar" and tree.Dynamic in map(type, tree.conditions_of(any))
    if (isinstance(subject, tree.AllMusic | tree.Fact) and not is_marked) or any == PIECE:
        return None
    like = {tree.Harmony: "chord", tree.WordsPattern: "word", tree.CadencePattern: "chord"}.get(
        type(subject), "note"
    )
    anchor = as_chords(anchor) if item == "chord" else anchor
    if item == "chord" and isinstance(anchor, tree.Either):  # "the augmented sixth" is then no interval
        anchor = next(
            (each for each in anchor.items if isinstance(each, tree.Harmony) and each.root is None), anchor
        )
    return tree.Nearest(_ITEMS[item or like], anchor, 1 if side == "after" else -1)


def nearest_of_a_kind(singular: Pattern, side: str, thing: Pattern) -> Pattern | None:
    """As in "the trill before the cadence", which need not end where the cadence starts."""
    kinds = [tree.subject(each) for each in (singular, thing)]
    if tree.holds(singular, tree.Ranked) or any(isinstance(each, tree.Fact) for each in kinds):
        return None
    if any(isinstance(each, tree.Harmony) for each in kinds):
        singular, thing = as_chords(singular), as_chords(thing)
    return tree.Nearest(singular, thing, 1 if side == "after" else -1)


def with_a_neighbour(thing: Pattern, neighbour: str, thing2: Pattern) -> Pattern | None:
    """ "Which notes are followed by a rest" asks for the notes alone."""
    (item, places), (other, others) = unplaced(thing), unplaced(thing2)
    if (places and others) or isinstance(tree.subject(item), tree.CadencePattern):
        return None
    if neighbour == "before" and getattr(tree.subject(other), "melodic", False):
        return within(Within(item, (tree.Touching(other, -1),)), places + others)
    if isinstance(tree.subject(item), tree.Harmony):
        other = as_chords(other)
    lonely = tree.Without(item, other, tree.Link(), neighbour == "before")
    return within(tree.Having(item, lonely, "same", lacking=True), places + others)


def level_beside(side: str, any: Pattern) -> Pattern:
    return tree.Nearest(tree.Fact("dynamic"), any, 1 if side == "after" else -1)


def nearest_by_rank(side: str, any: Pattern, item: str, next: str) -> Pattern | None:
    """As in "the first note after the rest"."""
    return nearest(side, any, item) if next == side else None


def all_on_one_side(items: str, side: str, claim: Pattern) -> Pattern:
    return Within(_ITEMS[items], (tree.Inside(claim, side=1 if side == "after" else -1),))


def set_in_time(
    when: str, thing: Pattern, any: Pattern | None = None, claim: Pattern | None = None
) -> Pattern | None:
    """As in "after the pause, the cello plays alone"."""
    event = any or claim
    return event and Within(event, (tree.Inside(thing, side=int(when)),))


def interval_between(one: Pattern, one2: Pattern) -> Pattern:
    goal, places = unplaced(one2) if not unplaced(one)[1] else (one2, ())
    return within(tree.Distance(one, goal, "interval"), places)


def interval_between_sections(section: Pattern) -> Pattern | None:
    is_a_pair = isinstance(section, tree.Either) and len(section.items) == 2
    return (
        tree.Distance(section.items[0], section.items[1], "interval")
        if is_a_pair and isinstance(section, tree.Either)
        else None
    )


def time_between(one: Pattern, one2: Pattern, unit: str) -> Pattern:
    return tree.Distance(one, one2, unit)


def move_with_an_end(move: Pattern, way: str, one: Pattern) -> Pattern | None:
    """As in "the leap to the highest note"."""
    subject, end = tree.subject(move), one
    if isinstance(tree.subject(one), tree.WordsPattern) or tree.subject(one) == Section("phrase"):
        end = Within(Note(), (tree.Touching(one, 1 if way == "to" else -1),))
    elif not (isinstance(tree.subject(one), Note) or one == Device("final")):
        return None
    if isinstance(subject, tree.IntervalPattern) and not subject.melodic:
        return None
    end, places = unplaced(end)
    touching = tree.Touching(end, -1 if way == "to" else 1)
    return within(inside(move, lambda item: Within(item, (touching,))), places)


def degrees_or_chords(function: str, function2: str) -> Pattern:
    """ "Tonic to dominant" names chords, unless it is said of one line."""
    degrees = [tree.Degree(int(each)) for each in (function, function2)]
    notes, chords = tuple(Note((each,)) for each in degrees), tuple(map(tree.Harmony, degrees))
    return tree.Whichever(*(tree.Succession(items, (tree.Link(),)) for items in (notes, chords)))


def chord_reached(thing: Pattern) -> Pattern | None:
    """As in "the harmony moves to the dominant"."""
    return chord if isinstance(tree.subject(chord := as_chords(thing)), tree.Harmony) else None


def arrival(note: Pattern) -> Pattern | None:
    """Music in parts "moves to the dominant" key, or failing that, to its chord."""

    def reading(item: Pattern) -> Pattern:
        chord = as_chords(item)
        key = tree.Change(None, tree.InKey(getattr(chord, "root", None), None))
        return tree.Whichever(item, tree.Otherwise(key, chord))

    return inside(note, reading) if isinstance(tree.subject(as_chords(note)), tree.Harmony) else None


def entering_with(part: Parts, thing: Pattern) -> Pattern:
    return part.having(Within(thing, (tree.Touching(Device("any entry"), 1),)))


def leading_to(thing: Pattern, thing2: Pattern) -> Pattern | None:
    """As in "a trill ushers in the last chord"."""
    return nearest_of_a_kind(thing, "before", thing2)


def with_a_second_question(thing: Pattern, column: str) -> Pattern | None:
    """As in "where is the trill, and which note is it on". Every row has its place and its part."""
    subject = tree.subject(thing)
    if column == "place" or (column == "note" and isinstance(subject, Note)):
        return thing
    if column == "key":
        return thing if isinstance(subject, tree.CadencePattern | tree.Harmony) else None
    if column == "length":
        return tree.Measured(thing, "length")
    return tree.Measured(thing, "pitches") if column == "note" else tree.Measured(thing, "word")


def adorned(any: Pattern, thing: Pattern, part: Parts | None = None) -> Pattern:
    """As in "the flute decorates the cadence with a trill"."""
    is_a_setting = isinstance(any, Within) and any.item == tree.AllMusic()
    found = Within(thing, tree.conditions_of(any) if is_a_setting else (tree.Inside(any),))
    return part.having(found) if part else found


def cadence_after_a_chord(cadence: Pattern, chord: Pattern) -> Pattern:
    """The chord may be part of the cadence."""
    return tree.Either((tree.Having(cadence, chord), tree.Succession((chord, cadence), (tree.Link(),))))


def way_to_a_cadence(cadence: Pattern, claim: Pattern) -> Pattern:
    return inside(claim, lambda move: Within(move, (tree.Touching(cadence, -1),)))


def cadence_with_a_voice(cadence: Pattern, note: Pattern) -> Pattern | None:
    return tree.Having(cadence, note, "end") if unplaced(note)[1] else None


def set_as_a_whole(thing: Pattern) -> Pattern | None:
    """After a comma, a setting holds for a whole succession, and not for its last item."""
    return thing if isinstance(thing, tree.Succession) else None


def way_of_ending(any: Pattern) -> Pattern | None:
    """A tune ends on a note, and music in parts with a cadence."""
    if not isinstance(tree.subject(any), Section):
        return None
    return tree.Whichever(
        *(Within(each, (tree.Touching(any, -1),)) for each in (Note(), tree.CadencePattern()))
    )


def at_its_edge(item: str, thing: Pattern, edge: str) -> Pattern | None:
    """As in "on which note does the scale end"."""
    if not isinstance(tree.subject(thing), tree.Run | Device) and not tree.holds(thing, tree.Repeat):
        return None
    return tree.Each(tree.Ranked(_ITEMS[item], 1 if edge == "start" else -1), "match", holder=thing)


def what_it_leads_to(any: Pattern, item: str = "") -> Pattern | None:
    event = tree.subject(any)
    if isinstance(event, Device) and event.name.endswith("suspension"):
        return tree.Each(tree.Ranked(Note(), -1), "match", holder=any)
    is_an_event = isinstance(event, Note | tree.Harmony | tree.IntervalPattern)
    return nearest("after", any, item) if is_an_event else None


def what_leads_to_it(any: Pattern, item: str) -> Pattern | None:
    return nearest("before", any, item)
