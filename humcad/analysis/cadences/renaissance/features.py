"""What the trees see of a candidate. Times are in pulses and pitches are degrees above its tone.

No feature names a part or counts on four voices, and only the Phrygian semitone depends on an accidental.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import cached_property

from humcad.analysis.cadences.renaissance.candidates import (
    FIFTH,
    FINAL,
    THIRD,
    Candidate,
    Formula,
    Polyphony,
    VoiceMotion,
    degree_of,
)
from humcad.analysis.cadences.renaissance.clausula import KIND_NAMES, ROLES
from humcad.analysis.cadences.renaissance.naming import kind_of
from humcad.analysis.counterpoint.lines import syllables_of

Features = dict[str, float]
# How many columns each set of trees reads. Stored models depend on their order.
OF_FORMULAS, OF_NOTES, OF_ALL = 44, 108, 141
ABSENT = -9.0
_FAR = 32.0  # pulses; any longer time counts as this
_SOON = (1, 2, 4, 8)
_PUNCTUATION = tuple(".,;:!?")


class Describer:
    """The features of one piece's candidates."""

    def __init__(self, polyphony: Polyphony, candidates: Sequence[Candidate]) -> None:
        self.score, self.lines, self.pulse = polyphony.score, polyphony.lines, polyphony.pulse
        self.onsets, self.chord_at = polyphony.onsets, polyphony.chord_at
        self.candidates = candidates
        self.rests = [[end for n, end in enumerate(line.end) if line.precedes_rest(n)] for line in self.lines]
        self.entries = sorted(
            onset for line in self.lines for n, onset in enumerate(line.onset) if line.follows_rest(n)
        )
        self.sections = polyphony.section_ends
        self.final_letter = polyphony.closes[-1].letter
        self.suspensions = [candidate.tick for candidate in candidates if candidate.has_suspension]

    def pulses(self, ticks: int) -> float:
        return min(ticks / self.pulse, _FAR)

    def of_formulas(self, candidate: Candidate) -> Features:
        """What the voices that have a role do, whatever the others do meanwhile."""
        kind, bar = kind_of(candidate), self.score.bar_at(candidate.tick)
        place = (candidate.tick - bar.start + bar.offset) / self.pulse
        triple = bar.meter is not None and bar.meter.numerator % 3 == 0
        degrees = [degree_of(*note, candidate.letter) for note in self.chord_at(candidate.tick)]
        features: Features = {name: kind == name for name in KIND_NAMES} | {
            "suspension": candidate.has_suspension,
            "complete roles": sum(formula.complete for formula in candidate.formulas),
            "on a pulse": not place % 1,
            "on a tactus": not place % 2 or (triple and not place % 3),
            "lowest degree": degrees[0],
            "off the triad": sum(degree not in (FINAL, THIRD, FIFTH) for degree in degrees) / len(degrees),
        }
        for role, formula in zip(ROLES, candidate.roles, strict=True):
            features |= _prefixed(role, self._of_role(formula, candidate))
        return features

    def of_setting(self, candidate: Candidate) -> Features:
        """What the other voices do, and where in the piece it is."""
        by_height = sorted(candidate.motions, key=lambda motion: motion.line.midi[motion.last])
        heights = {motion.voice: rank / (len(by_height) - 1) for rank, motion in enumerate(by_height)}
        features: Features = {}
        for role, formula in zip(ROLES, candidate.roles, strict=True):
            features[f"{role} height"] = heights[formula.motion.voice] if formula else ABSENT
        for name, motion in (("top", by_height[-1]), ("bass", by_height[0])):
            own = self._of_degrees(motion, candidate) | self._of_voice(motion, candidate)
            features |= _prefixed(
                name, own | {"time from rest": self._time_from_rest(motion, candidate.tick)}
            )
        return features | self._of_all_voices(candidate) | self._of_place(candidate)

    def _of_role(self, formula: Formula | None, candidate: Candidate) -> Features:
        if formula is None:
            return dict.fromkeys(self._role_features, ABSENT)
        line = formula.motion.line
        return {
            "complete": formula.complete,
            "approach": self.pulses(candidate.tick - line.onset[formula.first]),
            "ornament": formula.motion.last - formula.first,
        } | self._of_voice(formula.motion, candidate)

    @cached_property
    def _role_features(self) -> list[str]:
        some = self.candidates[0]
        return list(self._of_role(some.formulas[0], some))

    def _of_voice(self, motion: VoiceMotion, candidate: Candidate) -> Features:
        line, last, goal, tick = motion.line, motion.last, motion.goal, candidate.tick
        goes_on = goal is not None and not line.precedes_rest(goal)
        following = last + 1 if goal is None else goal + 1
        return {
            "last length": self.pulses(line.end[last] - line.onset[last]),
            "length before": self.pulses(line.onset[last] - line.onset[last - 1]) if last else ABSENT,
            "step before": ABSENT if line.follows_rest(last) else line.step[last] - line.step[last - 1],
            "goal length": 0 if goal is None else self.pulses(line.end[goal] - tick),
            "next note": self.pulses(line.onset[following] - tick) if following < len(line.onset) else _FAR,
            "next step": line.step[following] - line.step[following - 1] if goes_on else ABSENT,
            "next length": self.pulses(line.end[following] - line.onset[following]) if goes_on else ABSENT,
            "time to rest": self._time_to_rest(motion.voice, tick),
        }

    @staticmethod
    def _of_degrees(motion: VoiceMotion, candidate: Candidate) -> Features:
        line, letter = motion.line, candidate.letter
        goal = ABSENT if motion.goal is None else degree_of(line, motion.goal, letter)
        return {
            "last degree": degree_of(line, motion.last, letter),
            "goal degree": goal,
            "steps": ABSENT if motion.steps is None else motion.steps,
        }

    def _of_all_voices(self, candidate: Candidate) -> Features:
        tick, motions, count = candidate.tick, candidate.motions, len(candidate.motions)
        sounding = self.chord_at(tick)
        lengths = [self.pulses(line.end[place] - tick) for line, place in sounding]
        degrees = [degree_of(line, place, candidate.letter) for line, place in sounding]
        silences = [self._time_to_rest(motion.voice, tick) for motion in motions]
        here = bisect_left(self.onsets, tick)
        following = self.onsets[here + 1 : here + 2] or [self.score.end]
        features = {
            "share of voices": count / max(len(self.lines), count),
            "entering": (len(sounding) - sum(motion.goal is not None for motion in motions)) / count,
            "holding": sum(motion.goal == motion.last for motion in motions) / count,
            "shortest goal": min(lengths),
            "longest goal": max(lengths),
            "mean goal": sum(lengths) / len(lengths),
            "on the tone": degrees.count(FINAL) / len(degrees),
            "on the third": degrees.count(THIRD) / len(degrees),
            "time to any note": self.pulses(following[0] - tick),
            "time from any note": self.pulses(tick - self.onsets[here - 1]),
            "repeating": sum(_repeats_goal(motion) for motion in motions) / count,
        }
        for soon in _SOON:
            reach = soon * self.pulse
            features[f"resting in {soon}"] = sum(silence <= soon for silence in silences) / count
            features[f"entries in {soon}"] = _between(self.entries, tick, tick + reach + 1) / count
            features[f"entries {soon} before"] = _between(self.entries, tick - reach, tick) / count
            features[f"onsets in {soon}"] = _between(self.onsets, tick + 1, tick + reach + 1) / soon
            features[f"onsets {soon} before"] = _between(self.onsets, tick - reach, tick) / soon
        return features

    def _time_to_rest(self, voice: int, tick: int) -> float:
        rests = self.rests[voice]
        return self.pulses(rests[bisect_left(rests, tick)] - tick)

    def _time_from_rest(self, motion: VoiceMotion, tick: int) -> float:
        rests = self.rests[motion.voice]
        before = bisect_left(rests, tick)
        return self.pulses(tick - (rests[before - 1] if before else motion.line.onset[0]))

    def _of_place(self, candidate: Candidate) -> Features:
        tick = candidate.tick
        section = bisect_right(self.sections, tick)
        start, end = self.sections[section - 1] if section else 0, self.sections[section]
        before, after = bisect_left(self.suspensions, tick), bisect_right(self.suspensions, tick)
        return {
            "time in section": self.pulses(tick - start),
            "time to section end": self.pulses(end - tick),
            "onsets to section end": min(_between(self.onsets, tick + 1, end), _FAR),
            "above the final": (candidate.letter - self.final_letter) % 7,
            "last suspension": self.pulses(tick - self.suspensions[before - 1]) if before else _FAR,
            "next suspension": self.pulses(self.suspensions[after] - tick)
            if after < len(self.suspensions)
            else _FAR,
        }

    @cached_property
    def sung(self) -> list[tuple[list[int], list[str]]]:
        """For each line, the ticks and texts of its syllables."""
        syllables = syllables_of(self.score)
        ticks = [[tick for tick in line.onset if (line.part, tick) in syllables] for line in self.lines]
        return [
            (own, [syllables[line.part, tick] for tick in own])
            for line, own in zip(self.lines, ticks, strict=True)
        ]

    def has_words(self, candidate: Candidate) -> bool:
        """Whether most of its voices have syllables near it. Many editions give only the first words."""
        reach = _FAR * self.pulse / 2
        ticks = (self.sung[motion.voice][0] for motion in candidate.motions)
        near = sum(_between(own, candidate.tick - reach, candidate.tick + reach) > 2 for own in ticks)
        return 2 * near > len(candidate.motions)

    def of_words(self, candidate: Candidate) -> Features:
        voices = {
            motion.voice: self._of_syllable(motion.voice, candidate.tick) for motion in candidate.motions
        }
        names = list(voices[candidate.motions[0].voice])
        features = {f"mean {name}": sum(own[name] for own in voices.values()) / len(voices) for name in names}
        top = max(candidate.motions, key=lambda motion: motion.line.midi[motion.last])
        leading = candidate.formulas[0].motion
        return features | _prefixed("top", voices[top.voice]) | _prefixed("leading", voices[leading.voice])

    def _of_syllable(self, voice: int, tick: int) -> Features:
        ticks, texts = self.sung[voice]
        here = bisect_right(ticks, tick) - 1
        text = texts[here] if here >= 0 else ""
        following = texts[here + 1] if here + 1 < len(texts) else "A"
        stops = self._stops[voice]
        stop = bisect_left(stops, tick)
        return {
            "new syllable": here >= 0 and ticks[here] == tick,
            "ends a word": not text.endswith("-") and not following.startswith("-"),
            "punctuated": text.endswith(_PUNCTUATION),
            "before a capital": following[0].isupper(),
            "last syllable": here + 1 == len(texts),
            "melisma": self.pulses(ticks[here] - ticks[here - 1]) if here > 0 else 0,
            "next syllable": self.pulses(ticks[here + 1] - tick) if here + 1 < len(ticks) else _FAR,
            "time to stop": self.pulses(stops[stop] - tick) if stop < len(stops) else _FAR,
            "time from stop": self.pulses(tick - stops[stop - 1]) if stop else _FAR,
            "words come again": _comes_again(texts, here),
            "next words are old": _were_just_sung(texts, here + 1),
        }

    @cached_property
    def _stops(self) -> list[list[int]]:
        """The ticks of the syllables that may end a line of verse."""
        return [
            [
                tick
                for tick, text, following in zip(ticks, texts, [*texts[1:], "A"], strict=False)
                if text.endswith(_PUNCTUATION) or following[0].isupper()
            ]
            for ticks, texts in self.sung
        ]


def _plain(texts: list[str]) -> str:
    return " ".join(text.strip("-.,;:!?").lower() for text in texts)


def _comes_again(texts: list[str], here: int) -> bool:
    return here > 1 and _plain(texts[here - 2 : here + 1]) in _plain(texts[here + 1 : here + 25])


def _were_just_sung(texts: list[str], start: int) -> bool:
    following = texts[start : start + 3]
    return len(following) == 3 and _plain(following) in _plain(texts[max(start - 24, 0) : start])


def _repeats_goal(motion: VoiceMotion) -> bool:
    line = motion.line
    goal = motion.goal
    return goal is not None and not line.precedes_rest(goal) and line.step[goal + 1] == line.step[goal]


def _between(ticks: list[int], start: float, stop: float) -> int:
    return bisect_left(ticks, stop) - bisect_left(ticks, start)


def _prefixed(prefix: str, features: Features) -> Features:
    return {f"{prefix} {name}": value for name, value in features.items()}
