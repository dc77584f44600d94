"""From a phrase's terms to its pattern. Every term has to be used: one that is left over is an error."""

from itertools import product
from math import prod
from typing import NamedTuple

from humcad.query.parsing.ensembles import in_parts
from humcad.query.parsing.phrase import CONDITIONS, INTERVALS, SETTINGS, Term
from humcad.query.parsing.sonorities import read_chord, read_interval, read_two_notes
from humcad.query.parsing.terms import NOUNS, Terms
from humcad.query.tree import (
    AllMusic,
    AnyOf,
    Beat,
    CadencePattern,
    ChordPattern,
    Conditions,
    Count,
    Degree,
    Device,
    Either,
    Harmony,
    InKey,
    Interval,
    Lasting,
    Link,
    Mark,
    Motion,
    Note,
    Nth,
    Pattern,
    Repeat,
    Run,
    Succession,
    TexturePattern,
    Within,
    Words,
)

_MOST_READINGS = 64
_REPEATED = Link(same_pitch=True, restruck=True)


class Description(NamedTuple):
    """A pattern with the places and times that a list may share out, and how it was worded."""

    pattern: Pattern
    places: Conditions = ()
    times: Conditions = ()
    plural: bool = False
    together: bool = False


def interpret(terms: list[Term]) -> Description:
    terms = [each for term in terms for each in _spread(term)]
    if prod(len(term.values) for term in terms) > _MOST_READINGS:
        raise terms[-1].token.error("too many alternatives before {}")
    items = [
        _item(Terms([term._replace(values=(value,)) for term, value in zip(terms, values, strict=True)]))
        for values in product(*(term.values for term in terms))
    ]
    return items[0]._replace(pattern=Either(tuple(item.pattern for item in items))) if items[1:] else items[0]


def _spread(term: Term) -> list[Term]:
    if term.slot == "pitches":
        return [term._replace(slot="pitch", values=(degree,)) for degree in term.values[0]]
    if term.slot in CONDITIONS and term.values[1:]:
        return [term._replace(values=(AnyOf(term.values),))]
    return [term]


def _item(terms: Terms) -> Description:
    plural = any(term.token.plural for term in terms.all if term.slot not in SETTINGS) and not terms.has(
        "count"
    )
    pattern = _repeated(_thing(terms), terms)
    if span := terms.take("span"):
        pattern = Lasting(pattern, *span)
    numbered = [term for term in terms.left if term.slot == "beats" and _is_numbered_beat(term.values[0])]
    if numbered[1:]:
        raise numbered[1].token.error("{} is a second beat; a range is in whole bars")
    if beats := terms.take_all("beats"):
        pattern = Within(pattern, beats)
    if number := terms.take("nth"):
        pattern = Nth(pattern, number, per_bar=bool(terms.take_all("bar", "of", "in")))
    if dynamics := terms.take_all("dynamic"):
        pattern = Within(pattern, dynamics)
    pattern, places = in_parts(pattern, terms)
    times = terms.take_all("when") + terms.take_all("tonality")
    together = bool(terms.take_all("together"))
    for framing in ("passage", "progression", "solfa_word"):
        terms.take_all(framing)
    if terms.left:
        others = [
            term.token.text
            for term in terms.all
            if term.slot not in SETTINGS and not any(term is each for each in terms.left)
        ]
        raise terms.left[0].token.error(
            f'{{}} does not go with "{" ".join(others)}"' if others else "{} is not enough to search for"
        )
    return Description(pattern, places, times, plural, together)


def _is_numbered_beat(condition: object) -> bool:
    return isinstance(condition, Beat) and not isinstance(condition.which, str)


def _thing(terms: Terms) -> Pattern:
    if terms.has("device"):
        name = terms.take("device")
        terms.take_all("note")
        return Device(name, terms.take_all("pitch") + terms.tests())
    if terms.has("cadence"):
        return _cadence(terms)
    in_unison = terms.peek("size") == 1 and terms.peek("passage") not in (None, "place", "moment")
    if in_unison or terms.has("texture") or terms.peek("passage") == "texture" or terms.has("voices"):
        return _texture(terms)
    if terms.has("shape"):
        return _run(terms)
    if terms.has("motion"):
        name = terms.take("motion")
        terms.take_all("consecutive")
        return Motion(name, read_interval(terms, octaves=True))
    if terms.has("harmony", "chord", "named", "inversion") or terms.peek("quality") == "half-diminished":
        return read_chord(terms)
    pitches = [term for term in terms.left if term.slot == "pitch"]
    aimed = any(term.glue in ("to", "from") for term in pitches)
    # As in "a leading note that falls".
    aimed |= len(pitches) == 1 and not terms.has("count", "melody", "notes", "consecutive")
    if terms.peek("manner") == "melodic" and terms.has("melody"):
        terms.take("manner")
    if terms.has(*INTERVALS) or (terms.has("direction") and aimed):
        return read_two_notes(terms)
    return _notes(terms)


