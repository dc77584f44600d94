"""The syntax tree of a query.

A pattern stands for passages. A test holds of single notes, a place picks the notes that are looked at,
and a time picks stretches of the piece. None in a field means "any". Directions are 1 for rising and
-1 for falling, letters count from 0 for C, and lengths are in crotchets.
"""

from typing import Any, NamedTuple, TypeAlias

# A Pattern or a Condition within another node. Spelt as the recursive unions, they take mypy many minutes.
InnerPattern: TypeAlias = Any
InnerCondition: TypeAlias = Any

# The open ends of "a ninth or wider" and "from bar 5 on".
WIDEST = 99
LAST_BAR = 10**9


class Pitch(NamedTuple):
    """`alter` is None for a bare letter. `written` says which pitch of a transposing part is meant."""

    letter: int
    alter: int | None = None
    octave: int | None = None
    written: bool | None = None


class Degree(NamedTuple):
    """`alter` is None for the key's own note, 0 for the major scale's, -1 lowered and 1 raised."""

    number: int
    alter: int | None = None
    solfa: bool = False


class Length(NamedTuple):
    """A written value before its dots. `tuplet` is 3 for a triplet, 1 for any tuplet and 0 for none."""

    value: float | None
    dots: int | None = 0
    tuplet: int = 0

    @property
    def crotchets(self) -> float:
        return (self.value or 0) * (2 - 0.5 ** (self.dots or 0))


class Mark(NamedTuple):
    """A sign on a note, such as `staccato`, or a state, such as `slurred`."""

    name: str


class NoteRole(NamedTuple):
    """What a note does in its surroundings, such as `passing note` or `syncopation`."""

    name: str


class Lyric(NamedTuple):
    text: str
    syllable: bool = False


class Beyond(NamedTuple):
    """Higher or longer (`side` 1), or lower or shorter (-1), than a limit.

    The tonic as a limit is the one in the octave of the tune's final.
    """

    limit: Pitch | Degree | Length
    side: int
    inclusive: bool = False


class Dynamic(NamedTuple):
    """A level such as `mf`, or `loud`, `soft`, `crescendo` or `diminuendo`."""

    name: str


class Direction(NamedTuple):
    """A word printed over the music, such as dolce."""

    text: str


class Part(NamedTuple):
    """`instrument` is the vocabulary's name for it. `guessed` marks an unknown word taken for a name."""

    text: str
    instrument: str | None = None
    number: int | None = None
    guessed: bool = False


class Hand(NamedTuple):
    side: str


class Clef(NamedTuple):
    name: str


class Between(NamedTuple):
    one: InnerCondition
    other: InnerCondition


class Bars(NamedTuple):
    """Inclusive ranges of written numbers, or with `counted`, of full bars from 1 or back from -1."""

    ranges: tuple[tuple[int, int], ...]
    counted: bool = False


class Half(NamedTuple):
    number: int


class InMeter(NamedTuple):
    name: str


class InKey(NamedTuple):
    """The tonic is a pitch, or a degree of the home key."""

    tonic: Pitch | Degree | None
    mode: str | None


class InSignature(NamedTuple):
    sharps: int


class Inside(NamedTuple):
    """While another pattern lasts. It is sought in the whole score, unless it shares the times or places.

    With `owns`, only its own notes count. A `side` is all the time before it (-1), or after (1).
    """

    pattern: InnerPattern
    shares_times: bool = False
    shares_places: bool = False
    owns: bool = False
    side: int = 0


class Beat(NamedTuple):
    """A beat's number, or `last`, `on`, `off`, `strong`, `weak` or `across` a barline.

    With `held`, what began earlier counts.
    """

    which: float | str
    held: bool = False


class Touching(NamedTuple):
    """Starting with another pattern (`side` 1), ending with it (-1), or sounding as it starts (0)."""

    pattern: InnerPattern
    side: int


class Edge(NamedTuple):
    """The bars in which a passage starts, or with `is_end`, ends."""

    bars: Bars
    is_end: bool = False


class AnyOf(NamedTuple):
    options: tuple[InnerCondition, ...]


class Not(NamedTuple):
    condition: InnerCondition


Test = Pitch | Degree | Length | Mark | NoteRole | Lyric | Beyond
Place = Part | Hand | Clef | Between | Dynamic | Direction
Time = Bars | Half | InMeter | InKey | InSignature | Inside
Position = Beat | Edge | Touching
Condition = Test | Place | Time | Position | AnyOf | Not
Conditions = tuple[Condition, ...]


class Note(NamedTuple):
    tests: Conditions = ()
    rest: bool = False


