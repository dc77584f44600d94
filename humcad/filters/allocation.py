"""Settings of the garbage collector and the allocator that suit the work on a corpus."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

_OBJECTS_BETWEEN_COLLECTIONS = 1_000_000
_MANY_OBJECTS = 50_000

_uncollected = 0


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
            _put_off_collection()
            gc.set_threshold(*usual)


def _put_off_collection() -> None:
    """What a large job leaves counts as old at once, or the next allocation would set off a search of it."""
    global _uncollected
    young = gc.get_count()[0]
    if young < _MANY_OBJECTS or gc.get_freeze_count():
        return
    _uncollected += young
    if _uncollected < _OBJECTS_BETWEEN_COLLECTIONS:
        gc.freeze()
        gc.unfreeze()
    else:
        # Freezing restarts the collector's own count, so in a loop of such jobs it would never run.
        _uncollected = 0
        gc.collect()


@cache
def _reuse_freed_memory() -> None:
    """Once it has freed a block this large, glibc keeps smaller ones, and arrays cost no fresh pages."""
    bytes(30 << 20)
