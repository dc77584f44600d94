"""One way in to the training of either kind of phrase model."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from humcad.analysis.phrases.detect import Model
from humcad.analysis.phrases.network import Network
from humcad.analysis.phrases.readings import probabilities, read
from humcad.training.phrases.examples import PhraseExample, labels_of
from humcad.training.phrases.fitting import fit

EPOCHS = 36
TUNING_EPOCHS = 8  # with many more, a model learns the songs by heart


class Recipe(NamedTuple):
    """`start` is a network to go on from; `leaves` limits the trees of a forest."""

    method: str | None = None
    start: Network | None = None
    epochs: int | None = None
    leaves: int | None = None
    seed: int = 0


def train(examples: Sequence[PhraseExample], recipe: Recipe) -> Model:
    if recipe.method == "paper":
        from humcad.training.phrases.forests import grow

        return grow(examples, recipe.seed, recipe.leaves)
    readings = read([example.melody for example in examples], [example.verses for example in examples])
    shares = np.array([example.share for example in examples])
    epochs = recipe.epochs or (TUNING_EPOCHS if recipe.start else EPOCHS)
    labels = labels_of(examples)
    if not recipe.start:
        # People disagree on how finely to divide a song. A first, brief training has not yet learned their
        # single choices by heart, so its opinion makes the labels more consistent.
        first = fit(readings, labels, shares, max(epochs // 3, 1), recipe.seed + 1)
        labels = (labels + probabilities(first, readings)) / 2
    return fit(readings, labels, shares, epochs, recipe.seed, recipe.start)
