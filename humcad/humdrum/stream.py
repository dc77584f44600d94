"""Cutting a byte stream into pieces, without waiting for more input than a piece needs."""

import os
import re
import select
from collections.abc import Iterator
from typing import NamedTuple

from humcad.humdrum import limits

# Batches start small, so that the next command in a pipe soon has work.
FIRST_BATCH_BYTES = 1 << 15
BATCH_BYTES = 1 << 18
# How long reference records after `*-` may keep a finished piece waiting.
PATIENCE_SECONDS = 0.25

_OPENING = re.compile(rb"(?:\xef\xbb\xbf)? *\*\*[^\t\r\n]*+(?:\t+ *\*\*[^\t\r\n]*+)*+[\t ]*[\r\n]")
_LINE_END = re.compile(rb"[\r\n]")
_COMMENT = re.compile(rb"(?:\xef\xbb\xbf)?(?:!!|[\t \x1a]*[\r\n]|[\t \x1a]*$)")
_SEGMENT = re.compile(rb"(?:\xef\xbb\xbf)?!!!!SEGMENT")
_HEADING = re.compile(rb"\xef\xbb\xbf|!!!(?:COM|OTL|OPR|id)")
_ALL_ENDED = re.compile(rb"(?:\*-[\t ]*)+[\r\n]")


class Chunk(NamedTuple):
    """One piece's text and the line of its file on which it starts, from 1.

    A piece past the size limit comes as an `oversize` chunk, then `continued` ones.
    """

    text: str
    line: int
    oversize: bool = False
    continued: bool = False


class Cutter:
    """Collects bytes and hands out the pieces that are complete."""

    def __init__(self) -> None:
        # The leading newline lets the first line match like any other.
        self._buffer = bytearray(b"\n")
        self._scanned = 0
        self._opened = False
        self._oversize = False
        self._line = 1

    def feed(self, data: bytes) -> list[Chunk]:
        buffer = self._buffer
        buffer += data
        chunks = []
        while (stars := buffer.find(b"**", self._scanned)) > 0 and (end := _LINE_END.search(buffer, stars)):
            self._scanned = end.start()
            if _OPENING.match(buffer, start := self._line_start(stars + 1)):
                if self._opened:
                    chunks.append(self._take(self._boundary(start)))
                    self._oversize = False
                self._opened = True
        self._scanned = max(
            self._scanned, self._line_start(len(buffer)) - 1, len(buffer) - limits.LINE_LENGTH
        )
        if len(buffer) > limits.PIECE_BYTES or self._oversize:
            chunks.append(self._take(self._scanned + 1)._replace(oversize=True))
            self._oversize = True
        return chunks

    def piece_has_ended(self) -> bool:
        """Whether the bytes so far are a whole piece, to which only comments could be added."""
        starts = self._comments_before(len(self._buffer))
        last_record = self._line_start(starts[0] - 1)
        return (
            self._opened
            and self._buffer[-1] in b"\r\n"
            and _ALL_ENDED.match(self._buffer, last_record) is not None
            and not any(_SEGMENT.match(self._buffer, at) or _HEADING.match(self._buffer, at) for at in starts)
        )

    def flush(self) -> list[Chunk]:
        chunks = [self._take(len(self._buffer))] if len(self._buffer) > 1 else []
        self._opened = self._oversize = False
        return chunks

    def _take(self, stop: int) -> Chunk:
        text = self._buffer[1:stop].decode("utf-8", "surrogateescape")
        del self._buffer[: stop - 1]
        self._scanned = max(self._scanned - stop + 1, 0)
        chunk = Chunk(text, self._line, continued=self._oversize)
        self._line += text.count("\n") or text.count("\r")
        return chunk

    def _line_start(self, position: int) -> int:
        floor = max(position - limits.LINE_LENGTH, 0)
        newline = self._buffer.rfind(b"\n", floor, position)
        return max(newline, self._buffer.rfind(b"\r", max(newline, floor), position - 1), floor) + 1

    def _comments_before(self, position: int) -> list[int]:
        """Where each line starts in the run of global comments that ends here, then `position` itself."""
        starts = [position]
        while starts[-1] > 1:
            start = self._line_start(starts[-1] - 1)
            if not _COMMENT.match(self._buffer, start, starts[-1]):
                break
            starts.append(start)
        return starts[::-1]

    def _boundary(self, opening: int) -> int:
        """Comments between pieces go to the next one from its segment line, else from its heading."""
        starts = self._comments_before(opening)
        for mark in (_SEGMENT, _HEADING):
            for start in starts:
                if mark.match(self._buffer, start):
                    return start
        return opening


def cut(data: bytes) -> list[Chunk]:
    """The pieces of a whole stream."""
    cutter = Cutter()
    return cutter.feed(data) + cutter.flush()


def read_batches(descriptor: int) -> Iterator[list[Chunk]]:
    """The pieces of a file or pipe, as many at a time as have arrived."""
    cutter = Cutter()
    batch: list[Chunk] = []
    size, enough = 0, FIRST_BATCH_BYTES
    while data := os.read(descriptor, enough):
        batch += cutter.feed(data)
        size += len(data)
        idle = not select.select([descriptor], [], [], 0)[0]
        if batch and (idle or size >= enough):
            yield batch
            batch, size, enough = [], 0, min(2 * enough, BATCH_BYTES)
        if idle and cutter.piece_has_ended() and not select.select([descriptor], [], [], PATIENCE_SECONDS)[0]:
            yield cutter.flush()
    if batch := batch + cutter.flush():
        yield batch
