"""The default analysis: each beat's evidence for four textures, then the best path through the beats.

The traits of a beat's onsets are weighed for chords, accompaniment and counterpoint. A single line is told
by rule, and imitation adds to counterpoint. Between singers, the cues of `part_writing` replace the traits.
A change of label costs about what a window of clear evidence earns, and less at a barline, so a
short disturbance keeps its surroundings' label and a real change falls on its own beat.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from math import exp
from operator import mul
from typing import NamedTuple

from humcad.analysis.counterpoint.imitation import find_entries
from humcad.analysis.texture.forces import counterpoint_label
from humcad.analysis.texture.part_writing import PartWriting, read_part_writing
from humcad.analysis.texture.stretches import ACCOMPANIED, HOMOPHONIC, MONOPHONIC, Settings
from humcad.analysis.texture.traits import BROKEN_BEAT, SINGLE, TUTTI, read_onsets
from humcad.analysis.texture.weights import BIAS, WEIGHTS
from humcad.models.viterbi import viterbi
from humcad.score.score import Score

WINDOW_BEATS = 4
_CHANGE = 1.75  # the cost of a change at a barline, for each beat of the window
_SUNG_CHANGE = 0.55  # the share of it where the voices' words can show a short passage
_MID_BAR = 1.3  # how many times dearer it is elsewhere
_NEAR_AN_END = 1.7  # and here, where a short stretch would pay for one change and not two
_LONGEST_ONSET = 2  # beats; a longer note or rest is no more evidence
_CLEAREST = 3.0  # no beat counts more against a texture
_CLEAREST_VOICES = 5.0
_DOUBT = 0.65  # the weight of the whole piece in each beat

# The log odds of a single line, chords, accompaniment and counterpoint, against the likeliest of them.
Evidence = tuple[float, float, float, float]
_SINGLE_BEAT = (0.0, -3.0, -1.9, -1.9)  # an accompaniment may only be resting
_SINGLE_LINE = (0.0, -3.6, -3.6, -3.6)  # once it has lasted for WINDOW_BEATS
_AGAINST_SINGLE = 6.5
# A short single line counts too if it has many notes, and its edges cost this share of a change.
_FLOURISH_BEATS, _FLOURISH_NOTES, _FLOURISH_CHANGE = 2.9, 11, 0.4
_IMITATION = 1.5  # for counterpoint, while one voice imitates another
_SHORTEST_ANSWER, _SHORTEST_AT_OCTAVE = 6, 20  # notes


class Frame(NamedTuple):
    """A beat in which something is struck. Each onset has its traits and its length in beats."""

    start: int
    downbeat: bool
    beat: int
    onsets: list[tuple[int, float]]
    ticks: list[int]


def label_beats(score: Score, settings: Settings) -> Iterator[tuple[int, str, float]]:
    """The start and label of each frame, and that label's odds against the frame's own favourite."""
    labels = (MONOPHONIC, HOMOPHONIC, ACCOMPANIED, counterpoint_label(score))
    frames = read_frames(score, settings.hop)
    lengths = [sum(length for _, length in frame.onsets) for frame in frames]
    evidence = [_evidence(tuple(frame.onsets)) for frame in frames]
    doubts, penalties = _doubts(score, evidence), _change_costs(score, frames, settings.window)
    if voices := read_part_writing(score):
        evidence = [_evidence_of_voices(*pair, voices) for pair in zip(frames, evidence, strict=True)]
        # Editions bar this music in many ways, so the default window goes by its pulse.
        share = _SUNG_CHANGE if voices.has_words else 1
        scales = [share * (1 if settings.window else voices.pulse / frame.beat) for frame in frames]
        doubts, penalties = (0, 0, 0, 0), list(map(mul, penalties, scales))
    elif not score.is_single_line:
        answering = _answering_ticks(score)
        evidence = [_with_imitation(*pair, answering) for pair in zip(frames, evidence, strict=True)]
    _favour_single_lines(frames, lengths, evidence, penalties)
    shifts = [
        2 * _CLEAREST * (0.5 - settings.thresholds.get(label, 0.5)) - doubt
        for label, doubt in zip(labels, doubts, strict=True)
    ]
    gains = [
        [length * (weight + shift) for weight, shift in zip(weights, shifts, strict=True)]
        for weights, length in zip(evidence, lengths, strict=True)
    ]
    path = viterbi(gains, penalties)
    for frame, weights, state in zip(frames, evidence, path, strict=True):
        yield frame.start, labels[state], exp(weights[state])


def _favour_single_lines(
    frames: list[Frame], lengths: list[float], evidence: list[Evidence], penalties: list[float]
) -> None:
    """Once it lasts or has many notes, a single line is no accompaniment that rests."""
    for single, group in groupby(range(len(frames)), lambda n: evidence[n] is _SINGLE_BEAT):
        run = list(group)
        beats, notes = sum(lengths[n] for n in run), sum(len(frames[n].ticks) for n in run)
        is_flourish = _FLOURISH_BEATS <= beats < WINDOW_BEATS and notes >= _FLOURISH_NOTES
        if single and (beats >= WINDOW_BEATS or is_flourish):
            evidence[run[0] : run[-1] + 1] = [_SINGLE_LINE] * len(run)
        for edge in {run[0], run[-1] + 1} - {len(frames)} if single and is_flourish else ():
            penalties[edge] *= _FLOURISH_CHANGE


def _answering_ticks(score: Score) -> set[int]:
    """The onsets of imitating voices. At the octave most matches are echoes, or an accompanist's figure."""
    return {
        score.note_table.onset[row]
        for entry in find_entries(score)
        if len(entry.follower_notes) >= (_SHORTEST_ANSWER if entry.steps % 7 else _SHORTEST_AT_OCTAVE)
        for row in entry.follower_notes
    }


