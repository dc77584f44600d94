"""What only the whole query can settle about a terminal: whether "a" is a note, and what a dash means."""

from collections.abc import Callable
from typing import Any

from humcad.query.parsing.lexicon import fold, phrases
from humcad.query.parsing.rewriting import fits, matches
from humcad.query.parsing.scanner import Token
from humcad.query.tree import (
    Bars,
    Beat,
    Degree,
    Device,
    Direction,
    Dynamic,
    Fact,
    Gap,
    Harmony,
    Length,
    Mark,
    Not,
    NoteRole,
    Pitch,
    Section,
    Touching,
)

_A = Pitch(5)
_EDGE_VERBS = ("open", "begin", "start", "end", "close", "finish", "conclude")
_NAMED = ("device", "special", "cadence", "cadence_name", "role", "texture")
_LEADS_TO_A_NOUN = (
    "in|on|of|with|then|after|against|or|and|to|comma|edge|close|from|ending|during|at|above|filler|together"
)
# Whether "a" is the note in a context; None where it is if it is a capital.
_CONTEXTS_OF_A = (
    ("<article=this article", None),
    ("<article article", True),
    ("<note|extreme article >length|dotted|test|width|tone|step", None),
    ("article >accidental>ordinal", False),
    ("article >together>rest|note|length|test|chord|leap|size|ordinal", False),
    ("<link=has|link=have|link=contain|with article >accidental", None),
    (f"article >accidental|{_LEADS_TO_A_NOUN}", True),
    ("article >quality|mode>ordinal|number", False),
    ("article >quality>or|and>article|quality", False),
    (f"article >quality=major|quality=minor|mode>{_LEADS_TO_A_NOUN}|inversion", True),
    ("article >quality=major|quality=minor|mode", None),
)


def _degree(value: str, solfa: bool = False) -> Degree:
    number, _, alter = value.partition(" ")
    return Degree(int(number), int(alter) if alter else None, solfa)


def _special(value: str) -> Harmony:
    if value == "cadential":
        return Harmony(Degree(1), seventh=False, inversion=2, special=value)
    return Harmony(special=value.removesuffix(" 1"), inversion=1 if value.endswith("1") else None)


# The kind that a terminal of the vocabulary becomes, and its value.
_TYPED: dict[str, tuple[str, Callable[[Any], Any]]] = {
    "length": ("length", lambda value: Length(float(value))),
    "middle_c": ("pitch", lambda _: Pitch(0, None, 4)),
    "degree": ("degree", _degree),
    "solfa": ("pitch", lambda value: _degree(value, solfa=True)),
    "mark": ("test", Mark),
    "unmarked": ("test", lambda value: Not(Mark(value))),
    "role": ("test", NoteRole),
    "barline": ("beats", lambda _: (Beat("across"),)),
    "device": ("device", Device),
    "section": ("section", Section),
    "fact": ("fact", Fact),
    "rest": ("rest", lambda value: (Mark("whole bar"),) if value == "bar" else ()),
    "dynamic": ("dynamic", Dynamic),
    "direction_word": ("dynamic", Direction),
    "beat_name": ("beats", lambda value: (Beat(1 if value == "1" else value),)),
    "special": ("harmony", _special),
}
_NUMERIC = ("number", "times", "dotted", "tuplet", "accidental", "altered", "size", "width", "direction")
_TYPED |= {
    kind: (kind, int)
    for kind in (*_NUMERIC, "above", "compare", "bound", "or_more", "end", "relation", "last", "turn")
}


def settle(tokens: list[Token], query: str) -> list[Token]:
    """The terminals with typed values, without dashes, and with each "a" an article or a pitch."""
    tokens = _without_dashes([_typed(token) for token in _without_scare_quotes(tokens)], query)
    for at, token in enumerate(tokens):
        if token.kind == "article" and token.value == "a" and _is_pitch(tokens, at, query):
            tokens[at] = token._replace(kind="pitch", value=_A)
        elif token.text == "f" and _is_forte(tokens, at):
            tokens[at] = token._replace(kind="dynamic", value=Dynamic("f"))
        elif matches("<ordinal|last example", tokens, at):
            tokens[at - 1] = tokens[at - 1]._replace(kind="rank", value=_rank(tokens[at - 1]))
        elif token.kind == "verb":
            tokens[at] = token._replace(
                kind="unknown" if matches("<edge|article verb", tokens, at) else "link"
            )
        elif token.text.lower() == "do" and _is_the_verb_do(tokens, at, query):
            tokens[at] = token._replace(kind="link", value="does")
        elif token.text.lower() == "the music" and matches("filler device=exit", tokens, at):
            tokens[at] = token._replace(kind="all_parts")
        elif matches("<ordinal=1|last=1<beat filler", tokens, at) and token.text.lower().startswith("of "):
            side = 1 if tokens[at - 2].kind == "ordinal" else -1  # "the last beat of the piece"
            tokens[at] = token._replace(kind="bars", value=Bars(((side, side),), counted=True))
        elif (
            token.text.lower() == "throughout"
            and matches("filler >edge", tokens, at)
            and _asks_for_bars(tokens)
        ):
            tokens[at] = token._replace(kind="span", value=(Gap(1, "bar"), 1, False))
        elif token.text.lower() == "closes" and matches("<filler cadence", tokens, at):
            tokens[at] = token._replace(kind="end", value=-1)  # "the piece closes softly"
        elif _opens_or_ends_the_piece(tokens, at):
            side = token.value if token.kind == "end" else -1
            tokens[at] = token._replace(kind="beats", value=(Touching(Section("piece"), side),))
    tokens = [token for token in tokens if token.kind != "filler"]
    tokens = [each for at in range(len(tokens)) for each in _with_its_noun(tokens, at)]
    pairs = zip(tokens, [*tokens[1:], None], strict=False)
    tokens = [
        token for token, following in pairs if token.kind != "comma" or not fits(following, "comma|edge")
    ]
    return _in_a_progression(_with_case(_without_asides(tokens)))


