"""The phrase network as a model: its weights, and its file. `stages.py` has its forward pass."""

from collections.abc import Container
from typing import NamedTuple

import numpy as np

from humcad.analysis.phrases import evidence
from humcad.analysis.phrases.cues import Column, NoteCues
from humcad.analysis.phrases.lyric_cues import LyricCues
from humcad.analysis.phrases.relations import SPACING_SIZES
from humcad.analysis.phrases.sequences import Songs
from humcad.analysis.phrases.stages import Inputs, Weights, logits
from humcad.models.arrays import Floats
from humcad.models.storage import Arrays, Stored, check_shapes, damaged

METHOD = "convolution"
FIRST_METHOD = "network"  # of releases 0.1.0 and 0.2.0
# The arrays that a network without a base needs to answer.
ANSWERING = (
    "vocabulary",
    "categories",
    "words",
    "scanning",
    "convolving",
    "sending",
    "pooling",
    "mixing",
    "deciding",
)
_ADAPTED = ("categories", "reading", "scanning", "convolving", "sending", "mixing")
_CATEGORY_VALUES_OF_0_1_0 = 446
_BASE = "base."

Shapes = dict[str, tuple[int, ...]]


class Network(NamedTuple):
    """`vocabulary` has the sorted hashes of the words and suffixes that have weights; the first is 0.

    `curvature` serves only to go on training, and may be empty. A network that was adapted to a user's songs
    has a `base`, which answers for songs of another style. The `gate` weighs a song's profile, and gives 1
    or more for the user's style and 0 or less for others.
    """

    weights: Weights
    vocabulary: Column
    curvature: Arrays
    base: "Network | None" = None
    gate: "Floats | None" = None

    @property
    def has_lstm(self) -> bool:
        return "reading" in self.weights

    @property
    def generation(self) -> evidence.Generation:
        return _generation(self.weights)

    @property
    def adapted(self) -> list[str]:
        """The weights that a user's songs change."""
        return [name for name in _ADAPTED if name in self.weights]

    def inputs(self, notes: NoteCues, lyrics: LyricCues, songs: Songs) -> Inputs:
        return Inputs(notes, lyrics, songs, self.vocabulary, self.generation)

    def odds(self, inputs: Inputs) -> Floats:
        own = logits(self.weights, inputs)
        if self.base is None:
            return own
        share = (inputs.evidence.profiles() @ self.gate).clip(0, 1)[inputs.songs.song]
        return own if share.min() == 1 else share * own + (1 - share) * self.base.odds(inputs)

    def stored(self) -> Stored:
        arrays: Arrays = {
            name: array.astype(np.float16) for name, array in (self.weights | self.curvature).items()
        }
        if self.base is not None and self.gate is not None:
            older = self.base._replace(curvature={}).stored().arrays
            arrays |= {"gate": self.gate} | {_BASE + name: array for name, array in older.items()}
        return Stored(
            "phrases", FIRST_METHOD if self.has_lstm else METHOD, arrays | {"vocabulary": self.vocabulary}
        )

    @classmethod
    def from_arrays(cls, path: str, method: str, arrays: Arrays) -> "Network":
        try:
            (words, width), (stages, read, message) = arrays["words"].shape, arrays["sending"].shape
            if method == FIRST_METHOD:
                arrays = _with_newer_categories(arrays)
                expected = _lstm_shapes(words, stages, width, read // 2, message)
            else:
                (_, layers, _, _), (_, _, style) = arrays["convolving"].shape, arrays["pooling"].shape
                scans = arrays["scanning"].shape[0] if "scanning" in arrays else None
                expected = shapes(words, scans, stages, width, layers, message, style)
        except (KeyError, IndexError, ValueError):
            raise damaged(path) from None
        check_shapes(path, arrays, expected | {"vocabulary": (words,)})
        if not all(arrays[name].size for name in expected) or read % 2 or message % 2 or width % 2:
            raise damaged(path)
        network = cls({name: arrays[name].astype(np.float32) for name in expected}, arrays["vocabulary"], {})
        profile = network.generation.profile
        if "categories_inputs" in arrays:
            curvature = _curvature_shapes(network, profile)
            check_shapes(path, arrays, curvature)
            network = network._replace(curvature={name: arrays[name] for name in curvature})
        if "gate" not in arrays:
            return network
        same = {_BASE + name: arrays[name].shape for name in (*expected, "vocabulary")}
        check_shapes(path, arrays, same | {"gate": (profile,)})
        older = {name.removeprefix(_BASE): array for name, array in arrays.items() if name.startswith(_BASE)}
        return network._replace(base=cls.from_arrays(path, method, older), gate=arrays["gate"])


def _generation(names: Container[str]) -> evidence.Generation:
    if "reading" in names:
        return evidence.FOR_LSTM
    return evidence.SIFTED if "scanning" in names else evidence.UNSIFTED


def shapes(
    words: int, scans: int | None, stages: int, width: int, layers: int, message: int, style: int
) -> Shapes:
    """The networks of 0.3.0 have no `scans`."""
    scanning = {} if scans is None else {"scanning": (scans, 3 * width + 1, width)}
    generation = _generation(scanning)
    mixed = width + generation.relations * message + style + sum(SPACING_SIZES)
    return scanning | {
        "categories": (generation.category_values, width),
        "words": (words, width),
        "convolving": (stages, layers, 3 * width + 1, width),
        "sending": (stages, width, message),
        "pooling": (stages, width + 1, style),
        "mixing": (stages, mixed + 1, width),
        "deciding": (width,),
    }


def _lstm_shapes(words: int, stages: int, width: int, hidden: int, message: int) -> Shapes:
    return {
        "categories": (evidence.FOR_LSTM.category_values, width),
        "words": (words, width),
        "reading": (stages, 2, width + hidden + 1, 4 * hidden),
        "sending": (stages, 2 * hidden, message),
        "mixing": (stages, 2 * hidden + evidence.FOR_LSTM.relations * message + 1, width),
        "deciding": (width,),
    }


def _with_newer_categories(arrays: Arrays) -> Arrays:
    """Those of 0.2.0 come last, and weights of zero leave the answers of a model of 0.1.0 as they were."""
    values, _ = arrays["categories"].shape
    newer = evidence.FOR_LSTM.category_values - values if values == _CATEGORY_VALUES_OF_0_1_0 else 0
    return arrays | {"categories": np.pad(arrays["categories"], ((0, newer), (0, 0)))}


def _curvature_shapes(network: Network, profile: int) -> Shapes:
    found: Shapes = {"profiles": (1, profile, profile)}
    for name in network.adapted:
        *stack, inputs, outputs = network.weights[name].shape
        found[f"{name}_inputs"] = (*(stack or [1]), inputs, inputs)
        found[f"{name}_errors"] = (*(stack or [1]), outputs, outputs)
    return found
