"""Idioms of harmony: chords and their members, resolutions, cadences and changes of key."""

from humcad.query.parsing.music_terms import first, last
from humcad.query.parsing.rewriting import Production as P
from humcad.query.parsing.scanner import Token
from humcad.query.tree import (
    CadencePattern,
    Degree,
    Either,
    Fact,
    Harmony,
    InKey,
    IntervalPattern,
    Link,
    Motion,
    Note,
    NoteRole,
    Pattern,
    RootMotion,
    Succession,
    Whichever,
    Within,
)

_PARALLELS = Either(
    tuple(Motion("parallel", IntervalPattern((n, n), "perfect", octaves=True)) for n in (5, 8))
)
_MEMBERS = "ordinal=3|ordinal=5|ordinal=7"
MEMBER_NAMES = {3: "third", 5: "fifth", 7: "seventh"}
_ROOT = "test=root_of_the_chord"
_FEWEST_FIFTHS_IN_A_CIRCLE = 3
_IN_A_KEY = "ending=end_in|ending=ending_in|ending=finish_in|ending=finishing_in|ending=conclude_in"


def chord_member(number: Token, *_: Token | None) -> NoteRole:
    return NoteRole(f"{MEMBER_NAMES[number.value]} of the chord")


def _diminished_seventh_on(*tokens: Token) -> Harmony | None:
    preposition, root, sign = tokens[2:]
    if preposition.value not in ("on", "built on"):
        return None
    return Harmony(root.value._replace(alter=sign.value) if sign else root.value, "diminished", True)


def _lacking(*tokens: Token | None) -> int:
    member = next(each for each in tokens if each and each.kind in ("ordinal", "test"))
    return 1 if member.kind == "test" else int(member.value)


def _degree_chord(_: Token | None, quality: Token, degree: Token) -> Harmony:
    return Harmony(degree.value, quality.value)


def _progression(name: Token, _: Token) -> Pattern | None:
    """The chords of a cadence, wherever they come."""
    degrees = {"deceptive": (5, 6), "plagal": (4, 1), "perfect": (5, 1)}.get(name.value)
    return degrees and Succession(tuple(Harmony(Degree(each)) for each in degrees), (Link(),))


def _dominant(degree: Token) -> Pattern | None:
    return Whichever(Note((Degree(5),)), Harmony(Degree(5))) if degree.text.lower() == "dominant" else None


def _in_a_key(tonic: Token, sign: Token | None, mode: Token) -> Pattern:
    """A phrase ends "in" a key, and "on" a chord."""
    return Within(
        Fact("keys"), (InKey(tonic.value._replace(alter=sign.value) if sign else tonic.value, mode.value),)
    )


def _harmony_below(degree: Token) -> Pattern:
    """As in "a trill over the dominant"."""
    return Harmony(degree.value)


def _cadence_on(*words: Token) -> Pattern:
    """Music comes to rest at a cadence."""
    return CadencePattern(goal=words[-1].value)


def _secondary_chords(_: Token, one: Token, __: Token, other: Token, ___: Token) -> Pattern:
    return Either(tuple(Harmony(each.value, special="secondary") for each in (one, other)))


def _sung_degree(number: Token) -> Pattern:
    return Whichever(Note((Degree(number.value),)), Note((chord_member(number),)))


