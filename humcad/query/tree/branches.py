"""The patterns that are made of others: they join their passages, or select among them."""

from collections.abc import Callable, Iterator
from typing import Any

from humcad.query.tree.conditions import Beyond
from humcad.query.tree.leaves import (
    CadencePattern,
    ChordPattern,
    Count,
    Device,
    Gap,
    Harmony,
    IntervalPattern,
    RootMotion,
    Section,
    TexturePattern,
)
from humcad.query.tree.node import Condition, Conditions, Pattern, Record


class Link(Record):
    """How one item leads to the next. `across` lets it go on in another voice.

    With `overlapping`, the next may start before this one ends, as in a chain of suspensions.
    With `elided`, it may start on the last of this one's notes, as a scale does on that of a leap.
    `turn` is 1 where an interval goes on in the direction of the one before, and -1 where it turns back.
    """

    gap: Gap | None = None
    across: bool = False
    tied: bool = False
    slurred: bool = False
    direction: int | None = None
    same_pitch: bool = False
    restruck: bool = False
    overlapping: bool = False
    turn: int = 0
    elided: bool = False


class Succession(Pattern):
    items: tuple[Pattern, ...]
    links: tuple[Link, ...]


class Repeat(Pattern):
    item: Pattern
    times: Count
    link: Link = Link()


class Together(Pattern):
    """`order` is 1 where the first item lies above the others, and -1 where below."""

    items: tuple[Pattern, ...]
    order: int = 0


class Either(Pattern):
    items: tuple[Pattern, ...]


class Restatement(Pattern):
    """A model again: its `return`, `transposition`, `inversion`, `retrograde`, `augmentation` and so on."""

    name: str
    model: Pattern
    interval: IntervalPattern | None = None


class Whichever(Pattern):
    """Words that mean one thing of a single line, and another of music in parts."""

    in_a_line: Pattern
    in_parts: Pattern


class Otherwise(Pattern):
    """What the words mean at their strictest, or where the piece has none of that, more loosely."""

    strictly: Pattern
    loosely: Pattern


class Distance(Pattern):
    """From each match of one thing to the nearest of another, as an `interval`, in `beats` or in `bars`."""

    origin: Pattern
    goal: Pattern
    unit: str


class Change(Pattern):
    """The point where one key or meter gives way to another."""

    origin: Condition | None
    goal: Condition | None


class Selection(Pattern):
    """Some of the matches of `item`, or the same under other names."""

    item: Pattern


class Within(Selection):
    conditions: Conditions


class Lasting(Selection):
    """`side` is 1 for at least the span, -1 for at most, and 0 for exactly; `strict` leaves that out."""

    span: Gap
    side: int = 0
    strict: bool = False


class Ranked(Selection):
    """So `many` of the matches from the `number`th on, counted from 1 or back from -1.

    `by` is `order`, or a superlative such as `highest`, `longest`, `widest` or `commonest`.
    """

    number: int = 1
    by: str = "order"
    many: int = 1


class Each(Selection):
    """The item in each `bar`, `phrase` or `part` by itself. With `counted`, those with its number in them.

    The unit `match` stands for each match of `holder`.
    """

    unit: str
    counted: bool = False
    holder: Pattern | None = None


class Having(Selection):
    """The matches of `item` that hold `content`, or with `lacking`, the others.

    `fit` is `any`, `start`, `end`, `only`, `most`, `fewest`, or `same` where the content is the match itself.
    """

    content: Pattern
    fit: str = "any"
    lacking: bool = False
    times: Count | None = None


class Measured(Selection):
    """The item's matches, each named by an aspect such as its `length`. With `wanted`, those so named."""

    aspect: str
    wanted: str | None = None


class Alike(Selection):
    """The matches that share an aspect with the model, or without one, with another match.

    The aspects `start` and `end` are the pitches of so many `notes`.
    """

    aspect: str
    model: Pattern | None = None
    notes: int = 1


