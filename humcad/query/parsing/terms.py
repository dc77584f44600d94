"""The types of term from which a phrase is made, and the prepositions that may introduce each.

A pitch, a length, a mark and the like are their own nodes of the tree. The other terms have a type here.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from humcad.query import tree
from humcad.query.parsing.scanner import Token

Root = tree.Pitch | tree.Degree
Test = tree.Length | tree.Mark | tree.NoteRole | tree.Lyric | tree.Beyond | tree.Not


class Spoken(str):
    """A term that is a word of the vocabulary, or the name for which it stands."""


class NoteWord(Spoken): ...


class ChordWord(Spoken): ...


class IntervalWord(Spoken): ...


class MelodyWord(Spoken): ...


class PassageWord(Spoken): ...


class Progression(Spoken): ...


class RootWord(Spoken): ...


class ChangeWord(Spoken): ...


class DoublingWord(Spoken): ...


class HandoverWord(Spoken): ...


class ImitationWord(Spoken): ...


class Transformation(Spoken): ...


class CadenceKind(Spoken): ...


class VoiceRole(Spoken): ...


class TextureKind(Spoken): ...


class MotionKind(Spoken): ...


class Shape(Spoken): ...


class Quality(Spoken): ...


class Mode(Spoken): ...


class Manner(Spoken): ...


class Leap(Spoken): ...


class Stepwise(Spoken): ...


class Compound(Spoken): ...


class Consecutive(Spoken): ...


class Repeated(Spoken): ...


class AtOnce(Spoken): ...


class Alone(Spoken): ...


class Only(Spoken): ...


class AllParts(Spoken): ...


class Superlative(Spoken): ...


class Per(Spoken): ...


class Wholly(Spoken): ...


class Approached(Spoken): ...


class Aside(Spoken): ...


class Aspect(Spoken): ...


class Semitones(int): ...


class Heading(int): ...


class Octaves(int): ...


class Rank(int): ...


class Endpoint(int): ...


class OwnEnd(int):
    """As in "where does the scale begin", and not "it begins with a scale"."""


class Occasion(int):
    """As in "the second time"."""


class Turn(int): ...


class Many(int): ...


class Lacking(int): ...


class Resolves(int): ...


class Again(tree.Count): ...


class NoteCount(tree.Count): ...


class VoiceCount(tree.Count): ...


class InIntervals(tree.IntervalPattern):
    """As in "in thirds"."""


class AtInterval(tree.IntervalPattern):
    """As in "at the fifth"."""


class Pitches(tuple[Root, ...]): ...


class Members(tuple[Root, ...]):
    """As in "containing C and E"."""


class Rest(tuple[tree.Condition, ...]): ...


class Size(NamedTuple):
    least: int
    most: int


class Named(tree.Record):
    """As in "C major"."""

    root: Root
    mode: str


class Inversion(tree.Record):
    number: int | None


class Extent(tree.Record):
    gap: tree.Gap
    side: int
    strict: bool


class PitchAnchor(tree.Record):
    """As in "a third above C"."""

    side: int
    pitch: Root


class Ready(tree.Record):
    """Words that are a whole pattern, as "circle of fifths" is."""

    pattern: tree.Pattern


class Qualifier(tree.Record):
    """`preposition` is the one that introduced it, and `joint` says how several parts were listed."""

    condition: tree.Condition
    preposition: str = ""
    joint: str = "and"


class Origin(Qualifier): ...


class Goal(Qualifier): ...


class FromPart(Qualifier): ...


class ToPart(Qualifier): ...


class FromState(Qualifier): ...


class ToState(Qualifier): ...


class Where(Qualifier): ...


class When(Qualifier): ...


class Loudness(Qualifier): ...


class Position(Qualifier): ...


class Model(tree.Record):
    """As in "an inversion of the opening motif"."""

    pattern: tree.Pattern


class Holder(tree.Record):
    """As in "the first note of each triplet"."""

    pattern: tree.Pattern


class Content(tree.Record):
    """As in "bars with a trill". It is restrictive in "the first phrase that ends on G"."""

    pattern: tree.Pattern
    fit: str
    lacking: bool
    restrictive: bool


Setting = Where | When | Loudness | Position
Adjective = tree.Mark | tree.NoteRole | Heading | Quality | Manner | Consecutive | Repeated


def _size(value: int | tuple[int, int]) -> Size:
    return Size(value, value) if isinstance(value, int) else Size(*value)


def _state(value: Any) -> tree.Condition:
    return value if hasattr(value, "_fields") else tree.InKey(*value)


def _inversion(value: int | str) -> Inversion:
    return Inversion(value if isinstance(value, int) else {"any": None, "some": -1, "0": 0}[value])


def _beats(beats: tuple[tree.Condition, ...]) -> Position:
    return Position(tree.AnyOf(beats) if beats[1:] else beats[0])


def _itself(value: object) -> object:
    return value


# The kinds of token, the prepositions that may come before them ("-" for none), and the term that they are.
_TERMS: tuple[tuple[str, str, Callable[[Any], object]], ...] = (
    ("pitch degree", "- on of at", _itself),
    ("pitch degree", "with", lambda pitch: Members([pitch])),
    ("pitches", "- on of", Pitches),
    ("pitches", "with", Members),
    ("length", "- on of in with lasting", _itself),
    ("test lyric", "- on of in with", _itself),
    ("pitch degree length test", "from", Origin),
    ("pitch degree length test", "to ending", Goal),
    ("harmony numeral short_interval device section fact", "- of", _itself),
    ("rest", "- on of", Rest),
    ("note", "- on of in", NoteWord),
    ("chord", "- on of", ChordWord),
    ("interval", "- of at", IntervalWord),
    ("melody", "- of", MelodyWord),
    ("passage", "- of in", PassageWord),
    ("progression", "-", Progression),
    ("root_motion", "- with", RootWord),
    ("change", "-", ChangeWord),
    ("doubling", "-", DoublingWord),
    ("handover", "-", HandoverWord),
    ("imitation", "- in of", ImitationWord),
    ("transformation", "- in", Transformation),
    ("cadence", "- of", CadenceKind),
    ("voice_role", "- with", VoiceRole),
    ("texture", "- of in", TextureKind),
    ("motion", "- in of", MotionKind),
    ("shape", "- of", Shape),
    ("quality", "- of", Quality),
    ("mode", "- in", Mode),
    ("manner", "- of", Manner),
    ("leap", "- of with", Leap),
    ("step", "- of in", Stepwise),
    ("compound", "- of", Compound),
    ("consecutive", "- of", Consecutive),
    ("repeated", "- of on with", Repeated),
    ("together", "-", AtOnce),
    ("alone", "-", Alone),
    ("exactly", "-", Only),
    ("all_parts", "- in of on", AllParts),
    ("extreme", "- with at to", Superlative),
    ("per", "- in of on at", Per),
    ("aspect", "- on of with", Aspect),
    ("wholly", "- of in", Wholly),
    ("approach", "-", Approached),
    ("member", "-", _itself),
    ("solfa_word", "-", Aside),
    ("width", "- of", Semitones),
    ("direction", "- of", Heading),
    ("octaves", "- of above lasting", Octaves),
    ("rank", "- on", Rank),
    ("endpoint", "- on", Endpoint),
    ("own_end", "-", OwnEnd),
    ("occasion", "- on", Occasion),
    ("many", "-", Many),
    ("turn", "-", Turn),
    ("lacking", "- with", Lacking),
    ("resolution", "-", lambda value: Resolves(int(value))),
    ("count", "- of", _itself),
    ("again", "-", lambda count: Again(*count)),
    ("notes", "- of with lasting on", lambda count: NoteCount(*count)),
    ("voices", "- in of on with", lambda count: VoiceCount(*count)),
    ("in_intervals", "-", lambda interval: InIntervals(*interval)),
    ("at_interval", "-", lambda interval: AtInterval(*interval)),
    ("size ordinal", "- of", _size),
    ("named", "- of on", lambda value: Named(*value)),
    ("inversion", "- in", _inversion),
    ("span", "- of on lasting", lambda value: Extent(*value)),
    ("lag", "-", _itself),
    ("anchor", "-", _itself),
    ("pattern", "-", Ready),
    ("player place", "- in on of at", Where),
    ("player place", "from", FromPart),
    ("player place", "to", ToPart),
    ("bars when tonality", "- in on of at during within", When),
    ("when tonality named", "from", lambda value: FromState(_state(value))),
    ("when tonality named", "to", lambda value: ToState(_state(value))),
    ("dynamic", "- in on at with during within", Loudness),
    ("beats", "- in on of at from", _beats),
)
_MAKERS = {
    (kind, preposition.strip("-")): make
    for kinds, prepositions, make in _TERMS
    for kind in kinds.split()
    for preposition in prepositions.split()
}


def readings_of(token: Token, preposition: str) -> tuple[object, ...]:
    """The terms that a token can be after a preposition. Only "the third leap" has two."""
    kinds = ("rank", "size") if token.kind == "rank_or_size" else (token.kind,)
    return tuple(_MAKERS[kind, preposition](token.value) for kind in kinds if (kind, preposition) in _MAKERS)


def conditions(qualifiers: list[Any]) -> tree.Conditions:
    return tuple(each.condition for each in qualifiers)
