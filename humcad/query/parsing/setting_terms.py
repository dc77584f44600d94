"""Productions for when: bars, beats, meters, keys, distances and counts."""

from humcad.query.parsing.errors import HIGHEST_COUNT
from humcad.query.parsing.music_terms import bare_lyric, first, last
from humcad.query.parsing.part_terms import PARTS, PHRASE_END
from humcad.query.parsing.rewriting import Production as P
from humcad.query.parsing.rewriting import RewritingPass
from humcad.query.parsing.scanner import Token
from humcad.query.tree import (
    LAST_BAR,
    AllMusic,
    Bars,
    Beat,
    Between,
    Count,
    Degree,
    Direction,
    Edge,
    Gap,
    InKey,
    InMeter,
    InSignature,
    Not,
    Pitch,
    Section,
    Touching,
    Within,
)
from humcad.theory.pitch import to_fifths

_COUNTED = (
    "length|dotted|note|rest|times|time|bar|beat|or_more|test|pitch|tuplet|consecutive|repeated|direction"
)
_THINGS = "test|device|tuplet|shape|cadence|imitation|texture|lyric|pattern|direction|length|melody=sequence"
_OPENING_BARS = 4
_UNIT = "length|bar|beat|note"
_AMOUNT = "number|decimal|article=a|article=an"


def _up_to(bars: Token, to: Token, _: Token | None, number: Token) -> Bars:
    *earlier, (start, _stop) = bars.value.ranges
    if number.value < start:
        raise number.error(f"the bars run backwards, from {start} to {{}}")
    return Bars((*earlier, (start, number.value)))


def _short_bar(token: Token) -> Bars | None:
    """In "in m3", the m is a measure and no minor third."""
    return Bars((token.value.sizes,)) if token.text[0] in "mM" and token.text[1].isdigit() else None


def _between(_: Token, bars: Token) -> Bars:
    return Bars(((bars.value.ranges[0][0], bars.value.ranges[-1][1]),))


def _onwards(bars: Token, skip: int = 0) -> Bars | None:
    (start, stop), *others = bars.value.ranges
    if others or bars.value.counted:
        return None
    return (
        Bars(((start + skip, LAST_BAR),))
        if start == stop
        else Bars(((stop + 1, LAST_BAR),))
        if skip
        else bars.value
    )


def _until(bars: Token, skip: int = 0) -> Bars | None:
    return None if bars.value.counted else Bars(((0, bars.value.ranges[0][0] - skip),))


def _refuse_fraction(_: Token, length: Token) -> None:
    if length.text.lower() in ("half", "quarter"):
        raise length.error("a {} of something cannot be searched for; name its beats or bars")


def _at_the_end(end: Token) -> Bars:
    return Bars(((end.value, end.value),), counted=True, reached=True)


def _in_units(number: Token, length: Token, _: Token | None) -> tuple[Beat] | None:
    """ "On the second quaver of bar 1" is a place in the bar, whatever is written there."""
    if length.text.lower() in ("half", "quarter") and not _:
        return None
    return (Beat("last" if number.kind == "last" else number.value, unit=length.value.crotchets),)


def _is_full(bar: Token) -> bool:
    """The upbeat goes with "the first bar", but not with "the first full bar"."""
    return bar.text.lower().startswith(("full", "complete", "whole"))


def _at_an_end(side: Token, number: Token | None, bar: Token) -> Bars | None:
    if _is_full(bar) and side.kind != "last":
        return None
    size = number.value if number else _OPENING_BARS if bar.plural else 1
    return Bars(((-size, -1) if side.kind == "last" else (1, size),), counted=True)


def _key(tonic: Token, *_: Token | None) -> InKey | None:
    if tonic.kind == "named":
        return InKey(*tonic.value)
    is_tonic = tonic.kind == "degree" or (isinstance(tonic.value, Pitch) and tonic.value.octave is None)
    return InKey(tonic.value, None) if is_tonic else None


def _signature_of(key: Token, *_: Token) -> InSignature | None:
    tonic, mode = key.value
    if not isinstance(tonic, Pitch) or mode not in ("major", "minor"):
        return None
    return InSignature(to_fifths(tonic.letter, tonic.alter or 0) - 3 * (mode == "minor"))


