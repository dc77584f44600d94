"""The default cadences of several voices: where the network hears a phrase end, and at fermatas."""

from collections.abc import Sequence

import numpy as np

from humcad.analysis.harmony import cadence_network
from humcad.analysis.harmony.cadence_features import chord_at_frames, describe
from humcad.analysis.harmony.cadence_rules import approach, possible_types
from humcad.analysis.harmony.cadences import TYPES, Cadence
from humcad.analysis.harmony.chords import Chord
from humcad.analysis.harmony.frames import FERMATA_FEATURE, TOP, Array, Frames, read_frames
from humcad.analysis.harmony.layers import Layers, softmax
from humcad.score.score import Score

THRESHOLD = 0.35
_BETWEEN_FERMATAS = 0.98
_LONGEST_ARRIVAL = 2
_FAINTEST = 0.02
_LEAST_BEATS_APART = 1.6
_MOST_FRAMES_PER_FERMATA = 45


def find_cadences(
    score: Score, chords: Sequence[Chord], net: Layers, threshold: float | None = None
) -> list[Cadence]:
    if len(chords) < 2 or not score.notes:
        return []
    frames = read_frames(score)
    chances = cadence_chances(net, describe(frames, chords, section_ends(score)), frames.group)
    return choose(frames, chords, chances, THRESHOLD if threshold is None else threshold)


def section_ends(score: Score) -> list[int]:
    return [bar.end for bar in score.bars if ":" in bar.closing or "||" in bar.closing]


def cadence_chances(net: Layers, features: Array, group: Array) -> Array:
    """[frame, type]"""
    members = range(cadence_network.MEMBERS)
    logits = (cadence_network.cadence_logits(net, member, features, group)[:, 0] for member in members)
    chances: Array = np.mean([softmax(member)[:, 1:] for member in logits], axis=0)
    return chances


def choose(frames: Frames, chords: Sequence[Chord], chances: Array, threshold: float) -> list[Cadence]:
    """The likeliest frame of each neighbourhood takes its neighbours' probability, and a type that fits."""
    index = chord_at_frames(frames, chords)
    chances = chances.copy()
    total = chances.sum(1)
    reach = [np.searchsorted(frames.beats, frames.beats + side * _LEAST_BEATS_APART) for side in (-1, 1)]
    found: dict[int, Cadence] = {}
    for frame in np.argsort(-total, kind="stable")[: int((total > _FAINTEST).sum())].tolist():
        if not chances[frame].any():
            continue
        types = _types_at(frames, chords, int(index[frame]), frame)
        if not types:
            continue
        near = slice(reach[0][frame], reach[1][frame])
        shares = dict(zip(TYPES, chances[near].sum(0).tolist(), strict=True))
        chances[near] = 0
        kind = max(types, key=shares.__getitem__)
        probability = min(sum(shares.values()), 1)
        found[frame] = _cadence(frames, chords, int(index[frame]), frame, kind, probability)
    pauses = _pauses(frames, index)
    if len(pauses) > 1:
        threshold = max(threshold, _BETWEEN_FERMATAS)
    found = {frame: cadence for frame, cadence in found.items() if (cadence.probability or 0) >= threshold}
    if len(pauses) > 1 or not found:
        pauses.append(len(index) - 1)
    for pause in pauses:
        frame = _arrival(frames, index, pause)
        types = _types_at(frames, chords, int(index[pause]), pause)
        if types and types[0] != "EC":
            found = {other: c for other, c in found.items() if not reach[0][frame] <= other < reach[1][pause]}
            found[frame] = _cadence(frames, chords, int(index[pause]), frame, types[0], 1.0)
    return [found[frame] for frame in sorted(found)]


def _pauses(frames: Frames, index: Array) -> list[int]:
    """The frames of fermatas, where these are frequent enough to mark the phrases, as in a chorale.

    Where voices reach one fermata at different times, the last counts.
    """
    marked = np.flatnonzero(frames.times[:, FERMATA_FEATURE])
    apart = (np.diff(frames.beats[marked], append=np.inf) > _LEAST_BEATS_APART) & (
        np.diff(index[marked], append=-1) != 0
    )
    pauses: list[int] = marked[apart].tolist()
    return pauses if len(index) <= _MOST_FRAMES_PER_FERMATA * len(pauses) else []


def _arrival(frames: Frames, index: Array, pause: int) -> int:
    """Where the chord under a fermata began, unless that was long before."""
    first = int(np.searchsorted(index, index[pause]))
    return first if frames.beats[pause] - frames.beats[first] <= _LONGEST_ARRIVAL else pause


def _types_at(frames: Frames, chords: Sequence[Chord], final: int, frame: int) -> list[str]:
    tones = chords[final].tones
    return possible_types(
        chords, final, bool(tones and frames.pitches[frame, (tones[0] - frames.origin) % 12, TOP])
    )


def _cadence(
    frames: Frames, chords: Sequence[Chord], final: int, frame: int, kind: str, probability: float
) -> Cadence:
    progression = (chords[approach(chords, final)], chords[final])
    return Cadence(int(frames.tick[frame]), int(frames.line[frame]), kind, round(probability, 2), progression)
