"""Idioms of asking and of placing: words that add nothing, and words that only say when."""

from humcad.query.parsing.idioms.melody import MOTIF, PHRASE
from humcad.query.parsing.music_terms import first, last
from humcad.query.parsing.part_terms import ONE_TO_A_SCORE
from humcad.query.parsing.rewriting import Production as P
from humcad.query.parsing.scanner import Token
from humcad.query.parsing.setting_terms import count
from humcad.query.tree import (
    Bars,
    Beat,
    CadencePattern,
    Count,
    Device,
    Gap,
    Half,
    Inside,
    IntervalPattern,
    Motion,
    Ranked,
    Section,
    Touching,
)

_OUTER_BARS = 3
_ONE_PLAYER = ONE_TO_A_SCORE + "|hand|link=sung|instrument=voice"
_MELODY = "melody=melody|melody=tune|melody=melodic_line"
_ASKING_OF_ONESELF = "frame=do_i|frame=do_we|frame=do_you|frame=i_have_to|frame=can_i"
_AFTER_SOLFA = (
    "pitch|comma|then|after|to|edge|in|on|or|and|length|dotted|against|close|accidental|during|with"
)
_NO_NOTE_VALUES = "size|section|line|bar|beat|melody|passage|instrument|shape|chord=chord|article=a|fact"


def _auxiliary(word: Token) -> str | None:
    return "does" if word.text.lower() == "do" else None


def _the_piece(*words: Token | None) -> str | None:
    """ "In the whole song" narrows nothing, and "this minor-key piece" only describes it."""
    size = words[2]
    return "" if not size or size.kind == "whole" or size.text.lower() == "whole" else None


def _refuse_two_things(_: Token, word: Token) -> None:
    raise word.error("{} starts a second question; ask for one thing at a time")


def _refuse_a_pronoun(_: Token, word: Token) -> None:
    raise word.error("{} could be several things; name the one that is meant")


def _if_a_part(words: Token) -> str | None:
    """As in "part of a chromatic scale"."""
    return "" if words.value == "part of" else None


def _if_a_verb(word: Token) -> str | None:
    """As in "which notes last longer than a beat"."""
    return "lasting" if word.text.lower() in ("last", "lasts") else None


def _first_or_last(word: Token) -> int:
    return -1 if word.kind == "last" else 1


def _if_the_asker(numeral: Token) -> str | None:
    """The "I" of "the notes I play" is no chord."""
    return "" if numeral.text == "I" else None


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


def _falls_somewhere(word: Token) -> str | None:
    """ "Where does the accent fall" asks for no descent."""
    return "" if word.text.lower() in ("fall", "falls") else None


def _lies(word: Token) -> str | None:
    """As in "which notes fall under the slur"."""
    return None if _falls_somewhere(word) is None else "is"


def _near_an_end(words: Token) -> Bars:
    return Bars(((1, _OUTER_BARS) if words.value == "1" else (-_OUTER_BARS, -1),), counted=True, reached=True)


def _is_half(length: Token) -> bool:
    return length.text.lower() == "half"


def _half(number: Token, word: Token) -> Half | None:
    return Half(number.value) if word.text.lower() == "half" else None


def _as_a_section(number: Token, word: Token) -> Ranked | None:
    return Ranked(Section("half"), number.value) if _is_half(word) else None


