"""Intervals between two notes, and two voices that move at once."""

from humcad.query import tree
from humcad.query.parsing.constructs.lines import note_tests
from humcad.query.parsing.rules import Mismatch, Rules
from humcad.query.parsing.terms import (
    Approached,
    AtOnce,
    Compound,
    Consecutive,
    Goal,
    Heading,
    IntervalWord,
    Leap,
    Manner,
    MelodyWord,
    Members,
    MotionKind,
    NoteWord,
    Origin,
    PassageWord,
    PitchAnchor,
    Pitches,
    Quality,
    Resolves,
    Root,
    Semitones,
    Size,
    Stepwise,
    Test,
    VoiceCount,
    conditions,
)
from humcad.query.tree import Either, Harmony, IntervalPattern, Motion, Pattern
from humcad.theory.intervals import can_be_perfect

INTERVALS = Rules()
Width = Size | Semitones | IntervalPattern
_ALSO_CHORDS = {
    (Size(7, 7), "diminished"): Harmony(None, "diminished", True),
    (Size(6, 6), "augmented"): Harmony(special="augmented sixth"),
}


def sized(width: Width | Stepwise | None, quality: str | None = None) -> IntervalPattern:
    """An interval of a width and a quality that go together."""
    if quality in ("dominant", "half-diminished"):
        raise Mismatch(quality, "{} is a kind of chord, not of interval")
    if isinstance(width, Semitones):
        return IntervalPattern(None, quality, width, octaves=width == 6)
    if isinstance(width, IntervalPattern):
        interval = IntervalPattern(*width)._replace(quality=quality or width.quality)
    else:
        interval = IntervalPattern(
            (width.least, width.most) if isinstance(width, Size) else (2, 2) if width else None, quality
        )
    if not interval.sizes or interval.sizes[0] != interval.sizes[1]:
        return interval
    number = interval.sizes[0]
    if not number or interval.quality in (("major", "minor") if can_be_perfect(number) else ("perfect",)):
        raise Mismatch(width, f"{{}} cannot be {interval.quality or 'an interval'}")
    return interval._replace(quality=interval.quality or "perfect") if number % 7 == 1 else interval


def _named_quality(word: IntervalWord | None) -> str | None:
    return word if word in ("dissonant", "consonant") else None


@INTERVALS
def motion(
    kind: MotionKind,
    width: Width | None,
    quality: Quality | None,
    heading: Heading | None,
    tests: list[Test],
    _nouns: list[IntervalWord | Consecutive | PassageWord],
) -> Pattern:
    return Motion(
        kind, sized(width, quality)._replace(direction=heading, octaves=True, tests=note_tests(*tests))
    )


@INTERVALS
def consecutives(_word: Consecutive, size: Size, quality: Quality | None) -> Pattern | None:
    forbidden = size.least == size.most in (1, 5, 8) and _word == "consecutive"
    return Motion("parallel", sized(size, quality)._replace(octaves=True)) if forbidden else None


@INTERVALS
def interval_or_chord(size: Size, quality: Quality) -> Pattern | None:
    chord = _ALSO_CHORDS.get((size, quality))
    return chord and Either((sized(size, quality), chord))


