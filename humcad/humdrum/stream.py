"""Cutting a byte stream into pieces, without waiting for more input than a piece needs."""

import os
import re
import select
from codecs import BOM_UTF8
from collections.abc import Iterator
from typing import NamedTuple

from humcad.humdrum import limits
from humcad.humdrum.headings import Keys, doubtful_keys, keys_of, line_of_key, trailer_length

# Batches start small, so that the next command in a pipe soon has work.
FIRST_BATCH_BYTES = 1 << 15
BATCH_BYTES = 1 << 18
# How long reference records after `*-` may keep a finished piece waiting.
PATIENCE_SECONDS = 0.25
_MOST_COMMENTS = 10_000  # between two pieces; earlier ones stay with the first
_MOST_STRAYS = 20  # lines among them that are not comments; more are a file of another kind
_MOST_HELD_BYTES = 1 << 23  # of pieces that wait to learn whether their titles precede or follow them

_BOM = rb"(?:\xef\xbb\xbf)?"
# Possessive groups are atomic too, or early releases of Python 3.11 keep what a failed last try matched.
_OPENING = re.compile(_BOM + rb" *\*\*[^\t\r\n]*+(?>\t+ *\*\*[^\t\r\n]*+)*+[\t ]*[\r\n]")
_LINE_END = re.compile(rb"[\r\n]")
_USUAL_GAP = re.compile(rb"\n(?:\*-.*+\n)?((?>!!.*+\n)*+)")
_SEGMENT = re.compile(rb"!!!!SEGMENT")
_TRAILER = re.compile(rb"\n\*-(?>[\t ]+\*-)*+[\t ]*[\r\n](?>[\s\x1a]|!!(?!!!SEGMENT)[^\r\n]*+)*+")
# A lone piece does without these, so they are not compiled at every start.
_COMMENT = _BOM + rb"(?:!!|[\t \x1a]*[\r\n]|[\t \x1a]*$)"
_ALL_ENDED = rb"(?:\*-[\t ]*)+[\r\n]"
_NEW_FILE = rb"\xef(?<=[\r\n]\xef)\xbb\xbf"
# `cat` runs a file's first line on from the last one of a file that lacks its last newline.
_GLUED_COMMENT = rb"!!(?:(?<=\*-!!)|(?<=[^!\s]!!)![A-Za-z][\w@-]*:)"
_MUSIC = rb"\s*(?:[=.0-9{(\[]|\*[^*]|![^!])"
_STRAY = rb"(?!\*[*-]|" + _BOM + rb"<)[^\0]{1,1000}"
_ENDING = rb"(?:\*-[\t ]*)+(?:[\r\n]|!!|\xef)"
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
        self._heading: Keys | bytearray = ()  # its text, until its keys are needed
        self._held: list[Chunk] = []
        self._held_bytes = 0
        self._doubtful: frozenset[bytes] = frozenset()
        self._trailing: frozenset[bytes] = frozenset()
        self._trailing_until = 0  # the line after the last piece that is known to end with those records

    def feed(self, data: bytes) -> list[Chunk]:
        buffer = self._buffer
        buffer += data
        chunks: list[Chunk] = []
        while (stars := buffer.find(b"**", self._scanned)) > 0 and (end := _LINE_END.search(buffer, stars)):
            start = self._line_start(stars + 1)
            boundary = trailing = 0
            gap: Keys = ()
            if _OPENING.match(buffer, start):
                boundary, gap, trailing = self._boundary(start)
                if self._held and self._cut_again(gap, least=2):
                    continue
            elif glued := self._opened and re.compile(_GLUED_OPENING).search(buffer, start, end.end()):
                if len(buffer) < end.end() + 3:
                    return chunks  # until the next line shows whether a piece began
                goes_on = self._has_ended(start) and self._music_follows(end.end())
                boundary = glued.start() if goes_on or not re.compile(_COMMENT).match(buffer, start) else 0
            self._scanned = end.start()
            if boundary:
                heading = gap[trailing:] if gap else buffer[boundary:start]
                chunks += self._hold_if_doubtful(self._finish(boundary), gap)
                self._opened, self._heading = True, heading
        self._scanned = max(
            self._scanned, self._line_start(len(buffer)) - 1, len(buffer) - limits.LINE_LENGTH
        )
        if len(buffer) > limits.PIECE_BYTES or self._oversize:
            chunks += [*self._release(), self._take(self._scanned + 1)._replace(oversize=True)]
            self._oversize = True
        return chunks

    def piece_has_ended(self) -> bool:
        """Whether the bytes so far are a whole piece, to which only comments could be added."""
        size = len(self._buffer)
        if not self._opened or self._buffer[-1] not in b"\r\n" or not self._has_ended(size):
            return False
        return self._boundary(size)[0] == size

    def flush(self) -> list[Chunk]:
        chunks = []
        if self._held:
            trailer = self._comments_before(len(self._buffer))[0]
            if self._cut_again(keys_of(self._buffer[trailer:]), least=1):
                chunks = self.feed(b"")
        return chunks + self._release() + self._finish(len(self._buffer))

    def _hold_if_doubtful(self, chunks: list[Chunk], gap: Keys) -> list[Chunk]:
        """Pieces with a title in every gap, the first of them untitled, wait for the gap that tells whose."""
        self._doubtful = self._doubtful.intersection(gap)
        ready = [] if self._doubtful and self._held_bytes < _MOST_HELD_BYTES else self._release()
        if not self._held and self._line > self._trailing_until:
            self._trailing = frozenset()
            self._doubtful = doubtful_keys(self._heading_keys(), gap) if gap else frozenset()
        if not self._doubtful:
            return ready + chunks
        self._held += chunks
        self._held_bytes += sum(len(chunk.text) for chunk in chunks)
        return ready

    def _heading_keys(self) -> Keys:
        return self._heading if isinstance(self._heading, tuple) else keys_of(self._heading)

    def _release(self) -> list[Chunk]:
        held, self._held, self._held_bytes, self._doubtful = self._held, [], 0, frozenset()
        return held

    def _cut_again(self, gap: Keys, least: int) -> bool:
        """A title too many shows that each held piece ends with its own, so they go back to be cut anew."""
        trailing = frozenset(key for key in self._doubtful if gap.count(key) >= least)
        if trailing:
            held = self._release()
            self._trailing, self._trailing_until, self._line = trailing, self._line, held[0].line
            self._buffer[1:1] = "".join(chunk.text for chunk in held).encode("utf-8", "surrogateescape")
            self._scanned, self._opened = 0, False
        return bool(trailing)

    def _finish(self, stop: int) -> list[Chunk]:
        """The piece that stands before `stop`, then any foreign text that follows it."""
        chunks = []
        ending = self._buffer.find(b"\n*-", 0, stop) if self._opened else -1
        trailer = _TRAILER.search(self._buffer, ending, stop) if ending > 0 else None
        end = trailer.end() if trailer else stop
        if end < stop and self._is_foreign(end, stop):
            chunks.append(self._take(end))
            stop -= end - 1
        if stop > 1:
            chunks.append(self._take(stop))
        self._opened = self._oversize = False
        return chunks

    def _is_foreign(self, start: int, stop: int) -> bool:
        """Whether text after a piece is a file of its own, and not stray lines or more music."""
        if _SEGMENT.match(self._buffer, start):
            return True
        return not (self._has_ended(stop) or self._music_follows(start))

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
        """Where the comments and stray lines that end here start, and where the line before them starts."""
        floor = max(position - limits.LINE_LENGTH, 0)
        ending = max(self._buffer.rfind(b"\n*-", floor, position), 0)
        usual = _USUAL_GAP.fullmatch(self._buffer, ending, position)
        if usual and self._buffer.find(b"\r", ending, position) < 0:
            return usual.start(1), ending + 1
        first = run = self._comment_run(position)
        for _ in range(_MOST_STRAYS):
            start, before = run
            if _SEGMENT.search(self._buffer, start, position):
                return run
            if start <= 1 or re.compile(_ENDING).match(self._buffer, before):
                return run if start > 1 or not self._opened else first
            if not re.compile(_STRAY).fullmatch(self._buffer, before, start):
                break
            run = self._comment_run(before)
        return first

    def _comment_run(self, position: int) -> tuple[int, int]:
        start = position
        for _ in range(_MOST_COMMENTS):
            if position <= 1:
                return 1, 1
            start = self._line_start(position - 1)
            if not re.compile(_COMMENT).match(self._buffer, start, position):
                break
            position = start
        return position, start

    def _has_ended(self, position: int) -> bool:
        """Whether the last record before this place ends all spines."""
        return re.compile(_ALL_ENDED).match(self._buffer, self._comments_before(position)[1]) is not None

    def _music_follows(self, position: int) -> bool:
        return re.compile(_MUSIC).match(self._buffer, position) is not None

    def _boundary(self, opening: int) -> tuple[int, Keys, int]:
        """Where the piece that opens here starts.

        If no mark shows that place, also the comments round it, and how many of them close the piece before.
        """
        buffer = self._buffer
        comments, last_record = self._comments_before(opening)
        if not self._opened:
            return comments, (), 0
        between = buffer, last_record, opening
        mark = _SEGMENT.search(*between) or re.compile(_GLUED_COMMENT).search(*between)
        if mark := mark or re.compile(_NEW_FILE).search(*between):
            return mark.start() - 3 * buffer.endswith(BOM_UTF8, 0, mark.start()), (), 0
        text = buffer[comments:opening]
        gap = keys_of(text)
        length = trailer_length(self._heading_keys(), gap, self._trailing)
        return comments + line_of_key(text, length), gap, length


def cut(data: bytes) -> list[Chunk]:
    """The pieces of a whole stream."""
    cutter = Cutter()
    return cutter.feed(data) + cutter.flush()


def read_batches(descriptor: int, may_wait: bool = True, most: int = BATCH_BYTES) -> Iterator[list[Chunk]]:
    """The pieces of a file or pipe, as many at a time as have arrived. Only a pipe `may_wait` for more."""
    cutter = Cutter()
    batch: list[Chunk] = []
    size, enough = 0, FIRST_BATCH_BYTES
    while data := os.read(descriptor, enough):
        batch += cutter.feed(data)
        size += len(data)
        idle = may_wait and not select.select([descriptor], [], [], 0)[0]
        if batch and (idle or size >= enough):
            yield batch
            batch, size, enough = [], 0, min(2 * enough, most)
        if idle and not select.select([descriptor], [], [], PATIENCE_SECONDS)[0] and cutter.piece_has_ended():
            yield cutter.flush()
    if batch := batch + cutter.flush():
        yield batch
