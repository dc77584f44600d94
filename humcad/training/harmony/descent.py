"""Gradient descent for both networks: Muon for the hidden matrices, AdamW for the rest, then an average."""

import math
from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np
import torch

from humcad.models.layers import Shapes, Tensor
from humcad.models.storage import Arrays
from humcad.progress import progress
from humcad.training.optimisers import Muon

_MOMENTUM = 0.93
_WARM_UP = 0.02
_COOL_DOWN = 0.7
_AVERAGED = 0.06
_ADAPTING_RATE, _ADAPTING_EPOCHS = 0.0024, 5
_FEWEST_FRESH_STEPS, _FEWEST_ADAPTING_STEPS = 200, 40


class Schedule(NamedTuple):
    """The `rate` falls to the share `last` of itself. `decay` is the weight decay."""

    steps: int
    rate: float
    decay: float
    last: float = 0.03


class Plan(NamedTuple):
    """What the user chooses. Without `scratch`, a model that is already good is adapted gently."""

    epochs: float | None
    scratch: bool
    seed: int

    def schedule(self, steps_per_epoch: float, usual: Schedule) -> Schedule:
        """`usual` is the schedule from scratch, with its `steps` counted in epochs."""
        if self.epochs:
            steps = math.ceil(self.epochs * steps_per_epoch)
        elif self.scratch:
            steps = max(round(usual.steps * steps_per_epoch), _FEWEST_FRESH_STEPS)
        else:
            steps = max(round(_ADAPTING_EPOCHS * steps_per_epoch), _FEWEST_ADAPTING_STEPS)
        return usual._replace(steps=steps) if self.scratch else Schedule(steps, _ADAPTING_RATE, decay=0)


def fresh_weights(shapes: Shapes, random: np.random.Generator) -> Arrays:
    """Residual blocks start as the identity, and the outputs as no preference."""

    def scale(name: str) -> float:
        if name.endswith((".bias", ".out", ".head")):
            return 0
        return 0.2 if name.endswith(".table") else float(shapes[name][0] ** -0.5)

    return {
        name: (random.normal(size=shape) * scale(name)).astype(np.float32) for name, shape in shapes.items()
    }


def descend(start: Arrays, loss: Callable[[Mapping[str, Tensor]], Tensor], schedule: Schedule) -> Arrays:
    """The weights after `schedule.steps` steps down `loss`, which draws a new batch at each call."""
    weights = {
        name: torch.tensor(array, dtype=torch.float32, requires_grad=True) for name, array in start.items()
    }
    hidden = {
        name: weight for name, weight in weights.items() if not name.endswith((".bias", ".table", ".head"))
    }
    adam = torch.optim.AdamW(
        [weight for name, weight in weights.items() if name not in hidden], betas=(0.9, 0.98), fused=True
    )
    muons = {name: Muon(_MOMENTUM, iterations=5) for name in hidden}
    average = {name: weight.detach().clone() for name, weight in weights.items()}
    for step in progress(range(schedule.steps), "step"):
        done = (step + 0.5) / schedule.steps
        cooled = schedule.last + (1 - schedule.last) * (1 - done) / _COOL_DOWN
        rate = schedule.rate * min(done / _WARM_UP, 1, cooled)
        loss(weights).backward()
        torch.nn.utils.clip_grad_norm_(weights.values(), 1.0, foreach=True)
        adam.param_groups[0]["lr"] = rate * 0.4
        adam.step()
        with torch.no_grad():
            for name, weight in hidden.items():
                direction = torch.from_numpy(muons[name].direction(weight.grad.numpy()))
                weight.mul_(1 - rate * schedule.decay)
                weight.sub_(direction, alpha=rate * max(1, weight.shape[1] / weight.shape[0]) ** 0.5)
            for name, weight in weights.items():
                average[name].lerp_(weight, min(1, 1 / (_AVERAGED * (step + 1))))
                weight.grad = None
    return {name: weight.numpy() for name, weight in average.items()}
