"""One thing as seen from another: the next, how far away it is, and whether it is always there."""

from bisect import bisect_left, bisect_right
from operator import itemgetter

from humcad.query import tree
from humcad.query.search.aspects import line_of
from humcad.query.search.composing import as_heard_before
from humcad.query.search.naming import amount_name, move_name
from humcad.query.search.passages import Passage, clipped, distinct, events_of, merged
from humcad.query.search.scope import Scope, Searcher

_PLAIN = (tree.Note(), tree.Harmony(), tree.CadencePattern(), *tree.SUNG)


def find_nearest(search: Searcher, scope: Scope, wanted: tree.Nearest, composed: bool) -> list[Passage]:
    """Beside a note, the nearest note or word is in the same part, unless it names its own.

    Of things of a special kind, those that adjoin their anchor are meant, if any do.
    """
    sheet = scope.sheet
    edge = itemgetter(0 if wanted.side > 0 else 1)
    by_part: dict[frozenset[int], list[Passage]] = {}
    for each in sorted(search.find(wanted.item, Scope(sheet, scope.pool), True), key=edge):
        by_part.setdefault(sheet.parts_of(each.first), []).append(each)
    found: list[Passage] = []
    adjoining: list[Passage] = []
    is_special = wanted.item not in _PLAIN and not isinstance(wanted.item, tree.Section)
    event = tree.subject(wanted.anchor)
    is_a_point = isinstance(event, tree.Change) or event == tree.Device("modulation")
    places = tuple(
        each for each in tree.conditions_of(wanted.item) if isinstance(each, tree.Part | tree.Hand)
    )
    # In "the cello's note before the rest", the rest is the cello's.
    source = search.narrowed(scope, places) if getattr(wanted.anchor, "rest", False) else scope
    for anchor in as_heard_before(sheet, search.find(wanted.anchor, source, True), wanted.item):
        start, end = anchor.start, anchor.start if is_a_point else anchor.end
        start = end if event in tree.BARLINES else start
        if is_special and isinstance(event, tree.CadencePattern):
            start = anchor.opens
        own = sheet.parts_of(anchor.first)
        is_a_line = bool(own) and own in by_part and not tree.is_an_entry(wanted.anchor)
        for items in [by_part[own]] if is_a_line else by_part.values():
            if wanted.side > 0:
                at = bisect_left(items, end, key=edge)
            else:
                at = bisect_right(items, start, key=edge) - 1
            near = items[at : at + 1] if at >= 0 else []
            found += near
            adjoining += [each for each in near if is_special and edge(each) in (start, end)]
    return distinct(adjoining or found)


def find_distances(search: Searcher, scope: Scope, wanted: tree.Distance, composed: bool) -> list[Passage]:
    """To the first that does not start before it, or else back to the last."""
    sheet = scope.sheet
    goals = sorted(search.find(wanted.goal, scope, True), key=itemgetter(0))
    found = []
    for origin in search.find(wanted.origin, scope, True) if goals else ():
        goal = goals[min(bisect_left(goals, origin.start, key=itemgetter(0)), len(goals) - 1)]
        notes = (*line_of(sheet, origin)[-1:], *line_of(sheet, goal)[:1])
        if wanted.unit == "interval" and notes[1:]:
            passage = scope.melody(sorted(notes))._replace(name=move_name(sheet, *notes))
        elif wanted.unit != "interval":
            start, end = sorted((origin.start, goal.start))
            name = amount_name(sheet, start, end, wanted.unit[:-1])
            passage = Passage(start, max(end, goal.end), (), (), notes, start, end, name=name)
        else:
            continue
        found.append(passage)
    return found


def find_always(search: Searcher, scope: Scope, wanted: tree.Always, composed: bool) -> list[Passage]:
    found = search.find(wanted.item, scope, True)
    notes, spans = events_of(found), merged(each[:2] for each in found)

    def is_among_them(each: Passage) -> bool:
        return not notes.isdisjoint(each.first) if each.first else bool(clipped(each.start, each.end, spans))

    return found if all(map(is_among_them, search.find(wanted.subject, scope, True))) else []
