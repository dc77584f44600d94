"""Some of an item's matches: those in a place, of a length, or with something in them."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable
from itertools import compress
from operator import itemgetter

from humcad.query import tree
from humcad.query.search.counting import count_of
from humcad.query.search.passages import Passage, Span, clipped, covers, events_of, merged
from humcad.query.search.scope import Scope, Searcher
from humcad.query.search.sheet import Sheet
from humcad.query.search.times import is_on_beat, kinds_of, spans_of

# These are in every bar or phrase that they reach, and anything else only where it opens.
_SPREAD_OUT = tree.Section | tree.Doubling | tree.Solo | tree.TexturePattern | tree.AllMusic | tree.Activity
# Here, the end of a tie is no note of its own.
_OF_WHOLE_NOTES = frozenset(map(tree.Beat, ("across", "strong", "weak", "on", "off")))
_LAST_BAR = tree.Bars(((-1, -1),), counted=True, reached=True)
_OF_THE_TUNE = (tree.Section("phrase"), tree.Section("half"), tree.Section("strain"), *tree.SUNG)


def find_within(search: Searcher, scope: Scope, within: tree.Within, composed: bool) -> list[Passage]:
    found = _within(search, scope, within, composed)
    wider = within._replace(conditions=tuple(_widened(each, within.item) for each in within.conditions))
    return found if found or wider == within else _within(search, scope, wider, composed)


def _widened(condition: tree.Condition, item: tree.Pattern) -> tree.Condition:
    """What is "at the end" may lead to the last bar, and "the leap in bar 4" may cross its barline."""
    if isinstance(condition, tree.Bars) and condition.presumed and not tree.holds(item, tree.Ranked):
        return tree.AnyOf((tree.Edge(condition), tree.Edge(condition, is_end=True)))
    return _LAST_BAR._replace(ranges=((-2, -1),)) if condition == _LAST_BAR else condition


def _within(search: Searcher, scope: Scope, within: tree.Within, composed: bool) -> list[Passage]:
    within = within._replace(conditions=tuple(_as_reached(each, within.item) for each in within.conditions))
    narrowed = search.narrowed(scope, within.conditions)
    if any(_is_about_the_tune(narrowed, within.item, each) for each in within.conditions):
        narrowed = narrowed.of_the_tune()
    found = search.find(within.item, narrowed, composed or not _OF_WHOLE_NOTES.isdisjoint(within.conditions))
    for condition in within.conditions:
        if isinstance(tree.core(condition), tree.Alignment):
            found = list(filter(_position_test(search, narrowed, condition), found))
        if isinstance(condition, tree.Touching) and isinstance(within.item, tree.Fact):
            found = _at_each_moment(found, _moments(search, narrowed, condition))
    if within.item == tree.AllMusic() and not (scope.is_placed and scope.sheet.staves[1:]):
        return [_named_by_setting(scope.sheet, each, within.conditions) for each in found]
    return found


def _named_by_setting(sheet: Sheet, passage: Passage, conditions: tree.Conditions) -> Passage:
    """The music "in duple or triple time" is named by its meter, and what is "loud or soft" by its level."""
    kinds = {type(tree.core(each)) for each in conditions}
    if tree.InMeter in kinds and (meter := sheet.score.bar_at(passage.start).meter):
        return passage._replace(name=f"{meter.name}, {' '.join(kinds_of(meter))}")
    if tree.Dynamic in kinds and kinds.isdisjoint((tree.Part, tree.Hand)):
        parts, start = sheet.parts_of(events_of([passage])), passage.start
        marked = (each for part in parts for each in sheet.dynamics(part) if each.start < passage.end)
        names = dict.fromkeys(each.name for each in marked if each.end > start)
        exact = [each.name for each in conditions if isinstance(each, tree.Dynamic) and each.name in names]
        return passage._replace(name=", ".join(dict.fromkeys(exact or names)))
    return passage


def _at_each_moment(facts: list[Passage], moments: list[Span]) -> list[Passage]:
    """ "The key at each pause" has a row for each, even where the key stays."""
    return [
        fact._replace(start=start, end=end, opens=start, closes=start)
        for fact in facts
        for start, end in clipped(fact.start, fact.end, moments)
    ]


def _touched(search: Searcher, scope: Scope, touching: tree.Touching) -> list[Passage]:
    pattern, subject = touching.pattern, tree.subject(touching.pattern)
    is_of_all = isinstance(subject, tree.OfAllParts) and subject != tree.Section("piece")
    is_of_all |= isinstance(pattern, tree.Within) and not is_melodic(pattern)
    return search.find(pattern, search.everything if is_of_all else scope, True)


def _moments(search: Searcher, scope: Scope, touching: tree.Touching) -> list[Span]:
    """Each for as long as the notes that are struck then."""
    ends = scope.sheet.ends
    edges = {_edge(each, touching.side) for each in _touched(search, scope, touching)}
    return [(edge[0], min((ends[n] for n in scope.struck(*edge)), default=edge[1])) for edge in sorted(edges)]


def _as_reached(condition: tree.Condition, item: tree.Pattern) -> tree.Condition:
    is_in_turn = isinstance(
        item, tree.Succession | tree.Repeat | tree.Run | tree.Motion | tree.Device | tree.RootMotion
    )
    is_in_turn |= isinstance(item, tree.IntervalPattern) and item.melodic is not False
    if not (isinstance(condition, tree.Bars) and condition.reached):
        return condition
    return tree.Edge(condition, condition.ranges[0][0] < 0) if is_in_turn else condition


def _is_about_the_tune(scope: Scope, item: tree.Pattern, condition: tree.Condition) -> bool:
    """The notes of a phrase are the tune's, and so is the note on which a piece ends or a word is sung."""
    if not isinstance(condition, tree.Inside | tree.Touching):
        return False
    section = tree.subject(condition.pattern)
    if isinstance(condition, tree.Touching):
        is_sung = tree.subject(item) in tree.SUNG
        is_of_the_piece = section == tree.Section("piece") and not isinstance(tree.subject(item), tree.Run)
        is_of_the_piece &= not any(isinstance(each, tree.Mark) for each in getattr(item, "tests", ()))
        return is_sung or (is_melodic(item) and (is_of_the_piece or section == tree.Section("phrase")))
    return section == tree.Section("phrase") and keeps_to_the_tune(scope, item)


