"""The frame of a query: whether it asks where, how many, what, or whether something is so."""

from itertools import pairwise

from humcad.query import tree
from humcad.query.parsing.claims import claim, is_finite
from humcad.query.parsing.clauses import ClauseReader
from humcad.query.parsing.cursor import GLUE
from humcad.query.parsing.errors import QueryError
from humcad.query.parsing.rewriting import fits, matches
from humcad.query.parsing.scanner import Token, is_possessive, scan
from humcad.query.tree import Pattern, Query

_PARTICULAR = "pitch|pitches|degree|lyric|extreme|device|pattern|cadence|harmony|numeral|size|ordinal|test"
_OF_INTERVALS = "interval|leap|step|direction|manner|motion|place|size|anchor|root_motion|shape|inversion"
_NOTES_IN_RUNS = "|direction|test=staccato|test=accent|test=slurred|test=grace"
_IN_TURN = "leap|step|direction|shape|cadence|melody|motion|repeated|imitation|device|pitches|then|to|manner"
_PLAYERS = ("who", "part", "voice", "instrument", "hand", "player", "singer")
_PLAIN_VERBS = (
    "which",
    "that",
    "is",
    "are",
    "does",
    "can",
    "it",
    "has",
    "have",
    "heard",
    "play",
    "played",
    "playing",
    "sing",
    "sung",
    "singing",
    "sound",
    "sounding",
)


def read_query(tokens: list[Token], names: bool = False) -> Query:
    names |= any(token.kind == "in_numerals" for token in tokens)
    tokens = _without_idle_counts(tokens)
    if not any(fits(token, "every_time|frame=count|rank|occasion|again") for token in tokens):
        is_any = any(fits(token, "beats|rest") for token in tokens)
        tokens = [_as_an_entry(token, "any entry" if is_any else "first entry") for token in tokens]
    tokens = [
        each
        for token in tokens
        if not fits(token, "in_numerals|every_time")
        for each in _across(token, tokens)
    ]
    if not tokens:
        raise QueryError("the query is empty")
    frames = {token.value for token in tokens if token.kind == "frame"}
    names |= "what" in frames or tokens[0].text.lower().startswith(("how long", "how many beat", "how loud"))
    for before, word in pairwise(tokens[1:]):
        if fits(before, "to|with|from|link=by") and fits(word, "link=which"):
            raise before.error('{} cannot start a clause here; ask "which ..." instead')
    for at in range(2, len(tokens)):
        if matches("<and frame|link=which", tokens, at):
            raise tokens[at].error("{} starts a second question; ask for one thing at a time")
    if matches("then|after|to=until|to=till|above frame=what|link=which", tokens, 0):
        raise tokens[0].error('a question cannot start with {}; ask "what comes after ..." or "where ..."')
    _check_ordinals(tokens)
    if is_possessive(tokens[-1]) and any(fits(token, "above|compare|link=as") for token in tokens):
        raise tokens[-1].error("a noun has to follow {}")
    is_sized = any(fits(token, "aspect=size") for token in tokens)
    is_pointed_at = any(matches("<article=the chord=chord on|at", tokens, at) for at in range(len(tokens)))
    is_an_onset = any(fits(token, "device=entry|device=any_entry|link=move|own_end") for token in tokens)
    if (names and not is_an_onset) or is_sized or is_pointed_at:
        tokens = [_as_asked(token) for token in tokens]
    if names and all(fits(each, GLUE + "|frame|tonality") for each in tokens):
        tokens = [_as_a_fact(token) for token in tokens]
    if any(fits(each, "interval|chord|note") and (names or not each.plural) for each in tokens) and (
        names or not any(fits(each, "article=a|article=an|test") for each in tokens)
    ):
        tokens = [_at_one_moment(token) for token in tokens]
    if (
        tokens[0].text.lower().split()[0] == "on" and tokens[-1].text.lower() == "fall"
    ):  # "on which word ... fall"
        tokens = tokens[:-1]
    body = _settings_last(tokens if "count" in frames else _presuming(tokens))
    said = claim(body, lambda part: _pattern(list(map(_as_asked, part))), bool(frames))
    pattern = _with_upbeats(_with_keys_named(said or _pattern(body)))
    pattern = _of_each_part(pattern) if _asks_for_parts(tokens[0]) else pattern
    _check_verbs(pattern, tokens)
    _check_counted(pattern, tokens)
    return asked(pattern, frames | {"what"} if names else frames)


