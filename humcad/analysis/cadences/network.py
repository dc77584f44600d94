"""The cadence network: a few small members that read frames, then groups, then frames, and are averaged."""

from humcad.analysis.cadences.features import FEATURES
from humcad.models.layers import Layers, Shapes, Tensor, block_shapes
from humcad.models.weights import NetworkFiles
from humcad.theory.cadences import TYPES

MEMBERS = 3
WIDTH = 64
EARLY_STEPS, GROUP_STEPS, LATE_STEPS = (1, 2), (1, 2, 4, 8), (1, 2)
CLASSES = 1 + len(TYPES)


def member_shapes(member: int) -> Shapes:
    found: Shapes = {f"{member}.features": (FEATURES, WIDTH), f"{member}.types.head": (WIDTH, 2 * CLASSES)}
    for stage, steps in (("early", EARLY_STEPS), ("group", GROUP_STEPS), ("late", LATE_STEPS)):
        for number in range(len(steps)):
            found |= block_shapes(f"{member}.{stage}{number}", WIDTH)
    return found


MODEL = NetworkFiles(
    "cadences", {name: shape for n in range(MEMBERS) for name, shape in member_shapes(n).items()}, __file__
)


def cadence_logits(net: Layers, member: int, features: Tensor, group: Tensor) -> Tensor:
    """[frame, 2, CLASSES]: no cadence or its type, first at this very frame, then anywhere near it.

    The second only helps training, by giving each label more frames to teach.
    """
    x = net.linear(features, f"{member}.features")
    for number, step in enumerate(EARLY_STEPS):
        x = net.block(x, f"{member}.early{number}", step)
    wide = net.pool(x, group)
    for number, step in enumerate(GROUP_STEPS):
        wide = net.block(wide, f"{member}.group{number}", step, grouped=True)
    x = net.add(net.rows(wide, group), x)
    for number, step in enumerate(LATE_STEPS):
        x = net.block(x, f"{member}.late{number}", step)
    return net.linear(x, f"{member}.types.head").reshape(len(x), 2, CLASSES)