HARMONY = (
    P("test", f"<chord<with|link=has|link=have<article {_MEMBERS} >in|on", chord_member),
    P(
        "pattern",
        f"<section|line|pattern|link|number<{_IN_A_KEY} pitch accidental? quality=major|quality=minor >edge",
        _in_a_key,
    ),
    P("root_motion", "<article=the chord=harmony link? >direction", lambda *_: "root"),
    P("harmony", "quality=diminished ordinal=7 on|from pitch accidental?", _diminished_seventh_on),
    P(
        "tonality",
        "<change<to article? quality=major|quality=minor >edge|in",
        lambda _, mode: InKey(None, mode.value),
    ),
    P("harmony", "degree >and|or|comma>degree>chord", lambda degree: Harmony(degree.value)),
    P("harmony", "degree >comma>degree>and|or>degree>chord", lambda degree: Harmony(degree.value)),
    P("inversion", "ordinal=1|ordinal=2 >and|or>ordinal>inversion_word", first),
    P("size", "<chord with article ordinal=7 >edge|in|on|at|comma", last),
    P("test", f"<link<article=the {_MEMBERS} >edge", chord_member),
    P("test", f"<edge|during<article=the {_MEMBERS} >link", chord_member),
    P(
        "test",
        f"<edge|during<article=the {_MEMBERS} >direction>link|in|to|edge",
        lambda n: None if n.plural else chord_member(n),
    ),
    P("change", "transformation=return >of>article>home", first),
    P("to", "<change=return of >article>home", first),
    P("change", "turn=-1 >in|to", lambda word: "return" if word.text.lower() == "back" else None),
    P("to", "<change=return in >pitch|article", first),
    P(
        "harmony",
        "quality=diminished ordinal=7 >resolution|to|then",
        lambda *_: Harmony(None, "diminished", True),
    ),
    P(
        "harmony",
        "quality=augmented ordinal=6 >resolution|to|then",
        lambda *_: Harmony(special="augmented sixth"),
    ),
    P(
        "pattern",
        "<ending=end_in<article degree >edge",
        lambda key: Within(Fact("keys"), (InKey(key.value, None),)),
    ),
    P("pattern", "<section|line|pattern<ending<article degree >edge|comma|in", _dominant),
    P("pattern", "<section|line<link<ending<article degree >edge|comma|in", _dominant),
    P("pattern", "<test<above=1<article=the degree >edge|in", _harmony_below),
    P("pattern", "<edge link=come_to_rest on article degree >edge|in", _cadence_on),
    P("pattern", "secondary degree or|and degree chord", _secondary_chords),
    P(
        "test",
        f"<frame|instrument<link=has|link=have|link=sing|link=play<article=the {_MEMBERS} >in|at|on|edge",
        chord_member,
    ),
    P("pattern", f"<link<article=the {_MEMBERS} >link=sung|link=heard|link=played", _sung_degree),
    P("test", f"<link<article=the {_MEMBERS} >link=present|link=heard>in", chord_member),
    P("pattern", "forbidden", lambda _: _PARALLELS),
    P(
        "harmony",
        "<note<of<article quality=diminished ordinal=7",
        lambda *_: Harmony(None, "diminished", True),
    ),
    P("test", f"doubling article {_ROOT}", lambda *_: NoteRole("doubled root of the chord")),
    P("change", "transformation=return >from", first),
    P("pattern", "cadence_name progression|change|link=move|movement", _progression),
    P("filler", "<article|edge link=move|movement from=from >numeral|harmony", first),
    P("filler", "<edge|frame|link|progression from=from >numeral|harmony>to", first),
    P(
        "cadence",
        "cadence=any link? link? cadence_name|quality=perfect >edge|in",
        lambda word, *rest: rest[-1].value if word.plural else None,
    ),
    P(
        "cadence_name",
        "cadence_name cadence_name",
        lambda one, other: one.value if one.value == other.value else None,
    ),
    P("resolution", "link? link? not link? link? resolution=1 !to", lambda *_: "0"),
    P("resolution", "link link? resolution !to", last),
    P("chord", "chord=harmony on|of article chord=chord", first),
    P("cadence", "<not quality=perfect >edge|in", first),
    P("change", "test=turn >to", lambda _: "turn"),
    P(
        "harmony",
        "<ending article? quality=major|quality=minor key? >edge",
        lambda _, mode, __: Harmony(None, mode.value),
    ),
    P("member", f"<with<article {_MEMBERS} >in", chord_member),
    P("member", f"<with<article {_ROOT} >in", first),
    P("harmony", "borrowed chord? !numeral|quality|article", lambda *_: Harmony(special="borrowed")),
    P(
        "harmony",
        "<article|edge|frame|of|then|to borrowed? quality=major|quality=minor degree"
        " !ordinal|number|shape|key|note|device",
        _degree_chord,
    ),
    P("filler", "borrowed >numeral|quality", first),
    P("filler", "borrowed >article>numeral|quality", first),
    P("harmony", "borrowed article chord", lambda *_: Harmony(special="borrowed")),
    P("inversion", "link? link? not in inversion=0", lambda *_: "some"),
    P("change", "transformation=return >to", first),
    P("resolution", "resolution=1 to >edge", first),
    P("test", f"<article=the {_MEMBERS} >of>numeral|harmony", chord_member),
    P("cadence", "<cadence quality=perfect >edge", lambda *_: "perfect"),
    P("filler", "<article=the inversion_word of >article>chord|harmony|numeral|degree", lambda *_: ""),
    P("inversion", "inversion_word >of>article>chord|harmony|numeral|degree", lambda _: "some"),
    P("link", "resolution=1 >direction>to", first),
    P("test", f"<article=the {_MEMBERS} >of>article>degree|numeral|harmony|last|pitch", chord_member),
    P("test", "<resolution ordinal=7 !chord", chord_member),
    P("test", "<resolution<of<article ordinal=7 !chord", chord_member),
    P("link", "resolution=1 >to !to>edge", first),
    P(
        "lacking",
        f"not|missing article? {_MEMBERS}|{_ROOT} !chord|inversion_word|note|section|beat|bar",
        _lacking,
    ),
    P("lacking", f"{_MEMBERS}|{_ROOT} link? missing from?", _lacking),
    P(
        "pattern",
        "circle",
        lambda _: RootMotion(IntervalPattern((5, 5), melodic=True, direction=-1), _FEWEST_FIFTHS_IN_A_CIRCLE),
    ),
    P("root_motion", f"{_ROOT} movement|progression", lambda *_: "root"),
    P("root_motion", f"{_ROOT} link? >direction", lambda *_: "root"),
    P("root_motion", f"{_ROOT} link=move|link=moving", lambda *_: "root"),
)
