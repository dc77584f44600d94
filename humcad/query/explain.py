"""A syntax tree in English, one line for each node, so that a user can see how a query was read."""

from collections.abc import Callable, Iterator
from typing import Any

from humcad.query import tree
from humcad.query.parsing.lexicon import ordinal
from humcad.theory.pitch import LETTERS

_VALUES = {32: "maxima", 16: "longa", 8: "breve", 4: "semibreve", 2: "minim", 1: "crotchet", 0.5: "quaver"}
_VALUES |= {0.25: "semiquaver", 0.125: "demisemiquaver", 0.0625: "hemidemisemiquaver"}
_DOTS = {None: "", 0: "", 1: "dotted ", 2: "double-dotted ", 3: "triple-dotted "}
_TUPLETS = {0: "", 1: "tuplet ", 3: "triplet ", 5: "quintuplet ", 7: "septuplet "}
_DIRECTIONS = {None: "", 1: "rising", -1: "falling"}
_INVERSIONS = {None: "in any position", -1: "inverted", 0: "in root position"}
_COMPARATIVES = {"order": "earlier", "latest": "later", "most": "more", "fewest": "fewer", "widest": "wider"}
_COMPARATIVES |= {
    name + "est": name + "er" for name in ("high", "low", "long", "short", "narrow", "loud", "soft")
}
_ORDERS = {0: "", 1: ", the first on top", -1: ", the first below"}
_FITS = {"any": "with", "start": "starting with", "end": "ending with", "only": "with only", "same": "being"}
Body = list[tree.Pattern | str]


def explain(pattern: tree.Pattern) -> str:
    return "".join(line + "\n" for line in _lines(pattern))


def _lines(pattern: tree.Pattern) -> Iterator[str]:
    if isinstance(pattern, tree.Leaf | tree.Change):
        yield _LEAVES[type(pattern)](pattern)
        return
    heading, *body = _BRANCHES[type(pattern)](pattern)
    yield f"{heading}:"
    for child in body:
        yield from ("  " + line for line in ([child] if isinstance(child, str) else _lines(child)))


def _succession(succession: tree.Succession) -> Body:
    body: Body = ["one after another", succession.items[0]]
    for link, item in zip(succession.links, succession.items[1:], strict=True):
        body += [f"({_link(link)})", item] if _link(link) else [item]
    return body


def _lasting(lasting: tree.Lasting) -> Body:
    bound = ("exactly", "more than", "less than") if lasting.strict else ("exactly", "at least", "at most")
    return [f"lasting {bound[lasting.side]} {_amount(lasting.span)}", lasting.item]


def _ranked(ranked: tree.Ranked) -> Body:
    item, number, by, many = ranked
    place = ordinal(abs(number)) if abs(number) > 1 or (by, number) == ("order", 1) else None
    return [_join("only the", place, number < 0 and "last", by != "order" and by, many > 1 and many), item]


def _having(having: tree.Having) -> Body:
    verb = _FITS.get(having.fit)
    relation = _join(
        having.lacking and "not",
        verb or "with the " + having.fit,
        having.times and describe_count(having.times),
    )
    return ["only some", having.item, f"({relation})", having.content]


def _without(without: tree.Without) -> Body:
    relation = _join("(not", "preceded by" if without.before else "followed by", _link(without.link))
    return ["only some", without.item, relation + ")", without.neighbour]


# A heading, then the lines under it.
_BRANCHES: dict[type, Callable[[Any], Body]] = {
    tree.Succession: _succession,
    tree.Repeat: lambda node: [_join(describe_count(node.times), "in a row", _link(node.link)), node.item],
    tree.Together: lambda node: ["at the same time" + _ORDERS[node.order], *node.items],
    tree.Without: _without,
    tree.Either: lambda node: ["any of", *node.items],
    tree.Within: lambda node: [_list(node.conditions), node.item],
    tree.Lasting: _lasting,
    tree.Ranked: _ranked,
    tree.Each: lambda node: [
        f"{'counted ' * node.counted}in each {in_brackets(node.holder) if node.holder else node.unit}",
        node.item,
    ],
    tree.Having: _having,
    tree.Measured: lambda node: [
        _join(f"the {node.aspect}", node.wanted and f"({node.wanted} only)", "of"),
        node.item,
    ],
    tree.Alike: lambda node: [
        "only some",
        node.item,
        _join("(alike in", node.aspect, node.notes > 1 and f"of {node.notes} notes", "to)"),
        node.model or "each other",
    ],
    tree.Exceeding: lambda node: ["only some", node.item, f"({_COMPARATIVES[node.by]} than)", node.other],
    tree.Spanning: lambda node: [f"spanning {_width(node.interval)}", node.item],
    tree.Nearest: lambda node: [
        "the nearest",
        node.item,
        "(after)" if node.side > 0 else "(before)",
        node.anchor,
    ],
    tree.Always: lambda node: ["if always so", node.item, "(of every)", node.subject],
    tree.Counted: lambda node: ["the different ones of" if node.different else "the number of", node.item],
    tree.Distance: lambda node: [f"the {node.unit} from one to the other", node.origin, node.goal],
    tree.Whichever: lambda node: ["in a single line", node.in_a_line, "(and otherwise)", node.in_parts],
    tree.Otherwise: lambda node: ["if there is any", node.strictly, "(and otherwise)", node.loosely],
    tree.Tutti: lambda node: ["in all parts at once", node.item],
    tree.Resolving: lambda node: ["resolved" if node.resolves else "unresolved", node.item],
    tree.Restatement: lambda node: [_join(f"the {node.name}", _shift(node.interval), "of"), node.model],
}


