"""What the slots of a form can hold. Each function reads a slot's words, and gives None for others."""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple, Protocol

from humcad.query import tree
from humcad.query.parsing.errors import QueryError
from humcad.query.parsing.rewriting import fits
from humcad.query.parsing.scanner import Token
from humcad.query.tree import Pattern

PIECE = tree.Section("piece")
_EVENTS = tree.Note | tree.IntervalPattern | tree.Harmony | tree.ChordPattern | tree.CadencePattern
_AROUND_PARTS = "article|and|or|comma|either|of"
_PLAYERS = "player|place|all_parts|others"
_NOUNS = "plural|section|chord|cadence|note|harmony|numeral|degree|test|device|leap|rest|length"


class SlotReader(Protocol):
    terms: Callable[[str], list[Token]]

    def attempt(self, text: str, names: bool = False) -> tree.Query | None: ...


class Parts(NamedTuple):
    """Each part that is named; none for all, or with `others`, for those that the sentence does not name."""

    each: tree.Conditions
    others: bool = False

    @property
    def places(self) -> tree.Conditions:
        return (tree.AnyOf(self.each),) if self.each[1:] else self.each

    def having(self, pattern: Pattern) -> Pattern:
        return tree.Within(pattern, self.places) if self.each else pattern


def _terms(reader: SlotReader, text: str) -> list[Token]:
    with suppress(QueryError):
        return reader.terms(text)
    return []


def _parts(reader: SlotReader, text: str) -> Parts | None:
    terms = _terms(reader, text if text.lower().startswith(("the ", "both ")) else "the " + text) or _terms(
        reader, text
    )
    players = [each for each in terms if not fits(each, _AROUND_PARTS)]
    if (
        not players
        or not all(fits(each, _PLAYERS) for each in players)
        or not fits(terms[-1], _PLAYERS + "|either")
    ):
        return None
    named = [each.value for each in players if fits(each, "player|place")]
    if any(isinstance(each, tree.Hand) for each in named) and not any(each.kind == "and" for each in terms):
        named = [each for each in named if isinstance(each, tree.Hand)]
    elif players[1:] and not any(fits(each, "and|or|comma") for each in terms):
        return None
    options = (one for each in named for one in (each.options if isinstance(each, tree.AnyOf) else [each]))
    return Parts(tuple(options), players[0].kind == "others")


def _anything(reader: SlotReader, text: str) -> Pattern | None:
    """A thing, a part, some bars or the piece."""
    with suppress(QueryError):
        terms = reader.terms(text)
        if all(fits(each, "article|piece|link=it") for each in terms):
            return PIECE
        if fits(terms[0], "in|on|at|of|from|to|and|or|comma|link=by|with|frame=what"):
            return None
    query = reader.attempt(text, names=True)
    return query.pattern if query and not query.counts else None


def _thing(reader: SlotReader, text: str) -> Pattern | None:
    found = _anything(reader, text)
    is_a_thing = found and found != PIECE and not isinstance(tree.subject(found), tree.AllMusic)
    return found if is_a_thing else None


def _one(reader: SlotReader, text: str) -> Pattern | None:
    """A thing that is picked out, as "the last note" is."""
    found = _section(reader, text) or _thing(reader, text)
    is_picked = found and (
        tree.holds(found, tree.Ranked)
        or isinstance(tree.subject(found), tree.WordsPattern | tree.Fact)
        or tree.subject(found) == tree.Device("final")
        or any(isinstance(each, tree.Touching | tree.Bars) for each in tree.conditions_of(found))
    )
    return found if is_picked else None


def _event(reader: SlotReader, text: str) -> Pattern | None:
    """One note, interval or chord."""
    found = _one(reader, text)
    return found if found and isinstance(tree.subject(found), _EVENTS) else None


def _owner(reader: SlotReader, text: str) -> Pattern | None:
    """A thing that is only named, as before "'s". What a part owns is said in a phrase."""
    is_a_clause = any(fits(each, _PLAYERS + "|link|in|on|at") for each in _terms(reader, text))
    return None if is_a_clause else _section(reader, text) or _thing(reader, text)


def _singular(reader: SlotReader, text: str) -> Pattern | None:
    terms = _terms(reader, text)
    is_one = terms and (terms[0].kind == "count" or not any(each.plural for each in terms))
    is_one = is_one and not any(each.kind == "link" for each in terms)
    return _thing(reader, text) if is_one else None


def _noun(reader: SlotReader, text: str) -> Pattern | None:
    return _thing(reader, text) if any(fits(each, _NOUNS) for each in _terms(reader, text)[-1:]) else None


