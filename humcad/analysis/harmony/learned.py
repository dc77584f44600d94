"""The default harmonic analysis: frames, the networks, then Viterbi decoding of keys and of chords."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple, TypeVar

import numpy as np

from humcad.analysis.harmony import network
from humcad.analysis.harmony.chords import Chord, plain_key, run_on
from humcad.analysis.harmony.chunks import FRAMES_AT_ONCE, in_chunks
from humcad.analysis.harmony.classes import KEYS, key_class
from humcad.analysis.harmony.decoding import numeral_of, spell_keys
from humcad.analysis.harmony.features import RECORD_FEATURES, OfContext, OfPitch
from humcad.analysis.harmony.frames import Frames
from humcad.analysis.harmony.plain_chords import bind_block_chords, with_sounding_sixths
from humcad.analysis.harmony.six_fours import with_cadential_six_fours
from humcad.analysis.harmony.support import keep_to_the_notes
from humcad.models.arrays import Array, changes
from humcad.models.layers import Layers, softmax
from humcad.models.viterbi import viterbi
from humcad.models.weights import FIRST_METHOD, Ensemble
from humcad.theory.keys import Key

# What a change must gain, in frames of usual length that are certainly right.
KEY_PENALTY, CHORD_PENALTY, UNLIKELY_CHORD_PENALTY = 0.6, 0.05, 0.5
_SHORT_PIECE_FRAMES = 80
_FEW_FRAMES = 12
_FEWEST_FRAMES_FOR_THREADS = 300
_BALANCED_PENALTY = 1.5  # times KEY_PENALTY, since balanced keys waver more

_Result = TypeVar("_Result")


class Harmonies(NamedTuple):
    """The chords, with the evidence [frame, KEYS] for each key and the penalties that chose among them."""

    chords: list[Chord]
    key_gains: Array
    key_penalties: Array


def analyse(
    frames: Frames, end: int, model: Ensemble, bound: Key | None = None, six_fours: bool = False
) -> Harmonies:
    """All in the key `bound` where one is given. `six_fours` is for a model that counts them as V."""
    count = len(frames.tick)
    encoded = _each_member(partial(_encode, frames, bound), count, model.members)
    key_chances = softmax(_mean(list(map(network.key_logits, model.members, encoded))))
    penalties = _key_penalties(model.members[0], encoded[0])
    checked = model.method != FIRST_METHOD
    gains = (_balanced(key_chances) if checked else key_chances) * frames.worth[:, None] * _home_odds(frames)
    penalties *= _BALANCED_PENALTY if checked else 1
    if bound:
        key = np.full(count, key_class(bound.tonic - frames.origin, bound.is_minor))
        keys, key_chance = [plain_key(bound)] * count, np.ones(count)
    else:
        key = np.array(viterbi(gains.copy(), penalties.tolist()))
        keys, key_chance = spell_keys(frames, key), key_chances[np.arange(count), key]
    keyed = _each_member(partial(_classify, frames, key), count, model.members, encoded)
    del encoded  # it is large
    chord, chance = _choose_chords(frames, keyed, key, checked)
    states = zip(model.members, keyed, strict=True)
    targets = softmax(_mean([network.classify_targets(net, each.state, key, chord) for net, each in states]))
    targets *= (key_chance * chance)[:, None]
    chords = with_sounding_sixths(frames, run_on(_spell(frames, keys, key, chord, targets), end))
    if six_fours:
        chords = with_cadential_six_fours(frames, chords)
    return Harmonies(run_on(chords, end), gains, penalties)


def _each_member(compute: Callable[..., _Result], frames: int, *columns: Sequence[Any]) -> list[_Result]:
    """Like `map`, but side by side where the piece is long enough to repay the threads."""
    if frames < _FEWEST_FRAMES_FOR_THREADS:
        return list(map(compute, *columns))
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(network.MEMBERS) as pool:
        return list(pool.map(compute, *columns))


def _mean(arrays: Sequence[Array]) -> Array:
    """Overwrites the first, since they are large."""
    total = arrays[0]
    for array in arrays[1:]:
        total += array
    total /= len(arrays)
    return total


def _balanced(key_chances: Array) -> Array:
    """The networks lean towards a piece's main key, and so would miss short modulations."""
    odds: Array = key_chances / (key_chances.mean(0) + 0.02) ** 0.25
    odds /= odds.sum(1, keepdims=True)
    return odds


