"""Walking the tree: each leaf has a finder, and each branch composes the passages of its children."""

from itertools import groupby

from humcad.query import tree
from humcad.query.search import composing
from humcad.query.search.notes import find_notes, select
from humcad.query.search.passages import Passage, clipped, distinct, merged
from humcad.query.search.scope import Scope
from humcad.query.search.sheet import Sheet
from humcad.query.search.times import position_test, spans_of
from humcad.score.score import Score


def search(score: Score, pattern: tree.Pattern, part: int | None = None) -> list[Passage]:
    """The matches in order of time, with equal spans made one. `part` keeps to one `**kern` spine."""
    return Search(Sheet(score)).answer(pattern, part)


class Search:
    """One query's work on one score. What a query asks twice is found once."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self.everything = Scope(sheet, sheet.visible)
        self._scopes: dict[tuple[Scope, str], Scope] = {}
        self._found: dict[tuple[Scope, str, bool], list[Passage]] = {}

    def answer(self, pattern: tree.Pattern, part: int | None = None) -> list[Passage]:
        scope = self.everything if part is None else self.everything.of_part(part)
        return distinct(self.find(pattern, scope), fields=2)

    def find(self, pattern: tree.Pattern, scope: Scope, composed: bool = False) -> list[Passage]:
        """`composed` is set where passages will be joined to others; a note then goes on through its ties."""
        # Nodes of different kinds can be equal as tuples, but not as text.
        key = (scope, repr(pattern), composed)
        if key not in self._found:
            if isinstance(pattern, tree.Leaf):
                self._found[key] = scope.keep(self.leaf(pattern, scope, composed))
            else:
                self._found[key] = self.branch(pattern, scope, composed)
        return self._found[key]

    def branch(self, pattern: tree.Pattern, scope: Scope, composed: bool) -> list[Passage]:
        sheet = self.sheet
        match pattern:
            case tree.Within(item, conditions):
                narrowed = self.narrowed(scope, conditions)
                if any(isinstance(each, tree.Part) and each.instrument == "each" for each in conditions):
                    parts = map(narrowed.of_part, sheet.parts_of(narrowed.pool))
                    found = distinct(each for part in parts for each in self.find(item, part, composed))
                else:
                    found = self.find(item, narrowed, composed)
                for condition in conditions:
                    if isinstance(tree.core(condition), tree.Beat | tree.Edge):
                        found = list(filter(position_test(sheet, condition), found))
                return found
            case tree.Without(item, neighbour, link, before):
                # What comes next may lie beyond the bars asked for.
                neighbours = self.find(neighbour, Scope(sheet, scope.pool, None, scope.sides), not link.tied)
                return composing.without(
                    sheet, self.find(item, scope, not link.tied), neighbours, link, before
                )
            case tree.Either(items):
                return distinct(passage for item in items for passage in self.find(item, scope, composed))
            case tree.Succession(items, links):
                joins = not any(link.tied for link in links)
                found = self.find(items[0], scope, joins)
                if not composed:
                    # Nothing will come before these, so those that differ only in their first notes are one.
                    found = [each._replace(first=()) for each in found]
                for link, item in zip(links, items[1:], strict=True):
                    found = composing.follow(sheet, found, self.find(item, scope, joins), link)
                return found
            case tree.Repeat(item, times, link):
                return composing.repeat(sheet, self.find(item, scope, True), times, link)
            case tree.Together(items, order):
                found = self.find(items[0], scope, True)
                for item in items[1:]:
                    found = composing.together(sheet, found, self.find(item, scope, True), order)
                return found
            case tree.Lasting(item):
                return [each for each in self.find(item, scope, True) if self._lasts(pattern, each)]
            case tree.Nth(item, number, per_bar):
                found = self.find(item, scope, composed)
                starts = sorted({each.start for each in found})
                groups = [list(bar) for _, bar in groupby(starts, sheet.bar_index)] if per_bar else [starts]
                chosen = {
                    start
                    for group in groups
                    for start in (group[number:] if number < 0 else group[number - 1 : number])
                }
                return [each for each in found if each.start in chosen]
            case tree.BarsWith(item, lacking):
                having = {sheet.bar_index(each.opens) for each in self.find(item, scope)}
                bars = (bar for at, bar in enumerate(sheet.bars) if (at in having) != lacking)
                return scope.keep([scope.stretch(bar.start, bar.end) for bar in bars if bar.end > bar.start])
        raise TypeError(pattern)

    def leaf(self, leaf: tree.Leaf, scope: Scope, composed: bool) -> list[Passage]:
        """Each finder is imported when it is needed, since a shell loop pays for every import."""
        match leaf:
            case tree.Note():
                return find_notes(scope, leaf, composed)
            case tree.Interval() | tree.Motion():
                from humcad.query.search.intervals import find_intervals, find_motion

                return (
                    find_motion(scope, leaf) if isinstance(leaf, tree.Motion) else find_intervals(scope, leaf)
                )
            case tree.ChordPattern() | tree.Harmony():
                from humcad.query.search.chords import find_chords, find_harmonies

                return (
                    find_chords(scope, leaf)
                    if isinstance(leaf, tree.ChordPattern)
                    else find_harmonies(scope, leaf)
                )
            case tree.Run():
                from humcad.query.search.runs import find_runs

                return find_runs(scope, leaf)
            case tree.CadencePattern():
                from humcad.query.search.cadences import find_cadences

                return find_cadences(scope, leaf)
            case tree.Words(lyric):
                from humcad.query.search.lyrics import find_words

                return find_words(scope, lyric)
            case tree.Device():
                from humcad.query.search.devices import find_devices

                return find_devices(scope, leaf)
        from humcad.query.search.textures import find_textures, stretches

        if isinstance(leaf, tree.TexturePattern):
            return find_textures(scope, leaf)
        return stretches(scope, merged((self.sheet.events.onset[n], self.sheet.ends[n]) for n in scope.pool))

    def narrowed(self, scope: Scope, conditions: tree.Conditions) -> Scope:
        key = (scope, repr(conditions))
        if key not in self._scopes:
            sheet, pool, spans, sides = self.sheet, scope.pool, scope.spans, scope.sides
            for condition in conditions:
                if isinstance(tree.core(condition), tree.Time):
                    chosen = spans_of(sheet, condition, lambda inner: self.find(inner, self.everything))
                    spans = (
                        chosen
                        if spans is None
                        else [piece for span in chosen for piece in clipped(*span, spans)]
                    )
                elif isinstance(tree.core(condition), tree.Place):
                    pool = select(sheet, [condition], pool)
                if isinstance(condition, tree.Between):
                    sides = (
                        frozenset(select(sheet, [condition.one], pool)),
                        frozenset(select(sheet, [condition.other], pool)),
                    )
            self._scopes[key] = Scope(sheet, pool, spans, sides)
        return self._scopes[key]

    def _lasts(self, lasting: tree.Lasting, passage: Passage) -> bool:
        span = lasting.span
        excess = passage.end - passage.start - self.sheet.ticks(span.amount or 0, span.unit, passage.start)
        if lasting.side:
            return excess * lasting.side >= lasting.strict
        # A phrase of four bars is that long to the nearest bar.
        roughly = span.unit == "bar" and passage.opens != passage.closes
        return 2 * abs(excess) <= (self.sheet.ticks(1, "bar", passage.start) if roughly else 0)