class IntervalPattern(NamedTuple):
    """Two notes, together or in turn. `melodic` is None where the query does not say.

    sizes     the least and the greatest number: (3, 3) is a third
    octaves   whether its compounds count too; with `compound`, they alone do
    tests     hold of both notes; `origin` of the first or lower, `goal` of the other, `member` of either
    """

    sizes: tuple[int, int] | None = None
    quality: str | None = None
    semitones: int | None = None
    melodic: bool | None = None
    direction: int | None = None
    leap: bool = False
    octaves: bool = False
    compound: bool = False
    tests: Conditions = ()
    origin: Conditions = ()
    goal: Conditions = ()
    member: Conditions = ()


class Motion(NamedTuple):
    """Two voices that move at once: `parallel`, `hidden`, `similar`, `contrary` or `oblique`.

    With `whole`, the moves that follow each other are one passage.
    """

    name: str
    interval: IntervalPattern = IntervalPattern()
    whole: bool = False


class Doubling(NamedTuple):
    """Two voices for as long as they move together at an interval; without one, in unison or octaves.

    With `by_any`, a part that is named alone is doubled by any other, and not within itself.
    """

    interval: IntervalPattern | None = None
    by_any: bool = False
    fewest_notes: int = 3


class Solo(NamedTuple):
    """The time in which these parts sound, and no others."""

    parts: Conditions


class Imitation(NamedTuple):
    """An `imitation`, a `canon` or a `stretto`, or only the following voice's `entry`."""

    name: str
    interval: IntervalPattern | None = None
    lag: "Gap | None" = None
    leader: Conditions = ()
    follower: Conditions = ()


class Handover(NamedTuple):
    """The melody passes from one part to another."""

    giver: Conditions = ()
    taker: Conditions = ()


class Restatement(NamedTuple):
    """A model again: its `return`, `transposition`, `inversion`, `retrograde`, `augmentation` and so on."""

    name: str
    model: InnerPattern


class RootMotion(NamedTuple):
    """Chords whose roots move by an interval. With `least`, whole runs of so many moves or more."""

    interval: IntervalPattern
    least: int | None = None


class Change(NamedTuple):
    """The point where one key or meter gives way to another."""

    origin: Condition | None
    goal: Condition | None


class Section(NamedTuple):
    """Each `bar` or `phrase`, or the `piece`. An upbeat is no `full bar`."""

    name: str


class Fact(NamedTuple):
    """The `key`, `meter`, `key signature`, `clef`, `dynamic` or `range`, for as long as each holds."""

    name: str


class ChordPattern(NamedTuple):
    """Notes that sound together. With `among`, other notes may sound as well."""

    pitches: Conditions = ()
    size: int | None = None
    tests: Conditions = ()
    among: bool = False
    on_one_staff: bool = False


class Harmony(NamedTuple):
    """A chord by its root or its degree.

    quality   `major`, `minor`, `diminished` or `augmented`; with a seventh also `dominant` or
              `half-diminished`; from the case of a numeral, `major third` or `minor third`
    inversion 0 for root position; -1 for any other
    special   `Neapolitan`, an augmented sixth, or `secondary` for any applied chord
    target    the degree to which it is applied
    lacking   the member that does not sound: 1 for the root, 3, 5 or 7
    """

    root: Pitch | Degree | None = None
    quality: str | None = None
    seventh: bool | None = None
    inversion: int | None = None
    special: str | None = None
    target: Degree | None = None
    tests: Conditions = ()
    lacking: int | None = None


class CadencePattern(NamedTuple):
    """`name` may join several with " or ". `goal` is the note on which it ends, and `key` its own key."""

    name: str | None = None
    goal: Pitch | Degree | None = None
    tests: Conditions = ()
    key: InKey | None = None


class CadenceRole(NamedTuple):
    """The notes of the `cantizans`, `tenorizans` or `bassizans` in each cadence of a kind."""

    name: str
    cadence: CadencePattern = CadencePattern()


class TexturePattern(NamedTuple):
    name: str | None
    voices: "Count | None" = None


class Count(NamedTuple):
    """With `whole`, a run is taken at its full length, which has to lie between the bounds."""

    least: int
    most: int | None
    whole: bool = False


class Run(NamedTuple):
    """Notes in turn that make a `scale`, an `arpeggio`, a `broken chord` or a `melody`."""

    shape: str
    root: Pitch | Degree | None = None
    mode: str | None = None
    direction: int | None = None
    size: Count | None = None
    octaves: int | None = None
    tests: Conditions = ()
    origin: Conditions = ()
    goal: Conditions = ()


class WordsPattern(NamedTuple):
    lyric: Lyric


