"""Adam and Muon in numpy. An optimiser serves one array, and turns each of its gradients into a direction.

The caller scales the direction by its learning rate, and applies weight decay.
"""

import numpy as np

from humcad.models.arrays import Floats


class Adam:
    """`damping` adds that share of the array's mean spread to each weight's, so rare weights move slowly."""

    def __init__(self, damping: float = 0) -> None:
        self.damping = damping
        self.mean: Floats = np.zeros((), np.float32)
        self.square: Floats = self.mean
        self.steps = 0

    def direction(self, gradient: Floats) -> Floats:
        self.steps += 1
        mean = self.mean + 0.1 * (gradient - self.mean)
        # Left to fade, the mean of a rare weight would reach the slow, denormal floats.
        self.mean = mean * (np.abs(mean) >= 1e-20)
        self.square = self.square + 0.01 * (gradient * gradient + 1e-20 - self.square)
        spread = np.sqrt(self.square / (1 - 0.99**self.steps))
        return mean / (spread + self.damping * spread.mean() + 1e-6)


class Muon:
    """The Nesterov momentum of a matrix, or of a stack of them, orthogonalised (Jordan and others, 2024)."""

    def __init__(self, momentum: float = 0.9, iterations: int = 4) -> None:
        self.momentum = momentum
        self.iterations = iterations
        self.mean: Floats | float = 0.0

    def direction(self, gradient: Floats) -> Floats:
        """Its singular values are brought near 1 by Newton-Schulz iteration."""
        self.mean = gradient + self.momentum * (self.mean - gradient)
        ahead = gradient + self.momentum * (self.mean - gradient)
        tall = ahead.shape[-2] > ahead.shape[-1]
        wide = ahead.swapaxes(-1, -2) if tall else ahead
        wide = wide / ((wide * wide).sum(axis=(-2, -1), keepdims=True) ** 0.5 + 1e-12)
        for _ in range(self.iterations):
            gram = wide @ wide.swapaxes(-1, -2)
            wide = 3.4445 * wide + (2.0315 * gram @ gram - 4.775 * gram) @ wide
        return wide.swapaxes(-1, -2) if tall else wide
