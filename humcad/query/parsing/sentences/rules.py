"""What the forms of sentence mean. A rule takes the slots and classes that it names, and may decline."""

from collections.abc import Callable
from typing import Any

from humcad.query import tree
from humcad.query.parsing.errors import QueryError
from humcad.query.parsing.sentences.slots import PIECE, Parts
from humcad.query.tree import (
    Activity,
    Device,
    Having,
    Measured,
    Note,
    Pattern,
    Ranked,
    Section,
    State,
    Within,
)

Rule = Callable[..., Pattern | None]
_RULES: dict[str, Rule] = {}
_BAR, _PART = Section("bar"), Section("part")
_FIRST_ENTRY, _MOTIF = Ranked(Device("entry")), Device("opening motif")
_PLAYING, _SILENCE = (Activity((State(name),)) for name in ("playing", "silent"))
_ALL = Parts(())
_NOTES_OF_A_MOTIF = 4
_OF_CHORDS = ("quality", "inversion", "root")
_ITEMS = {"note": Note(), "chord": tree.Harmony(), "rest": Note(rest=True), "cadence": tree.CadencePattern()}
_ITEMS |= {name: Device(name) for name in ("word", "syllable")}
_ITEMS |= {name: Section(name) for name in ("bar", "phrase")}


def meaning_of(name: str, values: dict[str, Any]) -> Pattern | None:
    code = _RULES[name].__code__
    return _RULES[name](
        **{each: values[each] for each in code.co_varnames[: code.co_argcount] if each in values}
    )


def rule(function: Rule) -> Rule:
    _RULES[function.__name__] = function
    return function


def _unplaced(pattern: Pattern) -> tuple[Pattern, tree.Conditions]:
    """A pattern without the parts that it names, and those."""
    if not isinstance(pattern, Within):
        return pattern, ()
    places = tuple(each for each in pattern.conditions if isinstance(tree.core(each), tree.Location))
    return _within(pattern.item, tuple(each for each in pattern.conditions if each not in places)), places


def _within(pattern: Pattern, conditions: tree.Conditions) -> Pattern:
    return Within(pattern, conditions) if conditions else pattern


def _inside(pattern: Pattern, make: Callable[[Pattern], Pattern]) -> Pattern:
    """Its parts and times hold for what is made of it."""
    return pattern._replace(item=make(pattern.item)) if isinstance(pattern, Within) else make(pattern)


@rule
def itself(claim: Pattern | None = None, imitation: Pattern | None = None) -> Pattern | None:
    return claim or imitation


# Which part


@rule
def part_with_most(thing: Pattern, most: str, part: Parts = _ALL) -> Pattern:
    return part.having(_inside(thing, lambda item: Ranked(tree.Each(item, "part", True), by=most)))


@rule
def part_with_longest_silence() -> Pattern:
    return Ranked(tree.Each(_SILENCE, "part"), by="longest")


@rule
def parts_without(thing: Pattern = _PLAYING) -> Pattern:
    return _inside(thing, lambda item: Having(_PART, item, lacking=True))


@rule
def parts_never_silent() -> Pattern:
    return Having(_PART, Having(_BAR, _PLAYING, lacking=True), lacking=True)


@rule
def parts_playing() -> Pattern:
    return Having(_PART, _PLAYING)


@rule
def part_entering(rank: int = 1) -> Pattern:
    return Ranked(tree.Each(_FIRST_ENTRY, "part"), rank)


# What parts are doing


def _states(part: Parts, name: str, other: Parts) -> list[State]:
    if part.others:
        return [State(name, tuple(map(tree.Not, other.places)))]
    return [State(name, (each,)) for each in part.each] or [State(name, tuple(map(tree.Not, other.places)))]


@rule
def activity(part: Parts, state: str, part2: Parts, state2: str) -> Pattern | None:
    if not (part.each or part2.each):
        return None
    return Activity((*_states(part, state, part2), *_states(part2, state2, part)))


