"""Productions for sections, ranks and relations: "phrase 2", "in thirds", "at the fifth", "unresolved"."""

from humcad.query.parsing.music_terms import beyond, first, last
from humcad.query.parsing.part_terms import PHRASE_END
from humcad.query.parsing.rewriting import Production as P
from humcad.query.parsing.rewriting import RewritingPass
from humcad.query.parsing.scanner import Token
from humcad.query.parsing.terms import PitchAnchor
from humcad.query.tree import (
    WIDEST,
    Beyond,
    Change,
    Degree,
    Device,
    Either,
    Fact,
    Gap,
    Half,
    Harmony,
    InKey,
    Interval,
    Length,
    Mark,
    NoteRole,
    Pattern,
    Ranked,
    RootMotion,
    Section,
)

_UNISON = Interval((1, 1), melodic=False)
_FOREIGN = Mark("outside the key signature")
PHRASE = Section("phrase")
_MEMBERS = "ordinal=3|ordinal=5|ordinal=7"
_MEMBER_NAMES = {3: "third", 5: "fifth", 7: "seventh"}
_ROOT = "test=root_of_the_chord"
_WIDTH = "ordinal|size|width"
_MOTIF = "melody=motif|melody=motive|melody=theme|melody=figure|melody=subject|melody=melody|melody=idea"
# Before these, "second" or "third" picks one of them, and is no interval.
_RANKED = (
    "pitch|degree|length|note|rest|chord|cadence|test|numeral|harmony|named|device|section|line|bar|melody|shape"
    "|extreme|imitation|passage|count|ordinal|size|motion|texture|tuplet|lyric|pattern|word|aspect|dynamic|consecutive|repeated|voice_role"
)
_AFTER_SOLFA = (
    "pitch|comma|then|after|to|edge|in|on|or|and|length|dotted|against|close|accidental|during|with"
)
_FEWEST_FIFTHS_IN_A_CIRCLE = 3


def _member(number: Token, *_: Token | None) -> NoteRole:
    return NoteRole(f"{_MEMBER_NAMES[number.value]} of the chord")


def _lacking(*tokens: Token | None) -> int:
    member = next(each for each in tokens if each and each.kind in ("ordinal", "test"))
    return 1 if member.kind == "test" else int(member.value)


def _interval(quality: Token | None, width: Token, side: Token | None = None) -> Interval | None:
    name = quality and quality.value
    direction = side and int({"top": 1, "bottom": -1}.get(side.value, side.value))
    if width.kind == "width":
        return Interval(None, name, width.value, direction=direction)
    return Interval((width.value,) * 2, name, direction=direction) if isinstance(width.value, int) else None


def _in_intervals(
    word: Token, parallel: Token | None, quality: Token | None, width: Token
) -> Interval | None:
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


def _lag(amount: Token, unit: Token) -> Gap:
    number = 1 if amount.kind == "article" else amount.value.least
    return Gap(number * unit.value.crotchets) if unit.kind == "length" else Gap(number, unit.kind)


def _auxiliary(word: Token) -> str | None:
    return "does" if word.text.lower() == "do" else None


def _refuse_sameness(word: Token) -> None:
    raise word.error("starts and ends cannot be compared, as {} asks; ask for the last note of each phrase")


def _beyond_the_tonic(_: Token | None, side: Token, __: Token, limit: Token) -> Beyond | None:
    return Beyond(Degree(1), side.value) if limit.kind == "last" or limit.value == Degree(1) else None


def _move_to(verb: Token, _: Token | None, key: Token) -> Change | None:
    """As in "where does it move to G major"."""
    return Change(None, InKey(*key.value)) if " " in verb.text and key.kind in ("named", "tonality") else None


def _half(number: Token, word: Token) -> Half | None:
    return Half(number.value) if word.text.lower() == "half" else None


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


