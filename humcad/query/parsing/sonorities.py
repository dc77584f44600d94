"""The meaning of a phrase that names a chord or an interval."""

from humcad.query.parsing.phrase import INTERVALS
from humcad.query.parsing.terms import Terms
from humcad.query.tree import (
    AnyOf,
    ChordPattern,
    Degree,
    Either,
    Harmony,
    IntervalPattern,
    Motion,
    Pattern,
    Pitch,
)
from humcad.theory.intervals import can_be_perfect
from humcad.theory.pitch import from_fifths, to_fifths


def read_chord(terms: Terms) -> Pattern:
    word, harmony = terms.take("chord"), terms.take("harmony")
    named, quality, inversion = terms.take("named"), terms.take("quality"), terms.take("inversion")
    seventh = (terms.peek("size") == 7 and bool(terms.take("size"))) or quality == "half-diminished"
    terms.take_all("note")
    size = terms.take("notes") or next(iter(terms.take_all("count", "of")), None)
    tests = terms.tests()
    pitches = [term for term in terms.left if term.slot == "pitch"]
    listed = len(pitches) > 1 or any(term.glue in ("with", "containing") for term in pitches)
    if not (harmony or named or quality or seventh or inversion is not None) and (
        listed or not (pitches or word == "triad")
    ):
        notes = int(word) if word.isdigit() else size.least if size else None
        among = any(term.glue in ("with", "containing") for term in pitches)
        return ChordPattern(terms.take_all("pitch"), notes, tests, among, on_one_staff=word.isdigit())
    if size:
        raise terms.refuse("notes", "{} does not go with a chord that has a name")
    harmony = harmony or Harmony()
    if named and harmony.seventh and harmony.root == Degree(5) and isinstance(named[0], Pitch):
        named, harmony = (_dominant_root("of", named[0]), "dominant"), harmony._replace(root=None)
    if named and harmony.root:
        raise terms.refuse("named", "{} names a second chord")
    root, mode = named or (None, None)
    if not listed and not root and not isinstance(terms.peek("pitch"), AnyOf):
        if not harmony.root:
            root = terms.take("pitch")
        elif harmony.seventh and harmony.root == Degree(5) and isinstance(terms.peek("pitch"), Pitch):
            root, mode = _dominant_root(pitches[0].glue, terms.take("pitch")), "dominant"
    if isinstance(root, Pitch) and root.octave is not None:
        if root.octave != 7:
            raise terms.refuse(
                "pitch" if not named else "named", "{} has an octave, and the root of a chord has none"
            )
        root, mode, seventh = root._replace(octave=None), mode or "dominant", True
    quality = mode or quality or harmony.quality
    if quality in ("perfect", "dissonant", "consonant") or (mode and " " in mode):
        raise terms.refuse("quality" if not mode else "named", "{} is no kind of chord")
    return harmony._replace(
        root=root or harmony.root,
        quality=quality,
        seventh=True
        if seventh
        else False
        if word == "triad" or (quality and not harmony.root and not harmony.seventh and not harmony.special)
        else harmony.seventh,
        inversion={None: harmony.inversion, "any": None, "some": -1, "0": 0}.get(inversion, inversion),
        tests=tests,
    )


def _dominant_root(glue: str, pitch: Pitch) -> Pitch:
    """The dominant seventh on G is the dominant seventh of C."""
    if glue != "of":
        return pitch
    letter, alter = from_fifths(to_fifths(pitch.letter, pitch.alter or 0) + 1)
    return pitch._replace(letter=letter, alter=alter or None)


def read_two_notes(terms: Terms) -> Pattern:
    bare = not terms.has("manner", "interval", "direction", "leap", "length", "pitch", "compound")
    parallel = terms.has("consecutive") and not terms.has("count", "direction", "leap", "manner")
    if parallel and terms.peek("size") in (1, 5, 8):
        terms.take_all("consecutive")
        return Motion("parallel", read_interval(terms, octaves=True))
    interval = read_interval(terms)
    if bare and (interval.sizes, interval.quality) == ((7, 7), "diminished"):
        return Either((interval, Harmony(None, "diminished", True)))
    if bare and (interval.sizes, interval.quality) == ((6, 6), "augmented"):
        return Either((interval, Harmony(special="augmented sixth")))
    return interval


def read_interval(terms: Terms, octaves: bool = False) -> IntervalPattern:
    interval = terms.take("short_interval") or IntervalPattern()
    size, word = terms.take("size"), terms.take("interval")
    semitones = terms.take("width") or interval.semitones
    leap, step, direction, manner = (
        terms.take("leap"),
        terms.take("step"),
        terms.take("direction"),
        terms.take("manner") or (interval.melodic is False and "harmonic"),
    )
    quality = (
        terms.take("quality") or interval.quality or (word if word in ("dissonant", "consonant") else None)
    )
    sizes = (size, size) if isinstance(size, int) else size or interval.sizes or ((2, 2) if step else None)
    if sizes and sizes[0] == sizes[1]:
        perfect = can_be_perfect(sizes[0])
        if not sizes[0] or quality in (("major", "minor") if perfect else ("perfect",)):
            raise terms.refuse(
                "size" if size is not None else "step" if step else "short_interval",
                f"{{}} cannot be {quality}" if quality else "there is no such interval as {}",
            )
        if sizes[0] % 7 == 1:
            quality = quality or "perfect"
    if step and sizes != (2, 2):
        raise terms.refuse("step", "a {} is a second")
    if quality in ("dominant", "half-diminished"):
        raise terms.refuse("quality", "{} is a kind of chord, not of interval")
    if manner == "harmonic" and (leap or step or direction):
        raise terms.refuse("manner", "a {} interval does not rise, fall or leap")
    moves = manner != "harmonic" and bool(
        terms.take("melody") or leap or step or direction or semitones in (1, 2)
    )
    together = not manner and terms.take_all("together")
    terms.take_all("note")
    origin, goal = terms.one_note("from", "above"), terms.one_note("to", "ending", "below")
    if any(term.glue in ("above", "below") for term in terms.all) and not direction and manner != "melodic":
        manner = "harmonic"
    member = terms.take_all("pitch")
    leads = [term.slot for term in terms.all if term.slot in INTERVALS | {"pitch"}][:1] == ["pitch"]
    if member[2:]:
        raise terms.refuse("pitch", "an interval has two notes, and more follow {}")
    if member[1:] and moves:
        origin, goal, member = member[:1], member[1:], ()
    elif member and not origin and (goal or (leads and moves)):
        origin, member = member, ()
    return IntervalPattern(
        sizes,
        quality,
        semitones,
        manner == "melodic" if manner else False if together else True if moves else None,
        direction,
        bool(leap),
        octaves or semitones == 6,
        bool(terms.take("compound")),
        terms.tests(),
        origin,
        goal,
        member,
        bool(terms.take("widest")),
    )