@rule
def playing_without(part: Parts, part2: Parts) -> Pattern | None:
    return activity(part, "playing", part2, "silent")


@rule
def moving_alike(part: Parts) -> Pattern | None:
    ways = (Activity(tuple(_states(part, name, _ALL))) for name in ("rising", "falling"))
    return tree.Either(tuple(ways)) if not part.each or part.each[2:] else None


@rule
def sections_in_silence(section: Pattern, part: Parts) -> Pattern:
    return part.having(Having(section, _PLAYING, lacking=True))


@rule
def bars_of_silence(part: Parts) -> Pattern:
    return part.having(Having(Section("full bar"), _PLAYING, lacking=True))


@rule
def silence_before_entry(part: Parts, unit: str = "bars") -> Pattern:
    return part.having(Measured(Ranked(_SILENCE), unit))


@rule
def bars_of_playing(part: Parts) -> Pattern:
    return part.having(Having(_BAR, _PLAYING))


# Measures and aspects


@rule
def length_in(any: Pattern, unit: str) -> Pattern | None:
    subject = tree.subject(any)
    if isinstance(subject, tree.Fact) or any == _BAR or (any == PIECE and unit == "bars"):
        return None
    return Measured(any, unit)


@rule
def length_of_one(one: Pattern, unit: str) -> Pattern | None:
    return None if tree.subject(one) == _BAR else length_in(one, unit)


@rule
def length(any: Pattern) -> Pattern | None:
    return length_in(any, "length")


@rule
def semitones(thing: Pattern) -> Pattern | None:
    is_wide = isinstance(tree.subject(thing), tree.IntervalPattern) or tree.subject(thing) == tree.Fact(
        "range"
    )
    return Measured(thing, "semitones") if is_wide or isinstance(thing, tree.Distance) else None


@rule
def aspect_of(any: Pattern, aspect: str) -> Pattern | None:
    subject = tree.subject(any)
    if aspect in _OF_CHORDS and not isinstance(subject, tree.Harmony | tree.ChordPattern):
        return None
    if aspect == "key" and not isinstance(subject, tree.CadencePattern | tree.Harmony):
        return None
    if aspect == "pitches" and not isinstance(subject, Note):
        return None
    return None if isinstance(subject, tree.Fact) else Measured(any, aspect)


@rule
def with_a_contour(section: Pattern, contour: str) -> Pattern:
    return Measured(section, "contour", contour)


@rule
def ending_beside_its_start(height: str = "level", section: Pattern = PIECE) -> Pattern:
    return Measured(section, "direction", height)


@rule
def different(thing: Pattern) -> Pattern | None:
    item, places = _unplaced(thing)
    return (
        None
        if tree.subject(item) == Note() and not isinstance(item, Measured)
        else _within(tree.Counted(item, True), places)
    )


@rule
def spanning(interval: tree.IntervalPattern, any: Pattern = PIECE) -> Pattern | None:
    def whole(item: Pattern) -> Pattern:
        return tree.Spanning(tree.Fact("range") if item in (PIECE, tree.AllMusic()) else item, interval)

    is_a_stretch = isinstance(tree.subject(any), Section | tree.AllMusic | tree.Run | tree.Fact | Device)
    return _inside(any, whole) if is_a_stretch else None


@rule
def holding_so_many(section: Pattern, count: tree.Count, thing: Pattern) -> Pattern | None:
    content, places = _unplaced(thing)
    if isinstance(content, tree.Repeat | tree.Succession | tree.Together) or tree.holds(content, tree.Repeat):
        return None
    return _within(Having(section, content, times=count), places)


@rule
def chord_with_a_voice(chord: Pattern, note: Pattern) -> Pattern | None:
    is_plain = chord in (tree.Harmony(), tree.ChordPattern())
    return Having(tree.Harmony(), note, "start") if is_plain and _unplaced(note)[1] else None


# Comparing


