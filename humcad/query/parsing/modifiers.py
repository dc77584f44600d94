"""What can be said of any construct: how many, how long, which one. They apply from the inside out."""

from humcad.query import tree
from humcad.query.parsing.constructs.intervals import sized
from humcad.query.parsing.constructs.lines import RESTRUCK, SEVERAL, link_of
from humcad.query.parsing.constructs.relations import restatement_of
from humcad.query.parsing.rules import Mismatch, Rules
from humcad.query.parsing.terms import (
    Again,
    AllParts,
    Alone,
    Aside,
    Aspect,
    AtInterval,
    AtOnce,
    Consecutive,
    Content,
    Endpoint,
    Extent,
    Heading,
    Holder,
    InIntervals,
    Loudness,
    Many,
    NoteCount,
    Occasion,
    OwnEnd,
    PassageWord,
    Per,
    Position,
    Progression,
    Rank,
    Repeated,
    Resolves,
    Root,
    Superlative,
    Transformation,
    Turn,
    Wholly,
    conditions,
)
from humcad.query.tree import (
    AllMusic,
    ChordPattern,
    Count,
    Device,
    Either,
    Harmony,
    IntervalPattern,
    Link,
    Motion,
    Note,
    Pattern,
    Ranked,
    Repeat,
    RootMotion,
    Run,
    Section,
    Succession,
    Within,
)

MODIFIERS = Rules()
_Repeatable = (
    Note
    | IntervalPattern
    | ChordPattern
    | Harmony
    | Run
    | Device
    | Succession
    | Either
    | Section
    | tree.WordsPattern
)

_EXIT = Device("exit")
_IN_TURN = ("tuplet", "word", "syllable", "dotted rhythm", "Scotch snap", "slur", "tie")
# "For two bars" is then a least length.
_Passage = tree.TexturePattern | tree.Doubling | tree.Solo | tree.Activity | Motion
_Stretch = Section | Ranked | Run | Either | tree.Having | Device | Repeat | tree.CadencePattern


def _notes(item: Pattern) -> Pattern:
    """Music that is asked for by beat or by height is its notes."""
    return Note() if isinstance(item, AllMusic) else item


def _is_a_height(test: tree.Condition) -> bool:
    return isinstance(test, tree.Mark) and test.name.endswith("the staff")


@MODIFIERS
def resolving(item: Note | IntervalPattern | Harmony | Either | Device, resolves: Resolves) -> Pattern | None:
    if isinstance(item, IntervalPattern) and item.melodic:
        return None
    if isinstance(item, Device):
        return item if resolves and item.name.endswith("suspension") else None
    return tree.Resolving(item, bool(resolves))


@MODIFIERS
def chain_of_moves(item: RootMotion | Motion, _word: Consecutive | None, count: Count | None) -> Pattern:
    if isinstance(item, RootMotion):
        return item._replace(least=count.least if count else 2)
    chained = item._replace(whole=True)
    return tree.Lasting(chained, tree.Gap(count.least if count else 3, "note"), 1)


@MODIFIERS
def notes_in_a_row(
    item: Note,
    count: Count | None,
    word: Consecutive | None,
    repeated: list[Repeated],
    heading: Heading | None,
    again: Again | None,
) -> Pattern | None:
    is_one_pitch = any(isinstance(each, Root | tree.NoteRole) for each in item.tests) and not (count or word)
    if "same" in repeated and any(isinstance(each, tree.Lyric) for each in item.tests):
        return None
    if heading and (item.rest or is_one_pitch):
        return None
    if heading and not (count or word or repeated or again) and any(map(_is_a_height, item.tests)):
        return item  # "it rises above the staff"
    link = link_of(item.tests, heading)
    link = link._replace(same_pitch=True, restruck=True) if repeated and not item.rest else link
    return _repeated(item, [count, again], link)


@MODIFIERS
def in_a_row(
    item: _Repeatable,
    count: Count | None,
    word: Consecutive | Repeated | None,
    again: Again | None,
    turn: Turn | None,
) -> Pattern | None:
    if turn:
        return (
            _repeated(item, [count, again], Link(turn=turn))
            if isinstance(item, IntervalPattern) and item.melodic
            else None
        )
    if isinstance(item, IntervalPattern) and item.tests and item.sizes and str(word).endswith(" of"):
        return None  # "a run of quavers rises an octave" is no run of octaves
    if word == "same" and isinstance(item, Device) and item not in tree.SUNG:
        return None
    if isinstance(item, Device) and item.name not in _IN_TURN and not (word or again):
        return None
    if isinstance(item, Section) and not isinstance(word, Consecutive):
        return None
    if (
        isinstance(word, Repeated)
        and not (count or again)
        and not isinstance(item, ChordPattern | Succession | Either)
    ):
        if isinstance(item, tree.WordsPattern):
            return item
        if isinstance(item, Harmony) and not (item.root or item.special):
            return None
        is_sung = item in tree.SUNG
        return (
            tree.Alike(item, "words") if is_sung else _repeated(item, [], Link()) if word != "same" else None
        )
    if isinstance(item, Device) and item.name.endswith("suspension"):
        return _repeated(item, [count, again], Link(across=True, overlapping=True)) if word or again else None
    if isinstance(word, Repeated) and isinstance(item, ChordPattern):  # as struck, and not as harmonies
        return _repeated(
            item._replace(most=item.most or (None if item.size else tree.WIDEST)), [count, again], RESTRUCK
        )
    return _repeated(item, [count, again], Link())


