"""A syntax tree in English, one line for each node, so that a user can see how a query was read."""

from collections.abc import Iterator

from humcad.query import tree
from humcad.query.parsing.lexicon import ordinal
from humcad.query.parsing.music_terms import WIDEST
from humcad.query.parsing.setting_terms import LAST_BAR
from humcad.theory.pitch import LETTERS

_VALUES = {32: "maxima", 16: "longa", 8: "breve", 4: "semibreve", 2: "minim", 1: "crotchet", 0.5: "quaver"}
_VALUES |= {0.25: "semiquaver", 0.125: "demisemiquaver", 0.0625: "hemidemisemiquaver"}
_DOTS = {None: "", 0: "", 1: "dotted ", 2: "double-dotted ", 3: "triple-dotted "}
_TUPLETS = {0: "", 1: "tuplet ", 3: "triplet ", 5: "quintuplet ", 7: "septuplet "}
_DIRECTIONS = {None: "", 1: "rising", -1: "falling"}
_INVERSIONS = {None: "in any position", -1: "inverted", 0: "in root position"}


def explain(pattern: tree.Pattern) -> str:
    return "".join(line + "\n" for line in _lines(pattern))


def _lines(pattern: tree.Pattern) -> Iterator[str]:
    if isinstance(pattern, tree.Leaf):
        yield _leaf(pattern)
        return
    heading, body = _branch(pattern)
    yield heading + ":"
    for child in body:
        yield from ("  " + line for line in ([child] if isinstance(child, str) else _lines(child)))


def _branch(pattern: tree.Pattern) -> tuple[str, list[tree.Pattern | str]]:
    match pattern:
        case tree.Succession(items, links):
            body: list[tree.Pattern | str] = [items[0]]
            for link, item in zip(links, items[1:], strict=True):
                body += [f"({_link(link)})", item] if _link(link) else [item]
            return "one after another", body
        case tree.Repeat(item, times, link):
            return _join(_count(times), "in a row", _link(link)), [item]
        case tree.Together(items, order):
            return "at the same time" + {0: "", 1: ", the first on top", -1: ", the first below"}[order], [
                *items
            ]
        case tree.Without(item, neighbour, link, before):
            return "only some", [
                item,
                _join("(not", "preceded by" if before else "followed by", _link(link)) + ")",
                neighbour,
            ]
        case tree.Either(items):
            return "any of", [*items]
        case tree.Within(item, conditions):
            return _list(conditions), [item]
        case tree.Lasting(item, span, side, strict):
            bound = ("exactly", "more than", "less than") if strict else ("exactly", "at least", "at most")
            return f"lasting {bound[side]} {_amount(span)}", [item]
        case tree.Nth(item, number, per_bar):
            return f"only the {'last' if number < 0 else ordinal(number)}{' in each bar' * per_bar}", [item]
        case tree.BarsWith(item, lacking):
            return "bars without" if lacking else "bars with", [item]
    raise TypeError(pattern)


def _leaf(leaf: tree.Leaf) -> str:
    match leaf:
        case tree.Note(tests, rest):
            return _with("rest" if rest else "note", tests)
        case tree.Interval():
            return _interval(leaf)
        case tree.Motion(name, interval):
            named = interval.sizes or interval.quality or interval.semitones
            return f"{name} motion of two voices" + (
                f", {_interval(interval._replace(melodic=False))}" if named else ""
            )
        case tree.ChordPattern(pitches, size, tests, among):
            notes = " ".join(map(describe, pitches))
            return _with(
                _join("chord", size and f"of {size} notes", notes and ("with" if among else "of"), notes),
                tests,
            )
        case tree.Harmony():
            return _with(_harmony(leaf), leaf.tests)
        case tree.CadencePattern(name, goal, tests):
            return _with(_join(name, "cadence", goal and f"on {describe(goal)}"), tests)
        case tree.TexturePattern(name, voices):
            return _join(name or "any", "texture", voices and f"in {voices} voices")
        case tree.Run():
            extent, octaves = (
                leaf.size and f"of {_count(leaf.size)} notes",
                leaf.octaves and f"over {leaf.octaves} octave(s)",
            )
            name = _join(
                _DIRECTIONS[leaf.direction], leaf.mode, leaf.shape, leaf.root and f"of {describe(leaf.root)}"
            )
            return _with(_join(name, extent, octaves, _ends(leaf.origin, leaf.goal)), leaf.tests)
        case tree.Words(lyric):
            return f'the {"syllable" if lyric.syllable else "words"} "{lyric.text}"'
        case tree.Device(name, tests):
            return _with(name, tests)
    return "all the music"


def _interval(interval: tree.Interval) -> str:
    manner = {None: "harmonic (in a single line, melodic)", True: "melodic", False: "harmonic"}[
        interval.melodic
    ]
    size = None
    if interval.sizes:
        least, most = interval.sizes
        size = (
            ordinal(least)
            if least == most
            else f"{ordinal(least)} or wider"
            if most >= WIDEST
            else f"{ordinal(most)} or narrower"
        )
        size = {"1st": "unison", "8th": "octave"}.get(size, size)
    name = _join(
        interval.widest and "widest",
        _DIRECTIONS[interval.direction],
        manner,
        "leap:" if interval.leap else "interval:",
        interval.compound and "compound",
        interval.quality,
        size,
        interval.semitones and f"{interval.semitones} semitone(s)",
        interval.octaves and not interval.melodic and "or its compounds",
        _ends(interval.origin, interval.goal),
        interval.member and f"with {_list(interval.member)}",
    )
    return _with(name.rstrip(":"), interval.tests)


