"""How the voices move at each onset, as a set of traits.

Only pitches and times count, so a score gives the same traits however its voices are laid out in spines.
A set of pitches is an integer with one bit for each semitone. The `top` is the highest line, and `lower`
is everything under it.
"""

from collections.abc import Iterator
from functools import lru_cache

from humcad.score.score import Score

SINGLE = 1 << 0  # one pitch sounds, or its octaves
TUTTI = 1 << 1  # every sounding note is struck
FULL_TUTTI = 1 << 2  # and there are three or more
STEADY_TUTTI = 1 << 3  # a tutti beside another that is about as thick
BLOCK_CHORD = 1 << 4  # both full and steady
NEARLY_TUTTI = 1 << 5  # the top and most others are struck
GAP = 1 << 6  # the top sounds while the lower voices rest, or the other way round
RUN = 1 << 7  # the second or a later onset in a row that is no tutti
OVERLAP = 1 << 8  # a note that entered against held ones is itself held
TOP_ALONE = 1 << 9
OVER_CHORD = 1 << 10  # the top moves over a chord that was struck as one
TOP_FIGURE = 1 << 11  # the top leaps back to where it just was
LOWER_STEP = 1 << 12  # a lower voice moves by step, and the top does not move
LOWER_LEAP = 1 << 13
AFTERBEAT = 1 << 14  # a whole chord is struck under the top
BOTH_STEP = 1 << 15  # a lower voice moves by step, with the top
SCALE = 1 << 16  # a lower voice takes its second step running, to a new pitch
REPEAT = 1 << 17  # the lower notes are struck again as they were
FIGURE = 1 << 18  # the lower notes leap back to where they just were, as in an Alberti bass
OSTINATO = 1 << 19  # the lower notes return to recent ones twice running, as round a pedal
HOP = 1 << 20  # the lower notes leap between a bass and a chord
EXCHANGE = 1 << 21  # the top and a lower voice take turns to move by step
UNANSWERED = 1 << 22  # the top keeps moving alone, and no lower voice does
SPLIT = 1 << 23  # some lower voices are struck while others hold
STAGGERED = 1 << 24  # the held notes end at different times
BROKEN_BEAT = 1 << 25  # the beat does not open with a tutti; set where the beats are known

_LOWEST = 48  # keeps the bits of the deepest notes positive
_OCTAVES = sum(1 << 12 * octave for octave in range(20))
_MEMORY = 4  # onsets


def read_onsets(score: Score) -> tuple[list[int], list[int]]:
    """The times at which notes are struck, and the traits of each."""
    times: list[int] = []
    found = [0]
    lines = _OuterVoices()
    thickness = late = 0
    for time, struck, held, staggered in _attacks(score):
        sounding = struck | held
        count = sounding.bit_count()
        top = lines.find_top(sounding, may_rest=not held and count < thickness)
        traits = lines.move(struck, held, top) | _is_single(sounding) * SINGLE | staggered * STAGGERED
        if not held and count > 1 and top:
            traits |= TUTTI | (count > 2) * FULL_TUTTI
            if found[-1] & TUTTI and 2 * abs(count - thickness) <= max(count, thickness) and not traits & HOP:
                traits = _steady(traits)
                found[-1] = found[-1] if found[-1] & HOP else _steady(found[-1])
        else:
            traits |= 0 if found[-1] & TUTTI else RUN
            if not held:
                traits |= GAP
            elif struck & top and 2 * struck.bit_count() > count:
                traits |= NEARLY_TUTTI
        if held & late:
            traits |= OVERLAP
        late = late & held | (struck if held and not traits & AFTERBEAT else 0)
        if top and count > 1:
            thickness = count
        times.append(time)
        found.append(traits)
    if found[-1] & TUTTI:
        found[-1] = _steady(found[-1])
    return times, found[1:]


