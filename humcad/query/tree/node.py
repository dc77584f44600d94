"""What all nodes of the tree are: small, immutable records with named, typed fields."""

from operator import itemgetter
from typing import Any, ClassVar, Self, dataclass_transform


@dataclass_transform(frozen_default=True)
class Record(tuple[Any, ...]):
    """A named tuple that can have base classes, and that equals only its own kind.

    Base classes let the nodes hold each other with their types: recursive unions of named tuples take mypy
    many minutes. Dataclasses would do too, but a shell loop would wait for eighty of them to be compiled.
    """

    __slots__ = ()
    _fields: ClassVar[tuple[str, ...]] = ()
    _defaults: ClassVar[dict[str, Any]] = {}

    def __init_subclass__(cls) -> None:
        own = cls.__annotations__
        cls._defaults = cls._defaults | {name: vars(cls)[name] for name in own if name in vars(cls)}
        cls._fields += tuple(own)
        for at, name in enumerate(cls._fields):
            setattr(cls, name, property(itemgetter(at)))
        cls.__match_args__ = cls._fields  # type: ignore[attr-defined, misc]

    def __new__(cls, *values: Any, **named: Any) -> Self:
        rest = [
            named.pop(name) if name in named else cls._defaults[name] for name in cls._fields[len(values) :]
        ]
        if named or len(values) > len(cls._fields):
            raise TypeError(f"{cls.__name__} has the fields {cls._fields}")
        return tuple.__new__(cls, (*values, *rest))

    def _replace(self, **changes: Any) -> Self:
        return type(self)(**(dict(zip(self._fields, self, strict=True)) | changes))

    def __eq__(self, other: object) -> bool:
        return type(self) is type(other) and tuple.__eq__(self, other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return tuple.__hash__(self)

    def __bool__(self) -> bool:
        return True

    def __getnewargs__(self) -> tuple[Any, ...]:
        return tuple(self)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(map(repr, self))})"


class Pattern(Record):
    """It stands for passages."""


class Condition(Record):
    """It narrows a pattern."""


Conditions = tuple[Condition, ...]
