"""Productions for the terms of music: pitches, lengths, intervals, chords and cadences."""

from typing import Any

from humcad.query.parsing.rewriting import Production as P
from humcad.query.parsing.rewriting import RewritingPass
from humcad.query.parsing.scanner import Token
from humcad.query.parsing.symbols import FIGURES
from humcad.query.tree import (
    WIDEST,
    AnyOf,
    Beyond,
    Degree,
    Device,
    Dynamic,
    Harmony,
    IntervalPattern,
    Length,
    Lyric,
    Mark,
    Not,
    Pitch,
)

_SHORT = "ordinal=8|ordinal=16|ordinal=32|ordinal=64|ordinal=128"
_SEVENTH = "ordinal=7|number=7"
_COUNTED = "length|dotted|note|rest|times|time|bar|beat|or_more|size|" + _SHORT
_ACCIDENTALS = {1: "sharp", -1: "flat", 0: "natural", 2: "double sharp", -2: "double flat"}


def first(token: Token, *_: Token | None) -> Any:
    return token.value


def last(*tokens: Token) -> Any:
    return tokens[-1].value


def _accidental(pitch: Token, sign: Token) -> Pitch | Degree | None:
    bare = pitch.value.alter is None and (isinstance(pitch.value, Pitch) or abs(sign.value) < 2)
    return pitch.value._replace(alter=sign.value) if bare else None


def _octave(pitch: Token, *tokens: Token) -> Pitch | None:
    fits = isinstance(pitch.value, Pitch) and pitch.value.octave is None and tokens[-1].value < 10
    return pitch.value._replace(octave=tokens[-1].value) if fits else None


def _degree(number: Token, sign: Token | None = None) -> Degree | None:
    alter = sign.value if sign else None
    return Degree(number.value, alter) if 0 < number.value < 8 and alter in (None, -1, 0, 1) else None


def _altered_by_name(sign: Token, degree: Token) -> Degree:
    """The leading note is raised already."""
    is_said_twice = (sign.value, degree.value.alter) in ((1, 0), (-1, -1))
    return degree.value if is_said_twice else degree.value._replace(alter=sign.value)


def _altered_degree(sign: Token, number: Token) -> Degree | None:
    if (sign.value, number.value) == (0, 7):
        raise sign.error(
            '{} can mean the seventh of the major scale or of the minor; say "leading note" or "subtonic"'
        )
    return _degree(number, sign)


def _suspension(held: Token, _: Token, resolution: Token) -> Device | None:
    figure = f"{held.value}-{resolution.value}"
    return Device(f"{figure} suspension") if figure in ("4-3", "7-6", "9-8") else None


def _degrees(*numbers: Token) -> tuple[Degree, ...] | None:
    """The eighth degree is the tonic."""
    fit = all(0 < each.value <= 8 for each in numbers)
    return tuple(Degree((each.value - 1) % 7 + 1) for each in numbers) if fit else None


def _dotted(dots: Token, length: Token) -> Length | None:
    return None if length.value.dots else length.value._replace(dots=dots.value)


def _note_value(fraction: Token) -> Length | None:
    top, bottom = map(int, fraction.value.split("/"))
    return Length(4 / bottom) if top == 1 and bottom.bit_count() == 1 else None


def _written(pitch: Token, how: Token) -> Pitch | None:
    return pitch.value._replace(written=how.value == "written") if isinstance(pitch.value, Pitch) else None


def _figures(*tokens: Token | None) -> tuple[bool, int] | None:
    digits = "".join(str(each.value) for each in tokens if each and each.kind in ("number", "fraction"))
    return FIGURES.get(digits.replace("/", ""))


def _figured(chord: Harmony, *tokens: Token | None) -> Harmony | None:
    figures = _figures(*tokens)
    if not figures or chord.inversion:
        return None
    # "A 7 chord" is one in any position, though V7 is not.
    inversion = figures[1] if chord.root or figures != FIGURES["7"] else None
    return chord._replace(seventh=figures[0] or bool(chord.seventh), inversion=inversion)


def _numeral(number: Token) -> Harmony | None:
    return Harmony(Degree(number.value), None, False, 0) if _degree(number) else None


def _cadence_of(approach: Token, _: Token | None, arrival: Token, __: Token) -> str | None:
    degrees = (approach.value.root.number, arrival.value.root.number)
    return (
        "half" if degrees[1] == 5 else {(5, 1): "perfect", (4, 1): "plagal", (5, 6): "deceptive"}.get(degrees)
    )