def _repeated(pattern: Pattern, terms: Terms) -> Pattern:
    count, again = terms.take("count"), terms.take("again")
    in_a_row = terms.take_all("consecutive")
    restated = terms.take("repeated")
    pitched = isinstance(pattern, ChordPattern) or (isinstance(pattern, Note) and not pattern.rest)
    link = _REPEATED if restated and pitched else Link()
    if isinstance(pattern, Note) and not pattern.rest:
        link = link._replace(direction=terms.take("direction"), slurred=_is_slurred(pattern.tests))
    if (
        count
        and count.least > 1
        and isinstance(pattern, Interval)
        and pattern.melodic
        and terms.counts_notes()
    ):
        count = count._replace(least=count.least - 1, most=count.most and count.most - 1)
    if not (count or again) and (in_a_row or restated or link.direction):
        count = Count(2, None, True)
    for times in (count, again):
        if times and times != Count(1, 1):
            pattern = Repeat(pattern, times, link)
    return pattern


def _is_slurred(tests: Conditions) -> bool:
    """Several notes that are called slurred are under one slur."""
    return any(isinstance(test, Mark) and test.name == "slurred" for test in tests)


def _names_a_group(terms: Terms) -> bool:
    """A "quaver triplet" and a "triplet of quavers" are three notes, and a "triplet quaver" is one."""
    one, other = [term for term in terms.left if term.slot in ("tuplet", "length")][:2]
    return other.glue == "of" or (one.slot == "length" and not other.token.plural)


def _notes(terms: Terms) -> Pattern:
    slots = {term.slot for term in terms.left} - SETTINGS - {"span", "nth"}
    sign = terms.peek("test")
    if slots == {"test"} and isinstance(sign, Mark) and sign in NOUNS:
        return Device(terms.take("test").name)
    if slots == {"tuplet"} or (slots == {"tuplet", "length"} and _names_a_group(terms)):
        return Device("tuplet", terms.tests())
    if slots == {"lyric"} and not isinstance(terms.peek("lyric"), AnyOf):
        return Words(terms.take("lyric"))
    if slots <= {"passage", "bar"} and terms.has(*SETTINGS):
        return AllMusic() if not terms.has("beats") else Note()
    if not slots - {
        "passage",
        "bar",
        "count",
        "again",
        "consecutive",
        "repeated",
        "together",
        "progression",
        "quality",
        "mode",
        "solfa_word",
    }:
        raise terms.all[-1].token.error("{} is not enough to search for")
    terms.take_all("note")
    in_passage = (
        terms.peek("passage") in ("passage", "section", "stretch") and terms.all[-1].slot == "passage"
    )
    origin, goal = terms.one_note("from"), terms.one_note("ending")
    pitches, tests, rest = terms.take_all("pitch"), terms.tests(), terms.take("rest")
    if rest and not (origin or goal):
        return Note((*pitches, *tests, *([Mark("whole bar")] if rest == "bar" else [])), rest=True)
    if rest:
        raise terms.refuse("rest", "a {} does not start or end with a note")
    if terms.has("together") and not (origin or goal) and (pitches[1:] or terms.has("count")):
        terms.take_all("together")
        count = terms.take("count")
        return ChordPattern(pitches, count and count.least, tests, among=True)
    if terms.has("progression") and all(isinstance(pitch, Degree) for pitch in pitches) and pitches[1:]:
        return Succession(
            tuple(Harmony(pitch, tests=tests) for pitch in pitches), (Link(),) * (len(pitches) - 1)
        )
    melody = terms.take("melody")
    spelt_out = [
        term
        for term in terms.all
        if term.slot in ("length", "pitch") and not (term.glue or term.token.plural)
    ]
    if terms.all[0].slot == "melody" and spelt_out and not terms.has("count", "notes"):
        melody = None  # it only introduces a list, as in "the rhythm crotchet, quaver"
    if melody == "phrase" and not (
        pitches or tests or origin or goal or terms.has("notes", "count", "direction")
    ):
        return Device("phrase")
    if origin and not (melody or goal or pitches or tests or terms.has("notes", "count", "direction")):
        return Note(origin)  # as in "from C to G"
    if not pitches[1:] and (melody or terms.has("notes") or origin or goal):
        if melody == "sequence" and not (tests or pitches or terms.has("notes", "count", "direction")):
            return Device("melodic sequence")
        return _melody(
            terms,
            (*pitches, *tests),
            origin,
            goal,
            whole=melody not in (None, "sequence", "pattern", "rhythm"),
        )
    if pitches[1:]:
        size = terms.peek("notes") or terms.peek("count")
        if size and size.least == len(pitches):
            terms.take("notes") or terms.take("count")
        link = Link(direction=terms.take("direction"), slurred=_is_slurred(tests))
        notes = [Note(each) for each in (origin, *((pitch, *tests) for pitch in pitches), goal) if each]
        return Succession(tuple(notes), (link,) * (len(notes) - 1))
    note = Note((*pitches, *tests))
    return Repeat(note, Count(2, None, True)) if in_passage and not terms.has("count", "direction") else note