def _asks_for_parts(word: Token) -> bool:
    return fits(word, "frame=what") and any(each in word.text.lower() for each in _PLAYERS)


def _of_each_part(pattern: Pattern) -> Pattern:
    """ "Which voices end on the tonic" is not about the tune alone."""
    edges = (each for each in tree.conditions_of(pattern) if isinstance(each, tree.Touching))
    is_at_an_end = any(isinstance(tree.subject(each.pattern), tree.Section) for each in edges)
    return tree.Each(pattern, "part") if is_at_an_end else pattern


def _presuming(tokens: list[Token]) -> list[Token]:
    """ "The leap in bar 4" and "the bass leaps in bar 4" take for granted that there is one."""
    first = next((token for token in tokens if not fits(token, "frame|link=is|link=does")), None)
    is_one = not any(each.plural and fits(each, "note|length|pitch|size|ordinal|rest") for each in tokens)
    if not (fits(first, "article=the") and is_one and any(fits(each, _IN_TURN) for each in tokens)):
        return tokens
    return [
        token._replace(value=token.value._replace(presumed=True))
        if token.kind == "bars" and not token.value.reached
        else token
        for token in tokens
    ]


def _pattern(tokens: list[Token]) -> Pattern:
    return ClauseReader(tokens).query()


def _without_idle_counts(tokens: list[Token]) -> list[Token]:
    """ "Find two passing notes" and "the word is sung twice" ask for all there are, and for none in a row."""
    if any(fits(token, "consecutive|repeated|then|after|against|turn") for token in tokens):
        return tokens

    def is_idle(at: int, token: Token) -> bool:
        if token.kind == "again":
            is_a_sentence = any(fits(each, "link") or is_finite(each) for each in tokens[:at])
            return is_a_sentence and any(fits(each, _PARTICULAR) for each in tokens[:at])
        if not matches("<frame|article=the|link=there_are count", tokens, at) or token.value.whole:
            return False
        noun = next((n for n in range(at, len(tokens)) if tokens[n].plural), at)
        in_runs = "in|on|of|at|length|step|section" + _NOTES_IN_RUNS * fits(tokens[noun], "note|pitch|chord")
        is_sung = tokens[noun].value in tree.SUNG
        return noun > at and not is_sung and not any(fits(each, in_runs) for each in tokens[at : noun + 1])

    return [token for at, token in enumerate(tokens) if not is_idle(at, token)]


def _check_counted(pattern: Pattern, tokens: list[Token]) -> None:
    """ "How many notes" has to count notes, and "how many minims later" counts none."""
    for at, token in enumerate(tokens):
        if matches("<frame=count note|length >after|then|later|gap|long", tokens, at):
            raise token.error('{} cannot measure the time between two things; ask "how many beats"')
        is_of_notes = _is_measure(pattern) or isinstance(tree.subject(pattern), tree.Note | tree.Together)
        if matches("<frame=count note", tokens, at) and not is_of_notes:
            raise token.error('{} are not what this finds; ask for the notes "of" it')


def _check_ordinals(tokens: list[Token]) -> None:
    """ "The seventh" is an interval only where something else speaks of one."""
    if any(fits(token, _OF_INTERVALS) for token in tokens):
        return
    for at, token in enumerate(tokens):
        if matches("<article=the ordinal", tokens, at) and not token.plural and token.value < 8:
            name = token.text.lower()
            raise token.error(
                f'{{}} can mean "interval of a {name}", "{name} degree" or "{name} of the chord"'
            )


def _check_verbs(pattern: Pattern, tokens: list[Token]) -> None:
    """A part alone stands for all that it plays, which answers no question about what else it does."""
    is_a_part = tree.subject(pattern) == tree.AllMusic() and isinstance(pattern, tree.Within)
    if is_a_part and all(isinstance(each, tree.Part | tree.Hand) for each in tree.conditions_of(pattern)):
        for verb in (each for each in tokens if each.kind == "link" and each.value not in _PLAIN_VERBS):
            raise verb.error("{} needs something after it to search for")


def asked(pattern: Pattern, frames: set[str]) -> Query:
    if "count" in frames:
        return _counted(pattern)
    return Query(pattern, names="what" in frames)