def _either_cadence(one: Token, _: Token, other: Token) -> str | None:
    return f"{one.text.lower()} or {other.value}" if one.text.lower() in ("perfect", "half") else None


def _range(_: Token, one: Token, __: Token, other: Token) -> Not:
    low, high = sorted(
        (beyond(one, -1, False).limit, beyond(other, 1, False).limit), key=lambda pitch: (pitch[2], pitch[0])
    )
    return Not(AnyOf((Beyond(low, -1), Beyond(high, 1))))


def _seventh_on(root: Token, quality: str | None) -> Harmony:
    return Harmony(root.value, quality, seventh=True)


def _degree_chord(degree: Token, chord: Token) -> Harmony | None:
    if chord.value not in ("triad", "chord", "harmony", "harmonie", "sonority"):
        return None
    return Harmony(degree.value, seventh=False if chord.value == "triad" else None)


def _applied(chord: Token, _: Token, __: Token | None, target: Token) -> Harmony | None:
    harmony = Harmony(chord.value) if chord.kind == "degree" else chord.value
    if not chord.text.lower().strip("iv"):  # in words, "V of V" is in any form
        harmony = harmony._replace(seventh=None, inversion=None)
    degree = target.value if target.kind == "degree" else target.value.root
    return (
        harmony._replace(target=degree) if isinstance(harmony.root, Degree) and not harmony.target else None
    )


def _lyric(cue: Token | None, quoted: Token) -> Lyric:
    if not any(map(str.isalnum, quoted.value)):
        raise quoted.error("there is no word in {}")
    return Lyric(quoted.value, bool(cue and cue.value == "syllable"))


def _sizes(side: int, size: Token, strict: bool) -> tuple[int, int]:
    return (size.value + strict, WIDEST) if side > 0 else (1, size.value - strict)


def _octaves_or_more(side: Token, number: Token, size: Token) -> tuple[int, int]:
    return _sizes(side.value, size._replace(value=7 * number.value + 1), side.kind == "compare")


def _apart(_: Token | None, quality: Token | None, size: Token, __: Token) -> IntervalPattern:
    if size.kind == "width":
        return IntervalPattern(None, quality and quality.value, size.value, False)
    sizes = (size.value, size.value) if isinstance(size.value, int) else size.value
    return IntervalPattern(sizes, quality and quality.value, melodic=False)


def _from_middle_c(
    note: Token, count: Token | None, octave: Token | None, side: Token, c: Token
) -> Pitch | None:
    """The A above middle C is A4, and the C two octaves below it C2."""
    if not (isinstance(note.value, Pitch) and note.value.octave is None and c.text.lower().startswith("mid")):
        return None
    octaves = count.value if count and count.kind == "number" else int(bool(octave))
    if not (note.value.letter or note.value.alter):
        return note.value._replace(octave=4 + side.value * max(octaves, 1))
    return note.value._replace(octave=4 + octaves if side.value > 0 else 3 - octaves)


def _loud_f(_: Token, pitch: Token) -> Dynamic | None:
    return Dynamic("f") if pitch.text == "f" else None