def _with_its_noun(tokens: list[Token], at: int) -> list[Token]:
    """In "the top note of the chord" and "the dynamic at the climax", it is a note that is highest."""
    token = tokens[at]
    has_one = token.kind == "extreme" and token.text.lower().endswith(("note", "notes", "pitch"))
    has_one |= matches("<article<at|on extreme=highest|extreme=lowest >edge|in|of", tokens, at)
    has_one |= matches("<article extreme=highest >link|in", tokens, at) and not token.text.endswith("est")
    return [token, token._replace(kind="note", value="note")] if has_one else [token]


def _rank(word: Token) -> int:
    return int(-word.value if word.kind == "last" else word.value)


def _without_scare_quotes(tokens: list[Token]) -> list[Token]:
    """The "Amen" cadence and a "Scotch snap" are terms, where the word "Amen" is sung."""
    read = []
    for at, token in enumerate(tokens):
        words = fold(token.value).split() if token.kind == "quoted" else []
        entry = phrases().get(" ".join(words), ("", ""))
        is_a_term = words[1:] or any(fits(each, "cadence|chord") for each in tokens[at + 1 :])
        is_named = entry[0] in _NAMED and is_a_term and not any(each.kind == "word" for each in tokens[:at])
        read.append(token._replace(kind=entry[0], value=entry[1]) if is_named else token)
    return read


def _without_asides(tokens: list[Token]) -> list[Token]:
    """The brackets of "C (in the alto)" group nothing, and those of "the seventh (F)" are a comma."""
    dropped = set()
    opened = []
    for at, token in enumerate(tokens):
        if token.kind == "open":
            opened.append(at)
        elif token.kind == "close" and opened:
            start = opened.pop()
            if start and not fits(tokens[start - 1], _LEADS_TO_A_NOUN + "|open"):
                is_a_gloss = at + 1 == len(tokens) and fits(
                    tokens[start + 1], "article|pitch|accidental|altered|numeral|degree"
                )
                dropped |= {at} if is_a_gloss else {start, at}
                tokens[start] = tokens[start]._replace(kind="comma")
    return [token for at, token in enumerate(tokens) if at not in dropped]


def _typed(token: Token) -> Token:
    if token.kind not in _TYPED:
        return token
    kind, read = _TYPED[token.kind]
    return token._replace(kind=kind, value=read(token.value))


def _without_dashes(tokens: list[Token], query: str) -> list[Token]:
    """A dash between numbers is "to", and one that ends a letter is a flat, as in **kern."""
    kept: list[Token] = []
    for token, following in zip(tokens, [*tokens[1:], None], strict=False):
        before = kept[-1] if kept else None
        if token.kind != "dash":
            kept.append(token)
        elif before and fits(before, "number") and fits(following, "size=8"):
            kept[-1] = before._replace(text=before.text + "-")  # a "two-octave leap" is one
        elif fits(before, "number") and (
            fits(following, "number|short_interval")
            or (following and following.kind == "bar" and query[following.end :].lstrip(" .")[:1].isdigit())
        ):
            kept.append(token._replace(kind="to"))
        elif (
            before
            and len(before.text) == 1
            and before.end == token.start
            and not query[token.end :][:1].strip(" ,")
        ):
            kept.append(token._replace(kind="accidental", value=-1))
    return kept


def _opens_or_ends_the_piece(tokens: list[Token], at: int) -> bool:
    """As in "which cadence ends the piece", whose last words are otherwise idle."""
    is_a_verb = matches("end|cadence=any filler", tokens, at) and tokens[at].text.lower().startswith(
        _EDGE_VERBS
    )
    return is_a_verb and tokens[at + 1].text.lower().startswith(("the ", "this "))


