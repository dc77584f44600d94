"""Things that are alike, one that exceeds another, and what is always so."""

from humcad.query import tree
from humcad.query.parsing.sentences.slots import Parts, inside, unplaced, within
from humcad.query.tree import (
    Having,
    Pattern,
    Ranked,
    Section,
)

_NOTES_OF_A_MOTIF = 4


def alike(
    section: Pattern, likeness: str = "music", section2: Pattern | None = None, notes: int = 1
) -> Pattern | None:
    """Phrases are the same even where a note is divided for a syllable."""
    (item, places), (model, others) = unplaced(section), unplaced(section2 or section)
    if places and others and places != others:
        return None
    aspect = "tune" if likeness == "music" and tree.subject(item) == Section("phrase") else likeness
    if section2 or not tree.holds(item, Ranked) and not tree.conditions_of(item) or _is_several(item):
        return within(tree.Alike(item, aspect, section2 and model, notes), places or others)
    return within(tree.Alike(tree.subject(item), aspect, item, notes), places)


def _is_several(item: Pattern) -> bool:
    ranges = [each.ranges for each in tree.conditions_of(item) if isinstance(each, tree.Bars)]
    return (
        isinstance(item, tree.Either)
        or (isinstance(item, Ranked) and item.many > 1)
        or any(each[1:] for each in ranges)
    )


def alike_at_an_edge(
    section: Pattern, edge: str, section2: Pattern | None = None, count: tree.Count | None = None
) -> Pattern | None:
    return alike(section, edge, section2, count.least if count else 1)


def alike_in_a_motif(section: Pattern, edge: str, section2: Pattern | None = None) -> Pattern | None:
    return alike(section, edge, section2, _NOTES_OF_A_MOTIF)


def rhyming(section: Pattern, section2: Pattern | None = None) -> Pattern | None:
    return alike(section, "rhyme", section2)


def rhyming_words(lyric: Pattern, lyric2: Pattern) -> Pattern | None:
    if not isinstance(lyric, tree.WordsPattern):
        return None
    return Having(lyric2, tree.Device("rhyme", (lyric.lyric,)), "same")


def transposed(section: Pattern, section2: Pattern) -> Pattern | None:
    shaped, same = alike(section, "shape", section2), alike(section, "tune", section2)
    return Having(shaped, same, lacking=True) if shaped and same else None


def shifted(section: Pattern, interval: tree.IntervalPattern, height: str) -> Pattern:
    """As in "bar 1 is repeated a step lower"."""
    model, places = unplaced(section)
    shift = interval._replace(direction=1 if height == "rising" else -1)
    return within(tree.Restatement("return", within(model, places), shift), places)


def all_alike(section: Pattern, likeness: str) -> Pattern:
    first = Ranked(section)
    return tree.Always(tree.Either((first, tree.Alike(section, likeness, first))), section)


def exceeding(thing: Pattern, comparative: str, one: Pattern) -> Pattern | None:
    is_alike = type(tree.subject(thing)) is type(tree.subject(one))
    if not is_alike:
        return None
    item, places = unplaced(thing)
    if unplaced(one)[1]:
        return tree.Exceeding(thing, one, comparative)
    return within(tree.Exceeding(item, one, comparative), places)


def in_order(one: Pattern, side: str, thing: Pattern) -> Pattern:
    """As in "does the climax come before the trill", which need not be just before."""
    return tree.Exceeding(one, thing, "latest" if side == "after" else "order")


def more_in_one_part(part: Parts, most: str, thing: Pattern, part2: Parts) -> Pattern:
    return tree.Exceeding(part.having(tree.Counted(thing)), part2.having(tree.Counted(thing)), most)


def more_of_one_thing(most: str, thing: Pattern, thing2: Pattern) -> Pattern:
    other, places = unplaced(thing2) if not unplaced(thing)[1] else (thing2, ())
    return within(tree.Exceeding(tree.Counted(thing), tree.Counted(other), most), places)


def once_only(noun: Pattern) -> Pattern:
    return inside(noun, lambda item: Having(item, tree.Alike(item, "name"), "same", lacking=True))


