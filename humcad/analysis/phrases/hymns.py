"""Telling a hymn from other sung music of several voices."""

from humcad.score.melody import Melody
from humcad.score.monophony import is_keyboard, is_melody

_IN_STEP = 0.65  # of a hymn's chords, at least so many come with a note of the tune
_FEWEST_VOICES, _MOST_VOICES = 2.5, 5  # notes to a chord


def is_hymn(melody: Melody, stanzas: int) -> bool:
    """Whether several voices move with the tune, and it has several stanzas, or one text for a choir."""
    score = melody.score
    one_text = len(score.parts_with_lyrics) == 1
    if stanzas < (1 if one_text else 3) or is_melody(score):
        return False
    chords = len(set(score.note_table.onset))
    return len(melody.onset) >= _IN_STEP * chords and (stanzas > 1 or _is_choir(melody, chords))


def _is_choir(melody: Melody, chords: int) -> bool:
    """Three to five voices that start with the tune, and no keyboard."""
    score, notes = melody.score, melody.score.note_table
    return (
        notes.onset[0] == melody.onset[0]
        and _FEWEST_VOICES * len(melody.onset) <= len(notes.onset) <= _MOST_VOICES * chords
        and not any(is_keyboard(score, part) for part in set(notes.part))
    )
