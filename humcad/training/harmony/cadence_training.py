"""Teaching the cadence network where an analyst ends phrases."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import torch
from torch.nn import functional

from humcad.analysis.harmony import cadence_network
from humcad.analysis.harmony.cadence_features import describe
from humcad.analysis.harmony.cadences import TYPES, Cadence
from humcad.analysis.harmony.chords import Chord
from humcad.analysis.harmony.frames import METER_FEATURES, Array, Frames, changes
from humcad.analysis.harmony.layers import Tensor
from humcad.analysis.learned.storage import Arrays
from humcad.training.harmony.descent import Schedule, descend
from humcad.training.harmony.excerpts import draw_excerpts, lay_out, steps_for
from humcad.training.harmony.torch_layers import TorchLayers

RATE, DECAY, DROPOUT, FEATURE_DROPOUT = 0.008, 0.1, 0.15, 0.1
_NEAR_FRAMES = 4


class Example(NamedTuple):
    """`readings` are the features under each analysis of the chords, and `labels` is [frame, 2]."""

    readings: list[Array]
    group: Array
    labels: Array
    weight: float


def make_example(
    frames: Frames,
    analyses: Sequence[Sequence[Chord]],
    sections: Sequence[int],
    cadences: Sequence[Cadence],
    weight: float,
) -> Example:
    """Learning from both the analyst's chords and harman's prepares the network for either."""
    labels = np.zeros((len(frames.tick), 2), np.int64)
    for cadence in cadences:
        frame = max(int(np.searchsorted(frames.tick, cadence.tick, "right")) - 1, 0)
        labels[frame, 0] = 1 + TYPES.index(cadence.type)
        labels[max(frame - _NEAR_FRAMES, 0) : frame + _NEAR_FRAMES, 1] = labels[frame, 0]
    readings = [describe(frames, chords, sections).astype(np.float16) for chords in analyses if chords]
    return Example(readings, frames.group, labels, weight)


def _excerpt(example: Example, span: slice, random: np.random.Generator) -> tuple[Array, ...]:
    features = example.readings[random.integers(len(example.readings))][span].copy()
    if random.random() < 0.05:
        features[:, METER_FEATURES] = 0
    return features, changes(example.group[span]), example.labels[span]


def _loss(member: int, weights: Mapping[str, Tensor], excerpts: list[tuple[Array, ...]]) -> Tensor:
    features, opens, labels = map(np.concatenate, zip(*excerpts, strict=True))
    group, _, excerpt = lay_out(opens, [int(excerpt[1].sum()) for excerpt in excerpts])
    net = TorchLayers(weights, excerpt, DROPOUT)
    kept = (torch.rand(len(excerpts), features.shape[1]) >= FEATURE_DROPOUT) / (1 - FEATURE_DROPOUT)
    kept = net.tensor(kept.numpy())[torch.from_numpy(excerpt[group])]
    logits = cadence_network.cadence_logits(net, member, net.tensor(features) * kept, group).float()
    here, near = (functional.cross_entropy(logits[:, n], torch.from_numpy(labels[:, n])) for n in range(2))
    return 10 * here + near


def fit(start: Arrays, examples: Sequence[Example], epochs: float, pace: float, seed: int) -> Arrays:
    """`pace` scales the learning rate: 1 from scratch, less to adapt a model."""
    random = np.random.default_rng(seed)
    torch.manual_seed(seed)
    lengths, weights = [len(example.group) for example in examples], [example.weight for example in examples]
    batches = draw_excerpts(lengths, weights, random)
    schedule = Schedule(steps_for(lengths, weights, epochs), RATE * pace, DECAY)

    def loss(member: int, current: Mapping[str, Tensor]) -> Tensor:
        return _loss(
            member, current, [_excerpt(examples[piece], span, random) for piece, span in next(batches)]
        )

    trained: Arrays = {}
    for member in range(cadence_network.MEMBERS):
        own = {name: start[name] for name in cadence_network.member_shapes(member)}
        trained |= descend(own, partial(loss, member), schedule)
    return trained
