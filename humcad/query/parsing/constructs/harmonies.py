"""Chords, progressions, cadences and changes of key."""

from humcad.query import tree
from humcad.query.parsing.constructs.intervals import Width, sized
from humcad.query.parsing.constructs.lines import note_tests
from humcad.query.parsing.rules import Mismatch, Rules
from humcad.query.parsing.terms import (
    CadenceKind,
    ChangeWord,
    ChordWord,
    FromState,
    Goal,
    Heading,
    InIntervals,
    IntervalWord,
    Inversion,
    Lacking,
    Members,
    Named,
    NoteCount,
    NoteWord,
    Origin,
    Pitches,
    Progression,
    Quality,
    Root,
    RootWord,
    Size,
    Stepwise,
    Test,
    ToState,
    VoiceRole,
)
from humcad.query.tree import CadencePattern, ChordPattern, Degree, Harmony, InKey, Pattern, Pitch
from humcad.theory.pitch import from_fifths, to_fifths

HARMONIES = Rules()
_CHANGES = {name: tree.Device(f"change of {name}") for name in ("meter", "key signature", "clef")}
_CHANGES["key"] = tree.Device("modulation")
_SEVENTH = Size(7, 7)


@HARMONIES
def chord_of_notes(
    word: ChordWord,
    pitches: Pitches | Members | None,
    size: NoteCount | None,
    tests: list[Test],
    _note: NoteWord | None,
) -> Pattern | None:
    if not (pitches or size) and word in ("triad", "harmony"):
        return None
    if roots := [
        each.condition for each in tests if isinstance(each, tree.Not) and isinstance(each.condition, Degree)
    ]:
        return None if tests[1:] else tree.Having(Harmony(), Harmony(roots[0]), lacking=True)
    most = (size.most or tree.WIDEST) if size and size.most != size.least else None
    notes = int(word) if word.isdigit() else size.least if size else None
    return ChordPattern(
        tuple(pitches or ()), notes, note_tests(*tests), isinstance(pitches, Members), word.isdigit(), most
    )


@HARMONIES
def dominant_seventh_of_a_key(
    harmony: Harmony, key: Named | Pitch | Origin, inversion: Inversion | None, _word: ChordWord | None
) -> Pattern | None:
    """The dominant seventh of C major is that on G."""
    tonic = key.root if isinstance(key, Named) else key.condition if isinstance(key, Origin) else key
    if not (harmony.seventh and harmony.root == Degree(5) and isinstance(tonic, Pitch)):
        return None
    if isinstance(key, Named):
        letter, alter = from_fifths(to_fifths(tonic.letter, tonic.alter or 0) + 1)
        tonic = Pitch(letter, alter or None)
    return Harmony(tonic, "dominant", True, inversion.number if inversion else harmony.inversion)


@HARMONIES
def numeral(
    harmony: Harmony,
    quality: Quality | None,
    inversion: Inversion | None,
    lacking: Lacking | None,
    tests: list[Test],
    word: ChordWord | None,
) -> Pattern:
    return harmony._replace(
        quality=_chord_quality(quality) or harmony.quality,
        seventh=False if word == "triad" else harmony.seventh,
        inversion=inversion.number if inversion else harmony.inversion,
        tests=_chord_tests(tests),
        lacking=lacking,
    )


@HARMONIES
def chord_by_name(
    word: ChordWord | None,
    name: Named | Root | Origin | None,
    quality: Quality | None,
    size: Size | None,
    inversion: Inversion | None,
    lacking: Lacking | None,
    tests: list[Test],
) -> Pattern | None:
    is_chord = word or inversion or lacking or isinstance(name, Named) or quality == "half-diminished"
    if not is_chord or size not in (None, _SEVENTH):
        return None
    chord = _rooted(name)
    kind = chord.quality or _chord_quality(quality)
    seventh = chord.seventh or bool(size) or kind == "half-diminished"
    return chord._replace(
        quality=kind,
        seventh=True if seventh else False if word == "triad" or kind else None,
        inversion=inversion.number if inversion else None,
        tests=_chord_tests(tests),
        lacking=lacking,
    )


