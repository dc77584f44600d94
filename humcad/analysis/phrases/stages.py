"""The phrase network's forward pass.

Each stage reads the notes around each note, by convolutions. Every note then sends a short message to the
notes that bear on it (two bars on, eight syllables back, the same figure, the same rhyme). It mixes what it
gets with what it read, with the style of the song, and with its distance from the ends guessed so far.
So a doubtful phrase end is settled by its parallels, and by the lengths of the phrases that it would make.

In the networks of 0.1.0 and 0.2.0 a stage reads with an LSTM, and knows neither style nor distances.
"""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from humcad.analysis.phrases.cues import Column, Floats, NoteCues
from humcad.analysis.phrases.evidence import gather_evidence
from humcad.analysis.phrases.lyric_cues import LyricCues
from humcad.analysis.phrases.sequences import Songs, group_sums
from humcad.models.embedding import Category, add_embedding

if TYPE_CHECKING:
    from humcad.models.lstm import Packing

# By name, as in `network.shapes`. A matrix's last row is its bias, but for `sending`, which has none.
Weights: TypeAlias = "dict[str, Floats]"
# It is handed, by name, each value that backpropagation needs, and hands it back; an "input" with dropout.
Recorder: TypeAlias = Callable[[str, Any], Any]


class Inputs:
    """
    word     each note's entry in the vocabulary
    links    a row for each note, with the notes that send to it; -1 is none
    members  a row for each note, with its groups, which are numbered through
    """

    def __init__(
        self, notes: NoteCues, lyrics: LyricCues, songs: Songs, vocabulary: Column, for_lstm: bool
    ) -> None:
        self.songs = songs
        self.evidence = evidence = gather_evidence(notes, lyrics, songs, for_lstm)
        self.word = np.zeros_like(songs.note)
        sung = lyrics.sung.nonzero()[0]
        for text in (lyrics.suffix[sung], lyrics.word[sung]):
            entry = vocabulary.searchsorted(text, "right") - 1
            known = vocabulary[entry] == text
            self.word[sung[known]] = entry[known]
        self.links = np.column_stack([link for pair in evidence.links.values() for link in pair])
        groups = evidence.groups.values()
        counts = np.array([len(each.starts) for each in groups])
        self.members = np.column_stack(
            [each.of_note + first for each, first in zip(groups, counts.cumsum() - counts, strict=True)]
        )
        self._others = np.column_stack([each.size_of_note for each in groups]).astype(np.float32) - 1
        self._shares = np.empty(0, np.float32)
        self._taps: dict[int, Column] = {}

    @cached_property
    def packing(self) -> "Packing":
        from humcad.models.lstm import pack

        return pack(self.songs.lengths)

    def taps(self, layer: int) -> Column:
        """The three notes that a convolution reads for each. Each layer reaches twice as far."""
        if layer not in self._taps:
            note, shift = self.songs.note, self.songs.shift
            self._taps[layer] = np.column_stack(
                [shift(note, -1 << layer, -1), note, shift(note, 1 << layer, -1)]
            )
        return self._taps[layer]

    def means_of_others(self, values: Floats) -> Floats:
        """Each row, one for each entry of `members`, becomes the mean of the others in its group."""
        if not self._shares.size:
            # Whole rows, since numpy is slow to spread one number over a short row.
            self._shares = np.reciprocal(np.maximum(self._others, 1)).repeat(values.shape[1])
        members = self.members.ravel()
        means = group_sums(values, members, members.max() + 1).take(members, axis=0)
        means -= values
        means *= self._shares.reshape(values.shape)
        return means


def gathered(values: Floats, sources: Column) -> Floats:
    """For each row of `sources`, those rows of `values` side by side. -1 gives zeros."""
    return np.concatenate([values, values[:1] * 0]).take(sources, axis=0).reshape(len(sources), -1)


def logits(
    weights: Weights, inputs: Inputs, kept: Recorder = lambda _, value: value, one_hot: "Floats | None" = None
) -> Floats:
    """Each note's log-odds. Training passes the categories as `one_hot`."""
    state = weights["words"].take(inputs.word, axis=0)
    if one_hot is None:
        add_embedding(state, inputs.evidence.categories.values(), weights["categories"])
    else:
        state += one_hot @ weights["categories"]
    zeros = np.zeros_like(state)  # against which `maximum` is quicker than against a number
    for stage, (sending, mixing) in enumerate(zip(weights["sending"], weights["mixing"], strict=True)):
        if "reading" in weights:
            from humcad.models.lstm import bilstm

            read = bilstm(
                weights["reading"][stage], kept("input", state), inputs.packing, kept("steps", None)
            )
        else:
            for layer, convolving in enumerate(weights["convolving"][stage]):
                found = _affine(kept("taps", gathered(kept("input", state), inputs.taps(layer))), convolving)
                state += kept("convolved", np.maximum(found, zeros, out=found))
            read = state
        sent = kept("sent", np.tanh(read @ sending))
        means = inputs.means_of_others(sent.repeat(inputs.members.shape[1], axis=0)).reshape(len(sent), -1)
        joined = kept("joined", np.concatenate([read, gathered(sent, inputs.links), means], axis=1))
        if "pooling" in weights:
            mean = kept("mean", inputs.songs.mean_rows(read))
            style = kept("style", np.maximum(_affine(mean, weights["pooling"][stage]), 0))
            # A note's first message is its guess at the answer.
            spacing = kept("spacing", inputs.evidence.spacing(sent[:, 0] > 0))
            mixed = _mix(mixing, joined, style, spacing, inputs.songs)
        else:
            mixed = _affine(joined, mixing)
        state += kept("mixed", np.maximum(mixed, zeros, out=mixed))
    return kept("state", state) @ weights["deciding"]


def _affine(values: Floats, weights: Floats) -> Floats:
    found = values @ weights[:-1]
    found += weights[-1]
    return found


def _mix(mixing: Floats, joined: Floats, style: Floats, spacing: list[Category], songs: Songs) -> Floats:
    """`_affine` of all three side by side, without spelling out the last two for each note."""
    first, second = joined.shape[1], joined.shape[1] + style.shape[1]
    mixed = joined @ mixing[:first]
    mixed += (style @ mixing[first:second] + mixing[-1]).take(songs.song, axis=0)
    add_embedding(mixed, spacing, mixing[second:-1])
    return mixed


def sigmoid(odds: Column) -> Floats:
    return ((np.tanh(odds / 2) + 1) / 2).astype(np.float32)
