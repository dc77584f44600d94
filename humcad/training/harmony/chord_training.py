"""Teaching the harmony network an analyst's keys and chords."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch.nn import functional

from humcad.analysis.harmony import network
from humcad.analysis.harmony.chords import Chord, written_chords
from humcad.analysis.harmony.classes import CHORDS, FORMS, KEYS, UNKNOWN, chord_class, key_class, target_class
from humcad.analysis.harmony.features import (
    METER_FEATURES,
    PIECE_FEATURES,
    PROFILE_FEATURES,
    RECORD_FEATURES,
    SHAPE_FEATURES,
    OfContext,
    OfPitch,
    OfTime,
)
from humcad.analysis.harmony.frames import Frames, read_frames
from humcad.models.arrays import Array, changes
from humcad.models.layers import Tensor
from humcad.models.storage import Arrays
from humcad.models.weights import join_members, split_members
from humcad.score.score import Score
from humcad.theory.chords import DIMINISHED, MAJOR
from humcad.training.groups import Listing
from humcad.training.harmony.credibility import credibility
from humcad.training.harmony.descent import Plan, Schedule, descend
from humcad.training.harmony.excerpts import batches_per_epoch, draw_excerpts, lay_out
from humcad.training.harmony.torch_layers import TorchLayers

# Cooled any further, the network learns its analysts by heart, and does worse on other works.
SCHEDULE = Schedule(steps=32, rate=0.008, decay=0.2, last=0.5)
DROPOUT = 0.12
FEATURE_DROPOUT = 0.15
_LEAST_TRUST = 0.15


class ChordExample(NamedTuple):
    """A piece's frames with the classes of their labels. `worth` weighs each frame, `weight` the piece."""

    pitches: Array
    times: Array
    group: Array
    context: Array
    key: Array
    chord: Array
    target: Array
    worth: Array
    style: int
    weight: float


def read_example(score: Score, listing: Listing) -> ChordExample:
    return make_example(read_frames(score), written_chords(score), listing.style, listing.weight)


def make_example(frames: Frames, chords: Sequence[Chord], style: int, weight: float) -> ChordExample:
    index = frames.chord_indices(chords)
    classes = [
        (key_class(key.tonic - frames.origin, key.is_minor), chord_class(numeral), target_class(numeral))
        for key, numeral in ((chord.key, chord.numeral) for chord in chords)
    ]
    key, chord, target = np.array(classes)[index].T
    worth = frames.worth / frames.worth.mean() * credibility(frames, chords)
    pitches, context = frames.pitches.astype(np.float16), frames.context.astype(np.float16)
    return ChordExample(
        pitches, frames.times, frames.group, context, key, chord, target, worth, style, weight
    )


def _augment(pitches: Array, times: Array, context: Array, random: np.random.Generator) -> Array:
    """Hide some of what lets the network learn a passage by heart. Changes `times` and `context` in place."""
    times[:, PIECE_FEATURES] += random.normal(0, 0.25, times[0, PIECE_FEATURES].shape)
    context[:, :, PROFILE_FEATURES] *= random.lognormal(0, 0.25, (12, OfContext.SIGNATURE)) * (
        random.random(OfContext.SIGNATURE) > FEATURE_DROPOUT
    )
    seen = (random.random(len(OfPitch)) > FEATURE_DROPOUT) | (np.arange(len(OfPitch)) < SHAPE_FEATURES)
    kept = (random.random((len(pitches), 12, 1)) > FEATURE_DROPOUT / 3) | (
        pitches[:, :, OfPitch.LOWEST, None] > 0
    )
    augmented: Array = pitches.astype(np.float32) * (kept & seen)
    return augmented


