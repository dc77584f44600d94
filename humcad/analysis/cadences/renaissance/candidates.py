"""Where the counterpoint could be a cadence.

A candidate is a moment and a tone on which some voice arrives. Pitches count by their letters, so that it
makes no difference whether the editor sharpened the leading note. Each voice is followed over the last pulse
before the arrival, which passes over the ornaments of the formulas:

    cantizans   7 to 8, usually from a suspended 8; by way of 6 in a Landini cadence
    tenorizans  2 to 1; it may turn up to 3, or fall silent
    bassizans   5 to 1, or up an octave; it may step to 6, or fall silent; in a plagal cadence, 4 to 1
"""

from bisect import bisect_left
from collections import Counter
from functools import cached_property
from typing import NamedTuple

from humcad.analysis.counterpoint.lines import Line, chord_at, pulse_of, read_lines
from humcad.score.bars import ends_section
from humcad.score.score import Score

# Staff steps above the tone.
FINAL, SECOND, THIRD, FOURTH, FIFTH, SIXTH, SEVENTH = range(7)
_FULL_CHOIR = 4
_MOST_THINNED = 0.4  # of the onsets
_LONGEST_ORNAMENT = 2  # notes
_BASS_LEAPS = (3, -4, 7)  # staff steps: up a fourth, down a fifth, up an octave


class VoiceMotion(NamedTuple):
    """How a voice comes to a moment. `last` and `goal` are places in its line; `goal` is None in a rest."""

    voice: int
    line: Line
    last: int
    goal: int | None

    @property
    def steps(self) -> int | None:
        return None if self.goal is None else self.line.step[self.goal] - self.line.step[self.last]

    @property
    def semitones(self) -> int | None:
        return None if self.goal is None else self.line.midi[self.goal] - self.line.midi[self.last]


class Formula(NamedTuple):
    """A voice in a role, from the place `first`. `penult` has the role's own degree.

    complete  whether it goes where the role leads
    """

    motion: VoiceMotion
    first: int
    penult: int
    complete: bool

    @property
    def is_suspended(self) -> bool:
        return self.first < self.penult


class Candidate(NamedTuple):
    """`letter` is the tone's, from 0 for C. `motions` has every voice that sounded just before `tick`."""

    tick: int
    letter: int
    motions: list[VoiceMotion]
    cantizans: Formula | None
    tenorizans: Formula | None
    bassizans: Formula | None
    plagal: bool

    @property
    def roles(self) -> tuple[Formula | None, Formula | None, Formula | None]:
        return self.cantizans, self.tenorizans, self.bassizans

    @property
    def formulas(self) -> list[Formula]:
        return list(filter(None, self.roles))

    @property
    def has_suspension(self) -> bool:
        return self.cantizans is not None and self.cantizans.is_suspended

    @property
    def is_phrygian(self) -> bool:
        """Whether the tenorizans falls a semitone."""
        if not self.tenorizans or not self.tenorizans.complete:
            return False
        line, goal = self.tenorizans.motion.line, self.tenorizans.motion.goal
        return goal is not None and line.midi[self.tenorizans.penult] - line.midi[goal] == 1


class Close(NamedTuple):
    """The last chord of a section, on the bass `letter`.

    Its first note is struck at `first`, its bass arrives at `start`, and the barline is at `end`.
    """

    first: int
    start: int
    end: int
    letter: int

    def fits(self, candidate: Candidate) -> bool:
        """A Phrygian cadence may have its bass a fifth below the tone."""
        return candidate.letter == self.letter or candidate.is_phrygian


