"""The cadence network: small members that read frames, then groups, then frames, and are averaged."""

import numpy as np

from humcad.analysis.cadences.features import FEATURES, FIRST_FEATURES
from humcad.models.layers import Layers, Shapes, Tensor, block_shapes
from humcad.models.storage import Arrays
from humcad.models.weights import NetworkFiles
from humcad.theory.cadences import TYPES

MEMBERS = 2
WIDTH = 64
EARLY_STEPS, GROUP_STEPS, LATE_STEPS = (1, 2), (1, 2, 4, 8), (1, 2)
CLASSES = 1 + len(TYPES)


def _shapes() -> Shapes:
    found: Shapes = {"features": (FEATURES, WIDTH), "types.head": (WIDTH, 2 * CLASSES)}
    for stage, steps in (("early", EARLY_STEPS), ("group", GROUP_STEPS), ("late", LATE_STEPS)):
        for number in range(len(steps)):
            found |= block_shapes(f"{stage}{number}", WIDTH)
    return found


def _migrate(weights: Arrays) -> Arrays:
    """The features that were added later count for nothing."""
    return {
        name: np.pad(array, ((0, FEATURES - FIRST_FEATURES), (0, 0)))
        if array.shape == (FIRST_FEATURES, WIDTH)
        else array
        for name, array in weights.items()
    }


MODEL = NetworkFiles("cadences", _shapes(), MEMBERS, _migrate, __file__)


def cadence_logits(net: Layers, features: Tensor, group: Tensor) -> Tensor:
    """[frame, 2, CLASSES]: no cadence or its type, first at this very frame, then anywhere near it.

    The second only helps training, by giving each label more frames to teach.
    """
    x = net.linear(features, "features")
    for number, step in enumerate(EARLY_STEPS):
        x = net.block(x, f"early{number}", step)
    wide = net.pool(x, group)
    for number, step in enumerate(GROUP_STEPS):
        wide = net.block(wide, f"group{number}", step, grouped=True)
    x = net.add(net.rows(wide, group), x)
    for number, step in enumerate(LATE_STEPS):
        x = net.block(x, f"late{number}", step)
    return net.linear(x, "types.head").reshape(len(x), 2, CLASSES)
