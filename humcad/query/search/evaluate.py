"""Walking the tree: each leaf has a finder, and each branch composes or selects its children's passages."""

from collections.abc import Callable
from importlib import import_module
from operator import itemgetter

from humcad.query import tree
from humcad.query.search.counting import count_of
from humcad.query.search.notes import find_notes, select, with_kinds
from humcad.query.search.passages import Passage, clipped, events_of, one_for_each_span
from humcad.query.search.scope import Scope
from humcad.query.search.sheet import Sheet
from humcad.query.search.times import spans_of
from humcad.score.score import Score

# The module and function for each node. A shell loop pays for every import, so each waits until it is needed.
# A leaf's takes (scope, leaf), and a branch's (search, scope, branch, composed).
_FINDERS: dict[type, tuple[str, str]] = {
    tree.IntervalPattern: ("intervals", "find_intervals"),
    tree.Motion: ("motion", "find_motion"),
    tree.Doubling: ("motion", "find_doublings"),
    tree.ChordPattern: ("chords", "find_chords"),
    tree.Harmony: ("chords", "find_harmonies"),
    tree.RootMotion: ("progressions", "find_root_motion"),
    tree.CadencePattern: ("cadences", "find_cadences"),
    tree.CadenceRole: ("cadences", "find_cadence_roles"),
    tree.Run: ("runs", "find_runs"),
    tree.WordsPattern: ("lyrics", "find_words"),
    tree.Device: ("devices", "find_devices"),
    tree.TexturePattern: ("textures", "find_textures"),
    tree.Solo: ("textures", "find_solos"),
    tree.AllMusic: ("textures", "find_music"),
    tree.Imitation: ("imitation", "find_imitations"),
    tree.Handover: ("tunes", "find_handovers"),
    tree.Section: ("sections", "find_sections"),
    tree.Fact: ("sections", "find_facts"),
    tree.Either: ("composing", "find_either"),
    tree.Otherwise: ("composing", "find_otherwise"),
    tree.Succession: ("composing", "find_succession"),
    tree.Repeat: ("composing", "find_repeat"),
    tree.Without: ("composing", "find_without"),
    tree.Together: ("simultaneity", "find_together"),
    tree.Tutti: ("simultaneity", "find_tutti"),
    tree.Within: ("selecting", "find_within"),
    tree.Lasting: ("selecting", "find_lasting"),
    tree.Having: ("selecting", "find_having"),
    tree.Ranked: ("ranking", "find_ranked"),
    tree.Each: ("ranking", "find_in_each"),
    tree.Counted: ("ranking", "find_counted"),
    tree.Exceeding: ("ranking", "find_exceeding"),
    tree.Measured: ("aspects", "find_measured"),
    tree.Alike: ("aspects", "find_alike"),
    tree.Spanning: ("aspects", "find_spanning"),
    tree.Nearest: ("relating", "find_nearest"),
    tree.Distance: ("relating", "find_distances"),
    tree.Always: ("relating", "find_always"),
    tree.Whichever: ("selecting", "find_whichever"),
    tree.Activity: ("activity", "find_activity"),
    tree.Resolving: ("progressions", "find_resolving"),
    tree.Restatement: ("motifs", "find_restatements"),
    tree.Change: ("landmarks", "find_changes"),
}


# These are in every bar that they reach.
_HELD = ("pedal", "melisma", "slur", "tie")


def search(score: Score, pattern: tree.Pattern, part: int | None = None) -> list[Passage]:
    """The matches in order of time, with equal spans made one. `part` keeps to one `**kern` spine."""
    return Search(Sheet(score)).answer(pattern, part)


def _finder(pattern: tree.Pattern) -> Callable[..., list[Passage]]:
    module, name = _FINDERS[type(pattern)]
    finder: Callable[..., list[Passage]] = getattr(import_module(f"{__package__}.{module}"), name)
    return finder


class Search:
    """One query's work on one score. What a query asks twice is found once."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self.everything = Scope(sheet, sheet.visible)
        self._scopes: dict[tuple[Scope, tree.Conditions], Scope] = {}
        self._found: dict[tuple[Scope, tree.Pattern, bool], list[Passage]] = {}

    def answer(self, pattern: tree.Pattern, part: int | None = None) -> list[Passage]:
        scope = self.everything if part is None else self.everything.of_part(part)
        found = self.find(pattern, scope)
        return sorted(found, key=itemgetter(0)) if tree.parts_apart(pattern) else one_for_each_span(found)

    def count(self, pattern: tree.Pattern, part: int | None = None) -> int:
        """The answer to "how many"."""
        scope = self.everything if part is None else self.everything.of_part(part)
        return count_of(self.sheet, pattern, self.find(pattern, scope))

    def find(self, pattern: tree.Pattern, scope: Scope, composed: bool = False) -> list[Passage]:
        key = (scope, pattern, composed)
        if key not in self._found:
            if isinstance(pattern, tree.Device) and pattern.name in _HELD:
                found = self.leaf(pattern, scope, composed)
                self._found[key] = [each for each in found if scope.clip(each.start, each.end)]
            elif isinstance(pattern, tree.Leaf):
                self._found[key] = scope.keep(self.leaf(pattern, scope, composed))
            else:
                self._found[key] = self.branch(pattern, scope, composed)
        return self._found[key]

    def branch(self, pattern: tree.Pattern, scope: Scope, composed: bool) -> list[Passage]:
        return _finder(pattern)(self, scope, pattern, composed)

    def leaf(self, leaf: tree.Leaf, scope: Scope, composed: bool) -> list[Passage]:
        if isinstance(leaf, tree.Note):
            return with_kinds(self.sheet, leaf, find_notes(scope, leaf, composed))
        return _finder(leaf)(scope, leaf)

    def narrowed(self, scope: Scope, conditions: tree.Conditions) -> Scope:
        """Another pattern comes last, since it may be sought in the parts and bars that the rest name."""
        key = (scope, conditions)
        if key not in self._scopes:
            for condition in sorted(conditions, key=lambda each: isinstance(tree.core(each), tree.Inside)):
                if isinstance(tree.core(condition), tree.Time):
                    scope = self._timed(scope, condition)
                elif isinstance(tree.core(condition), tree.Location):
                    scope = _placed(scope, condition)
            self._scopes[key] = scope
        return self._scopes[key]

    def _timed(self, scope: Scope, time: tree.Condition) -> Scope:
        def find(inside: tree.Inside) -> list[Passage]:
            source = scope if inside.shares_places else self.everything
            spans = scope.spans if inside.shares_times else None
            found = self.find(inside.pattern, Scope(self.sheet, source.pool, spans, source.sides), True)
            if isinstance(tree.subject(inside.pattern), tree.CadencePattern) and not inside.side:
                from humcad.query.search.cadences import with_their_approach

                return with_their_approach(self.sheet, found)
            return found

        spans = spans_of(self.sheet, time, find)
        if scope.spans is not None:
            spans = [piece for span in spans for piece in clipped(*span, scope.spans)]
        pool = scope.pool
        if isinstance(time, tree.Inside) and time.owns:
            pool = sorted(events_of(find(time)).intersection(pool))
        return Scope(self.sheet, pool, spans, scope.sides)


def _placed(scope: Scope, place: tree.Condition) -> Scope:
    sheet, sides = scope.sheet, scope.sides
    pool = select(sheet, [place], scope.pool)
    if isinstance(place, tree.Between):
        sides = (frozenset(select(sheet, [place.one], pool)), frozenset(select(sheet, [place.other], pool)))
    return Scope(sheet, pool, scope.spans, sides)