def _encode(frames: Frames, bound: Key | None, net: Layers) -> Array:
    """Only the state is kept: the chord logits are nearly as large, and quickly had from it."""
    context = frames.context
    if bound:
        context = context.copy()
        context[:, :, RECORD_FEATURES] = 0
        context[:, (bound.tonic - frames.origin) % 12, OfContext.MAJOR_RECORD + bound.is_minor] = 1

    def encode(read: slice) -> list[Array]:
        group = frames.group[read]
        around, style = context[group[0] : group[-1] + 1], np.zeros_like(group)
        pitches, times = frames.pitches[read], frames.times[read]
        return [network.encode_state(net, pitches, times, group - group[0], around, style)]

    return in_chunks(encode, frames.group)[0]


def _classify(frames: Frames, key: Array, net: Layers, state: Array) -> network.Keyed:
    def classify(read: slice) -> network.Keyed:
        part = network.with_heads(net, state[read])
        return network.classify_chords(net, part, frames.times[read], key[read], np.zeros_like(key[read]))

    return network.Keyed(*in_chunks(classify, frames.group))


def _choose_chords(
    frames: Frames, keyed: Sequence[network.Keyed], key: Array, checked: bool
) -> tuple[Array, Array]:
    """Each frame's chord class and its probability. If `checked`, the notes must bear out each chord."""
    logits = _mean([each.chords for each in keyed])
    certain = bind_block_chords(frames, key // 2, logits)
    chances = softmax(logits)
    unlikely = (1 - np.tanh(_mean([each.change for each in keyed]) / 2)) / 2
    unlikely[certain] = 0
    penalties = ~changes(key) * (CHORD_PENALTY + UNLIKELY_CHORD_PENALTY * unlikely)
    chord = np.array(viterbi(np.multiply(chances, frames.worth[:, None], out=logits), penalties.tolist()))
    if checked:
        chord = keep_to_the_notes(frames, key, chord, chances)
    return chord, chances[np.arange(len(chord)), chord]


def _spell(frames: Frames, keys: Sequence[Key], key: Array, chord: Array, targets: Array) -> list[Chord]:
    """`targets` has each frame's probability of its key and chord together with each target."""
    firsts, worth = np.flatnonzero(changes(key) | changes(chord)), frames.worth[:, None]
    targets = np.add.reduceat(targets * worth, firsts) / np.add.reduceat(worth, firsts)
    columns = (
        firsts,
        frames.tick[firsts],
        frames.line[firsts],
        chord[firsts],
        targets.argmax(1),
        targets.max(1),
    )
    return [
        Chord(start, start, line, keys[first], numeral_of(number, target), round(confidence, 2))
        for first, start, line, number, target, confidence in zip(
            *(each.tolist() for each in columns), strict=True
        )
    ]


def _home_odds(frames: Frames) -> Array:
    """A few chords, such as `I iv I`, fit several keys.

    Then the key record counts for more, and so does a triad that both opens and closes the piece.
    """
    odds = np.ones(KEYS, np.float32)
    favour = max(_FEW_FRAMES / len(frames.tick), 1) ** 2
    odds[frames.context[0, :, RECORD_FEATURES].ravel() > 0] *= favour
    ends = frames.pitches[[0, -1]]
    for tonic in np.flatnonzero(ends[:, :, OfPitch.BASS].all(0)).tolist():
        for minor, third in enumerate((4, -3)):
            if ends[:, (tonic + third) % 12, OfPitch.AT_START].all():
                odds[key_class(tonic, bool(minor))] *= favour
    return odds


def _key_penalties(net: Layers, state: Array) -> Array:
    """A key changes more readily where the root does, and in a short piece."""
    states = np.array_split(state, len(state) // FRAMES_AT_ONCE + 1)
    parts = (network.with_heads(net, part).chords for part in states)
    roots = np.concatenate(
        [softmax(part.reshape(len(part), -1)).reshape(part.shape).sum(2) for part in parts]
    )
    same_root = np.concatenate(([0], np.minimum(roots[1:], roots[:-1]).sum(1)))
    return KEY_PENALTY * (1 + same_root) * np.clip(len(roots) / _SHORT_PIECE_FRAMES, 1, 8) ** 0.4
