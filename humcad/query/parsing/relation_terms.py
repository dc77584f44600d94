"""Productions for sections, ranks and relations: "phrase 2", "in thirds", "at the fifth"."""

from humcad.query.parsing.idioms.harmony import chord_member
from humcad.query.parsing.idioms.melody import FIRST_ENTRIES, PHRASE, UNISON
from humcad.query.parsing.music_terms import beyond, first
from humcad.query.parsing.rewriting import Production as P
from humcad.query.parsing.rewriting import RewritingPass
from humcad.query.parsing.scanner import Token
from humcad.query.parsing.terms import PitchAnchor
from humcad.query.tree import (
    Change,
    Device,
    Either,
    Fact,
    Gap,
    InKey,
    IntervalPattern,
    Note,
    Pattern,
    Ranked,
    Section,
)

_WIDTH = "ordinal|size|width"
# Before these, "second" or "third" picks one of them, and is no interval.
_RANKED = (
    "pitch|degree|length|note|rest|chord|cadence|test|numeral|harmony|named|device|section|line|bar|melody|shape"
    "|extreme|imitation|passage|count|ordinal|size|motion|texture|tuplet|lyric|pattern|word|aspect|dynamic|consecutive|repeated|voice_role|alone|fact"
)
_EACH = "article=each|article=every section|line|bar"


def _interval(quality: Token | None, width: Token, side: Token | None = None) -> IntervalPattern | None:
    name = quality and quality.value
    direction = side and int({"top": 1, "bottom": -1}.get(side.value, side.value))
    if width.kind == "width":
        return IntervalPattern(None, name, width.value, direction=direction)
    return (
        IntervalPattern((width.value,) * 2, name, direction=direction)
        if isinstance(width.value, int)
        else None
    )


def _in_intervals(
    word: Token, parallel: Token | None, quality: Token | None, width: Token
) -> IntervalPattern | None:
    """Only parallels and octaves include their compounds."""
    interval = _interval(quality, width)
    if not interval or not word.text.lower().startswith("in") or not (width.plural or width.value in (1, 8)):
        return None
    return interval._replace(octaves=bool(parallel) or word.kind == "motion" or width.value == 8)


def _numbered(*tokens: Token) -> Pattern | None:
    """Phrase 2, phrases 2 and 4, or phrases 2 to 4."""
    numbers = [each.value.least for each in tokens if each.kind == "count"]
    if len(tokens) == 2 and tokens[1].value.most:
        return Ranked(PHRASE, numbers[0], many=tokens[1].value.most - numbers[0] + 1)
    return Either(tuple(Ranked(PHRASE, number) for number in numbers)) if numbers[1:] else None


def _notes_by_number(word: Token, numbers: Token) -> Pattern | None:
    least, most, _ = numbers.value
    if not word.plural and numbers.text.isdigit():
        return Ranked(Note(), least)
    return Ranked(Note(), least, many=most - least + 1) if word.plural and most and most > least else None


def _lag(amount: Token, unit: Token) -> Gap:
    number = 1 if amount.kind == "article" else amount.value.least
    return Gap(number * unit.value.crotchets) if unit.kind == "length" else Gap(number, unit.kind)


def _move_to(verb: Token, _: Token | None, key: Token) -> Change | None:
    """As in "where does it move to G major"."""
    return Change(None, InKey(*key.value)) if " " in verb.text and key.kind in ("named", "tonality") else None


def _unit(_: Token, section: Token) -> str:
    return "bar" if section.kind == "bar" else "phrase"


def _if_plural(*words: Token) -> str | None:
    return "doubling" if words[-1].plural else None


def _fact(word: Token) -> Fact:
    if word.value == "signature":
        return Fact("meter" if word.kind == "time" else "key signature")
    if word.value == "mode":
        return Fact("mode")
    return Fact("keys" if word.plural else "key")


def _rank(word: Token) -> int | None:
    return (
        None
        if word.plural
        else -word.value
        if word.kind == "last"
        else 1
        if word.kind == "opening"
        else word.value
    )