def keeps_to_the_tune(scope: Scope, item: tree.Pattern) -> bool:
    """Within a phrase: the first or last notes are the tune's, and in a solo song all are."""
    is_by_order = isinstance(item, tree.Ranked) and item.by == "order"
    subject = tree.subject(item)
    is_any_interval = isinstance(subject, tree.IntervalPattern) and subject.melodic is None
    return (is_melodic(item) or is_any_interval) and (is_by_order or len(scope.sheet.score.sung_parts) == 1)


def _position_test(search: Searcher, scope: Scope, condition: tree.Condition) -> Callable[[Passage], bool]:
    """A test of where a passage starts or ends."""
    sheet = scope.sheet
    match condition:
        case tree.Not(inner):
            test = _position_test(search, scope, inner)
            return lambda passage: not test(passage)
        case tree.AnyOf(options):
            tests = [_position_test(search, scope, option) for option in options]
            return lambda passage: any(test(passage) for test in tests)
        case tree.Edge(bars, is_end):
            spans = spans_of(sheet, bars, lambda _: [])
            if not is_end:
                return lambda passage: covers(spans, passage.start, passage.start)
            # A stretch that stops at the barline still leads into the bar.
            return lambda passage: bool(clipped(passage.end - 1, passage.end + (not passage.first), spans))
        case tree.Touching(pattern, side):
            others = _touched(search, scope, condition)
            moments = merged(_edge(each, side) for each in others)
            # "The leap to the highest note" is in that note's voice.
            is_a_line = all(len(each.first) == 1 for each in others) and not scope.is_placed
            own = events_of(others) if side and (is_a_line or is_melodic(pattern)) else None
            ends = {each.end for each in others if side < 0}
            is_the_piece = side < 0 and pattern == tree.Section("piece")

            def is_the_rest_after(passage: Passage) -> bool:
                is_a_rest = bool(passage.first) and passage.first[0] not in sheet.pitched
                return is_a_rest and (passage.end if is_the_piece else passage.start) in ends

            def touches(passage: Passage) -> bool:
                is_apart = (
                    own is not None and len(passage.first) == 1 and own.isdisjoint(events_of([passage]))
                )
                return not is_apart and bool(clipped(*_reach(passage, side), moments))

            return lambda passage: touches(passage) or is_the_rest_after(passage)
        case tree.Beat():
            return lambda passage: is_on_beat(sheet, condition, passage)
    raise TypeError(condition)


