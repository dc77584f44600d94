"""The default cadences of several voices: where the network finds a phrase end, and at fermatas."""

from collections.abc import Sequence

import numpy as np

from humcad.analysis.cadences import network as cadence_network
from humcad.analysis.cadences.cadences import Cadence
from humcad.analysis.cadences.features import describe
from humcad.analysis.cadences.rules import types_at
from humcad.analysis.harmony.chords import Chord
from humcad.analysis.harmony.features import OfPitch, OfTime
from humcad.analysis.harmony.frames import Frames, read_frames
from humcad.analysis.harmony.plain_chords import block_frames
from humcad.models.arrays import Array
from humcad.models.layers import Layers, softmax
from humcad.score.score import Score
from humcad.theory.cadences import TYPES

THRESHOLD = 0.35
_BETWEEN_FERMATAS = 0.98
_LONGEST_ARRIVAL = 2
_FAINTEST = 0.02
_LEAST_BEATS_APART = 1.6
_MOST_FRAMES_PER_FERMATA = 45
_LEAD_IN = 3


def find_cadences(
    score: Score, chords: Sequence[Chord], net: Layers, threshold: float | None = None
) -> list[Cadence]:
    if len(chords) < 2 or not score.noteheads:
        return []
    frames = read_frames(score)
    chances = cadence_chances(net, describe(frames, chords, section_ends(score)), frames.group)
    return choose(frames, chords, chances, threshold)


def section_ends(score: Score) -> list[int]:
    return [bar.end for bar in score.bars if ":" in bar.closing or "||" in bar.closing]


def cadence_chances(net: Layers, features: Array, group: Array) -> Array:
    """[frame, type]"""
    members = range(cadence_network.MEMBERS)
    logits = (cadence_network.cadence_logits(net, member, features, group)[:, 0] for member in members)
    chances: Array = np.mean([softmax(member)[:, 1:] for member in logits], axis=0)
    return chances


def choose(frames: Frames, chords: Sequence[Chord], chances: Array, threshold: float | None) -> list[Cadence]:
    """The likeliest frame of each neighbourhood takes its neighbours' probability, and a type that fits."""
    index = frames.chord_indices(chords)
    chances = chances.copy()
    total = chances.sum(1)
    blocks = block_frames(frames)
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
        if blocks[frame] and {"PAC", "IAC"} <= set(types):
            # In block chords the highest note is the melody, so it decides between the two.
            types.remove(max("PAC", "IAC", key=types.index))
        kind = max(types, key=shares.__getitem__)
        probability = min(sum(shares.values()), 1)
        found[frame] = _cadence(frames, chords, int(index[frame]), frame, kind, probability)
    pauses = _pauses(frames, index)
    if threshold is None:
        threshold = _BETWEEN_FERMATAS if len(pauses) > 1 else THRESHOLD
    found = {frame: cadence for frame, cadence in found.items() if (cadence.probability or 0) >= threshold}
    held = [] if len(pauses) > 1 else _held_chords(frames, blocks)
    if len(pauses) > 1 or not found:
        pauses.append(len(index) - 1)
    for pause in held:
        # After a held dominant the tonic opens the next phrase.
        if pause not in found and _types_at(frames, chords, int(index[pause]), pause)[:1] == ["HC"]:
            found.pop(pause + 1, None)
    pauses = sorted({*pauses, *held} - (set(held) & set(found)))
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
    marked = np.flatnonzero(frames.times[:, OfTime.FERMATA])
    apart = (np.diff(frames.beats[marked], append=np.inf) > _LEAST_BEATS_APART) & (
        np.diff(index[marked], append=-1) != 0
    )
    pauses: list[int] = marked[apart].tolist()
    return pauses if len(index) <= _MOST_FRAMES_PER_FERMATA * len(pauses) else []


def _held_chords(frames: Frames, blocks: Array) -> list[int]:
    """Where block chords move evenly, one that lasts twice as long as those round it is like a fermata."""
    length = frames.length
    return [
        frame
        for frame in (np.flatnonzero(frames.worth[_LEAD_IN:-_LEAD_IN] >= 2) + _LEAD_IN).tolist()
        if blocks[frame - _LEAD_IN : frame + _LEAD_IN + 1].all()
        and length[frame] >= 2 * np.delete(length[frame - _LEAD_IN : frame + _LEAD_IN], _LEAD_IN).max()
    ]


def _arrival(frames: Frames, index: Array, pause: int) -> int:
    """Where the chord under a fermata began, unless that was long before."""
    first = int(np.searchsorted(index, index[pause]))
    return first if frames.beats[pause] - frames.beats[first] <= _LONGEST_ARRIVAL else pause


def _types_at(frames: Frames, chords: Sequence[Chord], final: int, frame: int) -> list[str]:
    tones = chords[final].tones
    return types_at(
        chords, final, bool(tones and frames.pitches[frame, (tones[0] - frames.origin) % 12, OfPitch.TOP])
    )


def _cadence(
    frames: Frames, chords: Sequence[Chord], final: int, frame: int, kind: str, probability: float
) -> Cadence:
    return Cadence(int(frames.tick[frame]), int(frames.line[frame]), kind, round(probability, 2)).on_chords(
        chords, final
    )
