"""How many there are of something, as a musician counts them."""

from humcad.query import tree
from humcad.query.search.passages import Passage, events_of
from humcad.query.search.sheet import Sheet


def count_of(sheet: Sheet, pattern: tree.Pattern, found: list[Passage]) -> int:
    """What lies in one voice counts once in each part that has it, and each note of a chord is a note.

    A tied note is one, unless a length or a sign on its noteheads is asked for.
    """
    while isinstance(pattern, tree.Within):
        pattern = pattern.item
    if not isinstance(pattern, tree.Note):
        return len({(each.start, each.end, _owner(sheet, pattern, each)) for each in found})
    if tree.Mark("fermata") in pattern.tests:  # all the parts pause at once
        return len({each.end for each in found})
    events = events_of(found)
    if any(isinstance(tree.core(test), tree.Mark) and test != tree.Mark("tied") for test in pattern.tests):
        notes = {sheet.heads.get(n, n) for n in events}
        return len({(sheet.events.line[n], sheet.events.column[n]) for n in notes})
    if any(isinstance(tree.core(test), tree.Length) for test in pattern.tests):
        return len(events)
    return len({sheet.heads.get(n, n) for n in events})


def _owner(sheet: Sheet, pattern: tree.Pattern, passage: Passage) -> object:
    """Words that all the voices sing together are sung once."""
    if tree.parts_apart(pattern):
        return sheet.parts_of(events_of([passage]))
    is_sung = isinstance(pattern, tree.WordsPattern) or pattern in tree.SUNG
    return None if is_sung or len(passage.first) != 1 else sheet.events.part[passage.first[0]]
