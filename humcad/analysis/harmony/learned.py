"""The default harmonic analysis: frames, the network, then Viterbi decoding of keys and of chords."""

import numpy as np

from humcad.analysis.harmony import network
from humcad.analysis.harmony.chords import Chord, plain_key, run_on
from humcad.analysis.harmony.chunks import FRAMES_AT_ONCE, in_chunks
from humcad.analysis.harmony.classes import KEYS, key_class
from humcad.analysis.harmony.decoding import numeral_of, spell_keys
from humcad.analysis.harmony.features import RECORD_FEATURES, OfContext, OfPitch
from humcad.analysis.harmony.frames import Frames, read_frames
from humcad.analysis.harmony.plain_chords import bind_block_chords, is_chordal, with_sounding_sixths
from humcad.analysis.harmony.six_fours import with_cadential_six_fours
from humcad.models.arrays import Array, changes
from humcad.models.layers import Layers, softmax
from humcad.models.viterbi import viterbi
from humcad.score.score import Score
from humcad.theory.keys import Key

# What a change must gain, in frames of usual length that are certainly right.
KEY_PENALTY, CHORD_PENALTY, UNLIKELY_CHORD_PENALTY = 0.6, 0.05, 0.5
_SHORT_PIECE_FRAMES = 80
_FEW_FRAMES = 12


def analyse(score: Score, net: Layers, key: Key | None = None, six_fours: bool | None = None) -> list[Chord]:
    """The chords of a score; all in `key` where one is given.

    The analysts that the shipped network learned from often count a cadential six-four as V, and so does
    it. `six_fours` says whether to tell the two apart afterwards; None does so in chordal writing only.
    """
    return analyse_frames(read_frames(score), score.end, net, key, six_fours) if score.noteheads else []


def analyse_frames(
    frames: Frames, end: int, net: Layers, key: Key | None = None, six_fours: bool | None = None
) -> list[Chord]:
    chords = with_sounding_sixths(frames, run_on(_decode(frames, net, key), end))
    if is_chordal(frames) if six_fours is None else six_fours:
        chords = with_cadential_six_fours(frames, chords)
    return run_on(chords, end)


def _decode(frames: Frames, net: Layers, bound: Key | None) -> list[Chord]:
    count = len(frames.tick)
    encoded = _encode(frames, net, bound)
    worth = frames.worth[:, None]
    if bound:
        key = np.full(count, key_class(bound.tonic - frames.origin, bound.is_minor))
        keys, key_chance = [plain_key(bound)] * count, np.ones(count)
    else:
        chances = softmax(encoded.keys)
        key = np.array(viterbi(chances * worth * _home_odds(frames), _key_penalties(encoded).tolist()))
        keys, key_chance = spell_keys(frames, key), chances[np.arange(count), key]

    keyed = _classify(frames, net, encoded, key)
    del encoded
    certain = bind_block_chords(frames, key // 2, keyed.chords)
    chances, state = softmax(keyed.chords), keyed.state
    unlikely = (1 - np.tanh(keyed.change / 2)) / 2
    unlikely[certain] = 0
    del keyed
    penalties = ~changes(key) * (CHORD_PENALTY + UNLIKELY_CHORD_PENALTY * unlikely)
    chord = np.array(viterbi(chances * worth, penalties.tolist()))
    firsts = np.flatnonzero(changes(key) | changes(chord))
    targets = softmax(network.classify_targets(net, state, key, chord))
    targets *= worth * (key_chance * chances[np.arange(count), chord])[:, None]
    targets = np.add.reduceat(targets, firsts) / np.add.reduceat(worth, firsts)

    chords: list[Chord] = []
    for first, target, confidence in zip(
        firsts.tolist(), targets.argmax(1).tolist(), targets.max(1).tolist(), strict=True
    ):
        start, numeral = int(frames.tick[first]), numeral_of(int(chord[first]), target)
        chords.append(
            Chord(start, start, int(frames.line[first]), keys[first], numeral, round(confidence, 2))
        )
    return chords


def _encode(frames: Frames, net: Layers, bound: Key | None) -> network.Encoded:
    context = frames.context
    if bound:
        context = context.copy()
        context[:, :, RECORD_FEATURES] = 0
        context[:, (bound.tonic - frames.origin) % 12, OfContext.MAJOR_RECORD + bound.is_minor] = 1

    def encode(read: slice) -> network.Encoded:
        group = frames.group[read]
        around, style = context[group[0] : group[-1] + 1], np.zeros_like(group)
        return network.encode(net, frames.pitches[read], frames.times[read], group - group[0], around, style)

    return network.Encoded(*in_chunks(encode, frames.group))


def _classify(frames: Frames, net: Layers, encoded: network.Encoded, key: Array) -> network.Keyed:
    def classify(read: slice) -> network.Keyed:
        part = network.Encoded(*(array[read] for array in encoded))
        return network.classify_chords(net, part, frames.times[read], key[read], np.zeros_like(key[read]))

    return network.Keyed(*in_chunks(classify, frames.group))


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


def _key_penalties(encoded: network.Encoded) -> Array:
    """A key changes more readily where the root does, and in a short piece."""
    parts = np.array_split(encoded.chords, len(encoded.chords) // FRAMES_AT_ONCE + 1)
    roots = np.concatenate(
        [softmax(part.reshape(len(part), -1)).reshape(part.shape).sum(2) for part in parts]
    )
    same_root = np.concatenate(([0], np.minimum(roots[1:], roots[:-1]).sum(1)))
    return KEY_PENALTY * (1 + same_root) * np.clip(len(roots) / _SHORT_PIECE_FRAMES, 1, 8) ** 0.4