def _edge(passage: Passage, side: int) -> Span:
    time = passage.closes if side < 0 else passage.opens
    return time, time + 1


def _reach(passage: Passage, side: int) -> Span:
    """Notes in turn touch an edge with their own first or last note, and anything else while it lasts."""
    return _edge(passage, side) if side and passage.first and passage.opens != passage.closes else passage[:2]


def find_lasting(search: Searcher, scope: Scope, lasting: tree.Lasting, composed: bool) -> list[Passage]:
    return [each for each in search.find(lasting.item, scope, True) if _lasts(scope.sheet, lasting, each)]


def _lasts(sheet: Sheet, lasting: tree.Lasting, passage: Passage) -> bool:
    amount, unit, _ = lasting.span
    if unit in ("note", "syllable"):
        size = note_count(sheet, passage) if unit == "note" else sheet.syllable_count(events_of([passage]))
        excess = size - (amount or 0)
    else:
        excess = passage.end - passage.start - sheet.ticks(amount or 0, unit, passage.start)
    if lasting.side:
        return excess * lasting.side >= lasting.strict
    # A phrase of four bars is that long to the nearest bar.
    roughly = unit == "bar" and passage.opens != passage.closes and (amount or 0) > 1
    return 2 * abs(excess) <= (sheet.ticks(1, "bar", passage.start) if roughly else 0)


def note_count(sheet: Sheet, passage: Passage) -> int:
    """How many times a note is struck, in the voice that has most."""
    struck: dict[object, set[int]] = {}
    for n in events_of([passage]) & sheet.pitched:
        if n not in sheet.heads:
            struck.setdefault(sheet.voices[n], set()).add(sheet.events.onset[n])
    return max(map(len, struck.values()), default=0)


def find_having(search: Searcher, scope: Scope, having: tree.Having, composed: bool) -> list[Passage]:
    holders = search.find(having.item, scope, True)
    having = having._replace(content=reading_in(scope, having.content))
    if having.fit == "same":
        meant = sorted(search.find(having.content, scope, True), key=lambda each: each.opens)
        return [
            each
            for each in holders
            if events_of([each]).isdisjoint(events_of(held_by(each, meant))) == having.lacking
        ]
    if tree.subject(having.item) == tree.Section("part"):
        parts = [scope.of_part(min(scope.sheet.parts_of(events_of([each])))) for each in holders]
        has = [bool(search.find(having.content, part)) != having.lacking for part in parts]
        return list(compress(holders, has))
    of_the_tune = tree.subject(having.item) in _OF_THE_TUNE and (
        having.fit in ("start", "end", "only") or keeps_to_the_tune(scope, having.content)
    )
    source = scope.of_the_tune() if of_the_tune and is_melodic(having.content) else scope
    contents = sorted(search.find(having.content, source, having.fit != "any"), key=lambda each: each.opens)
    if having.fit in ("most", "fewest"):
        counts = [count_of(scope.sheet, having.content, held_by(holder, contents)) for holder in holders]
        best = (max if having.fit == "most" else min)(counts, default=0)
        wanted = best or having.fit == "fewest"
        return [holder for holder, count in zip(holders, counts, strict=True) if wanted and count == best]
    if having.times:
        # A bar of three crotchets may have a chord on each.
        is_a_rhythm = any(isinstance(each, tree.Length) for each in getattr(having.content, "tests", ()))
        helds = (held_by(holder, contents) for holder in holders)
        counts = [len(held) if is_a_rhythm else count_of(scope.sheet, having.content, held) for held in helds]
        least, most, _ = having.times
        return [
            each for each, count in zip(holders, counts, strict=True) if least <= count <= (most or count)
        ]
    if having.fit == "only" and isinstance(having.content, tree.Within):
        source = search.narrowed(source, having.content.conditions)
    holds = _holding_test(source, having, contents)
    return [holder for holder in holders if holds(holder) != having.lacking]


