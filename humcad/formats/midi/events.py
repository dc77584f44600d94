"""The notes and settings of a MIDI file, in ticks."""

import io
from collections import defaultdict, deque
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import ftfy
import mido

from humcad.formats.old.sheet import Losses
from humcad.humdrum.errors import InputError

MOST_BYTES = 16 << 20
MOST_CROTCHETS = 100_000
_DRUM_CHANNEL = 9


class Played(NamedTuple):
    start: int
    stop: int
    midi: int


@dataclass
class Track:
    """One channel of one track."""

    name: str
    drums: bool
    notes: list[Played]
    lyrics: list[tuple[int, str]] = field(default_factory=list)


@dataclass
class Performance:
    """`meters` are (beats, unit), `keys` are names such as `Bb` and `F#m`, and `tempi` crotchets a minute."""

    resolution: int
    tracks: list[Track] = field(default_factory=list)
    meters: dict[int, tuple[int, int]] = field(default_factory=dict)
    keys: dict[int, str] = field(default_factory=dict)
    tempi: dict[int, float] = field(default_factory=dict)
    title: str = ""


def read_performance(data: bytes, losses: Losses) -> Performance:
    if len(data) > MOST_BYTES:
        raise InputError(f"the MIDI file is larger than {MOST_BYTES >> 20} MB")
    try:
        file = mido.MidiFile(file=io.BytesIO(data), clip=True)
    except EOFError:
        raise InputError("the MIDI file is cut short") from None
    except (OSError, ValueError, LookupError, mido.KeySignatureError) as error:
        raise InputError(f"the MIDI file is damaged: {error}") from None
    if file.ticks_per_beat <= 0:
        raise InputError("the MIDI file counts time in frames, not beats")
    if file.type == 2 and len(file.tracks) > 1:
        raise InputError("the MIDI file is of type 2, whose tracks do not play together")
    performance = Performance(file.ticks_per_beat)
    words: list[tuple[int, str]] = []
    for number, messages in enumerate(file.tracks):
        tracks, lyrics = _read_track(messages, performance, losses)
        performance.tracks += tracks
        (tracks[0].lyrics if tracks else words).extend(lyrics)
        if number == 0 and (not tracks or file.type == 0):
            performance.title = _text(messages.name)
            for track in tracks:
                track.name = ""
    if words and performance.tracks:
        times = {time for time, _ in words}
        singer = max(performance.tracks, key=lambda track: _likeness(times, track))
        singer.lyrics = singer.lyrics or words
    return performance


def _likeness(times: set[int], track: Track) -> float:
    starts = {note.start for note in track.notes}
    return len(times & starts) / len(times | starts)


def _text(latin: str) -> str:
    return ftfy.guess_bytes(latin.encode("latin-1"))[0].replace("\0", "")


def _read_track(
    messages: Any, whole: Performance, losses: Losses
) -> tuple[list[Track], list[tuple[int, str]]]:
    held: dict[tuple[int, int], deque[int]] = defaultdict(deque)
    notes: dict[int, list[Played]] = defaultdict(list)
    lyrics = []
    now = 0
    for message in messages:
        now += message.time
        if message.type in ("note_on", "note_off"):
            starts = held[message.channel, message.note]
            if message.type == "note_on" and message.velocity:
                starts.append(now)
            elif starts:
                notes[message.channel].append(Played(starts.popleft(), now, message.note))
        elif message.type == "time_signature" and message.numerator and message.denominator <= 64:
            whole.meters[now] = (message.numerator, message.denominator)
        elif message.type == "key_signature":
            whole.keys.setdefault(now, message.key)
        elif message.type == "set_tempo" and message.tempo:
            whole.tempi[now] = mido.tempo2bpm(message.tempo)
        elif message.type == "lyrics":
            lyrics.append((now, _text(message.text)))
        elif message.type == "pitchwheel" and message.pitch:
            losses["pitch bend"] += 1
    for (channel, midi), starts in held.items():
        notes[channel] += [Played(start, min(now, start + whole.resolution), midi) for start in starts]
    if any(note.stop > MOST_CROTCHETS * whole.resolution for own in notes.values() for note in own):
        raise InputError(f"the piece lasts more than {MOST_CROTCHETS:,} crotchets")
    name = _text(messages.name)
    channels = sorted((channel, own) for channel, own in notes.items() if own)
    return [Track(name, channel == _DRUM_CHANNEL, sorted(own)) for channel, own in channels], lyrics
