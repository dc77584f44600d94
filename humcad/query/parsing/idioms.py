"""The first productions: words that mean something else together, as in "does not resolve"."""

from humcad.query.parsing.music_terms import first, last
from humcad.query.parsing.part_terms import ONE_TO_A_SCORE, PHRASE_END
from humcad.query.parsing.rewriting import Production as P
from humcad.query.parsing.rewriting import RewritingPass
from humcad.query.parsing.scanner import Token
from humcad.query.tree import (
    WIDEST,
    Beat,
    Beyond,
    Degree,
    Device,
    Dynamic,
    Each,
    Fact,
    Gap,
    Half,
    Harmony,
    IntervalPattern,
    Length,
    Link,
    Mark,
    Motion,
    Note,
    NoteRole,
    Pattern,
    Pitch,
    Ranked,
    RootMotion,
    Section,
    Succession,
    Touching,
    Within,
)
from humcad.theory.pitch import from_fifths, to_fifths

UNISON = IntervalPattern((1, 1), melodic=False)
FIRST_ENTRIES = Each(Ranked(Device("entry")), "part")
_LONG = Beyond(Length(2), 1, True)
_FOREIGN = Mark("outside the key signature")
PHRASE = Section("phrase")
_MEMBERS = "ordinal=3|ordinal=5|ordinal=7"
MEMBER_NAMES = {3: "third", 5: "fifth", 7: "seventh"}
_ROOT = "test=root_of_the_chord"
_MOTIF = "|".join(
    "melody=" + each for each in "motif motive theme figure subject melody idea gesture".split()
)
_AFTER_SOLFA = (
    "pitch|comma|then|after|to|edge|in|on|or|and|length|dotted|against|close|accidental|during|with"
)
_FEWEST_FIFTHS_IN_A_CIRCLE = 3
_NO_NOTE_VALUES = "size|section|line|bar|beat|melody|passage|instrument|shape|chord=chord|article=a|fact"


def chord_member(number: Token, *_: Token | None) -> NoteRole:
    return NoteRole(f"{MEMBER_NAMES[number.value]} of the chord")


def _lacking(*tokens: Token | None) -> int:
    member = next(each for each in tokens if each and each.kind in ("ordinal", "test"))
    return 1 if member.kind == "test" else int(member.value)


def _auxiliary(word: Token) -> str | None:
    return "does" if word.text.lower() == "do" else None


def _refuse_sameness(word: Token) -> None:
    raise word.error("starts and ends cannot be compared, as {} asks; ask for the last note of each phrase")


def _beyond_the_tonic(_: Token | None, side: Token, __: Token, limit: Token) -> Beyond | None:
    return Beyond(Degree(1), side.value) if limit.kind == "last" or limit.value == Degree(1) else None


def _degree_of_a_key(degree: Token, _: Token, tonic: Token, sign: Token | None, mode: Token) -> Pitch | None:
    """The leading note of G minor is F sharp."""
    if not isinstance(tonic.value, Pitch):
        return None
    number, alter, _solfa = degree.value
    is_flat = alter == -1 or (alter is None and mode.value == "minor" and number in (3, 6, 7))
    key = to_fifths(tonic.value.letter, sign.value if sign else tonic.value.alter or 0)
    return Pitch(*from_fifths(key + to_fifths(number - 1, -is_flat)))


def _degree_chord(_: Token | None, quality: Token, degree: Token) -> Harmony:
    return Harmony(degree.value, quality.value)


def _ending_on(word: Token, _: Token) -> Pattern:
    syllable = NoteRole(f"{'un' * (word.value == 'feminine')}stressed syllable")
    return Within(Note((syllable,)), (Touching(PHRASE, -1),))


def _the_piece(*words: Token | None) -> str | None:
    """ "In the whole song" narrows nothing, and "this minor-key piece" only describes it."""
    size = words[2]
    return "" if not size or size.kind == "whole" or size.text.lower() == "whole" else None


def _refuse_two_things(_: Token, word: Token) -> None:
    raise word.error("{} starts a second question; ask for one thing at a time")


def _refuse_distance(word: Token) -> None:
    raise word.error("{} cannot measure the time between two things; ask for each, or for imitation")


def _if_all_parts(_: Token, __: Token | None, word: Token) -> str | None:
    """ "The voices" are all of them, but "the voice's" is one."""
    return "" if word.plural and word.text[-2] not in "'’" else None


def _unsupported(*words: Token) -> None:
    raise words[-1].error("{} is not something that can be searched for here")