def _motion(motion: tree.Motion) -> str:
    interval = motion.interval
    named = interval.sizes or interval.quality or interval.semitones or interval.direction or interval.tests
    name = f"{'a passage in ' * motion.whole}{motion.name} motion of two voices"
    return f"{name}, {_interval(interval._replace(melodic=False))}" if named else name


def _doubling(doubling: tree.Doubling) -> str:
    interval = _interval(doubling.interval) if doubling.interval else "in unison or octaves"
    return f"a passage of two voices, {interval}{_ORDERS[doubling.side]}"


def _chord(chord: tree.ChordPattern) -> str:
    notes = " ".join(map(describe, chord.pitches))
    size, joint = (
        chord.size and f"of {chord.size}{f' to {chord.most}' * bool(chord.most)} notes",
        notes and ("with" if chord.among else "of"),
    )
    return _with(_join("chord", size, joint, notes), chord.tests)


def _cadence(cadence: tree.CadencePattern) -> str:
    goal, key = cadence.goal and f"on {describe(cadence.goal)}", cadence.key and describe(cadence.key)
    return _with(_join(cadence.name, "cadence", goal, key), cadence.tests)


def _run(run: tree.Run) -> str:
    name = _join(_DIRECTIONS[run.direction], run.mode, run.shape, run.root and f"of {describe(run.root)}")
    size, octaves = (
        run.size and f"of {describe_count(run.size)} notes",
        run.octaves and f"over {run.octaves} octave(s)",
    )
    return _with(_join(name, size, octaves, _ends(run.origin, run.goal)), run.tests)


def _imitation(imitation: tree.Imitation) -> str:
    name, interval, lag, leader, follower = imitation
    return _join(
        name,
        _shift(interval),
        lag and f"after {_amount(lag)}",
        leader and f"led {_list(leader)}",
        follower and f"followed {_list(follower)}",
    )


def _shift(interval: tree.IntervalPattern | None) -> str:
    side = interval and {1: "above", -1: "below"}.get(interval.direction or 0)
    return _join(interval and f"at the {_width(interval)}", side)


def _width(interval: tree.IntervalPattern) -> str:
    size = None
    if interval.sizes:
        least, most = interval.sizes
        size = (
            ordinal(least)
            if least == most
            else f"{ordinal(least)} or wider"
            if most >= tree.WIDEST
            else f"{ordinal(most)} or narrower"
        )
        size = {"1st": "unison", "8th": "octave"}.get(size, size)
    return _join(
        interval.compound and "compound",
        interval.quality,
        size,
        interval.semitones and f"{interval.semitones} semitone(s)",
    )


def _interval(interval: tree.IntervalPattern) -> str:
    name = _join(
        _DIRECTIONS[interval.direction],
        {None: "harmonic (in a single line, melodic)", True: "melodic", False: "harmonic"}[interval.melodic],
        "leap:" if interval.leap else "interval:",
        _width(interval),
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
        harmony.lacking and f"without its {'root' if harmony.lacking == 1 else ordinal(harmony.lacking)}",
    )


_LEAVES: dict[type, Callable[[Any], str]] = {
    tree.Note: lambda node: _with("rest" if node.rest else "note", node.tests),
    tree.IntervalPattern: _interval,
    tree.Motion: _motion,
    tree.Doubling: _doubling,
    tree.Solo: lambda node: f"alone, {_list(node.parts)}",
    tree.Activity: lambda node: " and ".join(_join(each.name, _list(each.parts)) for each in node.states),
    tree.Imitation: _imitation,
    tree.Handover: lambda node: _join("the melody passing", _ends(node.giver, node.taker)),
    tree.ChordPattern: _chord,
    tree.Harmony: lambda node: _with(_harmony(node), node.tests),
    tree.RootMotion: lambda node: _join(
        "root motion", node.least and f"{node.least} or more times", "by", _interval(node.interval)
    ),
    tree.CadencePattern: _cadence,
    tree.CadenceRole: lambda node: f"{node.name} of a {_cadence(node.cadence)}",
    tree.TexturePattern: lambda node: _join(
        node.name or "any", "texture", node.voices and f"in {describe_count(node.voices)} voices"
    ),
    tree.Run: _run,
    tree.WordsPattern: lambda node: (
        f'the {"syllable" if node.lyric.syllable else "words"} "{node.lyric.text}"'
    ),
    tree.Device: lambda node: _with(node.name, node.tests),
    tree.Section: lambda node: str(node.name),
    tree.Fact: lambda node: f"the {node.name}",
    tree.Change: lambda node: _join("a change", _ends(*(tuple(filter(None, [each])) for each in node))),
    tree.AllMusic: lambda _: "all the music",
}