def _repeated(item: Pattern, counts: list[Count | None], link: Link) -> Pattern:
    for times in [Count(*each) for each in counts if each] or [SEVERAL]:
        item = item if times == Count(1, 1) else Repeat(item, times, link)
    return item


@MODIFIERS
def going_one_way(item: Device, heading: Heading) -> Pattern | None:
    is_a_figure = item.name in ("tuplet", "melisma", "slur", "dotted rhythm", "Scotch snap", "word")
    return tree.Measured(item, "direction", "rising" if heading > 0 else "falling") if is_a_figure else None


@MODIFIERS
def doubled(
    item: Note | Run | Repeat | Succession | Device | IntervalPattern | tree.Restatement,
    interval: InIntervals,
) -> Pattern:
    doubling = tree.Doubling(sized(interval)._replace(melodic=False))
    return Within(item, (tree.Inside(doubling, shares_places=True),))


@MODIFIERS
def unaccompanied(
    item: Note | Run | Repeat | Succession | Device | tree.Restatement, _word: Alone
) -> Pattern | None:
    return None if item == _EXIT else Within(item, (tree.Inside(tree.TexturePattern(None, Count(1, 1))),))


@MODIFIERS
def throughout(item: Note | IntervalPattern | Either, _word: Wholly) -> Pattern:
    """As in "the bass moves only by step", which is said of bars unless a phrase is named."""
    return tree.Having(Section("bar"), item, "only")


@MODIFIERS
def all_falling_silent(item: Device, _word: AllParts) -> Pattern | None:
    return tree.Activity((tree.State("silent"),)) if item.name == "exit" else None


@MODIFIERS
def lasting(item: Pattern, length: Extent | NoteCount) -> Pattern | None:
    """Intervals and the moves of two voices last by following each other."""
    if isinstance(item, AllMusic):
        return None
    if (
        isinstance(item, IntervalPattern)
        and item.melodic is False
        and item.sizes
        and isinstance(length, Extent)
    ):
        doubling = tree.Lasting(
            tree.Doubling(item, fewest_notes=2), length.gap, length.side or 1, length.strict
        )
        return (
            Either((tree.Lasting(item, *length), doubling))
            if length.side >= 0
            else tree.Lasting(item, *length)
        )
    if isinstance(item, Motion):
        item = item._replace(whole=True)
    if (
        isinstance(item, _Passage) or item == _EXIT or getattr(item, "times", None) == SEVERAL
    ) and isinstance(length, Extent):
        length = length._replace(side=length.side or 1)
    if isinstance(item, tree.Doubling):
        item = item._replace(fewest_notes=2)
    if isinstance(length, Extent):
        is_one_note = (
            isinstance(item, Note)
            and not item.rest
            and not any(isinstance(each, tree.Length) for each in item.tests)
        )
        if isinstance(item, IntervalPattern) and item.melodic:
            return tree.Lasting(
                Repeat(item, Count(1, None, True)), length.gap, length.side or 1, length.strict
            )
        joins = isinstance(item, Note) and not is_one_note
        found = tree.Lasting(Repeat(item, Count(1, None, True)) if joins else item, *length)
        is_a_rest = isinstance(item, Note) and item.rest and not length.side
        return Either((found, tree.Lasting(item, *length))) if is_a_rest else found
    if isinstance(item, IntervalPattern) and item.melodic and length.least > 1:
        return Repeat(item, Count(length.least - 1, length.most and length.most - 1, length.whole))
    side = 1 if length.most is None else -1 if length.least < length.most else 0
    return tree.Lasting(item, tree.Gap(length.most or length.least, "note"), side)


@MODIFIERS
def positioned(item: Pattern, positions: list[Position]) -> Pattern:
    numbered = [
        each
        for each in positions
        if isinstance(each.condition, tree.Beat) and not isinstance(each.condition.which, str)
    ]
    if numbered[1:]:
        raise Mismatch(numbered[1], "{} is a second beat; a range is in whole bars")
    return at_positions(item, conditions(positions))


def at_positions(item: Pattern, positions: tree.Conditions) -> Pattern:
    """At one place, "the key" is not the home key."""
    if all(isinstance(each, tree.Edge) and each.is_end for each in positions):  # "a crescendo into bar 4"
        return Within(item, positions)
    return Within(tree.Fact("keys") if item == tree.Fact("key") else _notes(item), positions)


@MODIFIERS
def at_a_dynamic(item: Pattern, dynamics: list[Loudness]) -> Pattern | None:
    """A scale is not cut short of the note to which its crescendo leads."""
    is_a_line = isinstance(item, Run)
    wanted = tuple(
        each._replace(arriving=is_a_line) if isinstance(each, tree.Dynamic) else each
        for each in conditions(dynamics)
    )
    return None if item == _EXIT else Within(item, wanted)


