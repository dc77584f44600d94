"""The notes and settings of a MIDI file, in ticks."""

from bisect import bisect_left, bisect_right
from collections import defaultdict, deque
from dataclasses import dataclass, field
from typing import NamedTuple

from humcad.formats.midi import lyrics
from humcad.formats.midi.messages import META, read_messages, split_tracks
from humcad.formats.notation import Losses
from humcad.humdrum import limits
from humcad.humdrum.errors import InputError
from humcad.theory.keys import Key

MOST_CROTCHETS = 100_000
_DRUM_CHANNEL = 9
_NOTE_OFF, _NOTE_ON, _CONTROLLER, _PITCH_BEND = 0x8, 0x9, 0xB, 0xE
_TEXT, _NAME, _LYRIC, _TEMPO, _METER, _KEY = 0x01, 0x03, 0x05, 0x51, 0x58, 0x59
# All sound off, all notes off, and the changes of mode, which imply that.
_SILENCERS = (120, 123, 124, 125, 126, 127)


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
    verses: list[list[lyrics.TimedText]] = field(default_factory=list)


@dataclass
class Recording:
    """`meters` are (beats, unit), and `tempi` crotchets a minute."""

    resolution: int
    tracks: list[Track] = field(default_factory=list)
    meters: dict[int, tuple[int, int]] = field(default_factory=dict)
    keys: dict[int, Key] = field(default_factory=dict)
    tempi: dict[int, float] = field(default_factory=dict)
    references: dict[str, str] = field(default_factory=dict)


def read_recording(data: bytes, losses: Losses) -> Recording:
    kind, resolution, chunks = split_tracks(data)
    whole = Recording(resolution)
    title = ""
    sung: list[tuple[list[Track], list[lyrics.TimedText]]] = []
    karaoke: list[tuple[list[Track], list[lyrics.TimedText]]] = []
    for number, chunk in enumerate(chunks):
        notes, texts = _read_track(chunk, whole, losses)
        name = "".join(text for _, text in lyrics.decoded(texts[_NAME][:1]))
        if number == 0 and (not notes or kind == 0):
            title, name = name, ""
        tracks = [
            Track(name, channel == _DRUM_CHANNEL, sorted(own)) for channel, own in sorted(notes.items())
        ]
        whole.tracks += tracks
        if len(whole.tracks) > limits.SPINES:
            raise InputError(f"the MIDI file has more than {limits.SPINES:,} parts")
        sung.append((tracks, lyrics.untagged(lyrics.decoded(texts[_LYRIC]), whole.references)))
        karaoke.append((tracks, lyrics.karaoke_words(lyrics.decoded(texts[_TEXT]), whole.references)))
    if title != "Soft Karaoke":
        whole.references.setdefault("OTL", title)
    # Some files have their words both ways.
    worded = max(sung, karaoke, key=lambda found: sum(len(words) for _, words in found))
    for number, (tracks, words) in enumerate([pair for pair in worded if pair[1]]):
        # The same words again are another singer's; other words may be the same singer's next verse.
        verses = lyrics.verses(words)
        free = [one for one in tracks or whole.tracks if not one.drums and verses[0] not in one.verses]
        if free and (tracks or number < 16):
            max(free, key=lambda track: _likeness(words, track, resolution)).verses += verses
        else:
            losses["syllable with no note"] += len(words)
    return whole


def _likeness(words: list[lyrics.TimedText], track: Track, resolution: int) -> tuple[float, float]:
    """How many syllables and notes come within a semiquaver of each other; then how high the track is."""
    times = {time for time, _ in words}
    starts = [note.start for note in track.notes]
    slack = resolution / 4
    shared = sum(bisect_left(starts, time - slack) < bisect_right(starts, time + slack) for time in times)
    height = sum(note.midi for note in track.notes) / len(track.notes)
    return shared / (len(times) + len(starts)), height


def _read_track(
    chunk: bytes, whole: Recording, losses: Losses
) -> tuple[dict[int, list[Played]], dict[int, list[tuple[int, bytes]]]]:
    """The notes by channel, and the texts by type."""
    held: dict[int, dict[int, deque[int]]] = defaultdict(lambda: defaultdict(deque))
    notes: dict[int, list[Played]] = defaultdict(list)
    texts: dict[int, list[tuple[int, bytes]]] = defaultdict(list)
    now = 0
    for now, status, data in read_messages(chunk):
        kind, channel = divmod(status, 16)
        if kind in (_NOTE_ON, _NOTE_OFF):
            midi = min(data[0], 127)
            starts = held[channel][midi]
            if kind == _NOTE_ON and data[1]:
                starts.append(now)
            elif starts:
                notes[channel].append(Played(starts.popleft(), now, midi))
        elif kind == _CONTROLLER and data[0] in _SILENCERS:
            for midi, starts in held[channel].items():
                while starts and starts[0] < now:
                    notes[channel].append(Played(starts.popleft(), now, midi))
        elif kind == _PITCH_BEND:
            losses["pitch bend"] += data != b"\0\x40"
        elif status == META and data[0] in (_TEXT, _NAME, _LYRIC):
            texts[data[0]].append((now, data[1:]))
        elif status == META:
            _read_setting(now, data[0], data[1:], whole)
    for channel, own in held.items():
        for midi, starts in own.items():
            for start in starts:
                notes[channel].append(Played(start, min(now, start + whole.resolution), midi))
    if any(note.stop > MOST_CROTCHETS * whole.resolution for own in notes.values() for note in own):
        raise InputError(f"the piece lasts more than {MOST_CROTCHETS:,} crotchets")
    return notes, texts


def _read_setting(now: int, kind: int, data: bytes, whole: Recording) -> None:
    if kind == _METER and len(data) > 1 and data[0] and data[1] <= 6:
        whole.meters[now] = (data[0], 1 << data[1])
    elif kind == _KEY and len(data) == 2 and abs(sharps := int.from_bytes(data[:1], signed=True)) <= 7:
        whole.keys.setdefault(now, Key(sharps + 3, "minor") if data[1] == 1 else Key(sharps, "major"))
    elif kind == _TEMPO and (microseconds := int.from_bytes(data[:3])):
        whole.tempi[now] = 60e6 / microseconds