def _melody(terms: Terms, tests: Conditions, origin: Conditions, goal: Conditions, whole: bool) -> Pattern:
    size: Count | None = terms.take("notes") or terms.take("count")
    direction = terms.take("direction")
    if not (origin or goal) and (tests or direction or not whole):
        link = (_REPEATED if terms.take("repeated") else Link())._replace(direction=direction)
        return Repeat(Note(tests), size or Count(3 if direction else 2, None, True), link)
    if size and not (size.whole or whole) and size.least > 1:
        notes = (Note(origin + tests), *[Note(tests)] * (size.least - 2), Note(goal + tests))
        return Succession(notes, (Link(direction=direction),) * (size.least - 1))
    return Run("melody", direction=direction, size=size, tests=tests, origin=origin, goal=goal)


def _run(terms: Terms) -> Pattern:
    shape = terms.take("shape")
    origin, goal = terms.one_note("from"), terms.one_note("to", "ending")
    root, mode = terms.take("named") or (None, terms.take("mode") or terms.take("quality"))
    if isinstance(terms.peek("tonality"), InKey) and not root and terms.peek("tonality").tonic:
        root, key_mode = terms.take("tonality")
        mode = mode or key_mode
    if shape != "scale" and (harmony := terms.take("harmony")):
        root, mode = harmony.root, harmony.quality
        mode = f"{mode} seventh" if mode and harmony.seventh else "seventh" if harmony.seventh else mode
    elif shape != "scale" and terms.peek("size") == 7:
        terms.take("size")
        mode = f"{mode} seventh" if mode else "seventh"
    if sum(term.slot == "pitch" for term in terms.left) > 1:
        terms.take_all("note")
        return _notes(terms)
    if not root and not isinstance(terms.peek("pitch"), AnyOf):
        root = terms.take("pitch")
    if mode and mode.split()[0] in ("perfect", "dissonant", "consonant"):
        raise terms.refuse("shape", f"{{}} cannot be {mode}")
    noted = terms.take_all("note") or terms.has("length")
    size = terms.take("notes") or (terms.take("count") if noted else None)
    octaves = terms.take("octaves") or (terms.peek("size") == 8 and terms.take("size") and 1) or None
    terms.take("melody")
    terms.take_all("consecutive")
    if terms.peek("manner") == "melodic":
        terms.take("manner")
    return Run(shape, root, mode, terms.take("direction"), size, octaves, terms.tests(), origin, goal)


def _cadence(terms: Terms) -> Pattern:
    name = terms.take("cadence")
    goal = None if isinstance(terms.peek("pitch"), AnyOf) else terms.take("pitch")
    if named := terms.take("named"):
        return Within(CadencePattern(None if name == "any" else name, goal, terms.tests()), (InKey(*named),))
    return CadencePattern(None if name == "any" else name, goal, terms.tests())


def _texture(terms: Terms) -> Pattern:
    voices = terms.take("voices")
    if terms.peek("size") == 1:
        terms.take("size")
        return TexturePattern("unison", voices)
    terms.take("melody")
    return TexturePattern(terms.take("texture"), voices)
