"""A filter's options as the keywords of a method, for Python, its help and the type checker."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar, cast

from humcad.filters.base import AnyOptions, Result
from humcad.filters.options import Options

Keywords = ParamSpec("Keywords")
Owner = TypeVar("Owner")


def keywords(
    kind: Callable[Keywords, AnyOptions],
) -> Callable[[Callable[[Owner, AnyOptions], Result]], Callable[Concatenate[Owner, Keywords], Result]]:
    """Make `method(self, options)` take the arguments of the options' class."""

    def decorate(method: Callable[[Owner, AnyOptions], Result]) -> Any:
        @wraps(method)
        def call(self: Owner, /, *operands: Keywords.args, **values: Keywords.kwargs) -> Result:
            return method(self, kind(*operands, **values))

        vars(call)["__signature__"] = _signature(cast(type[Options], kind))
        return call

    return decorate


def _signature(kind: type[Options]) -> inspect.Signature:
    Parameter = inspect.Parameter
    parameters = [Parameter("self", Parameter.POSITIONAL_ONLY)]
    for name, declared in kind.declared.items():
        how = Parameter.POSITIONAL_OR_KEYWORD if declared.is_operand else Parameter.KEYWORD_ONLY
        parameters.append(Parameter(name, how, default=declared.default))
    return inspect.Signature(sorted(parameters, key=lambda parameter: parameter.kind))