def always(claim: Pattern, noun: Pattern) -> Pattern | None:
    if isinstance(tree.subject(noun), tree.TexturePattern) or tree.holds(claim, Ranked) != tree.holds(
        noun, Ranked
    ):
        return None
    item, places = unplaced(claim)
    if (
        isinstance(item, tree.Within) and item.item != unplaced(noun)[0]
    ):  # "all the notes in bar 1" are only those
        times = tuple(each for each in item.conditions if isinstance(each, tree.Bars) and not each.reached)
        places += times
    return within(tree.Always(item, noun), places)


def said_of_a_part(part: Parts, claim: Pattern) -> Pattern | None:
    return part.having(claim) if tree.holds(claim, Having) else None


def apposition(thing: Pattern, thing2: Pattern) -> Pattern | None:
    """As in "the climax, a high G": the second says what the first is."""
    if len({isinstance(tree.subject(each), tree.OfAllParts) for each in (thing, thing2)}) > 1:
        return None
    item, places = unplaced(thing2)
    return None if places and unplaced(thing)[1] else within(Having(item, thing), places)


def itself(claim: Pattern | None = None, imitation: Pattern | None = None) -> Pattern | None:
    return claim or imitation


def occurrences(section: Pattern, likeness: str = "music") -> Pattern | None:
    """Some bars or a phrase, and those that are like them."""
    others = alike(section, likeness)
    item = unplaced(section)[0]
    return (
        tree.Either((section, others))
        if others and (tree.holds(item, Ranked) or tree.conditions_of(item))
        else None
    )


def sung_alike(lyric: Pattern, lyric2: Pattern) -> Pattern:
    return tree.Alike(tree.Either((lyric, lyric2)), "start")


def not_moving_so(note: Pattern, move: Pattern) -> Pattern | None:
    """As in "a leading note that does not rise"."""
    (item, places), (way, others) = unplaced(note), unplaced(move)
    if not (isinstance(item, tree.Note) and isinstance(way, tree.IntervalPattern) and way.melodic):
        return None
    return within(tree.Without(item, way._replace(origin=item.tests), tree.Link(), False), places + others)


def instead(thing: Pattern, thing2: Pattern) -> Pattern:
    """As in "the leading note falls instead of rising": where it does the one, it does not do the other."""
    item, places = unplaced(thing)
    other = (
        thing2._replace(origin=item.origin)
        if isinstance(item, tree.IntervalPattern) and isinstance(thing2, tree.IntervalPattern)
        else thing2
    )
    return within(Having(item, other, lacking=True), places)


def excepting(noun: Pattern, claim: Pattern) -> Pattern | None:
    """As in "lines that do not rhyme with line 1", which are not that line either."""
    if not isinstance(claim, tree.Alike | tree.Exceeding | tree.Spanning) or claim.item != noun:
        return None
    model = claim.model if isinstance(claim, tree.Alike) else None
    return Having(noun, tree.Either((claim, model)) if model else claim, "same", lacking=True)


def ending_as_it_starts(lasting_thing: str) -> Pattern:
    found = tree.Alike(Ranked(tree.Harmony(), -1), lasting_thing, Ranked(tree.Harmony()))
    return tree.Measured(found, "key") if lasting_thing == "key" else found


def higher_at_an_edge(section: Pattern, edge: str, height: str, section2: Pattern) -> Pattern:
    side = 1 if edge == "start" else -1
    one, other = (tree.Within(tree.Note(), (tree.Touching(each, side),)) for each in (section, section2))
    return Having(section, tree.Exceeding(one, other, "highest" if height == "rising" else "lowest"), edge)


def always_alike(thing: Pattern) -> Pattern:
    return all_alike(thing, "pitches")


def entering_alike(part: Parts, part2: Parts) -> Pattern:
    entry = Ranked(tree.Device("entry"))
    return tree.Alike(part.having(entry), "pitch class", part2.having(entry))


def louder(section: Pattern, loudness: str, section2: Pattern) -> Pattern:
    return tree.Exceeding(tree.Measured(section, "dynamic"), tree.Measured(section2, "dynamic"), loudness)