WORDING = (
    P("lasting", "<note|link|rest|chord|word|section|line last=1 >compare|bound|exactly|number", _if_a_verb),
    P("link", "<instrument|hand|part|link consecutive=running >in", first),
    P("test", "test=fermata on|at article? test=fermata", first),
    P(
        "section",
        "<ordinal|last|opening|article=each|article=every passage=section",
        lambda _: Section("strain"),
    ),
    P("direction", "<shape|device|tuplet link direction", last),
    P("filler", "<frame<article bar and beat of", first),
    P(
        "decimal",
        "number and article=a length >beat|bar|length",
        lambda n, *rest: n.value + 0.5 if _is_half(rest[-1]) else None,
    ),
    P(
        "span",
        "<lasting|of|on=for article=a beat|bar and article=a length",
        lambda _, unit, *rest: (Gap(1.5, unit.kind), 0, False) if _is_half(rest[-1]) else None,
    ),
    P(
        "rank",
        "<article=the ordinal|last of article=the number",
        lambda n, *_: -n.value if n.kind == "last" else n.value,
    ),
    P("link", "<key|dynamic approach >at|in|link=by|edge", first),
    P("filler", "<frame<number different", first),
    P("filler", "<repeated|transformation later >edge|in", first),
    P(
        "transformation",
        "<ordinal=1|opening<count<note link? repeated=repeated|repeated=repeat",
        lambda *_: "return",
    ),
    P("extreme", "extreme on|at? article position=top|register >pitch", first),
    P("beats", "<pitch|note|chord to article=the end=-1 >edge", lambda *_: (Touching(Section("piece"), -1),)),
    P("filler", "<frame|link|instrument|hand end=1 to? >dynamic=louder|dynamic=softer", first),
    P("filler", "link=sung_to|link=set_to|to|with|against|after|then|above link=it", _refuse_a_pronoun),
    P("resolution", "and|with article=its|article=their resolution=1 >edge|in", last),
    P("beats", "<on article=an device=anacrusis", lambda *_: (Touching(Device("upbeat"), 1),)),
    P("filler", "<frame|with|link=contain|link=form|of belong >article=a|article=an", _if_a_part),
    P("at", "against >article=the>opening|end>edge", first),
    P("instrument", "<note numeral|frame=i_have_to >link=sing", lambda _: "voice"),
    P("link", f"<note|chord|word|key|bar|interval|link=dynamic {_ASKING_OF_ONESELF}", lambda _: "does"),
    P("filler", "numeral >link=play|link=sing|link=have|link=can|link=should|link=must", _if_the_asker),
    P("during", "<bar above=1 link=which", lambda *_: "in which"),
    P("filler", "<frame above=1 link=which >article", first),
    P("occasion", "<instrument|hand|melody|link=it ordinal=1|last=1 >link|direction|leap", _first_or_last),
    P("endpoint", "<instrument|hand<link ordinal=1|last=1 >edge", _first_or_last),
    P("rank", "<article=the then=next !bar|beat|edge", lambda _: 1),
    P("beats", "ordinal and|or ordinal beat", lambda one, _, other, __: (Beat(one.value), Beat(other.value))),
    P("to", "<number in=into >bar", first),
    P("filler", "article? repeated=same note|melody|line >in>size", lambda *_: ""),
    P("filler", "<in|direction doubling=double >ordinal|size", first),
    P("filler", "<article=the|article=all number >section|line", first),
    P("filler", "whole >size|fact|note|example|quality|named|pitch", first),
    P("filler", "<degree of article=the key=key !of", first),
    P("all_parts", "whole >rest", first),
    P("filler", "section|line? end=-1 >device=rhyme", lambda *_: ""),
    P("to", "<change in=into", first),
    P("filler", "in unknown=order >edge", first),
    P("filler", "comma >compound", first),
    P(
        "endpoint",
        "<section|line link=come_to_rest|cadence=any >edge",
        lambda word: -1 if "cadence" not in word.text else None,
    ),
    P("beats", "section|line? end=-1 >word", lambda *_: (Touching(PHRASE, -1),)),
    P("beats", "link? from number=1 bar to article then=next", lambda *_: (Beat("across"),)),
    P("in", "<passage of >pitch>quality|accidental", lambda _: "in"),
    P("filler", "in test=turn", first),
    P("filler", "<end of article=the melody=tune|melody=melody >edge", first),
    P(
        "filler",
        "length rest",
        lambda length, rest: _whole_of(length) if rest.value and _is_half(length) else None,
    ),
    P("filler", "melody=sequence of >cadence|key|interval|degree_word|word", first),
    P("in", "unknown=across >bar", first),
    P("link", "shape=scale >direction>article>shape|pitch", lambda _: "run"),
    P("filler", "<article=the|instrument|hand number >test|size|ordinal>plural", first),
    P("extreme", "<article=the comparative", first),
    P("from", "<section|line|link end=1 >pitch|degree|length|quoted|above", lambda _: "starting on"),
    P("ending", "<section|line|link end=-1 >pitch|degree|length|quoted|above", lambda _: "ending on"),
    P(
        "beats",
        "<article=the quoted|and of beat? number",
        lambda word, *rest: (Beat(rest[-1].value + 0.5),) if "and" in word.text else None,
    ),
    P("filler", "<frame and >frame", first),
    P("filler", "<frame number=1 !bar|beat|word|part|times|to|or|or_more|length|size|width|particle", first),
    P(
        "span",
        "<on=for article=the bar",
        lambda _, bar: (Gap(1, "bar"), 1, False) if bar.value.startswith(("whole", "entire")) else None,
    ),
    P("wholly", "<link=are|link=is article=all >length|dotted|test|step|leap", first),
    P("filler", "<edge melody=figure >article", _unsupported),
    P("filler", "<article=the section >quoted", first),
    P(
        "link",
        "<instrument|hand|part|filler shape=scale >in",
        lambda word: "run" if word.text.lower().startswith("run") else None,
    ),
    P(
        "with",
        "<chord link=contain|link=include|link=has|link=have >article>pitch|degree",
        lambda _: "containing",
    ),
    P("with", "<chord link=contain|link=include|link=has|link=have >pitch|degree", lambda _: "containing"),
    P("ending", "end=-1 particle from", lambda *words: _unsupported(*words)),
    P("shift", "<ordinal|size|width position=bottom !part|staff|line", lambda _: "-1"),
    P("filler", "number|article? different? example", lambda *_: ""),
    P("filler", "<rank example article", first),
    P("filler", "<comma|article|player|instrument|plural during=where >edge", first),
    P("filler", f"length >{_NO_NOTE_VALUES}", _whole_of),
    P("filler", "manner=melodic >extreme|fact", first),
    P("filler", "<extreme article? register >pitch", lambda *_: ""),
    P("bars", "near_the_end", _near_an_end),
    P("frame", "<frame during=in_which", lambda _: "where"),
    P("count", "<ordinal|last|opening number >note !note>chord|shape|melody|device", lambda n: count(n)),
    P(
        "filler",
        "<article=the number >device=melisma|device=suspension|device=entry|cadence|test=fermata",
        first,
    ),
    P("count", "several", lambda _: Count(2, None, True)),
    P("when", "cadential", lambda _: Inside(CadencePattern())),
    P("filler", f"<of|in<article<instrument|hand {_MELODY}", first),
    P("filler", f"<of|in<article<ordinal<instrument {_MELODY}", first),
    P("pattern", "spreading", lambda way: Motion("contrary", IntervalPattern(direction=int(way.value)))),
    P("ending", "<melody|instrument|hand link=settle on >pitch|article=the", lambda *_: "ending on"),
    P("filler", "<link|direction|leap|step|end particle", first),
    P("filler", "<edge|article|link|with accidental=1 >test=accent|interval=dissonant", first),
    P(
        "ending",
        "<section|line link=settle|link=come_to_rest|test=fermata|rest on >article|pitch|degree",
        lambda verb, _: "ending on" if verb.plural or " " in verb.text else None,
    ),
    P("last", "<article=the end=-1 >note|degree_word|chord|cadence|interval", lambda _: 1),
    P(
        "beats",
        "between article? section|line !number",
        lambda *words: (Touching(PHRASE, -1),) if words[-1].plural else None,
    ),
    P(
        "filler",
        "<instrument|hand exactly >note|chord|test|device|rest|length|pitch|leap|dotted|example",
        lambda word: "" if word.text.lower() == "only" else None,
    ),
    P(
        "filler",
        "<test|cadence|device|extreme|chord|quoted|note|link=it direction=-1 >edge",
        _falls_somewhere,
    ),
    P(
        "filler",
        "<article|instrument|hand direction >register|extreme=highest|extreme=lowest",
        lambda word: "" if word.text.endswith("ing") else None,
    ),
    P("filler", "<edge|frame|link|pitch|during part >device=voice_crossing", first),
    P(
        "rank",
        f"<article=the ordinal >{_ONE_PLAYER}>note|pitch|device=entry|leap",
        first,
    ),
    P("link", "approach >link=by>article>instrument|hand|ordinal", first),
    P("filler", "between article=any number=2 part", lambda *_: ""),
    P("filler", "<motion to|in=into >article|size|ordinal", first),
    P("compare", "<leap|of|link=by|direction above >article=a|article=an>size|ordinal", first),
    P("beats", "<at section|line end", lambda _, end: (Touching(PHRASE, end.value),)),
    P(
        "beats",
        "<melody|instrument|hand|part|all_parts|edge link=come_to_rest >on",
        lambda _: (Touching(PHRASE, -1),),
    ),
    P("during", "above=-1 >article>ordinal|last|extreme>test=slur", lambda _: "within"),
    P("during", "above=-1 >article>dynamic", lambda _: "during"),
    P("during", "above=-1 >article>ordinal|last|extreme>dynamic", lambda _: "during"),
    P("link", "<note|word direction=-1 >above=-1>article>ordinal|last>test=slur", _lies),
    P("link", "<note|word direction=-1 >above=-1>article>test=slur|dynamic", _lies),
    P("link", "<note|word direction=-1 >test=slurred", _lies),
    P("filler", "<frame number=1 >bar>in|during|with", first),
    P("filler", "<quoted link=come direction=1 >edge|in", lambda *_: ""),
    P("link", "<note|link|plural end >beat|beats", first),
    P(
        "filler",
        "<edge|frame|article|link passage >during|with",
        lambda word: None if word.value == "texture" else "",
    ),
    P("filler", "<filler during|with", lambda _: ""),
    P("filler", "<edge|frame|article|link passage in link=which", lambda *_: ""),
    P("during", "in link=which", lambda *_: "in which"),
    P("frame", "<edge link=which", lambda _: "what"),
    P(
        "frame",
        "<edge|comma|frame during",
        lambda word: word.value if word.value in ("where", "when") else None,
    ),
    P("frame", "<edge|comma|in|on|at link=which", lambda _: "what"),
    P("frame", "<edge<with|to link=which", lambda _: "what"),
    P(
        "link",
        f"pitch !{_AFTER_SOLFA}",
        _auxiliary,
    ),
    P("filler", "<article=the exactly", lambda word: "" if word.text.lower() == "only" else None),
    P("wholly", "exactly >length|dotted|step|leap|test|pitch|direction|width", first),
    P("wholly", "exactly >link=by|link=move|link=has|link=have|link=use|in", first),
    P("filler", "<device to >edge|in", first),
    P("of", "<transformation link=as|to", first),
    P("filler", "<interval between article number=2 >hand|note|instrument", lambda *_: ""),
    P(
        "filler",
        "<link|pitch|edge|frame article=the number=2? part !link>article>repeated=same>note",
        _if_all_parts,
    ),
    P("filler", "<above|compare article degree >pitch", lambda *_: ""),
    P("ending", "<section|line link? cadence=any on", last),
    P("filler", "<frame<bar long >link|edge", first),
    P("filler", "<handover handover", first),
    P("beats", "<test=tied article bar|bar_line line?", lambda *_: (Beat("across"),)),
    P("together", "<instrument|hand|part either=both", first),
    P("together", "<instrument article=all >link|rest|edge", first),
    P(
        "all_parts",
        "<link|edge|frame article=the number? part link >together>edge|in|on=for",
        lambda *_: "all",
    ),
    P("in", "to=through >bar", first),
    P("filler", "between article=the number=2? part", lambda _, __, ___, word: "" if word.plural else None),
    P("filler", "in|of|during? article length|whole? quality? key? piece", _the_piece),
    P(
        "filler",
        "and article=its|article=their >note|word|aspect|degree_word|chord|cadence|key",
        _refuse_two_things,
    ),
    P("filler", "comma >edge", first),
    P(
        "filler",
        "direction|change|device=change_of_dynamic|transformation=return turn? to >dynamic",
        lambda *_: "",
    ),
    P("filler", "section|line >device=rhyme", first),
    P("filler", "aspect >after|then|later|apart", _refuse_distance),
    P(
        "filler",
        "of|in article? all_parts",
        lambda word, _, whole: "" if word.kind == "of" or "whole" in whole.text else None,
    ),
    P("occasion", "ordinal|last time=time", lambda n, _: -n.value if n.kind == "last" else n.value),
    P(
        "span",
        "<size|ordinal|alone|step|texture|motion article=a bar >edge|in",
        lambda _, bar: (Gap(1, "bar"), 1, False) if bar.value.startswith(("whole", "entire")) else None,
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
    P("end", "<at<article opening >edge|of", lambda _: 1),
    P("in", "<test belong", first),
    P(
        "edge_of",
        "cadence=any >article",
        lambda word: -1 if word.text.lower() in ("close", "closes") else None,
    ),
    P("at", "above=-1 >test=fermata|word", first),
    P("at", "above=-1 >article>test=fermata|word", first),
    P("at", "above=-1 >article>ordinal|last>test=fermata|word", first),
    P("pattern", "<article=the ordinal=1|ordinal=2 length >ending|from", _as_a_section),
    P("when", "<in<article ordinal=1|ordinal=2 length !note|rest|of|pitch", _half),
    P("when", "<article=the ordinal=1|ordinal=2 length >edge", _half),
    P("when", "<article=the ordinal=1|ordinal=2 length >of>article>melody=melody|melody=tune", _half),
    P("last", "ordinal to|from? article? last=1", lambda number, *_: number.value),
    P("filler", f"opening|main {MOTIF} comma? >pitch>pitch|comma", first),
)
