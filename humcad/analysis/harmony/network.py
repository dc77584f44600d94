"""The harmony network: keys for all twelve tonics at once, then chords as seen from the chosen key.

The first half has the same weights for every pitch, so what it learns in one key holds in all. It reads
frames, then groups of frames over a wide reach, then frames again. The second half turns each frame to
its key, and corrects the first half's chords by what is usual on each degree.
"""

from typing import NamedTuple

import numpy as np

from humcad.analysis.harmony.classes import CHORDS, FORMS, QUALITIES, QUALITY_OF_FORM, STEMS, TARGETS
from humcad.analysis.harmony.features import SHAPE_FEATURES, OfContext, OfPitch, OfTime
from humcad.models.layers import Layers, Shapes, Tensor, block_shapes, turn
from humcad.models.weights import NetworkFiles, join_members

FRAME_WIDTH, GROUP_WIDTH, KEYED_WIDTH = 48, 80, 128
NARROW, TURNED = 8, 16
EARLY_STEPS, GROUP_STEPS, LATE_STEPS, KEYED_STEPS = (1, 2, 1), (1, 2, 4, 8, 16, 1), (1, 2), (1, 2, 4, 1)
STYLES = 4
MEMBERS = 2


class Encoded(NamedTuple):
    """Logits of `keys` [frame, KEYS] and `chords` [frame, root, form], and the `state` behind them."""

    keys: Tensor
    chords: Tensor
    state: Tensor


class Keyed(NamedTuple):
    """Logits of `chords` [frame, CHORDS] in the key and of their `change`, and the `state` behind them."""

    chords: Tensor
    change: Tensor
    state: Tensor


def _shapes() -> Shapes:
    found: Shapes = {
        "notes": (len(OfPitch), FRAME_WIDTH),
        "shape": (12 * SHAPE_FEATURES, FRAME_WIDTH),
        "times": (len(OfTime), FRAME_WIDTH),
        "style.table": (STYLES, FRAME_WIDTH),
        "up": (FRAME_WIDTH, GROUP_WIDTH),
        "context": (12 * len(OfContext), GROUP_WIDTH),
        "down": (GROUP_WIDTH, FRAME_WIDTH),
        "keys.head": (FRAME_WIDTH, 2),
        "forms.head": (FRAME_WIDTH, len(FORMS)),
        "narrow": (FRAME_WIDTH, TURNED),
        "turned": (12 * TURNED, KEYED_WIDTH),
        "tonic": (FRAME_WIDTH, KEYED_WIDTH),
        "keyed_times": (len(OfTime), KEYED_WIDTH),
        "mode.table": (2 * STYLES, KEYED_WIDTH),
        "chords.head": (KEYED_WIDTH, CHORDS),
        "change.head": (KEYED_WIDTH, 1),
        "applied": (KEYED_WIDTH, KEYED_WIDTH),
        "stem.table": (STEMS, KEYED_WIDTH),
        "targets.head": (KEYED_WIDTH, TARGETS),
    }
    for stage, steps, width, narrow in (
        ("early", EARLY_STEPS, FRAME_WIDTH, NARROW),
        ("group", GROUP_STEPS, GROUP_WIDTH, NARROW),
        ("late", LATE_STEPS, FRAME_WIDTH, NARROW),
        ("keyed", KEYED_STEPS, KEYED_WIDTH, 0),
    ):
        for number in range(len(steps)):
            found |= block_shapes(f"{stage}{number}", width, narrow)
    return found


MODEL = NetworkFiles("harmony", _shapes(), MEMBERS, lambda only: join_members([only]), __file__)


def encode(
    net: Layers, pitches: Tensor, times: Tensor, group: Tensor, context: Tensor, style: Tensor
) -> Encoded:
    return with_heads(net, encode_state(net, pitches, times, group, context, style))


def with_heads(net: Layers, state: Tensor) -> Encoded:
    return Encoded(key_logits(net, state), net.linear(state, "forms.head"), state)


def key_logits(net: Layers, state: Tensor) -> Tensor:
    return net.linear(state, "keys.head").reshape(len(state), -1)


def encode_state(
    net: Layers, pitches: Tensor, times: Tensor, group: Tensor, context: Tensor, style: Tensor
) -> Tensor:
    when = net.add(net.linear(times, "times"), net.rows(net.weights["style.table"], style))
    x = net.add(net.linear(pitches, "notes"), net.across_pitches(pitches[:, :, :SHAPE_FEATURES], "shape"))
    x = net.add(x, when[:, None])
    for number, step in enumerate(EARLY_STEPS):
        x = net.block(x, f"early{number}", step)
    wide = net.add(net.linear(net.pool(x, group), "up"), net.across_pitches(context, "context"))
    for number, step in enumerate(GROUP_STEPS):
        wide = net.block(wide, f"group{number}", step, grouped=True)
    x = net.add(net.rows(net.linear(wide, "down"), group), x)
    for number, step in enumerate(LATE_STEPS):
        x = net.block(x, f"late{number}", step)
    return x


def classify_chords(net: Layers, encoded: Encoded, times: Tensor, key: Tensor, style: Tensor) -> Keyed:
    count, tonic = len(key), key // 2
    x = net.linear(turn(net.linear(encoded.state, "narrow"), tonic, net).reshape(count, -1), "turned")
    on_tonic = net.rows(encoded.state.reshape(count * 12, -1), np.arange(count) * 12 + tonic)
    x = net.add(net.add(x, net.linear(on_tonic, "tonic")), net.linear(times, "keyed_times"))
    x = net.add(x, net.rows(net.weights["mode.table"], style * 2 + key % 2))
    for number, step in enumerate(KEYED_STEPS):
        x = net.block(x, f"keyed{number}", step)
    chords = net.add(net.linear(x, "chords.head"), turn(encoded.chords, tonic, net).reshape(count, -1))
    return Keyed(chords, net.linear(x, "change.head")[:, 0], x)


def classify_targets(net: Layers, state: Tensor, key: Tensor, chord: Tensor) -> Tensor:
    """Logits [frame, TARGETS] of the key that each frame's chord is applied to."""
    root, form = np.divmod(chord, len(FORMS))
    stem = (key % 2 * 12 + root) * len(QUALITIES) + np.array(QUALITY_OF_FORM)[form]
    hidden = net.add(net.linear(state, "applied"), net.rows(net.weights["stem.table"], stem))
    return net.linear(net.activate(hidden), "targets.head")
