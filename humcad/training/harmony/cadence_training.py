"""Teaching the cadence network where an analyst ends phrases."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch.nn import functional

from humcad.analysis.cadences import network as cadence_network
from humcad.analysis.cadences.cadences import Cadence, written_cadences
from humcad.analysis.cadences.features import describe
from humcad.analysis.cadences.learned import section_ends
from humcad.analysis.harmony.chords import Chord, written_chords
from humcad.analysis.harmony.features import METER_FEATURES
from humcad.analysis.harmony.frames import Frames, read_frames
from humcad.analysis.harmony.learned import analyse
from humcad.analysis.harmony.network import MODEL
from humcad.models.arrays import Array, changes
from humcad.models.layers import Tensor
from humcad.models.storage import Arrays
from humcad.models.weights import Ensemble, join_members, split_members
from humcad.score.score import Score
from humcad.theory.cadences import TYPES
from humcad.training.groups import Listing
from humcad.training.harmony.descent import Plan, Schedule, descend
from humcad.training.harmony.excerpts import batches_per_epoch, draw_excerpts, lay_out
from humcad.training.harmony.torch_layers import TorchLayers

SCHEDULE = Schedule(steps=12, rate=0.012, decay=0.5)
DROPOUT, FEATURE_DROPOUT = 0.15, 0.15
_NEAR_FRAMES = 4


class CadenceExample(NamedTuple):
    """`readings` are the features under each analysis of the chords, and `labels` is [frame, 2]."""

    readings: list[Array]
    group: Array
    labels: Array
    weight: float


def read_example(score: Score, listing: Listing, harmony: Ensemble | None = None) -> CadenceExample:
    frames = read_frames(score)
    analyses = written_chords(score), analyse(frames, score.end, harmony or MODEL.load()).chords
    return make_example(frames, analyses, section_ends(score), written_cadences(score), listing.weight)


def make_example(
    frames: Frames,
    analyses: Sequence[Sequence[Chord]],
    sections: Sequence[int],
    cadences: Sequence[Cadence],
    weight: float,
) -> CadenceExample:
    """Learning from both the analyst's chords and harman's prepares the network for either."""
    labels = np.zeros((len(frames.tick), 2), np.int64)
    for cadence in cadences:
        frame = max(int(np.searchsorted(frames.tick, cadence.tick, "right")) - 1, 0)
        labels[frame, 0] = 1 + TYPES.index(cadence.type)
        labels[max(frame - _NEAR_FRAMES, 0) : frame + _NEAR_FRAMES, 1] = labels[frame, 0]
    readings = [describe(frames, chords, sections).astype(np.float16) for chords in analyses if chords]
    return CadenceExample(readings, frames.group, labels, weight)


def _excerpt(example: CadenceExample, span: slice, random: np.random.Generator) -> tuple[Array, ...]:
    features = example.readings[random.integers(len(example.readings))][span].copy()
    if random.random() < 0.05:
        features[:, METER_FEATURES] = 0
    return features, changes(example.group[span]), example.labels[span]


def _loss(weights: Mapping[str, Tensor], excerpts: list[tuple[Array, ...]]) -> Tensor:
    features, opens, labels = map(np.concatenate, zip(*excerpts, strict=True))
    group, _, excerpt = lay_out(opens, [int(excerpt[1].sum()) for excerpt in excerpts])
    net = TorchLayers(weights, excerpt, DROPOUT)
    kept = (torch.rand(len(excerpts), features.shape[1]) >= FEATURE_DROPOUT) / (1 - FEATURE_DROPOUT)
    kept = net.tensor(kept.numpy())[torch.from_numpy(excerpt[group])]
    logits = cadence_network.cadence_logits(net, net.tensor(features) * kept, group).float()
    here, near = (functional.cross_entropy(logits[:, n], torch.from_numpy(labels[:, n])) for n in range(2))
    return 10 * here + near


def fit(start: Arrays, examples: Sequence[CadenceExample], plan: Plan) -> Arrays:
    random = np.random.default_rng(plan.seed)
    torch.manual_seed(plan.seed)
    lengths, weights = [len(example.group) for example in examples], [example.weight for example in examples]
    batches = draw_excerpts(lengths, weights, random)
    schedule = plan.schedule(batches_per_epoch(lengths, weights), SCHEDULE)

    def loss(current: Mapping[str, Tensor]) -> Tensor:
        return _loss(current, [_excerpt(examples[piece], span, random) for piece, span in next(batches)])

    return join_members([descend(member, loss, schedule) for member in split_members(start)])
