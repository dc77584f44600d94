import gc
import weakref

from humcad.filters import allocation


class Cycle:
    def __init__(self):
        self.itself = self


def test_a_loop_of_large_jobs_still_collects_the_callers_garbage(monkeypatch):
    monkeypatch.setattr(allocation, "_OBJECTS_BETWEEN_COLLECTIONS", 20_000)
    monkeypatch.setattr(allocation, "_MANY_OBJECTS", 1_000)
    thresholds, frozen = gc.get_threshold(), gc.get_freeze_count()
    garbage, results = weakref.ref(Cycle()), []
    for _ in range(6):
        with allocation.rare_collections():
            results.append([[] for _ in range(5_000)])
    assert garbage() is None
    assert (gc.get_threshold(), gc.get_freeze_count()) == (thresholds, frozen)
