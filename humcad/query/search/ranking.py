"""The first, the last or the highest of an item's matches, in the whole or in each phrase, bar or part."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterator

from humcad.query import tree
from humcad.query.search.counting import count_of
from humcad.query.search.naming import length_name, name_of
from humcad.query.search.notes import loudness
from humcad.query.search.passages import Passage, events_of, merged
from humcad.query.search.scope import Scope, Searcher
from humcad.query.search.selecting import held_by, keeps_to_the_tune, note_count
from humcad.query.search.sheet import Sheet


def find_ranked(search: Searcher, scope: Scope, ranked: tree.Ranked, composed: bool) -> list[Passage]:
    item = ranked.item
    if ranked.by == "longest" and item == tree.Note(rest=True):  # a silence goes on over barlines
        item = tree.Repeat(item, tree.Count(1, None, True))
    return _chosen(scope.sheet, ranked, search.find(item, scope, True))


def _chosen(sheet: Sheet, ranked: tree.Ranked, found: list[Passage]) -> list[Passage]:
    """Matches that are equal by the measure share a rank."""
    if ranked.by in ("highest", "lowest"):
        found = [_outer_note(sheet, each, ranked.by) for each in found if _pitches(sheet, each)]
    if ranked.by in ("loudest", "softest"):
        found = [_while_it_holds(sheet, each, ranked.by) for each in found if not each.name.strip("mpf")]
    is_by_notes = ranked.by in ("longest", "shortest") and (
        isinstance(ranked.item, tree.Run | tree.Repeat) or ranked.item == tree.Device("melisma")
    )
    is_by_notes &= not getattr(tree.subject(ranked.item), "rest", False)
    values = list(map(_measure(sheet, ranked.by + " run" * is_by_notes, found), found))
    order = sorted(set(values), reverse=ranked.number < 0)
    first = abs(ranked.number) - 1
    wanted = set(order[first : first + ranked.many])
    chosen = [each for each, value in zip(found, values, strict=True) if value in wanted]
    if ranked.by in ("longest", "shortest") and not isinstance(ranked.item, tree.Measured):
        return [_with_length(sheet, each, is_by_notes) for each in chosen]
    return chosen


def _measure(sheet: Sheet, by: str, found: list[Passage]) -> Callable[[Passage], int]:
    """The least comes first."""
    if by in ("commonest", "rarest"):
        counts = Counter(name_of(sheet, each) for each in found)
        return lambda passage: counts[name_of(sheet, passage)] * (-1 if by == "commonest" else 1)

    if by == "middle":
        places = sorted({each.opens for each in found})
        return lambda passage: abs(2 * bisect_left(places, passage.opens) + 1 - len(places))

    def width(passage: Passage) -> int:
        pitches = _pitches(sheet, passage) or [0]
        return max(pitches) - min(pitches)

    measures: dict[str, Callable[[Passage], int]] = {
        "order": lambda passage: passage.opens,
        "latest": lambda passage: -passage.opens,
        "highest": lambda passage: -max(_pitches(sheet, passage)),
        "lowest": lambda passage: min(_pitches(sheet, passage)),
        "longest": lambda passage: passage.start - passage.end,
        "shortest": lambda passage: passage.end - passage.start,
        "longest run": lambda passage: -note_count(sheet, passage),
        "shortest run": lambda passage: note_count(sheet, passage),
        "widest": lambda passage: -width(passage),
        "narrowest": width,
        "most": lambda tally: -int(tally.name),
        "fewest": lambda tally: int(tally.name),
        "loudest": lambda passage: -loudness(passage.name),
        "softest": lambda passage: loudness(passage.name),
    }
    return measures[by]


def _while_it_holds(sheet: Sheet, level: Passage, by: str) -> Passage:
    """The loudest passage ends where a diminuendo starts, and the softest at a crescendo."""
    hairpin = "diminuendo" if by == "loudest" else "crescendo"
    notes = sorted(events_of([level]))
    signs = (sign for part in sheet.parts_of(notes) for sign in sheet.dynamics(part) if sign.name == hairpin)
    end = min([level.end, *(sign.start for sign in signs if sign.start > level.start)])
    return level._replace(end=end, notes=tuple(n for n in notes if sheet.events.onset[n] < end))


def _pitches(sheet: Sheet, passage: Passage) -> list[int]:
    return [sheet.events.midi[n] for n in events_of([passage]) if n in sheet.pitched]


def _outer_note(sheet: Sheet, passage: Passage, by: str) -> Passage:
    """A chord on one stem is one match of "note", but only one of its notes is the highest."""
    if len(passage.first) != 1 or passage.opens != passage.closes or passage.name or len(passage.notes) == 1:
        return passage
    struck = sorted(events_of([passage]) & sheet.pitched - sheet.heads.keys()) or passage.first
    return sheet.tone((max if by == "highest" else min)(struck, key=sheet.events.midi.__getitem__))


def _with_length(sheet: Sheet, passage: Passage, in_notes: bool) -> Passage:
    name = name_of(sheet, passage)
    length = f"{note_count(sheet, passage)} notes" if in_notes else length_name(sheet, passage)
    return passage._replace(name=name if length in name else f"{name}, {length}", pieces=())


def find_exceeding(search: Searcher, scope: Scope, wanted: tree.Exceeding, composed: bool) -> list[Passage]:
    found, others = (search.find(each, scope, True) for each in (wanted.item, wanted.other))
    if wanted.by in ("highest", "lowest"):
        found, others = ([each for each in side if _pitches(scope.sheet, each)] for side in (found, others))
    measure = _measure(scope.sheet, wanted.by, found)
    best = min(map(measure, others), default=None)
    return [each for each in found if best is not None and measure(each) < best]


def find_counted(search: Searcher, scope: Scope, tally: tree.Counted, composed: bool) -> list[Passage]:
    found = search.find(tally.item, scope, True)
    names = dict.fromkeys(name_of(scope.sheet, each) for each in found if tally.different)
    name = f"{len(names)}: {', '.join(names)}" if names else str(count_of(scope.sheet, tally.item, found))
    spans = scope.clip(0, scope.sheet.score.end)
    start, end = (spans[0][0], spans[-1][1]) if spans else (0, 0)
    return [Passage(start, end, (), (), tuple(events_of(found)), start, start, name=name)]


def find_in_each(search: Searcher, scope: Scope, each: tree.Each, composed: bool) -> list[Passage]:
    groups = list({"part": _by_part, "match": _by_match}.get(each.unit, _by_section)(search, scope, each))
    if each.counted:
        return [unit._replace(name=str(count_of(scope.sheet, each.item, found))) for unit, found in groups]
    return [passage for _, found in groups for passage in found]


def _by_part(search: Searcher, scope: Scope, each: tree.Each) -> Iterator[tuple[Passage, list[Passage]]]:
    for part in sorted(scope.sheet.parts_of(scope.pool), reverse=True):
        own = scope.of_part(part)
        spans = own.clip(0, scope.sheet.score.end)
        if spans:
            yield own.stretch(spans[0][0], spans[-1][1]), search.find(each.item, own, True)


def _by_match(search: Searcher, scope: Scope, each: tree.Each) -> Iterator[tuple[Passage, list[Passage]]]:
    """What lies in one voice holds only its own notes."""
    assert each.holder
    for holder in search.find(
        each.holder,
        Scope(scope.sheet, scope.sheet.visible, scope.spans)
        if isinstance(tree.subject(each.holder), tree.OfAllParts)
        else scope,
        True,
    ):
        pool = sorted(events_of([holder])) if holder.first else scope.heard(holder.start, holder.end)
        yield holder, search.find(each.item, Scope(scope.sheet, pool, merged([holder[:2]])), True)


def _by_section(search: Searcher, scope: Scope, each: tree.Each) -> Iterator[tuple[Passage, list[Passage]]]:
    """The item is found once, and shared out, so that the work does not grow with the number of sections."""
    sheet, item = scope.sheet, each.item
    sections = search.find(tree.Section(each.unit), scope)
    if each.unit == "phrase" and keeps_to_the_tune(scope, item):
        scope = scope.of_the_tune()
    if isinstance(item, tree.Fact):
        for section in sections:
            yield (
                section,
                search.find(
                    item,
                    Scope(
                        sheet,
                        sorted(events_of([section]) & set(scope.struck(section.start, section.end))),
                        merged([section[:2]]),
                    ),
                ),
            )
        return
    ranked = item if isinstance(item, tree.Ranked) else None
    found = sorted(search.find(ranked.item if ranked else item, scope, True), key=lambda one: one.opens)
    for section in sections:
        held = [one for one in held_by(section, found) if one.closes < section.end or not one.first]
        yield section, _chosen(sheet, ranked, held) if ranked else held
