"""The default harmonic analysis: frames, the network, then the steadiest keys and chords."""

import numpy as np

from humcad.analysis.harmony import network
from humcad.analysis.harmony.chords import Chord, plain_key, run_on
from humcad.analysis.harmony.classes import key_class
from humcad.analysis.harmony.decoding import numeral_of, spell_keys, steadiest_path
from humcad.analysis.harmony.frames import HINT_MAJOR, Array, Frames, changes, read_frames
from humcad.analysis.harmony.layers import Layers, softmax
from humcad.analysis.harmony.six_fours import is_chordal, with_cadential_six_fours
from humcad.score.keys import Key
from humcad.score.score import Score

# What a change must gain, in frames of usual length that are certainly right.
KEY_TOLL, CHORD_TOLL, UNLIKELY_CHORD_TOLL = 0.6, 0.05, 0.5
_SHORT_PIECE_FRAMES = 80


def analyse(score: Score, net: Layers, key: Key | None = None, six_fours: bool | None = None) -> list[Chord]:
    """The chords of a score; all in `key` where one is given.

    The analysts that the shipped network learned from often count a cadential six-four as V, and so does
    it. `six_fours` says whether to tell the two apart afterwards; None does so in chordal writing only.
    """
    return analyse_frames(read_frames(score), score.end, net, key, six_fours) if score.notes else []


def analyse_frames(
    frames: Frames, end: int, net: Layers, key: Key | None = None, six_fours: bool | None = None
) -> list[Chord]:
    chords = run_on(_decode(frames, net, key), end)
    if is_chordal(frames) if six_fours is None else six_fours:
        chords = with_cadential_six_fours(frames, chords)
    return run_on(chords, end)


def _decode(frames: Frames, net: Layers, bound: Key | None) -> list[Chord]:
    count = len(frames.tick)
    style = np.zeros(count, int)
    context = frames.context
    if bound:
        context = context.copy()
        context[:, :, HINT_MAJOR:] = 0
        context[:, (bound.tonic - frames.origin) % 12, HINT_MAJOR + bound.is_minor] = 1
    heard = network.hear(net, frames.pitches, frames.times, frames.group, context, style)
    worth = frames.worth[:, None]
    if bound:
        key = np.full(count, key_class(bound.tonic - frames.origin, bound.is_minor))
        keys, key_chance = [plain_key(bound)] * count, np.ones(count)
    else:
        chances = softmax(heard.keys)
        key = steadiest_path(chances * worth, _key_tolls(heard))
        keys, key_chance = spell_keys(frames, key), chances[np.arange(count), key]

    named = network.name_chords(net, heard, frames.times, key, style)
    chances = softmax(named.chords)
    unlikely = (1 - np.tanh(named.change / 2)) / 2
    chord = steadiest_path(chances * worth, ~changes(key) * (CHORD_TOLL + UNLIKELY_CHORD_TOLL * unlikely))
    firsts = np.flatnonzero(changes(key) | changes(chord))
    targets = softmax(network.name_targets(net, named.state, key, chord))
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


def _key_tolls(heard: network.Heard) -> Array:
    """A key changes more readily where the root does, and in a short piece."""
    roots = softmax(heard.chords.reshape(len(heard.chords), -1)).reshape(heard.chords.shape).sum(2)
    same_root = np.concatenate(([0], np.minimum(roots[1:], roots[:-1]).sum(1)))
    return KEY_TOLL * (1 + same_root) * np.clip(len(roots) / _SHORT_PIECE_FRAMES, 1, 8) ** 0.4
