"""Idioms of melody, rhythm and voices."""

from humcad.query.parsing.idioms.harmony import chord_member
from humcad.query.parsing.music_terms import first, last
from humcad.query.parsing.part_terms import PHRASE_END
from humcad.query.parsing.rewriting import Production as P
from humcad.query.parsing.scanner import Token
from humcad.query.tree import (
    WIDEST,
    Activity,
    AnyOf,
    Bars,
    Beyond,
    ChordPattern,
    Count,
    Degree,
    Device,
    Dynamic,
    Each,
    Either,
    Fact,
    Having,
    IntervalPattern,
    Length,
    Mark,
    Not,
    Note,
    NoteRole,
    Pattern,
    Pitch,
    Ranked,
    Run,
    Section,
    State,
    Touching,
    Whichever,
    Within,
)
from humcad.theory.keys import SCALES
from humcad.theory.pitch import from_fifths, to_fifths

UNISON = IntervalPattern((1, 1), melodic=False)
FIRST_ENTRIES = Each(Ranked(Device("entry")), "part")
_LONG = Beyond(Length(2), 1, True)
_HELD = Beyond(Length(1), 1)
_SHORT = Beyond(Length(0.5), -1, True)
_CAN_LIE = "from|ending|note|link|melody|instrument|line|degree|pitch"
_A_LINE = "instrument|hand|part|line|melody"
_SIGN = "link=sign|link=marking|link=symbol|mark_word"
_FOREIGN = Mark("outside the key signature")
PHRASE = Section("phrase")
_MARKINGS = Either((Fact("dynamic markings"), Note((Mark("sign"),))))
MOTIF = "|".join(
    "melody=" + each
    for each in "motif motive theme figure subject melody idea gesture fanfare pattern".split()
)


def _refuse_sameness(word: Token) -> None:
    raise word.error("starts and ends cannot be compared, as {} asks; ask for the last note of each phrase")


def _beyond_the_tonic(_: Token | None, side: Token, __: Token, limit: Token) -> Beyond | None:
    return Beyond(Degree(1), side.value) if limit.kind == "last" or limit.value == Degree(1) else None


def _degree_of_a_key(degree: Token, _: Token, tonic: Token, sign: Token | None, mode: Token) -> Pitch | None:
    """The leading note of G minor is F sharp."""
    if not isinstance(tonic.value, Pitch):
        return None
    number, alter = degree.value[:2]
    is_flat = alter == -1 or (alter is None and mode.value == "minor" and number in (3, 6, 7))
    key = to_fifths(tonic.value.letter, sign.value if sign else tonic.value.alter or 0)
    return Pitch(*from_fifths(key + to_fifths(number - 1, -is_flat)))


def _rolled_or_broken(word: Token, _: Token) -> Pattern | None:
    is_either = word.text.lower() == "arpeggiated"
    return Either((ChordPattern(tests=(word.value,)), Run("broken chord"))) if is_either else None


def _refuse_breathing(verb: Token | None, _: Token | None, word: Token) -> None:
    if "mark" not in word.text and (verb or word.plural or word.text.lower() == "breathe"):
        raise word.error('{} can mean "breath marks", "rests" or "the end of each phrase"')


def _by_semitones(_: Token, width: Token) -> str | None:
    return "chromatic" if width.plural else None


def _doubled_member(number: Token, *_: Token | None) -> Pattern:
    return Note((NoteRole(f"doubled {chord_member(number).name}"),))


def _ranked_in_a_register(number: Token, register: Token, pitch: Token, sign: Token | None) -> Pattern:
    """ "The second high D" is not the second highest."""
    note = Note((pitch.value._replace(alter=sign.value) if sign else pitch.value,))
    return Ranked(Ranked(note, by=register.value), number.value)


def _refuse_octaves(way: Token, size: Token) -> None:
    if size.plural:
        raise size.error(f'{{}} can mean "{way.text} in octaves" or "{way.text} octave leaps"')


def _altered_degree(number: Token, _: Token | None, sign: Token) -> Degree | None:
    return Degree(number.value, sign.value) if number.value < 8 else None