def _chord_tests(tests: list[Test]) -> tree.Conditions:
    for test in tests:
        if isinstance(test, tree.NoteRole) and test.name.endswith(("note", "neighbour", "appoggiatura")):
            raise Mismatch(test, "{} is a kind of note, not of chord")
    return note_tests(*tests)


def _rooted(name: Named | Root | Origin | None) -> Harmony:
    root, mode = (
        name if isinstance(name, Named) else (name.condition if isinstance(name, Origin) else name, None)
    )
    if not isinstance(root, Root | None) or (
        mode and mode not in ("major", "minor", "augmented", "diminished", "half-diminished")
    ):
        raise Mismatch(name, "{} is no kind of chord")
    if not isinstance(root, Pitch) or root.octave is None:
        return Harmony(root, mode)
    if root.octave != 7:
        raise Mismatch(name, "{} has an octave, and the root of a chord has none")
    return Harmony(root._replace(octave=None), mode or "dominant", True)


def _chord_quality(quality: Quality | None) -> str | None:
    if quality in ("perfect", "dissonant", "consonant"):
        raise Mismatch(quality, "{} is no kind of chord")
    return quality


@HARMONIES
def root_motion(
    words: list[RootWord | Progression],
    width: Width | InIntervals | Stepwise,
    quality: Quality | None,
    heading: Heading | None,
    _nouns: list[ChordWord | IntervalWord],
) -> Pattern | None:
    return tree.RootMotion(sized(width, quality)._replace(direction=heading, melodic=True)) if words else None


@HARMONIES
def chords_in_turn(_word: Progression) -> Pattern:
    return Harmony()


@HARMONIES
def cadence(
    kind: CadenceKind, goal: Root | Goal | Named | ToState | None, tests: list[Test]
) -> Pattern | None:
    found = CadencePattern(None if kind == "any" else kind, None, note_tests(*tests))
    if isinstance(goal, Named | ToState):
        key = InKey(*goal) if isinstance(goal, Named) else goal.condition
        return found._replace(key=key) if isinstance(key, InKey) else None
    tone = goal.condition if isinstance(goal, Goal) else goal
    return found._replace(goal=tone) if isinstance(tone, Root | None) else None


@HARMONIES
def voice_of_a_cadence(role: VoiceRole, kind: CadenceKind | None, tone: Root | None) -> Pattern:
    return tree.CadenceRole(role, CadencePattern(None if kind == "any" else kind, tone))


@HARMONIES
def change(
    word: ChangeWord | tree.Device | None,
    origin: FromState | Origin | None,
    goal: ToState | Goal | None,
    fact: tree.Fact | None,
) -> Pattern | None:
    """A bare note or degree is a key only in a modulation."""
    modulates = isinstance(word, tree.Device) and word.name == "modulation"
    if isinstance(word, tree.Device) and not (modulates or word.name.startswith("change")):
        return None
    ends = [each.condition if each else None for each in (origin, goal)]
    if word == "return" and isinstance(ends[1], Root) and not origin:
        return tree.Whichever(tree.Note((ends[1],)), tree.Change(None, InKey(ends[1], None)))
    modulates |= word == "excursion"
    states = [InKey(each, None) if modulates and isinstance(each, Root) else each for each in ends]
    if not any(states):
        return word if isinstance(word, tree.Device) else _CHANGES.get(fact.name) if word and fact else None
    if not all(isinstance(each, tree.Time | None) for each in states):
        return None
    if states == [None, InKey(None, "major")] and not modulates:
        return tree.Either((tree.Change(*states), tree.Device("Picardy third")))
    target = states[1].tonic if isinstance(states[1], InKey) and not origin else None
    if word in ("turn", "excursion") and isinstance(target, Degree):  # a tonicisation is one too
        return tree.Otherwise(tree.Change(*states), Harmony(special="secondary", target=target))
    return tree.Change(*states)
