"""Productions for where and when: parts, clefs, bars, beats, meters, keys, distances and counts."""

from humcad.query.language.errors import HIGHEST_COUNT
from humcad.query.language.music_terms import bare_lyric, first, last
from humcad.query.language.rewriting import Production as P
from humcad.query.language.rewriting import Stage
from humcad.query.language.scanner import Token
from humcad.query.language.symbols import ROMAN
from humcad.query.tree import (
    AnyOf,
    Bars,
    Beat,
    Between,
    Clef,
    Count,
    Degree,
    Direction,
    Dynamic,
    Edge,
    Gap,
    Hand,
    InKey,
    Meter,
    Part,
    Pitch,
    Signature,
)
from humcad.score.pitch import to_fifths

LAST_BAR = 10**9
_CLEFS = ("treble", "bass", "alto", "tenor", "soprano", "mezzo-soprano", "baritone")
_SIZES = "|".join("instrument=" + voice for voice in _CLEFS)
_PHRASE_END = "edge|close|comma|then|after|against|in|on|of|at|during|with|or|and|from|to|not|link|between"
_COUNTED = (
    "length|dotted|note|rest|times|time|bar|beat|or_more|test|pitch|tuplet|consecutive|repeated|direction"
)
_UNIT = "length|bar|beat|note"
_AMOUNT = "number|decimal|article=a|article=an"


def _typed(*tokens: Token | None) -> str:
    return " ".join(token.text for token in tokens if token)


def _numbered(part: Token, number: Token) -> Part | None:
    value = ROMAN.get(number.text.lower()) if number.kind == "numeral" else number.value
    known = part.value if part.kind == "player" else Part("")
    if not value or known.number or value > 99:
        return None
    return known._replace(text=_typed(*sorted((part, number), key=lambda each: each.start)), number=value)


def _desks(instrument: Token, *numbers: Token) -> AnyOf:
    return AnyOf(
        tuple(Part(_typed(number, instrument), instrument.value, number.value) for number in numbers)
    )


def _two_of(part: Token, _: Token, number: Token) -> AnyOf | None:
    other = _numbered(part._replace(value=part.value._replace(number=None)), number)
    return AnyOf((part.value, other)) if other and part.value.number else None


def _named(*tokens: Token | None) -> Part:
    """The part whose name stands after "in the"."""
    name = tokens[2]
    assert name
    if name.kind == "numeral" and name.text.lower() in ROMAN:
        return Part(name.text, None, ROMAN[name.text.lower()])
    return Part(name.value if name.kind == "quoted" else name.text, guessed=name.kind == "unknown")


def _pitched(part: Token, _: Token, pitch: Token) -> Part | None:
    """ "Horn in F" is a part, where "violin in F" is a part and a key."""
    return Part(_typed(part, _, pitch)) if part.value.instrument in ("horn", "clarinet", "trumpet") else None


def _clef(voice: Token, _: Token) -> Clef | None:
    name = {"violin": "treble", "viola": "alto"}.get(voice.value, voice.value)
    return Clef(name) if name in _CLEFS else None


def _hand(hand: Token, _: Token | None) -> Hand | AnyOf:
    return AnyOf((Hand("right"), Hand("left"))) if hand.value == "both" else Hand(hand.value)


def _position(word: Token, noun: Token) -> Part | None:
    name = (
        word.value if word.kind == "position" else {"highest": "top", "lowest": "bottom"}.get(word.value.name)
    )
    return Part(_typed(word, noun), name) if name else None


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


def _at_an_end(side: Token, number: Token | None, _: Token) -> Bars:
    size = number.value if number else 1
    return Bars(((-size, -1) if side.kind == "last" else (1, size),), counted=True)


def _key(tonic: Token, *_: Token | None) -> InKey | None:
    if tonic.kind == "named":
        return InKey(*tonic.value)
    return InKey(tonic.value, None) if tonic.kind == "degree" or isinstance(tonic.value, Pitch) else None


