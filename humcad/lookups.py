"""Quick look-ups: in what is worked out once for each distinct token, line or word, and in columns."""

from collections.abc import Callable, Sequence
from operator import itemgetter
from typing import TYPE_CHECKING, TypeVar

Question = TypeVar("Question")
Answer = TypeVar("Answer")

# `new_tuple(Bar, fields)` takes a third of the time of `Bar(*fields)`, which counts for each note or word.
new_tuple = tuple.__new__

if TYPE_CHECKING:
    from functools import cached_property as cached_property
else:

    class cached_property:
        """As in `functools`, without the lock that makes it three times as slow in Python 3.11."""

        def __init__(self, function):
            self.function, self.__doc__ = function, function.__doc__

        def __get__(self, owner, _=None):
            if owner is None:
                return self
            value = self.function(owner)
            setattr(owner, self.function.__name__, value)
            return value


class Memo(dict[Question, Answer]):
    """A function's results, by subscript: twice as quick as `lru_cache`. It starts afresh when it is full.

    >>> lengths = Memo(len)
    >>> lengths["4cc#"], list(lengths)
    (4, ['4cc#'])
    """

    def __init__(self, function: Callable[[Question], Answer], most: int = 1024) -> None:
        self._function = function
        self._most = most

    def __missing__(self, key: Question) -> Answer:
        if len(self) >= self._most:
            self.clear()
        self[key] = answer = self._function(key)
        return answer


def picker(indices: Sequence[int]) -> Callable[[Sequence[Answer]], list[Answer]]:
    """What takes these entries from any column.

    >>> picker([2, 0])([5, 6, 7]), picker([1])([5, 6, 7])
    ([7, 5], [6])
    """
    if len(indices) < 2:  # `itemgetter` gives a tuple only for several
        return lambda column: [column[n] for n in indices]
    entries = itemgetter(*indices)
    return lambda column: list(entries(column))
