"""The cues of part-writing, for music in singable lines: do the voices speak together, or in turn?"""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from humcad.analysis.counterpoint.imitation import imitating_notes
from humcad.analysis.counterpoint.lines import Line, chord_at, syllables_of
from humcad.score.score import Score

_LONGEST_MELISMA = 16  # pulses; a voice that goes longer without a syllable has no words there
_LETTERS_COMPARED = 2  # the rest of a syllable is often spelt or elided differently

Chord = list[tuple[Line, int]]
Cues = dict[str, float]


class Moment(NamedTuple):
    """A time at which a note is struck. Each cue is from 0 to 1; without words, `of_words` is empty."""

    tick: int
    voices: int
    of_notes: Cues
    of_words: Cues


def read_moments(score: Score, lines: list[Line], pulse: float) -> Iterator[Moment]:
    syllables = {place: _plain(text) for place, text in syllables_of(score).items()}
    imitating = imitating_notes(score, lines)
    latest: dict[int, tuple[int, str]] = {}
    for tick in sorted({onset for line in lines for onset in line.onset}):
        chord = chord_at(lines, tick)
        parts = [line.part for line, _ in chord]
        latest |= {part: (tick, syllables[part, tick]) for part in parts if (part, tick) in syllables}
        sung = [latest[p] for p in parts if p in latest and tick - latest[p][0] <= _LONGEST_MELISMA * pulse]
        has_words = len(sung) > max(len(chord) / 2, 1)
        of_notes = _of_notes(chord, tick, pulse, imitating)
        yield Moment(tick, len(chord), of_notes, _of_words(sung, tick) if has_words else {})


def _of_notes(chord: Chord, tick: int, pulse: float, imitating: set[int]) -> Cues:
    count = len(chord)
    struck = [(line, n) for line, n in chord if line.onset[n] == tick]
    entering = sum(line.follows_rest(n) for line, n in struck)
    repeated = sum(not line.follows_rest(n) and line.step[n] == line.step[n - 1] for line, n in struck)
    alike = max(Counter((line.onset[n], line.end[n]) for line, n in chord).values())
    return {
        "struck": len(struck) / count,
        "all struck": len(struck) == count,
        "quick": sum(line.end[n] - tick < pulse for line, n in struck) / count,
        "repeated": repeated / count,
        "lone entry": entering == 1,
        "joint entry": entering > 1,
        "imitating": sum(line.note[n] in imitating for line, n in chord) / count,
        "duo": count == 2,
        "same rhythm": (alike - 1) / max(count - 1, 1),
    }


def _of_words(sung: list[tuple[int, str]], tick: int) -> Cues:
    """`sung` has the tick and the text of each voice's latest syllable."""
    others = len(sung) - 1
    spoken = Counter(text for start, text in sung if start == tick)
    return {
        "same syllable": (max(Counter(text for _, text in sung).values()) - 1) / others,
        "spoken together": (max(spoken.values(), default=1) - 1) / others,
        "spoken apart": len(spoken) > 1,
        "spoken alone": spoken.total() == 1,
    }


def _plain(text: str) -> str:
    return "".join(filter(str.isalpha, text)).lower()[:_LETTERS_COMPARED]