def _signature_of(_: Token, __: Token | None, key: Token) -> Signature | None:
    tonic, mode = key.value
    if not isinstance(tonic, Pitch) or mode not in ("major", "minor"):
        return None
    return Signature(to_fifths(tonic.letter, tonic.alter or 0) - 3 * (mode == "minor"))


def _signature(number: Token, sign: Token) -> Signature | None:
    side = {"sharp": 1, "flat": -1}.get(getattr(sign.value, "name", ""))
    return Signature(number.value * side) if side else None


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


def count(number: Token, side: int | None = None, strict: bool = False) -> Count:
    """So many, or at least (`side` 1), at most (-1) or exactly (0) so many."""
    if not 0 < number.value <= HIGHEST_COUNT:
        raise number.error(f"{{}} is no count from 1 to {HIGHEST_COUNT:,}")
    if side is None or not side:
        return Count(number.value, number.value, side is not None)
    return Count(number.value + strict, None, True) if side > 0 else Count(1, number.value - strict, True)


PLAYERS = Stage(
    P("dynamic", "instrument=piano passage|link=dynamic|link=marking|mark_word", lambda *_: Dynamic("p")),
    P(
        "player",
        "<in|on|article=the|link=by|between|and instrument=piano !note",
        lambda word: Part(word.text, "piano"),
    ),
    P("dynamic", "instrument=piano !hand|part|staff|link", lambda _: Dynamic("p")),
    P("place", "instrument clef", _clef),
    P("place", "clef", lambda clef: None if clef.value == "clef" else Clef(clef.value)),
    P("place", "hand part|staff?", _hand),
    P("place", "between hand=both", lambda *_: Between(Hand("right"), Hand("left"))),
    P("notes", "number part >chord", lambda number, _: count(number)),
    P("player", "instrument=solo instrument", lambda solo, word: Part(_typed(solo, word), word.value)),
    P(
        "player",
        f"{_SIZES} instrument",
        lambda *words: None if words[1].value in (*_CLEFS, "voice") else Part(_typed(*words)),
    ),
    P("player", "ordinal instrument", lambda n, word: Part(_typed(n, word), word.value, n.value)),
    P("player", "instrument", lambda word: Part(word.text, word.value)),
    P("player", "player part|staff", first),
    P("place", f"player and|or number|numeral >{_PHRASE_END}", _two_of),
    P(
        "place",
        "ordinal and|or ordinal instrument part?",
        lambda one, _, other, word, __: _desks(word, one, other),
    ),
    P("player", "player instrument=solo", lambda part, solo: part.value._replace(text=_typed(part, solo))),
    P("player", "player numeral", _numbered),
    P("player", "player number !plural|bar|beat|times", _numbered),
    P("player", "player in pitch !quality|mode|length|dotted", _pitched),
    P("player", "position|extreme part|staff", _position),
    P("player", f"<article position >{_PHRASE_END}", lambda word: Part(word.text, word.value)),
    P("player", "part|staff number|numeral", _numbered),
    P("player", "ordinal part|staff", lambda number, part: _numbered(part, number)),
    P("player", "<article|in part=voice", lambda word: Part(word.text, "voice")),
    P("player", "part|staff quoted", lambda _, name: Part(name.value)),
    P("player", "quoted part|staff", lambda name, _: Part(name.value)),
    P("player", "in article=the melody=melody|melody=tune", lambda _, __, word: Part(word.text, "top")),
    P(
        "player",
        "<article=the melody=melody|melody=tune >link|direction|leap",
        lambda word: Part(word.text, "top"),
    ),
    P("player", "in article=the pitch instrument", lambda _, __, *name: Part(_typed(*name))),
    P("player", "in article? quoted|unknown", _named),
    P("player", "in article? pitch|numeral part|staff", _named),
    P(
        "player",
        f"in article=the pitch|numeral >{_PHRASE_END}",
        lambda *tokens: _named(*tokens) if tokens[2].text.isalpha() else None,
    ),
    P(
        "player",
        "player unknown",
        lambda part, word: Part(f"{part.value.text} {word.text}", guessed=True),
    ),
    P("player", "any_part", lambda words: Part(words.text, "any")),
    P("voices", "number part", first),
    P("bars", "bar number", lambda _, n: Bars(((n.value, n.value),))),
    P("bars", "<in|from|at|of|between short_interval", _short_bar),
    P("bars", "ordinal bar", lambda n, _: Bars(((n.value, n.value),), counted=n.value == 1)),
    P("bars", "last|opening|ordinal=1 number? bar", _at_an_end),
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
    P("nth", "ordinal|last length >of", _refuse_fraction),
    P("beats", "last beat", lambda *_: (Beat("last"),)),
    P(
        "beats",
        f"beats comma|and|or beat? number !{_COUNTED}",
        lambda beats, *rest: (*beats.value, Beat(rest[-1].value)),
    ),
    P("beats", "beats of|in article bar !number", first),
    P("beats", "end of >bar", lambda end, _: (Beat(1 if end.value > 0 else "last"),)),
    P("bars", "end", lambda end: Bars(((end.value, end.value),), counted=True)),
    P("when", "fraction time?", lambda fraction, _: Meter(fraction.value)),
    P(
        "when",
        "number to? number time",
        lambda top, _, bottom, time: None if time.plural else Meter(f"{top.value}/{bottom.value}"),
    ),
    P("when", "time=signature of? fraction", lambda *tokens: Meter(tokens[-1].value)),
    P("when", "meter time?", lambda meter, _: Meter(meter.value)),
    P(
        "when",
        "compound|simple meter? time",
        lambda kind, meter, _: Meter(f"{kind.kind} {meter.value}" if meter else kind.kind),
    ),
    P("when", "key=signature of? named", _signature_of),
    P("when", "key=signature of|with? number test", lambda _, __, *rest: _signature(*rest)),
    P("when", "number test in article? key=signature", lambda number, sign, *_: _signature(number, sign)),
    P("tonality", "key of named|pitch|degree", lambda *tokens: _key(tokens[-1])),
    P("tonality", "named|degree key|passage", _key),
    P("tonality", f"in article? named|pitch|degree >{_PHRASE_END}", lambda *tokens: _key(tokens[-1])),
    P(
        "tonality",
        "<device=modulation to article? named|pitch|degree key?",
        lambda _, __, tonic, ___: _key(tonic),
    ),
    P("tonality", "quality=major|quality=minor|mode key|passage", lambda mode, _: InKey(None, mode.value)),
    P(
        "tonality",
        f"in article? quality=major|quality=minor >{_PHRASE_END}",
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
    P("span", "number|decimal length beat", lambda *tokens: _span(None, *tokens)),
    P(
        "span",
        "number bar|beat >melody|passage|device|rest|note|shape|test|dynamic",
        lambda *tokens: _span(None, *tokens),
    ),
    P(
        "notes",
        "number note",
        lambda number, note: None if note.plural or number.value < 2 else count(number),
    ),
    P(
        "notes",
        "<of|with|lasting bound|compare? number note long?",
        lambda side, number, *_: count(number, side and side.value, bool(side and side.kind == "compare")),
    ),
    P("notes", "<of|with number or_more note", lambda number, side, _: count(number, side.value)),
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

SETTINGS = Stage(
    P(
        "place",
        "between article? player|place and article? player|place",
        lambda _, __, one, ___, ____, other: Between(one.value, other.value),
    ),
    P("player", "between article? player !and", last),
    P("bars", "between bars", _between),
    P("bars", "from=from bars", lambda _, bars: _onwards(bars)),
    P("beats", "from|ending bars", lambda edge, bars: (Edge(bars.value, edge.kind == "ending"),)),
    P("bars", "after=after bars", lambda _, bars: _onwards(bars, 1)),
    P("bars", "then=before bars", lambda _, bars: _until(bars, 1)),
    P("bars", "direction=1? to bars", lambda _, __, bars: _until(bars)),
    P("tonality", "<device=modulation to article? tonality", last),
    P("when", "when bar|passage", first),
)