@INTERVALS
def melodic_interval(
    width: Width | None,
    step: Stepwise | None,
    leap: Leap | None,
    heading: Heading | None,
    manner: Manner | MelodyWord | None,
    quality: Quality | None,
    compound: Compound | None,
    notes: Root | tree.NoteRole | Pitches | None,
    origin: list[Origin],
    goal: list[Goal],
    tests: list[Test],
    word: IntervalWord | None,
    _note: NoteWord | None,
) -> Pattern | None:
    moves = step or leap or heading or (origin and goal)
    if manner == "harmonic" and moves:
        raise Mismatch(manner, "a {} interval does not rise, fall or leap")
    if manner == "harmonic" or not (moves or ((manner or width in (1, 2)) and (width or word))):
        return None
    first, last = _ends(notes)
    if step and isinstance(width, Size) and width.least == width.most > 2:  # "it falls a fifth by step"
        size, ends = (
            tree.Count(width.least, width.least),
            (first + conditions(origin), last + conditions(goal)),
        )
        return tree.Run("stepwise line", None, None, heading, size, None, note_tests(*tests), *ends)
    if goal:  # in "a leap to E on the word 'far'", the word is the E's
        last += tuple(each for each in tests if isinstance(each, tree.Lyric))
        tests = [each for each in tests if not isinstance(each, tree.Lyric)]
    found = sized(width or step, quality or _named_quality(word))._replace(
        melodic=True,
        direction=heading,
        leap=bool(leap),
        compound=bool(compound),
        tests=note_tests(*tests),
        origin=first + conditions(origin),
        goal=last + conditions(goal),
    )
    if heading and origin and goal and not (width or step or leap or word or quality):
        # "It falls from G to C" by a leap, or through the notes between.
        line = tree.Run(
            "line",
            None,
            None,
            heading,
            tree.Count(3, None, True),
            None,
            found.tests,
            found.origin,
            found.goal,
        )
        return Either((found, line))
    return found


def _ends(notes: Root | tree.NoteRole | Pitches | None) -> tuple[tree.Conditions, tree.Conditions]:
    if not isinstance(notes, Pitches):
        return note_tests(notes), ()
    if notes[2:]:
        raise Mismatch(notes, "an interval has two notes, and {} are more")
    return notes[:1], notes[1:]


@INTERVALS
def approach(
    _word: Approached,
    note: Root | tree.NoteRole,
    width: Width | Stepwise | None,
    leap: Leap | None,
    heading: Heading | None,
    origin: list[Origin],
) -> Pattern:
    """As in "the tonic approached by leap"."""
    return sized(width)._replace(
        melodic=True, direction=heading, leap=bool(leap), origin=conditions(origin), goal=(note,)
    )


@INTERVALS
def resolution_by_interval(
    resolves: Resolves,
    note: Root | tree.NoteRole,
    heading: Heading | None,
    width: Width | Stepwise | Leap | None,
) -> Pattern | None:
    """As in "a seventh that resolves upwards"."""
    if not (heading or width):
        return None
    leaps = isinstance(width, Leap)
    move = sized(None if isinstance(width, Leap) else width)._replace(
        melodic=True, direction=heading, leap=leaps
    )
    if resolves:
        return move._replace(origin=(note,))
    return tree.Without(tree.Note((note,)), move._replace(origin=(note,)), tree.Link(), before=False)


@INTERVALS
def interval(
    width: Width | None,
    word: IntervalWord | None,
    quality: Quality | None,
    manner: Manner | AtOnce | None,
    compound: Compound | None,
    notes: Root | Pitches | Members | None,
    anchor: PitchAnchor | None,
    origin: list[Origin],
    goal: list[Goal],
    tests: list[Test],
    voices: VoiceCount | None,
    _note: NoteWord | None,
) -> Pattern | None:
    """Harmonic, unless nothing says so and the music is a single line."""
    if not (width or word) or manner == "melodic" or (voices and voices.least != 2):
        return None
    found = sized(width, quality or _named_quality(word))
    if any(isinstance(each, tree.Lyric) for each in tests) and not (manner or anchor or voices):
        found = found._replace(melodic=True)
    first, last = _ends(Pitches(notes) if isinstance(notes, Members) else notes)
    below, above = ((anchor.pitch,), ())[:: anchor.side] if anchor else ((), ())
    return found._replace(
        melodic=False if manner or anchor or voices else found.melodic,
        compound=compound == "compound",
        octaves=found.octaves or compound == "any",
        tests=note_tests(*tests),
        origin=below + conditions(origin),
        goal=above + conditions(goal),
        member=first + last,
    )
