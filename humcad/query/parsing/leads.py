"""A term as it stands in a query: a token, read after the small words that lead to it."""

from typing import Any, NamedTuple

from humcad.query import tree
from humcad.query.parsing import terms as term
from humcad.query.parsing.cursor import Lead
from humcad.query.parsing.scanner import Token

NEGATABLE = term.Root | term.Test | term.Setting
# Before the first term of a phrase these may say nothing: "look for trills".
_IDLE = ("in", "on", "of", "at", "with", "during")


class Term(NamedTuple):
    """`options` has several where the query offers a choice, and each option has its possible readings.

    `end` is the place of the token after it.
    """

    options: tuple[tuple[object, ...], ...]
    token: Token
    lead: Lead
    end: int

    @property
    def value(self) -> Any:
        return self.options[0][0]

    def meaning(self, value: object) -> "Term":
        return self._replace(options=((value,),))


def plain_term(lead: Lead, preposition: str) -> Term | None:
    """None where the token is no term, or none that this preposition introduces."""
    if not lead.token or lead.has("most") or not (values := term.readings_of(lead.token, preposition)):
        return None
    found = Term((values,), lead.token, lead, lead.end)
    if isinstance(found.value, term.Qualifier):
        said = " ".join(each.text for each in (*lead.words, lead.token)).lower().split()
        joint = next((word for word in ("both", "or") if word in said), "and")
        found = found.meaning(
            found.value._replace(preposition="by" if lead.has("link=by") else preposition, joint=joint)
        )
    if not lead.has("not"):
        return found
    return found.meaning(negated(found.value)) if isinstance(found.value, NEGATABLE) else None


def opening_term(lead: Lead) -> Term | None:
    is_part = lead.token and lead.token.kind in ("player", "place")
    idle = plain_term(lead, "") if lead.preposition in _IDLE and not is_part else None
    return idle or plain_term(lead, lead.preposition)


def following_term(lead: Lead, last: Term) -> Term | None:
    """In "starting on a minim C" and "to a top E", the preposition holds for both words."""
    pair = {last.token.kind, lead.token and lead.token.kind}
    carries = not lead.words and pair in ({"pitch", "length"}, {"extreme", "pitch"})
    carried = last.lead.preposition if carries and last.lead.preposition in ("from", "to", "ending") else ""
    return plain_term(lead, lead.preposition or carried)


def can_start(lead: Lead) -> bool:
    return bool(lead.token and (lead.token.kind == "open" or opening_term(lead)))


def negated(value: Any) -> object:
    if isinstance(value, term.Qualifier):
        return value._replace(condition=tree.Not(value.condition))
    return tree.Not(value)
