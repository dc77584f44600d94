"""What narrows a pattern: tests of single notes, places, times, and positions."""

from humcad.query.tree.node import Condition, Pattern

# The open end of "from bar 5 on".
LAST_BAR = 10**9


class Test(Condition):
    """It holds of single notes."""


class Location(Condition):
    """It picks the notes that are looked at."""


class Time(Condition):
    """It picks stretches of the piece."""


class Alignment(Condition):
    """It says where a passage starts or ends."""


class Pitch(Test):
    """`alter` is None for a bare letter. `written` says which pitch of a transposing part is meant."""

    letter: int
    alter: int | None = None
    octave: int | None = None
    written: bool | None = None


class Degree(Test):
    """`alter` is None for the key's own note, 0 for the major scale's, -1 lowered and 1 raised.

    With `pivots`, a note on which the key changes has its degree in the old key too.
    """

    number: int
    alter: int | None = None
    solfa: bool = False
    pivots: bool = False


class Length(Test):
    """A written value before its dots. `tuplet` is 3 for a triplet, 1 for any tuplet and 0 for none."""

    value: float | None
    dots: int | None = 0
    tuplet: int = 0

    @property
    def crotchets(self) -> float:
        return (self.value or 0) * (2 - 0.5 ** (self.dots or 0))


class Mark(Test):
    """A sign on a note, such as `staccato`, or a state, such as `slurred`."""

    name: str


class NoteRole(Test):
    """What a note does in its surroundings, such as `passing note` or `syncopation`."""

    name: str


class Lyric(Test):
    text: str
    syllable: bool = False


class Beyond(Test):
    """Higher or longer (`side` 1), or lower or shorter (-1), than a limit.

    A degree as a limit counts from the tonic in the octave of the tune's final.
    """

    limit: Pitch | Degree | Length
    side: int
    inclusive: bool = False


class Dynamic(Location):
    """A level such as `mf`, or `loud`, `soft`, `crescendo` or `diminuendo`.

    With `arriving`, a hairpin includes the note on which it ends.
    """

    name: str
    arriving: bool = False


class Direction(Location):
    """A word printed over the music, such as dolce."""

    text: str


class Part(Location):
    """`instrument` is the vocabulary's name for it. `guessed` marks an unknown word taken for a name."""

    text: str
    instrument: str | None = None
    number: int | None = None
    guessed: bool = False


class Hand(Location):
    side: str


class Clef(Location):
    name: str


class Between(Location):
    one: Condition
    other: Condition


class Bars(Time):
    """Inclusive ranges of written numbers, or with `counted`, of full bars from 1 or back from -1.

    With `reached`, as in "at the end", notes in turn need only reach into them. With `presumed`, as in
    "the leap in bar 4", that is enough where nothing lies wholly in them.
    """

    ranges: tuple[tuple[int, int], ...]
    counted: bool = False
    reached: bool = False
    presumed: bool = False


class Half(Time):
    number: int


class InMeter(Time):
    name: str


class InKey(Time):
    """The tonic is a pitch, or a degree of the home key."""

    tonic: Pitch | Degree | None
    mode: str | None


class InSignature(Time):
    sharps: int


class Inside(Time):
    """While another pattern lasts. It is sought in the whole score, unless it shares the times or places.

    With `owns`, only its own notes count. A `side` is all the time before it (-1), or after (1).
    """

    pattern: Pattern
    shares_times: bool = False
    shares_places: bool = False
    owns: bool = False
    side: int = 0


class Beat(Alignment):
    """A beat's number, or `last`, `on`, `off`, `strong`, `weak` or `across` a barline.

    With `held`, what began earlier counts. `unit` is in crotchets, if it is not the meter's beat.
    """

    which: float | str
    held: bool = False
    unit: float | None = None


class Touching(Alignment):
    """Starting with another pattern (`side` 1), ending with it (-1), or sounding as it starts (0)."""

    pattern: Pattern
    side: int


class Edge(Alignment):
    """The bars in which a passage starts, or with `is_end`, ends."""

    bars: Bars
    is_end: bool = False


class AnyOf(Condition):
    options: tuple[Condition, ...]


class Not(Condition):
    condition: Condition


def core(condition: Condition) -> Condition:
    """A condition of the kind that this one negates or offers a choice of."""
    if isinstance(condition, Not):
        return core(condition.condition)
    return core(condition.options[0]) if isinstance(condition, AnyOf) else condition
