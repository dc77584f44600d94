"""Productions for where: parts, hands and clefs."""

from humcad.query.parsing.music_terms import first
from humcad.query.parsing.rewriting import Production as P
from humcad.query.parsing.scanner import Token
from humcad.query.parsing.symbols import ROMAN
from humcad.query.tree import AnyOf, Between, Clef, Dynamic, Hand, Part

_CLEFS = ("treble", "bass", "alto", "tenor", "soprano", "mezzo-soprano", "baritone")
_SIZES = "|".join("instrument=" + voice for voice in _CLEFS)
ONE_TO_A_SCORE = _SIZES + "|instrument=viola|instrument=cello"
PHRASE_END = "edge|close|comma|then|after|against|in|on|of|at|during|with|or|and|from|to|not|link|between"


def _typed(*tokens: Token | None) -> str:
    return " ".join(token.text for token in tokens if token)


def _numbered(part: Token, number: Token) -> Part | None:
    value = ROMAN.get(number.text.lower()) if number.kind == "numeral" else number.value
    known = part.value if part.kind == "player" else Part("")
    if not value or known.number or value > 99:
        return None
    words = (known.text or part.text, number.text)
    return known._replace(text=" ".join(words if part.start < number.start else words[::-1]), number=value)


def _if_a_desk(part: Token, number: Token) -> Part | None:
    """In "the tenors' four repeated Gs" the number counts notes."""
    is_a_count = part.plural and not number.text.isdigit() and number.value > 2
    return None if is_a_count else _numbered(part, number)


def _shared(*words: Token) -> Part | None:
    """The e of "Violoncello e Cembalo" is Italian, and no note."""
    return Part(_typed(*words)) if words[1].text == "e" else None


def _desks(instrument: Token, *numbers: Token) -> AnyOf:
    return AnyOf(
        tuple(Part(_typed(number, instrument), instrument.value, number.value) for number in numbers)
    )


def _both_desks(two: Token, word: Token) -> AnyOf | None:
    return (
        AnyOf(tuple(Part(f"{word.text} {number}", word.value, number) for number in (1, 2)))
        if word.plural
        else None
    )


def _outer_two(side: Token, two: Token, noun: Token) -> Part:
    return Part(_typed(side, two, noun), f"{side.value} {two.value}")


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
    name = word.value if word.kind == "position" else {"highest": "top", "lowest": "bottom"}.get(word.value)
    if name in ("top", "bottom") and noun.plural:
        name = f"{name} half"
    return Part(_typed(word, noun), name) if name else None


PARTS = (
    P("dynamic", "instrument=piano passage|link=dynamic|link=marking|mark_word", lambda *_: Dynamic("p")),
    P(
        "player",
        "<in|on|article=the|link=by|between|and instrument=piano !note",
        lambda word: Part(word.text, "piano"),
    ),
    P(
        "dynamic",
        "instrument=piano !hand|part|staff|link",
        lambda word: Dynamic("p") if word.text.isalpha() else None,
    ),
    P("place", "instrument clef", _clef),
    P("place", "clef", lambda clef: None if clef.value == "clef" else Clef(clef.value)),
    P("place", "hand part|staff?", _hand),
    P("place", "between hand=both", lambda *_: Between(Hand("right"), Hand("left"))),
    P("player", "instrument=solo instrument", lambda solo, word: Part(_typed(solo, word), word.value)),
    P(
        "player",
        f"{_SIZES} instrument",
        lambda *words: (
            None if words[1].value in (*_CLEFS, "voice", "solo") or words[0].plural else Part(_typed(*words))
        ),
    ),
    P("player", "instrument pitch instrument", _shared),
    P("player", "ordinal instrument", lambda n, word: Part(_typed(n, word), word.value, n.value)),
    P("player", "instrument", lambda word: Part(word.text, word.value)),
    P("player", "player part|staff|line", first),
    P("place", f"player and|or number|numeral >{PHRASE_END}", _two_of),
    P(
        "place",
        "ordinal and|or ordinal instrument part?",
        lambda one, _, other, word, __: _desks(word, one, other),
    ),
    P("alone", "<player|link instrument=solo !instrument|part", first),
    P("alone", "instrument=solo >passage", first),
    P(
        "player",
        "<in<article player instrument=solo",
        lambda part, solo: part.value._replace(text=_typed(part, solo)),
    ),
    P("player", "player numeral", _numbered),
    P("player", "player number !plural|bar|beat|times", _if_a_desk),
    # "Violin 2 quavers" are the second violin's.
    P(
        "player",
        "player number=1|number=2|number=3|number=4 !bar|beat|times|time",
        lambda part, number: _numbered(part, number) if number.text.isdigit() else None,
    ),
    P("player", "player in pitch !quality|mode|length|dotted", _pitched),
    P("player", "position|extreme part|staff|line", _position),
    P(
        "player",
        f"<article position >{PHRASE_END}",
        lambda word: None if word.value == "inner" else Part(word.text, word.value),
    ),
    P(
        "player",
        "<imitation|doubling<article position >number|article",
        lambda word: Part(word.text, word.value),
    ),
    P("player", "part|staff number|numeral", _numbered),
    P("player", "ordinal part|staff", lambda number, part: _numbered(part, number)),
    P("player", "<article|in part=voice", lambda word: Part(word.text, "voice")),
    P("player", "<edge part=voice >in|link", lambda word: Part(word.text, "voice")),
    P("player", "part|staff quoted", lambda _, name: Part(name.value)),
    P("player", "quoted part|staff", lambda name, _: Part(name.value)),
    P("player", "<in|of<article=the melody=melody|melody=tune line?", lambda word, _: Part(word.text, "top")),
    P(
        "player",
        "<article=the melody=melody|melody=tune !pitch|degree|length|dotted|of|with|lasting|against|together",
        lambda word: Part(word.text, "top"),
    ),
    P("player", "in article? pitch|unknown instrument", lambda _, __, *name: Part(_typed(*name))),
    P("player", "in article? quoted|unknown", _named),
    P("player", "in article? pitch|numeral part|staff", _named),
    P(
        "player",
        f"in article=the pitch|numeral >{PHRASE_END}",
        lambda *tokens: _named(*tokens) if tokens[2].text.isalpha() else None,
    ),
    P(
        "player",
        "player unknown",
        lambda part, word: (
            Part(f"{part.value.text} {word.text}", guessed=True) if word.text[0].isupper() else None
        ),
    ),
    P(
        "player",
        f"<in<article player unknown >{PHRASE_END}",
        lambda part, word: Part(f"{part.value.text} {word.text}", guessed=True),
    ),
    P(
        "player",
        "<article=the unknown",
        lambda word: Part(word.text, guessed=True) if word.text.istitle() else None,
    ),
    P("player", "position=top|position=bottom instrument=strings", lambda side, word: _position(side, word)),
    P("player", "melody=melody|melody=tune >doubling", lambda word: Part(word.text, "top")),
    P("place", "<article=the number=2 instrument", _both_desks),
    P("player", "melody=melody >note", lambda word: Part(word.text, "top")),
    P("player", "position=top|position=bottom number=2|number=3 part|staff", _outer_two),
    P(
        "player",
        "number=2|number=3 position=top|position=bottom part|staff",
        lambda two, side, noun: _outer_two(side, two, noun),
    ),
    P(
        "player",
        "number=2|number=3 extreme=highest|extreme=lowest part",
        lambda two, side, noun: _outer_two(
            side._replace(value="top" if side.value == "highest" else "bottom"), two, noun
        ),
    ),
    P("player", "any_part", lambda words: Part(words.text, words.value)),
)