def _holding_test(scope: Scope, having: tree.Having, contents: list[Passage]) -> Callable[[Passage], bool]:
    content, is_a_bar = tree.subject(having.content), tree.subject(having.item) == tree.Section("bar")
    is_spread_out = isinstance(
        tree.subject(content.items[0]) if isinstance(content, tree.Together) else content, _SPREAD_OUT
    )
    if having.fit == "end" and isinstance(content, tree.Note) and content.rest:
        # A bar ends with its last rest, but a phrase ends before it.
        times = {each.end if is_a_bar else each.start for each in contents}
        return lambda holder: holder.end in times
    if having.fit == "any" and is_spread_out:
        lasting = merged(each[:2] for each in contents)
        if is_a_bar and tree.holds(having.content, tree.Lasting):
            return lambda holder: covers(lasting, holder.start, holder.end - 1)
        if is_a_bar and content == tree.TexturePattern("homorhythmic"):
            return lambda holder: _is_filled(scope, holder, lasting)
        if is_a_bar and _says_who_plays(content):
            return lambda holder: _has_no_other_parts(
                scope, holder, clipped(holder.start, holder.end, lasting)
            )
        return lambda holder: bool(clipped(holder.start, holder.end, lasting))
    # A leap from one line to the next is in neither, nor does one over the barline spoil a bar without any.
    is_a_move = isinstance(content, tree.IntervalPattern) and (having.lacking or not is_a_bar)
    if having.fit == "any" and (is_a_move or tree.subject(having.item) in tree.SUNG):
        return lambda holder: any(each.closes < holder.end for each in held_by(holder, contents))
    if having.fit == "any":
        return lambda holder: bool(held_by(holder, contents))
    if having.fit == "only":
        return _only_test(scope, having.content, contents)
    side = 1 if having.fit == "start" else -1
    spans = merged(_reach(each, side) for each in contents)
    return lambda holder: bool(clipped(*_edge(holder, side), spans))


def _is_filled(scope: Scope, bar: Passage, spans: list[Span]) -> bool:
    onsets = [scope.sheet.events.onset[n] for n in scope.struck(bar.start, bar.end)]
    return bool(onsets) and all(covers(spans, time, time) for time in onsets)


def _says_who_plays(content: tree.Pattern) -> bool:
    return isinstance(content, tree.Solo) or isinstance(content, tree.TexturePattern) and not content.name


def _has_no_other_parts(scope: Scope, bar: Passage, spans: list[Span]) -> bool:
    """A quaver's rest in one of three parts makes no "bar for two instruments"."""
    heard = scope.sheet.parts_of(n for span in spans for n in scope.heard(*span))
    return bool(spans) and heard == scope.sheet.parts_of(scope.heard(bar.start, bar.end))


def _only_test(scope: Scope, content: tree.Pattern, contents: list[Passage]) -> Callable[[Passage], bool]:
    """Whether every note is in a match; of intervals, whether one reaches every note but the first."""
    sheet = scope.sheet
    moves = isinstance(tree.subject(content), tree.IntervalPattern)
    matched = (
        {sheet.heads.get(each.last[0], each.last[0]) for each in contents} if moves else events_of(contents)
    )

    def holds(holder: Passage) -> bool:
        notes = [n for n in scope.struck(holder.start, holder.end) if n not in sheet.heads]
        return len(notes) > moves and all(
            n in matched or (moves and sheet.events.onset[n] <= holder.opens) for n in notes
        )

    return holds


def held_by(holder: Passage, passages: list[Passage]) -> list[Passage]:
    """Those that open within it. They are in the order in which they open."""
    opens = itemgetter(5)
    return passages[
        bisect_left(passages, holder.start, key=opens) : bisect_right(passages, holder.end - 1, key=opens)
    ]


def reading_in(scope: Scope, pattern: tree.Pattern) -> tree.Pattern:
    """A song with a keyboard counts as a line."""
    if not isinstance(pattern, tree.Whichever):
        return pattern
    sheet = scope.sheet
    is_a_song = len(sheet.score.sung_parts) == 1 and any(staff.hand for staff in sheet.staves)
    is_a_line = scope.is_placed or sheet.is_melody or (is_a_song and isinstance(pattern.in_a_line, tree.Note))
    return pattern.in_a_line if is_a_line else pattern.in_parts


def find_whichever(search: Searcher, scope: Scope, wanted: tree.Whichever, composed: bool) -> list[Passage]:
    return search.find(reading_in(scope, wanted), scope, composed)


def is_melodic(pattern: tree.Pattern) -> bool:
    """Whether it is made of notes in turn, and names no part."""
    subject = tree.subject(pattern)
    in_turn = (
        isinstance(subject, tree.Note | tree.Run)
        and not getattr(subject, "rest", False)
        or (isinstance(subject, tree.IntervalPattern) and subject.melodic)
    )
    return bool(in_turn) and not (
        isinstance(pattern, tree.Within)
        and any(isinstance(each, tree.Location) for each in pattern.conditions)
    )
