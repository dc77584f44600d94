"""Productions that reduce a few neighbouring tokens to one term, and the loop that applies them.

A production's right-hand side is a list of elements:

    kind          a token of that kind           a|b    either
    kind=value    with that value (_ for space)  a?     optional
    >a>b  !a      next come a, b; not a          <a<b   before it came a, then b

Beside the kinds of token, `edge` is either end of the query, and `plural` any plural.
The action gets one argument for each element that can take a token, and gives the term's value, or
None to decline. The longest match wins, then the one written first.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from humcad.query.parsing.scanner import Token

Action = Callable[..., Any]


class Production(NamedTuple):
    kind: str
    pattern: str
    action: Action


class RewritingPass:
    """Productions that are applied in one pass from left to right. A new term can start another."""

    def __init__(self, *productions: Production) -> None:
        self._by_first: dict[str, list[Production]] = {}
        for production in productions:
            for kind in dict.fromkeys(_first_kinds(production.pattern)):
                self._by_first.setdefault(kind, []).append(production)

    def reduce(self, tokens: list[Token], query: str) -> list[Token]:
        tokens = tokens.copy()
        at = 0
        while at < len(tokens):
            stop, term = at, None
            for kind, pattern, action in self._by_first.get(tokens[at].kind, ()):
                end, taken = _match(pattern, tokens, at)
                if end > stop and (value := action(*taken)) is not None:
                    first, last = tokens[at].start, tokens[end - 1].end
                    plural = any(token.plural for token in tokens[at:end])
                    stop, term = end, Token(kind, value, first, last, query[first:last], plural)
            if term:
                tokens[at:stop] = [term]
            else:
                at += 1
        return tokens


def fits(token: Token | None, element: str) -> bool:
    """Whether a token is one of an element's alternatives."""
    for alternative in element.split("|"):
        kind, _, value = alternative.partition("=")
        if token is None:
            if kind == "edge":
                return True
        elif (
            kind == "plural"
            and token.plural
            or token.kind == kind
            and (not value or _name(token.value) == value.replace("_", " "))
        ):
            return True
    return False


def matches(pattern: str, tokens: Sequence[Token], at: int) -> bool:
    return bool(_match(pattern, tokens, at)[0])


def _name(value: object) -> str:
    return str(getattr(value, "name", value))


def _first_kinds(pattern: str) -> Iterable[str]:
    for element in pattern.split():
        if element[0] != "<":
            yield from (alternative.partition("=")[0] for alternative in element.rstrip("?").split("|"))
            if element[-1] != "?":
                return


def _match(pattern: str, tokens: Sequence[Token], at: int) -> tuple[int, list[Token | None]]:
    """Where the match ends, or 0, and the token of each element."""
    taken: list[Token | None] = []
    for element in pattern.split():
        token = tokens[at] if at < len(tokens) else None
        if element[0] == "<":
            behind = enumerate(reversed(element[1:].split("<")), 1)
            holds = all(fits(tokens[at - back] if at >= back else None, each) for back, each in behind)
        elif element[0] in ">!":
            ahead = enumerate(element[1:].split(">"), at)
            holds = all(fits(tokens[n] if n < len(tokens) else None, each) for n, each in ahead) == (
                element[0] == ">"
            )
        else:
            found = fits(token, element.rstrip("?"))
            holds = found or element[-1] == "?"
            taken.append(token if found else None)
            at += found
        if not holds:
            return 0, []
    return at, taken
