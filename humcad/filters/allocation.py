"""Settings of the garbage collector and the allocator that suit the work on a corpus."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

_OBJECTS_BETWEEN_COLLECTIONS = 1_000_000


@contextmanager
def rare_collections() -> Iterator[None]:
    """Scores are many small objects without cycles, so frequent collections find nothing."""
    _reuse_freed_memory()
    usual = gc.get_threshold()
    is_frequent = 0 < usual[0] < _OBJECTS_BETWEEN_COLLECTIONS
    if is_frequent:
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        if is_frequent:
            gc.set_threshold(*usual)


@cache
def _reuse_freed_memory() -> None:
    """Once it has freed a block this large, glibc keeps smaller ones, and arrays cost no fresh pages."""
    bytes(30 << 20)