class Polyphony:
    """A score's lines and pulse, and the candidates in them."""

    def __init__(self, score: Score) -> None:
        self.score = score
        self.lines = read_lines(score)
        self.pulse = pulse_of(score)
        self.onsets = sorted({onset for line in self.lines for onset in line.onset})

    @cached_property
    def phrases_overlap(self) -> bool:
        """Whether the voices seldom stop together: there are few, or some rest for much of the time."""
        sounding = [len(chord_at(self.lines, tick)) for tick in self.onsets]
        thinned = sum(count < len(self.lines) for count in sounding)
        return len(self.lines) < _FULL_CHOIR or thinned > _MOST_THINNED * len(sounding)

    def chord_at(self, tick: int) -> list[tuple[Line, int]]:
        """The line and place of each note that sounds, from the lowest."""
        return sorted(chord_at(self.lines, tick), key=lambda note: note[0].midi[note[1]])

    def outer_pitches(self, tick: int) -> tuple[int | None, int | None]:
        """The lowest and the highest, on the line of fifths."""
        fifths = [self.score.note_table.fifths[line.note[place]] for line, place in self.chord_at(tick)]
        return (fifths[0], fifths[-1]) if fifths else (None, None)

    @cached_property
    def section_ends(self) -> list[int]:
        """The ticks of repeat signs and double bars, and the end."""
        return [*(bar.end for bar in self.score.bars[:-1] if ends_section(bar.closing)), self.score.end]

    @cached_property
    def closes(self) -> list[Close]:
        """At the end, and at each double bar before which all voices come to rest."""
        closes = (self._close(end) for end in self.section_ends if bisect_left(self.onsets, end))
        return list(filter(None, closes))

    @cached_property
    def _close_starts(self) -> set[int]:
        return {close.start for close in self.closes}

    def _close(self, end: int) -> Close | None:
        last = self.onsets[bisect_left(self.onsets, end) - 1]
        chord = self.chord_at(last)
        ends = [line.end[place] for line, place in chord]
        if end < self.score.end and not (last + 2 * self.pulse <= min(ends) and max(ends) <= end):
            return None
        bass, place = chord[0]
        letter = bass.step[place] % 7
        while not bass.follows_rest(place) and bass.step[place - 1] % 7 == letter:
            place -= 1
        return Close(
            min(bass.onset[place], *(line.onset[n] for line, n in chord)), bass.onset[place], end, letter
        )

    def candidates(self) -> list[Candidate]:
        """In order, wherever a note is struck and two voices leave their notes, and at the closes."""
        leaving = Counter(end for line in self.lines for end in line.end)
        leaving.update(self._close_starts)
        ticks = [tick for tick in self.onsets if leaving[tick] > 1]
        return [candidate for tick in ticks for candidate in self.candidates_at(tick)]

    def candidates_at(self, tick: int) -> list[Candidate]:
        motions = [
            VoiceMotion(voice, line, last, line.sounding_at(tick))
            for voice, line in enumerate(self.lines)
            if (last := line.sounding_at(tick - 1)) is not None
        ]
        if len(motions) < 2 or all(motion.goal in (None, motion.last) for motion in motions):
            return []
        bass = min(motions, key=lambda motion: (motion.line.midi[motion.last], -abs(motion.steps or 0)))
        letters = {
            motion.line.step[motion.goal] % 7
            for motion in motions
            if motion.goal is not None and (motion.steps in (1, -1, 2) or motion is bass)
        }
        letters |= {(motion.line.step[motion.last] + 1) % 7 for motion in motions if motion.goal is None}
        found = [self._candidate(tick, letter, motions, bass) for letter in sorted(letters)]
        return _with_phrygian_bass([candidate for candidate in found if candidate])

    def _candidate(
        self, tick: int, letter: int, motions: list[VoiceMotion], bass: VoiceMotion
    ) -> Candidate | None:
        cantizans = self._best([self._cantizans(motion, letter, tick) for motion in motions])
        others = [motion for motion in motions if not cantizans or motion is not cantizans.motion]
        tenorizans = self._best([self._tenorizans(motion, letter, tick) for motion in others])
        has_role = any(formula and formula.motion is bass for formula in (cantizans, tenorizans))
        bassizans = None if has_role else self._bassizans(bass, letter, tick)
        formulas = [formula for formula in (cantizans, tenorizans, bassizans) if formula]
        complete = sum(formula.complete for formula in formulas)
        if complete > 1 or (complete and cantizans and cantizans.is_suspended and len(formulas) > 1):
            return Candidate(tick, letter, motions, cantizans, tenorizans, bassizans, False)
        leap = self._plagal_bass(bass, letter, tick)
        return leap and Candidate(tick, letter, motions, None, None, leap, True)

    def _plagal_bass(self, bass: VoiceMotion, letter: int, tick: int) -> Formula | None:
        """4 to 1. At a close, a scale or a passing note may fill the leap."""
        line, goal = bass.line, bass.goal
        if goal is None or goal == bass.last or degree_of(line, goal, letter) != FINAL:
            return None
        first = bass.last
        if tick in self._close_starts:
            first = self._penult(bass, letter, FOURTH, tick) or first
            while (
                first
                and line.step[first - 1] == line.step[first] - 1
                and degree_of(line, first, letter) != FOURTH
            ):
                first -= 1
        return Formula(bass, first, first, True) if degree_of(line, first, letter) == FOURTH else None

    @staticmethod
    def _best(formulas: list[Formula | None]) -> Formula | None:
        """Of two voices with one role: the suspended one, the complete one, then the higher."""
        return max(
            filter(None, formulas),
            key=lambda f: (f.is_suspended, f.complete, f.motion.line.midi[f.penult]),
            default=None,
        )

    def _penult(self, motion: VoiceMotion, letter: int, degree: int, tick: int) -> int | None:
        """The place of the last note on this degree, if at most a short ornament follows it."""
        line = motion.line
        if motion.goal == motion.last:
            return None
        for place in range(motion.last, max(motion.last - _LONGEST_ORNAMENT, 0) - 1, -1):
            if degree_of(line, place, letter) == degree:
                return place
            if tick - line.onset[place] > self.pulse / 2 or line.follows_rest(place):
                break
        return None

    def _cantizans(self, motion: VoiceMotion, letter: int, tick: int) -> Formula | None:
        line, goal = motion.line, motion.goal
        penult = self._penult(motion, letter, SEVENTH, tick)
        if penult is None:
            penult = self._slow_landini(motion, letter)
        if penult is None:
            return None
        complete = goal is not None and line.step[goal] == line.step[penult] + 1
        first = self._suspension(motion, penult)
        return Formula(motion, first, penult, complete) if complete or first < penult else None

    @staticmethod
    def _slow_landini(motion: VoiceMotion, letter: int) -> int | None:
        line, last = motion.line, motion.last
        if motion.steps != 2 or last < 2 or degree_of(line, last, letter) != SIXTH:
            return None
        descends = line.step[last - 2 : last] == [line.step[last] + 2, line.step[last] + 1]
        lengths = [line.end[place] - line.onset[place] for place in (last - 2, last - 1, last)]
        return last - 1 if descends and lengths == sorted(lengths, reverse=True) else None

    def _suspension(self, motion: VoiceMotion, penult: int) -> int:
        """The place of the held 8 that resolves, plainly or with a turn, to this 7; else `penult`."""
        line = motion.line
        leading = line.step[penult]
        for place in range(penult - 1, max(penult - 5, 0) - 1, -1):
            if line.precedes_rest(place) or not -2 <= line.step[place] - leading <= 1:
                break
            if line.step[place] == leading + 1 and self._is_dissonant(motion.voice, place):
                return place
            if line.onset[penult] - line.onset[place] > 2 * self.pulse:
                break
        return penult

    def _is_dissonant(self, voice: int, place: int) -> bool:
        """Whether another voice strikes the degree 2 or 5 against a note that is held or struck again."""
        line = self.lines[voice]
        letter = line.step[place] % 7
        repeated = place > 0 and line.step[place - 1] == line.step[place] and not line.follows_rest(place)
        for other in self.lines:
            against = other.sounding_at(line.end[place] - 1)
            if other is line or against is None or other.end[against] <= line.end[place]:
                continue
            if other.onset[against] > line.onset[place] - repeated:
                degree = degree_of(other, against, letter)
                if degree == SECOND or (degree == FIFTH and other.midi[against] < line.midi[place]):
                    return True
        return False

    def _tenorizans(self, motion: VoiceMotion, letter: int, tick: int) -> Formula | None:
        penult = self._penult(motion, letter, SECOND, tick)
        if penult is None:
            return None
        line, goal = motion.line, motion.goal
        return Formula(motion, penult, penult, goal is not None and line.step[goal] == line.step[penult] - 1)

    def _bassizans(self, lowest: VoiceMotion, letter: int, tick: int) -> Formula | None:
        penult = self._penult(lowest, letter, FIFTH, tick)
        if penult is None:
            return None
        line, goal = lowest.line, lowest.goal
        leap = None if goal is None else line.step[goal] - line.step[penult]
        return Formula(lowest, penult, penult, leap in _BASS_LEAPS)


def _with_phrygian_bass(candidates: list[Candidate]) -> list[Candidate]:
    """Under a suspended Phrygian cadence, a bass that falls a fourth makes no plagal one of its own."""
    phrygian = next((each for each in candidates if each.is_phrygian and each.has_suspension), None)
    plagal = next((each for each in candidates if each.plagal), None)
    return [phrygian._replace(bassizans=plagal.bassizans)] if phrygian and plagal else candidates


def degree_of(line: Line, place: int, letter: int) -> int:
    return (line.step[place] - letter) % 7
