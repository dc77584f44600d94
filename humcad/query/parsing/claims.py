"""What is said of a thing that a rank picks out: "the last chord is minor" names no last minor chord."""

from collections.abc import Callable

from humcad.query import tree
from humcad.query.parsing.cursor import Cursor
from humcad.query.parsing.rewriting import fits, matches
from humcad.query.parsing.scanner import Token
from humcad.query.tree import Pattern

Read = Callable[[list[Token]], Pattern]
_ASKING = "link=is|link=are|link=does"
_RANKS = "rank|extreme"
_VERBS = "link|on|from|ending|to|lacking|lasting|span|resolution|beats|bars"
_SAID_OF_IT = "tonality|span|when|bars|dynamic|extreme"
_NO_VERBS = ("as", "towards", "across", "bars", "beats", "measures", "ms", "downbeats", "offbeats", "signs")
# Each of these is a noun by itself, or says more of the next: "the first crotchet rest".
_ATTRIBUTES = "test|length|pitch|count|direction"
_NOUNS = f"note|rest|chord|cadence|interval|leap|device|shape|{_ATTRIBUTES}"


def claim(tokens: list[Token], read: Read, is_framed: bool) -> Pattern | None:
    """The sentence without its rank finds what is so, and the subject says which of those is meant."""
    is_a_question = not is_framed and matches(f"{_ASKING} article=the {_RANKS} {_NOUNS}", tokens, 0)
    start, verb = (1, _end_of_subject(tokens)) if is_a_question else (0, _first_verb(tokens))
    subject, predicate = tokens[start:verb], tokens[verb:]
    ranks = [token for token in subject[: _head(subject)] if fits(token, _RANKS)]
    if not (ranks and Cursor(predicate).lead(0, "not").token) or fits(subject[-1], _RANKS):
        return None
    picked = read(subject)
    if isinstance(tree.subject(picked), tree.Section) and not fits(
        Cursor(predicate).lead().token, _SAID_OF_IT
    ):
        return None  # what a phrase holds is read as its content
    is_renamed = fits(subject[-1], "cadence|chord") and any(
        fits(token, "cadence|chord|harmony|numeral") for token in predicate[:4]
    )
    noun = subject[: -1 if is_renamed else None]
    return tree.Having(read([token for token in noun if token not in ranks] + predicate), picked, "same")


def is_finite(token: Token) -> bool:
    """Whether it starts with a verb such as "is" or "ends", and no participle."""
    word = token.text.lower().split()[0]
    return fits(token, _VERBS) and (
        word in ("are", "have", "were") or (word.endswith("s") and word not in _NO_VERBS)
    )


def _first_verb(tokens: list[Token]) -> int:
    """The verb of the main clause. In "the highest note the flute plays", there is none."""
    for at, token in enumerate(tokens):
        if is_finite(token):
            return at
        is_a_second_subject = (
            at and fits(token, "article") and not fits(tokens[at - 1], "in|on|of|at|frame|with")
        )
        if is_a_second_subject or fits(token, "link|during|and|or|comma|then|after|with|against"):
            break
    return len(tokens)


def _head(subject: list[Token]) -> int:
    """Where its own words end. In "the note at the last pause", the rank is the pause's."""
    return next((at for at, token in enumerate(subject) if fits(token, "in|on|of|at")), len(subject))


def _end_of_subject(tokens: list[Token]) -> int:
    """After "is the last chord", the subject goes on through what follows "of".

    It takes its part and bars too, unless nothing else would be said of it.
    """
    cursor = Cursor(tokens)
    cursor.at = 4
    while cursor.at < len(tokens) - 1 and matches(f"<{_ATTRIBUTES} {_NOUNS}", tokens, cursor.at):
        cursor.at += 1
    while (lead := cursor.lead()).token:
        goes_on = lead.end < len(tokens) and not fits(tokens[lead.end], "or|and")
        if lead.preposition != "of" and not (goes_on and fits(lead.token, "player|place|bars")):
            break
        cursor.at = lead.end + fits(lead.token, "rank")
    return min(cursor.at, len(tokens))
