"""The networks' operations in PyTorch, for a batch of excerpts laid end to end."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import torch

from humcad.models.layers import Layers, Tensor

# bfloat16 is several times faster on processors that have it, and far slower on the others.
PRECISION = torch.bfloat16 if getattr(torch.cpu, "_is_avx512_bf16_supported", bool)() else torch.float32


class _Convolution(torch.autograd.Function):  # type: ignore[misc]
    """Three matrix products, which with their gradients take two thirds of the time of `conv2d`."""

    @staticmethod
    def forward(ctx: Any, x: Tensor, kernel: Tensor, bias: Tensor, shift: int) -> Tensor:
        ctx.save_for_backward(x, kernel)
        ctx.shift = shift
        y = torch.addmm(bias, x, kernel[1])
        y[shift:].addmm_(x[:-shift], kernel[0])
        y[:-shift].addmm_(x[shift:], kernel[2])
        return y

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, ...]:
        (x, kernel), shift, (of_y,) = ctx.saved_tensors, ctx.shift, gradients
        of_x = of_y @ kernel[1].T
        of_x[:-shift].addmm_(of_y[shift:], kernel[0].T)
        of_x[shift:].addmm_(of_y[:-shift], kernel[2].T)
        of_kernel = torch.stack((x[:-shift].T @ of_y[shift:], x.T @ of_y, x[shift:].T @ of_y[:-shift]))
        return of_x, of_kernel, of_y.sum(0), None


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
        flat = x.reshape(-1, shape[-1])
        kernel, bias = self.weights[name].reshape(3, shape[-1], -1), self.weights[name + ".bias"]
        y = _Convolution.apply(flat, kernel, bias, step * len(flat) // len(x)).reshape(*x.shape[:-1], -1)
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