def _is_measure(pattern: Pattern) -> bool:
    return (
        isinstance(tree.subject(pattern), tree.Fact | tree.Distance)
        or tree.holds(pattern, tree.Counted)
        or (isinstance(pattern, tree.Measured) and not pattern.wanted)
        or (isinstance(pattern, tree.Selection) and _is_measure(pattern.item))
    )


def _with_keys_named(pattern: Pattern) -> Pattern:
    """The music "in a minor key" is named by its key."""
    if not (isinstance(pattern, tree.Within) and pattern.item == tree.AllMusic()):
        return pattern
    has_key = any(isinstance(tree.core(each), tree.InKey) for each in pattern.conditions)
    return pattern._replace(item=tree.Fact("keys")) if has_key else pattern


def _with_upbeats(pattern: Pattern) -> Pattern:
    """Beside phrases, an anacrusis is that of a phrase, and not only the piece's."""
    has_phrases = any("phrase" in node for node in tree.nodes(pattern))
    upbeat: dict[tree.Record, tree.Record] = {tree.Device("anacrusis"): tree.Device("upbeat")}
    return tree.rewritten(pattern, lambda node: upbeat.get(node, node)) if has_phrases else pattern


def _counted(pattern: Pattern) -> Query:
    """Some numbers are answers in the table: the sharps of a signature, or the notes in each phrase."""
    if _is_measure(pattern):
        return Query(pattern, names=True)
    if tally := _tallied(pattern):
        return Query(tally, names=True)
    return Query(tree.Section("full bar") if pattern == tree.Section("bar") else pattern, counts=True)


def _as_asked(token: Token) -> Token:
    """ "What is the chord on beat 3" asks for the name of the harmony that holds there."""
    if token.kind == "beats":
        return token._replace(
            value=tuple(
                each._replace(held=True) if isinstance(each, tree.Beat) else each for each in token.value
            )
        )
    return token._replace(value="harmony") if (token.kind, token.value) == ("chord", "chord") else token


def _as_an_entry(token: Token, name: str) -> Token:
    """A part "enters" once, though it may have several "entries", and "enters on beat 2" after any rest."""
    is_a_verb = fits(token, "device=entry") and not any(
        noun in token.text.lower() for noun in ("entry", "entries", "entrance")
    )
    return token._replace(value=tree.Device(name)) if is_a_verb else token


def _across(token: Token, tokens: list[Token]) -> list[Token]:
    """ "The interval between bars 1 and 2" is the one over their barline."""
    is_a_pair = token.kind == "bars" and [last - first for first, last in token.value.ranges] == [1]
    is_one_move = any(
        fits(each, "interval|leap|step|test=tie|test=tied") and not each.plural for each in tokens
    )
    if is_a_pair and is_one_move and token.text.lower().startswith(("between", "from")):
        return [token, token._replace(kind="beats", value=(tree.Beat("across"),))]
    return [token]


def _as_a_fact(token: Token) -> Token:
    is_asked_for = token.kind == "tonality" and token.text.lower().endswith(
        ("home key", "main key", "tonic key")
    )
    return token._replace(kind="fact", value=tree.Fact("home key")) if is_asked_for else token


def _at_one_moment(token: Token) -> Token:
    """The chord "at the end" is the last, where a trill may be anywhere in the last bar."""
    if token.kind != "bars" or not fits(scan(token.text)[0], "end"):
        return token
    return token._replace(
        kind="beats", value=(tree.Touching(tree.Section("piece"), token.value.ranges[0][0]),)
    )


def _settings_last(tokens: list[Token]) -> list[Token]:
    """Without the frames. What comes before one, as in "in the alto, find ...", holds for the whole query."""
    last = max((at for at, token in enumerate(tokens) if token.kind == "frame"), default=-1)
    before = [token for token in tokens[: last + 1] if token.kind not in ("frame", "comma", "to")]
    rest = tokens[last + 1 :]
    if not rest:
        raise tokens[-1].error("something has to follow {}")
    if all(fits(token, GLUE) for token in before):
        return rest
    return [*before, tokens[last]._replace(kind="comma"), *rest]


def _tallied(pattern: Pattern) -> Pattern | None:
    """ "How many notes in each phrase" has an answer for each."""
    if isinstance(pattern, tree.Within):
        item = _tallied(pattern.item)
        return item and pattern._replace(item=item)
    if pattern == tree.Each(tree.Section("bar"), "phrase"):
        return tree.Measured(tree.Section("phrase"), "bars")
    return pattern._replace(counted=True) if isinstance(pattern, tree.Each) else None