def _with_imitation(frame: Frame, evidence: Evidence, answering: set[int]) -> Evidence:
    if evidence is _SINGLE_BEAT or answering.isdisjoint(frame.ticks):
        return evidence
    single, chordal, accompanied, contrapuntal = evidence
    lead = max(contrapuntal + _IMITATION, 0)
    chordal, accompanied = (max(odds - lead, -_CLEAREST) for odds in (chordal, accompanied))
    return single, chordal, accompanied, contrapuntal + _IMITATION - lead


def _evidence_of_voices(frame: Frame, evidence: Evidence, voices: PartWriting) -> Evidence:
    """Singers seldom accompany each other."""
    if evidence is _SINGLE_BEAT:
        return evidence
    lengths = [length for _, length in frame.onsets]
    odds = sum(voices.odds[tick] * length for tick, length in zip(frame.ticks, lengths, strict=True))
    odds = max(-_CLEAREST_VOICES, min(odds / sum(lengths), _CLEAREST_VOICES))
    return -_AGAINST_SINGLE, min(odds, 0), -_CLEAREST_VOICES, min(-odds, 0)


def _change_costs(score: Score, frames: list[Frame], window: float | None) -> list[float]:
    return [
        _CHANGE
        * (window * score.resolution / frame.beat if window else WINDOW_BEATS)
        * (1 if frame.downbeat else _MID_BAR)
        * (1 if WINDOW_BEATS < n <= len(frames) - WINDOW_BEATS else _NEAR_AN_END)
        for n, frame in enumerate(frames)
    ]


def _doubts(score: Score, evidence: list[Evidence]) -> Evidence:
    """What the piece as a whole says against each texture, for beats that can be heard two ways.

    Passing notes make no counterpoint of a chorale, nor a walking bass of a minuet, and a waltz is no hymn
    where its tune has crotchets. A choir is seldom a tune with accompaniment, and one singer usually is.
    """
    several = [beat for beat in evidence if beat is not _SINGLE_BEAT] or evidence
    _, chordal, accompanied, contrapuntal = (
        sum(column) / len(several) for column in zip(*several, strict=True)
    )
    sung = len(score.sung_parts) if len(score.parts) > 1 else 0
    forces = 2 if 2 * sung > len(score.parts) else -1 if sung == 1 else 0
    lean = max(-1, min(contrapuntal - accompanied, 1)) + forces
    chordal_lean = min(2 * (chordal - contrapuntal) + 1, 2)
    against_chords = max(0, min(accompanied - chordal, 1))
    return 0.0, _DOUBT * against_chords, _DOUBT * max(lean, 0), _DOUBT * max(-lean, chordal_lean, 0)


def read_frames(score: Score, hop: float | None = None) -> list[Frame]:
    times, sets = read_onsets(score)
    frames: list[Frame] = []
    stop = broken = beat = 0
    for time, traits, following in zip(times, sets, [*times[1:], score.end], strict=False):
        if time >= stop:
            bar = score.bar_at(time)
            beat = bar.meter.beat if bar.meter else score.resolution
            step = max(round(hop * score.resolution), 1) if hop else beat
            start = time - (time - bar.start + bar.offset) % step
            stop = min(start + step, bar.end)
            broken = 0 if traits & TUTTI else BROKEN_BEAT
            frames.append(Frame(max(start, bar.start), start <= bar.start, beat, [], []))
        frames[-1].onsets.append((traits | broken, min((following - time) / beat, _LONGEST_ONSET)))
        frames[-1].ticks.append(time)
    return frames


@lru_cache(maxsize=1 << 14)
def _evidence(onsets: tuple[tuple[int, float], ...]) -> Evidence:
    whole = sum(length for _, length in onsets)
    if all(traits & SINGLE for traits, _ in onsets):
        return _SINGLE_BEAT
    chordal = contrapuntal = 0.0
    for traits, length in onsets:
        for_chords, for_counterpoint = _weigh(traits)
        chordal += for_chords * length / whole
        contrapuntal += for_counterpoint * length / whole
    best = max(chordal, contrapuntal, 0.0)
    return (
        -_AGAINST_SINGLE,
        max(chordal - best, -_CLEAREST),
        max(-best, -_CLEAREST),
        max(contrapuntal - best, -_CLEAREST),
    )


@lru_cache(maxsize=1 << 14)
def _weigh(traits: int) -> tuple[float, float]:
    present = [BIAS, *(weights for trait, weights in WEIGHTS.items() if traits & trait)]
    return sum(weights[0] for weights in present), sum(weights[1] for weights in present)