class Exceeding(Selection):
    """The matches that would rank before all those of `other`. `by` is as for `Ranked`, or `latest`."""

    other: Pattern
    by: str


class Spanning(Selection):
    """The matches whose lowest and highest notes are this far apart."""

    interval: IntervalPattern


class Nearest(Selection):
    """For each match of `anchor`, the item that comes next (`side` 1) or that came last (-1)."""

    anchor: Pattern
    side: int


class Always(Selection):
    """The item's matches if each match of `subject` is in one, and otherwise none."""

    subject: Pattern


class Counted(Selection):
    """One passage, named by the number of matches, or with `different`, by their different names."""

    different: bool = False


class Tutti(Selection):
    """The item in all parts at once."""


class Resolving(Selection):
    """The matches that resolve, or those that do not."""

    resolves: bool


class Without(Selection):
    """The matches of `item` that `neighbour` does not follow, or with `before`, precede."""

    neighbour: Pattern
    link: Link
    before: bool


# These belong to the music as a whole, and to no one part.
OfAllParts = Section | CadencePattern | Harmony | ChordPattern | TexturePattern | RootMotion | Change


class Query(Record):
    """`counts` is set by "how many" and `names` by "what". `corrections` are (typed, read) typos.

    `epithets` are its words of character, which narrow nothing.
    It `presumes` a match where it starts with "the", "what", "which" or "where".
    """

    pattern: Pattern
    counts: bool = False
    names: bool = False
    corrections: tuple[tuple[str, str], ...] = ()
    epithets: tuple[str, ...] = ()
    presumes: bool = False


def subject(pattern: Pattern) -> Pattern:
    """What a pattern selects from or repeats: the note of "the last two notes in bar 3"."""
    if isinstance(pattern, Selection | Repeat):
        return subject(pattern.item)
    return subject(pattern.items[0]) if isinstance(pattern, Either | Succession) else pattern


def holds(pattern: Pattern, kind: type) -> bool:
    """Whether a pattern, or one that it selects from, is of a kind."""
    return isinstance(pattern, kind) or (isinstance(pattern, Selection) and holds(pattern.item, kind))


def parts_apart(pattern: Pattern) -> bool:
    """Whether it asks about each part by itself, so that equal spans are different answers."""
    if pattern == Section("part") or (isinstance(pattern, Each) and pattern.unit == "part"):
        return True
    return isinstance(pattern, Selection) and parts_apart(pattern.item)


def conditions_of(pattern: Pattern) -> Conditions:
    """Those of a pattern and of all that it selects from."""
    own = pattern.conditions if isinstance(pattern, Within) else ()
    return own + (conditions_of(pattern.item) if isinstance(pattern, Selection) else ())


def rewritten(pattern: Pattern, rewrite: Callable[[Record], Record]) -> Pattern:
    """With each node rewritten, from the leaves up. The limit of a height or a length stays as it is.

    The interval at which something happens, such as an imitation, stays an interval.
    """

    def walk(node: Any) -> Any:
        if not isinstance(node, tuple) or isinstance(node, Beyond):
            return node
        if not isinstance(node, Record):
            return tuple(map(walk, node))
        new: Any = type(node)(*map(walk, node))
        if (interval := getattr(node, "interval", None)) and not isinstance(new.interval, IntervalPattern):
            new = new._replace(interval=interval)
        return rewrite(new)

    return walk(pattern)


def as_melodic(node: Record) -> Record:
    """For `rewritten`: an interval that the query leaves open is one between notes in turn."""
    is_open = isinstance(node, IntervalPattern) and node.melodic is None
    return node._replace(melodic=True) if is_open else node


def nodes(node: Any) -> Iterator[Record]:
    """A node and all that lie under it."""
    if isinstance(node, Record):
        yield node
    for child in node if isinstance(node, tuple) else ():
        yield from nodes(child)


def is_an_entry(pattern: Pattern) -> bool:
    found = subject(pattern)
    return isinstance(found, Device) and found.name.endswith("entry")
