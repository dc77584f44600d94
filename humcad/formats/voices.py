"""A bar's voices as layers that **kern can hold: none overlaps itself, and each fills the bar."""

from humcad.formats.notation import NotatedChord
from humcad.formats.sheet import TimedToken
from humcad.formats.values import plain_values, recip
from humcad.humdrum.errors import InputError

MOST_LAYERS = 100


def layers(voices: list[list[NotatedChord]], length: int) -> list[list[NotatedChord]]:
    """The voices without their invisible rests. Notes that overlap in one voice go to a further layer."""
    found: list[list[NotatedChord]] = []
    for voice in voices:
        lanes: list[list[NotatedChord]] = []
        for chord in voice:
            if not chord.heads:
                chord.length = min(chord.length, length - chord.onset)
                if chord.hidden or chord.length <= 0:
                    continue
            for lane in lanes:
                if lane[-1].onset + lane[-1].length <= chord.onset:
                    lane.append(chord)
                    break
            else:
                lanes.append([chord])
                check_layers(len(found) + len(lanes))
        found += lanes
    return found or [[]]


def check_layers(count: int) -> None:
    if count > MOST_LAYERS:
        raise InputError(f"a staff has more than {MOST_LAYERS} voices at once")


def spaces(start: int, stop: int) -> list[TimedToken]:
    """Invisible rests."""
    found: list[TimedToken] = []
    for length in plain_values(start, stop):
        found.append((start, length, recip(length) + "ryy", None))
        start += length
    return found
