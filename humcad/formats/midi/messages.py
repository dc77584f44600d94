"""The bytes of a standard MIDI file as timed messages.

Read by hand, since mido drops the time of a meta event that it does not know, and refuses unknown chunks.
"""

from collections.abc import Iterator

from humcad.humdrum.errors import InputError

MOST_BYTES = 16 << 20
META = 0xFF
_SYSTEM_EXCLUSIVE = (0xF0, 0xF7)
_DATA_BYTES = {0xC: 1, 0xD: 1, 0xF1: 1, 0xF2: 2, 0xF3: 1}
_END_OF_TRACK = 0x2F

# A tick, a status byte and the data. A meta event's data starts with its type.
TimedMessage = tuple[int, int, bytes]


def split_tracks(data: bytes) -> tuple[int, int, list[bytes]]:
    """The file's type, its ticks in a crotchet, and its tracks."""
    if len(data) > MOST_BYTES:
        raise InputError(f"the MIDI file is larger than {MOST_BYTES >> 20} MB")
    kind, count, resolution = (int.from_bytes(data[place : place + 2]) for place in (8, 10, 12))
    place = 8 + int.from_bytes(data[4:8])
    if place < 14 or len(data) < 14 or not resolution:
        raise InputError("the MIDI file is damaged: its header is not whole")
    if resolution & 0x8000:
        raise InputError("the MIDI file counts time in frames, not beats")
    tracks: list[bytes] = []
    while len(tracks) < count or data.startswith(b"MTrk", place):
        end = place + 8 + int.from_bytes(data[place + 4 : place + 8])
        if end > len(data):
            raise InputError("the MIDI file is cut short")
        if data.startswith(b"MTrk", place):
            tracks.append(data[place + 8 : end])
        place = end
    if kind == 2 and len(tracks) > 1:
        raise InputError("the MIDI file is of type 2, whose tracks do not play together")
    return kind, resolution, tracks


def read_messages(track: bytes) -> Iterator[TimedMessage]:
    place = now = running = 0
    try:
        while place < len(track):
            delta, place = _quantity(track, place)
            now += delta
            status = track[place] if track[place] & 0x80 else running
            place += track[place] >> 7
            if not status:
                raise InputError("the MIDI file is damaged: a message has no status")
            kind = b""
            if status == META or status in _SYSTEM_EXCLUSIVE:
                kind = track[place : place + (status == META)]
                size, place = _quantity(track, place + len(kind))
            elif status < 0xF0:
                running, size = status, _DATA_BYTES.get(status >> 4, 2)
            else:
                size = _DATA_BYTES.get(status, 0)
            if place + size > len(track):
                raise IndexError
            yield now, status, kind + track[place : place + size]
            if kind and kind[0] == _END_OF_TRACK:
                return
            place += size
    except IndexError:
        raise InputError("the MIDI file is cut short") from None


def _quantity(track: bytes, place: int) -> tuple[int, int]:
    """A number of variable length, and the place after it."""
    value = 0
    for at in range(place, place + 4):
        value = value << 7 | track[at] & 0x7F
        if track[at] < 0x80:
            return value, at + 1
    raise InputError("the MIDI file is damaged: a number is too long")
