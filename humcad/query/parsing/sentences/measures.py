"""How long, how wide, how many and of what kind something is."""

from humcad.query import tree
from humcad.query.parsing.errors import QueryError
from humcad.query.parsing.sentences.slots import PIECE, Parts, inside, unplaced, within
from humcad.query.tree import (
    Device,
    Having,
    Measured,
    Note,
    Pattern,
    Ranked,
    Section,
    Within,
)

_BAR = Section("bar")
_OF_CHORDS = ("quality", "inversion", "root")


def length_in(any: Pattern, unit: str) -> Pattern | None:
    subject = tree.subject(any)
    if any == PIECE and unit == "bars":
        return None  # they are counted
    if (isinstance(subject, tree.Fact) and subject.name != "keys") or any == _BAR:
        return None
    return Measured(any, unit)


def length_of_one(one: Pattern, unit: str) -> Pattern | None:
    return None if tree.subject(one) == _BAR and unit == "bars" else length_in(one, unit)


def length(any: Pattern | None = None, nearest: Pattern | None = None) -> Pattern | None:
    return length_in(any or nearest or PIECE, "length")


def semitones(thing: Pattern) -> Pattern | None:
    is_wide = isinstance(tree.subject(thing), tree.IntervalPattern) or tree.subject(thing) == tree.Fact(
        "range"
    )
    return Measured(thing, "semitones") if is_wide or isinstance(thing, tree.Distance) else None


def aspect_of(any: Pattern, aspect: str) -> Pattern | None:
    subject = tree.subject(any)
    if aspect in _OF_CHORDS and not isinstance(subject, tree.Harmony | tree.ChordPattern):
        return None
    if aspect == "key" and isinstance(subject, Section) and any != PIECE:
        return Within(tree.Fact("keys"), (tree.Inside(any),))
    if aspect == "key" and not isinstance(subject, tree.CadencePattern | tree.Harmony):
        return None
    if aspect.startswith("pitch") and not isinstance(subject, Note | tree.Harmony | tree.ChordPattern):
        return None
    return None if isinstance(subject, tree.Fact) else Measured(any, aspect)


def form_of_a_degree(note: Pattern) -> Pattern | None:
    """As in "is the seventh degree flat or natural"."""
    item, places = unplaced(note)
    if not (isinstance(item, Note) and len(item.tests) == 1 and isinstance(item.tests[0], tree.Degree)):
        return Measured(note, "pitches")
    forms = tree.AnyOf(tuple(item.tests[0]._replace(alter=alter) for alter in (-1, 0, 1)))
    return within(Measured(Note((forms,)), "degree"), places)


def degrees(section: Pattern | None = None) -> Pattern:
    return within(tree.Fact("degrees"), (tree.Inside(section),) if section else ())


def with_an_extreme_end(section: Pattern, edge: str, extreme: str) -> Pattern:
    ends = Within(Note(), (tree.Touching(section, 1 if edge == "start" else -1),))
    return Having(section, Ranked(ends, by=extreme), edge)


def with_a_contour(section: Pattern, contour: str) -> Pattern:
    return Measured(section, "contour", contour)


def ending_beside_its_start(height: str = "level", section: Pattern = PIECE) -> Pattern:
    return Measured(section, "direction", height)


def different(thing: Pattern) -> Pattern | None:
    item, places = unplaced(thing)
    return (
        None
        if tree.subject(item) == Note() and not isinstance(item, Measured)
        else within(tree.Counted(item, True), places)
    )


def spanning(interval: tree.IntervalPattern, any: Pattern = PIECE) -> Pattern | None:
    def whole(item: Pattern) -> Pattern:
        return tree.Spanning(tree.Fact("range") if item in (PIECE, tree.AllMusic()) else item, interval)

    is_a_stretch = isinstance(tree.subject(any), Section | tree.AllMusic | tree.Run | tree.Fact | Device)
    return inside(any, whole) if is_a_stretch else None


def holding_so_many(
    section: Pattern, count: tree.Count, thing: Pattern, part: Parts | None = None
) -> Pattern | None:
    content, places = unplaced(part.having(thing) if part else thing)
    if isinstance(content, tree.Repeat | tree.Succession | tree.Together) or tree.holds(content, tree.Repeat):
        return None
    return within(Having(section, content, times=count), places)


def chord_with_a_voice(chord: Pattern, note: Pattern) -> Pattern | None:
    is_plain = chord in (tree.Harmony(), tree.ChordPattern())
    return Having(tree.Harmony(), note, "start") if is_plain and unplaced(note)[1] else None


def unanswerable() -> None:
    raise QueryError("that is a matter of judgement; ask for the range, the texture or a figure by name")


def length_of_a_passage(thing: Pattern, unit: str = "length") -> Pattern | None:
    subject = tree.subject(thing)
    is_a_passage = isinstance(subject, tree.Solo | tree.Doubling | tree.TexturePattern | tree.Activity)
    return Measured(thing, unit) if is_a_passage or subject == tree.Fact("keys") else None


def scale_used(part: Parts | None = None) -> Pattern:
    return part.having(tree.Fact("mode")) if part else tree.Fact("mode")


def in_solfa(any: Pattern) -> Pattern | None:
    """Names that are in sol-fa already are searched for."""
    is_given = bool([each for each in tree.nodes(any) if isinstance(each, tree.Degree) and each.solfa])
    return None if is_given else Measured(any, "sol-fa")


def different_levels() -> Pattern:
    return tree.Counted(tree.Fact("dynamic"), True)


def commonest_rhythm() -> Pattern:
    return Ranked(Measured(Section("full bar"), "rhythm"), by="commonest")


def with_most(chord: Pattern, most: str) -> Pattern:
    def ranked(item: Pattern) -> Pattern:
        return Ranked(Measured(tree.ChordPattern() if item == tree.Harmony() else item, "size"), by=most)

    return inside(chord, ranked)


def texture_by_size(density: str) -> Pattern:
    return Ranked(tree.Fact("voices"), by=density)


def missing_member(chord: Pattern) -> Pattern:
    return Measured(chord, "missing")