class _OuterVoices:
    """Follows the top and the lower voices from one onset to the next."""

    def __init__(self) -> None:
        self.tops = [0] * _MEMORY
        self.lowers = [0] * _MEMORY
        self.top_height = self.lower_height = 0
        self.sounding = self.stepped = 0
        self.returned = False
        self.mover = 0  # TOP_ALONE or LOWER_STEP: which took the last step on its own
        self.since_turn = _MEMORY
        self.lead = 0

    def find_top(self, sounding: int, may_rest: bool) -> int:
        """The highest pitch, or none if the tune rests and that pitch lies with the lower voices."""
        height = sounding.bit_length()
        if may_rest and self.top_height - height > height - self.lower_height:
            self.lower_height = height
            return 0
        top = 1 << height - 1
        self.top_height = height
        self.lower_height = (sounding ^ top).bit_length() or self.lower_height
        return top

    def move(self, struck: int, held: int, top: int) -> int:
        traits = mover = 0
        lower = struck & ~top
        if struck & top:
            by_step = top & _neighbours(self.tops[-1])
            if not by_step and top != self.tops[-1] and top in self.tops:
                traits = TOP_FIGURE
            if not lower:
                self.lead += 1
                traits |= TOP_ALONE | (self.lead > _MEMORY) * UNANSWERED
                if held == self.lowers[-1] and held & held - 1:
                    traits |= OVER_CHORD
                mover = by_step and TOP_ALONE
            self.tops = [*self.tops[1:], top]
        else:
            self.lead = min(self.lead, 2 * _MEMORY) // 2
        if lower:
            traits |= self._move_lower(lower, held & ~top, self.sounding & ~held, alone=not struck & top)
            mover = traits & LOWER_STEP
        self.since_turn += 1
        if mover:
            if self.mover not in (0, mover):
                self.since_turn = 0
            self.mover = mover
            traits |= (self.since_turn <= _MEMORY) * EXCHANGE
        self.sounding = struck | held
        return traits

    def _move_lower(self, lower: int, held: int, left: int, alone: bool) -> int:
        last = self.lowers[-1]
        stepped = lower & _neighbours(left or last)
        if not alone:
            traits = BOTH_STEP if stepped and lower & last != last else 0
        elif lower & lower - 1 and not held:
            traits = AFTERBEAT
        else:
            traits = LOWER_STEP if stepped else LOWER_LEAP
        if held:
            traits |= SPLIT
        returned = lower in self.lowers[:-1]
        if lower == last:
            traits |= REPEAT
        elif returned and not stepped:
            traits |= FIGURE
        if returned:
            traits |= self.returned * OSTINATO
        elif stepped & _neighbours(self.stepped):
            traits |= SCALE
        if last and not held and _is_single(lower) != _is_single(last):
            bass, chord = (lower, last) if _is_single(lower) else (last, lower)
            traits |= (chord & -chord >= (bass & -bass) << 5) * HOP
        self.returned, self.stepped, self.lowers = returned, stepped, [*self.lowers[1:], lower]
        return traits


@lru_cache(maxsize=1 << 12)
def _neighbours(pitches: int) -> int:
    return (pitches << 1 | pitches << 2 | pitches >> 1 | pitches >> 2) & ~pitches


@lru_cache(maxsize=1 << 12)
def _is_single(pitches: int) -> bool:
    return not pitches & ~(_OCTAVES << (pitches.bit_length() - 1) % 12)


def _steady(traits: int) -> int:
    return traits | STEADY_TUTTI | (BLOCK_CHORD if traits & FULL_TUTTI else 0)


def _attacks(score: Score) -> Iterator[tuple[int, int, int, bool]]:
    """Each time at which a note is struck, the pitches struck and held, and whether the held end apart."""
    events = score.events
    onset, duration, midi, tied = events.onset, events.duration, events.midi, score.ties.first
    ends: dict[int, int] = {}  # the pitches that stop at each tick
    now = struck = held = 0
    staggered = False
    for note in score.noteheads:
        time = onset[note]
        if time != now:
            if struck:
                yield now, struck, held & ~struck, staggered
            now, struck, held = time, 0, 0
            for end in list(ends):
                if end <= time:
                    del ends[end]
                else:
                    held |= ends[end]
            staggered = len(ends) > 1
        pitch = 1 << midi[note] + _LOWEST
        if note in tied:
            held |= pitch
        else:
            struck |= pitch
        end = time + duration[note]
        ends[end] = ends.get(end, 0) | pitch
    if struck:
        yield now, struck, held & ~struck, staggered
