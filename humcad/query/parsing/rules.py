"""Rules that declare, in their signatures, the terms that they take.

    def cadence(kind: CadenceKind, goal: Pitch | None, tests: list[Test]) -> Pattern

needs one CadenceKind, takes one Pitch if there is one, and takes every Test. A parameter whose name starts
with `_` takes a word that adds nothing, as "note" in "a trilled note". A rule returns None to decline.
A modifier's first parameter, `item`, is the pattern so far, and its type says which patterns it modifies.
"""

from collections.abc import Callable, Sequence
from types import NoneType
from typing import Any, NamedTuple, TypeVar, get_args, get_origin

from humcad.query.tree import Pattern

Function = TypeVar("Function", bound=Callable[..., Pattern | None])


class Mismatch(Exception):
    """Terms that a rule takes, but that contradict each other. `{}` in the cause stands for the culprit."""

    def __init__(self, culprit: object, cause: str) -> None:
        super().__init__(cause)
        self.culprit = culprit


class _Parameter(NamedTuple):
    name: str
    types: tuple[type, ...]
    takes_all: bool

    @property
    def is_needed(self) -> bool:
        return not self.takes_all and NoneType not in self.types


class Rule:
    def __init__(self, function: Callable[..., Pattern | None]) -> None:
        self._function = function
        declared = {name: hint for name, hint in function.__annotations__.items() if name != "return"}
        self._modifies = declared.pop("item", object)
        self._parameters = [_parameter(name, hint) for name, hint in declared.items()]
        self._types = {each for parameter in self._parameters for each in parameter.types}

    def leaves(self, terms: Sequence[object]) -> list[object]:
        return list(terms) if self._types.isdisjoint(map(type, terms)) else self._bind(terms)[1]

    def has_all_it_needs(self, terms: Sequence[object]) -> bool:
        given = set(map(type, terms))
        return not any(each.is_needed and given.isdisjoint(each.types) for each in self._parameters)

    def apply(self, terms: Sequence[object], *item: Pattern) -> tuple[Pattern, list[object]] | None:
        """The pattern and the terms that are left, or None where the rule does not apply."""
        if not self.has_all_it_needs(terms):
            return None
        arguments, left = self._bind(terms)
        if item and not (isinstance(item[0], self._modifies) and len(left) < len(terms)):
            return None
        pattern = self._function(*item, **arguments)
        return None if pattern is None else (pattern, left)

    def _bind(self, terms: Sequence[object]) -> tuple[dict[str, Any], list[object]]:
        arguments: dict[str, Any] = {}
        left = list(terms)
        for name, types, takes_all in self._parameters:
            places = [at for at, term in enumerate(left) if type(term) in types]
            taken = [left.pop(at) for at in reversed(places if takes_all else places[:1])][::-1]
            arguments[name] = taken if takes_all else next(iter(taken), None)
        return arguments, left


class Rules(list[Rule]):
    """Rules in the order in which they are tried. Used as a decorator, it adds one."""

    def __call__(self, function: Function) -> Function:
        self.append(Rule(function))
        return function


def _parameter(name: str, hint: Any) -> _Parameter:
    takes_all = get_origin(hint) is list
    element = get_args(hint)[0] if takes_all else hint
    return _Parameter(name, get_args(element) or (element,), takes_all)