@rule
def alike(
    section: Pattern, likeness: str = "music", section2: Pattern | None = None, notes: int = 1
) -> Pattern | None:
    """Phrases are the same even where a note is divided for a syllable."""
    (item, places), (model, others) = _unplaced(section), _unplaced(section2 or section)
    if places and others and places != others:
        return None
    aspect = "tune" if likeness == "music" and tree.subject(item) == Section("phrase") else likeness
    if section2 or not tree.holds(item, Ranked) and not tree.conditions_of(item) or _is_several(item):
        return _within(tree.Alike(item, aspect, section2 and model, notes), places or others)
    return _within(tree.Alike(tree.subject(item), aspect, item, notes), places)


def _is_several(item: Pattern) -> bool:
    ranges = [each.ranges for each in tree.conditions_of(item) if isinstance(each, tree.Bars)]
    return (
        isinstance(item, tree.Either)
        or (isinstance(item, Ranked) and item.many > 1)
        or any(each[1:] for each in ranges)
    )


@rule
def alike_at_an_edge(
    section: Pattern, edge: str, section2: Pattern | None = None, count: tree.Count | None = None
) -> Pattern | None:
    return alike(section, edge, section2, count.least if count else 1)


@rule
def alike_in_a_motif(section: Pattern, edge: str, section2: Pattern | None = None) -> Pattern | None:
    return alike(section, edge, section2, _NOTES_OF_A_MOTIF)


@rule
def rhyming(section: Pattern, section2: Pattern | None = None) -> Pattern | None:
    return alike(section, "rhyme", section2)


@rule
def transposed(section: Pattern, section2: Pattern) -> Pattern | None:
    shaped, same = alike(section, "shape", section2), alike(section, "tune", section2)
    return Having(shaped, same, lacking=True) if shaped and same else None


@rule
def all_alike(section: Pattern, likeness: str) -> Pattern:
    first = Ranked(section)
    return tree.Always(tree.Either((first, tree.Alike(section, likeness, first))), section)


@rule
def taken_up(part: Parts, part2: Parts, section: Pattern = _MOTIF) -> Pattern:
    """As in "the viola takes up the cello's opening idea"."""
    return part.having(tree.Restatement("return", part2.having(section)))


@rule
def exceeding(thing: Pattern, comparative: str, one: Pattern) -> Pattern | None:
    is_alike = type(tree.subject(thing)) is type(tree.subject(one))
    if not is_alike:
        return None
    item, places = _unplaced(thing)
    if _unplaced(one)[1]:
        return tree.Exceeding(thing, one, comparative)
    return _within(tree.Exceeding(item, one, comparative), places)


@rule
def entering_sooner(part: Parts, part2: Parts, side: str) -> Pattern:
    by = "latest" if side == "after" else "order"
    return tree.Exceeding(part.having(_FIRST_ENTRY), part2.having(_FIRST_ENTRY), by)


@rule
def more_in_one_part(part: Parts, most: str, thing: Pattern, part2: Parts) -> Pattern:
    return tree.Exceeding(part.having(tree.Counted(thing)), part2.having(tree.Counted(thing)), most)


@rule
def more_of_one_thing(most: str, thing: Pattern, thing2: Pattern) -> Pattern:
    other, places = _unplaced(thing2) if not _unplaced(thing)[1] else (thing2, ())
    return _within(tree.Exceeding(tree.Counted(thing), tree.Counted(other), most), places)


@rule
def always(claim: Pattern, noun: Pattern) -> Pattern | None:
    if isinstance(tree.subject(noun), tree.TexturePattern):
        return None
    item, places = _unplaced(claim)
    return _within(tree.Always(item, noun), places)


# One thing from another


@rule
def nearest(side: str, any: Pattern, item: str = "") -> Pattern | None:
    anchor, subject = any, tree.subject(any)
    if isinstance(subject, tree.AllMusic | tree.Fact) or any == PIECE:
        return None
    like = {tree.Harmony: "chord", tree.WordsPattern: "word", tree.CadencePattern: "chord"}.get(
        type(subject), "note"
    )
    return tree.Nearest(_ITEMS[item or like], anchor, 1 if side == "after" else -1)


