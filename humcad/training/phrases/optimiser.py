"""Gradient descent for the phrase network: Muon for its inner matrices, and Adam for the rest.

Muon (Jordan and others, 2024) moves a matrix along the orthogonalised average of its gradients.
"""

import numpy as np

from humcad.analysis.phrases.network import Weights
from humcad.models.lstm import Floats

_ORTHOGONAL = ("reading", "mixing")
_DECAY = 0.2


class Optimiser:
    def __init__(self, weights: Weights) -> None:
        self.weights = weights
        self.means = Weights(*map(np.zeros_like, weights))
        self.squares = Weights(*map(np.zeros_like, weights))
        self.steps = 0

    def step(self, gradients: Weights, rate: float) -> None:
        self.steps += 1
        for name, weight, gradient, mean, square in zip(
            Weights._fields, self.weights, gradients, self.means, self.squares, strict=True
        ):
            mean += 0.1 * (gradient - mean)
            if name in _ORTHOGONAL:
                change = _orthogonalised(0.9 * mean + 0.1 * gradient)
            else:
                square += 0.01 * (gradient * gradient + 1e-20 - square)
                change = mean / (np.sqrt(square / (1 - 0.99**self.steps)) + 1e-6)
                # Left to fade, the mean of a rare word would reach the slow, denormal floats.
                mean[np.abs(mean) < 1e-20] = 0
            weight *= 1 - rate * _DECAY
            weight -= rate * change


def _orthogonalised(matrices: Floats) -> Floats:
    """By Newton-Schulz iteration, scaled to the size of a step of Adam."""
    tall = matrices.shape[-2] > matrices.shape[-1]
    wide = matrices.swapaxes(-1, -2) if tall else matrices
    wide = wide / (np.sqrt((wide * wide).sum(axis=(-1, -2), keepdims=True)) + 1e-12)
    for _ in range(4):
        gram = wide @ wide.swapaxes(-1, -2)
        wide = 3.4445 * wide + (2.0315 * gram @ gram - 4.775 * gram) @ wide
    wide *= 0.2 * wide.shape[-1] ** 0.5
    return wide.swapaxes(-1, -2) if tall else wide
