"""A progress bar for long work: on a terminal only, and only once the work has proved long."""

import sys
import time
from collections.abc import Collection, Iterator
from itertools import islice
from typing import TypeVar

Item = TypeVar("Item")
QUIET_SECONDS = 1.0


def progress(items: Collection[Item], unit: str) -> Iterator[Item]:
    started = time.monotonic()
    on_terminal = sys.stderr.isatty()
    for done, item in enumerate(items):
        if on_terminal and time.monotonic() - started > QUIET_SECONDS:
            from tqdm import tqdm

            yield from tqdm(islice(items, done, None), initial=done, total=len(items), unit=unit, leave=False)
            return
        yield item