def _asks_for_bars(tokens: list[Token]) -> bool:
    return any(matches("bar !number", tokens, at) for at in range(len(tokens)))


def _is_the_verb_do(tokens: list[Token], at: int, query: str) -> bool:
    """ "Do triplets occur?" and "what does the bass do" have no sol-fa."""
    if at:
        return tokens[0].value == "what" and matches("<instrument|hand|part|melody|link=it pitch", tokens, at)
    return query.rstrip().endswith("?") and not any(
        isinstance(each.value, Degree) and each.value.solfa for each in tokens[1:]
    )


def _is_forte(tokens: list[Token], at: int) -> bool:
    """As in "p followed by f" and "the f marking"."""
    if matches("pitch link=marking|link=dynamic|mark_word", tokens, at) or matches(
        "<link=dynamic pitch", tokens, at
    ):
        return True
    sides = (tokens[at + 1 : at + 3], tokens[max(at - 2, 0) : at][::-1])
    return any(side[1:] and fits(side[0], "then|after|to|or") and side[1].kind == "dynamic" for side in sides)


def _is_pitch(tokens: list[Token], at: int, query: str) -> bool:
    """Whether an "a" is the note. The first context that fits decides."""
    is_capital = tokens[at].text == "A" and not query.isupper()
    if tokens[at].text == "a" and matches("article >pitch", tokens, at) and tokens[at + 1].text[0].isupper():
        return False
    is_cased = any(map(str.isupper, query)) and not query.isupper()
    if matches("article accidental >link=sign|link=symbol|mark_word", tokens, at) or (
        is_cased
        and not is_capital
        and matches("article accidental !number|quality|pitch", tokens, at)
        and not matches("<article|pitch article", tokens, at)
    ):
        return False
    for context, verdict in _CONTEXTS_OF_A:
        if matches(context, tokens, at):
            return is_capital if verdict is None else verdict
    if is_capital:
        return at > 0 or not _opens_a_sentence(tokens)
    if matches(
        "<pitch|accidental|length|note|test article !ordinal|size|quality|bar|beat|section|line|bar_line",
        tokens,
        at,
    ):
        return not any(each.kind == "later" for each in tokens[at + 2 : at + 3])
    # "a c e" is three notes, "a G" and "a g" are one.
    letters = [each for each in tokens[at + 1 : at + 4] if each.kind != "accidental"][:2]
    run = len(letters) == 2 and all(each.kind == "pitch" or each.value == "a" for each in letters)
    return run and letters[0].text[0].isupper() == tokens[at].text.isupper()


def _opens_a_sentence(tokens: list[Token]) -> bool:
    """Whether the capital A that starts a query is the article: "A rising third", "A minim G"."""
    rest = tokens[1:]
    if fits(rest[0], "pitch|article=a|number"):
        lone = not fits(rest[1] if rest[1:] else None, "pitch|article=a")
        return lone and rest[0].kind == "pitch" and any(each.text == "a" for each in rest)
    stop = next(
        (n for n, each in enumerate(rest) if not fits(each, "length|dotted|note|test|tuplet|ordinal")),
        len(rest),
    )
    beyond = rest[stop] if stop < len(rest) else None
    if fits(rest[0], "note|ordinal") and not fits(rest[1] if rest[1:] else None, "note"):
        return True
    if not stop:
        return not fits(beyond, "chord|part|device=pedal|times|repeated")
    if fits(rest[0], "test") and not any(fits(each, "length|pitch") for each in rest):
        return True
    names_pitches = any(each.kind == "pitch" for each in rest)
    return not fits(beyond, _LEADS_TO_A_NOUN) or (
        not names_pitches and any(each.text == "a" for each in rest)
    )


def _with_case(tokens: list[Token]) -> list[Token]:
    """The case of a numeral gives its quality only in a query that uses both cases."""
    cases = {
        at: token.text.lstrip("bB#♭♯")[:1].isupper()
        for at, token in enumerate(tokens)
        if token.kind == "numeral"
    }
    if len(set(cases.values())) > 1:
        for at, upper in cases.items():
            harmony = tokens[at].value
            if not harmony.quality:
                tokens[at] = tokens[at]._replace(
                    value=harmony._replace(quality="major third" if upper else "minor third")
                )
    return tokens


def _in_a_progression(tokens: list[Token]) -> list[Token]:
    """In "a ii-V-I progression", a numeral without figures is in any position, with a seventh or without."""
    if not any(token.kind == "progression" for token in tokens):
        return tokens
    return [
        token._replace(value=token.value._replace(seventh=None, inversion=None))
        if token.kind == "numeral" and not token.text.lower().strip("iv")
        else token
        for token in tokens
    ]