def _excerpt(example: ChordExample, span: slice, random: np.random.Generator) -> tuple[Array, ...]:
    """Part of a piece, at times without what a score may lack: meter, fermatas, signature or key record."""
    group = example.group[span]
    times, context = example.times[span].copy(), example.context[group[0] : group[-1] + 1].astype(np.float32)
    if random.random() < 0.08:
        times[:, METER_FEATURES] = 0
    if random.random() < 0.25:
        times[:, OfTime.FERMATA] = 0
    if random.random() < 0.3:
        context[:, :, OfContext.SIGNATURE] = 0
    if random.random() < 0.4:
        context[:, :, RECORD_FEATURES] = 0
    elif not context[:, :, RECORD_FEATURES].any() and random.random() < 0.4:
        home = random.choice([example.key[0], example.key[-1], random.integers(24)], p=[0.6, 0.3, 0.1])
        context[:, home // 2, OfContext.MAJOR_RECORD + home % 2] = 1
    key, chord, target = example.key[span], example.chord[span], example.target[span]
    named_in = key
    if random.random() < 0.06:
        named_in = np.full_like(key, example.key[0])
        chord, target = _in_other_key(key, chord, target, named_in)
    pitches = _augment(example.pitches[span], times, context, random)
    style = np.full(len(group), example.style)
    return pitches, times, changes(group), context, style, key, named_in, chord, target, example.worth[span]


def _in_other_key(key: Array, chord: Array, target: Array, bound: Array) -> tuple[Array, Array]:
    """The labels as `harman --key` should give them: other keys' dominants become applied chords."""
    shift = key // 2 - bound // 2
    root, form = np.divmod(chord, len(FORMS))
    triad = np.array([(shape.triad == MAJOR) + 2 * (shape.triad == DIMINISHED) for shape in FORMS])[form]
    dominant = ((root == 1) & (triad == 1)) | ((root == 5) & (triad == 2))
    local = np.where(target > 0, target - 1, key % 2)
    applied_to = (local + 2 * shift) % KEYS
    applied = ((target > 0) | dominant) & (applied_to > 1)
    return np.where(chord == UNKNOWN, chord, (chord + shift * len(FORMS)) % CHORDS), applied * (
        1 + applied_to
    )


def _loss(weights: Mapping[str, Tensor], excerpts: list[tuple[Array, ...]]) -> Tensor:
    pitches, times, opens, context, style, true_key, key, chord, target, worth = map(
        np.concatenate, zip(*excerpts, strict=True)
    )
    group, source, excerpt = lay_out(opens, [len(excerpt[3]) for excerpt in excerpts])
    net = TorchLayers(weights, excerpt, DROPOUT)
    when = net.tensor(times)
    encoded = network.encode(net, net.tensor(pitches), when, group, net.tensor(context[source]), style)
    keyed = network.classify_chords(net, encoded, when, key, style)
    known = chord != UNKNOWN
    chord = np.maximum(chord, 0)
    sounded = (chord + key // 2 * len(FORMS)) % CHORDS

    def cross_entropy(logits: Tensor, classes: Array, counts: Array, smoothing: float = 0) -> Tensor:
        losses = functional.cross_entropy(
            logits.float(), torch.from_numpy(classes), reduction="none", label_smoothing=smoothing
        )
        # A label that the network finds very unlikely is often one analyst's whim, so it pulls less.
        trust = _LEAST_TRUST + (-losses.detach() / 2).exp()
        return (losses * trust) @ torch.from_numpy(counts).float() / len(classes)

    change = torch.from_numpy(changes(sounded)).float()
    return (
        cross_entropy(encoded.keys, true_key, worth, 0.01)
        + 0.4 * cross_entropy(encoded.chords.reshape(len(key), -1), sounded, worth * known)
        + 0.8 * cross_entropy(keyed.chords, chord, worth * known)
        + 0.5 * cross_entropy(network.classify_targets(net, keyed.state, key, chord), target, worth * known)
        + 0.6 * functional.binary_cross_entropy_with_logits(keyed.change.float(), change)
    )


def fit(start: Arrays, examples: Sequence[ChordExample], plan: Plan) -> Arrays:
    random = np.random.default_rng(plan.seed)
    torch.manual_seed(plan.seed)
    lengths, weights = [len(example.key) for example in examples], [example.weight for example in examples]
    batches = draw_excerpts(lengths, weights, random)

    def loss(current: Mapping[str, Tensor]) -> Tensor:
        return _loss(current, [_excerpt(examples[piece], span, random) for piece, span in next(batches)])

    schedule = plan.schedule(batches_per_epoch(lengths, weights), SCHEDULE)
    return join_members([descend(member, loss, schedule) for member in split_members(start)])