def _harmony(harmony: tree.Harmony) -> str:
    inversion = harmony.inversion
    return _join(
        harmony.special,
        harmony.quality and harmony.quality.replace(" third", "-third"),
        {None: "chord", True: "seventh chord", False: "triad"}[harmony.seventh],
        harmony.root and f"on {describe(harmony.root)}",
        harmony.target and f"of {describe(harmony.target)}",
        _INVERSIONS.get(inversion) or f"in {ordinal(inversion or 0)} inversion",
    )


def describe(condition: tree.Condition) -> str:
    match condition:
        case tree.Pitch(letter, alter, octave, written):
            sign = "" if alter is None else "#" * alter + "b" * -alter or "♮"
            how = {None: "", True: "written ", False: "sounding "}[written]
            return f"{how}{LETTERS[letter]}{sign}{'' if octave is None else octave}"
        case tree.Degree(number, alter, solfa):
            name = f"{'sol-fa ' * solfa}degree {number}"
            return {None: name, 0: name + " of the major scale", 1: "raised " + name, -1: "lowered " + name}[
                alter
            ]
        case tree.Length(value, dots, tuplet):
            name = (
                _VALUES.get(value, f"1/{4 / value:g} note")
                if value
                else "value"
                if dots != 0
                else "undotted value"
            )
            return _DOTS[dots] + _TUPLETS[tuplet] + name
        case tree.Lyric(text, syllable):
            return f'on the {"syllable" if syllable else "word"} "{text}"'
        case tree.Beyond(limit, side, inclusive):
            words = ("higher", "lower") if isinstance(limit, tree.Pitch) else ("longer", "shorter")
            return f"{words[side < 0]} than {'or equal to ' * inclusive}{describe(limit)}"
        case tree.AnyOf(options):
            return "(" + " or ".join(map(describe, options)) + ")"
        case tree.Not(inner):
            return "not " + describe(inner)
        case tree.Mark(name) | tree.NoteRole(name) | tree.Extreme(name):
            return name
    return _setting(condition)


def _setting(condition: tree.Condition) -> str:
    match condition:
        case tree.Dynamic(name):
            return f"in the dynamic {name}"
        case tree.Direction(text):
            return f'marked "{text}"'
        case tree.Part(text, instrument, number):
            return f"in the part {_join(instrument, number)}" if instrument else f'in the part "{text}"'
        case tree.Hand(side):
            return f"in the {side} hand"
        case tree.Clef(name):
            return f"in the {name} clef"
        case tree.Between(one, other):
            return f"with one note {describe(one)} and one {describe(other)}"
        case tree.Bars(ranges, True):
            return (
                f"in the {'first' if ranges[0][0] > 0 else 'last'} {ranges[0][1] - ranges[0][0] + 1} bar(s)"
            )
        case tree.Bars(ranges):
            return "in bars " + ", ".join(
                str(a) if a == b else f"{a}-{'end' if b >= LAST_BAR else b}" for a, b in ranges
            )
        case tree.InMeter(name):
            return f"in {name} time"
        case tree.InKey(tonic, mode):
            return _join("in the key of", describe(tonic) if tonic else "any", mode)
        case tree.InSignature(sharps):
            return f"in a key signature of {abs(sharps)} {'flat' if sharps < 0 else 'sharp'}(s)"
        case tree.Inside(pattern):
            return "during [" + " ".join(line.strip() for line in _lines(pattern)) + "]"
        case tree.Edge(bars, is_end):
            return f"{'ending' if is_end else 'starting'} {describe(bars)}"
        case tree.Beat(which):
            named = {"on": "on a beat", "off": "off the beat", "last": "on the last beat"}
            return named.get(which, f"on a {which} beat") if isinstance(which, str) else f"on beat {which:g}"
    raise TypeError(condition)


def _link(link: tree.Link) -> str:
    gap = link.gap
    distance = gap and (
        "any time later"
        if gap.amount is None
        else _join(gap.fit != "about" and gap.fit, _amount(gap), "later")
    )
    notes = (
        link.across and "in any voice",
        link.tied and "tied",
        link.slurred and "slurred",
        link.same_pitch and "on one pitch",
    )
    return _join(distance, _DIRECTIONS[link.direction], *notes)


def _count(count: tree.Count) -> str:
    if count.least == count.most:
        return f"{'exactly ' * count.whole}{count.least}"
    return f"{count.least} to {count.most}" if count.most is not None else f"{count.least} or more"


def _amount(gap: tree.Gap) -> str:
    return f"{gap.amount:g} {gap.unit}{'s' * (gap.amount != 1)}"


def _ends(origin: tree.Conditions, goal: tree.Conditions) -> str:
    return _join(origin and f"from {_list(origin)}", goal and f"to {_list(goal)}")


def _with(name: str, tests: tree.Conditions) -> str:
    return f"{name}: {_list(tests)}" if tests else name


def _list(conditions: tree.Conditions) -> str:
    return ", ".join(map(describe, conditions))


def _join(*words: object) -> str:
    return " ".join(str(word) for word in words if word)