def _signature(number: Token, sign: Token) -> InSignature | None:
    side = {"sharp": 1, "flat": -1}.get(getattr(sign.value, "name", ""))
    return InSignature(number.value * side) if side else None


def _distance(amount: Token, unit: Token, fit: str = "about") -> Gap:
    number = 1 if amount.kind == "article" else amount.value
    if unit.kind == "length":
        return Gap(number * unit.value.crotchets, "crotchet", fit)
    return Gap(number, unit.kind, fit)


def _gap(exactly: Token | None, amount: Token, unit: Token, *_: Token | None) -> Gap:
    return _distance(amount, unit, "exactly" if exactly else "about")


def _span(side: Token | None, amount: Token, unit: Token, *_: Token | None) -> tuple[Gap, int, bool] | None:
    if unit.kind == "note":
        return None
    bounded = side and side.kind != "exactly"
    return (
        _distance(amount, unit),
        side.value if side and bounded else 0,
        bool(side and side.kind == "compare"),
    )


def _syllables(side: Token | None, number: Token, _: Token) -> tuple[Gap, int, bool]:
    return Gap(number.value, "syllable"), side.value if side else 0, bool(side and side.kind == "compare")


def count(number: Token, side: int | None = None, strict: bool = False) -> Count:
    """So many, or at least (`side` 1), at most (-1) or exactly (0) so many."""
    if not 0 < number.value <= HIGHEST_COUNT:
        raise number.error(f"{{}} is no count from 1 to {HIGHEST_COUNT:,}")
    if not side:
        return Count(number.value, number.value, side is not None)
    return Count(number.value + strict, None, True) if side > 0 else Count(1, number.value - strict, True)


def _between_the_outer(*words: Token) -> Between | None:
    part = words[-1].value
    sides = (part._replace(instrument=side) for side in ("top", "bottom"))
    return Between(*sides) if part.instrument == "outer" else None