RELATIONS = RewritingPass(
    P("test", "<edge|article|frame|link ordinal=7 >resolution", chord_member),
    P("aspect", "degree_word", lambda _: "degree"),
    P("device", "word", lambda word: Device("syllable" if word.value == "syllable" else "word")),
    P("pattern", "<edge|frame|link|article to article? named|tonality", _move_to),
    P("per", "article=each >of>article>bars", lambda _: "bar"),
    P("per", "article=each >of>bars", lambda _: "bar"),
    P("per", "article=each >of>article>voices|player|part", lambda _: "part"),
    P("per", "article=each of article count? section|line", lambda *_: "phrase"),
    *(
        P(kind, f"{before}<player|place<link on|to|at? article repeated=same note !again|count", action)
        for before in ("<and", "<and<article")
        for kind, action in (("doubling", _if_plural), ("short_interval", lambda *_: UNISON))
    ),
    P("pattern", "<frame=what<link device=entry >edge", lambda _: FIRST_ENTRIES),
    P("section", "line", lambda _: PHRASE),
    P("section", "bar", lambda _: Section("bar")),
    P("pattern", "section=phrase count", _numbered),
    P("pattern", "section=phrase count and|comma count", _numbered),
    P(
        "pattern",
        "section=phrase count comma count comma? and|comma count",
        lambda *tokens: _numbered(*filter(None, tokens)),
    ),
    P("per", f"<in|of|on|at {_EACH}", _unit),
    P("per", f"<link {_EACH} !ending|from|link|with", _unit),
    P("per", f"<link {_EACH} >ending|from>edge", _unit),
    P(
        "per",
        "per_word section|line|bar|part",
        lambda _, unit: unit.kind if unit.kind in ("bar", "part") else "phrase",
    ),
    P("edge_of", "edge_of article=each|article=every", first),
    P("in_intervals", f"in|motion=parallel motion=parallel? quality? {_WIDTH}", _in_intervals),
    P("in_intervals", "in_intervals movement", first),
    P(
        "at_interval",
        f"at article? quality? {_WIDTH} above|direction|shift? !{_RANKED}",
        lambda _, __, *rest: _interval(*rest),
    ),
    P(
        "at_interval",
        f"at article? position=top|position=bottom quality? {_WIDTH}",
        lambda _, __, side, quality, width: _interval(quality, width, side),
    ),
    P(
        "at_interval",
        f"at article? interval of article? quality? {_WIDTH} above|direction|shift?",
        lambda *tokens: _interval(*tokens[5:]),
    ),
    P("at_interval", f"article? quality? {_WIDTH} shift", lambda _, *rest: _interval(*rest)),
    P("at_interval", f"article? quality? {_WIDTH} above !pitch|degree", lambda _, *rest: _interval(*rest)),
    P(
        "anchor",
        "<ordinal|size|width above article? pitch|degree",
        lambda side, _, pitch: PitchAnchor(side.value, pitch.value),
    ),
    P(
        "test",
        "<note|length|link|rank|extreme|player above pitch !length|device|chord",
        lambda side, pitch: beyond(pitch, side.value, False),
    ),
    P(
        "on",
        "<test above >article|pitch|length|note|rest|chord|count",
        lambda word: word.value if word.value > 0 else None,
    ),
    P(
        "lag",
        "after=after count|article bar|beat|length !rest|pitch",
        lambda _, *rest: None if rest[0].kind == "article" and rest[1].kind == "length" else _lag(*rest),
    ),
    P(
        "lag",
        "at? article? interval=distance|lag_word of count|article bar|beat|length",
        lambda *tokens: _lag(*tokens[-2:]),
    ),
    P("lag", "at? article? interval=distance|lag_word of span", lambda *tokens: tokens[-1].value[0]),
    P(
        "lag",
        "count|article bar|beat|length apart|interval=distance|lag_word",
        lambda amount, unit, _: _lag(amount, unit),
    ),
    P(
        "lag",
        "<imitation|at_interval|player comma? gap !after|then|link|article|pitch",
        lambda _, gap: gap.value if gap.value.amount else None,
    ),
    P("fact", "time=signature|key", _fact),
    P("transformation", "inversion_word >of", lambda _: "inversion"),
    P(
        "transformation",
        "<pattern|melody|section link? in? inversion_word|inversion=some",
        lambda _, __, word: None if "not" in word.text else "inversion",
    ),
    P("transformation", "inversion=some >pattern|melody", lambda _: "inversion"),
    P("transformation", "transformation melody=version", first),
    P("inversion", "inversion_word", lambda _: "some"),
    P(
        "endpoint",
        "ending|from >edge|in",
        lambda word: -1 if word.kind == "ending" else None if word.value == "from" else 1,
    ),
    P("many", "count >extreme", lambda count: count.value.least),
    P("many", "<extreme count >note", lambda count: count.value.least),
    P("pattern", "note count !note|length|pitch|test", _notes_by_number),
    P("pattern", "section=phrase count and|comma section|line count", _numbered),
    P("rank", f"ordinal >and|or>ordinal|last>{_RANKED}", _rank),
    P(
        "size",
        "<quality|manner|direction|compound|motion ordinal",
        lambda size: size.value if size.value > 1 else None,
    ),
    P("size", "ordinal=7|ordinal=9 >chord|shape", first),
    P("rank_or_size", "<article=the ordinal >leap|interval", lambda n: n.value if n.value > 1 else None),
    P("rank", f"ordinal >{_RANKED}", _rank),
    P("rank", "<article=the ordinal >direction|quality|manner|step|width", _rank),
    P("rank", "ordinal=1|last|opening", _rank),
)
