"""The networks' operations in PyTorch, for a batch of excerpts laid end to end."""

from collections.abc import Mapping

import numpy as np
import torch
from torch.nn import functional

from humcad.models.layers import Layers, Tensor

# bfloat16 is several times faster on processors that have it, and far slower on the others.
PRECISION = torch.bfloat16 if getattr(torch.cpu, "_is_avx512_bf16_supported", bool)() else torch.float32


class TorchLayers(Layers):
    """`excerpt` numbers each group's excerpt, so that the wide convolutions stay within it."""

    def __init__(self, weights: Mapping[str, Tensor], excerpt: Tensor, dropout: float) -> None:
        super().__init__({name: weight.to(PRECISION) for name, weight in weights.items()})
        self.excerpt = excerpt
        self.dropout = dropout

    def tensor(self, array: Tensor) -> Tensor:
        return torch.from_numpy(array).to(PRECISION)

    def across_time(self, x: Tensor, name: str, step: int, grouped: bool = False) -> Tensor:
        shape = x.shape
        if grouped:
            # Gaps of zeros between the excerpts are cheaper than masks.
            places = torch.from_numpy(np.arange(len(x)) + step * self.excerpt)
            x = x.new_zeros(-(-(int(places[-1]) + 1) // 64) * 64, *shape[1:]).index_copy_(0, places, x)
        image = x.reshape(1, len(x), -1, shape[-1]).permute(0, 3, 1, 2)
        kernel = self.weights[name].reshape(3, 1, shape[-1], -1).permute(3, 2, 0, 1)
        y = functional.conv2d(
            image, kernel, self.weights[name + ".bias"], padding=(step, 0), dilation=(step, 1)
        )
        y = y.permute(0, 2, 3, 1).reshape(len(x), *shape[1:-1], -1)
        return y.index_select(0, places) if grouped else y

    def add(self, fresh: Tensor, other: Tensor) -> Tensor:
        return fresh + other

    def activate(self, fresh: Tensor) -> Tensor:
        if self.dropout:
            # One mask serves all twelve pitches.
            shape = (len(fresh), *[1] * (fresh.ndim - 2), fresh.shape[-1])
            fresh = fresh * (torch.rand(shape) >= self.dropout).to(PRECISION).div_(1 - self.dropout)
        return fresh.relu_()

    def rows(self, x: Tensor, index: Tensor) -> Tensor:
        return x.index_select(0, torch.from_numpy(index))

    def pool(self, x: Tensor, group: Tensor) -> Tensor:
        sizes = self.tensor(np.bincount(group)).reshape(-1, *[1] * (x.ndim - 1))
        return x.new_zeros(len(sizes), *x.shape[1:]).index_add_(0, torch.from_numpy(group), x) / sizes