PLAYERS = RewritingPass(
    P("notes", "number part >chord", lambda number, _: count(number)),
    *PARTS,
    P("voices", "exactly? number part", lambda _, number, __: count(number)),
    P(
        "voices",
        "bound|compare number part",
        lambda side, number, _: count(number, side.value, side.kind == "compare"),
    ),
    P("voices", "number or_more part", lambda number, side, _: count(number, side.value)),
    P("all_parts", "<article=all voices", first),
    P("voices", "voices chord=harmony", first),
    P("bars", "bar number", lambda _, n: Bars(((n.value, n.value),))),
    P("bars", "<in|from|at|of|between short_interval", _short_bar),
    P(
        "bars",
        "ordinal bar !of|during|with|link=that|link=which",
        lambda n, bar: None if _is_full(bar) else Bars(((n.value, n.value),), counted=n.value == 1),
    ),
    P("bars", "last=1|opening|ordinal=1 number? bar !of|during|with|link=that|link=which", _at_an_end),
    P("bars", "bars to bar? number", _up_to),
    P(
        "bars",
        "bars to short_interval",
        lambda bars, to, end: _up_to(bars, to, None, end._replace(value=end.value.sizes[0])),
    ),
    P(
        "bars",
        f"bars comma|and|or and? bar? number !{_COUNTED}",
        lambda bars, *rest: None if bars.value.counted else Bars((*bars.value.ranges, (rest[-1].value,) * 2)),
    ),
    P("bars", "bars onwards", lambda bars, _: _onwards(bars)),
    P("bars", "bars to article? end=-1", lambda bars, *_: _onwards(bars)),
    P("beats", "beat number|decimal", lambda _, n: (Beat(n.value),)),
    P("beats", "ordinal beat", lambda n, _: (Beat(n.value),)),
    P(
        "beats",
        "ordinal=2 length of beat number",
        lambda _, half, *rest: (Beat(rest[-1].value + 0.5),) if half.text.lower() == "half" else None,
    ),
    P("beats", "<on|at<article ordinal|last=1 length beat? >of|in>bar|article", _in_units),
    P("beats", "ordinal|last=1 length beat", _in_units),
    P("rank", "ordinal|last length >of", _refuse_fraction),
    P("beats", "last=1 beat", lambda *_: (Beat("last"),)),
    P(
        "beats",
        f"beats comma|and|or beat? number !{_COUNTED}",
        lambda beats, *rest: (*beats.value, Beat(rest[-1].value)),
    ),
    P("beats", "beats of|in article bar !number", first),
    P("beats", "end of? >bar", lambda end, _: (Beat(1) if end.value > 0 else Touching(Section("bar"), -1),)),
    P("edge_of", "end of >article|section|ordinal|last|line", lambda end, _: end.value),
    P("edge_of", "end >article|section|line", first),
    P("endpoint", "<section|line|number|player end !of|article", first),
    P(
        "bars",
        "<article|at|frame|link=it|link=does|edge end !of|section|cadence|word|note",
        _at_the_end,
    ),
    P("endpoint", "<link=that|link=which end >edge", first),
    P("own_end", f"<{_THINGS} end >edge", first),
    P("bars", "<dynamic end >edge", lambda end: _at_the_end(end) if end.text.endswith("ing") else None),
    P("beats", "dynamic end=1 >edge", lambda level, _: (Touching(Within(AllMusic(), (level.value,)), 1),)),
    P("filler", "<dynamic end >edge", first),
    P("when", "fraction time?", lambda fraction, _: InMeter(fraction.value)),
    P(
        "when",
        "number to? number time",
        lambda top, _, bottom, time: None if time.plural else InMeter(f"{top.value}/{bottom.value}"),
    ),
    P("when", "time=signature of? fraction", lambda *tokens: InMeter(tokens[-1].value)),
    P("when", "meter time?", lambda meter, _: InMeter(meter.value)),
    P(
        "when",
        "compound|simple meter? time",
        lambda kind, meter, _: InMeter(f"{kind.kind} {meter.value}" if meter else kind.kind),
    ),
    P("when", "key=signature of? named", lambda _, __, key: _signature_of(key)),
    P("when", "named key=signature", _signature_of),
    P("when", "key=signature of|with? number test", lambda _, __, *rest: _signature(*rest)),
    P("when", "number test in article? key=signature", lambda number, sign, *_: _signature(number, sign)),
    P("tonality", "key of named|pitch|degree", lambda *tokens: _key(tokens[-1])),
    P("tonality", "named|degree key|passage", _key),
    P("tonality", f"in article? named|pitch|degree >{PHRASE_END}", lambda *tokens: _key(tokens[-1])),
    P(
        "tonality",
        "quality=major|quality=minor|mode key|passage",
        lambda mode, word: None if word.value == "signature" else InKey(None, mode.value),
    ),
    P(
        "tonality",
        f"in article? quality=major|quality=minor >{PHRASE_END}",
        lambda *tokens: InKey(None, tokens[-1].value),
    ),
    P(
        "tonality",
        "relative quality=major|quality=minor key?",
        lambda _, mode, __: InKey(Degree(3 if mode.value == "major" else 6), mode.value),
    ),
    P("tonality", "home", lambda _: InKey(Degree(1), None)),
    P("gap", f"exactly? {_AMOUNT} {_UNIT} beat? later", _gap),
    P("gap", f"exactly? {_AMOUNT} bar|beat >after|then=before", _gap),
    P("gap", f"<pitch exactly? {_AMOUNT} length beat? >after|then=before", _gap),
    P(
        "gap",
        f"within {_AMOUNT} {_UNIT} beat? !number",
        lambda _, amount, unit, __: _distance(amount, unit, "within"),
    ),
    P("gap", "in|on article then=next|after=following bar|beat", lambda *tokens: Gap(1, tokens[-1].kind)),
    P("gap", "later", lambda _: Gap(None)),
    P("span", f"lasting bound|compare|exactly? {_AMOUNT} {_UNIT} beat?", lambda _, *rest: _span(*rest)),
    P("span", f"bound|compare|exactly? {_AMOUNT} {_UNIT} beat? long", _span),
    P("span", f"bound|compare {_AMOUNT} bar|beat", _span),
    P("span", "bound|compare number|decimal length beat", _span),
    P("span", f"{_AMOUNT} bar|beat or_more", lambda amount, unit, side: _span(side, amount, unit)),
    P("span", f"<of|on=for {_AMOUNT} bar|beat !number", lambda *tokens: _span(None, *tokens)),
    P("span", f"{_AMOUNT} bar|beat of? >rest=()", lambda amount, unit, _: _span(None, amount, unit)),
    P(
        "span",
        f"lasting {_AMOUNT} {_UNIT} beat? or_more",
        lambda _, amount, unit, __, side: _span(side, amount, unit),
    ),
    P("span", "number|decimal length beat", lambda *tokens: _span(None, *tokens)),
    P(
        "span",
        "number bar|beat >melody|passage|device|rest|note|shape|test|dynamic|section|line|imitation",
        lambda *tokens: _span(None, *tokens),
    ),
    P(
        "notes",
        "number note",
        lambda number, note: None if note.plural or number.value < 2 else count(number),
    ),
    P(
        "notes",
        "<of|with|lasting|on=for|link=sung_to|link=set_to bound|compare? number note long?",
        lambda side, number, *_: count(number, side and side.value, bool(side and side.kind == "compare")),
    ),
    P(
        "notes",
        "<of|with|on=for|link=sung_to|link=set_to number or_more note",
        lambda number, side, _: count(number, side.value),
    ),
    P(
        "notes",
        "bound|compare? number note long",
        lambda side, number, *_: count(number, side and side.value, bool(side and side.kind == "compare")),
    ),
    P("notes", "<of|with|on=for number note or_more", lambda number, _, side: count(number, side.value)),
    P("notes", "<shape<of number >length", count),
    P("notes", "<chord<of number !note", count),
    P(
        "notes",
        "number note >direction|link|step",
        lambda number, note: count(number) if note.plural and number.value > 1 else None,
    ),
    P("span", "<of|with|link bound|compare? number word=syllable", _syllables),
    P("span", "number word=syllable >word|line|section", lambda *tokens: _syllables(None, *tokens)),
    P("notes", "number note to|on|per_word article|number=1? >word", lambda number, *_: count(number)),
    P("notes", "number note >of>article=a|article=an", lambda number, _: count(number)),
    P("octaves", "number size=8 >shape|named|direction|quality|mode", first),
    P("octaves", "<of|above|lasting number size=8", first),
    P("count", "number", count),
    P("count", "exactly number", lambda _, number: count(number, 0)),
    P(
        "count",
        "bound|compare number",
        lambda side, number: count(number, side.value, side.kind == "compare"),
    ),
    P("count", "number or_more", lambda number, side: count(number, side.value)),
    P(
        "count",
        "number to|or number",
        lambda least, _, most: Count(count(least).least, count(most).most, True),
    ),
    P("again", "count time", first),
    P("again", "times", count),
    P("dynamic", "link=marked quoted", lambda _, text: Direction(bare_lyric(text).text)),
    P("lyric", "quoted", bare_lyric),
)