def _pitch(pitch: tree.Pitch) -> str:
    letter, alter, octave, written = pitch
    sign = "" if alter is None else "#" * alter + "b" * -alter or "♮"
    how = {None: "", True: "written ", False: "sounding "}[written]
    return f"{how}{LETTERS[letter]}{sign}{'' if octave is None else octave}"


def _degree(degree: tree.Degree) -> str:
    form = {None: "{}", 0: "{} of the major scale", 1: "raised {}", -1: "lowered {}"}[degree.alter]
    return form.format(f"{'sol-fa ' * degree.solfa}degree {degree.number}")


def _length(length: tree.Length) -> str:
    value, dots, tuplet = length
    unnamed = f"1/{4 / value:g} note" if value else "value" if dots != 0 else "undotted value"
    return _DOTS.get(dots, "") + _TUPLETS.get(tuplet, "tuplet ") + _VALUES.get(value or 0, unnamed)


def _beyond(beyond: tree.Beyond) -> str:
    words = ("longer", "shorter") if isinstance(beyond.limit, tree.Length) else ("higher", "lower")
    return f"{words[beyond.side < 0]} than {'or equal to ' * beyond.inclusive}{describe(beyond.limit)}"


def _bars(bars: tree.Bars) -> str:
    if bars.counted:
        first, last = bars.ranges[0]
        return f"in the {'first' if first > 0 else 'last'} {last - first + 1} bar(s)"
    return "in bars " + ", ".join(
        str(a) if a == b else f"{a}-{'end' if b >= tree.LAST_BAR else b}" for a, b in bars.ranges
    )


def _beat(beat: tree.Beat) -> str:
    named = {
        "on": "on a beat",
        "off": "off the beat",
        "last": "on the last beat",
        "across": "across a barline",
    }
    return (
        named.get(beat.which, f"on a {beat.which} beat")
        if isinstance(beat.which, str)
        else _join("on", beat.unit and _length(tree.Length(beat.unit)), f"beat {beat.which:g}")
    )


def in_brackets(pattern: tree.Pattern) -> str:
    return f"[{' '.join(explain(pattern).split())}]"


_CONDITIONS: dict[type, Callable[[Any], str]] = {
    tree.Pitch: _pitch,
    tree.Degree: _degree,
    tree.Length: _length,
    tree.Beyond: _beyond,
    tree.Lyric: lambda node: f'on the {"syllable" if node.syllable else "word"} "{node.text}"',
    tree.Mark: lambda node: str(node.name),
    tree.NoteRole: lambda node: str(node.name),
    tree.AnyOf: lambda node: "(" + " or ".join(map(describe, node.options)) + ")",
    tree.Not: lambda node: "not " + describe(node.condition),
    tree.Dynamic: lambda node: f"in the dynamic {node.name}",
    tree.Direction: lambda node: f'marked "{node.text}"',
    tree.Part: lambda node: (
        "in the part " + (_join(node.instrument, node.number) if node.instrument else f'"{node.text}"')
    ),
    tree.Hand: lambda node: f"in the {node.side} hand",
    tree.Clef: lambda node: f"in the {node.name} clef",
    tree.Between: lambda node: f"with one note {describe(node.one)} and one {describe(node.other)}",
    tree.Bars: _bars,
    tree.Half: lambda node: f"in the {ordinal(node.number)} half",
    tree.InMeter: lambda node: f"in {node.name} time",
    tree.InKey: lambda node: _join("in the key of", describe(node.tonic) if node.tonic else "any", node.mode),
    tree.InSignature: lambda node: (
        f"in a key signature of {abs(node.sharps)} {'flat' if node.sharps < 0 else 'sharp'}(s)"
    ),
    tree.Inside: lambda node: f"{('during', 'after', 'before')[node.side]} {in_brackets(node.pattern)}",
    tree.Touching: lambda node: (
        f"at the {'end' if node.side < 0 else 'start'} of {in_brackets(node.pattern)}"
    ),
    tree.Edge: lambda node: f"{'ending' if node.is_end else 'starting'} {describe(node.bars)}",
    tree.Beat: _beat,
}


def describe(condition: tree.Condition) -> str:
    return _CONDITIONS[type(condition)](condition)


def _link(link: tree.Link) -> str:
    gap = link.gap
    distance = gap and (
        "any time later"
        if gap.amount is None
        else _join(gap.fit != "about" and gap.fit, _amount(gap), "later")
    )
    notes = (
        link.across and "in any voice",
        link.turn and ("in the same direction" if link.turn > 0 else "in the opposite direction"),
        link.tied and "tied",
        link.slurred and "slurred",
        link.same_pitch and "on one pitch",
    )
    return _join(distance, _DIRECTIONS[link.direction], *notes)


def describe_count(count: tree.Count) -> str:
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