def _section(reader: SlotReader, text: str) -> Pattern | None:
    """Phrases or bars."""
    terms = _terms(reader, text)
    is_cut_short = any(each.kind == "during" for each in terms) and fits(terms[-1], _PLAYERS)
    if is_cut_short or any(fits(each, "link=does|link=is|link=are") for each in terms):
        return None
    found = _anything(reader, text)
    if isinstance(found, tree.Within) and found.item == tree.AllMusic():
        has_bars = any(isinstance(each, tree.Bars) and not each.reached for each in found.conditions)
        return found._replace(item=tree.Section("bar")) if has_bars else None
    is_section = found and found != PIECE and isinstance(tree.subject(found), tree.Section)
    return found if is_section and not fits(next(iter(terms[-1:]), None), "link") else None


def _of_a_kind(*kinds: type) -> Callable[[SlotReader, str], Pattern | None]:
    def read(reader: SlotReader, text: str) -> Pattern | None:
        found = _thing(reader, text)
        return found if found and isinstance(tree.subject(found), kinds) else None

    return read


def _note(reader: SlotReader, text: str) -> Pattern | None:
    """Single notes of some kind. After a verb, "a sharp" is no A sharp."""
    found = _thing(reader, text.removeprefix("a ") if text.startswith(("a sharp", "a flat")) else text)
    item = found.item if isinstance(found, tree.Within) else found
    return (
        found
        if isinstance(item, tree.Note | tree.Either) and isinstance(tree.subject(item), tree.Note)
        else None
    )


def _interval(reader: SlotReader, text: str) -> tree.IntervalPattern | None:
    found = _thing(reader, text)
    return found if isinstance(found, tree.IntervalPattern) and (found.sizes or found.semitones) else None


def _count(reader: SlotReader, text: str) -> tree.Count | None:
    terms = _terms(reader, text)
    return terms[0].value if len(terms) == 1 and terms[0].kind == "count" else None


def _rank(reader: SlotReader, text: str) -> int | None:
    found = _thing(reader, text.removeprefix("the ") + " note")
    return (
        found.number
        if isinstance(found, tree.Ranked) and found == tree.Ranked(tree.Note(), found.number)
        else None
    )


def setting(reader: SlotReader, text: str) -> Callable[[Pattern], Pattern] | None:
    """What words such as "in the alto in bar 3" do to a pattern."""

    def around(frame: Pattern | None, pattern: Pattern) -> Pattern | None:
        if isinstance(frame, tree.Within | tree.Each):
            return (inner := around(frame.item, pattern)) and frame._replace(item=inner)
        return pattern if frame == tree.Note() else None

    frame = _thing(reader, "notes " + text)
    return (lambda pattern: around(frame, pattern) or pattern) if around(frame, PIECE) else None


SLOTS: dict[str, Callable[[SlotReader, str], object]] = {
    "words": lambda _, text: text,
    "part": _parts,
    "any": _anything,
    "thing": _thing,
    "one": _one,
    "noun": _noun,
    "singular": _singular,
    "nearest": lambda reader, text: (
        found if isinstance(found := _thing(reader, text), tree.Nearest) else None
    ),
    "owner": _owner,
    "event": _event,
    "section": _section,
    "chord": _of_a_kind(tree.Harmony, tree.ChordPattern),
    "note": _note,
    "figure": lambda reader, text: None if _note(reader, text) else _thing(reader, text),
    "cadence": _of_a_kind(tree.CadencePattern),
    "move": _of_a_kind(tree.IntervalPattern, tree.Run),
    "imitation": _of_a_kind(tree.Imitation),
    "fact": _of_a_kind(tree.Fact),
    "lyric": lambda reader, text: None if text[-1].isalpha() else _of_a_kind(tree.WordsPattern)(reader, text),
    "interval": _interval,
    "count": _count,
    "rank": _rank,
    "setting": setting,
}


def unplaced(pattern: Pattern) -> tuple[Pattern, tree.Conditions]:
    """A pattern without the parts that it names, and those."""
    if not isinstance(pattern, tree.Within):
        return pattern, ()
    places = tuple(each for each in pattern.conditions if isinstance(tree.core(each), tree.Location))
    return within(pattern.item, tuple(each for each in pattern.conditions if each not in places)), places


def within(pattern: Pattern, conditions: tree.Conditions) -> Pattern:
    return tree.Within(pattern, conditions) if conditions else pattern


def inside(pattern: Pattern, make: Callable[[Pattern], Pattern]) -> Pattern:
    """Its parts and times hold for what is made of it."""
    return pattern._replace(item=make(pattern.item)) if isinstance(pattern, tree.Within) else make(pattern)
