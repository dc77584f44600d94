"""Which part does something, and what parts are doing."""

from humcad.query import tree
from humcad.query.parsing.sentences.slots import Parts, inside
from humcad.query.tree import (
    Activity,
    Device,
    Having,
    Measured,
    Pattern,
    Ranked,
    Section,
    State,
)

_BAR, _PART = Section("bar"), Section("part")
_FIRST_ENTRY, _MOTIF = Ranked(Device("entry")), Device("opening motif")
_PLAYING, _SILENCE = (Activity((State(name),)) for name in ("playing", "silent"))
_ALL = Parts(())


def part_with_most(thing: Pattern, most: str, part: Parts = _ALL) -> Pattern:
    return part.having(inside(thing, lambda item: Ranked(tree.Each(item, "part", True), by=most)))


def part_with_longest_silence() -> Pattern:
    return Ranked(tree.Each(_SILENCE, "part"), by="longest")


def parts_without(thing: Pattern = _PLAYING) -> Pattern:
    return inside(thing, lambda item: Having(_PART, item, lacking=True))


def parts_resting() -> Pattern:
    return tree.Otherwise(parts_without(), Having(_PART, tree.Note(rest=True)))


def parts_never_silent() -> Pattern:
    return Having(_PART, Having(_BAR, _PLAYING, lacking=True), lacking=True)


def parts_playing() -> Pattern:
    return Having(_PART, _PLAYING)


def part_entering(rank: int = 1) -> Pattern:
    return Ranked(tree.Each(_FIRST_ENTRY, "part"), rank)


def entering_in_turn(part: Parts, rank: int) -> Pattern:
    return Having(part.having(_FIRST_ENTRY), part_entering(rank), "same")


def holder_of_the_tune(part: Parts = _ALL) -> Pattern:
    return part.having(tree.Fact("tune"))


def _states(part: Parts, name: str, other: Parts) -> list[State]:
    if part.others:
        return [State(name, tuple(map(tree.Not, other.places)))]
    return [State(name, (each,)) for each in part.each] or [State(name, tuple(map(tree.Not, other.places)))]


def activity(part: Parts, state: str, part2: Parts, state2: str) -> Pattern | None:
    if not (part.each or part2.each):
        return None
    return Activity((*_states(part, state, part2), *_states(part2, state2, part)))


def playing_without(part: Parts, part2: Parts) -> Pattern | None:
    return activity(part, "playing", part2, "silent")


def moving_alike(part: Parts) -> Pattern | None:
    ways = (Activity(tuple(_states(part, name, _ALL))) for name in ("rising", "falling"))
    return tree.Either(tuple(ways)) if not part.each or part.each[2:] else None


def sections_in_silence(section: Pattern, part: Parts) -> Pattern:
    return part.having(Having(section, _PLAYING, lacking=True))


def bars_of_silence(part: Parts) -> Pattern:
    return part.having(Having(Section("full bar"), _PLAYING, lacking=True))


def silence_before_entry(part: Parts, unit: str = "bars") -> Pattern:
    return part.having(Measured(Ranked(_SILENCE), unit))


def length_of_silence(part: Parts, unit: str = "length") -> Pattern:
    return part.having(Measured(_SILENCE, unit))


def bars_of_playing(part: Parts) -> Pattern:
    return part.having(Having(_BAR, _PLAYING))


def never_silent(part: Parts) -> Pattern:
    return part.having(tree.Always(Having(_BAR, _PLAYING), _BAR))


def notes_at_once(part: Parts) -> Pattern:
    return part.having(Measured(tree.ChordPattern(), "size"))


def taken_up(
    part: Parts,
    part2: Parts = _ALL,
    section: Pattern = _MOTIF,
    interval: tree.IntervalPattern | None = None,
    height: str = "",
) -> Pattern:
    """As in "the viola takes up the cello's opening idea"."""
    shift = interval and interval._replace(direction=1 if height == "rising" else -1)
    return part.having(tree.Restatement("return", part2.having(section), shift))


def lying_apart(part: Parts, interval: tree.IntervalPattern, height: str, part2: Parts) -> Pattern | None:
    """As in "the alto is a third below the soprano"."""
    if len(part.each) != 1 or len(part2.each) != 1 or interval.melodic:
        return None
    order = tree.Together(
        (part.having(tree.Note()), part2.having(tree.Note())), 1 if height == "rising" else -1
    )
    return tree.Within(interval, (tree.Between(*part.each, *part2.each), tree.Inside(order)))


def entering_sooner(part: Parts, part2: Parts, side: str) -> Pattern:
    by = "latest" if side == "after" else "order"
    return tree.Exceeding(part.having(_FIRST_ENTRY), part2.having(_FIRST_ENTRY), by)


def time_between_entries(part: Parts, part2: Parts, unit: str = "beats") -> Pattern:
    return tree.Distance(part.having(_FIRST_ENTRY), part2.having(_FIRST_ENTRY), unit)


def parts_spanning(interval: tree.IntervalPattern) -> Pattern:
    return tree.Each(tree.Spanning(tree.Fact("range"), interval), "part")


def never(part: Parts, claim: Pattern) -> Pattern:
    return part.having(Having(_PART, claim, lacking=True))


def always_above(part: Parts, height: str, part2: Parts) -> Pattern:
    """It is so if they never cross."""
    notes = (part.having(tree.Note()), part2.having(tree.Note()))
    crossings = tree.Together(notes, -1 if height == "rising" else 1)
    return Having(Section("piece"), crossings, lacking=True)


def parts_with(thing: Pattern) -> Pattern:
    return inside(thing, lambda item: Having(_PART, item))


def sections_without_a_rest(section: Pattern, part: Parts) -> Pattern:
    return part.having(Having(section, tree.Note(rest=True), lacking=True))
