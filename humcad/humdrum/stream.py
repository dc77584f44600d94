"""Cutting a byte stream into pieces, without waiting for more input than a piece needs."""

import os
import re
import select
from codecs import BOM_UTF8
from collections.abc import Iterator
from typing import NamedTuple

from humcad.humdrum import limits

# Batches start small, so that the next command in a pipe soon has work.
FIRST_BATCH_BYTES = 1 << 15
BATCH_BYTES = 1 << 18
# How long reference records after `*-` may keep a finished piece waiting.
PATIENCE_SECONDS = 0.25
_MOST_COMMENTS = 10_000  # between two pieces; earlier ones stay with the first

_BOM = rb"(?:\xef\xbb\xbf)?"
_OPENING = re.compile(_BOM + rb" *\*\*[^\t\r\n]*+(?:\t+ *\*\*[^\t\r\n]*+)*+[\t ]*[\r\n]")
_LINE_END = re.compile(rb"[\r\n]")
_COMMENT = re.compile(_BOM + rb"(?:!!|[\t \x1a]*[\r\n]|[\t \x1a]*$)")
_USUAL_GAP = re.compile(rb"\n(?:\*-.*+\n)?((?:!!.*+\n)*+)")
_SEGMENT = re.compile(rb"!!!!SEGMENT")
_HEADING = re.compile(rb"[\r\n](?:\xef\xbb\xbf|!!!(?:COM|OTL|OPR|id))")
_FIRST_KEY = re.compile(rb"\n!![^:\r\n]*.")
_ALL_ENDED = re.compile(rb"(?:\*-[\t ]*)+[\r\n]")
_TRAILER = re.compile(rb"\n\*-(?:[\t ]+\*-)*+[\t ]*[\r\n](?:[\s\x1a]|!!(?!!!SEGMENT)[^\r\n]*+)*+")
# `cat` runs a file's first line on from the last one of a file that lacks its last newline.
_GLUED_COMMENT = re.compile(rb"!!(?:(?<=\*-!!)|(?<=[^!\s]!!)![A-Za-z][\w@-]*:)")
# These are seldom needed, and so not compiled at every start.
_MUSIC = rb"\s*(?:[=.0-9{(\[]|\*[^*]|![^!])"
_GLUED_OPENING = rb"(?<![\s*])" + _BOM + rb"(?:\*\*[\w-]+\t+)*\*\*kern(?:\t+\*\*[\w-]+)*[\t ]*[\r\n]"


class Chunk(NamedTuple):
    """One piece's text and the line of its file on which it starts, from 1.

    A piece past the size limit comes as an `oversize` chunk, then `continued` ones.
    """

    text: str
    line: int
    oversize: bool = False
    continued: bool = False


class Cutter:
    """Collects bytes and hands out the pieces that are complete.

    Text that is not Humdrum is handed out on its own, so that it costs its neighbours nothing.
    """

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
        chunks: list[Chunk] = []
        while (stars := buffer.find(b"**", self._scanned)) > 0 and (end := _LINE_END.search(buffer, stars)):
            start = self._line_start(stars + 1)
            boundary = 0
            if _OPENING.match(buffer, start):
                boundary = self._boundary(start)
            elif glued := self._opened and re.compile(_GLUED_OPENING).search(buffer, start, end.end()):
                if len(buffer) < end.end() + 3:
                    return chunks  # until the next line shows whether a piece began
                goes_on = self._has_ended(start) and self._music_follows(end.end())
                boundary = glued.start() if goes_on or not _COMMENT.match(buffer, start) else 0
            self._scanned = end.start()
            if boundary:
                chunks += self._finish(boundary)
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
        size = len(self._buffer)
        if not self._opened or self._buffer[-1] not in b"\r\n" or not self._has_ended(size):
            return False
        return self._boundary(size) == size

    def flush(self) -> list[Chunk]:
        return self._finish(len(self._buffer))

    def _finish(self, stop: int) -> list[Chunk]:
        """The piece that stands before `stop`, then any foreign text that follows it."""
        chunks = []
        ending = self._buffer.find(b"\n*-", 0, stop) if self._opened else -1
        trailer = _TRAILER.search(self._buffer, ending, stop) if ending > 0 else None
        if trailer and trailer.end() < stop and not self._music_follows(trailer.end()):
            chunks.append(self._take(trailer.end()))
            stop -= trailer.end() - 1
        if stop > 1:
            chunks.append(self._take(stop))
        self._opened = self._oversize = False
        return chunks

    def _take(self, stop: int) -> Chunk:
        text = self._buffer[1:stop].decode("utf-8", "surrogateescape")
        del self._buffer[: stop - 1]
        self._buffer[0] = ord("\n")
        self._scanned = max(self._scanned - stop + 1, 0)
        chunk = Chunk(text, self._line, continued=self._oversize)
        self._line += text.count("\n") or text.count("\r")
        return chunk

    def _line_start(self, position: int) -> int:
        floor = max(position - limits.LINE_LENGTH, 0)
        newline = self._buffer.rfind(b"\n", floor, position)
        return max(newline, self._buffer.rfind(b"\r", max(newline, floor), position - 1), floor) + 1

    def _comments_before(self, position: int) -> tuple[int, int]:
        """Where the run of global comments that ends here starts, and where the line before it starts."""
        floor = max(position - limits.LINE_LENGTH, 0)
        ending = max(self._buffer.rfind(b"\n*-", floor, position), 0)
        usual = _USUAL_GAP.fullmatch(self._buffer, ending, position)
        if usual and self._buffer.find(b"\r", ending, position) < 0:
            return usual.start(1), ending + 1
        start = position
        for _ in range(_MOST_COMMENTS):
            if position <= 1:
                return 1, 1
            start = self._line_start(position - 1)
            if not _COMMENT.match(self._buffer, start, position):
                break
            position = start
        return position, start

    def _has_ended(self, position: int) -> bool:
        """Whether the last record before this place ends all spines."""
        return _ALL_ENDED.match(self._buffer, self._comments_before(position)[1]) is not None

    def _music_follows(self, position: int) -> bool:
        return re.compile(_MUSIC).match(self._buffer, position) is not None

    def _boundary(self, opening: int) -> int:
        """Comments between pieces go to the next one from its segment line, else from its heading.

        The files of a collection begin alike, so a heading also starts with the record that this piece does.
        """
        buffer = self._buffer
        comments, last_record = self._comments_before(opening)
        if not self._opened:
            return comments
        between = buffer, last_record, opening
        if mark := _SEGMENT.search(*between) or _GLUED_COMMENT.search(*between):
            return mark.start() - 3 * buffer.endswith(BOM_UTF8, 0, mark.start())
        heading = _HEADING.search(buffer, comments - 1, opening)
        start = heading.start() + 1 if heading else opening
        key = _FIRST_KEY.match(buffer)
        return (key and buffer.rfind(key[0], comments - 1, start) + 1) or start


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