class Device(NamedTuple):
    """Something with a name of its own, such as `Alberti bass` or `modulation`."""

    name: str
    tests: Conditions = ()


class AllMusic(NamedTuple):
    """All the music that the conditions around it pick: "bars 3 to 5", "a forte passage"."""

    name: str = "passage"


class Gap(NamedTuple):
    """From the onset of one thing to that of the next, in `bar`, `beat`, `crotchet` or `note` units.

    `fit` is `about`, `exactly` or `within`. An amount of None is any time later.
    """

    amount: float | None
    unit: str = "crotchet"
    fit: str = "about"


class Link(NamedTuple):
    """How one item leads to the next. `across` lets it go on in another voice.

    With `overlapping`, the next may start before this one ends, as in a chain of suspensions.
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


class Succession(NamedTuple):
    items: tuple[InnerPattern, ...]
    links: tuple[Link, ...]


class Repeat(NamedTuple):
    item: InnerPattern
    times: Count
    link: Link = Link()


class Without(NamedTuple):
    """The matches of `item` that `neighbour` does not follow, or with `before`, precede."""

    item: InnerPattern
    neighbour: InnerPattern
    link: Link
    before: bool


class Together(NamedTuple):
    """`order` is 1 where the first item lies above the others, and -1 where below."""

    items: tuple[InnerPattern, ...]
    order: int = 0


class Either(NamedTuple):
    items: tuple[InnerPattern, ...]


class Within(NamedTuple):
    item: InnerPattern
    conditions: Conditions


class Lasting(NamedTuple):
    """`side` is 1 for at least the span, -1 for at most, and 0 for exactly; `strict` leaves that out."""

    item: InnerPattern
    span: Gap
    side: int = 0
    strict: bool = False


class Ranked(NamedTuple):
    """So `many` of the matches from the `number`th on, counted from 1 or back from -1.

    `by` is `order`, or a superlative such as `highest`, `longest`, `widest` or `commonest`.
    """

    item: InnerPattern
    number: int = 1
    by: str = "order"
    many: int = 1


class Each(NamedTuple):
    """The item in each `bar`, `phrase` or `part` by itself. With `counted`, those with its number in them."""

    item: InnerPattern
    unit: str
    counted: bool = False


class Having(NamedTuple):
    """The matches of `item` that hold `content`, or with `lacking`, the others.

    `fit` is `any`, `start`, `end`, `only`, `most` or `fewest`.
    """

    item: InnerPattern
    content: InnerPattern
    fit: str = "any"
    lacking: bool = False


class Measured(NamedTuple):
    """The item's matches, each named by its `length`, its `degree` or its `size` in notes."""

    item: InnerPattern
    aspect: str


class Tutti(NamedTuple):
    """The item in all parts at once."""

    item: InnerPattern


class Resolving(NamedTuple):
    """The matches that resolve, or those that do not."""

    item: InnerPattern
    resolves: bool


Leaf = (
    Note
    | IntervalPattern
    | Motion
    | Doubling
    | Solo
    | Imitation
    | Handover
    | RootMotion
    | Section
    | Fact
    | CadenceRole
    | ChordPattern
    | Harmony
    | CadencePattern
    | TexturePattern
    | Run
    | WordsPattern
    | Device
    | AllMusic
)
Selection = Within | Lasting | Ranked | Each | Having | Measured | Tutti | Resolving | Without
Pattern = Leaf | Selection | Succession | Repeat | Together | Either | Restatement | Change
# These belong to the music as a whole, and to no one part.
OfAllParts = Section | CadencePattern | Harmony | ChordPattern | TexturePattern | RootMotion | Change


class Query(NamedTuple):
    """`counts` is set by "how many" and `names` by "what". `corrections` are (typed, read) typos."""

    pattern: Pattern
    counts: bool = False
    names: bool = False
    corrections: tuple[tuple[str, str], ...] = ()


def core(condition: Condition) -> Condition:
    """A condition of the kind that this one negates or offers a choice of."""
    if isinstance(condition, Not):
        return core(condition.condition)
    return core(condition.options[0]) if isinstance(condition, AnyOf) else condition


def subject(pattern: Pattern) -> Pattern:
    """What a pattern selects from or repeats: the note of "the last two notes in bar 3"."""
    if isinstance(pattern, Selection | Repeat):
        return subject(pattern.item)
    return subject(pattern.items[0]) if isinstance(pattern, Either | Succession) else pattern


def holds(pattern: Pattern, kind: type) -> bool:
    """Whether a pattern, or one that it selects from, is of a kind."""
    return isinstance(pattern, kind) or (isinstance(pattern, Selection) and holds(pattern.item, kind))