SETTINGS = RewritingPass(
    P(
        "place",
        "between article? player|place and article? player|place",
        lambda _, __, one, ___, ____, other: Between(one.value, other.value),
    ),
    P(
        "place",
        "<interval from article? player|place to article? player|place",
        lambda *words: Between(words[2].value, words[5].value),
    ),
    P("place", "between article? player !and", _between_the_outer),
    P("player", "between article? player !and", last),
    P("bars", "<device link=by bars", lambda _, bars: _until(bars)),
    P("bars", "between bars", _between),
    P("bars", "from=from bars", lambda _, bars: _onwards(bars)),
    P("beats", "from|ending bars", lambda edge, bars: (Edge(bars.value, edge.kind == "ending"),)),
    P("beats", "in=into article? bars", lambda _, __, bars: (Edge(bars.value, is_end=True),)),
    P("bars", "after=after article? bars", lambda _, __, bars: _onwards(bars, 1)),
    P(
        "when",
        "then=before|after=after article? bars",
        lambda _, __, bars: Not(bars.value) if bars.value.counted else None,
    ),
    P("bars", "then=before article? bars", lambda _, __, bars: _until(bars, 1)),
    P("bars", "direction=1? to bars", lambda _, __, bars: _until(bars)),
    P("when", "when bar|passage", first),
    P("bars", "bars passage", first),
    P("beats", "beats passage", first),
)