ATOMS = RewritingPass(
    P("pitch", "pitch accidental", _accidental),
    P("pitch", f"pitch number !{_COUNTED}", lambda pitch, n: _octave(pitch, n) if n.text.isdigit() else None),
    P(
        "pitch",
        "pitch number >length|dotted",
        lambda pitch, n: _octave(pitch, n) if pitch.value.alter and n.text.isdigit() else None,
    ),
    P("pitch", "accidental pitch", lambda sign, pitch: None if sign.plural else _accidental(pitch, sign)),
    P("pitch", "pitch in size=8 number", _octave),
    P(
        "pitch",
        "pitch in? written",
        lambda pitch, _, how: _written(pitch, how) if how.text[-1] in "hH" else None,
    ),
    P(
        "pitches",
        "degree_word accidental|altered? number",
        lambda _, sign, n: (degree,) if (degree := _degree(n, sign)) else None,
    ),
    P(
        "pitches",
        "pitches comma|to? number",
        lambda run, _, n: (*run.value, *more) if (more := _degrees(n)) else None,
    ),
    P("pitches", "number to number to number", lambda *tokens: _degrees(*tokens[::2])),
    P("pitch", "accidental|altered? ordinal degree_word", lambda sign, n, _: _degree(n, sign)),
    P("pitch", "accidental|altered ordinal|number", _altered_degree),
    P("device", "<article|edge|consecutive number to number >in|edge", _suspension),
    P("degree", "accidental|altered degree", _altered_by_name),
    P("length", f"{_SHORT} >note|rest|tuplet", lambda n: Length(4 / n.value)),
    P("size", "<quality|manner|direction|compound ordinal=8|ordinal=16 !note|rest|tuplet", first),
    P("size", "<interval|leap|direction<of<article ordinal=8|ordinal=16 !note|rest|tuplet", first),
    P("extreme", "register >pitch|degree", first),
    P("extreme", "<player|instrument|direction|article register >note", lambda word: word.value),
    P(
        "extreme",
        "position=top|position=bottom >pitch",
        lambda word: {"top": "highest", "bottom": "lowest"}[word.value],
    ),
    P("length", f"{_SHORT} !bar|beat|leap|section|line", lambda n: Length(4 / n.value)),
    P("length", "fraction >note|rest", _note_value),
    P("length", "length note", first),
    P("length", "length with article? dot", lambda length, *_: length.value._replace(dots=1)),
    P(
        "mode",
        "manner quality=minor !ordinal|number|size|interval",
        lambda manner, _: manner.value + " minor",
    ),
    P("lyric", "word quoted", _lyric),
    P("dynamic", "link=marked|link=dynamic|link=played pitch !length|dotted|pitch", _loud_f),
    P("test", "manner=harmonic >edge|note|in", lambda word: Mark("harmonic") if word.plural else None),
)

NOTES = RewritingPass(
    P("length", "dotted length", _dotted),
    P("pitch", "pitch number|article? size=8? above pitch", _from_middle_c),
    P("pitch", "written pitch", lambda how, pitch: _written(pitch, how)),
    P("link", "written", lambda how: how.value if how.text.lower() in ("written", "sounding") else None),
    P("test", "test mark_word|tone", first),
    P("dynamic", "dynamic mark_word|passage", first),
    P("named", "pitch|degree quality|mode !ordinal|size|number", lambda root, mode: (root.value, mode.value)),
    P("harmony", f"pitch quality {_SEVENTH}", lambda root, quality, _: _seventh_on(root, quality.value)),
    P(
        "harmony",
        f"pitch degree {_SEVENTH}",
        lambda root, name, _: _seventh_on(root, "dominant") if name.value.number == 5 else None,
    ),
    P("harmony", "pitch ordinal=7 >chord", lambda root, _: _seventh_on(root, "dominant")),
    P("harmony", f"degree {_SEVENTH}", lambda root, _: _seventh_on(root, None)),
    P("harmony", "degree chord", _degree_chord),
    P(
        "numeral",
        "number chord=chord",
        lambda n, chord: None if chord.plural or n.text == "6" or n.value == 7 else _numeral(n),
    ),
    P(
        "harmony",
        "degree number|fraction to? number?",
        lambda root, *rest: _figured(Harmony(root.value), *rest),
    ),
    P(
        "numeral",
        "numeral number|fraction to? number? !" + _COUNTED,
        lambda chord, *rest: _figured(chord.value, *rest),
    ),
    P(
        "harmony",
        "number|fraction to? number? chord",
        lambda *tokens: (
            _figured(Harmony(), *tokens)
            if tokens[2] or not tokens[3].plural or tokens[0].kind == "fraction"
            else None
        ),
    ),
    P(
        "harmony",
        "number=6 to? number=4 !time",
        lambda *tokens: (
            None if tokens[0].text.isdigit() and not tokens[2].plural else Harmony(seventh=False, inversion=2)
        ),
    ),
    P("shape", "<direction chord=triad", lambda _: "arpeggio"),
    P("shape", "<direction<named chord=triad", lambda _: "arpeggio"),
    P("size", "compare|bound number size=8", _octaves_or_more),
    P("size", "number size=8 >apart|leap|above|shift !plural", lambda n, _: 7 * n.value + 1),
    P("size", "number size=8 >leap", lambda n, _: 7 * n.value + 1 if n.text.endswith("-") else None),
    P("harmony", "ordinal=6 chord", lambda *_: Harmony(seventh=False, inversion=1)),
    P(
        "numeral",
        "chord number !" + _COUNTED,
        lambda _, n: _numeral(n),
    ),
    P("inversion", "ordinal inversion_word", lambda n, _: n.value if n.value < 4 else None),
    P("inversion", "inversion_word number", lambda _, n: n.value if n.value < 4 else None),
    P("cadence", "cadence_name|quality=perfect cadence", first),
    P("cadence", "quality=perfect cadence_name=perfect cadence?", lambda *_: "perfect authentic"),
    P("cadence", "mode=phrygian cadence", lambda *_: "Phrygian"),
    P("cadence", "cadence_name", first),
    P("cadence", "cadence cadence=any", first),
    P("texture", "texture passage", first),
    P("texture", "texture texture", lambda one, other: one.value if one.value == other.value else None),
    P("motion", "motion movement", first),
    P("shape", "shape movement|passage", first),
    P("shape", "step movement", lambda *_: "stepwise line"),
    P("shape", "<mode=chromatic movement|passage|line", lambda _: "stepwise line"),
    P("melody", "<direction line", first),
    P("direction", "direction movement", first),
    P(
        "device",
        "number to number device=suspension",
        lambda a, _, b, __: Device(f"{a.value}-{b.value} suspension"),
    ),
    P(
        "size",
        "compare article? quality=perfect? ordinal|size !instrument|part|note",
        lambda side, _, __, n: _sizes(side.value, n, True),
    ),
    P("size", "bound article? ordinal|size", lambda side, _, n: _sizes(side.value, n, False)),
    P(
        "size",
        "ordinal|size or_more",
        lambda n, side: _sizes(side.value, n, False) if isinstance(n.value, int) else None,
    ),
    P("size", "<quality number !" + _COUNTED, first),
    P("width", "<of|direction|link=by number width=1", lambda n, _: n.value),
    P("width", "number width=1 >leap|interval", lambda n, _: n.value),
    P("width", "<direction|quality|manner|link=by|of|article tone", lambda _: 2),
    P("mode", "width=2 >shape", lambda _: "whole tone"),
    P("note", "tone", first),
    P("named", "<harmony<of pitch !quality|mode", lambda key: (key.value, "major")),
)