def _upper_tonic(*words: Token) -> Pattern | None:
    is_tonic = words[-1].kind != "degree" or words[-1].value == Degree(1)
    return Note((Degree(1), Beyond(Degree(1), 1))) if is_tonic else None


def _above_the_octave(*words: Token) -> Beyond | None:
    return Beyond(Degree(8), 1) if words[-1].kind == "size" or words[-1].value == Degree(1) else None


def _silent_bar(_: Token | None, words: Token) -> Pattern | None:
    """Of music in parts, "a bar of silence" is one in which nobody plays."""
    if not (words.value and "silen" in words.text.lower()):
        return None
    in_parts = Having(Section("bar"), Note(), lacking=True)
    return Whichever(Note(words.value, rest=True), in_parts)


def _foreign_to(_: Token, tonic: Token, sign: Token | None, mode: Token) -> Not | None:
    if not isinstance(tonic.value, Pitch):
        return None
    key = to_fifths(tonic.value.letter, sign.value if sign else tonic.value.alter or 0)
    return Not(AnyOf(tuple(Pitch(*from_fifths(key + tone)) for tone in SCALES[mode.value])))


def _refuse_turning(word: Token) -> None:
    raise word.error('{} is an ornament; for a change of direction, say "rises then falls"')


def _major_or_minor_degree(quality: Token, number: Token, *_: Token) -> Degree | None:
    return Degree(number.value, -(quality.value == "minor")) if number.value in (2, 3, 6, 7) else None


def _if_an_adverb(word: Token) -> str | None:
    """As in "a descent from F down to C" and "the last entry, down in the bass"."""
    return "" if word.text.lower() in ("up", "down") else None


def _degree_by_name(degree: Token, pitch: Token, sign: Token | None) -> Pattern | None:
    """ "The leading note C sharp" is one note."""
    if degree.value.solfa or not isinstance(pitch.value, Pitch):
        return None
    return Note((pitch.value._replace(alter=sign.value) if sign else pitch.value, degree.value))


def _ending_on(word: Token, _: Token) -> Pattern:
    syllable = NoteRole(f"{'un' * (word.value == 'feminine')}stressed syllable")
    return Within(Note((syllable,)), (Touching(PHRASE, -1),))