@MODIFIERS
def with_all_parts(item: AllMusic, _word: AllParts) -> Pattern:
    return tree.Tutti(item)


@MODIFIERS
def length_of_each(item: AllMusic, aspect: Aspect, unit: Per) -> Pattern | None:
    return tree.Measured(Section(unit), aspect) if aspect == "length" and unit != "part" else None


@MODIFIERS
def measured(item: Pattern, aspect: Aspect) -> Pattern:
    return tree.Measured(_notes(item), aspect)


@MODIFIERS
def ranked(
    item: Pattern,
    contents: list[Content],
    superlative: Superlative | None,
    rank: Rank | None,
    many: Many | Count | None,
) -> Pattern | None:
    """In "the last phrase that ends on G" the rank comes last, and in "the last phrase ends on G" first."""
    if (contents and not isinstance(tree.subject(item), _Stretch)) or (many and not (superlative or rank)):
        return None
    if isinstance(item, AllMusic) and isinstance(rank, Rank) and not superlative:
        return None
    item = _having(_to_rank(item, superlative), [each for each in contents if each.restrictive])
    number = many.least if isinstance(many, Count) else many or 1
    if superlative and (item == Note() or isinstance(item, tree.Measured) and item.aspect == "length"):
        superlative = Superlative(
            {"widest": "longest", "narrowest": "shortest"}.get(superlative, superlative)
        )
    if superlative:
        item = Ranked(_notes(item), rank if rank and rank > 0 else 1, superlative, number)
    if rank and not (superlative and rank > 0):
        item = Ranked(Section("full bar") if item == Section("bar") else _notes(item), rank, many=number)
    return _having(item, [each for each in contents if not each.restrictive])


@MODIFIERS
def so_many_examples(item: Device | tree.CadencePattern | tree.Imitation, count: Count) -> Pattern | None:
    """ "Find two suspensions" is answered with all that there are."""
    return None if count.whole else item


@MODIFIERS
def at_an_end(item: Pattern, end: Endpoint | OwnEnd | Occasion) -> Pattern | None:
    """As in "what note does it end on", "where does phrase 2 end" and "the second time"."""
    if isinstance(tree.subject(item), Section) and abs(end) == 1:
        return Within(Note(), (tree.Touching(item, end),))
    if isinstance(end, OwnEnd) and item not in (*tree.SUNG, Note(), AllMusic(), Harmony(), ChordPattern()):
        return item  # "where does the scale begin" asks for no first scale
    item = tree.Fact("keys") if item == tree.Fact("key") else item
    is_described = isinstance(end, Endpoint) and isinstance(item, Device | Run) and item.tests
    return None if is_described else Ranked(_notes(item), end)


def _to_rank(item: Pattern, superlative: Superlative | None) -> Pattern:
    """ "The widest range" by itself is that of a part, and "the longest descent" is of many notes."""
    if item == tree.Fact("range") and superlative in ("highest", "lowest"):
        return Note()
    if isinstance(item, IntervalPattern) and item.direction and not item.leap and superlative == "longest":
        if item.sizes == (2, 2):
            return Run("stepwise line", direction=item.direction)
        return item if item.sizes else Repeat(Note(), SEVERAL, Link(direction=item.direction))
    if isinstance(item, AllMusic) and superlative in ("widest", "narrowest"):
        return tree.Each(tree.Fact("range"), "part")
    return item


def _having(item: Pattern, contents: list[Content]) -> Pattern:
    for content in contents:
        item = tree.Having(item, *content[:3])
    return item


@MODIFIERS
def in_each(item: Pattern, unit: Per) -> Pattern:
    return Section(unit) if isinstance(item, AllMusic) and unit != "part" else tree.Each(item, unit)


@MODIFIERS
def in_each_match(item: Pattern, holder: Holder) -> Pattern:
    return tree.Each(item, "match", holder=holder.pattern)


@MODIFIERS
def in_all_parts(item: Pattern, word: AllParts, together: AtOnce | None) -> Pattern:
    if item == Note(rest=True):
        return tree.Activity((tree.State("silent"),))
    if isinstance(item, tree.Restatement | tree.Imitation) and not together:
        return item
    if isinstance(item, Ranked) and isinstance(tree.subject(item), tree.OfAllParts):
        return item
    if word == "in both" and isinstance(item, IntervalPattern | Run) and not together:
        return item
    return tree.Each(item, "part") if isinstance(item, Ranked | tree.Fact) else tree.Tutti(item)


@MODIFIERS
def restated(
    item: Succession | Ranked | Run | Repeat | Section | Either,
    how: Transformation | Repeated,
    shift: AtInterval | None,
) -> Pattern | None:
    if how == "same":
        return None
    return restatement_of(item, "repetition" if isinstance(how, Repeated) else how, shift)


@MODIFIERS
def framed(item: Pattern, _words: list[PassageWord | Progression | Aside]) -> Pattern | None:
    is_misplaced = any(isinstance(each, Aside) for each in _words) and "Degree" not in repr(item)
    return None if isinstance(item, AllMusic) or is_misplaced else item
