"""Notes, rests, and what they make in a line: melodies, scales and named figures."""

from humcad.query import tree
from humcad.query.parsing.rules import Mismatch, Rules
from humcad.query.parsing.terms import (
    AtOnce,
    ChordWord,
    Consecutive,
    Content,
    Goal,
    Heading,
    Manner,
    MelodyWord,
    Mode,
    Named,
    NoteCount,
    NoteWord,
    Octaves,
    Origin,
    PassageWord,
    Pitches,
    Progression,
    Quality,
    Ready,
    Repeated,
    Rest,
    Root,
    Shape,
    Size,
    Stepwise,
    Test,
    conditions,
)
from humcad.query.tree import Count, Device, Link, Note, Pattern, Repeat, Run, Succession
from humcad.theory.keys import SCALES

LINES = Rules()
SEVERAL = Count(2, None, True)
RESTRUCK = Link(same_pitch=True, restruck=True)
_PIECE = tree.Section("piece")
OPENING_MOTIF = Device("opening motif")
# As a thing to find, a motif is wherever it is heard.
STATEMENTS = tree.Restatement("statement", OPENING_MOTIF)
# Alone these are things to find; beside a note they describe it.
_ARCS = {"slur": "slurred", "tie": "tied"}
# These words name any notes in turn, where a melody lies between rests.
_FRAGMENTS = ("sequence", "pattern", "rhythm")
_WHOLE_MELODIES = ("melody", "melodie", "tune", "melodic line", "theme", "motif", "motive", "subject")


def note_tests(*tests: tree.Condition | None) -> tree.Conditions:
    """The pitch, then the length, then the rest, so that the order of the words makes no difference."""
    given = [
        tree.Mark(_ARCS.get(each.name, each.name)) if isinstance(each, tree.Mark) else each
        for each in tests
        if each
    ]
    return tuple(
        sorted(given, key=lambda each: (not isinstance(each, Root), not isinstance(each, tree.Length)))
    )


def link_of(tests: tree.Conditions, heading: Heading | None) -> Link:
    """Several notes that are called slurred are under one slur."""
    return Link(
        direction=heading,
        slurred=any(isinstance(each, tree.Mark) and each.name == "slurred" for each in tests),
    )


@LINES
def whole_pattern(ready: Ready, _name: Progression | MelodyWord | None) -> Pattern:
    return STATEMENTS if ready.pattern == OPENING_MOTIF else ready.pattern


@LINES
def motif_on_a_note(ready: Ready, first: Root | Origin) -> Pattern | None:
    note = Note((first.condition if isinstance(first, Origin) else first,))
    return tree.Within(STATEMENTS, (tree.Touching(note, 1),)) if ready.pattern == OPENING_MOTIF else None


@LINES
def section(section: tree.Section | tree.Fact, _melodic: Manner | None) -> Pattern:
    return section


@LINES
def arc(sign: tree.Mark) -> Pattern | None:
    return Device(sign.name) if sign.name in _ARCS else None


@LINES
def words(lyric: tree.Lyric) -> Pattern:
    return tree.WordsPattern(lyric)


@LINES
def figure(
    device: Device, first: Root | Origin | None, tests: list[Test], _noun: NoteWord | MelodyWord | None
) -> Pattern | None:
    pitch = first.condition if isinstance(first, Origin) else first
    if device.name.startswith(("modulation", "change", "exit")) and (pitch or tests or _noun):
        return None
    return device._replace(tests=device.tests + note_tests(pitch, *tests))


@LINES
def rest(rest: Rest, tests: list[Test]) -> Pattern:
    return Note(note_tests(*rest, *tests), rest=True)


@LINES
def notes_at_once(
    _at_once: AtOnce, pitches: Pitches | Count, tests: list[Test], _note: NoteWord | None
) -> Pattern:
    if isinstance(pitches, Count):
        return tree.ChordPattern((), pitches.least, note_tests(*tests), among=True)
    return tree.ChordPattern(tuple(pitches), None, note_tests(*tests), among=True)


@LINES
def progression(_word: Progression, roots: Pitches) -> Pattern:
    return Succession(tuple(map(tree.Harmony, roots)), (Link(),) * (len(roots) - 1))


@LINES
def listed_notes(
    pitches: Pitches,
    tests: list[Test],
    heading: Heading | None,
    size: NoteCount | None,
    _nouns: list[NoteWord | MelodyWord | Shape],
    step: Stepwise | None,
) -> Pattern | None:
    if step and not pitches[2:]:
        return None
    if size and size.least != len(pitches):
        raise Mismatch(size, f"{{}} does not go with a list of {len(pitches)}")
    notes = tuple(Note(note_tests(pitch, *tests)) for pitch in pitches)
    return Succession(notes, (link_of(notes[0].tests, heading),) * (len(notes) - 1))


@LINES
def note(
    pitch: Root | None, tests: list[Test], word: NoteWord | None, passage: PassageWord | None
) -> Pattern | None:
    if not (pitch or tests or word):
        return None
    one = Note(note_tests(pitch, *tests))
    return Repeat(one, SEVERAL) if passage in ("passage", "section", "stretch") else one