# Before any other production, since these words have other senses.
IDIOMS = RewritingPass(
    P("shift", "<ordinal|size|width position=bottom !part|staff|line", lambda _: "-1"),
    P("filler", "number|article? example", lambda *_: ""),
    P(
        "filler",
        "<edge|frame|article|link passage >during|with",
        lambda word: None if word.value == "texture" else "",
    ),
    P("filler", "<filler during|with", lambda _: ""),
    P("filler", "<edge|frame|article|link passage in link=which", lambda *_: ""),
    P("during", "in link=which", first),
    P("frame", "<edge link=which", lambda _: "what"),
    P(
        "frame",
        "<edge|comma|frame during",
        lambda word: word.value if word.value in ("where", "when") else None,
    ),
    P("frame", "<edge|comma|in|on|at link=which", lambda _: "what"),
    P("resolution", "link? link? not link? link? resolution=1 !to", lambda *_: "0"),
    P("resolution", "link link? resolution !to", last),
    P(
        "link",
        f"pitch !{_AFTER_SOLFA}",
        _auxiliary,
    ),
    P("wholly", "exactly >length|dotted|step|leap|test|pitch|direction|width", first),
    P("wholly", "exactly >link=by|link=move|link=has|link=have|link=use|in", first),
    P("chord", "chord=harmony on|of article chord=chord", first),
    P("filler", "<device to >edge|in", first),
    P("cadence", "<not quality=perfect >edge|in", first),
    P("repeated", "<link|with<article repeated=same melody !link=as", first),
    P("repeated", "<ending|from<article repeated=same", _refuse_sameness),
    P(
        "short_interval",
        "<part<link article repeated=same note !times|number",
        lambda *_: _UNISON,
    ),
    P(
        "degree",
        f"<ending|from<article=the ordinal >{PHRASE_END}",
        lambda n: Degree(n.value) if 1 < n.value < 8 else None,
    ),
    P(
        "test",
        f"<note|link|melody|instrument|line direction? above article degree|last=1 >{PHRASE_END}",
        _beyond_the_tonic,
    ),
    P("above", "direction above >pitch", lambda way, side: side.value if way.value == side.value else None),
    P("short_interval", "<and<instrument<link article repeated=same note !times|number", lambda *_: _UNISON),
    P(
        "short_interval",
        "<and<article<instrument<link article repeated=same note !times|number",
        lambda *_: _UNISON,
    ),
    P("short_interval", "mode=chromatic width=1", lambda *_: Interval((1, 1), "augmented", melodic=True)),
    P("short_interval", "mode=diatonic width=1", lambda *_: Interval((2, 2), "minor", melodic=True)),
    P("test", "link? link? not link? belong article key !of", lambda *_: _FOREIGN),
    P("test", "link? link? not link? belong >article>key>of", lambda *_: _FOREIGN),
    P("doubling", "in size=1 or in? size=8", lambda *_: "doubling"),
    P("doubling", "in size=8 or in? size=1", lambda *_: "doubling"),
    P("transformation", "texture=homorhythmic >link=as", lambda _: "rhythm"),
    P("transformation", "repeated=same melody|note|passage? >link=as", lambda *_: "repetition"),
    P("transformation", "repeated=repeat >of", lambda _: "repetition"),
    P("transformation", "repeated=identical >to", lambda _: "repetition"),
    P("of", "<transformation link=as|to", first),
    P("device", "word link? link? link? in|with? article? device=melisma", last),
    P("filler", "<interval between article number=2 >hand|note|instrument>note|edge|in", lambda *_: ""),
    P(
        "filler",
        "<link|pitch|edge|frame article=the number=2? part",
        lambda _, __, word: "" if word.plural else None,
    ),
    P("filler", "<above|compare article degree >pitch", lambda *_: ""),
    P("change", "test=turn >to", first),
    P("ending", "<section|line link? cadence=any on", last),
    P(
        "harmony",
        "<ending article? quality=major|quality=minor key? >edge",
        lambda _, mode, __: Harmony(None, mode.value),
    ),
    P("filler", "<bar long >link|edge", first),
    P("filler", "<handover handover", first),
    P("above", "device=voice_crossing above", last),
    P(
        "edge_of",
        "cadence=any >article",
        lambda word: -1 if word.text.lower() in ("close", "closes") else None,
    ),
    P("at", "above=-1 >test=fermata|word", first),
    P("at", "above=-1 >article>test=fermata|word", first),
    P("at", "above=-1 >article>ordinal|last>test=fermata|word", first),
    P("test", f"<article=the {_MEMBERS} >of>article>degree|numeral|harmony|last|pitch", _member),
    P(
        "pattern",
        "<article=the last=1 >edge|of|link|comma",
        lambda word: Device("final") if word.text.lower() == "final" else None,
    ),
    P(
        "fact",
        "<article|ordinal|last|frame link=dynamic|link=dynamic_marking !dynamic|pitch",
        lambda _: Fact("dynamic"),
    ),
    P("pattern", "loudest passage?", lambda word, _: Ranked(Fact("dynamic"), by=word.value)),
    P("when", "<in<article ordinal=1|ordinal=2 length !note|rest|of|pitch", _half),
    P("test", "long|sustained >note|chord|pitch|degree|test", lambda _: Beyond(Length(2), 1, True)),
    P("link", "sustained >device=pedal", first),
    P("size", "wide >leap|interval|direction|manner", lambda _: (5, WIDEST)),
    P("test", "<resolution ordinal=7 !chord", _member),
    P("test", "<resolution<of<article ordinal=7 !chord", _member),
    P("link", "resolution=1 >to", first),
    P(
        "lacking",
        f"not|missing article? {_MEMBERS}|{_ROOT} !chord|inversion_word|note|section|beat|bar",
        _lacking,
    ),
    P("lacking", f"{_MEMBERS}|{_ROOT} link? missing", _lacking),
    P("last", "ordinal to|from? article? last=1", lambda number, *_: number.value),
    P(
        "pattern",
        "circle",
        lambda _: RootMotion(Interval((5, 5), melodic=True, direction=-1), _FEWEST_FIFTHS_IN_A_CIRCLE),
    ),
    P("pattern", f"opening|ordinal=1|main {_MOTIF} !note", lambda *_: Device("opening motif")),
    P("pattern", "melody=subject", lambda _: Device("opening motif")),
    P("fact", "<edge|article|frame clef=clef", lambda _: Fact("clef")),
    P("extreme", "extreme=widest|extreme=narrowest fact=range", first),
    P("root_motion", f"{_ROOT} movement|progression", lambda *_: "root"),
    P("root_motion", f"{_ROOT} link? >direction", lambda *_: "root"),
    P("root_motion", f"{_ROOT} link=move|link=moving", lambda *_: "root"),
    P("doubling", "test=doubled >in|at|link=by|article|instrument", first),
)