@rule
def nearest_by_rank(side: str, any: Pattern, item: str, nearest: str) -> Pattern | None:
    """As in "the first note after the rest"."""
    return _RULES["nearest"](side, any, item) if nearest == side else None


@rule
def set_in_time(
    when: str, thing: Pattern, any: Pattern | None = None, claim: Pattern | None = None
) -> Pattern | None:
    """As in "after the pause, the cello plays alone"."""
    event = any or claim
    return event and Within(event, (tree.Inside(thing, side=int(when)),))


@rule
def interval_between(one: Pattern, one2: Pattern) -> Pattern:
    goal, places = _unplaced(one2) if not _unplaced(one)[1] else (one2, ())
    return _within(tree.Distance(one, goal, "interval"), places)


@rule
def time_between(one: Pattern, one2: Pattern, unit: str) -> Pattern:
    return tree.Distance(one, one2, unit)


@rule
def time_between_entries(part: Parts, part2: Parts, unit: str = "beats") -> Pattern:
    return tree.Distance(part.having(_FIRST_ENTRY), part2.having(_FIRST_ENTRY), unit)


@rule
def move_with_an_end(move: Pattern, way: str, one: Pattern) -> Pattern | None:
    """As in "the leap to the highest note"."""
    subject, end = tree.subject(move), one
    if isinstance(tree.subject(one), tree.WordsPattern):
        end = Within(Note(), (tree.Touching(one, 1 if way == "to" else -1),))
    elif not (isinstance(tree.subject(one), Note) or one == Device("final")):
        return None
    if isinstance(subject, tree.IntervalPattern) and not subject.melodic:
        return None
    end, places = _unplaced(end)
    touching = tree.Touching(end, -1 if way == "to" else 1)
    return _within(_inside(move, lambda item: Within(item, (touching,))), places)


@rule
def degrees_or_chords(function: str, function2: str) -> Pattern:
    """ "Tonic to dominant" names chords, unless it is said of one line."""
    degrees = [tree.Degree(int(each)) for each in (function, function2)]
    notes, chords = tuple(Note((each,)) for each in degrees), tuple(map(tree.Harmony, degrees))
    return tree.Whichever(*(tree.Succession(items, (tree.Link(),)) for items in (notes, chords)))


@rule
def form_of_a_degree(note: Pattern) -> Pattern | None:
    """As in "is the seventh degree flat or natural"."""
    item, places = _unplaced(note)
    if not (isinstance(item, Note) and len(item.tests) == 1 and isinstance(item.tests[0], tree.Degree)):
        return Measured(note, "pitches")
    forms = tree.AnyOf(tuple(item.tests[0]._replace(alter=alter) for alter in (-1, 0, 1)))
    return _within(Measured(Note((forms,)), "degree"), places)


@rule
def holder_of_the_tune(part: Parts = _ALL) -> Pattern:
    return part.having(tree.Fact("tune"))


@rule
def notes_at_once(part: Parts) -> Pattern:
    return part.having(Measured(tree.ChordPattern(), "size"))


@rule
def degrees() -> Pattern:
    return tree.Fact("degrees")


@rule
def unanswerable() -> None:
    raise QueryError("that is a matter of judgement; ask for the range, the texture or a figure by name")


@rule
def said_of_a_part(part: Parts, claim: Pattern) -> Pattern | None:
    return part.having(claim) if tree.holds(claim, Having) else None


@rule
def apposition(thing: Pattern, thing2: Pattern) -> Pattern | None:
    """As in "the climax, a high G": the second says what the first is."""
    if len({isinstance(tree.subject(each), tree.OfAllParts) for each in (thing, thing2)}) > 1:
        return None
    item, places = _unplaced(thing2)
    return _within(Having(item, thing), places)
