"""The phrase network: how likely each note is to end a phrase.

Each stage reads the song in both directions with an LSTM. Every note then sends a short message to the notes
that bear on it (two bars on, eight syllables back, the same figure, the same rhyme), and mixes what it gets
with what it read. So a doubtful phrase end is settled by its parallels.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from humcad.analysis.phrases.cues import Column, NoteCues
from humcad.analysis.phrases.evidence import PROFILE_SIZE, Evidence, gather_evidence
from humcad.analysis.phrases.lyric_cues import LyricCues
from humcad.analysis.phrases.sequences import Groups, Songs
from humcad.models.embedding import add_embedding
from humcad.models.lstm import Floats, Packing, Step, bilstm, pack
from humcad.models.storage import Arrays, Stored, check_shapes, damaged

METHOD = "network"
CATEGORY_VALUES = 473
_CATEGORY_VALUES_OF_0_1_0 = 446
RELATIONS = 35
_BASE = "base."
ADAPTED = ("categories", "reading", "sending", "mixing")  # the weights that a user's songs change


class Weights(NamedTuple):
    """`reading`, `sending` and `mixing` have one entry for each stage."""

    categories: Floats
    words: Floats
    reading: Floats
    sending: Floats
    mixing: Floats
    deciding: Floats


ANSWERING = (*Weights._fields, "vocabulary")  # the arrays that a network without a base needs to answer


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
    gate: Floats | None = None

    def odds(self, notes: NoteCues, lyrics: LyricCues, lengths: Column) -> Floats:
        return self._odds(prepare(notes, lyrics, lengths, self.vocabulary), lengths)

    def _odds(self, inputs: "Inputs", lengths: Column) -> Floats:
        own = logits(self.weights, inputs)[0]
        if self.base is None:
            return own
        share = (inputs.evidence.profiles(Songs(lengths)) @ self.gate).clip(0, 1).repeat(lengths)
        return own if share.min() == 1 else share * own + (1 - share) * self.base._odds(inputs, lengths)

    def stored(self) -> Stored:
        arrays = {
            name: array.astype(np.float16)
            for name, array in (self.weights._asdict() | self.curvature).items()
        }
        if self.base is not None and self.gate is not None:
            older = self.base._replace(curvature={}).stored().arrays
            arrays |= {"gate": self.gate} | {_BASE + name: array for name, array in older.items()}
        return Stored("phrases", METHOD, arrays | {"vocabulary": self.vocabulary})

    @classmethod
    def from_arrays(cls, path: str, arrays: Arrays) -> "Network":
        try:
            (words, width), (stages, read, message) = arrays["words"].shape, arrays["sending"].shape
        except (KeyError, ValueError):
            raise damaged(path) from None
        if np.shape(arrays.get("categories", ())) == (_CATEGORY_VALUES_OF_0_1_0, width):
            # Newer categories come last, and weights of zero leave the model's answers as they were.
            newer = CATEGORY_VALUES - _CATEGORY_VALUES_OF_0_1_0
            arrays = arrays | {"categories": np.pad(arrays["categories"], ((0, newer), (0, 0)))}
        check_shapes(
            path, arrays, shapes(words, stages, width, read // 2, message) | {"vocabulary": (words,)}
        )
        if not (words and read and message) or read % 2 or message % 2 or width % 2:
            raise damaged(path)
        weights = Weights(*(arrays[name].astype(np.float32) for name in Weights._fields))
        curvature = _curvature_shapes(weights) if "categories_inputs" in arrays else {}
        check_shapes(path, arrays, curvature)
        network = cls(weights, arrays["vocabulary"], {name: arrays[name] for name in curvature})
        if "gate" not in arrays:
            return network
        check_shapes(path, arrays, {"gate": (PROFILE_SIZE,), _BASE + "vocabulary": (words,)})
        older = {name.removeprefix(_BASE): array for name, array in arrays.items() if name.startswith(_BASE)}
        return network._replace(base=cls.from_arrays(path, older), gate=arrays["gate"])


def shapes(words: int, stages: int, width: int, hidden: int, message: int) -> dict[str, tuple[int, ...]]:
    return {
        "categories": (CATEGORY_VALUES, width),
        "words": (words, width),
        "reading": (stages, 2, width + hidden + 1, 4 * hidden),
        "sending": (stages, 2 * hidden, message),
        "mixing": (stages, 2 * hidden + RELATIONS * message + 1, width),
        "deciding": (width,),
    }


def _curvature_shapes(weights: Weights) -> dict[str, tuple[int, ...]]:
    found: dict[str, tuple[int, ...]] = {"profiles": (1, PROFILE_SIZE, PROFILE_SIZE)}
    for name in ADAPTED:
        *stack, inputs, outputs = getattr(weights, name).shape
        found[f"{name}_inputs"] = (*(stack or [1]), inputs, inputs)
        found[f"{name}_errors"] = (*(stack or [1]), outputs, outputs)
    return found


class Inputs(NamedTuple):
    """`sources` has the rows that each note receives: of the notes' messages, then of each group's means."""

    word: Column
    evidence: Evidence
    sources: Column
    packing: Packing


class Stage(NamedTuple):
    """What training needs to remember of one stage."""

    steps: list[Step]
    read: Floats
    sent: Floats
    received: Floats
    mixed: Floats


def prepare(notes: NoteCues, lyrics: LyricCues, lengths: Column, vocabulary: Column) -> Inputs:
    evidence = gather_evidence(notes, lyrics, Songs(lengths))
    count = len(notes.onset)
    means = np.arange(count, count * (len(evidence.groups) + 1)).reshape(-1, count)
    sources = np.vstack([evidence.links, means]).T.copy()
    word = np.zeros(count, np.intp)
    for text in (lyrics.suffix, lyrics.word):
        entry = vocabulary.searchsorted(text, "right") - 1
        word = np.where(vocabulary[entry] == text, entry, word)
    return Inputs(word, evidence, sources, pack(lengths))


def logits(
    weights: Weights,
    inputs: Inputs,
    tape: list[Stage] | None = None,
    drop: Callable[[Floats], Floats] = lambda values: values,
    one_hot: Floats | None = None,
) -> tuple[Floats, Floats]:
    """Each note's log-odds, and the state that gave them.

    Training passes a `tape` to fill, dropout, and the categories as `one_hot`, of which it may drop some.
    """
    state = weights.words.take(inputs.word, axis=0)
    if one_hot is None:
        add_embedding(state, inputs.evidence.categories.values(), weights.categories)
    else:
        state += one_hot @ weights.categories
    for reading, sending, mixing in zip(weights.reading, weights.sending, weights.mixing, strict=True):
        steps: list[Step] = []
        read = drop(bilstm(reading, drop(state), inputs.packing, None if tape is None else steps))
        sent = np.tanh(read @ sending)
        received = pass_messages(sent, inputs)
        mixed = read @ mixing[: read.shape[1]]
        mixed += received @ mixing[read.shape[1] : -1]
        mixed += mixing[-1]
        mixed.clip(0, np.inf, out=mixed)  # twice as fast as np.maximum
        state += mixed
        if tape is not None:
            tape.append(Stage(steps, read, sent, received, mixed))
    return state @ weights.deciding, state


def pass_messages(sent: Floats, inputs: Inputs) -> Floats:
    """For each note, the message of each linked note, then the mean of the others in each of its groups."""
    means = [mean_of_others(sent, groups) for groups in inputs.evidence.groups]
    no_message = np.zeros_like(sent[:1])  # what a link to -1 finds
    return np.concatenate([sent, *means, no_message]).take(inputs.sources, axis=0).reshape(len(sent), -1)


def mean_of_others(values: Floats, groups: Groups) -> Floats:
    if len(groups.starts) == len(values):
        return np.zeros_like(values)
    others = groups.sums(values).take(groups.of_note, axis=0)
    others -= values
    # Whole rows of divisors, since numpy is slow to spread one number over a short row.
    divisors = np.arange(-1, groups.size_of_note.max(), dtype=np.float32).clip(1)
    others /= divisors.repeat(values.shape[1]).reshape(len(divisors), -1).take(groups.size_of_note, axis=0)
    return others


def sigmoid(odds: Column) -> Floats:
    return ((np.tanh(odds / 2) + 1) / 2).astype(np.float32)