RELATIONS = RewritingPass(
    P("test", "<edge|article|frame|link ordinal=7 >resolution", _member),
    P("aspect", "degree_word", lambda _: "degree"),
    P("device", "word", lambda word: Device("syllable" if word.value == "syllable" else "word")),
    P("pattern", "<edge|frame|link to article? named|tonality", _move_to),
    P("section", "line", lambda _: PHRASE),
    P("section", "bar", lambda _: Section("bar")),
    P("pattern", "section=phrase count", _numbered),
    P("pattern", "section=phrase count and|comma count", _numbered),
    P(
        "per",
        "<in|of|on|at|link article=each|article=every section|line|bar",
        lambda _, unit: "bar" if unit.kind == "bar" else "phrase",
    ),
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
        lambda _, __, side, *rest: _interval(*rest, side),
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
        "<pattern|melody|section in|link? inversion_word|inversion=some",
        lambda *_: "inversion",
    ),
    P("transformation", "inversion=some >pattern|melody", lambda _: "inversion"),
    P("transformation", "transformation melody=version", first),
    P("inversion", "inversion_word", lambda _: "some"),
    P("endpoint", "ending|from >edge", lambda word: -1 if word.kind == "ending" else 1),
    P("many", "count >extreme", lambda count: count.value.least),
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