CHORDS = RewritingPass(
    P("harmony", "degree|numeral|harmony of article? degree|numeral", _applied),
    P(
        "harmony",
        "chord of|on article? degree !ordinal",
        lambda chord, _, __, degree: _degree_chord(degree, chord),
    ),
    P("harmony", "secondary degree", lambda _, degree: Harmony(degree.value, special="secondary")),
    P("harmony", "secondary harmony", lambda _, chord: chord.value._replace(special="secondary")),
    P("harmony", "secondary chord", lambda *_: Harmony(special="secondary")),
    P("cadence", "quality=perfect|length or|and|comma cadence", _either_cadence),
    P("cadence", "numeral to? numeral cadence=any", _cadence_of),
    P("short_interval", "article? quality? ordinal|size|width apart", _apart),
    P("test", "between pitch and pitch", _range),
    P(
        "test",
        "<note from=from pitch to pitch",
        lambda *tokens: _range(*tokens) if tokens[1].text[-1].isdigit() else None,
    ),
    # The last word of "crotchet quaver rhythm" names the whole list.
    P("link", "<length|rest<length|rest melody", first),
    P("link", "<length|rest<comma|and<length|rest melody", first),
    P("test", "compare article? length", lambda side, _, length: Beyond(length.value, side.value)),
    P("test", "bound article? length", lambda side, _, length: Beyond(length.value, side.value, True)),
    P("test", "length or_more", lambda length, side: Beyond(length.value, side.value, True)),
    P("test", "compare article? pitch", lambda side, _, pitch: beyond(pitch, side.value, False)),
    P(
        "above",
        "compare",
        lambda word: word.value if word.text.lower().startswith(("higher", "lower")) else None,
    ),
    P("test", "pitch or_more", lambda pitch, side: beyond(pitch, side.value, True)),
    P("test", "accidental", lambda sign: Mark(_ACCIDENTALS[sign.value])),
)


def beyond(pitch: Token, side: int, inclusive: bool) -> Beyond:
    if not isinstance(pitch.value, Pitch) or pitch.value.octave is None:
        raise pitch.error("{} needs an octave here, as in C4 for middle C")
    return Beyond(pitch.value, side, inclusive)


def bare_lyric(quoted: Token) -> Lyric:
    return _lyric(None, quoted)
