"""Whether a piece is a melody or music of several voices."""

import re
from collections import Counter

from humcad.score.score import Score
from humcad.score.singers import KEYBOARD, instrument_records

# In semitones. A tune that singers share stays within the first, and a fiddle tune within the second.
_SHARED_RANGE, _SOLO_RANGE = 31, 38
_LEAST_SHARE_OF_A_HAND = 0.1


def is_melody(score: Score) -> bool:
    """Whether one pitch sounds for most of the time, and not just because hands or players take turns."""
    if is_melody not in score.kept:
        score.kept[is_melody] = not _takes_turns(score) and (score.is_single_line or _mostly_one_pitch(score))
    return score.kept[is_melody]


def is_keyboard(score: Score, part: int) -> bool:
    return any(re.search(KEYBOARD, token) for token in instrument_records(score.records[part]))


def _takes_turns(score: Score) -> bool:
    """Both hands of a keyboard play, or the range is too wide for one tune."""
    if len(score.parts) == 1 and score.is_single_line and not is_keyboard(score, 0):
        return False
    notes = score.note_table
    if not notes.midi or score.parts_with_lyrics:
        return False
    counts = Counter(notes.part)
    playing = [part for part, count in counts.items() if count >= _LEAST_SHARE_OF_A_HAND * len(notes.part)]
    named = sum(is_keyboard(score, part) for part in playing)
    # A keyboard's name often stands on one of its two staves only.
    if named and len(playing) > 1 and (named > 1 or len(score.parts) == 2):
        return True
    return max(notes.midi) - min(notes.midi) > (_SHARED_RANGE if len(playing) > 1 else _SOLO_RANGE)


def _mostly_one_pitch(score: Score) -> bool:
    notes = score.note_table
    changes = sorted(
        (time, change, midi)
        for times, change in ((notes.onset, 1), (notes.end, -1))
        for time, midi in zip(times, notes.midi, strict=True)
    )
    sounding: Counter[int] = Counter()
    balance = before = 0
    for time, change, midi in changes:
        if sounding:
            balance += time - before if len(sounding) == 1 else before - time
        before = time
        sounding[midi] += change
        if not sounding[midi]:
            del sounding[midi]
    return balance > 0