def _whole_of(length: Token) -> str | None:
    """ "A whole octave" has no semibreve, and "half a bar" no minim."""
    if length.text.lower() == "half":
        raise length.error("a {} of something cannot be searched for; name its beats or bars")
    return "" if length.text.lower() == "whole" else None


def _progression(name: Token, _: Token) -> Pattern | None:
    """The chords of a cadence, wherever they come."""
    degrees = {"deceptive": (5, 6), "plagal": (4, 1), "perfect": (5, 1)}.get(name.value)
    return degrees and Succession(tuple(Harmony(Degree(each)) for each in degrees), (Link(),))


def _falls_somewhere(word: Token) -> str | None:
    """ "Where does the accent fall" asks for no descent."""
    return "" if word.text.lower() in ("fall", "falls") else None


def _half(number: Token, word: Token) -> Half | None:
    return Half(number.value) if word.text.lower() == "half" else None


IDIOMS = RewritingPass(
    P("shift", "<ordinal|size|width position=bottom !part|staff|line", lambda _: "-1"),
    P("filler", "number|article? different? example", lambda *_: ""),
    P("filler", "<comma|article|player|instrument|plural during=where >edge", first),
    P("filler", f"length >{_NO_NOTE_VALUES}", _whole_of),
    P("filler", "manner=melodic >extreme|fact", first),
    P("filler", "<extreme article? register >pitch", lambda *_: ""),
    P("pattern", "spreading", lambda way: Motion("contrary", IntervalPattern(direction=int(way.value)))),
    P("all_parts", "passage=everything >device=exit|rest", first),
    P("ending", "<melody|instrument|hand link=settle on >pitch|article=the", lambda *_: "ending on"),
    P("filler", "<link|direction|leap|step particle", first),
    P("filler", "accidental=1 >test=accent|interval=dissonant", first),
    P("direction", "direction direction", lambda one, other: one.value if one.value == other.value else None),
    P(
        "ending",
        "<section|line link=settle|link=come_to_rest|test=fermata|rest on >article|pitch|degree",
        lambda verb, _: "ending on" if verb.plural or " " in verb.text else None,
    ),
    P(
        "extreme",
        "<article=the position=top|position=bottom >of",
        lambda word: {"top": "highest", "bottom": "lowest"}[word.value],
    ),
    P("last", "<article=the end=-1 >note|degree_word|chord|cadence|interval", lambda _: 1),
    P("change", "transformation=return >from", first),
    P(
        "beats",
        "between article? section|line !number",
        lambda *words: (Touching(PHRASE, -1),) if words[-1].plural else None,
    ),
    P("doubling", "size doubling", lambda size, _: "doubling" if size.value == 8 else None),
    P(
        "alone",
        "<instrument|hand instrument=solo >edge|in",
        lambda word: word.value if word.text.islower() else None,
    ),
    P(
        "filler",
        "<instrument exactly >note|chord|test|device|rest|length|pitch|leap|dotted",
        lambda word: "" if word.text.lower() == "only" else None,
    ),
    P("filler", "<test|cadence|device|extreme|chord|quoted|note direction=-1 >edge", _falls_somewhere),
    P(
        "filler",
        "<article|instrument|hand direction >register|extreme=highest|extreme=lowest",
        lambda word: "" if word.text.endswith("ing") else None,
    ),
    P("filler", "<edge|frame|link|pitch|during part >device=voice_crossing", first),
    P("link", "approach >edge|in", first),
    P("rank", f"<article=the ordinal >{ONE_TO_A_SCORE}>note|pitch|device=entry|leap", first),
    P("link", "approach >link=by>article>instrument|hand|ordinal", first),
    P("imitation", "device=entry in|with imitation=imitation", lambda *_: "imitates"),
    P("interval", "lag_word=gap >between|of", lambda _: "interval"),
    P("pattern", "cadence_name progression|change|link=move|movement", _progression),
    P("filler", "between article=any number=2 part", lambda *_: ""),
    P("filler", "<article|edge link=move|movement from=from >numeral|harmony", first),
    P("filler", "<edge|frame|link|progression from=from >numeral|harmony>to", first),
    P("filler", "<motion to|in=into >article|size|ordinal", first),
    P("compare", "<leap|of|link=by|direction above >article>size|ordinal", first),
    P("cadence", "cadence=any link? link? cadence_name|quality=perfect >edge|in", last),
    P(
        "cadence_name",
        "cadence_name cadence_name",
        lambda one, other: one.value if one.value == other.value else None,
    ),
    P("during", "above=-1 >article>ordinal|last|extreme>test=slur", lambda _: "within"),
    P("mode", "mode key=mode", lambda mode, _: None if mode.value == "chromatic" else mode.value),
    P("alone", "<opening|last|ordinal|article=a instrument=solo !instrument|part|line", first),
    P("link", "<note|link|plural end >beat|beats", first),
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
    P("filler", "<article=the exactly", lambda word: "" if word.text.lower() == "only" else None),
    P("wholly", "exactly >length|dotted|step|leap|test|pitch|direction|width", first),
    P("wholly", "exactly >link=by|link=move|link=has|link=have|link=use|in", first),
    P("chord", "chord=harmony on|of article chord=chord", first),
    P("filler", "<device to >edge|in", first),
    P("cadence", "<not quality=perfect >edge|in", first),
    P("repeated", "article repeated=same melody !link=as", first),
    P("repeated", "<ending|from<article repeated=same", _refuse_sameness),
    P(
        "short_interval",
        "<part<link article repeated=same note !times|number",
        lambda *_: UNISON,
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
    P(
        "short_interval",
        "mode=chromatic width=1",
        lambda *_: IntervalPattern((1, 1), "augmented", melodic=True),
    ),
    P("short_interval", "mode=diatonic width=1", lambda *_: IntervalPattern((2, 2), "minor", melodic=True)),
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
        _if_all_parts,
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
    P("beats", "<test=tied article bar|bar_line line?", lambda *_: (Beat("across"),)),
    P("together", "<instrument|hand|part either=both", first),
    P("member", f"<with<article {_MEMBERS} >in", chord_member),
    P("member", f"<with<article {_ROOT} >in", first),
    P("filler", "between article=the number=2? part", lambda _, __, ___, word: "" if word.plural else None),
    P(
        "test",
        "test link? link? link? test",
        lambda one, *rest: one.value if repr(one.value) == repr(rest[-1].value) and rest[0] else None,
    ),
    P(
        "fact",
        "<frame accidental or|and? accidental? link? in article key=signature",
        lambda *tokens: Fact("key signature"),
    ),
    P("pitch", "degree of pitch accidental? quality=major|quality=minor", _degree_of_a_key),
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
    P(
        "fact",
        "<frame=what<link<article degree >edge",
        lambda word: Fact("home key") if word.value == Degree(1) else None,
    ),
    P("fact", "<frame=count part", lambda _: Fact("parts")),
    P("aspect", "<article=the melody=rhythm >of|in", lambda _: "length"),
    P("inversion", "link? link? not in inversion=0", lambda *_: "some"),
    P("rest", "link not link=sing|link=play >edge|in|at|on", lambda *_: ()),
    P(
        "pattern",
        "<frame=what<link article? most note",
        lambda _, most, __: Ranked(Each(Note(), "part", True), by=most.value),
    ),
    P("pattern", "gender end=-1|cadence=any|device=rhyme", _ending_on),
    P("filler", "in|of|during? article length|whole? quality? key? piece", _the_piece),
    P("change", "transformation=return >to", first),
    P("degree", "ordinal of article shape=scale|key", lambda n, *_: Degree(n.value) if n.value < 8 else None),
    P("pattern", f"device=entry of article opening|main? {_MOTIF}", lambda *_: Device("opening motif")),
    P(
        "filler",
        "and article=its|article=their >note|word|aspect|degree_word|chord|cadence|key",
        _refuse_two_things,
    ),
    P("filler", "comma >edge", first),
    P("shape", "link=outline|link=outlining >article|degree|pitch|numeral|chord", lambda _: "arpeggio"),
    P("test", "link=hold|link=holding article=a >note>edge|during|in|against", lambda *_: _LONG),
    P("filler", "direction|change|transformation=return to >dynamic", lambda *_: ""),
    P("dynamic", "direction|change|transformation=return to instrument=piano", lambda *_: Dynamic("p")),
    P("fact", "aspect link? link? in|per_word article=a|article=each? bar >edge", lambda *_: Fact("meter")),
    P("resolution", "resolution=1 to >edge", first),
    P("filler", "section|line >device=rhyme", first),
    P("test", f"<article=the {_MEMBERS} >of>numeral|harmony", chord_member),
    P("motion", "<link turn", lambda way: "similar" if way.value > 0 else "contrary"),
    P("cadence", "<cadence quality=perfect >edge", lambda *_: "perfect"),
    P(
        "aspect",
        "<frame=count note link? link? in >article>ordinal|last|chord>chord|in|on|at",
        lambda *_: "size",
    ),
    P("filler", "aspect >after|then|later|apart", _refuse_distance),
    P("pattern", "device=entry", lambda word: FIRST_ENTRIES if word.text.lower() == "to enter" else None),
    P(
        "filler",
        "of|in article? all_parts",
        lambda word, _, whole: "" if word.kind == "of" or "whole" in whole.text else None,
    ),
    P("endpoint", "ordinal|last time=time", lambda n, _: -n.value if n.kind == "last" else n.value),
    P(
        "span",
        "<size|ordinal|alone|step|texture|motion article=a bar >edge|in",
        lambda _, bar: (Gap(1, "bar"), 1, False) if bar.value.startswith("whole") else None,
    ),
    P("filler", "immediately >edge", first),
    P("to", "<not link? direction to", last),
    P(
        "filler",
        "<article=every ordinal >bar|beat|note|section|line",
        lambda n: _unsupported(n) if n.value > 1 else None,
    ),
    P(
        "filler",
        "<frame<article instrument=continuo",
        lambda word: _unsupported(word) if "figured" in word.text else None,
    ),
    P("filler", "<article=the inversion_word of >article>chord|harmony|numeral|degree", lambda *_: ""),
    P("inversion", "inversion_word >of>article>chord|harmony|numeral|degree", lambda _: "some"),
    P("end", "<at<article opening >edge|of", lambda _: 1),
    P("repeated", "on number=1 >note", lambda *_: "same"),
    P("test", "link? link? not link? >belong>pitch", lambda *_: _FOREIGN),
    P("in", "<test belong", first),
    P("link", "resolution=1 >direction>to", first),
    P(
        "shape",
        "<direction to >article|pitch|degree !article>size",
        lambda word: "arpeggio" if word.value == "through" else None,
    ),
    P("fact", "different note", lambda *_: Fact("pitches")),
    P("above", "device=voice_crossing above", last),
    P(
        "edge_of",
        "cadence=any >article",
        lambda word: -1 if word.text.lower() in ("close", "closes") else None,
    ),
    P("at", "above=-1 >test=fermata|word", first),
    P("at", "above=-1 >article>test=fermata|word", first),
    P("at", "above=-1 >article>ordinal|last>test=fermata|word", first),
    P("test", f"<article=the {_MEMBERS} >of>article>degree|numeral|harmony|last|pitch", chord_member),
    P(
        "pattern",
        "<article=the|melody last=1 >edge|of|link|comma|approach",
        lambda word: Device("final") if word.text.lower() == "final" else None,
    ),
    P(
        "fact",
        "<article|ordinal|last|opening|frame link=dynamic|link=dynamic_marking !dynamic|pitch",
        lambda _: Fact("dynamic"),
    ),
    P("pattern", "loudest passage?", lambda word, _: Ranked(Fact("dynamic"), by=word.value)),
    P("when", "<in<article ordinal=1|ordinal=2 length !note|rest|of|pitch", _half),
    P("when", "<article=the ordinal=1|ordinal=2 length >edge", _half),
    P("when", "<article=the ordinal=1|ordinal=2 length >of>article>melody", _half),
    P(
        "test",
        "long|sustained >note|chord|pitch|degree|test|opening|last|register|sustained|instrument|hand|position",
        lambda _: _LONG,
    ),
    P("link", "sustained", first),
    P("size", "wide >leap|interval|direction|manner", lambda _: (5, WIDEST)),
    P("test", "<resolution ordinal=7 !chord", chord_member),
    P("test", "<resolution<of<article ordinal=7 !chord", chord_member),
    P("link", "resolution=1 >to !to>edge", first),
    P(
        "lacking",
        f"not|missing article? {_MEMBERS}|{_ROOT} !chord|inversion_word|note|section|beat|bar",
        _lacking,
    ),
    P("lacking", f"{_MEMBERS}|{_ROOT} link? missing from?", _lacking),
    P("last", "ordinal to|from? article? last=1", lambda number, *_: number.value),
    P(
        "pattern",
        "circle",
        lambda _: RootMotion(IntervalPattern((5, 5), melodic=True, direction=-1), _FEWEST_FIFTHS_IN_A_CIRCLE),
    ),
    P("pattern", f"opening|ordinal=1|main {_MOTIF} !note", lambda *_: Device("opening motif")),
    P("pattern", "melody=subject", lambda _: Device("opening motif")),
    P("fact", "<edge|article|frame clef=clef", lambda _: Fact("clef")),
    P("extreme", "extreme=widest|extreme=narrowest fact=range", first),
    P("root_motion", f"{_ROOT} movement|progression", lambda *_: "root"),
    P("root_motion", f"{_ROOT} link? >direction", lambda *_: "root"),
    P("root_motion", f"{_ROOT} link=move|link=moving", lambda *_: "root"),
    P("doubling", "test=doubled >at|link=by|instrument", first),
    P("doubling", "test=doubled >in|article>size|ordinal|quality|motion", first),
)
