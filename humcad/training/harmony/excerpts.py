"""Batches of excerpts, drawn at random from the training pieces."""

from collections.abc import Iterator, Sequence

import numpy as np

from humcad.models.arrays import Array

EXCERPT_FRAMES = 384
BATCH_FRAMES = 2048


def draw_excerpts(
    lengths: Sequence[int], weights: Sequence[float], random: np.random.Generator
) -> Iterator[list[tuple[int, slice]]]:
    """Batches of (piece, frames) without end. A frame is drawn in proportion to its piece's weight."""
    size = min(BATCH_FRAMES, sum(lengths))
    batch: list[tuple[int, slice]] = []
    room = size
    while True:
        pool = []
        for piece, (length, weight) in enumerate(zip(lengths, weights, strict=True)):
            for _ in range(int(weight + random.random())):
                first = int(random.integers(EXCERPT_FRAMES // 4, EXCERPT_FRAMES * 5 // 4))
                cuts = [0, *range(first, length - EXCERPT_FRAMES // 4, EXCERPT_FRAMES), length]
                pool += [(piece, start, stop) for start, stop in zip(cuts, cuts[1:], strict=False)]
        for index in random.permutation(len(pool)):
            piece, start, stop = pool[index]
            stop = min(stop, start + room)
            batch.append((piece, slice(start, stop)))
            room -= stop - start
            if not room:
                yield batch
                batch, room = [], size


def batches_per_epoch(lengths: Sequence[int], weights: Sequence[float]) -> float:
    return float(np.dot(lengths, weights)) / min(BATCH_FRAMES, sum(lengths))


def lay_out(opens: Array, sizes: Sequence[int]) -> tuple[Array, Array, Array]:
    """From the frames that open a group and each excerpt's number of groups: each frame's group in the
    batch, and each group's original number and excerpt.

    Batches of a few sizes let PyTorch reuse its kernels, so the last frames become groups to fill up.
    """
    original = np.cumsum(opens) - 1
    opens = opens.copy()
    opens[np.flatnonzero(~opens)[::-1][: -sum(sizes) % 16]] = True
    source = original[opens]
    return np.cumsum(opens) - 1, source, np.repeat(np.arange(len(sizes)), sizes)[source]