@LINES
def scale_or_arpeggio(
    shape: Shape,
    basis: Named | Root | tree.Harmony | None,
    mode: Mode | Quality | None,
    heading: Heading | None,
    size: NoteCount | None,
    extent: Octaves | Size | None,
    origin: list[Origin],
    goal: list[Goal],
    tests: list[Test],
    _nouns: list[NoteWord | MelodyWord | PassageWord | Consecutive | Manner | Stepwise | ChordWord],
) -> Pattern | None:
    if mode in ("perfect", "dissonant", "consonant"):
        raise Mismatch(mode, f"no {shape} is {{}}")
    root, name = _basis(basis, mode)
    if extent == Size(7, 7) and shape != "scale":
        name, extent = f"{name or ''} seventh".strip(), None
    if isinstance(extent, Size) and (extent != Size(8, 8) or shape == "line"):
        if not shape.endswith(("scale", "line")) or size:
            return None
        if shape == "line" or name == "chromatic" or extent.least != extent.most:
            whole = Run(
                shape,
                root,
                name,
                heading,
                None,
                None,
                note_tests(*tests),
                conditions(origin),
                conditions(goal),
            )
            return tree.Spanning(whole, tree.IntervalPattern((extent.least, extent.most)))
        size, extent = NoteCount(extent.least, extent.least), None  # a scale through a fifth has five notes
    octaves = 1 if isinstance(extent, Size) else extent
    return Run(
        shape,
        root,
        name,
        heading,
        size and Count(*size),
        octaves,
        note_tests(*tests),
        conditions(origin),
        conditions(goal),
    )


def _basis(basis: Named | Root | tree.Harmony | None, mode: str | None) -> tuple[Root | None, str | None]:
    if isinstance(basis, tree.Harmony):
        return basis.root, f"{basis.quality or ''} seventh".strip() if basis.seventh else basis.quality
    return basis if isinstance(basis, Named) else (basis, mode)


@LINES
def steps_between(
    _step: Stepwise,
    origin: Origin,
    goal: Goal,
    heading: Heading | None,
    tests: list[Test],
    _noun: MelodyWord | None,
) -> Pattern:
    ends = (origin.condition,), (goal.condition,)
    return Run("stepwise line", direction=heading, tests=note_tests(*tests), origin=ends[0], goal=ends[1])


@LINES
def music_in_a_mode(mode: Mode, _noun: MelodyWord | PassageWord | None) -> Pattern | None:
    """As in "is the tune Dorian"."""
    return Device(mode) if mode in SCALES or mode.endswith("atonic") else None


@LINES
def chromatic_line(
    mode: Mode,
    heading: Heading,
    size: NoteCount | None,
    origin: list[Origin],
    goal: list[Goal],
    tests: list[Test],
) -> Pattern | None:
    ends = conditions(origin), conditions(goal)
    line = Run("stepwise line", None, mode, heading, size and Count(*size), None, note_tests(*tests), *ends)
    return line if mode == "chromatic" else None


@LINES
def melodic_sequence(word: MelodyWord, heading: Heading | None, _melodic: Manner | None) -> Pattern | None:
    name = {None: "melodic sequence", 1: "rising sequence", -1: "falling sequence"}[heading]
    return Device(name) if word == "sequence" else None


@LINES
def melody(
    word: MelodyWord | None,
    size: NoteCount | None,
    pitch: Root | None,
    tests: list[Test],
    heading: Heading | None,
    repeated: Repeated | None,
    _nouns: list[NoteWord | Manner | PassageWord],
) -> Pattern | None:
    each = note_tests(pitch, *tests)
    if not (word or size) or (repeated and not (each or _nouns)):
        return None
    if not (size or each or heading or repeated) and word not in _WHOLE_MELODIES:
        raise Mismatch(word, "{} could be any notes; say which, or ask for the opening motif")
    if word and word not in _FRAGMENTS and not (each or heading or repeated):
        return Run("melody", size=size and Count(*size))
    link = (RESTRUCK if repeated else Link())._replace(direction=heading)
    return Repeat(Note(each), Count(*size) if size else Count(3 if heading else 2, None, True), link)


@LINES
def melody_with_ends(
    word: MelodyWord | None,
    size: NoteCount | None,
    origin: list[Origin],
    goal: list[Goal],
    tests: list[Test],
    heading: Heading | None,
) -> Pattern | None:
    each, first, last = note_tests(*tests), conditions(origin), conditions(goal)
    if not ((word or size) and (origin or goal)):
        return None
    if size and size.least > 1 and not size.whole and word in (None, *_FRAGMENTS):
        notes = (Note(first + each), *[Note(each)] * (size.least - 2), Note(last + each))
        return Succession(notes, (Link(direction=heading),) * (size.least - 1))
    return Run("melody", direction=heading, size=size and Count(*size), tests=each, origin=first, goal=last)


@LINES
def first_or_last_note(end: Origin | Goal) -> Pattern | None:
    """As in "the soprano ends on the tonic"."""
    if end.preposition == "to":
        return None
    return tree.Within(Note((end.condition,)), (tree.Touching(_PIECE, 1 if isinstance(end, Origin) else -1),))


@LINES
def start_or_end(content: Content) -> Pattern | None:
    """As in "the piece ends with a plagal cadence"."""
    edge = tree.Touching(_PIECE, 1 if content.fit == "start" else -1)
    return (
        tree.Within(content.pattern, (edge,))
        if content.fit in ("start", "end") and not content.lacking
        else None
    )
