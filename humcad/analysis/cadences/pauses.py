"""Where hymns and chorales show their own phrase ends: at fermatas, line ends and held chords."""

from functools import lru_cache

import numpy as np

from humcad.analysis.harmony.features import OfTime
from humcad.analysis.harmony.frames import Frames
from humcad.analysis.harmony.plain_chords import is_chordal
from humcad.models.arrays import Array
from humcad.score.score import Score

LEAST_BEATS_APART = 1.6
_MOST_FRAMES_PER_FERMATA = 45
_LEAD_IN = 3


def phrase_pauses(score: Score, frames: Frames, index: Array) -> list[int]:
    """The frames of fermatas, where these are frequent enough to mark the phrases, as in a chorale.

    The last note of each line of a hymn counts as one. Where voices reach one fermata at different times,
    the last counts.
    """
    paused = frames.times[:, OfTime.FERMATA] > 0
    if score.verses and is_chordal(frames):
        paused[np.searchsorted(frames.tick, _hymn_line_ends(score), "right") - 1] = True
    marked = np.flatnonzero(paused)
    apart = (np.diff(frames.beats[marked], append=np.inf) > LEAST_BEATS_APART) & (
        np.diff(index[marked], append=-1) != 0
    )
    pauses: list[int] = marked[apart].tolist()
    return pauses if len(index) <= _MOST_FRAMES_PER_FERMATA * len(pauses) else []


@lru_cache(maxsize=1)  # the joint analysis asks again in each round
def _hymn_line_ends(score: Score) -> list[int]:
    """Their ticks, or none in other music."""
    from humcad.analysis.lyrics.sung_text import read_stanzas
    from humcad.analysis.phrases.hymns import is_hymn
    from humcad.analysis.phrases.verse_lines import verse_lines
    from humcad.score.melody import main_melody
    from humcad.score.sung_order import sung_order

    tune = main_melody(score)
    if not is_hymn(tune, len(read_stanzas(tune, sung_order(tune)))):
        return []
    return [tune.onset[end] for end in verse_lines([tune])[0].ends]


def held_chords(frames: Frames, blocks: Array) -> list[int]:
    """Where block chords move evenly, one that lasts twice as long as those round it is like a fermata."""
    length = frames.length
    return [
        frame
        for frame in (np.flatnonzero(frames.worth[_LEAD_IN:-_LEAD_IN] >= 2) + _LEAD_IN).tolist()
        if blocks[frame - _LEAD_IN : frame + _LEAD_IN + 1].all()
        and length[frame] >= 2 * np.delete(length[frame - _LEAD_IN : frame + _LEAD_IN], _LEAD_IN).max()
    ]
