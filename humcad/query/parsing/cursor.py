"""A place among the tokens of a query, and the small words that lead to the next term."""

from typing import NamedTuple

from humcad.query.parsing.rewriting import fits
from humcad.query.parsing.scanner import Token

PREPOSITIONS = "in|on|of|with|at|from|ending|during|within|lasting"
GLUE = PREPOSITIONS + "|article|link|either|mark_word|immediately"


class Lead(NamedTuple):
    """The small words before a term, the token at which they stop, and the place after that."""

    words: tuple[Token, ...]
    token: Token | None
    end: int

    @property
    def preposition(self) -> str:
        return next(
            (word.kind for word in reversed(self.words) if fits(word, PREPOSITIONS + "|to|between")), ""
        )

    def has(self, element: str) -> Token | None:
        return next((word for word in self.words if fits(word, element)), None)


class Cursor:
    def __init__(self, tokens: list[Token]) -> None:
        self.tokens = tokens
        self.at = 0

    def peek(self, ahead: int = 0) -> Token | None:
        at = self.at + ahead
        return self.tokens[at] if 0 <= at < len(self.tokens) else None

    def sees(self, element: str, ahead: int = 0) -> bool:
        return fits(self.peek(ahead), element)

    def take(self, element: str) -> Token | None:
        token = self.peek()
        if not token or not fits(token, element):
            return None
        self.at += 1
        return token

    def lead(self, ahead: int = 0, also: str = "") -> Lead:
        """The prepositions, articles and light verbs from a place on, with any of the kinds in `also`."""
        stop = ahead
        while self.sees(f"{GLUE}|{also}", stop):
            if self.sees("not", stop) and any(self.sees("not", each) for each in range(ahead, stop)):
                raise self.tokens[self.at + stop].error("{} is a second negation; say it with one or none")
            stop += 1
        return Lead(tuple(self.tokens[self.at + ahead : self.at + stop]), self.peek(stop), self.at + stop + 1)

    def joint(self) -> int:
        """How many tokens a comma, an "and" or both take here."""
        return self.sees("comma") + self.sees("and", self.sees("comma"))

    def is_between_chains(self) -> bool:
        """Whether a "then" stands both before and after this place, within the same brackets."""
        before, after = self.tokens[: self.at][::-1], self.tokens[self.at :]
        return _has_link(before, "close", "open") and _has_link(after, "open", "close")


def _has_link(tokens: list[Token], inwards: str, outwards: str) -> bool:
    depth = 0
    for token in tokens:
        depth += (token.kind == inwards) - (token.kind == outwards)
        if depth < 0:
            return False
        if not depth and token.kind in ("then", "after", "to"):
            return True
    return False
