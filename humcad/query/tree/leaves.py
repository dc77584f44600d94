"""The patterns that are found in the score itself, and hold no others."""

from humcad.query.tree.conditions import Degree, InKey, Lyric, Pitch
from humcad.query.tree.node import Conditions, Pattern, Record

# The open end of "a ninth or wider".
WIDEST = 99


class Count(Record):
    """With `whole`, a run is taken at its full length, which has to lie between the bounds."""

    least: int
    most: int | None
    whole: bool = False


class Gap(Record):
    """From the onset of one thing to that of the next, in `bar`, `beat`, `crotchet` or `note` units.

    `fit` is `about`, `exactly` or `within`. An amount of None is any time later.
    """

    amount: float | None
    unit: str = "crotchet"
    fit: str = "about"


class Leaf(Pattern):
    """One finder looks for it in a scope."""


class Note(Leaf):
    tests: Conditions = ()
    rest: bool = False


class IntervalPattern(Leaf):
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


class Motion(Leaf):
    """Two voices that move: `parallel`, `hidden`, `similar`, `similar or parallel`, `contrary`, `oblique`.

    With `whole`, the moves that follow each other are one passage.
    """

    name: str
    interval: IntervalPattern = IntervalPattern()
    whole: bool = False


class Doubling(Leaf):
    """Two voices for as long as they move together at an interval; without one, in unison or octaves.

    With `by_any`, a part that is named alone is doubled by any other, and not within itself.
    `side` is 1 where the part that is named first has to be the upper, and -1 the lower.
    """

    interval: IntervalPattern | None = None
    by_any: bool = False
    fewest_notes: int = 3
    side: int = 0


class Solo(Leaf):
    """The time in which these parts sound, and no others."""

    parts: Conditions


class State(Record):
    """What some parts do: `playing`, `silent`, `holding`, `staying`, `moving`, `rising`, `falling`."""

    name: str
    parts: Conditions = ()


class Activity(Leaf):
    """The time in which all these states hold."""

    states: tuple[State, ...]


class Imitation(Leaf):
    """An `imitation`, a `canon` or a `stretto`, or only the following voice's `entry`."""

    name: str
    interval: IntervalPattern | None = None
    lag: Gap | None = None
    leader: Conditions = ()
    follower: Conditions = ()


class Handover(Leaf):
    """The melody passes from one part to another."""

    giver: Conditions = ()
    taker: Conditions = ()


class RootMotion(Leaf):
    """Chords whose roots move by an interval. With `least`, whole runs of so many moves or more."""

    interval: IntervalPattern
    least: int | None = None


class Section(Leaf):
    """Each `bar`, `phrase`, `half`, `strain` or `part`, or the `piece`. An upbeat is no `full bar`."""

    name: str


class Fact(Leaf):
    """The `key`, `meter`, `key signature`, `clef`, `dynamic` or `range`, for as long as each holds."""

    name: str


class ChordPattern(Leaf):
    """Notes that sound together. With `among`, other notes may sound as well.

    It has `size` notes, or any number from that to `most`.
    """

    pitches: Conditions = ()
    size: int | None = None
    tests: Conditions = ()
    among: bool = False
    on_one_staff: bool = False
    most: int | None = None

    def has_size(self, notes: int) -> bool:
        return not self.size or self.size <= notes <= (self.most or self.size)


class Harmony(Leaf):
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


class CadencePattern(Leaf):
    """`name` may join several with " or ". `goal` is the note on which it ends, and `key` its own key."""

    name: str | None = None
    goal: Pitch | Degree | None = None
    tests: Conditions = ()
    key: InKey | None = None


class CadenceRole(Leaf):
    """The notes of the `cantizans`, `tenorizans` or `bassizans` in each cadence of a kind."""

    name: str
    cadence: CadencePattern = CadencePattern()


class TexturePattern(Leaf):
    name: str | None
    voices: Count | None = None


class Run(Leaf):
    """Notes in turn that make a `scale`, an `arpeggio`, a `broken chord`, a `line` one way, or a `melody`."""

    shape: str
    root: Pitch | Degree | None = None
    mode: str | None = None
    direction: int | None = None
    size: Count | None = None
    octaves: int | None = None
    tests: Conditions = ()
    origin: Conditions = ()
    goal: Conditions = ()


class WordsPattern(Leaf):
    lyric: Lyric


class Device(Leaf):
    """Something with a name of its own, such as `Alberti bass` or `modulation`."""

    name: str
    tests: Conditions = ()


class AllMusic(Leaf):
    """All the music that the conditions around it pick: "bars 3 to 5", "a forte passage"."""

    name: str = "passage"


SUNG = (Device("word"), Device("syllable"))
# Each is shown as the bar that it ends.
BARLINES = (Device("repeat sign"), Device("double bar"))
