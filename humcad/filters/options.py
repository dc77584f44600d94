"""Typed options, declared once for the command line, the Python API and the type checker.

    class TrigramOptions(SpineOptions):
        pitch: bool = flag("count a repeated pitch once")
        k: int | None = PART

`TrigramOptions(k=2)` and `TrigramOptions(k="2")` are the same: a value is read from its text, so that both
fronts accept and refuse alike. This is no dataclass, as importing `dataclasses` would slow every start.
"""

import os
from collections.abc import Callable
from typing import Any, ClassVar, NamedTuple, dataclass_transform

from humcad.filters.errors import UsageError


class Option(NamedTuple):
    """`read` turns text into the value, or raises ValueError with the cause; a flag has none.

    `short` is a spelling such as `-c`. An option that `repeats` adds to its list each time that it is given,
    and one that `edits` changes only the Humdrum output, so that it does not go with a table.
    """

    help: str
    read: Callable[[str], object] | None = None
    metavar: str | None = None
    default: object = None
    short: str | None = None
    repeats: bool = False
    edits: bool = False
    is_operand: bool = False


def option(
    read: Callable[[str], object],
    metavar: str,
    help: str,
    *,
    default: object = None,
    short: str | None = None,
    repeats: bool = False,
    edits: bool = False,
) -> Any:
    return Option(help, read, metavar, default, short, repeats, edits)


def flag(help: str, *, short: str | None = None, edits: bool = False) -> Any:
    return Option(help, default=False, short=short, edits=edits)


def operand(help: str = "", *, default: object = None, kw_only: bool) -> Any:
    """A value that may be given by position, taken as it is. The type checker needs `kw_only=False`."""
    return Option(help, default=default, is_operand=True)


def spelling(name: str) -> str:
    """An option as it is typed.

    >>> spelling("k"), spelling("six_fours")
    ('-k', '--six-fours')
    """
    return "-" + name if len(name) == 1 else "--" + name.replace("_", "-")


@dataclass_transform(kw_only_default=True, field_specifiers=(operand,))
class Options:
    """A name that is not declared is a TypeError, and a bad value a UsageError. None means the default."""

    declared: ClassVar[dict[str, Option]] = {}

    def __init_subclass__(cls) -> None:
        cls.declared = {name: each for name, each in vars(cls).items() if isinstance(each, Option)}
        for base in cls.__bases__:
            inherited = getattr(base, "declared", {})
            cls.declared |= {name: each for name, each in inherited.items() if name not in cls.declared}

    def __init__(self, *operands: object, **values: object) -> None:
        places = [name for name, each in self.declared.items() if each.is_operand and name not in values]
        if len(operands) > len(places):
            raise TypeError(f"options are given by keyword, and {operands[len(places)]!r} has none")
        values.update(zip(places, operands, strict=False))
        for name in values.keys() - self.declared.keys():
            raise TypeError(f"unexpected keyword argument {name!r}; choose from {', '.join(self.declared)}")
        self._given = set()
        for name, declared in self.declared.items():
            value = values.get(name)
            try:
                setattr(self, name, declared.default if value is None else _read(declared, value))
            except ValueError as error:
                raise UsageError(f"{spelling(name)}: {error}") from None
            if value is not None and getattr(self, name) is not False:
                self._given.add(name)
        self.check()

    def check(self) -> None:
        """Override to raise UsageError for options that do not go together."""

    def given(self, *names: str) -> list[str]:
        """Those of these options that the user gave, as they are typed."""
        return [spelling(name) for name in names if name in self._given]

    def exclude(self, name: str, *others: str) -> None:
        """Refuse this option together with any of the others."""
        if self.given(name) and (clashing := self.given(*others)):
            raise UsageError(f"{spelling(name)} and {clashing[0]} do not go together")

    def editing(self) -> list[str]:
        """The names of the options that change only the Humdrum output."""
        return [name for name, each in self.declared.items() if each.edits]


def _read(declared: Option, value: object) -> object:
    if declared.is_operand:
        return value
    if declared.read is None:
        if value not in (True, False):
            raise ValueError(f"{value!r} is neither True nor False")
        return bool(value)
    if isinstance(value, list | tuple | set):
        return declared.read(",".join(map(str, value))) if value else declared.default
    return declared.read(os.fsdecode(value) if isinstance(value, os.PathLike) else str(value))
