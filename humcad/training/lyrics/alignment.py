"""Which letter of a word makes which phonemes: none, one or two each, learned by Viterbi training."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from humcad.analysis.lyrics.sounds import phonemes, unstressed
from humcad.models.arrays import Floats, Integers

ROUNDS = 4


def align(entries: Sequence[tuple[str, str]]) -> list[tuple[str, list[str]]]:
    """Each word with the sounds of each of its letters. Abbreviations and other misfits are left out."""
    letters: dict[str, int] = defaultdict(lambda: len(letters))
    sounds: dict[str, int] = defaultdict(lambda: len(sounds) + 1)
    shapes = defaultdict(list)
    for word, pronunciation in entries:
        parts = phonemes(pronunciation)
        if 0 < len(parts) <= len(word) + 2:
            shapes[len(word), len(parts)].append((word, parts))
    batches = [
        (
            np.array([[letters[letter] for letter in word] for word, _ in group]),
            np.array([[sounds[unstressed(part)] for part in parts] for _, parts in group]),
        )
        for group in shapes.values()
    ]
    # counts[letter, first, second], where sound 0 is none. Words with a sound for each letter make the start.
    counts = np.zeros((len(letters), len(sounds) + 1, len(sounds) + 1))
    for spelt, spoken in batches:
        if spelt.shape == spoken.shape:
            np.add.at(counts, (spelt, spoken, np.zeros_like(spoken)), 1)
    counts[:, 0, 0] = counts.sum((1, 2)) * 0.1
    for _ in range(ROUNDS):
        counts[:, :, 0] += 0.01
        scores = np.log((counts + 0.001) / counts.sum((1, 2), keepdims=True))
        paths = [_best_paths(spelt, spoken, scores) for spelt, spoken in batches]
        counts = np.zeros_like(counts)
        for (spelt, spoken), (ends, _) in zip(batches, paths, strict=True):
            taken = np.diff(ends)
            padded = np.pad(spoken, ((0, 0), (0, 2)))
            first, second = (np.take_along_axis(padded, ends[:, :-1] + n, 1) * (taken > n) for n in (0, 1))
            np.add.at(counts, (spelt, first, second), 1)
    return [
        (word, ["".join(parts[start:stop]) for start, stop in zip(cuts, cuts[1:], strict=False)])
        for group, (ends, totals) in zip(shapes.values(), paths, strict=True)
        for (word, parts), cuts, total in zip(group, ends.tolist(), totals, strict=True)
        if total > -8 - 1.5 * len(word)
    ]


def _best_paths(spelt: Integers, spoken: Integers, scores: Floats) -> tuple[Integers, Floats]:
    """For words of one shape: how many phonemes are used up after each letter, and the path's score."""
    count, length = spelt.shape
    best = np.full((count, spoken.shape[1] + 1), -np.inf)
    best[:, 0] = 0
    steps = []
    for letter in spelt.T[:, :, None]:
        options = np.full((3, *best.shape), -np.inf)
        options[0] = best + scores[letter, 0, 0]
        options[1, :, 1:] = best[:, :-1] + scores[letter, spoken, 0]
        options[2, :, 2:] = best[:, :-2] + scores[letter, spoken[:, :-1], spoken[:, 1:]]
        # Rounding makes the two letters of `tt` tie, so that the same one is always the silent one.
        steps.append(options.round(6).argmax(0))
        best = options.max(0)
    ends = np.full((count, length + 1), spoken.shape[1])
    for place in range(length - 1, -1, -1):
        ends[:, place] = ends[:, place + 1] - steps[place][np.arange(count), ends[:, place + 1]]
    return ends, best[:, -1]
