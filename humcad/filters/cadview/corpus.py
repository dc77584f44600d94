"""The page of `cadview`: every stretch of the input in order, drawn by several verovios at once."""

import os
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from queue import LifoQueue
from typing import TYPE_CHECKING

from humcad.filters.cadview.drawing import Drawer, Drawing, has_only_comments
from humcad.filters.cadview.options import ViewOptions
from humcad.filters.errors import describe
from humcad.filters.sources import Entry, SourceReader
from humcad.humdrum.errors import InputError
from humcad.humdrum.piece import SEGMENT
from humcad.progress import progress
from humcad.rendering.engraver import Engraver
from humcad.rendering.page.document import Item, Page, widths_for
from humcad.rendering.page.rows import without_folders
from humcad.score.score import Score

if TYPE_CHECKING:
    from humcad.filters.cadview.families import FamilyColumns

# With more, this process could not keep up with marking their pictures.
_MOST_ENGRAVERS = 3


class Unreadable(Exception):
    """A piece that the reader has reported already."""


def corpus_page(pieces: Sequence[Entry], options: ViewOptions, reader: SourceReader) -> Iterator[str]:
    drawer = Drawer(options)
    page = Page(drawer.style, correctable=not options.read_only and not drawer.bars)
    families = _families(options) if len(pieces) > 1 or options.known else None
    yield page.opening()
    drawings = _drawings(pieces, drawer, widths_for(options.width))
    for entry, item, future in zip(progress(pieces, "piece"), _items(pieces), drawings, strict=True):
        drawing = None
        try:
            drawing = future.result()
            yield page.drawn(item, *drawing[1:]) if drawing else page.between(item)
        except Unreadable as error:
            yield page.undrawn(item, str(error))
        except Exception as error:
            reader.fail(entry, error)
            yield page.undrawn(item, describe(error), Score.from_text(item.text).title)
        if families:
            families.add(entry.name, drawing.whole if drawing else None)
    yield page.closing(families.columns() if families else {})


def _families(options: ViewOptions) -> "FamilyColumns":
    from humcad.filters.cadview.families import FamilyColumns  # scipy, which one piece does without

    return FamilyColumns(options.known)


def _items(pieces: Sequence[Entry]) -> Iterator[Item]:
    """Pieces from several files get segment lines, as in a filter's output."""
    several_files = len({entry.path for entry in pieces}) > 1
    for entry, name in zip(pieces, without_folders([entry.name for entry in pieces]), strict=True):
        is_named = several_files and not entry.chunk.continued
        heading = f"{SEGMENT} {' '.join(name.splitlines())}\n" if is_named and entry.segment_line else ""
        yield Item(name, entry.chunk.text, heading, starts_line=is_named)


def _drawings(pieces: Sequence[Entry], drawer: Drawer, widths: list[int]) -> Iterator[Future[Drawing | None]]:
    """Threads suffice, as each waits for a process. Only a few pieces are drawn ahead."""
    count = min(os.cpu_count() or 1, _MOST_ENGRAVERS)
    idle: LifoQueue[Engraver] = LifoQueue()

    def drawn(entry: Entry) -> Drawing | None:
        if entry.chunk.continued or has_only_comments(entry):
            return None
        score, engraver = _read(entry), idle.get()
        try:
            return drawer.draw(score, engraver, widths)
        finally:
            idle.put(engraver)

    with ExitStack() as stack:
        for _ in range(count):
            idle.put(stack.enter_context(Engraver()))
        pool = ThreadPoolExecutor(count)
        stack.callback(pool.shutdown, wait=False, cancel_futures=True)
        ahead: deque[Future[Drawing | None]] = deque()
        for entry in pieces:
            ahead.append(pool.submit(drawn, entry))
            if len(ahead) > 2 * count:
                yield ahead.popleft()
        yield from ahead


def _read(entry: Entry) -> Score:
    if entry.chunk.oversize:
        raise Unreadable("the piece is too large")
    try:
        score = Score.from_text(entry.chunk.text)
    except InputError as error:
        raise Unreadable(
            error.cause if error.line is None else f"line {error.line + 1}: {error.cause}"
        ) from None
    if not score.piece.blocks:
        raise Unreadable("it could not be converted to **kern")
    return score