MELODY = (
    P("test", "<note<link altered >edge|in", lambda way: Mark("raised" if way.value > 0 else "lowered")),
    P("test", "mode=chromatic >instrument|hand>note", lambda _: _FOREIGN),
    P("test", "<frame|link<article link=sign|link=symbol >in|at", lambda _: Mark("sign")),
    P("pattern", "<frame|link<article link=marking >in|at", lambda _: _MARKINGS),
    P("test", "note=single_note", lambda word: Mark("single") if word.plural else None),
    P("device", "<edge|frame|link<article=the repeated=repeat >edge", lambda _: Device("repeat sign")),
    P(
        "degree",
        "<ending|from<article=the last=1 >edge|comma|in",
        lambda word: Degree(1) if word.text.lower() == "final" else None,
    ),
    P("instrument", "<article|rank|last|extreme link=sung >note|pitch", lambda _: "voice"),
    P("rest", "<instrument|hand|part|all_parts test=fermata >on=for>article|number", lambda _: ()),
    P("test", "short >note|rest", lambda _: _SHORT),
    P("pattern", "<edge|article|frame|of|dynamic|test direction size=8 !leap|shape", _refuse_octaves),
    P("device", "device=anacrusis", lambda word: Device("upbeat") if word.plural else None),
    P("device", "<article=each|article=every|link=as device=anacrusis", lambda _: Device("upbeat")),
    P("of", "<device=upbeat|device=anacrusis to", lambda _: "of"),
    P("doubling", "<opening|last=1 size=1 >edge|passage|in", lambda _: "doubling"),
    P("pattern", "<article=the ordinal=3|ordinal=5|ordinal=7 link? test=doubled !note", _doubled_member),
    P("pattern", "<article=the ordinal register pitch accidental? >edge|in", _ranked_in_a_register),
    P("pitch", "<article=the ordinal link? altered >edge|in|at|on", _altered_degree),
    P("pattern", "<article=the position=top degree|size=8 !of|above", _upper_tonic),
    P("pattern", "<from|ending<article=the size=8 >edge", _upper_tonic),
    P(
        "pattern",
        "<article=the position=top? size=8 of|above=1 article=the degree|last=1 >edge|in",
        _upper_tonic,
    ),
    P("test", f"direction? above=1 article=the position=top? size=8 >{PHRASE_END}", _above_the_octave),
    P("test", "direction? above=1 article=the position=top degree", _above_the_octave),
    P("pattern", "<edge|article|frame length? rest >edge|in", _silent_bar),
    P(
        "test",
        "test=outside_the_key_signature of pitch accidental? quality=major|quality=minor",
        lambda _, *key: _foreign_to(*key),
    ),
    P(
        "test",
        "not=outside article? pitch accidental? quality=major|quality=minor shape=scale",
        lambda word, _, *key: _foreign_to(word, *key[:-1]),
    ),
    P("test", "<note not=outside pitch accidental? quality=major|quality=minor", _foreign_to),
    P("shape", "<direction to=through >article>size|ordinal", lambda _: "line"),
    P("of", "<shape to=through >article|compare|bound", first),
    P("filler", "<direction to=through >article>consecutive", first),
    P("test", "<frame doubling=double >article>degree", lambda _: NoteRole("doubled")),
    P("filler", "<melody|instrument|hand|line test=turn >direction|turn", _refuse_turning),
    P("bars", "<shape opening >edge", lambda _: Bars(((1, 1),), counted=True, reached=True)),
    P("beats", "<texture|alone opening >edge", lambda _: (Touching(Section("piece"), 1),)),
    P("filler", "<direction<from<pitch direction >to", _if_an_adverb),
    P("filler", "<direction<from<pitch<accidental|number direction >to", _if_an_adverb),
    P("filler", "<direction<from<article<degree direction >to", _if_an_adverb),
    P("filler", "<direction<shape direction >to", _if_an_adverb),
    P("filler", "<direction<shape<link direction >to", _if_an_adverb),
    P("pattern", "<article=the degree pitch accidental? !pitch|degree|quality|chord|number", _degree_by_name),
    P("filler", "<shape=arpeggio<article<direction chord=triad", first),
    P("filler", "<shape=arpeggio<article<direction<pitch<quality chord=triad", first),
    P("filler", "<comma direction >in>article>instrument|hand", _if_an_adverb),
    P("pattern", "<transformation of? article=the opening >edge|in", lambda *_: Device("opening motif")),
    P("aspect", f"<article=the|frame=what {_SIGN} link? >on|above", lambda *_: "signs"),
    P("test", "mode=chromatic >test|pitch", lambda _: _FOREIGN),
    P("shape", "<direction<quality chord=triad", lambda _: "arpeggio"),
    P("degree", "quality=major|quality=minor ordinal of article shape=scale", _major_or_minor_degree),
    P("all_parts", "<article=the number=3|number=4|number=5 part >test|rest|device", first),
    P(
        "pattern",
        "<article=the melody=theme|melody=motif|melody=motive !pitch|degree|length|dotted|of|number|comma",
        lambda _: Device("opening motif"),
    ),
    P("repeated", "link=stay|link=remain on >pitch|article>pitch|degree|on|edge|in", lambda *_: "repeated"),
    P("repeated", "link=stay|link=remain on >pitch", lambda *_: "repeated"),
    P(
        "degree",
        "<link=use<article=the ordinal >edge|in",
        lambda n: Degree(n.value) if 1 < n.value < 8 else None,
    ),
    P(
        "pattern",
        f"<rank example article=the opening|main? {MOTIF}",
        lambda *_: Device("opening motif"),
    ),
    P("pattern", "opening note !of|in", lambda _, notes: Device("opening motif") if notes.plural else None),
    P(
        "imitation",
        "<article=the imitation=imitates",
        lambda word: "entry" if word.text.lower() == "answer" else None,
    ),
    P(
        "device",
        "<instrument|hand|part|all_parts transformation=return in? >edge|comma",
        lambda *_: Device("re-entry"),
    ),
    P(
        "device",
        "<instrument|hand|part|all_parts transformation=return !to|from",
        lambda *_: Device("re-entry"),
    ),
    P("all_parts", "<in either=both part", lambda *_: "in both"),
    P("all_parts", "either=both part", first),
    P("all_parts", "<article=the number part >together", lambda *_: "all"),
    P("all_parts", "passage=everything >device=exit|rest", first),
    P("direction", "direction direction", lambda one, other: one.value if one.value == other.value else None),
    P(
        "extreme",
        "<article=the position=top|position=bottom >of",
        lambda word: {"top": "highest", "bottom": "lowest"}[word.value],
    ),
    P("doubling", "size doubling", lambda size, _: "doubling" if size.value == 8 else None),
    P(
        "alone",
        "<instrument|hand instrument=solo >edge|in",
        lambda word: word.value if word.text.islower() else None,
    ),
    P("imitation", "device=entry in|with imitation=imitation", lambda *_: "imitates"),
    P("interval", "lag_word=gap >between|of", lambda _: "interval"),
    P("mode", "mode key=mode", lambda mode, _: None if mode.value == "chromatic" else mode.value),
    P("alone", "<opening|last|ordinal|article=a instrument=solo !instrument|part|line", first),
    P("repeated", "article repeated=same melody !link=as", first),
    P("repeated", "<ending|from<article repeated=same", _refuse_sameness),
    P(
        "short_interval",
        "<part<link on|to|at? article repeated=same note !times|number",
        lambda *_: UNISON,
    ),
    P(
        "degree",
        f"<ending|from<article=the ordinal >{PHRASE_END}",
        lambda n: Degree(n.value) if 1 < n.value < 8 else None,
    ),
    P(
        "test",
        f"<{_CAN_LIE} direction? above article degree|last=1 >{PHRASE_END}",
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
    P("device", "word link? link? link? in|with? article? device=melisma", last),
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
    P(
        "fact",
        "<frame=what<link<article degree >edge",
        lambda word: Fact("home key") if word.value == Degree(1) else None,
    ),
    P("fact", "<frame=count part", lambda _: Fact("parts")),
    P("aspect", "<article=the melody=rhythm >of|in", lambda _: "length"),
    P("rest", "link not link=sing|link=play >edge|in|at|on|to|then|after|during", lambda *_: ()),
    P(
        "pattern",
        "<frame=what<link article? most note",
        lambda _, most, __: Ranked(Each(Note(), "part", True), by=most.value),
    ),
    P("pattern", "gender end=-1|cadence=any|device=rhyme", _ending_on),
    P("degree", "ordinal of article shape=scale|key", lambda n, *_: Degree(n.value) if n.value < 8 else None),
    P("pattern", f"device=entry of article opening|main? {MOTIF}", lambda *_: Device("opening motif")),
    P("shape", "link=outline|link=outlining >article|degree|pitch|numeral|chord", lambda _: "arpeggio"),
    P("test", "holding article? >pitch|degree|register|last|opening|extreme", lambda *_: _HELD),
    P("test", "<degree|pitch link=is sustained >edge|in", lambda *_: _HELD),
    P("link", "holding", first),
    P("shape", f"<{_A_LINE}<direction link=by step !of|edge_of", lambda *_: "stepwise line"),
    P("shape", f"<{_A_LINE}<link<direction link=by step !of|edge_of", lambda *_: "stepwise line"),
    P("mode", f"<{_A_LINE}<direction link=by|in width=1", _by_semitones),
    P("mode", f"<{_A_LINE}<link<direction link=by|in width=1", _by_semitones),
    P("size", "<article=a step >shift|above|position=bottom", lambda _: 2),
    P("pattern", "link=take? article=a? test=breath", _refuse_breathing),
    P("all_parts", "<article=all number >link|rest|holding|device|together", first),
    P("all_parts", "<article=the alone=trio|alone=duet >link|rest|holding|device", first),
    P("shape", "<direction<instrument line", lambda _: "line"),
    P("shape", "link=move|link=moving|link=go >mode=chromatic", lambda _: "stepwise line"),
    P(
        "extreme",
        "<article=the position=inner >section|line|bar|cadence",
        lambda word: "middle" if word.text.lower() == "middle" else None,
    ),
    P("all_parts", "<edge|frame|link=which|link=does|during either=both >link|rest", first),
    P("test", "holding article=a >note>edge|during|in|against", lambda *_: _LONG),
    P("dynamic", "direction|change|transformation=return turn? to instrument=piano", lambda *_: Dynamic("p")),
    P(
        "fact",
        "aspect link? link? in|per_word article=a|article=each? bar >edge",
        lambda word, *_: Fact("meter") if "beat" in word.text else None,
    ),
    P("motion", "<link turn", lambda way: "similar or parallel" if way.value > 0 else "contrary"),
    P(
        "aspect",
        "<frame=count note link? link? in >article>ordinal|last|chord>chord|in|on|at",
        lambda *_: "size",
    ),
    P("pattern", "device=entry", lambda word: FIRST_ENTRIES if word.text.lower() == "to enter" else None),
    P("repeated", "on number=1 >note", lambda *_: "same"),
    P("repeated", "<note of|on|at article repeated=same note", lambda *_: "repeated"),
    P("test", "link? link? not link? >belong>pitch", lambda *_: _FOREIGN),
    P(
        "shape",
        "<direction to >article|pitch|degree !article>size",
        lambda word: "arpeggio" if word.value == "through" else None,
    ),
    P("fact", "different note", lambda *_: Fact("pitches")),
    P("above", "device=voice_crossing above", last),
    P(
        "pattern",
        "<article=the|melody last=1 >edge|of|link|comma|approach",
        lambda word: Device("final") if word.text.lower() == "final" else None,
    ),
    P(
        "fact",
        "<article|ordinal|last|opening|frame link=dynamic|link=dynamic_marking !dynamic|pitch",
        lambda word: Fact("dynamic markings" if word.plural else "dynamic"),
    ),
    P("pattern", "loudest passage|bar?", lambda word, _: Ranked(Fact("dynamic"), by=word.value)),
    P(
        "test",
        "long|sustained >note|chord|pitch|degree|test|opening|last|register|sustained|instrument|hand",
        lambda _: _LONG,
    ),
    P("size", "wide >leap|interval|direction|manner", lambda _: (5, WIDEST)),
    P("pattern", f"opening|ordinal=1|main {MOTIF} !note", lambda *_: Device("opening motif")),
    P("pattern", "melody=subject", lambda _: Device("opening motif")),
    P("fact", "<edge|article|frame clef=clef", lambda _: Fact("clef")),
    P("extreme", "extreme=widest|extreme=narrowest fact=range", first),
    P("doubling", "test=doubled >at|link=by|instrument", lambda _: "doubled"),
    P("doubling", "test=doubled >in|article>size|ordinal|quality|motion", lambda _: "doubled"),
    P("link", "sustained", first),
    P("pattern", "test=arpeggiated chord", _rolled_or_broken),
    P("filler", "<length or >length>melody", lambda sign: "" if sign.text == "/" else None),
    P("alone", "<instrument|hand instrument=solo passage|bar", first),
    P("alone", "alone instrument=solo >edge|in", first),
    P("pattern", "link? nobody link? link? link?", lambda *_: Activity((State("silent"),))),
    P("device", "device=melisma word=syllable", first),
    P("filler", "long|short long|short long|short? melody? comma? >length|dotted", first),
    P("shape", "<degree|quality|pitch chord=triad|chord=chord link? link=outlined", lambda *_: "arpeggio"),
    P("notes", "<link|of|with|to several note", lambda *_: Count(2, None, True)),
    P("shape", "broken >pitch|degree|quality|numeral", lambda _: "broken chord"),
    P(
        "pitch",
        "pitch|degree link? altered >edge|in|at|on",
        lambda pitch, _, sign: pitch.value._replace(alter=sign.value),
    ),
    P(
        "pitch",
        "ordinal degree_word link? altered >edge|in|at|on",
        lambda n, *rest: Degree(n.value, rest[-1].value) if n.value < 8 else None,
    ),
)
